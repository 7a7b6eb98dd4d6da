//! The files of a Rust crate that declares the same API as some CRDs.
//!
//! Each version of each group is lifted on its own and becomes a module, so that versions can diverge later.
//!
//! Lifting is the only pass that runs. The later passes of the pipeline run when CRDs are generated from the new
//! crate, so the crate keeps each CEL rule as it was written.

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::{Crd, CrdSpec};
use indexmap::IndexSet;

use super::file_imports::FileImports;
use super::idents::IdentScope;
use super::items::{ItemId, KindLayout, Module};
use super::kinds::OptionalSpec;
use super::package::{Files, Package};
use super::{declare, kinds, source, type_names};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Api;
use crate::passes::lift;

/// Returns the files of the crate, not yet formatted. The CRDs are expected to have passed the server's checks.
pub fn crate_files(crds: &[Crd], package: &Package, optional_spec: OptionalSpec, diagnostics: &Diagnostics) -> Files {
    let groups = by_group_and_version(crds);
    let mut files = package.files(groups.keys().copied());
    let mut index = Vec::new();
    for ((group, versions), name) in groups.iter().zip(group_modules(groups.keys().copied().collect())) {
        let dir = if groups.len() == 1 { "src".to_owned() } else { format!("src/{name}") };
        let (mut scope, mut modules) = (IdentScope::default(), Vec::new());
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

/// Splits each CRD into one CRD for each version.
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

/// Names each group's module after its first label, or after the whole group if another has the same first label.
fn group_modules(groups: Vec<&str>) -> Vec<String> {
    let first_label = |group: &str| group.split('.').next().unwrap_or_default().to_owned();
    let mut users: HashMap<String, usize> = HashMap::new();
    for group in &groups {
        *users.entry(first_label(group)).or_default() += 1;
    }
    let mut scope = IdentScope::default();
    let module = |group: &&str| {
        let label = first_label(group);
        scope.module(if users[&label] > 1 { group } else { &label })
    };
    groups.iter().map(module).collect()
}

/// Returns a file for each kind, `common` for the types that several use, and `mod`.
fn version_files(crds: &[Crd], api_version: &str, optional_spec: OptionalSpec, diagnostics: &Diagnostics) -> Files {
    let mut api = Api::default();
    lift::add_kinds(&mut api, crds, diagnostics);
    let (mut builder, mut types) = (declare::ModuleBuilder::new(&api), IdentScope::default());
    for kind in &api.kinds {
        kinds::declare(&mut builder, kind, types.kind(&kind.resource.names.kind), optional_spec);
    }
    let mut module = builder.module;
    if module.kinds.iter().any(|kind| kind.layout == KindLayout::WrappedSpec) {
        diagnostics.push(wrapped_spec());
    }
    let importable = type_names::name_items(&mut module, types);
    let file = |title: String, items: &IndexSet<ItemId>, kind| {
        let body = source::file(FileImports::new(&module, &importable, items), items.iter().copied(), kind);
        format!("//! {title}\n\n{body}")
    };

    let (own, common) = partition_items(&module);
    let (mut files, mut scope) = (Files::new(), IdentScope::default());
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

/// Returns, for each kind, the items that only it uses; and the items that several kinds use.
fn partition_items(module: &Module) -> (Vec<IndexSet<ItemId>>, IndexSet<ItemId>) {
    let mut used: Vec<_> = module.kinds.iter().map(|kind| module.used_by(kind)).collect();
    let mut users: HashMap<ItemId, usize> = HashMap::new();
    for id in used.iter().flatten() {
        *users.entry(*id).or_default() += 1;
    }
    let common = used.iter().flatten().copied().filter(|id| users[id] > 1).collect();
    for items in &mut used {
        items.retain(|id| users[id] == 1);
    }
    (used, common)
}

fn wrapped_spec() -> Diagnostic {
    Diagnostic::of(Code::OptionalSpec, "a spec that its CRD does not require is an `Option`, at `object.spec.spec`")
        .help("if all your objects have a spec, `--plain-spec` makes it `object.spec`")
}

fn listing(title: &str, modules: &[String]) -> String {
    let lines: String = modules.iter().map(|name| format!("pub mod {name};\n")).collect();
    format!("//! {title}\n\n{lines}")
}
