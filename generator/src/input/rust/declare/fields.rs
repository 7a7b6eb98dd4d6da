//! Declares the fields of a struct or a variant.

use crdsmith_markers::MarkerTarget;
use crdsmith_schemas::{Keyword, Origin};
use quote::ToTokens;

use super::attributes::Attributes;
use super::defaults::SerdeDefaults;
use super::item_source::ItemSource;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::{sharing, wire_form};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::limits::MAX_TYPE_SIZE;
use crate::input::rust::syntax::ItemKind;
use crate::input::rust::types::{SerdeField, SerdeVariant, Ty, Types, WireNames};
use crate::model::Constraints;
use crate::model::declared::{Description, Field, Fields, Missing, Style, Wire};

/// The schema and the constraints that are written on a newtype variant, and apply to its field.
pub struct FromVariant {
    pub wire: Option<Description>,
    pub constraints: Constraints,
}

pub fn declare(
    source: &ItemSource<'_>,
    variant: &SerdeVariant,
    mut inherited: Option<FromVariant>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Fields {
    let values = source.values();
    let mut defaults = SerdeDefaults::new(source);
    let mut fields = Vec::new();
    for (index, field) in variant.fields.iter().enumerate() {
        reporter.enter_field(values.origin(&field.span()));
        let wire = match &field.names.wire {
            _ if source.def.raw.kind == ItemKind::Root && index == 0 => Wire::Envelope,
            _ if field.is_skipped => Wire::Skipped,
            _ if field.is_flattened => Wire::Flattened,
            name => Wire::Named(name.clone()),
        };
        let ty = source.types.resolve(&field.ty, source.scope);
        reporter.ok(sharing::check(&ty, values.origin(&field.ty), source.types));
        fields.push(reporter.outside_schema_if(matches!(wire, Wire::Envelope | Wire::Skipped), || {
            let (mut declared, has_default_marker) =
                declare_one(source, field, &ty, wire, inherited.take(), reporter, shapes);
            if variant.style == Style::Named && matches!(declared.wire, Wire::Named(_)) && !has_default_marker {
                defaults.apply(&mut declared, field, index, &ty, reporter);
            }
            declared
        }));
    }
    Fields { style: variant.style, fields }
}

/// Returns the field without serde's default, and whether an attribute gives a default in its place.
fn declare_one(
    source: &ItemSource<'_>,
    field: &SerdeField,
    ty: &Ty,
    wire: Wire,
    inherited: Option<FromVariant>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> (Field, bool) {
    let values = source.values();
    let origin = values.origin(&field.span());
    let type_origin = values.origin(&field.ty).or(origin);
    let mut attributes = if source.adt.core_name.is_some() {
        Attributes::of_core_type(&field.attrs, values, reporter)
    } else {
        Attributes::read(&field.attrs, MarkerTarget::Field, ty, values, reporter, shapes)
    };
    if let Some(FromVariant { wire, constraints }) = inherited {
        attributes.wire = wire.or(attributes.wire);
        attributes.markers.constraints = attributes.markers.constraints.merged(&constraints);
    }
    let declared_type =
        match attributes.wire.or_else(|| wire_form::of_adapted_field(field, ty, values, reporter, shapes)) {
            Some(description) => shapes.described(ty, description, type_origin),
            None => shapes.declare(ty, type_origin),
        };
    warn_of_two_names(&field.names, origin, reporter);
    let has_default_marker = attributes.default.is_some();
    let missing = match attributes.default {
        Some((default, origin)) => {
            attributes.markers.constraints.origins.insert(Keyword::Default.name(), origin);
            if default.is_null() { Missing::Unset } else { Missing::Default(default) }
        }
        // With `deserialize_with`, serde does not read a missing field as `None`.
        None if is_option(ty, source.types) && !field.has_deserialize_with => Missing::Unset,
        None => Missing::Fails,
    };
    let field = Field {
        member: field.member.to_token_stream().to_string(),
        wire,
        docs: attributes.docs,
        ty: declared_type,
        missing,
        required: attributes.is_required,
        may_be_omitted: field.skip_if.is_some() || field.skips_serializing,
        markers: attributes.markers,
        gate: attributes.gate,
        terraform: attributes.terraform,
        source: attributes.source,
        origin,
    };
    (field, has_default_marker)
}

/// Returns whether a type is an option, directly or inside `#[serde(transparent)]` structs.
fn is_option(ty: &Ty, types: &Types<'_>) -> bool {
    let inside = |ty: &Ty| {
        let (adt, scope) = types.definition(ty.underlying()).ok().filter(|(adt, _)| adt.is_transparent)?;
        Some(types.resolve(&adt.variants[0].fields.iter().find(|field| !field.is_skipped)?.ty, &scope))
    };
    let mut layers = std::iter::successors(Some(ty.clone()), inside).take(MAX_TYPE_SIZE);
    layers.any(|ty| matches!(ty.underlying(), Ty::Option(_)))
}

/// Warns if serde serializes a field or a variant under a name that it does not deserialize.
pub fn warn_of_two_names(names: &WireNames, origin: Origin, reporter: &Reporter<'_>) {
    if names.serialized != names.wire {
        let message =
            format!("serde reads `{}` but writes `{}`, which the server does not accept", names.wire, names.serialized);
        let help = format!("use one name, or add `#[serde(alias = \"{}\")]`", names.serialized);
        reporter.report(Diagnostic::of(Code::TwoWireNames, message).at(origin).help(help));
    }
}
