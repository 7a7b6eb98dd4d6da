//! The named fields of a struct or a variant.

use std::collections::HashSet;

use crdsmith_schemas::Origin;

use super::described::take_written_default;
use super::part::Part;
use super::types::is_option;
use super::{Outcome, Wiring, key_of, try_all};
use crate::diagnostics::{Diagnostic, Level};
use crate::model::declared::{Field, Fields, Missing, Wire};
use crate::model::words::type_name;
use crate::model::{Property, Shape, TerraformOptions, Type};

impl Wiring<'_> {
    pub(super) fn fields(&mut self, fields: &Fields, owner: &str) -> Outcome<Part> {
        let parts = try_all(fields.fields.iter().map(|field| match &field.wire {
            Wire::Named(name) => self.property(field, name, owner).map(Part::of),
            Wire::Flattened => self.flattened(field, owner),
            Wire::Skipped | Wire::Envelope => Ok(Part::default()),
        }))?;
        // serde hands a key to the struct's own field first, and then to the first flattened part that wants it.
        let mut parts: Vec<_> = fields.fields.iter().zip(parts).collect();
        let (own, flattened): (Vec<_>, Vec<_>) = parts.iter_mut().partition(|(field, _)| field.wire != Wire::Flattened);
        let mut taken = HashSet::new();
        try_all(own.into_iter().chain(flattened).map(|(field, part)| self.claim(field, part, &mut taken)))?;
        Ok(parts.into_iter().fold(Part::default(), |whole, (_, part)| whole.and(part)))
    }

    /// Takes from `part` the properties whose names are taken, which serde would never fill.
    fn claim(&mut self, field: &Field, part: &mut Part, taken: &mut HashSet<String>) -> Outcome<()> {
        let shadowed = part.properties.extract_if(.., |property| !taken.insert(property.name.clone()));
        let outcomes = shadowed.map(|property| {
            let clash = Diagnostic::error("duplicate-field", format!("two fields are `{}` on the wire", property.name))
                .at(field.origin)
                .related(property.origin, "serde never fills this one")
                .help("rename one of them with `#[serde(rename = \"..\")]`");
            if property.required || field.wire != Wire::Flattened {
                return self.fail(clash);
            }
            self.warnings.push(clash.level(Level::Warning));
            Ok(())
        });
        try_all(outcomes).map(drop)
    }

    /// A field's type, narrowed by its markers.
    fn field_type(&mut self, field: &Field, owner: &str) -> Outcome<Type> {
        let mut ty = self.ty(&field.ty)?;
        ty.origin = ty.origin.or(field.origin);
        self.mark(&mut ty, &field.markers, &format!("{owner}{}", type_name(&field.member)))?;
        Ok(ty)
    }

    /// The type of a field that stands for its whole struct or variant.
    pub(super) fn only_field(&mut self, field: &Field, owner: &str) -> Outcome<Type> {
        if let Some(gate) = &field.gate {
            return self.needs_named_field("a gate", gate.origin);
        }
        if field.terraform.is_set() {
            return self.needs_named_field("`terraform(..)`", field.terraform.origin);
        }
        self.field_type(field, owner)
    }

    fn needs_named_field<T>(&self, marker: &str, origin: Origin) -> Outcome<T> {
        let message = format!("{marker} needs a field that has a name on the wire, and this one has none");
        let help = "put it on the field that holds this type, or give this field a name";
        self.fail(Diagnostic::error("marker-does-not-fit", message).at(origin).help(help))
    }

    fn property(&mut self, field: &Field, name: &str, owner: &str) -> Outcome<Property> {
        let start = self.warnings.checkpoint();
        let mut property = Property {
            name: name.into(),
            docs: field.docs.clone(),
            ty: self.field_type(field, owner)?,
            required: field.required || matches!(field.missing, Missing::Fails),
            default: match &field.missing {
                Missing::Default(value) if !value.is_null() => Some(value.clone()),
                _ => None,
            },
            gate: field.gate.clone(),
            terraform: field.terraform.clone(),
            origin: field.origin,
        };
        property.default = property.default.or(take_written_default(&mut property.ty));
        self.check_default(&mut property)?;
        self.check_writing(field, &property);
        self.warnings.give_to_property(&property, start);
        self.known.field_names.insert(key_of(&property), field.rust_name().into());
        if property.required
            && let Some(gate) = &property.gate
        {
            return self.fail(
                Diagnostic::error("required-gated-field", format!("`{name}` is required, so it cannot have a gate"))
                    .at(gate.origin)
                    .help("the server drops it where the gate is off: make it an `Option`, or give it a default"),
            );
        }
        Ok(property)
    }

    /// Warns where the server would refuse what serde writes.
    fn check_writing(&mut self, field: &Field, property: &Property) {
        let name = &property.name;
        if field.may_be_omitted && matches!(field.missing, Missing::Fails) {
            let message = format!("`{name}` is required, but serde may leave it out, and the server then refuses it");
            let warning = Diagnostic::warning("required-field-omitted", message);
            self.warnings.push(warning.at(field.origin).help("add `#[serde(default)]`"));
        }
        if field.may_be_omitted || !is_option(&field.ty) {
            return;
        }
        self.known.writes_null.insert(field.origin);
        if property.ty.lists_its_values() && !property.is_nullable() && property.ty.constraints.nullable.is_none() {
            let message = format!("serde writes `{name}: null` for `None`, which server-side apply refuses in an enum");
            let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]`";
            self.warnings.push(Diagnostic::warning("optional-enum-null", message).at(field.origin).help(help));
        }
    }

    fn flattened(&mut self, field: &Field, owner: &str) -> Outcome<Part> {
        let ty = self.field_type(field, owner)?;
        let is_optional = ty.optional && !matches!(ty.shape, Shape::AnyValue);
        let mut part = self.part(ty, field.origin, "flattened")?;
        part.closed = false;
        let TerraformOptions { sensitive, computed, skip, json, ref name, origin } = field.terraform;
        if json || name.is_some() {
            return self.needs_named_field("`terraform(name)` or `terraform(json)`", origin);
        }
        for options in part.properties.iter_mut().map(|property| &mut property.terraform) {
            options.sensitive |= sensitive;
            options.computed |= computed;
            options.skip |= skip;
            options.origin = options.origin.or(origin);
        }
        if is_optional {
            part = part.optional(field.origin);
        }
        if let Some(gate) = &field.gate {
            let ungateable = part.properties.iter().find(|it| it.required || it.gate.is_some());
            if let Some(property) = ungateable {
                let message =
                    format!("`{}` is required or has a gate of its own, so it cannot take this one", property.name);
                let help = "flatten an `Option`, or put the gates on the single fields";
                return self.fail(Diagnostic::error("required-gated-field", message).at(gate.origin).help(help));
            }
            part.put_behind(gate);
        }
        Ok(part)
    }
}
