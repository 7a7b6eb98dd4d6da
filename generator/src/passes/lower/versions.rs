//! The types that share a group and a kind become the versions of one CRD.

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::{Conversion, Crd, CrdMetadata, CrdSpec, Names, Schema, Validation, Version};
use indexmap::IndexSet;

use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::model::{Kind, Resource};

/// `kinds` are the versions of one kind, and there is at least one.
pub(super) fn crd(kinds: &[&Kind], schema: impl Fn(&Kind) -> Schema, diagnostics: &Diagnostics) -> Result<Crd, Failed> {
    let versions = Versions { all: kinds.iter().map(|kind| &kind.resource).collect(), diagnostics };
    versions.check_distinct()?;
    let (stored, names) = (versions.stored(), versions.names());
    let scope = versions.agreed("scope", |it| Some(it.scope));
    let webhook = versions.agreed("conversion", |it| it.conversion_webhook.clone());
    let (labels, annotations) = (versions.joined(|it| &it.labels), versions.joined(|it| &it.annotations));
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
    let keyword_origins = versions.all.iter().chain([&stored]).flat_map(|it| it.keyword_origins.clone()).collect();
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

struct Versions<'a> {
    all: Vec<&'a Resource>,
    diagnostics: &'a Diagnostics,
}

impl<'a> Versions<'a> {
    fn kind(&self) -> &str {
        &self.all[0].names.kind
    }

    fn fail<T>(&self, error: Diagnostic) -> Result<T, Failed> {
        Err(self.diagnostics.fail(error.of_kind(self.kind())))
    }

    fn check_distinct(&self) -> Result<(), Failed> {
        let mut by_name = HashMap::new();
        let twins = self.all.iter().find_map(|resource| Some((by_name.insert(&resource.version, resource)?, resource)));
        let Some((first, second)) = twins else { return Ok(()) };
        let message = format!("`{}` is declared twice in `{}`", self.kind(), second.api_version());
        let error = Diagnostic::error("duplicate-kind", message).at(second.origin).related(first.origin, "the first");
        self.fail(error.help("give one of them another version, or leave out the package that has the copy"))
    }

    /// The version that says it is stored, or else the only one that does not say that it is not.
    fn stored(&self) -> Result<&'a Resource, Failed> {
        let saying = |storage| self.all.iter().copied().filter(|it| it.storage == storage).collect::<Vec<_>>();
        let (how_many, candidates) = match (saying(Some(true)), saying(None)) {
            (stored, _) if stored.len() == 1 => return Ok(stored[0]),
            (stored, silent) if stored.is_empty() && silent.len() == 1 => return Ok(silent[0]),
            (stored, _) if stored.is_empty() => (format!("no version of `{}` is", self.kind()), self.all.clone()),
            (stored, _) => (format!("several versions of `{}` are", self.kind()), stored),
        };
        let error = Diagnostic::error("storage-version", format!("{how_many} the storage version"))
            .at(candidates[0].origin)
            .help("write `#[kube(storage = true)]` on exactly one, which is not behind a gate")
            .help(format!("or in crdsmith.toml, under [storage-versions]: {} = \"<version>\"", self.kind()))
            .help("on a running cluster, take the one that `kubectl get crd` lists in `status.storedVersions`");
        let label = |other: &Resource| format!("`{}` is declared here", other.version);
        self.fail(candidates[1..].iter().fold(error, |error, other| error.related(other.origin, label(other))))
    }

    fn names(&self) -> Result<Names, Failed> {
        let joined = |of: fn(&Names) -> &Vec<String>| {
            let words: IndexSet<_> = self.all.iter().flat_map(|it| of(&it.names)).cloned().collect();
            words.into_iter().collect()
        };
        let plural = self.agreed("plural", |it| Some(it.names.plural.clone()));
        let singular = self.agreed("singular", |it| it.names.singular.clone());
        let list_kind = self.agreed("listKind", |it| it.names.list_kind.clone());
        Ok(Names {
            kind: self.kind().into(),
            plural: plural?.unwrap_or_default(),
            singular: singular?,
            list_kind: list_kind?,
            short_names: joined(|names| &names.short_names),
            categories: joined(|names| &names.categories),
        })
    }

    /// The labels or annotations of all versions.
    fn joined(&self, of: fn(&Resource) -> &BTreeMap<String, String>) -> Result<BTreeMap<String, String>, Failed> {
        let keys = self.all.iter().flat_map(|it| of(it).keys());
        keys.map(|key| Ok((key.clone(), self.agreed(key, |it| of(it).get(key).cloned())?.unwrap_or_default())))
            .collect()
    }

    /// What a CRD has only one of, so that all versions that say it must say the same.
    fn agreed<T: PartialEq>(&self, key: &str, of: impl Fn(&Resource) -> Option<T>) -> Result<Option<T>, Failed> {
        let mut said = self.all.iter().filter_map(|resource| Some((resource, of(resource)?)));
        let Some((first, value)) = said.next() else { return Ok(None) };
        let Some((other, _)) = said.find(|(_, other)| *other != value) else { return Ok(Some(value)) };
        let origin = |resource: &Resource| resource.keyword_origins.get(key).copied().unwrap_or(resource.origin);
        let message = format!("`{}` and `{}` of `{}` disagree on `{key}`", first.version, other.version, self.kind());
        let error = Diagnostic::error("versions-disagree", message).at(origin(other));
        let error = error.related(origin(first), format!("as `{}` has it", first.version));
        self.fail(error.help("all versions of a kind are one CRD: write the same in each"))
    }
}
