//! Reads `#[x_kube]`: kube's validation rules and merge strategies.

use crdsmith_schemas::Keyword;
use serde_json::{Value as Json, json};
use syn::Attribute;

use super::{Attributes, keywords};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::values::Values;
use crate::input::rust::syntax::{AttributeEntry, entries};

pub fn read(attrs: &[Attribute], attributes: &mut Attributes, values: Values<'_>, reporter: &Reporter<'_>) {
    // kube 0.98 and 0.99 spell it `cel_validate(rule = ..)`.
    for name in ["x_kube", "cel_validate"] {
        for entry in reporter.ok(values.files().parsed(entries(attrs, name))).unwrap_or_default() {
            reporter.ok(read_entry(&entry, attributes, values, reporter));
        }
    }
}

fn read_entry(
    entry: &AttributeEntry,
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    match entry.key.as_str() {
        "validation" | "rule" => {
            let expr = values.files().parsed(entry.expr())?;
            let rules = json!([values.evaluation().kube_keywords(expr, "Rule")?]);
            keywords::add(&mut attributes.markers, Keyword::Validations, rules, values.origin(expr), reporter)
        }
        "merge_strategy" => {
            let expr = values.files().parsed(entry.code())?;
            let Json::Object(added) = values.evaluation().kube_keywords(&expr, "MergeStrategy")? else { return Ok(()) };
            keywords::extend(attributes, added, values.origin(&expr), reporter)
        }
        "crates" | "cel" => Ok(()),
        key => Err(Diagnostic::of(Code::UnknownAttribute, format!("unknown key `{key}` in `#[x_kube]`"))
            .at(values.origin(&entry.ident))
            .suggest(key, ["validation", "merge_strategy", "crates"])),
    }
}
