//! Applies the `#[crd]` markers that are about a value.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crdsmith_markers::{self as written, Marker, MarkerTarget, Meaning};
use crdsmith_schemas::{ExternalDocs, Keyword, ListType, MapType, Origin, Rule};
use syn::{Attribute, Expr};

use super::Attributes;
use super::keywords::{self, constrain};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::declare::relations::Relation;
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::shapes::Shapes;
use crate::input::rust::declare::values::{Values, terraform_options};
use crate::input::rust::syntax::Files;
use crate::model::declared::{Description, Markers, Shape, Type, VariantFilter};
use crate::model::{GatedRule, Immutability, Immutable};

/// Returns the valid markers among `attrs`, and reports the others.
pub fn parse(attrs: &[Attribute], target: MarkerTarget, files: &Files<'_>, reporter: &Reporter<'_>) -> Vec<Marker> {
    let (markers, errors) = written::parse(attrs, target);
    for error in errors {
        let diagnostic = files.error(Code::Marker, &error.span, error.message);
        reporter.report(error.help.into_iter().fold(diagnostic, Diagnostic::help));
    }
    markers
}

pub fn apply(
    markers: &[Marker],
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) {
    for marker in markers {
        reporter.ok(apply_one(marker, attributes, values, reporter, shapes));
    }
}

fn apply_one(
    marker: &Marker,
    attributes: &mut Attributes,
    values: Values<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Result<(), Diagnostic> {
    let origin = values.origin(&marker.span);
    let markers = &mut attributes.markers;
    let mut nested = |inner: &[Marker]| {
        let mut nested = Attributes::default();
        apply(inner, &mut nested, values, reporter, shapes);
        nested.markers
    };
    match &marker.meaning {
        Meaning::Variants { keep_listed, listed } => {
            markers.variants = Some(VariantFilter { keep_listed: *keep_listed, listed: values.names(listed), origin });
        }
        Meaning::Values(allowed) => {
            let allowed = allowed.iter().map(|value| values.json(value)).collect::<Result<_, _>>()?;
            constrain(markers, Keyword::Enum, origin, |added| added.values = Some(allowed));
        }
        Meaning::Keyword(keyword, expr) => {
            apply_keyword(*keyword, expr, values.origin(expr).or(origin), markers, values, reporter)?
        }
        Meaning::Each(inner) => markers.each = Some(Box::new(nested(inner))),
        Meaning::At(path, inner) => markers.at.push((values.name(path), nested(inner))),
        Meaning::IntOrPercent => {
            markers.constraints.int_or_percent = true;
            markers.constraints.origins.insert(Keyword::IntOrString.name(), origin);
        }
        Meaning::ListType(list_type) => {
            let list_type = match list_type {
                written::ListType::Atomic => ListType::Atomic,
                written::ListType::Set => ListType::Set,
                written::ListType::Map => ListType::Map,
            };
            constrain(markers, Keyword::ListType, origin, |added| added.list_type = Some(list_type));
        }
        Meaning::ListKeys(keys) => markers.list_keys = values.names(keys),
        Meaning::MapType(map_type) => {
            let map_type = match map_type {
                written::MapType::Atomic => MapType::Atomic,
                written::MapType::Granular => MapType::Granular,
            };
            constrain(markers, Keyword::MapType, origin, |added| added.map_type = Some(map_type));
        }
        Meaning::Immutable { once_set } => {
            let when = if *once_set { Immutability::OnceSet } else { Immutability::Always };
            markers.constraints.immutable = Some(Immutable { when, stated: false, origin });
        }
        Meaning::Rule(rule) => markers.constraints.rules.push(evaluate_rule(rule, values)?),
        Meaning::PreserveUnknownFields => {
            constrain(markers, Keyword::PreserveUnknownFields, origin, |added| added.preserve_unknown_fields = true);
        }
        Meaning::EmbeddedResource => {
            constrain(markers, Keyword::EmbeddedResource, origin, |added| added.embedded_resource = true);
        }
        Meaning::Nullable(nullable) => {
            constrain(markers, Keyword::Nullable, origin, |added| added.nullable = Some(*nullable))
        }
        Meaning::Example(json) => {
            let example = values.json_literal(json)?;
            constrain(markers, Keyword::Example, origin, |added| added.example = Some(example));
        }
        Meaning::ExternalDocs(docs) => {
            let written::ExternalDocs { url, description } = &**docs;
            let docs =
                ExternalDocs { url: values.optional_text(url)?, description: values.optional_text(description)? };
            constrain(markers, Keyword::ExternalDocs, origin, |added| added.external_docs = Some(docs));
        }
        Meaning::Descriptions(are_kept) => markers.constraints.hide_descriptions = !are_kept,
        Meaning::Keywords(json) => keywords::pass_through(markers, values.json_literal(json)?, origin, reporter)?,

        Meaning::Required => attributes.is_required = true,
        Meaning::Default(json) => {
            let origin = match json {
                written::Json::Expr(expr) => values.origin(expr).or(origin),
                written::Json::Null | written::Json::Array(_) | written::Json::Object(_) => origin,
            };
            attributes.default = Some((values.json_literal(json)?, origin));
        }
        Meaning::Schemaless => attributes.wire = Some(Description::Like(Type { shape: Shape::AnyValue, origin })),
        Meaning::Schema(json) => {
            // Even a schema with an error replaces the type, which is often unreadable and would add more errors.
            attributes.wire = Some(Description::Like(Type { shape: Shape::Opaque, origin }));
            attributes.wire = Some(shapes.written_schema(values.json_literal(json)?, origin)?);
        }
        Meaning::From(path) => attributes.source = Some(values.name(path)),
        Meaning::Gate(name) => attributes.gate = Some(values.gate(name)),
        Meaning::Terraform(options) => attributes.terraform = terraform_options(options, origin),

        Meaning::OneOf(..) | Meaning::Mirrors(_) | Meaning::ConvertsFrom(_) => {
            attributes.relations.extend(Relation::of(marker))
        }

        // `KindMarkers` reads these.
        Meaning::Root(_)
        | Meaning::Builtin
        | Meaning::OptionalSpec
        | Meaning::ListKind(_)
        | Meaning::MetadataSchema(_)
        | Meaning::StatusSubresource(_)
        | Meaning::ControllerGen
        | Meaning::ConversionWebhook(_) => {}
    }
    Ok(())
}

fn apply_keyword(
    keyword: written::Keyword,
    expr: &Expr,
    origin: Origin,
    markers: &mut Markers,
    values: Values<'_>,
    reporter: &Reporter<'_>,
) -> Result<(), Diagnostic> {
    let mut number = |keyword| keywords::add(markers, keyword, values.json(expr)?, origin, reporter);
    match keyword {
        written::Keyword::Minimum => number(Keyword::Minimum)?,
        written::Keyword::Maximum => number(Keyword::Maximum)?,
        written::Keyword::ExclusiveMinimum => number(Keyword::ExclusiveMinimum)?,
        written::Keyword::ExclusiveMaximum => number(Keyword::ExclusiveMaximum)?,
        written::Keyword::MultipleOf => number(Keyword::MultipleOf)?,
        written::Keyword::MinLength => number(Keyword::MinLength)?,
        written::Keyword::MaxLength => number(Keyword::MaxLength)?,
        written::Keyword::MinItems => number(Keyword::MinItems)?,
        written::Keyword::MaxItems => number(Keyword::MaxItems)?,
        written::Keyword::MinProperties => number(Keyword::MinProperties)?,
        written::Keyword::MaxProperties => number(Keyword::MaxProperties)?,
        written::Keyword::Pattern => {
            let pattern = values.text(expr)?;
            constrain(markers, Keyword::Pattern, origin, |added| added.patterns = vec![pattern]);
        }
        written::Keyword::Format => {
            let format = values.text(expr)?;
            constrain(markers, Keyword::Format, origin, |added| added.format = Some(format));
        }
        written::Keyword::Title => {
            let title = values.text(expr)?;
            constrain(markers, Keyword::Title, origin, |added| added.title = Some(title));
        }
    }
    Ok(())
}

fn evaluate_rule(rule: &written::Rule, values: Values<'_>) -> Result<GatedRule, Diagnostic> {
    let written::Rule { rule, message, message_expression, reason, field_path, optional_old_self, gate } = rule;
    let rule = Rule {
        origin: values.origin(rule),
        rule: values.text(rule)?,
        message: values.optional_text(message)?,
        message_expression: values.optional_text(message_expression)?,
        reason: values.optional_text(reason)?,
        field_path: values.optional_text(field_path)?,
        optional_old_self: optional_old_self.then_some(true),
    };
    Ok(GatedRule { rule, gate: gate.as_ref().map(|name| values.gate(name)) })
}
