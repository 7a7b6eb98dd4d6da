//! Each trial makes one batch of cases.

use fastrand::Rng;
use serde_json::{Value, json};

use super::judge::{self, Installed, RULES, Tally};
use super::records;
use super::rules::{Grower, mistype};
use super::texts::{self, pick};

const BATCH: usize = 60;

fn batch(rng: &mut Rng, case: impl Fn(&mut Rng) -> Value) -> Vec<Value> {
    (0..BATCH).map(|_| case(rng)).collect()
}

fn install(rng: &mut Rng, cases: Vec<Value>) -> Installed {
    Installed::new(std::iter::repeat_with(|| rng.lowercase()).take(12).collect(), cases)
}

/// An expression on a record, and the fields that a rule with it needs.
fn expression(rng: &mut Rng, ty: Option<char>, carelessness: u8) -> (String, Value) {
    let (mut atoms, mut rule) = (records::atoms("self"), json!({}));
    match rng.u8(..8) {
        0..=1 => drop(atoms.splice(0..0, records::atoms("oldSelf"))),
        2 => atoms.extend(records::optional_atoms()),
        _ => {}
    }
    let is_optional = atoms.last().is_some_and(|(_, atom)| atom.starts_with("oldSelf"));
    let mut grower = Grower { rng, atoms, carelessness };
    let ty = ty.unwrap_or_else(|| char::from(*grower.rng.choice(b"bbbbiiisssdutpyISSMx").unwrap()));
    let depth = grower.rng.u32(1..4);
    let text = grower.grow(ty, depth);
    if is_optional && text.contains("oldSelf") {
        rule["optionalOldSelf"] = true.into();
    }
    (text, rule)
}

fn record(rng: &mut Rng, text: &str, mut rule: Value, unbounded: u8) -> Value {
    let mut record = records::schema(rng, text, unbounded);
    rule["rule"] = text.into();
    record[RULES] = json!([rule]);
    record
}

/// The largest number up to `most` that `fits`, if 0 does.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut low, mut high) = fits(0).then_some((0, most + 1))?;
    while high - low > 1 {
        let middle = usize::midpoint(low, high);
        if fits(middle) { low = middle } else { high = middle }
    }
    Some(low)
}

/// Rules with wrong types and typos.
pub fn types(rng: &mut Rng, tally: &mut Tally) {
    let cases = batch(rng, |rng| {
        let (text, rule) = expression(rng, Some('b'), 15);
        let text = if rng.u8(..4) == 0 { mistype(rng, &text) + " || true" } else { text };
        let record = record(rng, &text, rule, 1);
        records::wrap(rng, record)
    });
    judge::compile(&cases, tally);
}

pub fn rule_fields(rng: &mut Rng, tally: &mut Tally) {
    let cases = batch(rng, |rng| {
        let mut rule = json!({"rule": pick(rng, "true|true|true|true|true\n|true &&\ntrue| ")});
        let steps =
            ".name|.items|.table|.table|.k|['name']|['a.b/c__d']|.max-n|['a\\'b']|[0]|.|name|['name'|.nome| |['\\q']";
        let path: String = (0..rng.u8(1..3)).map(|_| pick(rng, steps)).collect();
        let fields = [
            ("message", "| |a|a\nb|a\n|a\rb"),
            ("messageExpression", "| |'a'"),
            ("reason", "|FieldValueRequired|Forbidden"),
            ("fieldPath", &path),
        ];
        for (field, choices) in fields {
            if rng.u8(..3) == 0 {
                rule[field] = pick(rng, choices).into();
            }
        }
        let mut record = records::schema(rng, "name items table max__dash__n a__dot__b__slash__c__underscores__d", 0);
        record[RULES] = json!([rule]);
        record
    });
    judge::compile(&cases, tally);
}

/// Each rule is repeated as often as we say that it can be, and then once more.
pub fn estimates(rng: &mut Rng, tally: &mut Tally) {
    let records = batch(rng, |rng| {
        let (text, rule) = expression(rng, None, 0);
        record(rng, &format!("[{text}].size() > 0"), rule, 2)
    });
    let mut cases = Vec::new();
    for record in &records[..BATCH / 2] {
        let repeated = |times: usize| json!({"type": "object", "additionalProperties": record, "maxProperties": times});
        let most = largest(1 << 20, |times| judge::errors(&[repeated(times)]).is_empty()).unwrap_or(0);
        cases.extend([repeated(most), repeated(most + 1)]);
    }
    cases.extend(records[BATCH - 10..].iter().map(|record| json!({"type": "object", "additionalProperties": record})));
    judge::compile(&cases, tally);
}

/// Cases that compile, and are cheap enough to share a CRD.
fn affordable(cases: Vec<Value>) -> Vec<Value> {
    let is_cheap = |case: &Value| {
        judge::errors(&[json!({"type": "object", "additionalProperties": case, "maxProperties": 10})]).is_empty()
    };
    cases.into_iter().filter(is_cheap).collect()
}

/// Rules that fail with the value of an expression for their message.
pub fn evaluation(rng: &mut Rng, tally: &mut Tally) {
    let cases = batch(rng, |rng| {
        let (text, mut rule) = expression(rng, None, 0);
        rule["messageExpression"] = judge::shown(&text).into();
        if rng.u8(..8) == 0 {
            rule["reason"] = format!("FieldValue{}", pick(rng, "Invalid|Forbidden|Required|Duplicate")).into();
            rule["fieldPath"] = ".id".into();
        }
        let test = if rng.u8(..4) == 0 { "self.id > 0" } else { "false" };
        let record = record(rng, &format!("[{text}].size() == 0 ? true : {test}"), rule, 0);
        records::wrap(rng, record)
    });
    let installed = install(rng, affordable(cases));
    let schema = installed.spec_schema();
    let old = records::value(rng, &schema, &Value::Null);
    installed.evaluate(&old, None, tally);
    for _ in 0..2 {
        let mut new = records::value(rng, &schema, &Value::Null);
        for (name, case) in new.as_object_mut().unwrap() {
            *case = records::value(rng, &schema["properties"][name], &old[name]);
        }
        installed.evaluate(&new, Some(&old), tally);
    }
}

/// Each rule is padded until we say that it just reaches the limit of one evaluation, and then by one more.
pub fn actual_cost(rng: &mut Rng, tally: &mut Tally) {
    let cases = batch(rng, record_without_old);
    let mut cases = affordable(cases);
    cases.truncate(8);
    for case in &mut cases {
        case["properties"]["pad"] = json!({"type": "array", "items": {"type": "integer"}, "maxItems": 996});
        case["properties"]["trim"] = json!({"type": "string", "maxLength": 30_000});
        let rule = &mut case[RULES][0]["rule"];
        *rule =
            format!("{} && self.pad.all(it, it in self.pad) && self.trim.trim() != 'y'", rule.as_str().unwrap()).into();
    }
    let installed = install(rng, cases.clone());
    for (index, case) in cases.iter().enumerate() {
        let mut value = records::value(rng, case, &Value::Null);
        value["pad"] = vec![0; 996].into();
        let spec = |padding: usize| {
            let mut value = value.clone();
            value["trim"] = "x".repeat(10 * padding).into();
            json!({format!("c{index}"): value})
        };
        let passes = |padding| installed.rules.validate(&json!({"spec": spec(padding)}), None).is_empty();
        let most = largest(3000, passes).unwrap_or(0);
        for padding in [most, most + 1] {
            installed.evaluate(&spec(padding), None, tally);
        }
    }
}

/// A rule that passes unless its expression has an error, after which our count is only close to the server's.
fn record_without_old(rng: &mut Rng) -> Value {
    let text = std::iter::repeat_with(|| expression(rng, None, 0).0).find(|text| !text.contains("oldSelf")).unwrap();
    record(rng, &format!("([{text}].size() > 0 ? true : false)"), json!({}), 0)
}

/// Patterns: whether they compile, and then what they find.
pub fn patterns(rng: &mut Rng, tally: &mut Tally) {
    let cases = batch(rng, |rng| {
        let pattern = texts::pattern(rng);
        let message = format!("self.findAll(r'{pattern}').size() == 0 ? '' : '<' + self.find(r'{pattern}') + '>'");
        let all = judge::shown(&format!("self.findAll(r'{pattern}')"));
        let message = if judge::has_format() { all } else { message };
        let rule = json!({"rule": format!("!self.matches(r'{pattern}')"), "messageExpression": message});
        json!({"type": "string", "maxLength": 20, RULES: [rule]})
    });
    let accepted = judge::compile(&cases, tally);
    let count = accepted.len();
    let installed = install(rng, accepted);
    for _ in 0..2 {
        let mut text = || (0..rng.u8(..7)).map(|_| pick(rng, "a|a|b|b|A|é|É|1|٣|-| |\n|]|&")).collect::<String>();
        installed.evaluate(&(0..count).map(|index| (format!("c{index}"), text())).collect(), None, tally);
    }
}
