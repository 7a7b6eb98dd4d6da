//! Reads what cargo's configuration passes to a build: `[env]`, and `--cfg` among the flags for rustc.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::cargo_platform::{Cfg, CfgExpr};
use toml::{Table, Value};

use super::target;
use crate::diagnostics::{Code, Diagnostic};
use crate::paths::shown;

/// The configuration files of a folder, merged as cargo merges them.
#[derive(Default)]
pub(crate) struct CargoConfig {
    merged: Table,
    /// For each variable of `[env]`, the folder that its value is relative to.
    variable_dirs: BTreeMap<String, PathBuf>,
    /// Every file that counts, or would count if it existed.
    pub(super) files: Vec<PathBuf>,
}

impl CargoConfig {
    /// Loads the configuration of a cargo that runs in `dir`.
    pub fn load(dir: &Path) -> Result<Self, Diagnostic> {
        let mut folders: Vec<PathBuf> = dir.ancestors().map(|dir| dir.join(".cargo")).collect();
        let home = std::env::var_os("CARGO_HOME").map(|home| dir.join(home));
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        folders.extend(home.filter(|home| !folders.contains(home)));

        let mut config = Self::default();
        for folder in folders.iter().rev() {
            let legacy = folder.join("config");
            config.add_file(if legacy.is_file() { legacy.clone() } else { folder.join("config.toml") }, &[])?;
            config.files.push(legacy);
        }
        Ok(config)
    }

    /// Merges a file, if it exists, over what is there. `including` holds the files whose `include` led to it.
    fn add_file(&mut self, file: PathBuf, including: &[PathBuf]) -> Result<(), Diagnostic> {
        self.files.push(file.clone());
        let Ok(real) = file.canonicalize() else { return Ok(()) };
        let invalid = |reason: &str| Diagnostic::of(Code::Cargo, format!("cannot read {}: {reason}", shown(&file)));
        if including.contains(&real) {
            return Err(invalid("it includes itself"));
        }
        let text = std::fs::read_to_string(&file).map_err(|error| Diagnostic::io("read", &file, &error))?;
        let table: Table = text.parse().map_err(|error: toml::de::Error| invalid(error.message()))?;

        let folder = file.parent().unwrap_or(&file);
        let including = [including, &[real]].concat();
        for entry in table.get("include").and_then(Value::as_array).into_iter().flatten() {
            if let Some(path) = entry.get("path").unwrap_or(entry).as_str() {
                self.add_file(folder.join(path), &including)?;
            }
        }
        for name in table.get("env").and_then(Value::as_table).into_iter().flat_map(Table::keys) {
            self.variable_dirs.insert(name.clone(), folder.parent().unwrap_or(folder).to_owned());
        }
        merge(&mut self.merged, table);
        Ok(())
    }

    /// Returns the value in a build of a variable that `[env]` sets, unless that value is a path on this machine.
    pub fn variable(&self, name: &str) -> Option<String> {
        let entry = self.merged.get("env")?.get(name)?;
        self.variable_or_path(name).filter(|_| !is_on(entry, "relative"))
    }

    /// Returns the value in a build of a variable that `[env]` sets. Without `force`, the environment comes first.
    pub fn variable_or_path(&self, name: &str) -> Option<String> {
        let entry = self.merged.get("env")?.get(name)?;
        let value = entry.get("value").unwrap_or(entry).as_str()?;
        match std::env::var(name) {
            Ok(inherited) if !is_on(entry, "force") => Some(inherited),
            _ if is_on(entry, "relative") => self.variable_dirs.get(name)?.join(value).to_str().map(str::to_owned),
            _ => Some(value.to_owned()),
        }
    }

    /// Returns the `cfg` options of the target and of `--cfg`, each with its value if it has one.
    pub fn options(&self) -> Vec<(String, Option<String>)> {
        let with_target = |flags: Vec<String>| Vec::from_iter(target::options().chain(cfg_arguments(&flags)));
        // The flags choose `[target.'cfg(..)']` tables, which hold flags. Cargo goes round that circle once.
        let first_round = with_target(self.rustflags(None));
        let pair = |option| match option {
            Cfg::Name(name) => (name.name, None),
            Cfg::KeyPair(name, value) => (name.name, Some(value)),
        };
        with_target(self.rustflags(Some(&first_round))).into_iter().map(pair).collect()
    }

    /// Returns the flags from the first of cargo's four sources that has any.
    fn rustflags(&self, options: Option<&[Cfg]>) -> Vec<String> {
        if let Ok(encoded) = std::env::var("CARGO_ENCODED_RUSTFLAGS") {
            return encoded.split('\x1f').map(str::to_owned).collect();
        }
        if let Ok(flags) = std::env::var("RUSTFLAGS") {
            return words(&flags);
        }
        let of_variable = |name: &str| words(&std::env::var(name).unwrap_or_default());
        let mut flags =
            of_variable(&format!("CARGO_TARGET_{}_RUSTFLAGS", target::TRIPLE.replace('-', "_").to_uppercase()));
        for (key, table) in self.merged.get("target").and_then(Value::as_table).into_iter().flatten() {
            if key == target::TRIPLE || options.is_some_and(|options| CfgExpr::matches_key(key, options)) {
                flags.extend(flags_in(table));
            }
        }
        if flags.is_empty() {
            flags.extend(self.merged.get("build").into_iter().flat_map(flags_in));
            flags.extend(of_variable("CARGO_BUILD_RUSTFLAGS"));
        }
        flags
    }
}

/// Tables are merged and arrays are joined. Any other value of `over` replaces that of `base`.
fn merge(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => merge(base, over),
            (Some(Value::Array(base)), Value::Array(over)) => base.extend(over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

fn is_on(entry: &Value, key: &str) -> bool {
    entry.get(key).and_then(Value::as_bool) == Some(true)
}

fn words(flags: &str) -> Vec<String> {
    flags.split_whitespace().map(str::to_owned).collect()
}

fn flags_in(table: &Value) -> Vec<String> {
    match table.get("rustflags") {
        Some(Value::String(flags)) => words(flags),
        Some(Value::Array(flags)) => flags.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        _ => Vec::new(),
    }
}

/// Returns the options that `--cfg name` and `--cfg=name` set.
fn cfg_arguments(flags: &[String]) -> impl Iterator<Item = Cfg> {
    let separate = flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| pair[1].as_str());
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
    separate.chain(joined).filter_map(|option| option.parse().ok())
}
