//! Enums without a tag: serde takes the first variant that decodes, so a value is valid if any does.

use crdsmith_schemas::JsonType;

use super::enums::is_empty;
use super::join::join;
use super::merge::Branch;
use super::{Outcome, Wiring, no_form, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Item, Variant};
use crate::model::words::type_name;
use crate::model::{Case, Demand, Shape, Type, Union};

pub(super) struct Alternative<'a> {
    /// `None` for a unit variant, which is null.
    pub ty: Option<Type>,
    /// `None` for all the variants that have a tag.
    pub variant: Option<&'a Variant>,
}

impl Wiring<'_> {
    pub(super) fn alternative<'v>(&mut self, item: &Item, variant: &'v Variant) -> Outcome<Alternative<'v>> {
        let ty = (!is_empty(variant)).then(|| self.variant_payload(item, variant)).transpose()?;
        Ok(Alternative { ty, variant: Some(variant) })
    }

    pub(super) fn untagged(&mut self, item: &Item, alternatives: Vec<Alternative<'_>>) -> Outcome<Type> {
        let optional = alternatives.iter().any(|it| it.ty.as_ref().is_none_or(|ty| ty.optional));
        let (variants, types): (Vec<_>, Vec<_>) =
            alternatives.into_iter().filter_map(|it| Some((it.variant, it.ty?))).unzip();
        if types.is_empty() {
            let reason = format!("`{}` is untagged and has no data, so it is always null", item.name);
            return self.no_form(item.origin, reason, "remove `#[serde(untagged)]`, and its variants are strings");
        }
        let ty = if types.iter().any(|ty| matches!(ty.shape, Shape::AnyValue)) {
            Type::new(Shape::AnyValue, item.origin)
        } else if types.iter().all(|ty| ty.json_type() == Some(JsonType::Object))
            && types.iter().any(|ty| matches!(ty.shape, Shape::Object(_)))
        {
            self.merged_objects(item, &variants, types)?
        } else {
            self.joined_values(item, &variants, &types)?
        };
        Ok(Type { optional, ..ty })
    }

    fn merged_objects(&mut self, item: &Item, variants: &[Option<&Variant>], types: Vec<Type>) -> Outcome<Type> {
        let branches = try_all(variants.iter().zip(types).map(|(variant, ty)| {
            let origin = variant.map_or(item.origin, |variant| variant.origin);
            Ok(Branch {
                part: self.part(ty, origin, "merged with other variants")?,
                case: Case { gate: variant.and_then(|variant| variant.gate.clone()), ..Case::default() },
                exclusive: false,
                label: variant.map_or(&item.name, |variant| &variant.ident).clone(),
                origin,
            })
        }))?;
        let object = self.empty_object(item);
        let mut merged = self.merge(branches, None, &object)?;
        if !merged.cases.iter().any(|case| case.demands_nothing() && case.gate.is_none()) {
            let union = Union::new(Demand::Untagged { cases: merged.cases }, item.origin);
            merged.part.unions.push(Union { strict: merged.strict, ..union });
        }
        Ok(self.finish(merged.part, object))
    }

    fn joined_values(&mut self, item: &Item, variants: &[Option<&Variant>], types: &[Type]) -> Outcome<Type> {
        if let Some(gate) = variants.iter().flatten().find_map(|variant| variant.gate.as_ref()) {
            let error =
                Diagnostic::error("marker-does-not-fit", "an untagged variant without fields cannot have a gate");
            return self.fail(error.at(gate.origin).help("gate the field that holds the enum, or tag the enum"));
        }
        let Some(mut joined) = join(types) else {
            let reason = format!("the variants of `{}` are values of different kinds", item.name);
            let reshape = "give each variant an optional field of a struct, with `#[crd(exactly_one_of(..))]`";
            let places = variants.iter().zip(types).filter_map(|(variant, ty)| Some((variant.as_ref()?.origin, ty)));
            let error = no_form(item.origin, reason, reshape);
            return self.fail(places.fold(error, |error, (origin, ty)| error.related(origin, super::fit::noun(ty))));
        };
        if let Shape::Enum(set) = &mut joined.shape {
            (set.name, set.origin) = (type_name(&item.name), item.origin);
            let open = variants.iter().zip(types).filter(|(_, ty)| !matches!(ty.shape, Shape::Enum(_)));
            let names = open.filter_map(|(variant, _)| Some((variant.as_ref()?.ident.clone(), None)));
            self.known.variant_names.entry((set.origin, set.name.clone())).or_default().extend(names);
        }
        Ok(joined)
    }
}
