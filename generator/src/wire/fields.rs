//! The named fields of a struct or a variant, and the one-of markers over them.

use std::collections::HashSet;

use crdsmith_schemas::Origin;

use super::described::take_written_default;
use super::part::Part;
use super::types::is_option;
use super::{Outcome, Wiring, all};
use crate::declared::{Body, Field, Fields, Item, Missing, Name, Wire};
use crate::diagnostics::{Diagnostic, Level};
use crate::model::{Demand, Property, Shape, TerraformOptions, Type, Union};
use crate::words::type_name;

impl Wiring<'_> {
    pub(super) fn fields(&mut self, fields: &Fields, owner: &str) -> Outcome<Part> {
        let parts = all(fields.fields.iter().map(|field| match &field.wire {
            Wire::Named(name) => self.property(field, name, owner).map(Part::of),
            Wire::Flattened => self.flattened(field, owner),
            Wire::Skipped | Wire::Envelope => Ok(Part::default()),
        }))?;
        // serde hands a key to the struct's own field first, and then to the first flattened part that wants it.
        let mut parts: Vec<_> = fields.fields.iter().zip(parts).collect();
        let (own, flattened): (Vec<_>, Vec<_>) = parts.iter_mut().partition(|(field, _)| field.wire != Wire::Flattened);
        let mut taken = HashSet::new();
        all(own.into_iter().chain(flattened).map(|(field, part)| self.claim(field, part, &mut taken)))?;
        Ok(parts.into_iter().fold(Part::default(), |whole, (_, part)| whole.and(part)))
    }

    /// Takes from `part` the properties whose names are taken, which serde would never fill.
    fn claim(&self, field: &Field, part: &mut Part, taken: &mut HashSet<String>) -> Outcome<()> {
        let shadowed = part.properties.extract_if(.., |property| !taken.insert(property.name.clone()));
        let outcomes = shadowed.map(|property| {
            let clash = Diagnostic::error("duplicate-field", format!("two fields are `{}` on the wire", property.name))
                .at(field.origin)
                .related(property.origin, "serde never fills this one")
                .help("rename one of them with `#[serde(rename = \"..\")]`");
            if property.required || field.wire != Wire::Flattened {
                return self.fail(clash);
            }
            self.diagnostics.push(clash.level(Level::Warning));
            Ok(())
        });
        all(outcomes).map(drop)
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
            return self.homeless("a gate", gate.origin);
        }
        if field.terraform.is_set() {
            return self.homeless("`terraform(..)`", field.terraform.origin);
        }
        self.field_type(field, owner)
    }

    fn homeless<T>(&self, marker: &str, origin: Origin) -> Outcome<T> {
        let message = format!("{marker} needs a field that has a name on the wire, and this one has none");
        let help = "put it on the field that holds this type, or give this field a name";
        self.fail(Diagnostic::error("marker-does-not-fit", message).at(origin).help(help))
    }

    fn property(&mut self, field: &Field, name: &str, owner: &str) -> Outcome<Property> {
        self.known.names.entry(owner.into()).or_default().push((rust_name(field).into(), Some(name.into())));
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
        if let (true, Some(gate)) = (property.required, &property.gate) {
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
            self.diagnostics.push(warning.at(field.origin).help("add `#[serde(default)]`"));
        }
        if field.may_be_omitted || !is_option(&field.ty) {
            return;
        }
        self.known.writes_null.insert(field.origin);
        if property.ty.allowed_values().is_some()
            && !property.is_nullable()
            && property.ty.constraints.nullable.is_none()
        {
            let message = format!("serde writes `{name}: null` for `None`, which server-side apply refuses in an enum");
            let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]`";
            self.diagnostics.push(Diagnostic::warning("optional-enum-null", message).at(field.origin).help(help));
        }
    }

    fn flattened(&mut self, field: &Field, owner: &str) -> Outcome<Part> {
        let ty = self.field_type(field, owner)?;
        let is_optional = ty.optional && !matches!(ty.shape, Shape::AnyValue);
        let mut part = self.part(ty, field.origin, "flattened")?;
        part.closed = false;
        let TerraformOptions { sensitive, computed, skip, json, ref name, origin } = field.terraform;
        if json || name.is_some() {
            return self.homeless("`terraform(name)` or `terraform(json)`", origin);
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

    pub(super) fn add_one_ofs(&mut self, item: &Item, ty: &mut Type) -> Outcome<()> {
        let Some(first) = item.one_ofs.first() else { return Ok(()) };
        let (Body::Struct(fields), Shape::Object(id)) = (&item.body, &ty.shape) else {
            let message = format!("`{}` is not an object with fields to choose from", item.name);
            return self.fail(Diagnostic::error("marker-does-not-fit", message).at(first.origin));
        };
        let id = if self.api[*id].origin == item.origin { *id } else { self.api.copy(*id, &[type_name(&item.name)]) };
        ty.shape = Shape::Object(id);
        let unions = all(item.one_ofs.iter().map(|one_of| {
            let mut seen = HashSet::new();
            let members = all(one_of.fields.iter().map(|name| {
                if !seen.insert(&name.text) {
                    return self.bad_member(name, "is named twice", "remove one");
                }
                self.member(name, fields, &self.api[id].properties)
            }))?;
            Ok(Union::new(Demand::Count { count: one_of.count, members }, one_of.origin))
        }))?;
        self.api[id].unions.extend(unions);
        Ok(())
    }

    /// The wire name of a one-of's member.
    fn member(&self, name: &Name, fields: &Fields, properties: &[Property]) -> Outcome<String> {
        let word = name.text.trim_start_matches("r#");
        let Some(field) = fields.fields.iter().find(|field| rust_name(field) == word) else {
            let error = Diagnostic::error("unknown-field", format!("there is no field `{word}` in this struct"));
            return self.fail(error.at(name.origin).suggest(word, fields.fields.iter().map(rust_name)));
        };
        let Some(property) = properties.iter().find(|it| matches!(&field.wire, Wire::Named(name) if *name == it.name))
        else {
            return self.bad_member(name, "is skipped or flattened", "name only fields that have a key on the wire");
        };
        if property.default.is_some() {
            return self.bad_member(name, "has a default, so it is always set", "make it an `Option` with no default");
        }
        if property.required {
            return self.bad_member(name, "is required, so it is always set", "make it an `Option`");
        }
        Ok(property.name.clone())
    }

    fn bad_member<T>(&self, name: &Name, fault: &str, help: &str) -> Outcome<T> {
        let message = format!("`{}` cannot be a member of a one-of: it {fault}", name.text);
        self.fail(Diagnostic::error("invalid-one-of", message).at(name.origin).help(help))
    }
}

fn rust_name(field: &Field) -> &str {
    field.member.trim_start_matches("r#")
}
