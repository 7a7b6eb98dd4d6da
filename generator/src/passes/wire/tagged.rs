//! Enums with a tag: a string, a key or a field that says which variant a value is.

use crdsmith_schemas::Origin;

use super::filter::{VariantName, VariantNames};
use super::merge::{Branch, merge};
use super::objects::{Member, Objects, PropertySource};
use super::part::Part;
use super::report::{Report, WarningId, no_structural_form, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::declared::{Item, Style, Tagging, Variant, Wire};
use crate::model::words::type_name;
use crate::model::{Case, Choice, Count, Enum, Object, Property, Shape, Type, Union, UnionKind};

/// A variant with its converted contents.
pub(super) struct TaggedVariant<'a> {
    pub variant: &'a Variant,
    /// `None` if the variant is only its tag.
    pub payload: Option<Result<Type, Failed>>,
    /// The warnings of the payload, if that is a property of its own.
    pub warnings: Vec<WarningId>,
}

/// Returns whether serde writes more than the tag for a variant.
pub(super) fn has_payload(tagging: &Tagging, variant: &Variant) -> bool {
    match tagging {
        Tagging::External => variant.fields.style != Style::Unit,
        Tagging::Internal { .. } | Tagging::Adjacent { .. } | Tagging::Untagged => !variant.is_empty(),
    }
}

/// Converts an externally tagged enum: a string, or an object with one property for each variant.
pub(super) fn external(
    objects: &mut Objects,
    report: &Report<'_>,
    names: &mut VariantNames,
    item: &Item,
    variants: Vec<TaggedVariant<'_>>,
    object: &Object,
) -> Result<Type, Failed> {
    let find = |has_payload| variants.iter().find(|tagged| tagged.payload.is_some() == has_payload);
    match (find(false).map(|tagged| tagged.variant), find(true).map(|tagged| tagged.variant)) {
        (Some(unit), Some(data)) => {
            let reason = format!("`{}` is a string or an object, depending on its variant", item.name);
            let help = format!("write `{} {{}}`, or tag the enum with `#[serde(tag = \"type\")]`", unit.ident);
            let error = no_structural_form(item.origin, reason, &help).related(unit.origin, "this one is a string");
            report.fail(error.related(data.origin, "this one is an object"))
        }
        (_, None) => {
            let set = tag_values(type_name(&item.name), &variants, item.origin);
            let rust_names = variants.iter().map(|TaggedVariant { variant, .. }| VariantName {
                rust: variant.ident.clone(),
                value: variant.wire.clone(),
            });
            names.add(&set, rust_names);
            Ok(Type::new(Shape::Enum(set), item.origin))
        }
        (None, _) => {
            let members = try_all(variants.into_iter().filter_map(|TaggedVariant { variant, payload, warnings }| {
                Some(payload?.map(|mut payload| {
                    payload.constraints.keeps_null = true;
                    let deprecated = &item.markers.constraints.deprecations.values;
                    payload.constraints.deprecations.field = deprecated.get(wire_name(variant)).cloned();
                    let mut member = payload_member(variant, wire_name(variant), payload, warnings);
                    (member.property.docs, member.property.gate) = (variant.docs.clone(), variant.gate.clone());
                    member
                }))
            }))?;
            let mut part = Part { members, is_closed: true, ..Part::default() };
            let exactly_one = UnionKind::Count { count: Count::ExactlyOne, members: part.names() };
            part.unions.push(Union { strict: true, ..Union::new(exactly_one, item.origin) });
            Ok(part.into_type(objects, object.clone()))
        }
    }
}

/// Converts an internally tagged enum, or with `content`, an adjacently tagged one.
pub(super) fn with_tag_field(
    objects: &mut Objects,
    report: &mut Report<'_>,
    item: &Item,
    (tag, content): (&str, Option<&str>),
    variants: Vec<TaggedVariant<'_>>,
    object: &Object,
) -> Result<Type, Failed> {
    let values = tag_values(format!("{}{}", object.name, type_name(tag)), &variants, item.origin);
    let branches = try_all(variants.into_iter().map(|TaggedVariant { variant, payload, warnings }| {
        let part = match (payload.transpose()?, content) {
            (None, _) => Part::default(),
            (Some(payload), None) => beside_tag(objects, report, item, variant, tag, payload)?,
            (Some(payload), Some(content)) => {
                let mut member = payload_member(variant, content, payload, warnings);
                let fields = &variant.fields;
                member.property.required =
                    fields.style != Style::Newtype || !fields.fields.iter().all(|field| field.ty.is_option());
                Part::of(member)
            }
        };
        let case = Case { tag: variant.wire.clone(), gate: variant.gate.clone(), ..Case::default() };
        Ok(Branch { part, case, is_exclusive: true, label: variant.ident.clone(), origin: variant.origin })
    }))?;
    let merged = merge(objects, report, branches, Some(tag), object)?;
    let mut tag_property =
        Property { required: true, ..Property::new(tag, Type::new(Shape::Enum(values), item.origin)) };
    tag_property.ty.constraints.deprecations.values.clone_from(&item.markers.constraints.deprecations.values);
    let mut part = Part::of(tag_property).and(merged.part);
    let by_tag = UnionKind::Tagged { tag: tag.into(), cases: merged.cases };
    part.unions.push(Union { strict: merged.is_strict, ..Union::new(by_tag, item.origin) });
    Ok(part.into_type(objects, object.clone()))
}

/// Makes a property of a variant's payload. It takes the Terraform options of a newtype's field, which has no name.
fn payload_member(variant: &Variant, name: &str, payload: Type, warnings: Vec<WarningId>) -> Member {
    let fields = &variant.fields;
    let only = fields.fields.iter().find(|field| fields.style == Style::Newtype && field.wire != Wire::Skipped);
    let terraform = only.map(|field| field.terraform.clone()).unwrap_or_default();
    let property = Property { terraform, origin: variant.origin, ..Property::new(name, payload) };
    Member { property, source: PropertySource { field: None, warnings } }
}

/// Returns the properties that a variant of an internally tagged enum has beside the tag.
fn beside_tag(
    objects: &mut Objects,
    report: &mut Report<'_>,
    item: &Item,
    variant: &Variant,
    tag: &str,
    payload: Type,
) -> Result<Part, Failed> {
    if payload.optional && !matches!(payload.shape, Shape::AnyValue) {
        let message = "serde cannot write an `Option` as the payload of an internally tagged variant";
        let help = "give it a name, as a field of the variant";
        return report.fail(Diagnostic::of(Code::NotAnObject, message).at(variant.origin).help(help));
    }
    let part = Part::from_type(objects, report, payload, variant.origin, "merged with a tag")?;
    if let Some(property) = part.properties().find(|property| property.name == tag) {
        let message = format!("`{tag}` is both the tag of `{}` and a field of `{}`", item.name, variant.ident);
        let error = Diagnostic::of(Code::DuplicateField, message).at(variant.origin).help("rename one of them");
        return report.fail(error.related(property.origin, "the field"));
    }
    Ok(part)
}

fn wire_name(variant: &Variant) -> &str {
    variant.wire.as_deref().unwrap_or(&variant.ident)
}

fn tag_values(name: String, variants: &[TaggedVariant<'_>], origin: Origin) -> Enum {
    let choices = variants.iter().map(|TaggedVariant { variant, .. }| Choice {
        value: wire_name(variant).into(),
        docs: variant.docs.clone(),
        gate: variant.gate.clone(),
    });
    Enum { name, choices: choices.collect(), open: false, origin }
}
