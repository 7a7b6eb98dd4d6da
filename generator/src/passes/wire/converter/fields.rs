//! Converts the fields of a struct, and the variants of an enum.

use super::{Converter, tuple_error};
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::Failed;
use crate::model::declared::{FieldId, ItemId, Style, Tagging, Wire};
use crate::model::words::type_name;
use crate::model::{Object, Shape, Type};
use crate::passes::wire::objects::{Member, PropertySource};
use crate::passes::wire::part::Part;
use crate::passes::wire::report::{no_structural_form, try_all};
use crate::passes::wire::tagged::{self, TaggedVariant};
use crate::passes::wire::untagged::{self, Alternative};
use crate::passes::wire::{fields, names};

impl Converter<'_, '_> {
    /// Converts the fields of a struct, or of the variant at index `variant`. Named fields fill `object`.
    pub(super) fn payload(&mut self, id: ItemId, variant: usize, object: Object) -> Result<Type, Failed> {
        let (declarations, item) = (self.declarations, &self.declarations[id]);
        let body = item.body_at(variant);
        if let Some(index) = body.transparent_field() {
            let field = FieldId { item: id, variant, index };
            self.report.check(fields::check_unnamed(declarations, field))?;
            return self.field_type(field, &object.name);
        }
        match body.style {
            Style::Named => {
                let ids = || declarations.fields_of(id, variant);
                let parts = try_all(ids().map(|(field, _)| self.field_part(field, &object.name)))?;
                let part = fields::combine(self.report, item, body.fields.iter().zip(parts).collect())?;
                Ok(part.into_type(self.objects, object))
            }
            Style::Tuple => self.report.fail(tuple_error(object.origin)),
            Style::Unit | Style::Newtype => {
                let help = format!("write `{} {{}}`, which is an empty object", item.name);
                self.report.fail(no_structural_form(object.origin, format!("`{}` is always null", object.name), &help))
            }
        }
    }

    /// Converts a field's type, and applies the field's markers. `owner` names the object that has the field.
    pub(in crate::passes::wire) fn field_type(&mut self, id: FieldId, owner: &str) -> Result<Type, Failed> {
        let field = &self.declarations[id];
        let target = SchemaTarget::Field(self.declarations.field_path(id));
        let mut ty = self.offering(id.item, target, |this| this.ty(&field.ty))?;
        ty.origin = ty.origin.or(field.origin);
        let marked = self.mark(&mut ty, &field.markers, &format!("{owner}{}", type_name(&field.member)));
        self.recover(marked, |_| ())?;
        Ok(ty)
    }

    /// Converts what a named field adds to its object.
    fn field_part(&mut self, id: FieldId, owner: &str) -> Result<Part, Failed> {
        let field = &self.declarations[id];
        match &field.wire {
            Wire::Named(name) => {
                let start = self.report.checkpoint();
                let ty = self.field_type(id, owner)?;
                let property = fields::property(self.objects.api(), self.report, field, name, ty)?;
                let source = PropertySource { field: Some(id), warnings: self.report.take_since(start) };
                Ok(Part::of(Member { property, source }))
            }
            Wire::Flattened => {
                let target = SchemaTarget::Field(self.declarations.field_path(id));
                self.offering(id.item, target, |this| {
                    this.report.check(fields::check_flattened(this.declarations, field))?;
                    let ty = this.field_type(id, owner)?;
                    fields::flattened(this.objects, this.report, field, ty)
                })
            }
            Wire::Skipped | Wire::Envelope => Ok(Part::default()),
        }
    }

    /// Converts the enum `id`, with only the variants at the `allowed` indexes.
    pub(super) fn enumeration(&mut self, id: ItemId, allowed: Vec<usize>) -> Result<Type, Failed> {
        let item = &self.declarations[id];
        let (tagging, variants) = (item.tagging().expect("the item is an enum"), item.variants());
        if allowed.is_empty() {
            let reason = format!("`{}` has no values", item.name);
            return self.report.fail(no_structural_form(item.origin, reason, "give it a variant"));
        }
        let (untagged, tagged): (Vec<usize>, Vec<_>) =
            allowed.iter().partition(|index| variants[**index].untagged || *tagging == Tagging::Untagged);
        let object = names::empty_object(self.declarations, item);
        let tagged = (!tagged.is_empty()).then(|| self.tagged_variants(id, tagging, &tagged, &object));
        let others = try_all(untagged.iter().map(|&index| {
            let ty = (!variants[index].is_empty()).then(|| self.variant_payload(id, index, &object)).transpose()?;
            Ok(Alternative { ty, variant: Some(&variants[index]) })
        }));
        let ty = match (tagged.transpose()?, others?) {
            (Some(tagged), others) if others.is_empty() => tagged,
            (tagged, mut alternatives) => {
                alternatives.splice(..0, tagged.map(|ty| Alternative { ty: Some(ty), variant: None }));
                untagged::convert(self.objects, self.report, self.variant_names, item, alternatives, object)?
            }
        };
        if let Shape::Object(object) = ty.shape {
            self.objects.set_variants(object, id, allowed);
        }
        Ok(ty)
    }

    fn tagged_variants(
        &mut self,
        id: ItemId,
        tagging: &Tagging,
        indexes: &[usize],
        object: &Object,
    ) -> Result<Type, Failed> {
        let item = &self.declarations[id];
        let variants = indexes.iter().map(|&index| {
            let variant = &item.variants()[index];
            let start = self.report.checkpoint();
            let payload = tagged::has_payload(tagging, variant).then(|| self.variant_payload(id, index, object));
            let has_property = variant.payload_property(tagging).is_some();
            let warnings = if has_property { self.report.take_since(start) } else { Vec::new() };
            TaggedVariant { variant, payload, warnings }
        });
        let variants: Vec<_> = variants.collect();
        match tagging {
            Tagging::Internal { tag } => {
                tagged::with_tag_field(self.objects, self.report, item, (tag, None), variants, object)
            }
            Tagging::Adjacent { tag, content } => {
                tagged::with_tag_field(self.objects, self.report, item, (tag, Some(content)), variants, object)
            }
            Tagging::External | Tagging::Untagged => {
                tagged::external(self.objects, self.report, self.variant_names, item, variants, object)
            }
        }
    }

    fn variant_payload(&mut self, id: ItemId, index: usize, of_enum: &Object) -> Result<Type, Failed> {
        let variant = &self.declarations[id].variants()[index];
        let mut payload = self.payload(id, index, names::variant_object(of_enum, variant))?;
        // The server would fill in the default of the payload's type, whichever variant the user chose.
        payload.constraints.default = None;
        Ok(payload)
    }
}
