//! Checks that the conversions in the source and the conversion strategy of a CRD fit together.

use crdsmith_schemas::Crd;

use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Build;
use crate::model::declared::{Change, Conversion, Difference, Kind, KindPlan};

const MAX_SHOWN: usize = 5;

/// A kind without any `converts_from` is not checked: if it has a webhook, that one is hand-written.
pub fn check(build: &Build, diagnostics: &Diagnostics) {
    let mut errors: Vec<Diagnostic> = Vec::new();
    for crd in build.sets().flat_map(|(set, _)| build.all_crds().installed(set)) {
        let Some(kind) = LinkedKind::of(build, crd) else { continue };
        let has_webhook = crd.spec.conversion.as_ref().is_some_and(|conversion| conversion.strategy == "Webhook");
        for error in if has_webhook { kind.unreachable_versions() } else { kind.unapplied_conversions() } {
            // Feature sets share most CRDs.
            if errors.iter().all(|known| known.message != error.message) {
                errors.push(error.of_kind_in(&crd.spec.group, &crd.spec.names.kind));
            }
        }
    }
    diagnostics.extend(errors);
}

/// The versions of one CRD, as indexes into `Declarations::kinds`.
struct LinkedKind<'a> {
    build: &'a Build,
    name: &'a str,
    plans: Vec<&'a KindPlan>,
    served: Vec<usize>,
    storage: usize,
}

impl<'a> LinkedKind<'a> {
    fn of(build: &'a Build, crd: &'a Crd) -> Option<Self> {
        let (kinds, name) = (&build.declarations.kinds, crd.spec.names.kind.as_str());
        let is_own = |index: &usize| {
            let resource = &kinds[*index].resource;
            resource.group == crd.spec.group && resource.names.kind == name
        };
        let plans: Vec<_> = build.relations.plans.iter().filter(|plan| is_own(&plan.versions[0])).collect();
        let own = (0..kinds.len()).filter(is_own).filter(|_| !plans.is_empty());
        let versions: Vec<_> =
            own.filter_map(|index| Some((index, crd.version(&kinds[index].resource.version)?))).collect();
        let storage = versions.iter().find(|(_, version)| version.storage)?.0;
        let served = versions.iter().filter(|(_, version)| version.served).map(|(index, _)| *index).collect();
        Some(Self { build, name, plans, served, storage })
    }

    fn version(&self, index: usize) -> &str {
        &self.build.declarations.kinds[index].resource.version
    }

    /// Lists the versions that `start` converts to, without using the plan `without`.
    fn linked_to(&self, start: usize, without: Option<&KindPlan>) -> Vec<usize> {
        let plans = self.plans.iter().filter(|plan| without.is_none_or(|without| without.versions != plan.versions));
        Conversion::linked_versions(&plans.map(|plan| plan.versions).collect::<Vec<_>>(), start)
    }

    fn unreachable_versions(&self) -> Vec<Diagnostic> {
        let (kinds, reached) = (&self.build.declarations.kinds, self.linked_to(self.storage, None));
        let is_own = |kind: &&Kind| {
            kind.resource.names.kind == self.name && kind.resource.group == kinds[self.storage].resource.group
        };
        // A webhook that only the settings add is not taken to be the generated converter.
        if kinds.iter().filter(is_own).all(|kind| kind.resource.conversion_webhook.is_none()) {
            return Vec::new();
        }
        let error = |&index: &usize| {
            let (name, own, stored) = (self.name, self.version(index), self.version(self.storage));
            let message = format!("`{own}` of `{name}` is served, but no `converts_from` leads from it to `{stored}`");
            Diagnostic::of(Code::UnreachableVersion, message)
                .at(kinds[index].resource.origin)
                .related(kinds[self.storage].resource.origin, "the storage version")
                .help("put `#[crd(converts_from(..))]` on the spec of the newer version; `with` and `back` can call code that you already have")
                .help("or stop serving this version with `#[kube(served = false)]`")
                .help("if your webhook converts it without the generated converter, replace `conversion_webhook` by a patch in crdsmith.toml that adds `/spec/conversion`")
        };
        self.served.iter().filter(|index| !reached.contains(index)).map(error).collect()
    }

    fn unapplied_conversions(&self) -> Vec<Diagnostic> {
        let is_in_use = |index: &usize| *index == self.storage || self.served.contains(index);
        let error = |plan: &&KindPlan| {
            let changes: Vec<_> = plan.changes_on_the_wire().take(MAX_SHOWN).collect();
            let [old, new] = plan.versions.map(|end| self.linked_to(end, Some(plan)).into_iter().find(is_in_use));
            let (old, new) = old.zip(new).filter(|(old, new)| old != new && !changes.is_empty())?;
            let (name, old, new) = (self.name, self.version(old), self.version(new));
            let message =
                format!("`{name}` changes between `{old}` and `{new}`, and has no conversion webhook to apply that");
            let error = Diagnostic::of(Code::ConversionNeedsWebhook, message).at(plan.origin);
            let error = changes.into_iter().fold(error, |error, change| error.related(change.origin, label(change)));
            Some(
                error
                    .help("add `#[crd(conversion_webhook(..))]`, also if another tool sets its address later")
                    .help("or stop serving the version that is not stored, with `#[kube(served = false)]`"),
            )
        };
        self.plans.iter().filter_map(error).collect()
    }
}

fn label(difference: &Difference) -> String {
    let path = difference.old.as_ref().or(difference.new.as_ref()).map_or("", |path| path.as_str());
    match &difference.change {
        Change::Moved => format!("this was `{path}`"),
        Change::Computed => format!("functions convert `{path}`"),
        Change::Dropped { was_required: true } => format!("`{path}` is required, and dropped"),
        Change::Dropped { was_required: false } => format!("`{path}` is dropped, and its name is used again"),
        Change::Variant(_) => format!("the other version of `{path}` lacks this name"),
        Change::Reencoded | Change::Added | Change::AsAt(_) => format!("`{path}` is written in another way"),
    }
}
