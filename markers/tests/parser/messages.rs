//! Every message of the parser, with the token that it points at. The derive and the generator both print these.

use crdsmith_markers::MAX_NESTING;
use crdsmith_markers::MarkerTarget::{self, Enum, Field, Kind, Struct, Variant};

use crate::parse;

/// Each case has the target, the markers, the token at fault, the message and the help.
#[rustfmt::skip]
const CASES: &[(MarkerTarget, &str, &str, &str, &str)] = &[
    (Field, "minimun = 1", "minimun", "unknown marker `minimun`", "did you mean `minimum`?"),
    (Field, "maxLength = 1", "maxLength", "unknown marker `maxLength`", "did you mean `max_length`?"),
    (Field, "enum(1)", "enum", "unknown marker `enum`", "did you mean `values`?"),
    (Field, "exclude(A)", "exclude", "unknown marker `exclude`", "did you mean `except`?"),
    (Field, "sensitive", "sensitive", "unknown marker `sensitive`", "did you mean `terraform(sensitive)`?"),
    (Variant, "banana", "banana", "unknown marker `banana`", "the markers that go here are `gate`"),
    (Field, "1", "1", "expected a name", "a marker is `name`, `name = value` or `name(..)`"),
    (Field, "immutable,, required", ",", "expected a name", "a marker is"),
    (Field, "minimum: 1", ":", "expected `=`, `(` or a comma after `minimum`", "a marker is"),
    (Field, "only(A) immutable", "immutable", "expected a comma", "a marker is"),
    (Field, "minimum = 1 maximum = 2", "1", "expected one expression", "write `minimum = 1`"),
    (Field, "minimum =", "=", "expected one expression", "write `minimum = 1`"),
    (Field, "minimum(1)", "minimum", "`minimum` needs `=` and a value", "write `minimum = 1`"),
    (Field, r#"minimum = "1""#, r#""1""#, "`minimum` takes a number", "write `minimum = 1`"),
    (Field, "max_items = -1", "1", "`max_items` takes a non-negative integer", "write `max_items = 16`"),
    (Field, "pattern = 1", "1", "`pattern` takes a string", "write `pattern"),
    (Field, "schemaless = true", "schemaless", "`schemaless` takes no value", "write `schemaless`"),
    (Field, "nullable = 1", "1", "expected `true` or `false`", "write `nullable = false`"),
    (Field, "only", "only", "`only` needs a list in parentheses", "write `only("),
    (Field, "only()", "only", "`only` cannot be empty", "write `only("),
    (Field, "values()", "values", "`values` cannot be empty", "write `values("),
    (Field, "only(Mode::A)", "Mode", "expected a name, not a path", "write `A` alone"),
    (Field, "only(1)", "1", "expected a name", "write `only("),
    (Field, "immutable = true", "immutable", "`immutable` takes no value", "write `immutable`"),
    (Field, "except(A, B, A)", "A", "`A` is listed twice", "keep one"),
    (Field, "only(A), except(B)", "except", "`except` cannot go with `only`", "keep one"),
    (Field, "immutable, immutable", "immutable", "`immutable` is given twice", "keep one"),
    (Field, "immutable(once)", "once", "unknown option `once`", "the choices are `once_set`"),
    (Field, "list_type = set", "set", "expected a string in quotes", "write `list_type"),
    (Field, r#"list_type = "atomik""#, r#""atomik""#, "unknown list type `atomik`", "did you mean `atomic`?"),
    (Field, r#"list_type = "set", list_keys(a)"#, "list_keys", "only a map list has keys", "remove `list_type`"),
    (Field, r#"gate = """#, "gate", "`gate` cannot be empty", "write `gate"),
    (Field, r#"at("a")"#, "at", "`at` needs markers after the path", "write `at("),
    (Field, "at(a, immutable)", "a", "expected a path in quotes", "write `at("),
    (Field, r#"from = ".""#, r#"".""#, "this path names no field", "write `from"),
    (Field, r#"at("[]", immutable)"#, r#""[]""#, "this path names no field", "write `at("),
    (Struct, r#"converts_from(A, dropped(a, ""))"#, r#""""#, "this path names no field", "write `converts_from("),
    (Field, r#"rule(message = "m")"#, "message", "the rule comes first, with no name", "write `rule("),
    (Field, r#"rule("true", mesage = "m")"#, "mesage", "unknown option `mesage`", "did you mean `message`?"),
    (Field, r#"rule("true", reason = A, reason = B)"#, "reason", "`reason` is given twice", "keep one"),
    (Field, "default = {a: 1}", "a", "expected a key in quotes", "write `default"),
    (Field, r#"default = {"a" 1}"#, r#""a""#, r#"expected `"key": value`"#, "write `default"),
    (Field, r#"default = {"a": 1, "a": 2}"#, r#""a""#, "`a` is given twice", "keep one"),
    (Field, "default = [1 2]", "1", "expected JSON or an expression", "write `default"),
    (Field, "each(schemaless)", "schemaless", "`schemaless` cannot go inside `each`, `at` or `root`", "it goes on a field"),
    (Field, "exactly_one_of(a)", "exactly_one_of", "`exactly_one_of` cannot go on a field", "it goes on a struct"),
    (Enum, "only(A)", "only", "`only` cannot go on an enum", "it goes on a field"),
    (Variant, "immutable", "immutable", "`immutable` cannot go on a variant", "it goes on a field"),
    (Struct, "builtin", "builtin", "`builtin` cannot go on a struct", "it goes on a type with `#[kube]`"),
    (Struct, "mirrors(1)", "1", "expected a type", "write `mirrors("),
    (Struct, r#"converts_from(A, with = "f")"#, r#""f""#, "expected the path of a function, without quotes", "write"),
    (Kind, "terraform(sensitive)", "terraform", "`terraform` takes only `name` and `skip` on a kind", "put `sensitive`"),
    (Kind, "conversion_webhook(ca_bundle = A)", "conversion_webhook", "`conversion_webhook` needs exactly one of `service` and `url`", "write"),
    (Kind, "conversion_webhook(service(name = A))", "service", "`service` needs a `namespace`", "write"),
];

#[test]
fn each_mistake_has_its_token_its_message_and_a_help() {
    for &(target, markers, token, message, help) in CASES {
        let (_, errors) = parse(&format!("#[crd({markers})]"), target);
        let [error] = errors.as_slice() else { panic!("{markers}: {errors:?}") };
        assert_eq!((error.span.source_text().unwrap().as_str(), error.message.as_str()), (token, message), "{markers}");
        assert!(error.help.as_ref().unwrap().starts_with(help), "{markers}: {error:?}");
    }
}

#[test]
fn the_attribute_needs_a_list() {
    for source in ["#[crd]", r#"#[crd = "immutable"]"#] {
        assert_eq!(parse(source, Field).1[0].message, "`crd` needs a list of markers in parentheses");
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| parse(&format!("#[crd({}immutable{})]", "each(".repeat(depth), ")".repeat(depth)), Field).1;
    assert!(nested(MAX_NESTING).is_empty());
    assert_eq!(nested(MAX_NESTING + 1)[0].message, "brackets nest more than 64 deep in this marker");
}
