//! CRDs in, a Rust crate that declares the same API out.
//!
//! Each version of each group is lifted on its own and becomes a module, so that versions can part ways later.

mod comments;
mod core;
mod declare;
mod defaults;
mod enums;
mod idents;
mod items;
mod kinds;
mod markers;
mod package;
mod renames;
mod rustfmt;
mod source;
mod spelling;
mod syntax;
mod type_names;

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::{Crd, CrdSpec};
use indexmap::IndexSet;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Api;
use crate::passes::lift;
use idents::Scope;
use items::{Form, ItemId, Module};
pub use kinds::OptionalSpec;
pub use package::Package;
pub use rustfmt::format;
use spelling::Speller;

/// By their paths inside the crate.
pub type Files = BTreeMap<String, String>;

/// The files of the crate, not yet formatted. The CRDs are expected to have passed the server's checks.
pub fn crate_files(crds: &[Crd], package: &Package, optional_spec: OptionalSpec, diagnostics: &Diagnostics) -> Files {
    let groups = by_group_and_version(crds);
    let mut files = package.files(groups.keys().copied());
    let mut index = Vec::new();
    for ((group, versions), name) in groups.iter().zip(group_modules(groups.keys().copied().collect())) {
        let dir = if groups.len() == 1 { "src".to_owned() } else { format!("src/{name}") };
        let (mut scope, mut modules) = (Scope::default(), Vec::new());
        for (version, crds) in versions {
            let module = scope.module(version);
            let own = version_files(crds, &format!("{group}/{version}"), optional_spec, diagnostics);
            files.extend(own.into_iter().map(|(name, text)| (format!("{dir}/{module}/{name}.rs"), text)));
            modules.push(module);
        }
        let file = if groups.len() == 1 { "lib" } else { "mod" };
        files.insert(format!("{dir}/{file}.rs"), listing(&format!("The `{group}` API."), &modules));
        index.push(name);
    }
    files.entry("src/lib.rs".into()).or_insert_with(|| listing("Kubernetes APIs, by group and version.", &index));
    files
}

/// Each CRD is cut into one for each of its versions.
fn by_group_and_version(crds: &[Crd]) -> BTreeMap<&str, BTreeMap<&str, Vec<Crd>>> {
    let mut sorted: Vec<&Crd> = crds.iter().collect();
    sorted.sort_by_key(|crd| &crd.spec.names.kind);
    let mut groups: BTreeMap<&str, BTreeMap<&str, Vec<Crd>>> = BTreeMap::new();
    for Crd { origin, keyword_origins, metadata, spec } in sorted {
        for version in &spec.versions {
            let CrdSpec { group, names, scope, conversion, .. } = spec;
            let one = CrdSpec {
                group: group.clone(),
                names: names.clone(),
                scope: *scope,
                conversion: conversion.clone(),
                versions: vec![version.clone()],
            };
            let crd = Crd {
                origin: *origin,
                keyword_origins: keyword_origins.clone(),
                metadata: metadata.clone(),
                spec: one,
            };
            groups.entry(group).or_default().entry(&version.name).or_default().push(crd);
        }
    }
    groups
}

/// A group's module is called by its first label, or by all of them if another group starts the same.
fn group_modules(groups: Vec<&str>) -> Vec<String> {
    let first_label = |group: &str| group.split('.').next().unwrap_or_default().to_owned();
    let mut users: HashMap<String, usize> = HashMap::new();
    groups.iter().for_each(|group| *users.entry(first_label(group)).or_default() += 1);
    let mut scope = Scope::default();
    let module = |group: &&str| {
        let label = first_label(group);
        scope.module(if users[&label] > 1 { group } else { &label })
    };
    groups.iter().map(module).collect()
}

/// A file for each kind, `common` for what several use, and `mod`.
fn version_files(crds: &[Crd], api_version: &str, optional_spec: OptionalSpec, diagnostics: &Diagnostics) -> Files {
    let mut api = Api::default();
    lift::add_kinds(&mut api, crds, diagnostics);
    let (mut declarer, mut types) = (declare::Declarer::new(&api), Scope::default());
    for kind in &api.kinds {
        kinds::declare(&mut declarer, kind, types.kind(&kind.resource.names.kind), optional_spec);
    }
    let mut module = declarer.module;
    diagnostics.extend(module.kinds.iter().any(|kind| kind.form == Form::WrappedSpec).then(wrapped_spec));
    let importable = type_names::name_items(&mut module, types);
    let file = |title: String, items: &IndexSet<ItemId>, kind| {
        let body = source::file(Speller::new(&module, &importable, items), items.iter().copied(), kind);
        format!("//! {title}\n\n{body}")
    };

    let (own, common) = share_out(&module);
    let (mut files, mut scope) = (Files::new(), Scope::default());
    for (kind, items) in module.kinds.iter().zip(&own) {
        files.insert(scope.module(&kind.name), file(format!("[`{}`] and its parts.", kind.name), items, Some(kind)));
    }
    if !common.is_empty() {
        files.insert("common".into(), file("Types that several kinds use.".into(), &common, None));
    }
    let names: Vec<_> = files.keys().cloned().collect();
    let exports: String = names.iter().map(|name| format!("pub use {name}::*;\n")).collect();
    files.insert("mod".into(), listing(&format!("`{api_version}`."), &names) + "\n" + &exports);
    files
}

/// The items that only one kind uses, for each kind, and the rest.
fn share_out(module: &Module) -> (Vec<IndexSet<ItemId>>, IndexSet<ItemId>) {
    let mut used: Vec<_> = module.kinds.iter().map(|kind| module.used_by(kind)).collect();
    let mut users: HashMap<ItemId, usize> = HashMap::new();
    used.iter().flatten().for_each(|id| *users.entry(*id).or_default() += 1);
    let common = used.iter().flatten().copied().filter(|id| users[id] > 1).collect();
    used.iter_mut().for_each(|items| items.retain(|id| users[id] == 1));
    (used, common)
}

fn wrapped_spec() -> Diagnostic {
    Diagnostic::note(
        "optional-spec",
        "where a CRD does not require its spec, that is the `Option` at `object.spec.spec`",
    )
    .help("if all your objects have a spec, `--plain-spec` makes it `object.spec`")
}

fn listing(title: &str, modules: &[String]) -> String {
    let lines: String = modules.iter().map(|name| format!("pub mod {name};\n")).collect();
    format!("//! {title}\n\n{lines}")
}
