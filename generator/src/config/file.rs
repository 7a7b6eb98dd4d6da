//! Reading `crdsmith.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use crdsmith_schemas::{Origin, Release};
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue};

use super::{Config, FILE_NAME, parse_errors};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Source, Sources};

impl Config {
    /// Reads the `crdsmith.toml` in `root`.
    pub fn load(root: &Path, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
        let source = sources.read(&root.join(FILE_NAME)).map_err(|error| diagnostics.fail(error))?;
        let config = parse(&source).map_err(|error| diagnostics.fail(error))?;
        Ok(Self { root: root.to_owned(), ..config })
    }

    /// Refuses a project whose `required-version` this crdsmith does not meet.
    pub fn require_version(&self) -> Result<(), Diagnostic> {
        let own = env!("CARGO_PKG_VERSION");
        let is_unmet = |required: &&semver::VersionReq| !own.parse().is_ok_and(|own| required.matches(&own));
        let Some(required) = self.required_version.as_ref().filter(is_unmet) else { return Ok(()) };
        Err(Diagnostic::of(Code::RequiredVersion, format!("this project needs crdsmith {required}, and this is {own}"))
            .at(self.origin(&["required-version"]))
            .help("install that version; or change this line, run `crdsmith generate` and commit both"))
    }
}

fn parse(source: &Source) -> Result<Config, Diagnostic> {
    let table =
        DeTable::parse(&source.text).map_err(|error| parse_errors::explain(&error, &Config::default(), source))?;
    let mut origins = BTreeMap::new();
    record_origins(&DeValue::Table(table.get_ref().clone()), &mut Vec::new(), source, &mut origins);
    let required_version =
        table.get_ref().get("required-version").and_then(|value| value.get_ref().as_str()?.parse().ok());
    match Config::deserialize(toml::Deserializer::from(table)) {
        Ok(config) => Ok(Config { origins, ..config }),
        Err(error) => {
            // Another version may have other keys, and then the version is the cause.
            let unread = Config { origins, required_version, ..Config::default() };
            unread.require_version()?;
            Err(parse_errors::explain(&error, &unread, source))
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

pub(super) fn release<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Release, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}
