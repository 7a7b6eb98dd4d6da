//! Mistakes in `crdsmith.toml`, in the words of TOML and with a way out.

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::Config;
use crate::diagnostics::{Diagnostic, Source};

const TABLES: [&str; 5] = ["crds", "docs", "rust", "terraform", "diff"];
const PATH_KEYS: [&str; 4] = ["crd-files", "dir", "examples", "out"];

/// An error of the parser or of serde. `config` need only know where its keys stand.
pub(super) fn explain(error: &toml::de::Error, config: &Config, source: &Source) -> Diagnostic {
    let origin = Origin::new(source.number, error.span().unwrap_or_default());
    let message = error.message().trim_end();
    let (what, expected) = message.split_once(", expected ").unwrap_or((message, ""));
    let key = config.origins.iter().find(|(_, place)| **place == origin).map(|(keys, _)| dotted(keys));
    let written = source.text.get(origin.bytes()).unwrap_or_default();
    let mistake = |message: String| Diagnostic::error("config", message).at(origin);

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

/// The keys without the indices into lists.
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

/// Values that parse, and cannot mean what their author meant.
pub(super) fn in_values(config: &Config, source: &Source) -> Vec<Diagnostic> {
    let misnamed = config.feature_sets.keys().filter_map(|set| misnamed_set(config, set));
    let in_home = config.origins.iter().filter(|(keys, origin)| {
        let is_path = PATH_KEYS.iter().any(|key| dotted(keys).rsplit('.').next() == Some(key));
        is_path && source.text[origin.bytes()].trim_start_matches(['"', '\'']).starts_with("~/")
    });
    let in_home = in_home.map(|(_, origin)| {
        let help = "write the path from the folder of crdsmith.toml, so that it holds on every machine";
        Diagnostic::error("config", "`~` does not stand for your home folder here").at(*origin).help(help)
    });
    misnamed.chain(in_home).collect()
}

/// A set's name becomes part of a folder's.
fn misnamed_set(config: &Config, set: &str) -> Option<Diagnostic> {
    let is_plain = !set.is_empty() && set.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    (!is_plain).then(|| {
        Diagnostic::error("config", format!("`{set}` cannot name a feature set"))
            .at(config.origin(&["feature-sets", set]))
            .help("use only letters, digits, `-` and `_`")
    })
}
