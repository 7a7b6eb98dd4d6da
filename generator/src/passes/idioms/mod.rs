//! Recognises rules and junctors that mean the same as a marker: `immutable`, a one-of, or `int_or_percent`.
//!
//! The pass adds the marker to the model as `stated`, so that Terraform can validate and replace by it. The rules stay,
//! and the CRD does not change.

mod immutability;
mod one_of;
mod percent;

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::Origin;
use crdsmith_schemas::cel::syntax::{Expr, tree};

use crate::model::{Api, Immutability, Object, ObjectId, Property, Shape, Type, Union};
use immutability::UpdateRestriction;
use one_of::{OneOf, OneOfFinder};

/// Reads the rules of the kinds from index `first` on.
///
/// A rule belongs to one use of an object, so that use gets a copy. Uses with the same markers share the copy.
pub fn recognise(api: &mut Api, first: usize) {
    let mut kinds = api.kinds.split_off(first);
    let mut recogniser =
        Recogniser { api, visited: HashMap::new(), copies: BTreeMap::new(), one_ofs: OneOfFinder::new() };
    for kind in &mut kinds {
        recogniser.visit_type(&mut kind.root, Vec::new(), NodePresence::Root);
    }
    api.kinds.append(&mut kinds);
}

/// Says whether a node is in every object, so that its rules always run.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum NodePresence {
    Root,
    /// The node is present whenever the root, or the nearest list item or map value, is.
    Always,
    Optional,
}

/// One use of an object type, with what the rules on and above it say.
#[derive(Clone, Eq, Hash, PartialEq)]
struct ObjectUse {
    id: ObjectId,
    restrictions: Vec<UpdateRestriction>,
    one_ofs: Vec<(OneOf, Origin)>,
    presence: NodePresence,
}

/// All that this pass can change in a property, for each layer of its type from the outside in.
type PropertyMarkers = Vec<(Option<Immutability>, bool, Option<ObjectId>)>;

struct Recogniser<'a> {
    api: &'a mut Api,
    visited: HashMap<ObjectUse, ObjectId>,
    copies: BTreeMap<(ObjectId, Vec<OneOf>, Vec<PropertyMarkers>), ObjectId>,
    one_ofs: OneOfFinder,
}

impl Recogniser<'_> {
    fn visit_type(&mut self, ty: &mut Type, mut restrictions: Vec<UpdateRestriction>, presence: NodePresence) {
        let rules = candidate_rules(ty);
        for (rule, origin) in &rules {
            let always_present = presence != NodePresence::Optional;
            restrictions.extend(immutability::restrictions(self.api, ty, rule, *origin, always_present));
        }
        let own: Vec<_> = restrictions.extract_if(.., |restriction| restriction.path.is_empty()).collect();
        ty.constraints.immutable = ty.constraints.immutable.or(immutability::combined(&own));
        ty.constraints.int_or_percent |= percent::is_enforced(ty);
        match &mut ty.shape {
            Shape::List(element) | Shape::Map(element) => self.visit_type(element, Vec::new(), NodePresence::Always),
            Shape::Object(id) => {
                let one_ofs = self.one_ofs.find(&self.api[*id], &rules, &ty.constraints.junctors);
                *id = self.visit_object(ObjectUse { id: *id, restrictions, one_ofs, presence });
            }
            Shape::Scalar(_) | Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => {}
        }
    }

    fn visit_object(&mut self, usage: ObjectUse) -> ObjectId {
        if let Some(known) = self.visited.get(&usage) {
            return *known;
        }
        let mut object = self.api[usage.id].clone();
        let mut by_property: HashMap<&str, Vec<UpdateRestriction>> = HashMap::new();
        for (name, restriction) in usage.restrictions.iter().filter_map(UpdateRestriction::split_first) {
            by_property.entry(name).or_default().push(restriction);
        }
        for property in &mut object.properties {
            let restrictions = by_property.remove(property.name.as_str()).unwrap_or_default();
            let presence = presence_of(property, usage.presence);
            self.visit_type(&mut property.ty, restrictions, presence);
        }
        let result = self.intern(usage.id, object, &usage.one_ofs);
        *self.visited.entry(usage).or_insert(result)
    }

    /// Returns `id` if `object` has gained no marker, and else the one copy of it that has these markers.
    fn intern(&mut self, id: ObjectId, mut object: Object, one_ofs: &[(OneOf, Origin)]) -> ObjectId {
        let markers = property_markers(&object);
        if one_ofs.is_empty() && markers == property_markers(&self.api[id]) {
            return id;
        }
        for (one_of, origin) in one_ofs {
            object.unions.push(Union { stated: true, ..Union::new(one_of.union_kind(), *origin) });
        }
        let key = (id, one_ofs.iter().map(|(one_of, _)| one_of.clone()).collect(), markers);
        *self.copies.entry(key).or_insert_with(|| self.api.add(object))
    }
}

/// Parses the rules that are in every feature set and could be an idiom.
fn candidate_rules(ty: &Type) -> Vec<(Expr, Origin)> {
    (ty.constraints.rules.iter().filter(|gated| gated.gate.is_none()).map(|gated| &gated.rule))
        .filter(|rule| rule.optional_old_self != Some(true))
        .filter(|rule| rule.rule.contains("oldSelf") || rule.rule.contains("has"))
        .filter_map(|rule| Some((tree(&rule.rule)?, rule.origin.or(ty.origin))))
        .collect()
}

fn presence_of(property: &Property, parent: NodePresence) -> NodePresence {
    match parent {
        // Go's tools leave `spec` optional even where every object has one.
        NodePresence::Root if property.name == "spec" => NodePresence::Always,
        NodePresence::Root | NodePresence::Always if !can_be_absent(property) => NodePresence::Always,
        _ => NodePresence::Optional,
    }
}

fn can_be_absent(property: &Property) -> bool {
    property.is_nullable() || !(property.required || property.default.is_some())
}

fn property_markers(object: &Object) -> Vec<PropertyMarkers> {
    let of_layer = |ty: &Type| {
        (ty.constraints.immutable.map(|immutable| immutable.when), ty.constraints.int_or_percent, ty.object())
    };
    object.properties.iter().map(|property| property.ty.layers().map(of_layer).collect()).collect()
}

#[cfg(test)]
mod tests;
