//! Enums with a tag: a string, a key, or a field that says which variant it is.

use crdsmith_schemas::Origin;

use super::merge::Branch;
use super::part::Part;
use super::types::is_option;
use super::untagged::Alternative;
use super::{Outcome, Wiring, no_form, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{self, Body, Item, ItemId, Style, Tagging, Variant};
use crate::model::words::type_name;
use crate::model::{Case, Choice, Count, Demand, Enum, Object, Property, Shape, Type, Union};

impl Wiring<'_> {
    /// The enum `id` with only the variants at these indexes.
    pub(super) fn enumeration(&mut self, id: ItemId, allowed: Vec<usize>) -> Outcome<Type> {
        let item = &self.declarations[id];
        let Body::Enum { tagging, variants } = &item.body else { unreachable!("callers pass enums") };
        if allowed.is_empty() {
            return self.no_form(item.origin, format!("`{}` has no values", item.name), "give it a variant");
        }
        let (untagged, tagged): (Vec<_>, Vec<_>) = allowed
            .iter()
            .map(|index| &variants[*index])
            .partition(|variant| variant.untagged || *tagging == Tagging::Untagged);
        let tagged = (!tagged.is_empty()).then(|| self.tagged(item, tagging, &tagged));
        let others = try_all(untagged.iter().map(|variant| self.alternative(item, variant)));
        let ty = match (tagged.transpose()?, others?) {
            (Some(tagged), others) if others.is_empty() => tagged,
            (tagged, others) => {
                let first = tagged.map(|ty| Alternative { ty: Some(ty), variant: None });
                self.untagged(item, first.into_iter().chain(others).collect())?
            }
        };
        // An object that is only passed on from a variant may be the payload of others, too.
        if let Shape::Object(object) = ty.shape
            && self.api[object].origin == item.origin
        {
            self.known.enums.insert(object, (id, allowed));
        }
        Ok(ty)
    }

    fn tagged(&mut self, item: &Item, tagging: &Tagging, variants: &[&Variant]) -> Outcome<Type> {
        let (tag, content) = match tagging {
            Tagging::Internal { tag } => (tag, None),
            Tagging::Adjacent { tag, content } => (tag, Some(content)),
            Tagging::External | Tagging::Untagged => return self.external(item, variants),
        };
        let branches = try_all(variants.iter().map(|variant| {
            let part = match content {
                Some(content) => self.beside_tag(item, variant, content)?,
                None => self.around_tag(item, variant, tag)?,
            };
            let case = Case {
                tag: variant.wire.clone(),
                otherwise: variant.other,
                gate: variant.gate.clone(),
                ..Case::default()
            };
            // What a later release of the API gives a new variant may have the name of a known field.
            let exclusive = !variant.other || content.is_some();
            Ok(Branch { part, case, exclusive, label: variant.ident.clone(), origin: variant.origin })
        }))?;
        let object = self.empty_object(item);
        let merged = self.merge(branches, Some(tag), &object)?;
        let choices = choices(format!("{}{}", object.name, type_name(tag)), variants, item.origin);
        let tag_property = Property { required: true, ..Property::new(tag, Type::new(choices, item.origin)) };
        let mut part = Part::of(tag_property).and(merged.part);
        let demand = Demand::Tagged { tag: tag.clone(), cases: merged.cases };
        part.unions.push(Union { strict: merged.strict, ..Union::new(demand, item.origin) });
        Ok(self.finish(part, object))
    }

    fn external(&mut self, item: &Item, variants: &[&Variant]) -> Outcome<Type> {
        let (units, data): (Vec<&Variant>, Vec<_>) = variants.iter().partition(|it| it.fields.style == Style::Unit);
        match (units.first(), data.first()) {
            (Some(unit), Some(data)) => {
                let reason = format!("`{}` is a string or an object, depending on its variant", item.name);
                let reshape = format!("write `{} {{}}`, or tag the enum with `#[serde(tag = \"type\")]`", unit.ident);
                let error = no_form(item.origin, reason, &reshape).related(unit.origin, "this one is a string");
                self.fail(error.related(data.origin, "this one is an object"))
            }
            (_, None) => {
                let names = units.iter().map(|it| (it.ident.clone(), it.wire.clone().filter(|_| !it.other)));
                let name = type_name(&item.name);
                self.known.variant_names.entry((item.origin, name.clone())).or_default().extend(names);
                Ok(Type::new(choices(name, variants, item.origin), item.origin))
            }
            (None, _) => {
                let properties = try_all(data.iter().map(|variant| {
                    let mut property = self.variant_property(item, variant, wire_name(variant))?;
                    property.ty.constraints.keeps_null = true;
                    let (docs, gate) = (variant.docs.clone(), variant.gate.clone());
                    Ok(Property { docs, gate, ..property })
                }))?;
                let mut part = Part { properties, ..Part::default() };
                let demand = Demand::Count { count: Count::ExactlyOne, members: part.names() };
                part.unions.push(Union { strict: true, ..Union::new(demand, item.origin) });
                part.closed = true;
                Ok(self.finish(part, self.empty_object(item)))
            }
        }
    }

    pub(super) fn variant_payload(&mut self, item: &Item, variant: &Variant) -> Outcome<Type> {
        let outer = self.empty_object(item);
        let name = format!("{}{}", outer.name, type_name(&variant.ident));
        let object = Object { name, docs: variant.docs.clone(), core: None, origin: variant.origin, ..outer };
        self.payload(item, &variant.fields, object)
    }

    /// A variant's payload under a name, which gives the Terraform options of a field without one a place.
    fn variant_property(&mut self, item: &Item, variant: &Variant, name: &str) -> Outcome<Property> {
        let mut variant = variant.clone();
        let only = variant.fields.fields.first_mut().filter(|_| variant.fields.style == Style::Newtype);
        let terraform = only.map(|field| std::mem::take(&mut field.terraform)).unwrap_or_default();
        let start = self.warnings.checkpoint();
        let payload = self.variant_payload(item, &variant)?;
        let property = Property { terraform, origin: variant.origin, ..Property::new(name, payload) };
        self.warnings.give_to_property(&property, start);
        Ok(property)
    }

    /// What a variant of an adjacently tagged enum adds to the tag.
    fn beside_tag(&mut self, item: &Item, variant: &Variant, content: &str) -> Outcome<Part> {
        if is_empty(variant) {
            return Ok(Part::default());
        }
        let required =
            variant.fields.style != Style::Newtype || !variant.fields.fields.iter().all(|it| is_option(&it.ty));
        Ok(Part::of(Property { required, ..self.variant_property(item, variant, content)? }))
    }

    /// What a variant of an internally tagged enum adds to the tag.
    fn around_tag(&mut self, item: &Item, variant: &Variant, tag: &str) -> Outcome<Part> {
        if is_empty(variant) {
            return Ok(Part::default());
        }
        let payload = self.variant_payload(item, variant)?;
        if payload.optional && !matches!(payload.shape, Shape::AnyValue) {
            let message = "serde cannot write an `Option` as the payload of an internally tagged variant";
            let help = "give it a name, as a field of the variant";
            return self.fail(Diagnostic::error("not-an-object", message).at(variant.origin).help(help));
        }
        let part = self.part(payload, variant.origin, "merged with a tag")?;
        if let Some(property) = part.properties.iter().find(|property| property.name == tag) {
            let message = format!("`{tag}` is both the tag of `{}` and a field of `{}`", item.name, variant.ident);
            let error = Diagnostic::error("duplicate-field", message).at(variant.origin).help("rename one of them");
            return self.fail(error.related(property.origin, "the field"));
        }
        Ok(part)
    }
}

fn wire_name(variant: &Variant) -> &str {
    variant.wire.as_deref().unwrap_or(&variant.ident)
}

/// A unit variant, or one that holds `()`.
pub(super) fn is_empty(variant: &Variant) -> bool {
    let is_nothing = |ty: &declared::Type| matches!(&ty.shape, declared::Shape::Tuple(members) if members.is_empty());
    match variant.fields.style {
        Style::Unit => true,
        Style::Newtype => variant.fields.fields.iter().all(|field| is_nothing(&field.ty)),
        Style::Named | Style::Tuple => false,
    }
}

fn choices(name: String, variants: &[&Variant], origin: Origin) -> Shape {
    let choices = variants.iter().filter(|variant| !variant.other).map(|variant| Choice {
        value: wire_name(variant).into(),
        docs: variant.docs.clone(),
        gate: variant.gate.clone(),
    });
    Shape::Enum(Enum { name, choices: choices.collect(), open: variants.iter().any(|variant| variant.other), origin })
}
