//! The files beside an imported crate's source.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::core_types;
use toml::Value;

use crate::config;
use crate::diagnostics::Diagnostic;
use crate::model::words;

/// The texts of files, by their paths inside the crate.
pub type Files = BTreeMap<String, String>;

/// What `Cargo.toml` and `crdsmith.toml` say of this crate in particular.
#[derive(Debug)]
pub struct Package {
    pub name: String,
    /// Where the `crdsmith` crate is: a git URL, or the path of its folder.
    pub runtime: String,
    /// Warnings on the CRDs that would be errors in Rust source, unless they are allowed.
    pub flaws: Vec<Diagnostic>,
}

impl Package {
    /// Returns a valid package name, from the domain that the groups share or else from the first of them:
    /// `acme.cert-manager.io` and `cert-manager.io` give `cert-manager-api`.
    pub fn name_for(groups: &BTreeSet<&str>) -> String {
        let first = groups.first().copied().unwrap_or_default();
        let mut domains = std::iter::successors(Some(first), |domain| Some(domain.split_once('.')?.1))
            .filter(|domain| domain.contains('.'));
        let shared =
            domains.find(|domain| groups.iter().all(|group| format!(".{group}").ends_with(&format!(".{domain}"))));
        let label = shared.unwrap_or(first).split('.').next().unwrap_or_default();
        let words = words::split(label).into_iter().skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        words.chain(["api"]).collect::<Vec<_>>().join("-")
    }

    pub(super) fn files<'a>(&self, groups: impl Iterator<Item = &'a str>) -> Files {
        let source = if self.runtime.contains("://") { "git" } else { "path" };
        let manifest = include_str!("Cargo.toml.in")
            .replace("@KUBERNETES@", &core_types::table().release().0.to_string())
            .replace("@NAME@", &Value::from(self.name.as_str()).to_string())
            .replace("@RUNTIME@", &format!("{source} = {}", Value::from(self.runtime.as_str())));
        let groups = Value::from(Vec::from_iter(groups));
        let settings = include_str!("crdsmith.toml.in").replace("@GROUPS@", &groups.to_string());
        let allowances: BTreeSet<_> = self.flaws.iter().map(allowance).collect();
        Files::from([
            ("Cargo.toml".into(), manifest),
            (config::FILE_NAME.into(), settings + &String::from_iter(allowances)),
        ])
    }
}

fn allowance(flaw: &Diagnostic) -> String {
    let reason = "the imported CRD has it";
    let keys = [
        ("name", Some(flaw.name)),
        ("kind", flaw.kind.as_deref()),
        ("path", flaw.path.as_deref()),
        ("reason", Some(reason)),
    ];
    let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", Value::from(value?))));
    format!("\n[[allow]]\n{}", String::from_iter(lines))
}
