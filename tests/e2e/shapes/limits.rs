//! A few lines of Rust that would take all the memory, or all day, end in a CRD or in one error with its place.

use serde_json::Value;

use super::{Snippets, assert_none};

/// `template` for each number below `count`, with `$` for the number and `$next` for the one after it.
fn repeated(count: usize, template: &str) -> String {
    (0..count).map(|it| template.replace("$next", &(it + 1).to_string()).replace('$', &it.to_string()) + "\n").collect()
}

/// A kind that holds `T0`, which holds `T1`, and so on down to `last`.
fn chain(levels: usize, level: &str, last: &str) -> String {
    Snippets::kind("a: T0", &(repeated(levels, level) + &last.replace('$', &levels.to_string())))
}

/// Unless `source` gives just one error on its size, with these words, says what it gave.
fn fault(snippets: &Snippets, source: &str, words: &str) -> Option<String> {
    let report: Value = serde_json::from_str(&snippets.generate(source).stdout).unwrap();
    let errors: Vec<_> = report["diagnostics"].as_array().unwrap().iter().filter(|it| it["level"] == "error").collect();
    let is_expected = |it: &Value| {
        it["name"] == "schema-too-large" && it["line"].is_u64() && it["message"].as_str().unwrap().contains(words)
    };
    (!matches!(errors[..], [only] if is_expected(only))).then(|| format!("expected {words:?}, got {errors:?}"))
}

#[test]
fn the_innermost_type_that_is_too_large_or_too_deep_is_named() {
    let marked = |levels, culprit: usize, level| {
        chain(levels, level, "@type struct T$ {}")
            .replace(&format!("struct T{culprit} "), &format!("struct »T{culprit} "))
    };
    let snippets = Snippets::new();
    let outcomes = [
        (marked(60, 44, "@type struct T$ { a: T$next, b: T$next }"), "131071 nodes"),
        (marked(120, 99, "@type struct T$ { a: T$next }"), "more than 100 deep"),
        (marked(60, 10, "@type struct T$ { a: Vec<T$next> }"), "more than 100 deep"),
    ];
    assert_none(
        outcomes.iter().filter_map(|(source, words)| snippets.expect(source, "error", "schema-too-large", words).err()),
    );
}

#[test]
fn unions_and_junctors_double_where_the_fields_do_not() {
    let one_of = "@type #[crd(at_most_one_of(x, y))] struct T$ { x: Option<u8>, y: Option<u8> }";
    let junctor = r#"@type #[crd(keywords = {"anyOf": [{"required": ["x"]}]})] struct T$ { x: Option<u8> }"#;
    let flattened = "@type struct T$ { #[serde(flatten)] a: T$next, #[serde(flatten)] b: T$next }";
    let tagged = r#"@type #[serde(tag = "t$")] enum T$ { A(T$next), B(T$next) }"#;
    let snippets = Snippets::new();
    let sources = [chain(60, flattened, one_of), chain(60, flattened, junctor), chain(60, tagged, one_of)];
    assert_none(sources.iter().filter_map(|source| fault(&snippets, source, "is too large")));
}

#[test]
fn the_square_of_a_wide_type_is_not_built() {
    let values = format!("@type enum E {{ {} }}", repeated(3000, "V$,"));
    let variants = format!(r#"@type #[serde(tag = "t")] enum E {{ {} }}"#, repeated(3000, "V$ { f$: u8 },"));
    let snippets = Snippets::new();
    let sources = [Snippets::kind("a: BTreeMap<E, E>", &values), Snippets::kind("a: E", &variants)];
    assert_none(sources.iter().filter_map(|source| fault(&snippets, source, "the types and their copies")));
}

#[test]
fn every_feature_set_counts() {
    let snippets = Snippets::new();
    snippets.project.write("crdsmith.toml", format!("[feature-sets]\n{}", repeated(200, "Set$ = []")));
    let source = chain(12, "@type struct T$ { a: T$next, b: T$next }", "@type struct T$ {}");
    assert_none(fault(&snippets, &source, "of 201 feature sets"));
}

#[test]
fn a_filtered_enum_in_a_filtered_enum_is_converted_once() {
    let level = "@type enum T$ { A { #[crd(only(A))] x: T$next }, B {} }";
    let crd = Snippets::new().crd(&chain(25, level, "@type enum T$ { A {}, B {} }")).to_string();
    assert_eq!((crd.matches(r#""A":{"#).count(), crd.matches(r#""B":{"#).count()), (26, 1));
}

#[test]
fn a_path_into_an_old_version_is_found_among_flattened_parts_that_double() {
    let old = repeated(60, "@type struct T$ { #[serde(flatten)] a: T$next, #[serde(flatten)] b: T$next }");
    let new = r#"@type struct T60 { x: u8 } @type #[crd(converts_from(T0))] struct New { #[crd(from = "x")] y: u8 }"#;
    Snippets::new().generate(&Snippets::kind("a: New", &(old + new))).exits(2).says("neither carries nor drops");
}
