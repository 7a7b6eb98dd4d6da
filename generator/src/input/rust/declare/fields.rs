//! Declares the fields of a struct or a variant.

use crdsmith_markers::MarkerTarget;
use crdsmith_schemas::Keyword;
use quote::ToTokens;

use super::attributes::{Attributes, deprecated};
use super::configured::{self, Given};
use super::defaults::{SerdeDefaults, has_default};
use super::item_source::ItemSource;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::{adapted, asymmetry, sharing};
use crate::input::rust::limits::MAX_TYPE_SIZE;
use crate::input::rust::syntax::ItemKind;
use crate::input::rust::types::{SerdeField, SerdeVariant, Ty, Types};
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
        let (path, origin) = (source.field_path(variant, field), values.origin(&field.span()));
        let given = configured::enter_field(path, origin, source.types, reporter, shapes);
        let wire = match &field.names.wire {
            _ if source.def.raw.kind == ItemKind::Root && index == 0 => Wire::Envelope,
            _ if field.is_skipped => Wire::Skipped,
            _ if field.is_flattened => Wire::Flattened,
            name => Wire::Named(name.clone()),
        };
        let ty = source.types.resolve(&field.ty, source.scope);
        reporter.ok(sharing::check(&ty, values.origin(&field.ty), source.types));
        fields.push(reporter.outside_schema_if(matches!(wire, Wire::Envelope | Wire::Skipped), || {
            let attributes = attributes(source, field, &ty, given, inherited.take(), reporter, shapes);
            let has_default_marker = attributes.default.is_some();
            let mut declared = declare_one(source, field, &ty, wire, attributes, reporter, shapes);
            if variant.style == Style::Named && matches!(declared.wire, Wire::Named(_)) && !has_default_marker {
                defaults.apply(&mut declared, field, index, reporter);
            }
            declared
        }));
    }
    Fields { style: variant.style, fields }
}

/// Reads all that describes a field. `[schemas]` wins over the variant, that over the field, and that over an adapter.
fn attributes(
    source: &ItemSource<'_>,
    field: &SerdeField,
    ty: &Ty,
    given: Given,
    inherited: Option<FromVariant>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Attributes {
    let values = source.values();
    let (of_variant, constraints) = inherited.map(|inherited| (inherited.wire, inherited.constraints)).unzip();
    let wire = given.schema.or(of_variant.flatten());
    let mut attributes = if source.adt.core_name.is_some() {
        Attributes { wire, ..Attributes::of_core_type(&field.attrs, values, reporter) }
    } else {
        Attributes::read(&field.attrs, MarkerTarget::Field, ty, wire, values, reporter, shapes)
    };
    if let Some(constraints) = constraints {
        attributes.markers.constraints = attributes.markers.constraints.merged(&constraints);
    }
    attributes.markers.constraints.deprecations.field = deprecated::sentence(&field.attrs);
    if let Some(default) = given.default {
        // Without a default of serde's, dropping one must not make the field optional.
        attributes.default = Some(default).filter(|(value, _)| !value.is_null() || has_default(source.adt, field));
    }
    if attributes.wire.is_none() && source.adt.core_name.is_none() {
        adapted::apply(source, field, ty, &mut attributes, reporter, shapes);
    }
    attributes
}

/// Returns the field without serde's default.
fn declare_one(
    source: &ItemSource<'_>,
    field: &SerdeField,
    ty: &Ty,
    wire: Wire,
    mut attributes: Attributes,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Field {
    let values = source.values();
    let origin = values.origin(&field.span());
    let type_origin = values.origin(&field.ty).or(origin);
    let declared_type = match attributes.wire {
        Some(description) => shapes.described(ty, description, type_origin),
        None => shapes.declare(ty, type_origin),
    };
    asymmetry::warn_of_two_names(&field.names, origin, reporter);
    let missing = match attributes.default {
        Some((default, origin)) => {
            attributes.markers.constraints.origins.insert(Keyword::Default.name(), origin);
            if default.is_null() { Missing::Unset } else { Missing::Default(default) }
        }
        // With `deserialize_with`, serde does not read a missing field as `None`.
        None if is_option(ty, source.types) && !field.has_deserialize_with => Missing::Unset,
        None => Missing::Fails,
    };
    Field {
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
    }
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
