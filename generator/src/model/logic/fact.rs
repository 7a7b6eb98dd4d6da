//! The atoms of the formulas that rules and junctors are read as.

use std::rc::Rc;

use serde_json::{Number, Value};

use super::formula::Formula;

/// A statement about the value that a rule or junctor validates.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Fact {
    /// The field is present, if only as null.
    Present(FieldRef),
    Null(FieldRef),
    /// The field has this value. A formula only asks this of a field that is present.
    Equals(FieldRef, Value),
    /// The field has the value of this argument of `orValue`, so the rule cannot tell it from an absent field.
    EqualsFallback(FieldRef, Rc<str>),
    /// The field at this path is the same in `self` and `oldSelf`, which both have it.
    Unchanged(Rc<[String]>),
    /// The operands can be compared without an error. Any number stands here as 0.
    Ordered(Operand, Operand),
    /// The first operand is less than the second. A formula only asks this of operands that are ordered.
    Less(Operand, Operand),
    /// The object is being created, so transition rules do not run.
    Creating,
    /// An expression or keyword that is not understood has this result. An error is neither result.
    Opaque {
        text: Rc<str>,
        result: bool,
    },
}

impl Fact {
    /// Returns the wire names that lead to the field that the fact is about.
    pub fn path(&self) -> Option<&[String]> {
        match self {
            Self::Present(field) | Self::Null(field) | Self::Equals(field, _) | Self::EqualsFallback(field, _) => {
                Some(&field.path)
            }
            Self::Unchanged(path) => Some(path),
            Self::Ordered(..) | Self::Less(..) | Self::Creating | Self::Opaque { .. } => None,
        }
    }
}

/// One side of `<`.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Operand {
    Number(Number),
    Field(FieldRef),
    /// The `size` of a field.
    Size(FieldRef),
    /// Any other expression, by its canonical text.
    Expression(Rc<str>),
}

/// A field below `self` or `oldSelf`. The default is `self` itself.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) struct FieldRef {
    pub is_old: bool,
    /// The wire names that lead to the field.
    pub path: Rc<[String]>,
}

impl FieldRef {
    pub fn child(&self, name: &str) -> Self {
        Self { is_old: self.is_old, path: self.path.iter().cloned().chain([name.to_owned()]).collect() }
    }

    /// Returns what `has()` tests: the field and its parents are present and not null.
    pub(super) fn is_set(&self) -> Formula<Fact> {
        self.is_set_up_to(self.path.len())
    }

    /// Returns the same as [`Self::is_set`] for the first `depth` names of the path.
    pub(super) fn is_set_up_to(&self, depth: usize) -> Formula<Fact> {
        Formula::all((1..=depth).flat_map(|depth| {
            let path = if depth == self.path.len() { self.path.clone() } else { self.path[..depth].into() };
            let field = Self { is_old: self.is_old, path };
            [Formula::Atom(Fact::Present(field.clone())), !Formula::Atom(Fact::Null(field))]
        }))
    }
}
