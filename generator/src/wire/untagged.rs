//! Enums without a tag: serde takes the first variant that decodes, so a value is valid if any does.

use crdsmith_schemas::{JsonType, Schema};

use super::enums::is_empty;
use super::merge::{Branch, same};
use super::{Outcome, Wiring, no_form, try_all};
use crate::declared::{Item, Variant};
use crate::diagnostics::Diagnostic;
use crate::model::{Case, Constraints, Demand, Enum, Float, Integer, Scalar, Shape, Type, Union, is_blank, lay_over};
use crate::words::type_name;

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
        let ty = if types.is_empty() {
            let reason = format!("`{}` is untagged and has no data, so it is always null", item.name);
            return self.no_form(item.origin, reason, "remove `#[serde(untagged)]`, and its variants are strings");
        } else if types.iter().any(|ty| matches!(ty.shape, Shape::AnyValue)) {
            Type::new(Shape::AnyValue, item.origin)
        } else if types.iter().all(|ty| ty.json_type() == Some(JsonType::Object))
            && types.iter().any(|ty| matches!(ty.shape, Shape::Object(_)))
        {
            self.any_object(item, &variants, types)?
        } else {
            self.any_other(item, &variants, &types)?
        };
        Ok(Type { optional, ..ty })
    }

    fn any_object(&mut self, item: &Item, variants: &[Option<&Variant>], types: Vec<Type>) -> Outcome<Type> {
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

    fn any_other(&mut self, item: &Item, variants: &[Option<&Variant>], types: &[Type]) -> Outcome<Type> {
        if let Some(gate) = variants.iter().flatten().find_map(|variant| variant.gate.as_ref()) {
            let error =
                Diagnostic::error("marker-does-not-fit", "an untagged variant without fields cannot have a gate");
            return self.fail(error.at(gate.origin).help("gate the field that holds the enum, or tag the enum"));
        }
        let (numbers, others): (Vec<_>, Vec<_>) =
            types.iter().partition(|ty| matches!(ty.json_type(), Some(JsonType::Integer | JsonType::Number)));
        let joined = match (numbers.is_empty(), others.is_empty()) {
            (false, false) => {
                join(&numbers).zip(join(&others)).and_then(|(number, text)| int_or_string(&number, &text))
            }
            (true, _) => join(&others),
            (_, true) => join(&numbers),
        };
        let Some(mut joined) = joined else {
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

/// One type for the values of several, which are all numbers or all not.
fn join(types: &[&Type]) -> Option<Type> {
    let first = *types.first()?;
    if types.iter().all(|ty| same(first, ty)) {
        return Some(first.clone());
    }
    if types.iter().any(|ty| !ty.constraints.rules.is_empty() || ty.constraints.immutable.is_some()) {
        return None;
    }
    let all_are = |json_type| types.iter().all(|ty| ty.json_type() == Some(json_type));
    let scalar = match first.json_type()? {
        JsonType::String if all_are(JsonType::String) => Scalar::String,
        JsonType::Integer if all_are(JsonType::Integer) => Scalar::Integer(Integer::Unsized),
        JsonType::Integer | JsonType::Number => Scalar::Number(Float::Unsized),
        _ => return None,
    };
    let mut joined = Type::new(Shape::Scalar(scalar), first.origin);
    let any_of: Vec<_> = types.iter().map(|ty| demands(ty)).collect();
    let takes_all = any_of.iter().any(is_blank);
    let sets: Vec<_> =
        types.iter().filter_map(|ty| if let Shape::Enum(set) = &ty.shape { Some(set) } else { None }).collect();
    if !sets.is_empty() && (takes_all || sets.len() == types.len()) {
        let mut choices: Vec<_> = sets.iter().flat_map(|set| set.choices.iter().cloned()).collect();
        let mut seen = std::collections::HashSet::new();
        choices.retain(|choice| seen.insert(choice.value.clone()));
        joined.shape = Shape::Enum(Enum { name: String::new(), choices, open: takes_all, origin: first.origin });
    } else if !takes_all {
        joined.constraints.junctors.push(Schema { any_of, ..Schema::default() });
    }
    Some(joined)
}

/// What a scalar demands, in the keywords that a junctor may hold.
fn demands(ty: &Type) -> Schema {
    let mut demands = Schema { ty: None, title: None, example: None, external_docs: None, ..ty.keywords() };
    if ty.json_type() != Some(JsonType::String) {
        demands.format = None;
    }
    ty.junctors().into_iter().for_each(|junctor| lay_over(&mut demands, junctor));
    demands
}

/// The server applies bounds only to the integers of such a value, and lengths and patterns only to its strings.
fn int_or_string(number: &Type, text: &Type) -> Option<Type> {
    if (number.json_type(), text.json_type()) != (Some(JsonType::Integer), Some(JsonType::String)) {
        return None;
    }
    let of_number = Constraints { format: None, ..number.all_constraints() };
    let mut of_text = Constraints { values: None, ..text.all_constraints() };
    let is_separable = |it: &Constraints| it.format.is_none() && it.values.is_none() && it.rules.is_empty();
    if !is_separable(&of_number) || !is_separable(&of_text) {
        return None;
    }
    if let Some(values) = text.allowed_values() {
        let words: Vec<_> = values.iter().filter_map(|value| value.as_str()).map(regex_syntax::escape).collect();
        of_text.patterns.push(format!("^({})$", words.join("|")));
    }
    let has_32_bits =
        matches!(number.shape, Shape::Scalar(Scalar::Integer(Integer::Sized { bits: 32, signed: true, .. })));
    let scalar = if has_32_bits { Scalar::IntOrString } else { Scalar::AnyIntOrString };
    Some(Type { constraints: of_number.merged(&of_text), ..Type::new(Shape::Scalar(scalar), number.origin) })
}
