//! Reading `crdsmith.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use crdsmith_schemas::{Origin, Release};
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue};

use super::{Config, FILE_NAME};
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::sources::{Source, Sources};

impl Config {
    /// Reads the `crdsmith.toml` in `root`.
    pub fn load(root: &Path, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
        let source = sources.read(&root.join(FILE_NAME)).map_err(|error| diagnostics.fail(error))?;
        let config = parse(&source).map_err(|error| diagnostics.fail(error))?;
        let misnamed: Vec<Diagnostic> =
            config.feature_sets.keys().filter_map(|set| misnamed_set(&config, set)).collect();
        if !misnamed.is_empty() {
            diagnostics.extend(misnamed);
            return Err(Failed);
        }
        Ok(Self { root: root.to_owned(), ..config })
    }

    pub fn require_version(&self) -> Result<(), Diagnostic> {
        let own = env!("CARGO_PKG_VERSION");
        let is_unmet = |required: &&semver::VersionReq| !own.parse().is_ok_and(|own| required.matches(&own));
        let Some(required) = self.required_version.as_ref().filter(is_unmet) else { return Ok(()) };
        Err(Diagnostic::error("required-version", format!("this project needs crdsmith {required}, and this is {own}"))
            .at(self.origin(&["required-version"]))
            .help("install that version; or change this line, run `crdsmith generate` and commit both"))
    }
}

fn parse(source: &Source) -> Result<Config, Diagnostic> {
    let table = DeTable::parse(&source.text).map_err(|error| located(&error, source))?;
    let mut origins = BTreeMap::new();
    record_origins(&DeValue::Table(table.get_ref().clone()), &mut Vec::new(), source, &mut origins);
    let required_version = table.get_ref().get("required-version").and_then(|it| it.get_ref().as_str()?.parse().ok());
    match Config::deserialize(toml::Deserializer::from(table)) {
        Ok(config) => Ok(Config { origins, ..config }),
        Err(error) => {
            // Another version may have other keys, and then the version is the cause.
            Config { origins, required_version, ..Config::default() }.require_version()?;
            Err(located(&error, source))
        }
    }
}

fn record_origins(
    value: &DeValue<'_>,
    keys: &mut Vec<String>,
    source: &Source,
    origins: &mut BTreeMap<Vec<String>, Origin>,
) {
    let children: Vec<(String, _)> = match value {
        DeValue::Table(table) => table.iter().map(|(key, child)| (key.get_ref().to_string(), child)).collect(),
        DeValue::Array(array) => array.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => return,
    };
    for (key, child) in children {
        keys.push(key);
        origins.insert(keys.clone(), Origin::new(source.number, child.span()));
        record_origins(child.get_ref(), keys, source, origins);
        keys.pop();
    }
}

fn located(error: &toml::de::Error, source: &Source) -> Diagnostic {
    let origin = Origin::new(source.number, error.span().unwrap_or_default());
    let diagnostic = |message: &str| Diagnostic::error("config", message.trim_end()).at(origin);
    // serde's words: unknown field `a`, expected one of `b`, `c`
    match error.message().split_once(", expected ").filter(|(what, _)| what.starts_with("unknown ")) {
        Some((what, expected)) => {
            let word = what.split('`').nth(1).unwrap_or_default();
            let what = what.replacen("field", "key", 1).replacen("variant", "value", 1);
            if what.starts_with("unknown key") && is_top_level_key(word) {
                return diagnostic(&what).help(format!("`{word}` is in no table: move it above the first table"));
            }
            diagnostic(&what).suggest(word, expected.split('`').skip(1).step_by(2)).help(format!("expected {expected}"))
        }
        None => diagnostic(error.message()),
    }
}

/// A line that is added at the end of a file lands in its last table.
fn is_top_level_key(key: &str) -> bool {
    schemars::schema_for!(Config).as_value()["properties"].get(key).is_some()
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

pub(super) fn release<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Release, D::Error> {
    let unquoted = |_| serde::de::Error::custom(format!("write the release in quotes: \"{}\"", Release::default()));
    String::deserialize(deserializer).map_err(unquoted)?.parse().map_err(serde::de::Error::custom)
}
