//! What generates, but can go wrong later. Each gets one warning, at the token that `»` marks.

use serde_json::Value;

use super::Snippets;

#[test]
fn where_the_server_and_serde_can_disagree() {
    Snippets::expect_all(
        "warning",
        &[
            ("optional-enum-null", "skip_serializing_if", "»a: Option<E>", "@type enum E { A }"),
            ("optional-enum-null", "skip_serializing_if", "#[crd(values(1))] »a: Option<u8>", ""),
            (
                "required-field-omitted",
                "serde(default)",
                r#"#[serde(skip_serializing_if = "Vec::is_empty")] »a: Vec<u8>"#,
                "",
            ),
            ("unchecked-flattened-map", "field of its own", "a: u8, #[serde(flatten)] »b: BTreeMap<String, u8>", ""),
            ("unchecked-map-keys", "max_items", "a: »Vec<BTreeMap<u8, u8>>", ""),
            (
                "unchecked-map-keys",
                "self.all(k",
                "a: »BTreeMap<K, u8>",
                r#"@type #[crd(format = "hostname")] struct K(String);"#,
            ),
            ("duplicate-field", "`a`", "a: u8, #[serde(flatten)] »b: S", "@type struct S { a: Option<u8> }"),
            ("empty-quantity-default", "no default", "#[serde(»default)] a: Quantity", ""),
            ("marker-without-effect", "quantity(", "#[crd(minimum = »1)] a: Quantity", ""),
            (
                "marker-without-effect",
                "outer type",
                "#[serde(flatten)] »a: S",
                "@type #[crd(max_properties = 1)] struct S {}",
            ),
            ("immutable-value-rewritten", "`1` as", "#[crd(»immutable)] a: Quantity", ""),
            (
                "immutable-value-rewritten",
                "absent `b`",
                "#[crd(»immutable)] a: Vec<S>",
                "@type struct S { b: Option<u8> }",
            ),
        ],
    );
}

#[test]
fn not_where_the_advice_is_taken() {
    let skip = r#"#[serde(default, skip_serializing_if = "Option::is_none")]"#;
    let fields = format!(
        "{skip} a: Option<E>, #[crd(immutable)] b: S, #[crd(immutable)] c: Option<u8>, \
         #[crd(max_items = 10, each(max_properties = 100))] d: Vec<BTreeMap<u8, u8>>"
    );
    Snippets::new()
        .crd(&Snippets::kind(&fields, &format!("@type enum E {{ A }} @type struct S {{ {skip} b: Option<u8> }}")));
}

#[test]
fn a_warning_on_a_type_is_shown_at_its_first_use_that_is_not_allowed() {
    let snippets = Snippets::new();
    let source = Snippets::kind(
        "first: Inner, second: Vec<Inner>",
        "@type struct Inner { mode: Option<Mode>, #[serde(flatten)] rest: BTreeMap<String, u8> } @type enum Mode { A }",
    );
    let places = |allowed: &[&str]| -> Vec<String> {
        let entries = ["optional-enum-null", "unchecked-flattened-map"]
            .into_iter()
            .flat_map(|name| allowed.iter().map(move |place| format!("[[allow]]\nname = {name:?}\n{place}\n")));
        snippets.project.write("crdsmith.toml", entries.collect::<String>());
        let report: Value = serde_json::from_str(&snippets.generate(&source).stdout).unwrap();
        let warnings = report["diagnostics"].as_array().unwrap().iter().filter(|it| it["level"] == "warning");
        warnings.map(|it| format!("{} {}", it["kind"].as_str().unwrap(), it["path"].as_str().unwrap())).collect()
    };
    assert_eq!(places(&[]), ["Thing spec.first", "Thing spec.first.mode"]);
    assert_eq!(places(&["path = 'spec.first'"]), ["Thing spec.second", "Thing spec.second[*].mode"]);
    assert_eq!(places(&["path = 'spec.first'", "path = 'spec.second'"]), [""; 0]);
    assert_eq!(places(&["kind = 'Thing'"]), [""; 0]);
}

#[test]
fn a_warning_in_a_generic_type_has_the_path_of_the_use_that_causes_it() {
    let items = "@type struct Holder<T> { value: Option<T> } @type enum Mode { A }";
    let run = Snippets::new().generate(&Snippets::kind("number: Holder<u8>, mode: Holder<Mode>", items));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let paths = report["diagnostics"].as_array().unwrap().iter().map(|warning| warning["path"].as_str().unwrap());
    assert_eq!(Vec::from_iter(paths), ["spec.mode.value"]);
}
