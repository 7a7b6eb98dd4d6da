//! Enums without a tag. serde takes the first variant that decodes, so a value is valid if any does.

use crdsmith_schemas::JsonType;

use super::filter::{VariantName, VariantNames};
use super::fit::noun;
use super::join::join;
use super::merge::{Branch, merge};
use super::objects::Objects;
use super::part::Part;
use super::report::{Report, no_structural_form, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::declared::{Item, Variant};
use crate::model::words::type_name;
use crate::model::{Case, Object, Shape, Type, Union, UnionKind};

pub(super) struct Alternative<'a> {
    /// `None` for a unit variant, which is null.
    pub ty: Option<Type>,
    /// `None` for the alternative that stands for all the variants that have a tag.
    pub variant: Option<&'a Variant>,
}

/// Converts an enum with untagged variants. If those are objects, they fill `object`.
pub(super) fn convert(
    objects: &mut Objects,
    report: &mut Report<'_>,
    names: &mut VariantNames,
    item: &Item,
    alternatives: Vec<Alternative<'_>>,
    object: Object,
) -> Result<Type, Failed> {
    let optional = alternatives.iter().any(|alternative| alternative.ty.as_ref().is_none_or(|ty| ty.optional));
    let (variants, types): (Vec<_>, Vec<_>) =
        alternatives.into_iter().filter_map(|Alternative { ty, variant }| Some((variant, ty?))).unzip();
    if types.is_empty() {
        let reason = format!("`{}` is untagged and has no data, so it is always null", item.name);
        let help = "remove `#[serde(untagged)]`, and its variants are strings";
        return report.fail(no_structural_form(item.origin, reason, help));
    }
    let ty = if types.iter().any(|ty| matches!(ty.shape, Shape::AnyValue)) {
        Type::new(Shape::AnyValue, item.origin)
    } else if types.iter().all(|ty| ty.json_type() == Some(JsonType::Object))
        && types.iter().any(|ty| matches!(ty.shape, Shape::Object(_)))
    {
        merge_objects(objects, report, item, &variants, types, object)?
    } else {
        report.check(join_values(names, item, &variants, &types))?
    };
    Ok(Type { optional, ..ty })
}

fn merge_objects(
    objects: &mut Objects,
    report: &mut Report<'_>,
    item: &Item,
    variants: &[Option<&Variant>],
    types: Vec<Type>,
    object: Object,
) -> Result<Type, Failed> {
    let branches = try_all(variants.iter().zip(types).map(|(variant, ty)| {
        let origin = variant.map_or(item.origin, |variant| variant.origin);
        Ok(Branch {
            part: Part::from_type(objects, report, ty, origin, "merged with other variants")?,
            case: Case { gate: variant.and_then(|variant| variant.gate.clone()), ..Case::default() },
            is_exclusive: false,
            label: variant.map_or(&item.name, |variant| &variant.ident).clone(),
            origin,
        })
    }))?;
    let mut merged = merge(objects, report, branches, None, &object)?;
    if !merged.cases.iter().any(|case| case.is_unconstrained() && case.gate.is_none()) {
        let union = Union::new(UnionKind::Untagged { cases: merged.cases }, item.origin);
        merged.part.unions.push(Union { strict: merged.is_strict, ..union });
    }
    Ok(merged.part.into_type(objects, object))
}

fn join_values(
    names: &mut VariantNames,
    item: &Item,
    variants: &[Option<&Variant>],
    types: &[Type],
) -> Result<Type, Diagnostic> {
    if let Some(gate) = variants.iter().flatten().find_map(|variant| variant.gate.as_ref()) {
        let error = Diagnostic::of(Code::MarkerDoesNotFit, "an untagged variant without fields cannot have a gate");
        return Err(error.at(gate.origin).help("gate the field that holds the enum, or tag the enum"));
    }
    let untagged = || variants.iter().zip(types).filter_map(|(variant, ty)| Some(((*variant)?, ty)));
    let Some(mut joined) = join(types) else {
        let reason = format!("the variants of `{}` are values of different kinds", item.name);
        let help = "give each variant an optional field of a struct, with `#[crd(exactly_one_of(..))]`";
        let error = no_structural_form(item.origin, reason, help);
        return Err(untagged().fold(error, |error, (variant, ty)| error.related(variant.origin, noun(ty))));
    };
    if let Shape::Enum(set) = &mut joined.shape {
        (set.name, set.origin) = (type_name(&item.name), item.origin);
        let open = untagged().filter(|(_, ty)| !matches!(ty.shape, Shape::Enum(_)));
        names.add(set, open.map(|(variant, _)| VariantName { rust: variant.ident.clone(), value: None }));
    }
    Ok(joined)
}
