//! One object for the variants of an enum: all their fields, and a case for each that says which of them it needs.

use std::mem::discriminant;

use crdsmith_schemas::{Origin, Schema};
use indexmap::{IndexMap, IndexSet};

use super::guard::Guard;
use super::part::Part;
use super::{Outcome, Wiring, no_form, try_all};
use crate::model::words::type_name;
use crate::model::{Case, Object, Property, Shape, Size, TerraformOptions, Type};

/// A variant, as a part of the enum's object.
#[derive(Clone)]
pub(super) struct Branch {
    pub part: Part,
    /// With its tag and gate.
    pub case: Case,
    /// The fields of other variants must not be set.
    pub exclusive: bool,
    pub label: String,
    pub origin: Origin,
}

pub(super) struct Merged {
    pub part: Part,
    pub cases: Vec<Case>,
    /// Some variant refuses the keys of the others, even if they are null.
    pub strict: bool,
}

/// A property as one variant has it, with the index of its branch.
type Use = (usize, Property);

impl Wiring<'_> {
    pub(super) fn merge(&mut self, mut branches: Vec<Branch>, tag: Option<&str>, owner: &Object) -> Outcome<Merged> {
        let mut whole = Part::default();
        let mut uses: IndexMap<String, Vec<Use>> = IndexMap::new();
        for (index, Branch { part, case, .. }) in branches.iter_mut().enumerate() {
            let guard = match (tag, &case.tag) {
                (Some(tag), Some(value)) => Guard::Tag { tag: tag.into(), value: value.clone() },
                _ => Guard::presence_of(part),
            };
            guard.protect(&mut part.constraints);
            if let Some(gate) = &case.gate {
                part.put_behind(gate);
            }
            whole.constraints = whole.constraints.merged(&part.constraints);
            (case.required, case.unions) = (part.required(), std::mem::take(&mut part.unions));
            for property in std::mem::take(&mut part.properties) {
                uses.entry(property.name.clone()).or_default().push((index, property));
            }
        }
        let mut strict = branches.iter().any(|branch| branch.part.closed);
        whole.properties = try_all(uses.values().map(|uses| self.shared(uses, &mut branches, owner, &mut strict)))?;
        for (index, Branch { part, case, exclusive, .. }) in branches.iter_mut().enumerate() {
            case.required.retain(|name| uses.get_index_of(name).is_some_and(|at| !whole.properties[at].required));
            if (*exclusive || part.closed) && !part.constraints.preserve_unknown_fields {
                let others =
                    uses.iter().filter(|(_, uses)| uses.binary_search_by_key(&index, |(user, _)| *user).is_err());
                case.forbidden = others.map(|(name, _)| name.clone()).collect();
                self.spend(Size::of_names(&case.forbidden))?;
            }
        }
        Ok(Merged { part: whole, cases: branches.into_iter().map(|branch| branch.case).collect(), strict })
    }

    /// The one property that serves all the variants that have its name.
    fn shared(
        &mut self,
        uses: &[Use],
        branches: &mut [Branch],
        owner: &Object,
        strict: &mut bool,
    ) -> Outcome<Property> {
        let properties = || uses.iter().map(|(_, property)| property);
        let first = &uses[0].1;
        let mut ty = match uses.iter().find(|(_, property)| !same(&first.ty, &property.ty)) {
            None => first.ty.clone(),
            Some(_) if properties().all(|it| matches!(it.ty.shape, Shape::Object(_))) => {
                self.shared_object(uses, branches, owner, strict)?
            }
            Some(other) => return self.clash(&uses[0], other, branches),
        };
        let required = uses.len() == branches.len() && properties().all(|property| property.required);
        // A variant that takes no null must either demand a value, or have the server drop the null.
        ty.optional = properties().any(|it| it.ty.optional) && properties().all(|it| it.ty.optional || it.required);
        ty.optional &= !required || properties().all(|it| it.ty.optional);
        let docs: IndexSet<_> = properties().map(|it| it.docs.as_str()).filter(|docs| !docs.is_empty()).collect();
        let gate_of = |property: &Property| property.gate.as_ref().map(|gate| gate.name.clone());
        Ok(Property {
            ty,
            required,
            // The server would fill it in for every variant.
            default: None,
            docs: Vec::from_iter(docs).join("\n\n"),
            gate: first.gate.clone().filter(|_| properties().all(|it| gate_of(it) == gate_of(first))),
            terraform: TerraformOptions {
                sensitive: properties().any(|it| it.terraform.sensitive),
                ..properties().find(|it| it.terraform.is_set()).unwrap_or(first).terraform.clone()
            },
            ..first.clone()
        })
    }

    /// Merges the different objects that variants have under one name, as the variants themselves are merged.
    fn shared_object(
        &mut self,
        uses: &[Use],
        outer: &mut [Branch],
        owner: &Object,
        strict: &mut bool,
    ) -> Outcome<Type> {
        let branches = try_all(uses.iter().map(|(index, property)| {
            let Branch { case, exclusive, label, .. } = &outer[*index];
            let part = self.part(property.ty.clone(), property.origin, "merged with those of other variants")?;
            let case = Case { gate: case.gate.clone(), ..Case::default() };
            Ok(Branch { part, case, exclusive: *exclusive, label: label.clone(), origin: property.origin })
        }))?;
        if let Some((ruled, other)) = confusable(uses, &branches) {
            return self.clash(ruled, other, outer);
        }
        let first = &uses[0].1;
        let name = format!("{}{}", owner.name, type_name(&first.name));
        let object = Object { name, qualifiers: owner.qualifiers.clone(), origin: first.origin, ..Object::default() };
        let merged = self.merge(branches, None, &object)?;
        *strict |= merged.strict;
        for ((index, _), case) in uses.iter().zip(merged.cases) {
            outer[*index].case.inside.push((first.name.clone(), case));
        }
        Ok(self.finish(merged.part, object))
    }

    fn clash<T>(&self, (one, first): &Use, (other, second): &Use, branches: &[Branch]) -> Outcome<T> {
        let (one, other) = (&branches[*one], &branches[*other]);
        let reason = format!("`{}` has one schema in `{}` and another in `{}`", first.name, one.label, other.label);
        let reshape = "give both the same type and markers or different names, or tag the enum externally";
        let error = no_form(second.origin.or(other.origin), reason, reshape);
        self.fail(error.related(first.origin.or(one.origin), format!("as `{}` has it", one.label)))
    }
}

/// A rule inside a shared object cannot see the tag, so its own fields have to tell its variant from the others.
/// Finds a use with rules, and another for which they do not.
fn confusable<'a>(uses: &'a [Use], branches: &[Branch]) -> Option<(&'a Use, &'a Use)> {
    let parts = || uses.iter().zip(branches.iter().map(|branch| &branch.part));
    parts().filter(|(_, part)| !part.constraints.rules.is_empty()).find_map(|(ruled, part)| {
        let guard = Guard::presence_of(part);
        let (other, _) = parts().find(|(other, part)| guard.could_hold_for(part) && !same(&ruled.1.ty, &other.1.ty))?;
        Some((ruled, other))
    })
}

/// Whether two types allow the same values, null aside.
pub(super) fn same(one: &Type, other: &Type) -> bool {
    let demands = |ty: &Type| {
        let keywords = Schema { title: None, example: None, external_docs: None, ..ty.keywords() };
        let immutable = ty.constraints.immutable.map(|immutable| immutable.when);
        (serde_json::json!([keywords, ty.junctors(), ty.constraints.key_rule]), immutable)
    };
    demands(one) == demands(other)
        && match (&one.shape, &other.shape) {
            (Shape::Object(one), Shape::Object(other)) => one == other,
            (Shape::List(one), Shape::List(other)) | (Shape::Map(one), Shape::Map(other)) => {
                one.optional == other.optional && same(one, other)
            }
            (one, other) => discriminant(one) == discriminant(other),
        }
}
