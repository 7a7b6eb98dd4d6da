//! Merges the variants of an enum into one object: all their fields, and a case for each that says which it needs.

use std::collections::BTreeSet;

use crdsmith_schemas::Origin;
use indexmap::{IndexMap, IndexSet};

use super::compare::same_values;
use super::guard::Guard;
use super::objects::{Member, Objects, PropertySource};
use super::part::Part;
use super::report::{Report, no_structural_form, try_all};
use crate::diagnostics::{Diagnostic, Failed};
use crate::model::words::type_name;
use crate::model::{Case, Object, Property, Shape, Size, TerraformOptions, Type};

/// A variant, as a part of the enum's object.
pub(super) struct Branch {
    pub part: Part,
    /// The variant's tag and gate. Merging fills in the rest.
    pub case: Case,
    /// The fields of other variants must not be set.
    pub is_exclusive: bool,
    /// The variant's name, for messages.
    pub label: String,
    pub origin: Origin,
}

pub(super) struct MergedVariants {
    pub part: Part,
    pub cases: Vec<Case>,
    /// Some variant refuses the keys of the others, even if they are null.
    pub is_strict: bool,
}

/// A property as one variant has it.
struct VariantProperty {
    /// The index of the variant's branch.
    branch: usize,
    property: Property,
    source: PropertySource,
}

/// `owner` is the object that the result is for, and names the objects that are merged inside it.
pub(super) fn merge(
    objects: &mut Objects,
    report: &mut Report<'_>,
    mut branches: Vec<Branch>,
    tag: Option<&str>,
    owner: &Object,
) -> Result<MergedVariants, Failed> {
    let mut whole = Part::default();
    let mut by_name: IndexMap<String, Vec<VariantProperty>> = IndexMap::new();
    for (branch, Branch { part, case, .. }) in branches.iter_mut().enumerate() {
        let guard = match (tag, &case.tag) {
            (Some(tag), Some(value)) => Guard::Tag { tag: tag.into(), value: value.clone() },
            _ => Guard::presence_of(part.properties()),
        };
        guard.apply(&mut part.constraints);
        if let Some(gate) = &case.gate {
            part.put_behind(gate);
        }
        whole.constraints = whole.constraints.merged(&part.constraints);
        (case.required, case.unions) = (part.required(), std::mem::take(&mut part.unions));
        for Member { property, source } in std::mem::take(&mut part.members) {
            by_name.entry(property.name.clone()).or_default().push(VariantProperty { branch, property, source });
        }
    }
    let mut is_strict = branches.iter().any(|branch| branch.part.is_closed);
    whole.members = try_all(by_name.values().map(|uses| {
        let (ty, is_strict_inside) = shared_type(objects, report, uses, &mut branches, owner)?;
        is_strict |= is_strict_inside;
        Ok(shared_member(uses, ty, branches.len()))
    }))?;
    for (index, Branch { part, case, is_exclusive, .. }) in branches.iter_mut().enumerate() {
        case.required.retain(|name| by_name.get_index_of(name).is_some_and(|at| !whole.members[at].property.required));
        if (*is_exclusive || part.is_closed) && !part.constraints.preserve_unknown_fields {
            let others =
                by_name.iter().filter(|(_, uses)| uses.binary_search_by_key(&index, |used| used.branch).is_err());
            case.forbidden = others.map(|(name, _)| name.clone()).collect();
            objects.spend(Size::of_names(&case.forbidden))?;
        }
    }
    Ok(MergedVariants { part: whole, cases: branches.into_iter().map(|branch| branch.case).collect(), is_strict })
}

/// Builds the one property that serves all the variants that have its name.
fn shared_member(uses: &[VariantProperty], mut ty: Type, variants: usize) -> Member {
    let properties = || uses.iter().map(|used| &used.property);
    let first = &uses[0].property;
    let required = uses.len() == variants && properties().all(|property| property.required);
    // A variant that takes no null must either require a value, or have the server drop the null.
    ty.optional = properties().any(|property| property.ty.optional)
        && properties().all(|property| property.ty.optional || (property.required && !required));
    let docs: IndexSet<_> =
        properties().map(|property| property.docs.as_str()).filter(|docs| !docs.is_empty()).collect();
    let gate_of = |property: &Property| property.gate.as_ref().map(|gate| gate.name.clone());
    let property = Property {
        name: first.name.clone(),
        ty,
        required,
        // The server would fill it in for every variant.
        default: None,
        docs: Vec::from_iter(docs).join("\n\n"),
        gate: first.gate.clone().filter(|_| properties().all(|property| gate_of(property) == gate_of(first))),
        terraform: TerraformOptions {
            sensitive: properties().any(|property| property.terraform.sensitive),
            ..properties().find(|property| property.terraform.is_set()).unwrap_or(first).terraform.clone()
        },
        origin: first.origin,
    };
    let warnings: BTreeSet<_> = uses.iter().flat_map(|used| &used.source.warnings).copied().collect();
    Member { property, source: PropertySource { field: uses[0].source.field, warnings: Vec::from_iter(warnings) } }
}

/// Finds one type for the properties that variants have under one name, and whether it makes the union strict.
///
/// Different objects are merged as the variants themselves are.
fn shared_type(
    objects: &mut Objects,
    report: &mut Report<'_>,
    uses: &[VariantProperty],
    outer: &mut [Branch],
    owner: &Object,
) -> Result<(Type, bool), Failed> {
    let first = &uses[0].property;
    let Some(different) = uses[1..].iter().find(|used| !same_values(&first.ty, &used.property.ty)) else {
        return Ok((first.ty.clone(), false));
    };
    if !uses.iter().all(|used| matches!(used.property.ty.shape, Shape::Object(_))) {
        return report.fail(clash_error(&uses[0], different, outer));
    }
    let branches = try_all(uses.iter().map(|VariantProperty { branch, property, .. }| {
        let Branch { case, is_exclusive, label, .. } = &outer[*branch];
        let origin = property.origin;
        let part =
            Part::from_type(objects, report, property.ty.clone(), origin, "merged with those of other variants")?;
        let case = Case { gate: case.gate.clone(), ..Case::default() };
        Ok(Branch { part, case, is_exclusive: *is_exclusive, label: label.clone(), origin })
    }))?;
    if let Some((with_rules, other)) = find_ambiguous(uses, &branches) {
        return report.fail(clash_error(with_rules, other, outer));
    }
    let name = format!("{}{}", owner.name, type_name(&first.name));
    let object = Object { name, qualifiers: owner.qualifiers.clone(), origin: first.origin, ..Object::default() };
    let merged = merge(objects, report, branches, None, &object)?;
    for (used, case) in uses.iter().zip(merged.cases) {
        outer[used.branch].case.inside.push((first.name.clone(), case));
    }
    Ok((merged.part.into_type(objects, object), merged.is_strict))
}

fn clash_error(first: &VariantProperty, second: &VariantProperty, branches: &[Branch]) -> Diagnostic {
    let (one, other, name) = (&branches[first.branch], &branches[second.branch], &first.property.name);
    let reason = format!("`{name}` has one schema in `{}` and another in `{}`", one.label, other.label);
    let help = "give both the same type and markers or different names, or tag the enum externally";
    no_structural_form(second.property.origin.or(other.origin), reason, help)
        .related(first.property.origin.or(one.origin), format!("as `{}` has it", one.label))
}

/// A rule inside a shared object cannot see the tag, so the object's own fields have to tell its variant from the
/// others. This finds a use with rules, and another that its fields do not tell from it.
fn find_ambiguous<'a>(
    uses: &'a [VariantProperty],
    branches: &[Branch],
) -> Option<(&'a VariantProperty, &'a VariantProperty)> {
    let parts = || uses.iter().zip(branches.iter().map(|branch| &branch.part));
    parts().filter(|(_, part)| !part.constraints.rules.is_empty()).find_map(|(with_rules, part)| {
        let guard = Guard::presence_of(part.properties());
        let (other, _) = parts().find(|(other, part)| {
            guard.could_hold_for(part.properties()) && !same_values(&with_rules.property.ty, &other.property.ty)
        })?;
        Some((with_rules, other))
    })
}
