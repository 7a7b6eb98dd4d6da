//! Schemas that the server accepts, and that then do not do what they say.

use serde_json::Number;

use super::place::Place;
use crate::formats::{FORMATS, Format};
use crate::object_meta::RESOURCE_FIELDS;
use crate::validation::numbers::truncate;
use crate::{Finding, JsonType, Release, suggest};

pub fn node(place: &Place, release: Release, findings: &mut Vec<Finding>) {
    let schema = place.schema;
    match schema.values.as_deref() {
        Some([]) => findings.push(
            place
                .warning("empty-enum", "enum", "has an empty enum, which allows any value")
                .help("list the values, or remove it"),
        ),
        Some(_) if schema.nullable => {
            let finding = place.warning(
                "nullable-enum",
                "nullable",
                "is nullable, but its enum refuses null even if it lists it",
            );
            findings.push(finding.help("leave the field out in place of null, and do not make it nullable"));
        }
        _ => {}
    }
    if schema.int_or_string || matches!(schema.ty, Some(JsonType::Integer | JsonType::Number)) {
        findings.extend(bound(place, "minimum", schema.minimum.as_ref(), schema.exclusive_minimum));
        findings.extend(bound(place, "maximum", schema.maximum.as_ref(), schema.exclusive_maximum));
        findings.extend(factor(place));
    }
    findings.extend(empty_ranges(place));
    findings.extend(place.budget.admit(undeclared_required(place)));
    findings.extend(unknown_format(place, release));
}

/// The server cuts a bound to an `int64` to check a whole number, also in a field of type `number`.
fn bound(place: &Place, keyword: &str, bound: Option<&Number>, is_exclusive: bool) -> Option<Finding> {
    let (bound, float) = (bound?, bound?.as_f64()?);
    let (cut, is_maximum) = (truncate(float), keyword == "maximum");
    if float > 0.0 && cut < 0 {
        let effect = if is_maximum { "refuses every whole number" } else { "allows every whole number" };
        let finding = place.warning(
            "bound-overflow",
            keyword,
            format_args!("has the {keyword} {bound}, which overflows in the server and {effect}"),
        );
        return Some(finding.help("remove it: no integer beyond 64 bits is valid anyway"));
    }
    if bound.as_i64().is_some_and(|exact| exact != cut) {
        let finding = place.warning(
            "bound-rounded",
            keyword,
            format_args!("has the {keyword} {bound}, which the server rounds to {cut}"),
        );
        return Some(finding.help("use a bound that a 64-bit float holds exactly"));
    }
    // Cutting moves a bound towards zero, which changes the verdict on `cut` for one of the two kinds of bound.
    let is_within = (float > 0.0) == is_maximum;
    if float.fract() == 0.0 || is_within != is_exclusive {
        return None;
    }
    let effect = if is_exclusive { "refuses" } else { "allows" };
    let predicate =
        format!("has the {keyword} {bound}, but the server cuts off the fraction for whole numbers and {effect} {cut}");
    Some(match place.schema.ty {
        Some(JsonType::Number) => place.warning("bound-rounded", keyword, predicate).help("say it in a CEL rule"),
        _ => place.warning("fractional-bound", keyword, predicate).help("use a whole number"),
    })
}

fn factor(place: &Place) -> Option<Finding> {
    let factor = place.schema.multiple_of.as_ref()?.as_f64()?;
    let (name, effect, help) = match place.schema.ty {
        _ if factor <= 0.0 => ("invalid-multiple-of", "refuses every number", "use a positive number"),
        _ if factor.fract() == 0.0 => return None,
        Some(JsonType::Number) => {
            ("bound-rounded", "the server cuts to an integer to check whole numbers", "say it in a CEL rule")
        }
        _ => ("invalid-multiple-of", "the server cuts to an integer", "use a whole number"),
    };
    Some(place.warning(name, "multipleOf", format_args!("must be a multiple of {factor}, which {effect}")).help(help))
}

fn empty_ranges(place: &Place) -> impl Iterator<Item = Finding> {
    let schema = place.schema;
    let number = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
    let count = |bound: Option<i64>| bound.map(|bound| bound as f64);
    let is_open = schema.exclusive_minimum || schema.exclusive_maximum;
    let ranges = [
        ("minimum", number(&schema.minimum), "maximum", number(&schema.maximum), is_open),
        ("minLength", count(schema.min_length), "maxLength", count(schema.max_length), false),
        ("minItems", count(schema.min_items), "maxItems", count(schema.max_items), false),
        ("minProperties", count(schema.min_properties), "maxProperties", count(schema.max_properties), false),
    ];
    ranges.into_iter().filter_map(|(lower, low, upper, high, is_open)| {
        let (low, high) = low.zip(high).filter(|(low, high)| low > high || (is_open && low == high))?;
        let predicate = format!("has `{lower}` {low} and `{upper}` {high}, so no value is valid");
        Some(place.warning("empty-range", lower, predicate).help("correct one of the two"))
    })
}

fn undeclared_required(place: &Place) -> impl Iterator<Item = Finding> {
    let schema = place.schema;
    let keeps_any = schema.preserve_unknown_fields || schema.additional_properties.is_some() || place.meta.is_some();
    let is_kept = move |name: &str| {
        keeps_any || schema.properties.contains_key(name) || (place.is_resource() && RESOURCE_FIELDS.contains(&name))
    };
    schema.required.iter().filter(move |name| !is_kept(name)).map(|name| {
        let finding = place.warning(
            "undeclared-required",
            "required",
            format_args!("requires `{name}` but has no such field, so no value is valid"),
        );
        finding.help(place.budget.did_you_mean(name, schema.properties.keys()).unwrap_or("declare the field".into()))
    })
}

fn unknown_format(place: &Place, release: Release) -> Option<Finding> {
    let format = place.schema.format.as_deref()?;
    if place.schema.ty != Some(JsonType::String) || Format::enforced(format, release).is_some() {
        return None;
    }
    let known = FORMATS.iter().map(|format| format.name).filter(|name| Format::enforced(name, release).is_some());
    let finding = place.warning(
        "unknown-format",
        "format",
        format_args!("has the format `{format}`, which Kubernetes {release} ignores"),
    );
    Some(finding.help(suggest::did_you_mean(format, known).unwrap_or("use a pattern or a CEL rule".into())))
}
