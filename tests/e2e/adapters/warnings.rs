//! Where serde reads something else than it writes, or than the server lets through.

use crate::shapes::Snippets;

const TO_TEXT: &str =
    "fn text<S: serde::Serializer>(it: &u16, to: S) -> Result<S::Ok, S::Error> { to.collect_str(it) }";
const FROM_TEXT: &str = "fn parse<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u16, D::Error> { \
                         String::deserialize(from)?.parse().map_err(serde::de::Error::custom) }";

#[test]
fn an_alias_that_the_server_stops() {
    let name = "unreachable-alias";
    Snippets::expect_all(
        "warning",
        &[
            (name, "prunes `old`", r#"#[serde(alias = »"old")] a: u8"#, ""),
            (name, "refuses `on`", "a: E", r#"@type enum E { #[serde(alias = »"on")] On }"#),
            (name, "refuses `a`", "a: E", r#"@type #[serde(tag = "t")] enum E { #[serde(alias = »"a")] A {} }"#),
            (name, "prunes `y`", "a: E", r#"@type #[serde(untagged)] enum E { A { #[serde(alias = »"y")] x: u8 } }"#),
        ],
    );
}

#[test]
fn two_forms() {
    let name = "two-wire-forms";
    Snippets::expect_all(
        "warning",
        &[
            (name, "as a string but reads an integer", "a: S", r#"@type #[serde(into = »"String")] struct S(u8);"#),
            (
                name,
                "as an object but reads a string",
                "a: S",
                r#"@type #[serde(try_from = »"String")] struct S { b: u8 }"#,
            ),
            (
                name,
                "a string in a list",
                "a: S",
                r#"@type #[serde(from = "Vec<u8>", into = »"Vec<String>")] struct S(Vec<u8>);"#,
            ),
            (
                name,
                "an object with `b`",
                "a: S",
                r#"@type #[serde(from = »"Raw")] struct S { b: u8 } @type struct Raw { c: u8 }"#,
            ),
            (name, "writes a string", r#"#[serde(serialize_with = "text")] »a: u16"#, TO_TEXT),
            (name, "reads a string", r#"#[serde(deserialize_with = "parse")] »a: u16"#, FROM_TEXT),
            (
                name,
                "as a string but reads an object",
                r#"#[serde(serialize_with = "humantime_serde::serialize")] »a: std::time::Duration"#,
                "",
            ),
            (
                "unreadable-type",
                "Spec::a",
                r#"#[serde(serialize_with = "other::write", deserialize_with = "other::read")] »a: u16"#,
                "",
            ),
        ],
    );
}

#[test]
fn one_form_and_a_reachable_alias_get_no_warning() {
    let fields = r#"
        #[serde(rename(serialize = "out", deserialize = "in"), alias = "out")] a: u8,
        #[serde(deserialize_with = "parse")] b: String,
        #[serde(serialize_with = "text", deserialize_with = "parse")] #[schemars(with = "String")] c: u16,
        #[crd(schemaless)] d: Hidden, e: Name, f: Level, g: Open, h: Checked, i: Loose"#;
    let items = r#"
        @type struct Hidden { #[serde(alias = "old")] new: u8 }
        @type #[serde(try_from = "String")] struct Name(String);
        @type #[serde(into = "String")] enum Level { Low, High }
        @type enum Open { #[serde(alias = "a")] A, #[serde(untagged)] Other(String) }
        @type #[serde(try_from = "Raw")] struct Checked { b: u8 }
        @type struct Raw { b: i64, c: Option<u8> }
        @type struct Loose { #[serde(alias = "old")] new: Option<u8>, #[serde(flatten)] rest: BTreeMap<String, Value> }"#;
    Snippets::new().crd(&Snippets::kind(fields, &format!("{items}{TO_TEXT}{FROM_TEXT}")));
}
