//! The state that the parts of lowering share while they write one version's schema.

use crdsmith_schemas::{Origin, Release, Rule, Schema, SchemaStep};

use super::attempts::{Fallback, RuleAttempts};
use super::path::field_path;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{FieldPath, Kind};

/// The position in the schema, and the ways to add a generated rule or a diagnostic there.
pub(super) struct Lowering<'a> {
    pub kind: &'a Kind,
    pub release: Release,
    /// The steps from the root to the current node.
    pub path: Vec<SchemaStep<'a>>,
    diagnostics: &'a Diagnostics,
    attempts: RuleAttempts<'a>,
}

/// What the nodes around a node mean for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// The description of the field or the kind.
    pub docs: &'a str,
    pub nullable: bool,
    pub hides_descriptions: bool,
    /// The keys of the list, if the node is its item.
    pub list_keys: &'a [String],
    /// The node exists whenever the root, or the nearest map value or list item around it, does.
    pub always_present: bool,
    /// The node is in a list without keys, so the server cannot tell which old value goes with it.
    pub in_unkeyed_list: bool,
    /// The node is in a value that cannot change at all.
    pub in_immutable: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(kind: &'a Kind, release: Release, diagnostics: &'a Diagnostics) -> Self {
        Self { kind, release, path: Vec::new(), diagnostics, attempts: RuleAttempts::default() }
    }

    /// Returns the path of the current node, such as `spec.members[*].name`.
    pub(super) fn here(&self) -> FieldPath {
        field_path(&self.path)
    }

    pub(super) fn report(&self, diagnostic: Diagnostic) {
        let resource = &self.kind.resource;
        self.diagnostics.push(diagnostic.of_kind_in(&resource.group, &resource.names.kind));
    }

    /// Adds generated rules to the current node. If the server would refuse one, `fallback` replaces them all.
    pub(super) fn attempt(&mut self, node: &mut Schema, rules: Vec<Rule>, origin: Origin, fallback: Fallback) {
        self.attempts.add(node, self.path.clone(), rules, origin, fallback);
    }

    /// Replaces the generated rules that the server would refuse in the complete schema.
    pub(super) fn finish(mut self, root: &mut Schema) {
        for diagnostic in std::mem::take(&mut self.attempts).settle(root, self.release) {
            self.report(diagnostic);
        }
    }
}
