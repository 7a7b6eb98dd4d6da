//! With a status subresource, every object is created without `status`.

use crate::cel::syntax::{self, Expr, Kind, Selection};
use crate::finding_names::STATUS_ON_CREATE;
use crate::{Finding, Keyword, Rule, Schema};

/// Warns of each requirement on the root that makes a create without `status` fail.
pub fn needed_on_create(root: &Schema) -> Vec<Finding> {
    let warning = |origin, subject: &str, help: &str| {
        let message = format!("{subject}, but the server discards the status on create, so the create fails");
        Finding::warning(STATUS_ON_CREATE, origin, message).at("status").help(help)
    };
    let mut findings = Vec::new();
    if root.required.iter().any(|name| name == "status") {
        findings.push(warning(root.keyword_origin(Keyword::Required), "`status` is required", "make it optional"));
    }
    for rule in root.rules.iter().filter(|rule| needs_status(rule)) {
        findings.push(warning(rule.origin, "this rule reads `status`", "start the rule with `!has(self.status) ||`"));
    }
    findings
}

/// Returns whether a rule on the root runs on create, and reads `self.status` without asking if it is there.
fn needs_status(rule: &Rule) -> bool {
    let Some(tree) = syntax::tree(&rule.rule) else { return false };
    let selects = |how: Selection| {
        tree.any(&|expr| {
            matches!(&expr.kind, Kind::Select(owner, field, selection)
                if owner.is_variable("self") && field == "status" && *selection == how)
        })
    };
    let asks_for_old = |expr: &Expr| match &expr.kind {
        Kind::Call(call) => call.is_method && call.name == "hasValue" && call.args[0].is_variable("oldSelf"),
        _ => false,
    };
    let runs_on_create = !tree.uses_old_self() || rule.optional_old_self == Some(true);
    let is_guarded = selects(Selection::Presence) || selects(Selection::Optional) || tree.any(&asks_for_old);
    runs_on_create && selects(Selection::Value) && !is_guarded
}
