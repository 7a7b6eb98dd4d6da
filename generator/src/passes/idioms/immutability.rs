//! Finds the fields whose updates a transition rule restricts.

use crdsmith_schemas::Origin;
use crdsmith_schemas::cel::syntax::Expr;

use super::can_be_absent;
use crate::model::logic::{RefusedUpdates, conjuncts, read_expression, restricted_field};
use crate::model::{Api, Immutable, Type};

/// The updates of one field that one term of a rule refuses. Several restrictions together can make it immutable.
#[derive(Clone, Eq, Hash, PartialEq)]
pub struct UpdateRestriction {
    /// The wire names that lead from the current node to the field.
    pub path: Vec<String>,
    refused: RefusedUpdates,
    origin: Origin,
}

impl UpdateRestriction {
    /// Returns the first property on the path, and the restriction as seen from that property.
    pub fn split_first(&self) -> Option<(&str, Self)> {
        let (first, rest) = self.path.split_first()?;
        Some((first, Self { path: rest.to_vec(), ..*self }))
    }
}

/// Returns the `immutable` that the restrictions of one field add up to, if one of them refuses a change of value.
pub fn combined(restrictions: &[UpdateRestriction]) -> Option<Immutable> {
    let origin = restrictions.iter().find(|restriction| restriction.refused.change)?.origin;
    let refused = restrictions.iter().map(|restriction| restriction.refused).reduce(RefusedUpdates::union)?;
    Some(Immutable { when: refused.immutability()?, stated: true, origin })
}

/// Returns the restrictions of a rule on `ty`, whose node may or may not be `always_present`.
pub fn restrictions(api: &Api, ty: &Type, rule: &Expr, origin: Origin, always_present: bool) -> Vec<UpdateRestriction> {
    let terms = conjuncts(rule);
    if !terms.is_empty() {
        return terms.iter().flat_map(|term| restrictions(api, ty, term, origin, always_present)).collect();
    }
    let Some((path, mut refused)) = refused_updates(api, ty, rule) else { return Vec::new() };
    // The rule does not run when its own node is added or removed, and the field with it.
    refused.addition &= always_present;
    refused.removal &= always_present;
    vec![UpdateRestriction { path, refused, origin }]
}

fn refused_updates<'a>(api: &'a Api, mut ty: &'a Type, term: &Expr) -> Option<(Vec<String>, RefusedUpdates)> {
    let formula = term.uses_old_self().then(|| read_expression(term))?;
    let path = restricted_field(&formula)?;
    let mut optional = Vec::new();
    for name in path {
        let property = api[ty.object()?].property(name)?;
        optional.push(can_be_absent(property));
        ty = &property.ty;
    }
    Some((path.to_vec(), RefusedUpdates::by(&formula, &optional)))
}
