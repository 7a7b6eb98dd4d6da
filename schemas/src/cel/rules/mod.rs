//! Running the rules of a schema on an object.

mod program;
mod walk;

use serde_json::Value;

use super::shape::Shape;
use crate::budget::Budget;
use crate::finding_names::CEL_NOT_MODELLED;
use crate::release::Server;
use crate::release::changes::RATCHETING;
use crate::{Finding, Release, Schema};
pub(crate) use program::RuleTree;

/// The rules of one version's schema. Each is compiled when it first runs.
pub struct Rules {
    /// This is `None` if the schema has no rules.
    tree: Option<(RuleTree, Schema)>,
    release: Release,
}

impl Rules {
    /// Prepares the rules of `root`. A rule that does not compile fails when it is run.
    pub fn compile(root: &Schema, release: Release) -> Self {
        Self { tree: RuleTree::new(root).map(|tree| (tree, root.clone())), release }
    }

    /// Runs the rules on an object that is already defaulted and pruned. A ratcheted failure is a warning.
    ///
    /// A finding's message is what the server writes after the path.
    pub fn validate(&self, object: &Value, old: Option<&Value>) -> Vec<Finding> {
        let Some((tree, root)) = &self.tree else { return Vec::new() };
        let (server, is_ratcheting) = (Server::new(self.release), self.release >= RATCHETING);
        Budget::run("this object", root.origin, |budget| {
            tree.validate(root, object, old, &|| is_ratcheting, &server, budget)
        })
    }
}

impl RuleTree {
    /// Does what [`Rules::validate`] does, for a caller that keeps the schema and has a budget.
    pub fn validate(
        &self,
        root: &Schema,
        object: &Value,
        old: Option<&Value>,
        ratchets: &dyn Fn() -> bool,
        server: &Server,
        budget: &Budget,
    ) -> Vec<Finding> {
        walk::run(self, Shape::new(root, true), object, old, ratchets, server, budget)
    }
}

/// Runs the rules on `schema` and below it on its `default`, as the server does when it is sent the CRD: first as an
/// update that changes nothing, and then as a create. Paths start at `schema`.
pub fn check_default(schema: &Schema, is_root: bool, default: &Value, release: Release) -> Vec<Finding> {
    Budget::run("this default", schema.origin, |budget| {
        check_default_within(schema, is_root, default, &Server::new(release), budget)
    })
}

pub(crate) fn check_default_within(
    schema: &Schema,
    is_root: bool,
    default: &Value,
    server: &Server,
    budget: &Budget,
) -> Vec<Finding> {
    let Some(tree) = RuleTree::new(schema) else { return Vec::new() };
    let failures = |old| {
        let findings = walk::run(&tree, Shape::new(schema, is_root), default, old, &|| false, server, budget);
        Vec::from_iter(findings.into_iter().filter(|finding| finding.name != CEL_NOT_MODELLED))
    };
    Some(failures(Some(default))).filter(|found| !found.is_empty()).unwrap_or_else(|| failures(None))
}
