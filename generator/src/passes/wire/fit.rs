//! Finds markers that the server would ignore or refuse on their type.

use crdsmith_markers::{AppliesTo, ValueType};
use crdsmith_schemas::{JsonType, Keyword, Origin};
use serde_json::Value;

use super::report::{Report, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::{Constraints, Scalar, Shape, Type};

const REMOVE_OR_RETYPE: &str = "remove the marker, or change the type";

pub(super) fn check(report: &mut Report<'_>, ty: &Type, constraints: &Constraints) -> Result<(), Failed> {
    let origin = |keyword| constraints.keyword_origin(keyword, ty.origin);
    let misfits = typed_keywords(constraints).filter(|(_, applies_to)| !applies(*applies_to, ty));
    try_all(
        misfits.map(|(keyword, applies_to)| report.fail::<()>(keyword_error(keyword, applies_to, ty, origin(keyword)))),
    )?;
    let has_bound = constraints.minimum.is_some() || constraints.maximum.is_some();
    if has_bound && matches!(ty.shape, Shape::Scalar(Scalar::Quantity)) {
        let origin = constraints.keyword_origin(Keyword::Minimum, origin(Keyword::Maximum));
        let message = "a bound holds only for a quantity that is written as an integer, not for `\"2Gi\"`";
        let help = "compare in a rule: `quantity(string(self)).isLessThan(quantity('2Gi'))`";
        report.warn(Diagnostic::of(Code::MarkerWithoutEffect, message).at(origin).help(help));
    }
    let Some(value) = constraints.values.iter().flatten().find(|value| !can_hold(ty, value)) else { return Ok(()) };
    let error = Diagnostic::of(Code::MarkerDoesNotFit, format!("{value} is not a value of this type"));
    report.fail(error.at(origin(Keyword::Enum)).help(format!("the field is {}", noun(ty))))
}

/// Lists the keywords that are set and that apply only to some types.
fn typed_keywords(constraints: &Constraints) -> impl Iterator<Item = (Keyword, AppliesTo)> {
    let Constraints {
        minimum,
        maximum,
        multiple_of,
        min_length,
        max_length,
        patterns,
        format,
        values,
        min_items,
        max_items,
        list_type,
        min_properties,
        max_properties,
        map_type,
        embedded_resource,
        int_or_percent,
        // These apply to any type.
        default: _,
        immutable: _,
        rules: _,
        junctors: _,
        nullable: _,
        preserve_unknown_fields: _,
        title: _,
        example: _,
        external_docs: _,
        deprecations: _,
        hide_descriptions: _,
        // No marker sets these. `list_keys(..)` has a check of its own.
        exact: _,
        key_rule: _,
        list_keys: _,
        keeps_null: _,
        origins: _,
    } = constraints;
    let keywords = [
        (minimum.is_some(), Keyword::Minimum, AppliesTo::Numbers),
        (maximum.is_some(), Keyword::Maximum, AppliesTo::Numbers),
        (multiple_of.is_some(), Keyword::MultipleOf, AppliesTo::Numbers),
        (min_length.is_some(), Keyword::MinLength, AppliesTo::Strings),
        (max_length.is_some(), Keyword::MaxLength, AppliesTo::Strings),
        (!patterns.is_empty(), Keyword::Pattern, AppliesTo::Strings),
        (format.is_some(), Keyword::Format, AppliesTo::Scalars),
        (values.is_some(), Keyword::Enum, AppliesTo::Scalars),
        (min_items.is_some(), Keyword::MinItems, AppliesTo::Lists),
        (max_items.is_some(), Keyword::MaxItems, AppliesTo::Lists),
        (list_type.is_some(), Keyword::ListType, AppliesTo::Lists),
        (min_properties.is_some(), Keyword::MinProperties, AppliesTo::Objects),
        (max_properties.is_some(), Keyword::MaxProperties, AppliesTo::Objects),
        (map_type.is_some(), Keyword::MapType, AppliesTo::Objects),
        (*embedded_resource, Keyword::EmbeddedResource, AppliesTo::Objects),
        (*int_or_percent, Keyword::IntOrString, AppliesTo::IntOrString),
    ];
    keywords.into_iter().filter(|(is_set, ..)| *is_set).map(|(_, keyword, applies_to)| (keyword, applies_to))
}

fn applies(applies_to: AppliesTo, ty: &Type) -> bool {
    match applies_to {
        // A quantity is an integer or a string too, but no percentage.
        AppliesTo::IntOrString => matches!(ty.shape, Shape::Scalar(Scalar::IntOrString | Scalar::AnyIntOrString)),
        _ => value_type(ty).is_none_or(|value_type| applies_to.includes(value_type)),
    }
}

/// Returns `None` for a value of any type.
fn value_type(ty: &Type) -> Option<ValueType> {
    Some(match (&ty.shape, ty.json_type()) {
        (Shape::AnyValue, _) => return None,
        (Shape::Enum(_), _) => ValueType::Enum,
        (Shape::Map(_), _) => ValueType::Map,
        (_, Some(JsonType::Array)) => ValueType::List,
        (_, Some(JsonType::Boolean)) => ValueType::Boolean,
        (_, Some(JsonType::Integer)) => ValueType::Integer,
        (_, Some(JsonType::Number)) => ValueType::Number,
        (_, Some(JsonType::Object)) => ValueType::Object,
        (_, Some(JsonType::String)) => ValueType::String,
        (_, None) => ValueType::IntOrString,
    })
}

/// Names a type on the wire for a message, with its article.
pub(super) fn noun(ty: &Type) -> &'static str {
    value_type(ty).map_or("a value of any type", ValueType::noun)
}

fn can_hold(ty: &Type, value: &Value) -> bool {
    let is_integer = value.is_i64() || value.is_u64();
    match (&ty.shape, ty.json_type()) {
        _ if value.is_null() => true,
        (Shape::Enum(set), _) if !set.open => set.choices.iter().any(|choice| *value == *choice.value),
        (_, Some(JsonType::String)) => value.is_string(),
        (_, Some(JsonType::Integer)) => is_integer,
        (_, Some(JsonType::Number)) => value.is_number(),
        (_, Some(JsonType::Boolean)) => value.is_boolean(),
        _ => !ty.is_int_or_string() || is_integer || value.is_string(),
    }
}

fn keyword_error(keyword: Keyword, applies_to: AppliesTo, ty: &Type, origin: Origin) -> Diagnostic {
    let marker = if keyword == Keyword::IntOrString { "int_or_percent" } else { keyword.field_name() };
    let count_instead = |count: Keyword| {
        format!("`{}` counts the items, and `each({marker} = ..)` limits each of them", count.field_name())
    };
    let help = match (keyword, &ty.shape) {
        (Keyword::MinLength, Shape::List(_)) => count_instead(Keyword::MinItems),
        (Keyword::MaxLength, Shape::List(_)) => count_instead(Keyword::MaxItems),
        _ => help_to_reach_inside(marker, ty),
    };
    misfit(marker, applies_to.plural(), ty, origin).help(help)
}

pub(super) fn each_error(ty: &Type, origin: Origin) -> Diagnostic {
    misfit("each", AppliesTo::Collections.plural(), ty, origin).help(help_to_reach_inside("each", ty))
}

pub(super) fn list_keys_error(ty: &Type, origin: Origin) -> Diagnostic {
    misfit("list_keys", "lists of objects", ty, origin).help(REMOVE_OR_RETYPE)
}

/// Builds the error for the `marker` `only` or `except` on a type that is no enum.
pub(super) fn filter_error(marker: &str, ty: &Type, origin: Origin) -> Diagnostic {
    let is_scalar = matches!(ty.shape, Shape::Scalar(_));
    let help = if is_scalar { "list the allowed values with `values(..)`" } else { REMOVE_OR_RETYPE };
    misfit(marker, "enums, also in options, lists and maps", ty, origin).help(help)
}

fn help_to_reach_inside(marker: &str, ty: &Type) -> String {
    match ty.shape {
        Shape::List(_) | Shape::Map(_) => format!("for what is inside it, write `each({marker} ..)`"),
        Shape::Object(_) => format!("for one of its fields, write `at(\"field\", {marker} ..)`"),
        _ => REMOVE_OR_RETYPE.into(),
    }
}

fn misfit(marker: &str, applies_to: &str, ty: &Type, origin: Origin) -> Diagnostic {
    let message = format!("`{marker}` is for {applies_to}, and this is {}", noun(ty));
    Diagnostic::of(Code::MarkerDoesNotFit, message).at(origin)
}
