//! Warns of schemas that the server accepts, but that do not work as written.

use crdsmith_markers::suggest;
use serde_json::Number;

use super::node::SchemaNode;
use crate::finding_names::{
    BOUND_OUTSIDE_FORMAT, BOUND_OVERFLOW, BOUND_ROUNDED, EMPTY_ENUM, EMPTY_RANGE, FRACTIONAL_BOUND,
    INVALID_MULTIPLE_OF, NULLABLE_ENUM, UNDECLARED_REQUIRED, UNKNOWN_FORMAT,
};
use crate::formats::{FORMATS, Format};
use crate::object_meta::RESOURCE_FIELDS;
use crate::release::changes;
use crate::validation::numbers::{NumberType, truncate};
use crate::{Finding, JsonType, Keyword};

pub fn check(node: &SchemaNode, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    match schema.values.as_deref() {
        Some([]) => findings.push(
            node.warning(EMPTY_ENUM, Keyword::Enum, "has an empty enum, which allows any value")
                .help("list the values, or remove it"),
        ),
        Some(_) if schema.nullable => {
            let finding = node.warning(
                NULLABLE_ENUM,
                Keyword::Nullable,
                "is nullable, but its enum refuses null even if it lists it",
            );
            findings.push(finding.help("omit the field instead of setting it to null, and do not make it nullable"));
        }
        _ => {}
    }
    if schema.int_or_string || matches!(schema.ty, Some(JsonType::Integer | JsonType::Number)) {
        for (keyword, number, is_exclusive) in [
            (Keyword::Minimum, schema.minimum.as_ref(), schema.exclusive_minimum),
            (Keyword::Maximum, schema.maximum.as_ref(), schema.exclusive_maximum),
        ] {
            findings
                .extend(outside_format(node, keyword, number).or_else(|| bound(node, keyword, number, is_exclusive)));
        }
        findings
            .extend(outside_format(node, Keyword::MultipleOf, schema.multiple_of.as_ref()).or_else(|| factor(node)));
    }
    findings.extend(empty_ranges(node));
    findings.extend(node.budget.admit(undeclared_required(node)));
    findings.extend(unknown_format(node));
}

/// Checks that a bound is a value of the node's type and format.
fn outside_format(node: &SchemaNode, keyword: Keyword, bound: Option<&Number>) -> Option<Finding> {
    let (bound, float) = (bound?, bound?.as_f64()?);
    let ty = NumberType::of(node.schema).filter(|ty| !node.schema.int_or_string && !ty.holds_float(float))?;
    let help = match ty.format {
        _ if float.fract() != 0.0 => "use a whole number",
        Some("int32") => "use `format: int64`, or a bound that fits 32 bits",
        Some("float") => "use `format: double`, or remove the bound",
        _ => "remove it: no integer beyond 64 bits is valid anyway",
    };
    let range = ty.format.unwrap_or("int64");
    let predicate =
        format!("has the {keyword} {bound}, which the server cannot read as `{range}`, so it refuses every number");
    node.server.has(changes::NUMBER_FORMATS).then(|| node.warning(BOUND_OUTSIDE_FORMAT, keyword, predicate).help(help))
}

/// Checks a bound. The server truncates it to an `int64` to check a whole number, even in a field of type `number`.
fn bound(node: &SchemaNode, keyword: Keyword, bound: Option<&Number>, is_exclusive: bool) -> Option<Finding> {
    let (bound, float) = (bound?, bound?.as_f64()?);
    let (truncated, is_maximum) = (truncate(float), keyword == Keyword::Maximum);
    if float > 0.0 && truncated < 0 {
        let effect = if is_maximum { "refuses every whole number" } else { "allows every whole number" };
        let finding = node.warning(
            BOUND_OVERFLOW,
            keyword,
            format_args!("has the {keyword} {bound}, which overflows in the server and {effect}"),
        );
        return Some(finding.help("remove it: no integer beyond 64 bits is valid anyway"));
    }
    if bound.as_i64().is_some_and(|exact| exact != truncated) {
        let finding = node.warning(
            BOUND_ROUNDED,
            keyword,
            format_args!("has the {keyword} {bound}, which the server rounds to {truncated}"),
        );
        return Some(finding.help("use a bound that a 64-bit float holds exactly"));
    }
    // Truncation moves a bound towards zero, which changes the result for the truncated value for either an inclusive
    // or an exclusive bound.
    let is_within = (float > 0.0) == is_maximum;
    if float.fract() == 0.0 || is_within != is_exclusive {
        return None;
    }
    let effect = if is_exclusive { "refuses" } else { "allows" };
    let predicate = format!(
        "has the {keyword} {bound}, but the server truncates it to check whole numbers and {effect} {truncated}"
    );
    Some(match node.schema.ty {
        Some(JsonType::Number) => node.warning(BOUND_ROUNDED, keyword, predicate).help("use a CEL rule instead"),
        _ => node.warning(FRACTIONAL_BOUND, keyword, predicate).help("use a whole number"),
    })
}

fn factor(node: &SchemaNode) -> Option<Finding> {
    let factor = node.schema.multiple_of.as_ref()?.as_f64()?;
    let (name, effect, help) = match node.schema.ty {
        _ if factor <= 0.0 => (INVALID_MULTIPLE_OF, "refuses every number", "use a positive number"),
        _ if factor.fract() == 0.0 => return None,
        Some(JsonType::Number) => {
            (BOUND_ROUNDED, "the server truncates to an integer to check whole numbers", "use a CEL rule instead")
        }
        _ => (INVALID_MULTIPLE_OF, "the server truncates to an integer", "use a whole number"),
    };
    Some(
        node.warning(name, Keyword::MultipleOf, format_args!("must be a multiple of {factor}, which {effect}"))
            .help(help),
    )
}

fn empty_ranges(node: &SchemaNode) -> impl Iterator<Item = Finding> {
    let schema = node.schema;
    let number = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
    let count = |keyword| schema.count_bound(keyword).map(|bound| bound as f64);
    let is_open = schema.exclusive_minimum || schema.exclusive_maximum;
    let numbers = (Keyword::Minimum, number(&schema.minimum), Keyword::Maximum, number(&schema.maximum), is_open);
    let counts = Keyword::COUNT_BOUNDS.map(|(lower, upper)| (lower, count(lower), upper, count(upper), false));
    [numbers].into_iter().chain(counts).filter_map(|(lower, low, upper, high, is_open)| {
        let (low, high) = low.zip(high).filter(|(low, high)| low > high || (is_open && low == high))?;
        let predicate = format!("has `{lower}` {low} and `{upper}` {high}, so no value is valid");
        Some(node.warning(EMPTY_RANGE, lower, predicate).help("correct one of the two"))
    })
}

fn undeclared_required(node: &SchemaNode) -> impl Iterator<Item = Finding> {
    let schema = node.schema;
    let keeps_any = schema.preserve_unknown_fields || schema.additional_properties.is_some() || node.meta.is_some();
    let is_kept = move |name: &str| {
        keeps_any || schema.properties.contains_key(name) || (node.is_resource() && RESOURCE_FIELDS.contains(&name))
    };
    schema.required.iter().filter(move |name| !is_kept(name)).map(|name| {
        let finding = node.warning(
            UNDECLARED_REQUIRED,
            Keyword::Required,
            format_args!("requires `{name}` but has no such field, so no value is valid"),
        );
        finding.help(node.budget.did_you_mean(name, schema.properties.keys()).unwrap_or("declare the field".into()))
    })
}

fn unknown_format(node: &SchemaNode) -> Option<Finding> {
    let release = node.server.release;
    let format = node.schema.format.as_deref()?;
    if node.schema.ty != Some(JsonType::String) || Format::enforced_on(format, node.server).is_some() {
        return None;
    }
    let known = FORMATS.iter().map(|format| format.name).filter(|name| Format::enforced(name, release).is_some());
    let finding = node.warning(
        UNKNOWN_FORMAT,
        Keyword::Format,
        format_args!("has the format `{format}`, which Kubernetes {release} ignores"),
    );
    Some(finding.help(suggest::did_you_mean(format, known).unwrap_or("use a pattern or a CEL rule".into())))
}
