//! Each mistake gets one error, at the token that `»` marks.

use super::{Snippets, assert_none};

const MODE: &str = "@type #[derive(Default)] enum Mode { #[default] Fast, Slow }";

#[test]
fn shapes_without_a_structural_form() {
    let form = "no-structural-form";
    Snippets::expect_all(
        "error",
        &[
            (form, "schemaless", "a: »(u8, String)", ""),
            (form, "always null", "a: »Vec<()>", ""),
            (form, "a tuple", "a: Pair", "@type struct »Pair(u8, u8);"),
            (form, "`Unit {}`", "a: Unit", "@type struct »Unit;"),
            (form, "a tuple", "a: E", "@type enum E { »A(u8, u8) }"),
            (form, "`A {}`", "a: E", "@type enum »E { A, B(u8) }"),
            (form, "no values", "a: Option<E>", "@type enum »E {}"),
            (form, "different kinds", "a: E", "@type #[serde(untagged)] enum »E { A(String), B { b: u8 } }"),
            (form, "different kinds", "a: E", "@type #[serde(untagged)] enum »E { A(String), B(Vec<String>) }"),
            (form, "different kinds", "a: E", "@type #[serde(untagged)] enum »E { A(f64), B(String) }"),
            (form, "remove `#[serde(untagged)]`", "a: E", "@type #[serde(untagged)] enum »E { A, B }"),
            (
                form,
                "`x` has one schema in `A`",
                "a: E",
                r#"@type #[serde(tag = "t")] enum E { A { x: u8 }, B { »x: u16 } }"#,
            ),
            (form, "`c` has one", "a: E", r#"@type #[serde(tag = "t", content = "c")] enum E { A(u8), »B(String) }"#),
            (form, "not strings", "a: »BTreeMap<Vec<u8>, u8>", ""),
            (form, "`Fast: null`", "#[serde(flatten)] »a: Mode", MODE),
            (form, "`A: null`", "#[serde(flatten)] »a: Option<E>", "@type enum E { B(u8), A }"),
            (form, "`X: null`", "a: E", r#"@type #[serde(tag = "t")] enum E { »A(U) } @type enum U { X }"#),
            ("not-an-object", "flattened", "#[serde(flatten)] »a: Vec<u8>", ""),
            ("not-an-object", "tag", "a: E", r#"@type #[serde(tag = "t")] enum E { »A(String) }"#),
            (
                "not-an-object",
                "`Option`",
                "a: E",
                r#"@type #[serde(tag = "t")] enum E { »A(Option<S>) } @type struct S {}"#,
            ),
            ("duplicate-field", "`a`", "a: u8, #[serde(flatten)] »b: S", "@type struct S { a: u8 }"),
            (
                "duplicate-field",
                "the tag",
                "a: E",
                r#"@type #[serde(tag = "t")] enum E { »A(S) } @type struct S { t: u8 }"#,
            ),
            (
                "recursive-type",
                "A → B → A",
                "a: A, b: B",
                "@type struct A { b: Vec<B> } @type struct B { a: »Option<Box<A>> }",
            ),
        ],
    );
}

#[test]
fn variants_that_a_field_cannot_choose() {
    Snippets::expect_all(
        "error",
        &[
            ("unknown-variant", "did you mean `Slow`", "#[crd(only(Fast, »Slov))] a: Vec<Mode>", MODE),
            ("unknown-variant", "`A`", "#[crd(except(»C))] a: E", "@type enum E { A(u8), B(u8) }"),
            ("no-values", "no value", "#[crd(»except(Fast, Slow))] a: Mode", MODE),
            ("no-values", "no value", "#[crd(»except(A))] a: E", "@type enum E { A(u8) }"),
            ("marker-does-not-fit", "values(..)", "#[crd(»only(Fast))] a: String", ""),
            ("forbidden-default", "\"Fast\"", "#[serde(»default)] #[crd(except(Fast))] a: Mode", MODE),
            (
                "forbidden-default",
                "\"Fast\"",
                r#"#[serde(default = »"all")] #[crd(only(Slow))] a: Vec<Mode>"#,
                "@type enum Mode { Fast, Slow } fn all() -> Vec<Mode> { vec![Mode::Slow, Mode::Fast] }",
            ),
            ("forbidden-default", "use one of 1, 2", "#[serde(»default)] #[crd(values(1, 2))] a: u8", ""),
        ],
    );
}

#[test]
fn markers_that_do_not_fit() {
    let (fit, item) = ("marker-does-not-fit", "@type struct Item { name: String, alias: Option<String> }");
    Snippets::expect_all(
        "error",
        &[
            (fit, "is for numbers, and this is a string", "#[crd(minimum = »1)] a: String", ""),
            (fit, "`max_items` counts", "#[crd(max_length = »1)] a: Vec<String>", ""),
            (fit, "each(pattern", r#"#[crd(pattern = »"a")] a: BTreeMap<String, String>"#, ""),
            (fit, "is for lists", "#[crd(min_items = »1)] a: BTreeMap<String, String>", ""),
            (fit, "is for lists", r#"#[crd(»list_type = "set")] a: String"#, ""),
            (fit, "is for maps", r#"#[crd(»map_type = "atomic")] a: Vec<u8>"#, ""),
            (fit, "IntOrString", "#[crd(»int_or_percent)] a: String", ""),
            (fit, "not a value", r#"#[crd(»values("a"))] a: u8"#, ""),
            (fit, "`each` is for", "#[crd(each(minimum = »1))] a: u8", ""),
            (fit, "lists of objects", "#[crd(list_keys(»name))] a: Vec<String>", ""),
            (fit, "a name on the wire", "a: S", "@type struct S(#[crd(»terraform(sensitive))] String);"),
            (fit, "a name on the wire", "a: S", r#"@type struct S(#[crd(gate = »"A")] String);"#),
            ("unknown-field", "did you mean `name`", "#[crd(list_keys(»nane))] a: Vec<Item>", item),
            ("optional-list-key", "default", "#[crd(list_keys(»alias))] a: Vec<Item>", item),
            ("unknown-path", "did you mean `name`", r#"#[crd(at(»"nane", max_length = 1))] a: Item"#, item),
            ("unknown-path", "`name` has no fields", r#"#[crd(at(»"name.b", max_length = 1))] a: Item"#, item),
        ],
    );
}

#[test]
fn members_that_a_one_of_cannot_have() {
    let invalid = "invalid-one-of";
    Snippets::expect_all(
        "error",
        &[
            (
                invalid,
                "default",
                "s: S",
                "@type #[crd(exactly_one_of(a, »b))] struct S { a: Option<u8>, #[serde(default)] b: u8 }",
            ),
            (invalid, "required", "s: S", "@type #[crd(at_most_one_of(a, »b))] struct S { a: Option<u8>, b: u8 }"),
            (
                invalid,
                "skipped",
                "s: S",
                "@type #[crd(exactly_one_of(a, »b))] struct S { a: Option<u8>, #[serde(skip)] b: u8 }",
            ),
            (
                "unknown-field",
                "`bb`",
                "s: S",
                "@type #[crd(exactly_one_of(a, »bc))] struct S { a: Option<u8>, bb: Option<u8> }",
            ),
        ],
    );
}

#[test]
fn values_that_cannot_be_immutable() {
    let name = "cannot-be-immutable";
    Snippets::expect_all(
        "error",
        &[
            (name, "list_keys", "a: Vec<S>", "@type struct S { #[crd(»immutable)] b: u8 }"),
            (name, "atomic", r#"#[crd(»immutable, list_type = "set")] a: Vec<f64>"#, ""),
            (name, "any type", "#[crd(»immutable)] a: Value", ""),
            (name, "cannot name it", r#"#[crd(»immutable)] #[serde(rename = "a b")] a: u8"#, ""),
            (
                name,
                "max_properties",
                "a: BTreeMap<String, S>",
                "@type struct S { #[crd(each(»immutable))] b: BTreeMap<String, u8> }",
            ),
        ],
    );
}

#[test]
fn a_union_that_the_root_of_a_kind_with_a_status_cannot_have() {
    let source = r#"@kind(version = "v1", no_spec, status = "Status") #[crd(»exactly_one_of(a, b))]
        struct Spec { a: Option<Value>, b: Option<u8> } @type struct Status {}"#;
    assert_none(Snippets::new().expect(source, "error", "union-at-root", "into `spec`").err());
}

#[test]
fn one_run_shows_every_mistake() {
    let source = Snippets::kind("a: (u8, u8), #[crd(only(Slov))] b: Mode, #[crd(minimum = 1)] c: String", MODE);
    Snippets::new()
        .generate(&source)
        .exits(2)
        .says("no-structural-form")
        .says("unknown-variant")
        .says("marker-does-not-fit");
}
