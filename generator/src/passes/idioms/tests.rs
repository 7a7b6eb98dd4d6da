use serde_json::{Value, json};

use crate::model::Count::{self, AtLeastOne, AtMostOne, ExactlyOne};
use crate::model::Immutability::{self, Always, OnceSet, WhileSet};
use crate::model::{Api, Type, UnionKind};
use crate::passes::lift::tests::{lifted, spec_of, with_rules};

fn at<'a>(api: &'a Api, path: &str) -> &'a Type {
    path.split('.').fold(spec_of(api), |ty, name| &api[ty.object().unwrap()].property(name).unwrap().ty)
}

fn strings(names: &[&str]) -> Value {
    json!({"type": "object", "properties": Value::from_iter(names.iter().map(|name| (*name, json!({"type": "string"}))))})
}

/// Returns the immutability of `spec.a.f` under rules on `spec`, on `a` and on `f`.
fn immutability(a_is_required: bool, [on_spec, on_a, on_f]: [&[&str]; 3]) -> Option<Immutability> {
    let mut a = with_rules(strings(&["f", "g", "x-y"]), on_a);
    a["properties"]["f"] = with_rules(json!({"type": "string"}), on_f);
    let required = if a_is_required { json!(["a"]) } else { json!([]) };
    let api = lifted(with_rules(json!({"type": "object", "required": required, "properties": {"a": a}}), on_spec));
    at(&api, "a.f").constraints.immutable.map(|immutable| immutable.when)
}

#[test]
fn immutability_is_known_in_its_usual_spellings() {
    for (on_a, on_f, expected) in [
        ("true", "self == oldSelf", Some(WhileSet)),
        ("true", "oldSelf==self", Some(WhileSet)),
        ("has(self.f) == has(oldSelf.f)", "self == oldSelf", Some(Always)),
        ("!has(oldSelf.f) || has(self.f)", "self == oldSelf", Some(OnceSet)),
        ("has(oldSelf.f) ? has(self.f) : true", "self == oldSelf", Some(OnceSet)),
        ("!has(self.f) || !has(oldSelf.f) || self.f == oldSelf.f", "true", Some(WhileSet)),
        ("has(self.f) == has(oldSelf.f) && (!has(self.f) || self.f == oldSelf.f)", "true", Some(Always)),
        ("self.?f.orValue('') == oldSelf.?f.orValue('') && self.g != 'x'", "true", Some(Always)),
        ("(has(self.f) ? self.f : '') == (has(oldSelf.f) ? oldSelf.f : '')", "true", Some(WhileSet)),
        ("(has(self.f) ? self.f : {}) == (has(oldSelf.f) ? oldSelf.f : {})", "true", Some(WhileSet)),
        ("!oldSelf.?f.hasValue() || self.?f.value() == oldSelf.?f.value()", "true", Some(OnceSet)),
        ("oldSelf.?f.orValue(self.f) == self.f", "true", Some(OnceSet)),
        ("self.f == oldSelf.f", "true", Some(Always)),
        ("oldSelf.?f.orValue('') == '' || self.?f.orValue('') == oldSelf.f", "true", None),
        ("true", "self != oldSelf", None),
        ("has(self.f) == has(oldSelf.f)", "true", None),
        ("true", "oldSelf == '' || self == oldSelf", None),
        ("true", "self >= oldSelf", None),
        ("self.f == oldSelf.g", "true", None),
        ("has(self.g) || self.f == oldSelf.f", "true", None),
    ] {
        assert_eq!(immutability(true, [&[], &[on_a], &[on_f]]), expected, "{on_a}; {on_f}");
    }
}

#[test]
fn our_own_rules_are_known() {
    let same = "[self.?a.?f] == [oldSelf.?a.?f]";
    assert_eq!(immutability(false, [&[same], &[], &[]]), Some(Always));
    assert_eq!(immutability(false, [&[&format!("!oldSelf.?a.?f.hasValue() || {same}")], &[], &[]]), Some(OnceSet));
}

#[test]
fn a_field_can_come_and_go_with_an_optional_parent() {
    let rules: [&[&str]; 3] = [&[], &["has(self.f) == has(oldSelf.f)"], &["self == oldSelf"]];
    assert_eq!(immutability(false, rules), Some(WhileSet));
}

#[test]
fn a_rule_holds_for_its_own_use_of_a_shared_object() {
    let spec = json!({"type": "object", "properties": {"a": strings(&["x-y"]), "b": strings(&["x-y"])}});
    let api = lifted(with_rules(spec, &["self.?a.?x__dash__y == oldSelf.?a.?x__dash__y"]));
    assert!(at(&api, "a.x-y").constraints.immutable.is_some());
    assert!(at(&api, "b.x-y").constraints.immutable.is_none());
}

fn counts(spec: Value) -> Vec<(Count, String)> {
    let api = lifted(spec);
    let unions = api[spec_of(&api).object().unwrap()].unions.iter();
    let count = |kind: &UnionKind| match kind {
        UnionKind::Count { count, members } => (*count, members.concat()),
        other => panic!("{other:?}"),
    };
    unions.map(|union| count(&union.demand)).collect()
}

#[test]
fn one_of_rules_are_known_in_their_usual_spellings() {
    for (rule, expected) in [
        ("has(self.a) != has(self.b)", Some((ExactlyOne, "ab"))),
        ("has(self.b) ? !has(self.a) : has(self.a)", Some((ExactlyOne, "ab"))),
        ("(has(self.a) || has(self.b)) && !(has(self.a) && has(self.b))", Some((ExactlyOne, "ab"))),
        ("[has(self.a), has(self.b), has(self.c)].exists_one(x, x)", Some((ExactlyOne, "abc"))),
        ("[has(self.a),has(self.b),has(self.c)].filter(x,x==true).size() <= 1", Some((AtMostOne, "abc"))),
        ("(has(self.a) ? 1 : 0) + (has(self.c) ? 1 : 0) == 1", Some((ExactlyOne, "ac"))),
        ("!has(self.a) || !has(self.b)", Some((AtMostOne, "ab"))),
        ("size(self.c) > 0 && (has(self.a) || has(self.b))", Some((AtLeastOne, "ab"))),
        ("2 > [self.?a, self.?b, self.?c].filter(x, x.hasValue()).size()", Some((AtMostOne, "abc"))),
        ("size([has(self.a), has(self.b)].map(x, x ? 1 : 0).filter(n, n == 0)) == 1", Some((ExactlyOne, "ab"))),
        ("[has(self.a), has(self.c)].exists(x, x)", Some((AtLeastOne, "ac"))),
        ("![has(self.a), has(self.c)].all(x, x)", Some((AtMostOne, "ac"))),
        ("(has(self.a) ? (has(self.b) ? 2 : 1) : (has(self.b) ? 1 : 0)) == 1", Some((ExactlyOne, "ab"))),
        ("self.c == oldSelf.c && (has(self.a) || has(self.b))", None),
        ("has(self.a) == has(self.b)", None),
        ("!has(self.a) || has(self.b)", None),
        ("has(self.a) != has(self.b) != has(self.c)", None),
        ("has(self.a) || self.b == 'x'", None),
        ("has(self.a) || has(oldSelf.b)", None),
    ] {
        let expected = Vec::from_iter(expected.map(|(count, members)| (count, members.to_owned())));
        assert_eq!(counts(with_rules(strings(&["a", "b", "c"]), &[rule])), expected, "{rule}");
    }
}

#[test]
fn one_of_junctors_are_known() {
    let (a, b) = (json!({"required": ["a"]}), json!({"required": ["b"], "properties": {"b": {}}}));
    let set = |name: &str| json!({"not": {"properties": {name: {"not": {}}}}});
    for (keyword, junctor, expected) in [
        ("oneOf", json!([a, b]), Some(ExactlyOne)),
        ("oneOf", json!([set("a"), set("b")]), Some(ExactlyOne)),
        ("oneOf", json!([{"not": {"anyOf": [a, b]}}, a, b]), Some(AtMostOne)),
        ("allOf", json!([{"anyOf": [a, b]}]), Some(AtLeastOne)),
        ("not", json!({"required": ["a", "b"]}), Some(AtMostOne)),
        ("oneOf", json!([a, {"required": ["b"], "properties": {"b": {"maxLength": 1}}}]), None),
    ] {
        let mut spec = strings(&["a", "b"]);
        spec[keyword] = junctor.clone();
        assert_eq!(counts(spec), Vec::from_iter(expected.map(|count| (count, "ab".to_owned()))), "{junctor}");
    }
}

#[test]
fn a_junctor_names_its_members_by_their_wire_names() {
    let mut spec = strings(&["a__b", "c", "d"]);
    spec["oneOf"] = json!([{"required": ["a__b"], "properties": {"d": {}}}, {"required": ["c"]}]);
    assert_eq!(counts(spec), [(ExactlyOne, "a__bc".to_owned())]);
}

#[test]
fn a_one_of_has_up_to_twelve_members() {
    for (members, expected) in [(12, 1), (13, 0)] {
        let names = Vec::from_iter((0..members).map(|index| format!("f{index}")));
        let ones = Vec::from_iter(names.iter().map(|name| format!("(has(self.{name}) ? 1 : 0)")));
        let spec = strings(&Vec::from_iter(names.iter().map(String::as_str)));
        assert_eq!(counts(with_rules(spec, &[&format!("{} == 1", ones.join(" + "))])).len(), expected);
    }
}

#[test]
fn a_member_with_a_default_is_always_set() {
    let mut spec = with_rules(strings(&["a", "b"]), &["has(self.a) || has(self.b)"]);
    spec["properties"]["a"]["default"] = "x".into();
    assert_eq!(counts(spec), []);
}

#[test]
fn an_integer_or_a_percentage_is_known() {
    let rule = |rule: &str| with_rules(json!({}), &[rule]);
    for (mut limit, expected) in [
        (json!({"minimum": 0, "pattern": crate::model::PERCENT_PATTERN}), true),
        (json!({"minimum": 0, "pattern": "^((100|[0-9]{1,2})%|[0-9]+)$"}), true),
        (rule(r#"type(self)==int ? self>=0 : self.matches("^(100|\\d{1,2})%$")"#), true),
        (json!({"pattern": crate::model::PERCENT_PATTERN}), false),
        (json!({"minimum": 0, "pattern": "^[0-9]+%$"}), false),
        (rule("type(self) == int ? self >= -1 : self.matches('^(100|[1-9]?[0-9])%$')"), false),
    ] {
        limit["x-kubernetes-int-or-string"] = true.into();
        let api = lifted(json!({"type": "object", "properties": {"limit": limit}}));
        assert_eq!(at(&api, "limit").constraints.int_or_percent, expected, "{limit}");
    }
}
