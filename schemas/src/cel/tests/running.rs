use super::*;
use crate::Severity;
use crate::cel::{Rules, check_default};

fn run(spec_schema: Value, release: u32, spec: Value, old: Option<Value>) -> Vec<Finding> {
    let old = old.map(|old| json!({"spec": old}));
    Rules::compile(&root(spec_schema), Release(release)).validate(&json!({"spec": spec}), old.as_ref())
}

#[test]
fn an_unchanged_failure_is_only_a_warning() {
    let schema = json!({"type": "array", "items": with_rule(json!({"type": "integer"}), "self > 0")});
    let finding = only(run(schema.clone(), 34, json!([0]), Some(json!([0]))));
    assert_eq!((finding.severity, finding.path.as_str()), (Severity::Warning, "spec[0]"));
    assert_eq!(finding.message, r#"Invalid value: "integer": failed rule: self > 0"#);
    assert!(only(run(schema, 34, json!([0, 1]), Some(json!([0])))).is_error());
}

#[test]
fn no_failure_is_forgiven_before_ratcheting_came() {
    let schema = with_rule(json!({"type": "integer"}), "self > 0");
    let is_refused = |release| only(run(schema.clone(), release, json!(0), Some(json!(0)))).is_error();
    assert_eq!([29, 30].map(is_refused), [true, false]);
}

#[test]
fn an_object_has_a_budget() {
    let item = with_rule(json!({"type": "array", "items": {"type": "integer"}}), "sets.intersects(self, self)");
    let spec = |count| json!(vec![vec![0; 999]; count]);
    let schema = json!({"type": "array", "items": item});
    assert_eq!(run(schema.clone(), 34, spec(10), None), []);
    let finding = only(run(schema, 34, spec(12), None));
    assert_eq!((finding.name, finding.path.as_str()), ("rule-too-costly", "spec[10]"));
}

#[test]
fn a_default_must_pass_with_and_without_an_old_value() {
    let failures = |rule: Value| {
        let schema = serde_json::from_value(json!({"type": "integer", "x-kubernetes-validations": [rule]})).unwrap();
        check_default(&schema, false, &json!(1), Release::default()).iter().filter(|found| found.is_error()).count()
    };
    assert_eq!(failures(json!({"rule": "self >= oldSelf"})), 0);
    assert_eq!(failures(json!({"rule": "self > oldSelf"})), 1);
    assert_eq!(failures(json!({"rule": "self > 1"})), 1);
    assert_eq!(failures(json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true})), 1);
}

#[test]
fn the_list_extensions() {
    for rule in [
        "[3, 1, 2].sort() == [1, 2, 3] && ['bb', 'c'].sortBy(s, s.size()) == ['c', 'bb']",
        "[1, 2, 3].slice(1, 2) == [2] && [1, 2].reverse() == [2, 1] && lists.range(2) == [0, 1]",
        "[[1], [2, 1]].flatten().distinct() == [1, 2] && [[[1]]].flatten(2) == [1]",
    ] {
        assert_eq!(run(with_rule(widget(), rule), 35, json!({}), None), [], "{rule}");
    }
}
