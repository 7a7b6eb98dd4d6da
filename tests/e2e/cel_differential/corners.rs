//! Corners that the random cases seldom reach.

use crdsmith_schemas::Release;
use crdsmith_tests::Server;
use serde_json::{Value, json};

use super::judge::{self, Installed, RULES, Tally};

/// Each is compiled on `record()` and, if the server takes it, run.
const EXPRESSIONS: &str = include_str!("corners.txt");

fn record() -> (Value, Value) {
    let set = |items| json!({"type": "array", "items": items, "maxItems": 4, "x-kubernetes-list-type": "set"});
    let point = json!({"type": "object", "x-kubernetes-map-type": "atomic", "properties": {"x": {"type": "integer"}}});
    let keyed = json!({"type": "object", "required": ["a-b"], "properties": {"a-b": {"type": "integer"}}});
    let schema = json!({"type": "object", "properties": {
        "text": {"type": "string", "maxLength": 8},
        "missing": {"type": "integer"},
        "if": {"type": "boolean"},
        "null-able": {"type": "integer", "nullable": true},
        "port": {"x-kubernetes-int-or-string": true, "maxLength": 8},
        "table": {"type": "object", "additionalProperties": {"type": "integer"}, "maxProperties": 4},
        "holes": {"type": "array", "items": {"type": "integer", "nullable": true}, "maxItems": 4},
        "raw": {"x-kubernetes-preserve-unknown-fields": true},
        "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
        "resource": {
            "type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-embedded-resource": true,
        },
        "times": set(json!({"type": "string", "format": "date-time"})),
        "numbers": set(json!({"type": "number"})),
        "points": set(point),
        "keyed": {
            "type": "array", "items": keyed, "maxItems": 4,
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a-b"],
        },
    }});
    let value = json!({
        "text": "a", "if": true, "null-able": null, "port": 1, "table": {"a": 1}, "holes": [null, 1], "raw": 1,
        "open": {"any": 1}, "resource": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}},
        "times": ["2030-07-04T12:00:00Z"], "numbers": [1, 2.5], "points": [{"x": 1}], "keyed": [{"a-b": 1}, {"a-b": 2}],
    });
    (schema, value)
}

#[test]
fn odd_expressions() {
    let (schema, value) = record();
    let case = |text: &str| {
        let mut case = schema.clone();
        let message = judge::shown(text);
        case[RULES] = json!([{"rule": format!("[{text}].size() == 0"), "messageExpression": message}]);
        case
    };
    // 1.29 installs this rule and then refuses every object. We refuse it at once, as later releases do.
    let is_compared = |text: &&str| *text != "matches('(', 'a')" || Server::shared().release() > Release(29);
    let cases: Vec<Value> =
        EXPRESSIONS.lines().flat_map(|line| line.split(" ¦ ")).filter(is_compared).map(case).collect();
    let mut tally = Tally::default();
    let accepted = judge::compile(&cases, &mut tally);
    let count = accepted.len();
    let installed = Installed::new("corners".into(), accepted);
    // One at a time, as some end the validation of their object.
    for index in 0..count {
        installed.evaluate(&json!({format!("c{index}"): value}), None, &mut tally);
    }
    tally.assert_agreement();
}

#[test]
fn limits_of_nesting_and_length() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("{}true{}", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("0{} == 0", " + 0".repeat(depth)),
        |depth| format!("has(dyn(1){})", ".a".repeat(depth)),
        |depth| format!("{}true", "false ? true : ".repeat(depth)),
        |depth| format!("'{}' != ''", "é".repeat(depth + 100_000 - 258)),
    ];
    let rules = shapes.iter().flat_map(|shape| (249..=251).map(shape));
    let cases: Vec<Value> = rules.map(|rule| json!({"type": "string", RULES: [{"rule": rule}]})).collect();
    let mut tally = Tally::default();
    judge::compile(&cases, &mut tally);
    tally.assert_agreement();
}

#[test]
fn nodes_that_rules_see_oddly() {
    let with = |mut schema: Value, rule: &str| {
        schema[RULES] = json!([{"rule": rule}]);
        schema
    };
    let integer = |rule| with(json!({"type": "integer"}), rule);
    let untyped = json!({"x-kubernetes-preserve-unknown-fields": true});
    let name = with(json!({"type": "string", "maxLength": 8}), "self.contains(self)");
    let resource = json!({
        "type": "object",
        "x-kubernetes-embedded-resource": true,
        "properties": {"metadata": {"type": "object", "properties": {"name": name}}},
    });
    let cases = [
        with(untyped.clone(), "true"),
        with(json!({"type": "array", "items": untyped}), "true"),
        with(json!({"type": "object", "additionalProperties": untyped}), "true"),
        with(json!({"type": "object", "additionalProperties": true}), "self.size() > 0"),
        with(json!({"type": "object", "additionalProperties": true}), "self == self"),
        json!({"x-kubernetes-preserve-unknown-fields": true, "properties": {"a": integer("self > 0")}}),
        json!({"type": "object", "additionalProperties": true, "properties": {"a": integer("self + self > self * self")}}),
        json!({"type": "object", "properties": {"1 a": integer("self > 0")}}),
        resource.clone(),
        with(resource, "true"),
    ];
    let mut tally = Tally::default();
    judge::compile(&cases, &mut tally);
    tally.assert_agreement();
}
