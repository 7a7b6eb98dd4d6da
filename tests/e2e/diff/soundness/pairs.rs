//! Random pairs of CRDs: one that a server takes, and the same after a few edits, many of which are harmless.

use crdsmith_schemas::Finding;
use serde_json::{Value, json};

use crate::crds::crd;
use crate::server::differential::dice::Dice;
use crate::server::differential::schemas::{constraint, merge, object, schema};
use crate::server::differential::values::value;
use crate::server::findings;

const RULES: &str = "x-kubernetes-validations";
const TAGS: [&str; 3] = ["a", "b", "ab"];

/// Returns an old and a new CRD for the kind `Case` in `group`.
pub fn pair(dice: &mut Dice, group: &str) -> [Value; 2] {
    let old = installable(|| {
        let depth = dice.below(2);
        let mut old = crd(group, "Case", object(dice, depth));
        for _ in 0..dice.below(3) {
            add_condition(dice, spec_mut(&mut old, 0));
        }
        if dice.one_in(3) {
            add_version(dice, &mut old);
        }
        old
    });
    let new = installable(|| {
        let mut new = old.clone();
        for _ in 0..=dice.below(3) / 2 {
            edit(dice, &mut new);
        }
        if new == old { Value::Null } else { new }
    });
    [old, new]
}

fn installable(mut make: impl FnMut() -> Value) -> Value {
    std::iter::repeat_with(&mut make)
        .find(|crd| !crd.is_null() && !findings(crd).iter().any(Finding::is_error))
        .unwrap()
}

fn versions(crd: &mut Value) -> &mut Vec<Value> {
    crd["spec"]["versions"].as_array_mut().unwrap()
}

fn spec_mut(crd: &mut Value, version: usize) -> &mut Value {
    &mut versions(crd)[version]["schema"]["openAPIV3Schema"]["properties"]["spec"]
}

fn edit(dice: &mut Dice, crd: &mut Value) {
    let count = versions(crd).len();
    match dice.below(10) {
        0 | 1 => add_version(dice, crd),
        2 if count > 1 => store_in(crd, dice.below(count)),
        3..=6 if count > 1 => {
            // The same edit in every version, as far as they are alike.
            let seed = dice.below(usize::MAX) as u64;
            for version in 0..count {
                edit_schema(&mut Dice::new(seed), spec_mut(crd, version));
            }
        }
        _ => {
            let version = dice.below(count);
            edit_schema(dice, spec_mut(crd, version));
        }
    }
}

fn store_in(crd: &mut Value, stored: usize) {
    for (index, version) in versions(crd).iter_mut().enumerate() {
        version["storage"] = (index == stored).into();
    }
}

fn add_version(dice: &mut Dice, crd: &mut Value) {
    let (count, mut version) = (versions(crd).len(), dice.pick(versions(crd)));
    (version["name"], version["storage"]) = (format!("v{}", count + 1).into(), false.into());
    version["served"] = (!dice.one_in(8)).into();
    versions(crd).push(version);
    for _ in 0..dice.below(3) {
        edit_schema(dice, spec_mut(crd, count));
    }
    if dice.one_in(2) {
        store_in(crd, count);
    }
}

/// Returns `schema` or a node below it.
fn node<'a>(dice: &mut Dice, schema: &'a mut Value) -> &'a mut Value {
    let fields = schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
    let elements = ["items", "additionalProperties"].into_iter().filter(|keyword| schema[keyword].is_object());
    let pointers = Vec::from_iter(
        fields.map(|name| format!("/properties/{name}")).chain(elements.map(|keyword| format!("/{keyword}"))),
    );
    if pointers.is_empty() || dice.one_in(3) {
        return schema;
    }
    let pointer = dice.pick(&pointers);
    node(dice, schema.pointer_mut(&pointer).unwrap())
}

fn edit_schema(dice: &mut Dice, spec: &mut Value) {
    let node = node(dice, spec);
    let keywords = Vec::from_iter(node.as_object().unwrap().keys().cloned());
    if keywords.is_empty() {
        return;
    }
    let (keyword, is_object) = (dice.pick(&keywords), node["type"] == "object");
    match dice.below(16) {
        0..=2 if keyword != "type" => drop(node.as_object_mut().unwrap().remove(&keyword)),
        3 => {
            let added = constraint(dice, node, true);
            merge(node, &added);
        }
        4..=6 if is_object => {
            let mut field = schema(dice, 0);
            if dice.one_in(2) {
                field["default"] = value(dice, &field);
            }
            node["properties"][dice.pick(&["b", "d", "k"])] = field;
        }
        4 => *node = schema(dice, 0),
        5 => node["default"] = value(dice, node),
        7 => {
            let flag = dice.pick(&["nullable", "nullable", "x-kubernetes-preserve-unknown-fields"]);
            node[flag] = true.into();
        }
        8 if is_object => _ = node["properties"].as_object_mut().map(|fields| fields.remove(dice.pick(&["a", "b"]))),
        9 => add_condition(dice, node),
        _ => vary(dice, node),
    }
}

/// Gives a node a comparison, or a `oneOf` whose cases have tags.
fn add_condition(dice: &mut Dice, spec: &mut Value) {
    let node = node(dice, spec);
    let (operator, limit) = (dice.pick(&["<", "<=", ">", ">="]), dice.below(4));
    match node["type"].as_str() {
        Some("integer" | "number") => node[RULES] = json!([{"rule": format!("self {operator} {limit}")}]),
        Some("string" | "array") => node[RULES] = json!([{"rule": format!("size(self) {operator} {limit}")}]),
        Some("object") if dice.one_in(2) => {
            node["properties"]["t"] = json!({"type": "string"});
            node["oneOf"] = TAGS[..2].iter().map(|tag| case(dice, tag)).collect();
        }
        Some("object") => {
            merge(&mut node["properties"], &json!({"low": {"type": "integer"}, "high": {"type": "integer"}}));
            let other = dice.pick(&["self.high".to_owned(), limit.to_string()]);
            node[RULES] =
                json!([{"rule": format!("!has(self.low) || !has(self.high) || self.low {operator} {other}")}]);
        }
        _ => {}
    }
}

fn case(dice: &mut Dice, tag: &str) -> Value {
    let required = dice.member(&json!([["t"], ["t"], ["t", "a"], ["a"]]));
    json!({"properties": {"t": {"enum": [tag]}}, "required": required})
}

/// Makes a small change to a constraint that the node has, in either direction.
fn vary(dice: &mut Dice, node: &mut Value) {
    let unchanged = node.clone();
    let keyword = dice.pick(&Vec::from_iter(node.as_object().unwrap().keys().cloned()));
    let step = dice.pick(&[-1, 1]);
    match (keyword.as_str(), &mut node[&keyword]) {
        (RULES, rules) => {
            let rule = rules[0]["rule"].as_str().unwrap();
            let mut words = Vec::from_iter(rule.split(' ').map(str::to_owned));
            let last = words.len() - 1;
            match words[last].parse::<i64>() {
                Ok(limit) if dice.one_in(2) => words[last] = (limit + step).to_string(),
                _ => words[last - 1] = dice.pick(&["<", "<=", ">", ">="]).into(),
            }
            rules[0]["rule"] = words.join(" ").into();
        }
        (_, Value::Array(members)) if members.len() > 1 && dice.one_in(3) => drop(members.pop()),
        ("enum", Value::Array(values)) => values.push(value(dice, &json!({"type": unchanged["type"]}))),
        ("oneOf", Value::Array(cases)) if unchanged["properties"]["t"].is_object() => {
            let tag = dice.pick(&[TAGS[1], TAGS[2], TAGS[2]]);
            cases.push(case(dice, tag));
        }
        ("allOf" | "anyOf" | "oneOf", Value::Array(members)) => members.push(constraint(dice, &unchanged, false)),
        ("default", default) => *default = value(dice, &unchanged),
        (_, limit) if let Some(number) = limit.as_i64() => *limit = (number + step).into(),
        _ => {}
    }
}
