//! Without a webhook, the server converts an object by changing its `apiVersion` and pruning what does not fit.

use crdsmith_schemas::{Crd, Schema, Version};

use crate::diagnostics::Diagnostic;
use crate::model::words::listed;

/// Fields that a warning names before it only counts them.
const NAMED: usize = 20;

/// One for each served version that has other fields than the storage version.
pub(super) fn warnings(crd: &Crd) -> Vec<Diagnostic> {
    let versions = &crd.spec.versions;
    let stored = versions.iter().find(|version| version.storage).filter(|_| crd.spec.conversion.is_none());
    let Some(stored) = stored else { return Vec::new() };
    let served = versions.iter().filter(|version| version.served && !version.storage);
    let warnings = served.filter_map(|version| {
        let losses = describe(version, stored)?;
        let (own, other, kind) = (&version.name, &stored.name, &crd.spec.names.kind);
        let message = format!("`{own}` and `{other}` of `{kind}` differ and have no conversion; {losses}");
        let help = "add `#[crd(conversion_webhook(..))]`, or stop serving this version with `#[kube(served = false)]`";
        let warning = Diagnostic::warning("versions-lose-fields", message).at(version.origin).of_kind(kind);
        Some(warning.related(stored.origin, "the storage version").help(help))
    });
    warnings.collect()
}

/// What is lost between two versions, if anything.
fn describe(served: &Version, stored: &Version) -> Option<String> {
    let (own, other) = (&served.name, &stored.name);
    let (written, read) =
        (Losses::between(served.root()?, stored.root()?), Losses::between(stored.root()?, served.root()?));
    let fates = [
        (written.pruned, format!("lost when written through `{own}`, as `{other}` lacks them")),
        (read.pruned, format!("lost when a client of `{own}` updates an object, as only `{other}` has them")),
        (written.retyped, "of another type in each".into()),
    ];
    let fates = fates.into_iter().filter(|(paths, _)| !paths.is_empty());
    let sentences: Vec<_> = fates.map(|(paths, fate)| format!("{fate}: {}", listed(&paths, NAMED))).collect();
    (!sentences.is_empty()).then(|| sentences.join("; "))
}

#[derive(Default)]
struct Losses {
    pruned: Vec<String>,
    retyped: Vec<String>,
}

impl Losses {
    fn between(from: &Schema, to: &Schema) -> Self {
        let mut losses = Self::default();
        losses.compare(from, to, "");
        losses
    }

    fn compare(&mut self, from: &Schema, to: &Schema, path: &str) {
        let is_untyped = |node: &Schema| node.ty.is_none() && !node.int_or_string;
        if from.ty != to.ty && !is_untyped(from) && !is_untyped(to) {
            return self.retyped.push(path.into());
        }
        for (name, child) in &from.properties {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            match to.field(name) {
                Some(namesake) => self.compare(child, namesake, &path),
                None if to.preserve_unknown_fields => {}
                None => self.pruned.push(path),
            }
        }
        let has_any_keys = |node: &Schema| node.preserve_unknown_fields || node.map_values().is_some();
        if has_any_keys(from) && !has_any_keys(to) {
            self.pruned.push(format!("{path}[*]"));
        }
        let items = from.items.as_deref().zip(to.items.as_deref());
        for (from, to) in items.into_iter().chain(from.map_values().zip(to.map_values())) {
            self.compare(from, to, &format!("{path}[*]"));
        }
    }
}
