//! Makes properties of the named fields of a struct or a variant, once their types are converted.

use std::collections::HashMap;

use crdsmith_schemas::Origin;

use super::defaults;
use super::objects::{Member, Objects, PropertySource};
use super::part::{Part, unit_variant_error};
use super::report::{Report, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed, Level};
use crate::model::declared::{
    Body, Declarations, Field, FieldId, Item, ItemId, Missing, Shape as Rust, Style, Tagging, Wire,
};
use crate::model::{Api, Object, Property, Scalar, Shape, TerraformOptions, Type, with_deprecation};

pub(super) fn property(
    api: &Api,
    report: &mut Report<'_>,
    field: &Field,
    name: &str,
    ty: Type,
) -> Result<Property, Failed> {
    let mut property = Property {
        name: name.into(),
        docs: docs_of(api, field, &ty),
        ty,
        required: field.required || matches!(field.missing, Missing::Fails),
        default: default_of(field),
        gate: field.gate.clone(),
        terraform: field.terraform.clone(),
        origin: field.origin,
    };
    defaults::resolve(api, report, &mut property)?;
    warn_of_refused_output(report, field, &property);
    if property.required
        && let Some(gate) = &property.gate
    {
        return report.fail(
            Diagnostic::of(Code::RequiredGatedField, format!("`{name}` is required, so it cannot have a gate"))
                .at(gate.origin)
                .help("the server drops it where the gate is off: make it an `Option`, or give it a default"),
        );
    }
    Ok(property)
}

/// A deprecated field without docs takes those of its type, which its own paragraph would else replace.
fn docs_of(api: &Api, field: &Field, ty: &Type) -> String {
    let Some(sentence) = &ty.constraints.deprecations.field else { return field.docs.clone() };
    let of_object = if let Shape::Object(id) = ty.shape { api[id].docs.as_str() } else { "" };
    let docs = [&field.docs, &ty.docs, of_object].into_iter().find(|docs| !docs.is_empty());
    with_deprecation(docs.unwrap_or_default(), Some(sentence))
}

fn default_of(field: &Field) -> Option<serde_json::Value> {
    match &field.missing {
        Missing::Default(value) if !value.is_null() => Some(value.clone()),
        _ => None,
    }
}

/// Warns where the server would refuse what serde writes.
fn warn_of_refused_output(report: &mut Report<'_>, field: &Field, property: &Property) {
    let name = &property.name;
    if field.may_be_omitted && matches!(field.missing, Missing::Fails) {
        let message = format!("`{name}` is required, but serde may leave it out, and the server then refuses it");
        let warning = Diagnostic::of(Code::RequiredFieldOmitted, message);
        report.warn(warning.at(field.origin).help("add `#[serde(default)]`"));
    }
    let refuses_null = !property.is_nullable() && property.ty.constraints.nullable.is_none();
    if field.writes_null() && property.ty.lists_its_values() && refuses_null {
        let message = format!("serde writes `{name}: null` for `None`, which server-side apply refuses in an enum");
        let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]`";
        report.warn(Diagnostic::of(Code::OptionalEnumNull, message).at(field.origin).help(help));
    }
}

/// Refuses a flattened enum that has a unit variant. This comes first, as the enum by itself has another form.
pub(super) fn check_flattened(declarations: &Declarations, field: &Field) -> Result<(), Diagnostic> {
    if let Rust::Item(id) = field.ty.on_wire()
        && let Item { wire_as: None, body: Body::Enum { tagging: Tagging::External, variants }, .. } =
            &declarations[*id]
        && let Some(name) =
            variants.iter().filter(|it| it.fields.style == Style::Unit && !it.untagged).find_map(|it| it.wire.as_ref())
    {
        return Err(unit_variant_error(name, "flattened", field.origin));
    }
    Ok(())
}

/// Returns what a flattened field of type `ty` adds to the object around it.
pub(super) fn flattened(
    objects: &mut Objects,
    report: &mut Report<'_>,
    field: &Field,
    ty: Type,
) -> Result<Part, Failed> {
    let is_optional = ty.optional && !matches!(ty.shape, Shape::AnyValue);
    let mut part = Part::from_type(objects, report, ty, field.origin, "flattened")?;
    let TerraformOptions { sensitive, computed, skip, json, ref name, origin } = field.terraform;
    if json || name.is_some() {
        return report.fail(needs_named_field("`terraform(name)` or `terraform(json)`", origin));
    }
    for options in part.properties_mut().map(|property| &mut property.terraform) {
        options.sensitive |= sensitive;
        options.computed |= computed;
        options.skip |= skip;
        options.origin = options.origin.or(origin);
    }
    if is_optional {
        part = part.optional(field.origin);
    }
    if let Some(gate) = &field.gate {
        if let Some(property) = part.properties().find(|property| property.required || property.gate.is_some()) {
            let message =
                format!("`{}` is required or has a gate of its own, so it cannot take this one", property.name);
            let help = "flatten an `Option`, or put the gates on the single fields";
            return report.fail(Diagnostic::of(Code::RequiredGatedField, message).at(gate.origin).help(help));
        }
        part.put_behind(gate);
    }
    Ok(part)
}

/// Puts together the parts that the fields of `item` add.
pub(super) fn combine(report: &mut Report<'_>, item: &Item, mut parts: Vec<(&Field, Part)>) -> Result<Part, Failed> {
    // serde hands a key to the struct's own field first, and then to the first flattened part that wants it.
    let (own, flattened): (Vec<_>, Vec<_>) = parts.iter_mut().partition(|(field, _)| field.wire != Wire::Flattened);
    let mut taken = HashMap::new();
    try_all(own.into_iter().chain(flattened).map(|(field, part)| drop_shadowed(report, field, part, &mut taken)))?;
    let mut whole = parts.into_iter().fold(constants(item), |whole, (_, part)| whole.and(part));
    whole.is_closed = item.denies_unknown_fields;
    if item.core.is_some() {
        // k8s-openapi never writes null, and Kubernetes' own schemas do not allow it. kube's do for an int-or-string,
        // so a client may apply one there.
        for property in whole.properties_mut() {
            property.ty.optional &= property.ty.is_int_or_string();
        }
    }
    Ok(whole)
}

/// Removes from `part` the properties whose names are taken, which serde would never fill.
fn drop_shadowed(
    report: &mut Report<'_>,
    field: &Field,
    part: &mut Part,
    taken: &mut HashMap<String, Origin>,
) -> Result<(), Failed> {
    let mut result = Ok(());
    for member in std::mem::take(&mut part.members) {
        let property = &member.property;
        let Some(&first) = taken.get(&property.name) else {
            taken.insert(property.name.clone(), property.origin);
            part.members.push(member);
            continue;
        };
        let (related, label) = match field.wire {
            Wire::Flattened => (property.origin, "serde never fills this one"),
            _ => (first, "serde fills only this one"),
        };
        let clash = Diagnostic::of(Code::DuplicateField, format!("two fields are `{}` on the wire", property.name))
            .at(field.origin)
            .related(related, label)
            .help("rename one of them with `#[serde(rename = \"..\")]`");
        if property.required || field.wire != Wire::Flattened {
            result = report.fail(clash);
        } else {
            report.warn(clash.level(Level::Warning));
        }
    }
    result
}

/// Returns the properties that serde writes for a struct beside its fields.
fn constants(item: &Item) -> Part {
    let constant = |(name, value): &(String, String)| {
        let mut ty = Type::new(Shape::Scalar(Scalar::String), item.origin);
        ty.constraints.values = Some(vec![value.as_str().into()]);
        Property::new(name, ty).into()
    };
    Part { members: item.constants.iter().map(constant).collect(), ..Part::default() }
}

/// Checks the markers of a field that stands for its whole struct or variant.
pub(super) fn check_unnamed(declarations: &Declarations, id: FieldId) -> Result<(), Diagnostic> {
    let (item, field) = (&declarations[id.item], &declarations[id]);
    if let Some(gate) = &field.gate {
        return Err(needs_named_field("a gate", gate.origin));
    }
    // The property of a newtype variant takes the Terraform options of its field.
    let has_property = item.body_at(id.variant).style == Style::Newtype
        && item.tagging().is_some_and(|tagging| item.variants()[id.variant].payload_property(tagging).is_some());
    if field.terraform.is_set() && !has_property {
        return Err(needs_named_field("`terraform(..)`", field.terraform.origin));
    }
    Ok(())
}

fn needs_named_field(marker: &str, origin: Origin) -> Diagnostic {
    let message = format!("{marker} needs a field that has a name on the wire, and this one has none");
    let help = "put it on the field that holds this type, or give this field a name";
    Diagnostic::of(Code::MarkerDoesNotFit, message).at(origin).help(help)
}

/// Returns a stand-in for an item that has no schema. A struct keeps its own constraints, and its named fields with
/// values of any type, so that `list_keys` and `at` can still find them.
pub(super) fn outline(declarations: &Declarations, objects: &mut Objects, id: ItemId) -> Type {
    let item = &declarations[id];
    let any_value = || Type::new(Shape::AnyValue, item.origin);
    if item.wire_as.is_some() || !matches!(&item.body, Body::Struct(body) if body.style == Style::Named) {
        return any_value();
    }
    let members = declarations.struct_fields(id).filter_map(|(id, field)| {
        let property = Property { default: default_of(field), ..Property::new(field.wire_name()?, any_value()) };
        Some(Member { property, source: PropertySource { field: Some(id), warnings: Vec::new() } })
    });
    let object = Object { origin: item.origin, ..Object::default() };
    Part { members: members.collect(), constraints: item.markers.constraints.clone(), ..Part::default() }
        .into_type(objects, object)
}
