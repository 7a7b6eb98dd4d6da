//! What the evaluator cannot know is an error at its place, with a way out.

use crate::reading::project::{kind_with, read};

#[track_caller]
fn is_refused(source: &str, token: &str, words: &str) {
    let messages = read(source).messages;
    let [message] = &messages[..] else { panic!("{messages:#?}") };
    assert!(message.text.starts_with("error[cannot-evaluate]") && message.text.contains("#[crd("), "{message:?}");
    assert!(message.token == token && message.text.contains(words), "{message:?}");
}

fn with_default(body: &str) -> String {
    format!("use std::collections::*;\n{}fn f() -> u8 {{ {body} }}", kind_with("#[serde(default = \"f\")] a: u8"))
}

#[test]
fn the_order_of_a_hash() {
    is_refused(&with_default("HashSet::from([1, 2]).into_iter().next().unwrap()"), "next", "`BTreeMap`");
    is_refused(&with_default("for n in HashSet::from([1, 2]) { return n; } 0"), "for", "order of a hash map");
}

#[test]
fn what_panics_or_overflows() {
    is_refused(&with_default("let n = 200; n + n"), "+", "overflows");
    is_refused(&with_default("vec![1][1]"), "[1]", "panics");
    is_refused(&with_default("\"256\".parse().unwrap()"), "unwrap", "panics");
}

#[test]
fn a_side_effect_of_a_lazy_closure() {
    is_refused(&with_default("let mut n = 0; (0..9).map(|_| n += 1).next(); n"), "+=", "`for` loop");
}

#[test]
fn a_cell_that_other_code_may_fill() {
    let items = "static CELL: std::sync::OnceLock<u8> = std::sync::OnceLock::new(); fn main() { CELL.set(2); }";
    let body = "*CELL.get_or_init(|| 1)";
    is_refused(&(with_default(body) + items), "CELL.get_or_init(|| 1)", "`LazyLock`");
}

#[test]
fn the_values_of_an_enum_that_schemars_does_not_list() {
    let items = r#"
        #[derive(Deserialize, JsonSchema)] enum Tier { Free, Paid(u8) }
        fn first(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
            let mut schema = Tier::json_schema(generator);
            schema.get_mut("enum").unwrap().as_array_mut().unwrap().pop();
            schema
        }
    "#;
    is_refused(&(kind_with("#[schemars(schema_with = \"first\")] a: Tier") + items), "get_mut", "the `enum` of");
}

#[test]
fn a_body_that_lacks_its_value() {
    for body in ["", "3;", "let n = 3;"] {
        let messages = read(&with_default(body)).messages;
        assert!(
            messages.iter().any(|message| message.text.starts_with("error[cannot-evaluate]")),
            "{body}: {messages:?}"
        );
    }
}
