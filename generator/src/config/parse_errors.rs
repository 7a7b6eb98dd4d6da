//! Errors of the TOML parser and of serde, reworded in the terms of TOML and given a way out.

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::Config;
use crate::diagnostics::{Code, Diagnostic, Source};

const TABLES: [&str; 5] = ["crds", "docs", "rust", "terraform", "diff"];

/// Rewords `error`. Of `config`, only the origins of its keys are used.
pub(super) fn explain(error: &toml::de::Error, config: &Config, source: &Source) -> Diagnostic {
    let origin = Origin::new(source.number, error.span().unwrap_or_default());
    let message = error.message().trim_end();
    let (what, expected) = message.split_once(", expected ").unwrap_or((message, ""));
    let key = config.origins.iter().find(|(_, place)| **place == origin).map(|(keys, _)| dotted(keys));
    let written = source.text.get(origin.bytes()).unwrap_or_default();
    let mistake = |message: String| Diagnostic::of(Code::Config, message).at(origin);

    match (what.split('`').collect::<Vec<_>>().as_slice(), expected, key) {
        (["unknown field ", word, ..], ..) if let Some(home) = home_of(word) => {
            mistake(format!("unknown key `{word}`")).help(home)
        }
        ([unknown @ ("unknown field " | "unknown variant "), word, ..], ..) => {
            let noun = if *unknown == "unknown field " { "key" } else { "value" };
            let known = expected.split('`').skip(1).step_by(2);
            mistake(format!("unknown {noun} `{word}`")).suggest(word, known).help(format!("expected {expected}"))
        }
        (["invalid type: map"], "a sequence", Some(key)) if written.starts_with('[') => {
            mistake(format!("`{key}` is a list of tables")).help(format!("write `[[{key}]]`"))
        }
        (_, "a sequence", Some(key)) => mistake(format!("`{key}` is a list")).help(match key.as_str() {
            "crd-command" => r#"write each word by itself: `["cargo", "run"]`"#.to_owned(),
            _ => format!("write `[{written}]`"),
        }),
        (_, "a string", Some(key)) if !written.starts_with(['[', '{']) => {
            mistake(format!("`{key}` is a string")).help(format!("write it in quotes: \"{written}\""))
        }
        _ => mistake(message.to_owned()),
    }
}

/// Joins keys with dots, leaving out the indexes into lists.
fn dotted(keys: &[String]) -> String {
    keys.iter().filter(|key| key.parse::<usize>().is_err()).cloned().collect::<Vec<_>>().join(".")
}

/// Says where a key belongs. A line that is added to a file easily lands in the wrong table.
fn home_of(key: &str) -> Option<String> {
    let schema = schemars::schema_for!(Config).to_value();
    let has_key = |table: &Value| table["properties"].get(key).is_some();
    if has_key(&schema) {
        return Some(format!("`{key}` is in no table: move it above the first table"));
    }
    let definition = |table: &str| schema.pointer(schema["properties"][table]["$ref"].as_str()?.strip_prefix('#')?);
    let homes = TABLES.into_iter().filter(|table| definition(table).is_some_and(has_key));
    let homes: Vec<String> = homes.map(|table| format!("`[{table}]`")).collect();
    (!homes.is_empty()).then(|| format!("`{key}` belongs under {}", homes.join(" or ")))
}
