//! The checks of a rule's fields that the server runs before it compiles anything.

use crdsmith_markers::suggest::closest;

use super::field_path;
use crate::budget::Budget;
use crate::finding_names::{CEL_FIELD_PATH, CEL_MESSAGE, CEL_REASON, CEL_SYNTAX};
use crate::{Finding, Origin, Rule, Schema};

const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

pub(super) fn check(rule: &Rule, node: &Schema, origin: Origin, budget: &Budget) -> Vec<Finding> {
    [text(rule, origin), message_expression(rule, origin), reason(rule, origin), path(rule, node, origin, budget)]
        .into_iter()
        .flatten()
        .collect()
}

/// Returns the field unless it is empty, which the server treats as absent.
pub(super) fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}

fn has_line_break(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

fn text(rule: &Rule, origin: Origin) -> Option<Finding> {
    let finding = |message: &str, help: &str| Some(Finding::error(CEL_MESSAGE, origin, message).help(help));
    match given(&rule.message).map(str::trim) {
        _ if rule.rule.trim().is_empty() => Some(Finding::error(CEL_SYNTAX, origin, "the rule is empty")),
        Some("") => finding("the rule's `message` is blank", "write one, or leave it out"),
        Some(message) if has_line_break(message) => {
            finding("the rule's `message` has a line break", "write it on one line")
        }
        None if has_line_break(rule.rule.trim()) => finding(
            "a rule that spans lines needs a `message`",
            "add one, even beside a `messageExpression`, or write the rule on one line",
        ),
        _ => None,
    }
}

fn message_expression(rule: &Rule, origin: Origin) -> Option<Finding> {
    given(&rule.message_expression).filter(|text| text.trim().is_empty())?;
    Some(
        Finding::error(CEL_MESSAGE, origin, "the rule's `messageExpression` is blank")
            .help("write one, or leave it out"),
    )
}

fn reason(rule: &Rule, origin: Origin) -> Option<Finding> {
    let reason = rule.reason.as_deref().filter(|reason| !REASONS.contains(reason))?;
    let in_full = format!("FieldValue{reason}");
    let help = match closest(reason, REASONS)
        .or_else(|| REASONS.into_iter().find(|known| known.eq_ignore_ascii_case(&in_full)))
    {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the reasons are `{}`", REASONS.join("`, `")),
    };
    Some(Finding::error(CEL_REASON, origin, format!("`{reason}` is not a reason that a rule can give")).help(help))
}

fn path(rule: &Rule, node: &Schema, origin: Origin, budget: &Budget) -> Option<Finding> {
    let path = given(&rule.field_path)?;
    let help = if has_line_break(path) {
        "write it on one line".into()
    } else {
        field_path::resolve(path, node, budget).err()?
    };
    Some(
        Finding::error(CEL_FIELD_PATH, origin, format!("the rule's `fieldPath` {path:?} does not name a field"))
            .help(help),
    )
}
