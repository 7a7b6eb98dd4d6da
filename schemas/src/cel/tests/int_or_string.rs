use super::*;

fn with_rules(mut schema: Value, rules: &[&str]) -> Value {
    schema["x-kubernetes-validations"] = rules.iter().map(|rule| json!({"rule": rule})).collect();
    schema
}

fn either(rules: &[&str]) -> Value {
    with_rules(json!({"x-kubernetes-int-or-string": true}), rules)
}

#[test]
fn the_help_fits_the_type_that_fails() {
    for (rule, ty, help) in [
        ("quantity(self) == quantity(oldSelf)", "number", "`quantity(string(self))` and `quantity(string(oldSelf))`"),
        ("self.endsWith('%')", "number", "`string(self).endsWith('%')`"),
        ("self >= 1", "string", "`type(self) == int`"),
    ] {
        let finding = only(check(either(&[rule])));
        assert!(finding.message.contains(&format!("if `self` is a {ty}")), "{finding:?}");
        assert!(finding.help.as_ref().unwrap().contains(help), "{finding:?}");
    }
}

#[test]
fn a_type_that_the_schema_refuses_anyway_is_no_failure() {
    let mut listed = either(&["self.endsWith('%')"]);
    listed["enum"] = json!(["1%", "2%"]);
    let holding = |field, rules| with_rules(json!({"type": "object", "properties": {"a": field}}), rules);
    for schema in [
        listed,
        either(&["type(self) == string", "quantity(self) == quantity(oldSelf)"]),
        holding(either(&["type(self) == int"]), &["self.a > 0"]),
        holding(either(&[]), &["!has(self.a) || type(self.a) == int", "!has(self.a) || self.a > 0"]),
    ] {
        assert_eq!(check(schema.clone()), [], "{schema}");
    }
}

#[test]
fn the_last_of_many_values_is_checked_too() {
    let properties: Value = (0..40).map(|index| (format!("f{index}"), either(&[]))).collect();
    let guarded: String =
        (0..39).map(|index| format!("(type(self.f{index}) != int || self.f{index} > 0) && ")).collect();
    let schema = json!({"type": "object", "properties": properties});
    assert!(only(check(with_rule(schema, &format!("{guarded}self.f39 > 0")))).message.contains("`self.f39`"));
}
