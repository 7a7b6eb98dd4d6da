//! Shows each warning once, with the kind and path of the first of its uses that `crdsmith.toml` does not allow.

use std::collections::HashMap;

use super::objects::Objects;
use super::report::WarningId;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{FieldPath, ObjectId, Resource, Type};

/// `at_roots` has, for each kind of the API, the warnings that none of its properties has.
pub(super) fn show(
    warnings: Vec<Diagnostic>,
    at_roots: &[Vec<WarningId>],
    objects: &Objects,
    diagnostics: &Diagnostics,
) {
    if warnings.is_empty() {
        return;
    }
    let statuses = vec![Status::NotSeen; warnings.len()];
    let mut walk = WarningWalk { warnings: &warnings, objects, diagnostics, statuses, has_warnings: HashMap::new() };
    for (kind, at_root) in objects.api().kinds.iter().zip(at_roots) {
        walk.show_at(at_root, &kind.resource, &FieldPath::default());
        walk.visit(&kind.root, &kind.resource, FieldPath::default());
    }
    // These are in types that no kind holds.
    let unseen = warnings.iter().zip(walk.statuses).filter(|(_, status)| *status == Status::NotSeen);
    diagnostics.extend(unseen.map(|(warning, _)| warning.clone()));
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    NotSeen,
    AllowedSoFar,
    Shown,
}

struct WarningWalk<'a> {
    warnings: &'a [Diagnostic],
    objects: &'a Objects,
    diagnostics: &'a Diagnostics,
    statuses: Vec<Status>,
    /// Whether each visited object has a warning at any depth. One that has none is visited once.
    has_warnings: HashMap<ObjectId, bool>,
}

impl WarningWalk<'_> {
    /// Returns whether there is a warning below `ty`.
    fn visit(&mut self, ty: &Type, kind: &Resource, path: FieldPath) -> bool {
        let Some(id) = ty.object().filter(|id| self.has_warnings.get(id) != Some(&false)) else { return false };
        let path = ty.layers().skip(1).fold(path, |path, _| path.elements());
        let mut has_warnings = false;
        for (property, source) in self.objects.properties(id) {
            let path = path.field(&property.name);
            self.show_at(&source.warnings, kind, &path);
            has_warnings |= self.visit(&property.ty, kind, path) || !source.warnings.is_empty();
        }
        self.has_warnings.insert(id, has_warnings);
        has_warnings
    }

    fn show_at(&mut self, warnings: &[WarningId], kind: &Resource, path: &FieldPath) {
        for &id in warnings {
            let warning = self.warnings[id].clone().of_kind_in(&kind.group, &kind.names.kind).on_path(path.clone());
            // This is asked at every use, because it marks the matching `[[allow]]` entry as used.
            let is_allowed = self.diagnostics.is_allowed(&warning);
            if self.statuses[id] != Status::Shown {
                self.statuses[id] = if is_allowed { Status::AllowedSoFar } else { Status::Shown };
                self.diagnostics.push(warning);
            }
        }
    }
}
