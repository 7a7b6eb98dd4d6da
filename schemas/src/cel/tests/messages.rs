use super::*;
use crate::{Origin, SchemaStep, cel};

#[test]
fn each_mistake_has_one_finding_and_a_way_out() {
    for (rule, name, help) in [
        ("self.replica > 0", "cel-unknown-field", "did you mean `replicas`?"),
        ("self.max_surge > 0", "cel-unknown-field", "did you mean `max__dash__surge`?"),
        ("self.max-surge > 0", "cel-unknown-field", "did you mean `max__dash__surge`?"),
        ("self.ports.all(p, p.zzz == 1)", "cel-unknown-field", "it has `name`"),
        ("has(self.raw)", "cel-unknown-field", "`raw` has no `type`"),
        ("type(1) == google.protobuf.Time", "cel-unknown-name", "starts from `self`"),
        ("replicas > 0", "cel-unknown-name", "did you mean `self.replicas`?"),
        ("oldself.replicas > 0", "cel-unknown-name", "did you mean `oldSelf`?"),
        ("sets.contain([1], [1])", "cel-unknown-name", "did you mean `sets.contains`?"),
        ("self.name.starts_with('a')", "cel-unknown-function", "did you mean `startsWith`?"),
        ("self.name.len() > 0", "cel-unknown-function", "use `size()`"),
        ("self.ratio == 1", "cel-type", "write `1.0` for a double"),
        ("self.name != null", "cel-type", "test it with `has()`"),
        ("self.?replicas > 0", "cel-type", "`.orValue(..)`"),
        ("self.name.startsWith(1)", "cel-type", "there is `string.startsWith(string)`"),
        ("self.replicas = 1", "cel-syntax", "compare with `==`"),
        (r"self.name.matches('\d')", "cel-syntax", "raw string"),
        ("self.in == 1", "cel-syntax", "`__in__`"),
        ("self.name.matches('a(?!b)')", "cel-pattern", "no look-around"),
        ("duration('1d') > duration('1h')", "cel-literal", "`duration('24h')`"),
        ("dyn(true)", "cel-result-type", "`x == true`"),
        ("[1].sort() == [1]", "cel-too-new", "to 1.35"),
        ("self == oldSelf", "cel-set-comparison", "sets.equivalent"),
    ] {
        let finding = only(check(with_rule(widget(), rule)));
        assert_eq!((finding.name, finding.path.as_str()), (name, "spec"), "{rule}");
        assert!(finding.help.as_ref().is_some_and(|text| text.contains(help)), "{rule}: {finding:?}");
    }
}

#[test]
fn a_finding_points_into_the_rule_and_keeps_its_origin() {
    let mut schema = root(with_rule(widget(), "'é' != '' && self.replica > 0"));
    let origin = Origin::new(7, 10..20);
    schema.properties["spec"].rules[0].origin = origin;
    let finding = only(cel::check(&schema, Release::default()));
    assert_eq!(finding.message, "`self` has no field `replica`, in `self.replica` at character 14 of the rule");
    assert_eq!(finding.origin, origin);
}

#[test]
fn a_finding_says_which_rule_it_is_about() {
    let values = json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self > 0"}, {"rule": "self.a"}]});
    let list = json!({"type": "array", "maxItems": 1, "items": {"type": "object", "additionalProperties": values}});
    let schema = root(json!({"type": "object", "properties": {"a": with_rule(widget(), "true"), "b.c": list}}));
    let rules = Vec::from_iter(cel::check_by_rule(&schema, Release::default()).into_iter().map(|found| found.rule));
    let steps = vec![SchemaStep::Property("spec"), SchemaStep::Property("b.c"), SchemaStep::Items, SchemaStep::Values];
    assert_eq!(rules, [Some(cel::RuleLocation { steps, index: 1 })]);
}

#[test]
fn a_release_takes_the_library_of_the_one_before() {
    for (rule, first) in [
        ("self.?name.hasValue()", 29),
        ("self.ratio > 1", 29),
        ("sets.contains([1], [1])", 30),
        ("isIP(self.name)", 31),
        ("self.namespace == ''", 32),
        ("format.uri().validate(self.name).hasValue()", 32),
        ("self.ports.all(i, p, i < 3)", 33),
        ("isSemver(self.name)", 34),
        ("self.ports.sortBy(p, p.name).size() > 0", 35),
    ] {
        let schema = root(with_rule(widget(), rule));
        assert_eq!(cel::check(&schema, Release(first)), [], "{rule}");
        assert!(only(cel::check(&schema, Release(first - 1))).is_error(), "{rule}");
    }
}

#[test]
fn what_is_not_modelled_is_a_warning() {
    for rule in ["google.protobuf.Int64Value{value: 1} == 1", "type(1) == google.protobuf.Any", "dyn(1).allowed()"] {
        let finding = only(check(with_rule(widget(), rule)));
        assert_eq!((finding.name, finding.is_error()), ("cel-not-modelled", false), "{rule}");
    }
}

#[test]
fn names_survive_escaping() {
    for name in ["a", "a-b", "a.b/c", "a__b", "a___b", "_-_", "__dash__", "namespace", "in"] {
        assert_eq!(cel::unescape(&cel::escape(name).unwrap()).as_deref(), Some(name));
    }
    assert_eq!(["", "1a", "a b", "é"].map(cel::escape), [None, None, None, None]);
}
