use super::*;

fn list(items: Value, max_items: Option<u64>) -> Value {
    json!({"type": "array", "items": items, "maxItems": max_items})
}

#[track_caller]
fn help(spec: Value) -> String {
    let finding = only(check(spec));
    assert_eq!(finding.name, "cel-cost");
    finding.help.unwrap()
}

#[test]
fn names_the_unbounded_field_and_the_largest_bound() {
    let text = |max_length: Option<u64>| {
        with_rule(json!({"type": "string", "maxLength": max_length}), "self.matches('^[a-z]+$')")
    };
    assert_eq!(
        help(list(text(None), None)),
        "`spec` is unbounded: give it a `maxItems` of at most 15; \
         or `spec[*]` is unbounded: give it a `maxLength` of at most 9"
    );
    for (max_items, max_length, fits) in
        [(Some(15), None, true), (Some(16), None, false), (None, Some(9), true), (None, Some(10), false)]
    {
        assert_eq!(check(list(text(max_length), max_items)).is_empty(), fits);
    }
}

#[test]
fn names_the_bounds_that_are_needed_together() {
    let rule = "self.all(a, self.all(b, a.contains(b)))";
    let help = help(with_rule(list(json!({"type": "string"}), None), rule));
    assert!(help.contains("`maxLength` of at most") && help.contains("; and `spec` is unbounded"), "{help}");
}

#[test]
fn lowers_a_bound_that_is_too_loose() {
    let items = with_rule(json!({"type": "integer"}), "self > 0");
    assert_eq!(help(list(items, Some(5_000_001))), "lower the `maxItems` of `spec` from 5000001 to at most 5000000");
}

#[test]
fn rewrites_the_forms_that_lose_a_size() {
    for (rule, rewrite) in [
        ("'got ' + string(self.replicas) != self.name", "'got %d'.format([self])"),
        ("self.?name == oldSelf.?name", "has(self.a) == has(oldSelf.a)"),
        ("self.?name.orValue('').matches('a')", "test the field with `has()`"),
    ] {
        let help = help(with_rule(widget(), rule));
        assert!(help.starts_with("no bound helps") && help.contains(rewrite), "{rule}: {help}");
    }
    let filtered =
        with_rule(widget()["properties"]["ports"].take(), "self.filter(p, true).all(p, p.name.matches('a'))");
    assert!(help(filtered).contains("loop over the field itself"));
}

#[test]
fn explains_why_the_name_of_a_resource_is_unbounded() {
    let schema = with_rule(json!({"type": "object"}), "self.metadata.name.contains(self.metadata.name)");
    let finding = only(crate::cel::check(&serde_json::from_value(schema).unwrap(), Release::default()));
    assert!(finding.help.unwrap().starts_with("the server treats `metadata.name` as unbounded"));
}

#[test]
fn the_sum_has_a_limit_too() {
    let items =
        |rules| json!({"type": "integer", "x-kubernetes-validations": vec![json!({"rule": "self > 0"}); rules]});
    assert_eq!(check(list(items(10), Some(5_000_000))), []);
    assert_eq!(only(check(list(items(11), Some(5_000_000)))).name, "cel-total-cost");
}
