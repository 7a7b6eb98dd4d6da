//! Rules and junctors that say what a marker says: immutability, one of several fields, an integer or a percentage.
//!
//! The pass notes their meaning in the model as `stated`, so that Terraform can validate and replace by it. The rules
//! themselves stay, and the CRD does not change. A rule is never taken to demand more than it does.

mod claims;
mod immutability;
mod one_of;
mod percent;

use std::collections::{BTreeMap, HashMap};

use crdsmith_schemas::Origin;
use crdsmith_schemas::cel::syntax::{Expr, tree};
use crdsmith_schemas::cel::unescape;

use crate::model::{Api, Immutability, Object, ObjectId, Property, Shape, Type, Union};
use claims::Claim;
use immutability::Freeze;
use one_of::OneOf;

/// Reads the rules of the kinds from index `first` on.
///
/// A rule belongs to one use of an object, so that use gets a copy. Uses that come out alike share it.
pub fn recognise(api: &mut Api, first: usize) {
    let mut kinds = api.kinds.split_off(first);
    let mut pass = Pass { api, done: HashMap::new(), copies: BTreeMap::new(), one_ofs: one_of::Finder::new() };
    for kind in &mut kinds {
        pass.ty(&mut kind.root, Vec::new(), Anchor::Root);
    }
    api.kinds.append(&mut kinds);
}

/// Whether a node is there in every object, so that its rules always run.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Anchor {
    Root,
    /// It is there whenever the root, or the nearest list item or map value, is.
    Firm,
    Loose,
}

/// What the nodes above an object say of it.
#[derive(Clone, Eq, Hash, PartialEq)]
struct Demands {
    freezes: Vec<Freeze>,
    one_ofs: Vec<(OneOf, Origin)>,
    anchor: Anchor,
}

/// All that this pass can change in a property, from its outermost type in.
type Signature = Vec<(Option<Immutability>, bool, Option<ObjectId>)>;

struct Pass<'a> {
    api: &'a mut Api,
    done: HashMap<(ObjectId, Demands), ObjectId>,
    copies: BTreeMap<(ObjectId, Vec<OneOf>, Vec<Signature>), ObjectId>,
    one_ofs: one_of::Finder,
}

impl Pass<'_> {
    fn ty(&mut self, ty: &mut Type, mut freezes: Vec<Freeze>, anchor: Anchor) {
        let rules = readable_rules(ty);
        for (rule, origin) in &rules {
            freezes.extend(immutability::freezes(self.api, ty, Claim(rule), *origin, anchor != Anchor::Loose));
        }
        let here: Vec<_> = freezes.extract_if(.., |freeze| freeze.path.is_empty()).collect();
        ty.constraints.immutable = ty.constraints.immutable.or(immutability::combined(&here));
        ty.constraints.int_or_percent |= percent::is_stated(ty);
        match &mut ty.shape {
            Shape::List(element) | Shape::Map(element) => self.ty(element, Vec::new(), Anchor::Firm),
            Shape::Object(id) => {
                let one_ofs = self.one_ofs.stated(&self.api[*id], &rules, &ty.constraints.junctors);
                *id = self.object(*id, Demands { freezes, one_ofs, anchor });
            }
            _ => {}
        }
    }

    fn object(&mut self, id: ObjectId, demands: Demands) -> ObjectId {
        let key = (id, demands);
        if let Some(known) = self.done.get(&key) {
            return *known;
        }
        let (mut object, demands) = (self.api[id].clone(), &key.1);
        let mut below: HashMap<&str, Vec<Freeze>> = HashMap::new();
        for (name, freeze) in demands.freezes.iter().filter_map(Freeze::split_first) {
            below.entry(name).or_default().push(freeze);
        }
        for property in &mut object.properties {
            let freezes = below.remove(property.name.as_str()).unwrap_or_default();
            let anchor = anchor_of(property, demands.anchor);
            self.ty(&mut property.ty, freezes, anchor);
        }
        let result = self.intern(id, object, &demands.one_ofs);
        *self.done.entry(key).or_insert(result)
    }

    fn intern(&mut self, id: ObjectId, mut object: Object, one_ofs: &[(OneOf, Origin)]) -> ObjectId {
        let after = signatures(&object);
        if one_ofs.is_empty() && after == signatures(&self.api[id]) {
            return id;
        }
        let union = |(one_of, origin): &(OneOf, Origin)| Union { stated: true, ..Union::new(one_of.demand(), *origin) };
        object.unions.extend(one_ofs.iter().map(union));
        let key = (id, one_ofs.iter().map(|(one_of, _)| one_of.clone()).collect(), after);
        *self.copies.entry(key).or_insert_with(|| self.api.add(object))
    }
}

/// The rules that always hold, and that could be an idiom.
fn readable_rules(ty: &Type) -> Vec<(Expr, Origin)> {
    let rules = ty.constraints.rules.iter().filter(|gated| gated.gate.is_none()).map(|gated| &gated.rule);
    let plain = rules.filter(|it| it.optional_old_self != Some(true));
    let likely = plain.filter(|it| it.rule.contains("oldSelf") || it.rule.contains("has"));
    likely.filter_map(|it| Some((tree(&it.rule)?, it.origin.or(ty.origin)))).collect()
}

/// Go's tools leave `spec` optional even where no object does without one.
fn anchor_of(property: &Property, owner: Anchor) -> Anchor {
    match owner {
        Anchor::Root if property.name == "spec" => Anchor::Firm,
        Anchor::Root | Anchor::Firm if !can_be_absent(property) => Anchor::Firm,
        _ => Anchor::Loose,
    }
}

fn can_be_absent(property: &Property) -> bool {
    property.is_nullable() || !(property.required || property.default.is_some())
}

/// The property that CEL calls `field`.
fn property_called<'a>(object: &'a Object, field: &str) -> Option<&'a Property> {
    object.property(&unescape(field)?)
}

fn signatures(object: &Object) -> Vec<Signature> {
    let of_node = |ty: &Type| (ty.constraints.immutable.map(|it| it.when), ty.constraints.int_or_percent, ty.object());
    let of_property = |it: &Property| it.ty.layers().map(of_node).collect();
    object.properties.iter().map(of_property).collect()
}

#[cfg(test)]
mod tests;
