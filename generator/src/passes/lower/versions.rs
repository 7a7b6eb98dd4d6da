//! The types that share a group and a kind become the versions of one CRD.

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::{Conversion, Crd, CrdMetadata, CrdSpec, Names, Schema, Validation, Version};
use indexmap::IndexSet;

use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};
use crate::model::{Kind, Resource};

/// Returns the CRD for `kinds`, which are the versions of one kind and not empty.
pub(super) fn crd(kinds: &[&Kind], schema: impl Fn(&Kind) -> Schema, diagnostics: &Diagnostics) -> Result<Crd, Failed> {
    let versions = KindVersions { all: kinds.iter().map(|kind| &kind.resource).collect(), diagnostics };
    versions.check_distinct()?;
    let (stored, names) = (versions.stored(), versions.names());
    let scope = versions.common("scope", |version| Some(version.scope));
    let webhook = versions.common("conversion", |version| version.conversion_webhook.clone());
    let (labels, annotations) =
        (versions.union_of(|version| &version.labels), versions.union_of(|version| &version.annotations));
    let (stored, names) = (stored?, names?);
    let version = |kind: &&Kind| {
        let resource = &kind.resource;
        Version {
            origin: resource.keyword_origins.get("version").copied().unwrap_or(resource.origin),
            name: resource.version.clone(),
            served: resource.served,
            storage: resource.version == stored.version,
            deprecated: resource.deprecated,
            deprecation_warning: resource.deprecation_warning.clone(),
            columns: resource.columns.clone(),
            selectable_fields: resource.selectable_fields.clone(),
            subresources: resource.subresources.clone(),
            schema: Some(Validation { root: schema(kind) }),
        }
    };
    let keyword_origins =
        versions.all.iter().chain([&stored]).flat_map(|version| version.keyword_origins.clone()).collect();
    Ok(Crd {
        origin: stored.origin,
        keyword_origins,
        metadata: CrdMetadata {
            name: format!("{}.{}", names.plural, stored.group),
            labels: labels?,
            annotations: annotations?,
        },
        spec: CrdSpec {
            group: stored.group.clone(),
            names,
            scope: scope?.unwrap_or_default(),
            conversion: webhook?.map(|webhook| Conversion { strategy: "Webhook".into(), webhook: Some(webhook) }),
            versions: kinds.iter().map(version).collect(),
        },
    })
}

struct KindVersions<'a> {
    all: Vec<&'a Resource>,
    diagnostics: &'a Diagnostics,
}

impl<'a> KindVersions<'a> {
    fn kind(&self) -> &str {
        &self.all[0].names.kind
    }

    fn fail<T>(&self, error: Diagnostic) -> Result<T, Failed> {
        Err(self.diagnostics.fail(error.of_kind_in(&self.all[0].group, self.kind())))
    }

    fn check_distinct(&self) -> Result<(), Failed> {
        let mut by_name = HashMap::new();
        let duplicates =
            self.all.iter().find_map(|resource| Some((by_name.insert(&resource.version, resource)?, resource)));
        let Some((first, second)) = duplicates else { return Ok(()) };
        let message = format!("`{}` is declared twice in `{}`", self.kind(), second.api_version());
        let error = Diagnostic::of(Code::DuplicateKind, message)
            .at(second.origin)
            .related(first.origin, "the first declaration");
        self.fail(error.help("give one of them another version, or leave out the package that has the copy"))
    }

    /// Returns the version with `storage = true`, or else the only one that does not set `storage`.
    fn stored(&self) -> Result<&'a Resource, Failed> {
        let with_storage =
            |storage| self.all.iter().copied().filter(|version| version.storage == storage).collect::<Vec<_>>();
        let (how_many, candidates) = match (with_storage(Some(true)), with_storage(None)) {
            (stored, _) if stored.len() == 1 => return Ok(stored[0]),
            (stored, unset) if stored.is_empty() && unset.len() == 1 => return Ok(unset[0]),
            (stored, _) if stored.is_empty() => (format!("no version of `{}` is", self.kind()), self.all.clone()),
            (stored, _) => (format!("several versions of `{}` are", self.kind()), stored),
        };
        let error = Diagnostic::of(Code::StorageVersion, format!("{how_many} the storage version"))
            .at(candidates[0].origin)
            .help("write `#[kube(storage = true)]` on exactly one, which is not behind a gate")
            .help(format!("or in crdsmith.toml, under [storage-versions]: {} = \"<version>\"", self.kind()))
            .help("on a running cluster, take the one that `kubectl get crd` lists in `status.storedVersions`");
        let label = |other: &Resource| format!("`{}` is declared here", other.version);
        self.fail(candidates[1..].iter().fold(error, |error, other| error.related(other.origin, label(other))))
    }

    fn names(&self) -> Result<Names, Failed> {
        let union_of = |of: fn(&Names) -> &Vec<String>| {
            let words: IndexSet<_> = self.all.iter().flat_map(|version| of(&version.names)).cloned().collect();
            words.into_iter().collect()
        };
        let plural = self.common("plural", |version| Some(version.names.plural.clone()));
        let singular = self.common("singular", |version| version.names.singular.clone());
        let list_kind = self.common("listKind", |version| version.names.list_kind.clone());
        Ok(Names {
            kind: self.kind().into(),
            plural: plural?.unwrap_or_default(),
            singular: singular?,
            list_kind: list_kind?,
            short_names: union_of(|names| &names.short_names),
            categories: union_of(|names| &names.categories),
        })
    }

    /// Returns the labels or annotations of all versions.
    fn union_of(&self, of: fn(&Resource) -> &BTreeMap<String, String>) -> Result<BTreeMap<String, String>, Failed> {
        let keys = self.all.iter().flat_map(|version| of(version).keys());
        keys.map(|key| {
            Ok((key.clone(), self.common(key, |version| of(version).get(key).cloned())?.unwrap_or_default()))
        })
        .collect()
    }

    /// Returns a setting of the whole CRD, which must be the same in all versions that have it.
    fn common<T: PartialEq>(&self, key: &str, of: impl Fn(&Resource) -> Option<T>) -> Result<Option<T>, Failed> {
        let mut given = self.all.iter().filter_map(|resource| Some((resource, of(resource)?)));
        let Some((first, value)) = given.next() else { return Ok(None) };
        let Some((other, _)) = given.find(|(_, other)| *other != value) else { return Ok(Some(value)) };
        let origin = |resource: &Resource| resource.keyword_origins.get(key).copied().unwrap_or(resource.origin);
        let message = format!("`{}` and `{}` of `{}` disagree on `{key}`", first.version, other.version, self.kind());
        let error = Diagnostic::of(Code::VersionsDisagree, message).at(origin(other));
        let error = error.related(origin(first), format!("the value in `{}`", first.version));
        self.fail(error.help("all versions of a kind are one CRD: write the same in each"))
    }
}
