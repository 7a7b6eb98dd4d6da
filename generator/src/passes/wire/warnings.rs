//! Warnings are found in types, and `crdsmith.toml` allows them by kind and path. So they wait until the kinds are
//! there, and each is then shown once, at the first of its uses that is not allowed.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;

use super::{PropertyKey, key_of};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{Api, Property, Type};

pub(super) type WarningId = usize;

#[derive(Default)]
pub(super) struct Warnings {
    /// A generic type raises equal warnings for each set of arguments.
    all: IndexSet<Diagnostic>,
    /// Those of the types that are being converted, which no property has taken yet.
    pending: Vec<WarningId>,
    of_property: HashMap<PropertyKey, BTreeSet<WarningId>>,
    /// By the kind's name, those that no property of the kind has.
    of_root: HashMap<String, BTreeSet<WarningId>>,
}

/// A moment in the conversion.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl Warnings {
    pub fn push(&mut self, warning: Diagnostic) {
        self.pending.push(self.all.insert_full(warning).0);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.pending.len())
    }

    /// Takes the warnings that have come up since `start`, each once.
    pub fn take(&mut self, start: Checkpoint) -> Vec<WarningId> {
        BTreeSet::from_iter(self.pending.drain(start.0..)).into_iter().collect()
    }

    /// Has them come up again, at another use of their type.
    pub fn repeat(&mut self, warnings: &[WarningId]) {
        self.pending.extend(warnings);
    }

    pub fn give_to_property(&mut self, property: &Property, start: Checkpoint) {
        if self.pending.len() > start.0 {
            self.of_property.entry(key_of(property)).or_default().extend(self.pending.drain(start.0..));
        }
    }

    pub fn give_to_kind(&mut self, kind: &str, start: Checkpoint) {
        self.of_root.entry(kind.into()).or_default().extend(self.pending.drain(start.0..));
    }

    pub fn report(self, api: &Api, diagnostics: &Diagnostics) {
        let fates = self.all.iter().map(|it| if diagnostics.is_allowed(it) { Fate::Settled } else { Fate::Unmet });
        let mut search = Search { warnings: &self, api, diagnostics, fates: fates.collect() };
        for kind in &api.kinds {
            let name = &kind.resource.names.kind;
            if search.fates.iter().any(|fate| *fate != Fate::Settled) {
                search.meet(self.of_root.get(name), name, "");
                search.below(&kind.root, name, "");
            }
        }
        // These are in types that no kind holds, or in a variant's field that another's stands for.
        let unmet = self.all.iter().zip(search.fates).filter(|(_, fate)| *fate == Fate::Unmet);
        diagnostics.extend(unmet.map(|(warning, _)| warning.clone()));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unmet,
    AllowedSoFar,
    /// Shown, or allowed everywhere.
    Settled,
}

struct Search<'a> {
    warnings: &'a Warnings,
    api: &'a Api,
    diagnostics: &'a Diagnostics,
    fates: Vec<Fate>,
}

impl Search<'_> {
    fn below(&mut self, ty: &Type, kind: &str, path: &str) {
        let Some(id) = ty.object() else { return };
        let elements = "[*]".repeat(ty.layers().count() - 1);
        for property in &self.api[id].properties {
            let path =
                if path.is_empty() { property.name.clone() } else { format!("{path}{elements}.{}", property.name) };
            self.meet(self.warnings.of_property.get(&key_of(property)), kind, &path);
            self.below(&property.ty, kind, &path);
        }
    }

    fn meet(&mut self, here: Option<&BTreeSet<WarningId>>, kind: &str, path: &str) {
        for &id in here.into_iter().flatten() {
            if self.fates[id] != Fate::Settled {
                let warning = self.warnings.all[id].clone().of_kind(kind).on_path(path);
                let is_allowed = self.diagnostics.is_allowed(&warning);
                self.fates[id] = if is_allowed { Fate::AllowedSoFar } else { Fate::Settled };
                self.diagnostics.push(warning);
            }
        }
    }
}
