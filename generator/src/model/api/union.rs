//! Unions: constraints on which properties of an object are set together.

use crdsmith_schemas::Origin;

use crate::model::{Count, Gate};

/// A constraint on which properties of an object are set. Null counts as unset.
#[derive(Clone, Debug)]
pub struct Union {
    /// The kind of union, with its members.
    pub demand: UnionKind,
    /// The union is already enforced by a rule or junctor that the user wrote, so lowering adds nothing for it.
    pub stated: bool,
    /// A null member counts as set, because serde looks only at the keys, as for an externally tagged enum.
    pub strict: bool,
    pub origin: Origin,
}

impl Union {
    pub fn new(kind: UnionKind, origin: Origin) -> Self {
        Self { demand: kind, stated: false, strict: false, origin }
    }
}

/// The ways in which a union relates properties, which it names by their wire names.
#[derive(Clone, Debug)]
pub enum UnionKind {
    /// Exactly, at most or at least one of the members is set.
    Count { count: Count, members: Vec<String> },
    /// The value of the property `tag` selects the case that must hold.
    Tagged { tag: String, cases: Vec<Case> },
    /// At least one case must hold.
    Untagged { cases: Vec<Case> },
}

/// One variant of a tagged or untagged union.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The value of the tag; `None` for an unset tag, and in an untagged union.
    pub tag: Option<String>,
    /// The case also applies to every tag that has no case of its own, as under `#[serde(other)]`.
    pub otherwise: bool,
    pub required: Vec<String>,
    pub forbidden: Vec<String>,
    /// Unions that hold in this case only.
    pub unions: Vec<Union>,
    /// Constraints inside properties that are set, where several cases fill one shared object differently.
    pub inside: Vec<(String, Case)>,
    pub gate: Option<Gate>,
}

impl Case {
    /// Returns whether every object satisfies the case.
    pub(crate) fn is_unconstrained(&self) -> bool {
        self.required.is_empty()
            && self.forbidden.is_empty()
            && self.unions.is_empty()
            && self.inside.iter().all(|(_, case)| case.is_unconstrained())
    }
}
