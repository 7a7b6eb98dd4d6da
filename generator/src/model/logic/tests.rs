use crdsmith_schemas::{Crd, Release, Rule, Validator};
use fastrand::Rng;
use serde_json::{Value, json};

use super::*;

fn formula(text: &str) -> Formula<Fact> {
    read_rule(&Rule { rule: text.into(), ..Rule::default() })
}

fn implies(premise: &str, conclusion: &str) -> bool {
    Solver::new(usize::MAX).implies(&[formula(premise)], &formula(conclusion))
}

/// Returns a boolean expression that has no opaque parts.
fn random_rule(random: &mut Rng, depth: u32) -> String {
    let root = random.choice(["self", "self", "oldSelf"]).unwrap();
    let value = random.choice(["'A'", "'B'"]).unwrap();
    let compared = format!("{} {}", random.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap(), random.i8(-1..4));
    let form = if depth == 0 { random.u8(..13) } else { random.u8(10..24) };
    let mut part = || format!("({})", random_rule(random, depth - 1));
    match form {
        0 => format!("has({root}.a)"),
        1 => format!("has({root}.o.flag)"),
        2 => format!("{root}.o.flag"),
        3 => format!("{root}.a != {value}"),
        4 => format!("{root}.a in ['C', {value}]"),
        5 => format!("{root}.?o.flag.hasValue()"),
        6 => format!("{root}.?o.flag.orValue(true)"),
        7 => format!("{root}.?a.orValue('A') == {value}"),
        8 => "self.a == oldSelf.a".into(),
        9 => "[self.?o.?flag] == [oldSelf.?o.?flag]".into(),
        10 => format!("self.?a.orValue('A') == oldSelf.?a.orValue({value})"),
        11 => format!("(has(self.a) ? self.a : {value}) != oldSelf.?a.value()"),
        12 => format!("[self.?a, oldSelf.?a].filter(x, x.hasValue()).size() {compared}"),
        13 => format!("{} && {}", part(), part()),
        14 => format!("{} || !{}", part(), part()),
        15 => format!("{} ? {} : {}", part(), part(), part()),
        16 => format!("{} == {}", part(), part()),
        17 => format!("({} ? 1 : 0) + ({} ? 0 : 2) {compared}", part(), part()),
        18 => format!("({} ? 1 : 0) < ({} ? 2 : 1)", part(), part()),
        19 => format!("[{}, {}].exists_one(x, x)", part(), part()),
        20 => format!("[{}, {}].all(x, x || self.o.flag)", part(), part()),
        21 => format!("[{}, {}].filter(x, !x).exists(y, y != self.o.flag)", part(), part()),
        22 => format!("size([{}, {}].map(x, x, self.a)) {compared}", part(), part()),
        _ => format!("true in [{}, {}]", part(), part()),
    }
}

fn validator(rule: &str) -> Validator {
    let inner = json!({"type": "object", "properties": {"flag": {"type": "boolean"}}});
    let fields =
        json!({"a": {"type": "string", "maxLength": 1, "nullable": true}, "o": inner, "n": {"type": "integer"}});
    let spec = json!({"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": rule}]});
    let root = json!({"type": "object", "properties": {"spec": spec}});
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
    let names = json!({"kind": "Case", "plural": "cases"});
    let spec = json!({"group": "logic.test", "scope": "Cluster", "names": names, "versions": [version]});
    let crd: Crd = serde_json::from_value(json!({"metadata": {"name": "cases.logic.test"}, "spec": spec})).unwrap();
    Validator::new([crd], Release::default())
}

/// Returns a spec whose `n` is `generation`, so that no update is unchanged and ratcheting never applies.
fn random_spec(random: &mut Rng, generation: u8) -> Value {
    let mut spec = json!({"n": generation});
    for (name, values) in [("a", json!([null, "A", "B"])), ("o", json!([{}, {"flag": true}, {"flag": false}]))] {
        if let Some(value) = values.get(random.usize(..4)) {
            spec[name] = value.clone();
        }
    }
    spec
}

fn truth(fact: &Fact, old: &Value, new: &Value) -> bool {
    let at = |spec: &Value, path: &[String]| path.iter().try_fold(spec, |value, name| value.get(name)).cloned();
    let value_of = |field: &FieldRef| at(if field.is_old { old } else { new }, &field.path);
    match fact {
        Fact::Present(field) => value_of(field).is_some(),
        Fact::Null(field) => value_of(field) == Some(Value::Null),
        Fact::Equals(field, value) => value_of(field).as_ref() == Some(value),
        Fact::EqualsFallback(field, text) => value_of(field).is_some_and(|value| **text == format!("String({value})")),
        Fact::Unchanged(path) => at(old, path) == at(new, path),
        Fact::Creating => false,
        Fact::Ordered(..) | Fact::Less(..) | Fact::Opaque { .. } => panic!("{fact:?} is not understood"),
    }
}

#[test]
fn a_formula_holds_exactly_where_the_validator_accepts_the_update() {
    let (mut random, mut verdicts) = (Rng::with_seed(1), [0; 2]);
    let object =
        |spec: &Value| json!({"apiVersion": "logic.test/v1", "kind": "Case", "metadata": {"name": "a"}, "spec": spec});
    for round in 0..400 {
        // The negation tells false from an error.
        let rule = format!("{}({})", ["", "!"][round % 2], random_rule(&mut random, round as u32 % 3));
        let (validator, formula) = (validator(&rule), formula(&rule));
        for _ in 0..12 {
            let (old, new) = (random_spec(&mut random, 1), random_spec(&mut random, 2));
            let work = crdsmith_schemas::WorkCounter::new(usize::MAX);
            let holds = formula.evaluate(&|fact| Some(truth(fact, &old, &new)), &work).unwrap();
            let verdict = validator.update(&object(&new), &object(&old));
            assert_eq!(holds, verdict.is_ok(), "{rule} from {old} to {new}");
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 1000), "{verdicts:?}");
}

#[test]
fn what_is_not_understood_is_never_guessed() {
    for (premise, conclusion, expected) in [
        ("size(self.a) > 1", "size( self.a ) > 1 || self.b", true),
        ("size(self.a) > 1", "has(self.a)", true),
        ("size(self.a) > 1", "size(self.a) > 0", false),
        ("has(self.a)", "size(self.a) > 1 || !(size(self.a) > 1)", false),
        ("self.?a.or(self.b.?c).hasValue()", "has(self.b)", false),
        ("[self.a, self.b].exists(x, x > 1)", "[self.a, self.b].all(x, x > 1)", false),
        ("[self.a > 1, self.b > 1].exists_one(x, x)", "self.a > 1 || self.b > 1", true),
        ("[self.a > 1, self.b.isIP()].filter(x, x == true).size() == 1", "self.a > 1 || self.b.isIP()", true),
        ("(size(self.a) == 0) != (size(self.b) == 0)", "size(self.a) == 0 || size(self.b) == 0", true),
        ("(self.f ? self.a : 1.5) == self.b", "(self.f ? self.a : 2.5) == self.b", false),
        ("self.?a.orValue('') == oldSelf.?a.orValue('')", "self.?a == oldSelf.?a", false),
    ] {
        assert_eq!(implies(premise, conclusion), expected, "{premise} => {conclusion}");
    }
}

#[test]
fn a_formula_that_would_explode_is_one_opaque_fact() {
    let nested = (0..40).fold("self.a".to_owned(), |inner, _| format!("(self.b != ({inner} || self.c))"));
    assert_eq!(formula(&nested).size(), 1);
}

#[test]
fn the_terms_of_a_long_rule_are_proved_one_by_one() {
    let mut terms =
        Vec::from_iter((0..60).map(|index| format!("(size(self.a{index}) > 1 || size(self.b{index}) > 1)")));
    let premise = terms.join(" && ");
    terms.reverse();
    assert!(implies(&premise, &terms.join(" && ")));
}

#[test]
fn a_solver_that_is_out_of_work_proves_nothing() {
    let (solver, premise, conclusion) = (Solver::new(1), [formula("has(self.a.b)")], formula("has(self.a)"));
    assert!(solver.implies(&premise, &conclusion));
    assert!(!solver.implies(&premise, &conclusion));
}
