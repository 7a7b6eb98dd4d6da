//! Which updates of one field a transition rule refuses.

use crdsmith_schemas::Origin;
use serde_json::{Value, json};

use super::claims::Claim;
use super::{can_be_absent, property_called};
use crate::model::{Api, Immutability, Immutable, Property, Shape, Type};

/// What one claim refuses for a field. Several together can make it immutable.
#[derive(Clone, Eq, Hash, PartialEq)]
pub struct Freeze {
    /// Wire names, from the node at hand.
    pub path: Vec<String>,
    change: bool,
    addition: bool,
    removal: bool,
    origin: Origin,
}

impl Freeze {
    /// The first property on the path, and the same as seen from there.
    pub fn split_first(&self) -> Option<(&str, Self)> {
        let (first, rest) = self.path.split_first()?;
        Some((first, Self { path: rest.to_vec(), ..*self }))
    }
}

/// What they add up to, if one of them refuses a change of value.
pub fn combined(freezes: &[Freeze]) -> Option<Immutable> {
    let origin = freezes.iter().find(|freeze| freeze.change)?.origin;
    let when = match (freezes.iter().any(|it| it.addition), freezes.iter().any(|it| it.removal)) {
        (true, true) => Immutability::Always,
        (false, true) => Immutability::OnceSet,
        (_, false) => Immutability::WhileSet,
    };
    Some(Immutable { when, stated: true, origin })
}

/// Unless the claim's node is always there, a field can come and go with the node, unseen by the claim.
pub fn freezes(api: &Api, ty: &Type, claim: Claim, origin: Origin, is_always_there: bool) -> Vec<Freeze> {
    let terms = claim.terms();
    if !terms.is_empty() {
        return terms.into_iter().flat_map(|term| freezes(api, ty, term, origin, is_always_there)).collect();
    }
    let freeze = claim.0.uses_old_self().then(|| freeze(api, ty, claim, origin)).flatten();
    let seen =
        |it: Freeze| Freeze { addition: it.addition && is_always_there, removal: it.removal && is_always_there, ..it };
    Vec::from_iter(freeze.map(seen))
}

/// Tries every update of the one field that the claim is about.
fn freeze(api: &Api, ty: &Type, claim: Claim, origin: Origin) -> Option<Freeze> {
    let paths = claim.paths();
    let path = paths.last().filter(|deepest| paths.iter().all(|path| deepest.starts_with(path)))?;
    let properties = resolve(api, ty, path)?;
    let nested = |depth: usize, leaf: Value| path[..depth].iter().rfold(leaf, |inner, field| json!({ *field: inner }));
    let (set, changed) = (nested(path.len(), json!(1)), nested(path.len(), json!(2)));
    let optional_levels = (0..path.len()).filter(|depth| can_be_absent(properties[*depth]));
    let absences: Vec<Value> = optional_levels.map(|depth| nested(depth, json!({}))).collect();

    let refuses = |old, new| claim.allows(old, new) == Some(false);
    claim.allows(&set, &set)?.then(|| Freeze {
        path: properties.iter().map(|property| property.name.clone()).collect(),
        change: refuses(&set, &changed),
        addition: !absences.is_empty() && absences.iter().all(|absent| refuses(absent, &set)),
        removal: !absences.is_empty() && absences.iter().all(|absent| refuses(&set, absent)),
        origin,
    })
}

fn resolve<'a>(api: &'a Api, mut ty: &'a Type, path: &[&str]) -> Option<Vec<&'a Property>> {
    let step = |field: &&str| {
        let Shape::Object(id) = ty.shape else { return None };
        let property = property_called(&api[id], field)?;
        ty = &property.ty;
        Some(property)
    };
    path.iter().map(step).collect()
}
