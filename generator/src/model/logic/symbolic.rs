//! The value of a CEL expression for any object, in terms of facts about that object.

use std::rc::Rc;

use crdsmith_schemas::cel::syntax::{Expr, Kind, Selection, Yield};
use serde_json::Value;

use super::cel_text::canonical_text;
use super::fact::{Fact, FieldRef};
use super::formula::Formula;
use super::predicate::Predicate;

/// What is known of the value of an expression.
#[derive(Clone)]
pub(super) enum Symbolic<'a> {
    /// A boolean, an integer or a string.
    Constant(Value),
    Bool(Predicate),
    /// The value of a field, or an optional of it. It is an error unless the first `required` names of its path are set.
    Field {
        field: FieldRef,
        required: usize,
        is_optional: bool,
    },
    /// An integer, which is an error unless `succeeds` holds.
    Sum {
        sum: Sum,
        succeeds: Formula<Fact>,
    },
    /// A list, which is an error unless `succeeds` holds.
    List {
        items: Vec<ListItem<'a>>,
        succeeds: Formula<Fact>,
    },
    /// `condition ? then : otherwise`
    IfElse(Predicate, Box<[Self; 2]>),
    /// A constant argument of `orValue`, with its canonical text.
    Fallback(Rc<str>, Box<Self>),
    /// An expression that is not understood. It is an error unless `needs` holds, and may be one even then.
    Opaque {
        expr: &'a Expr,
        needs: Formula<Fact>,
    },
}

/// An integer: `offset`, plus one for each formula of `ones` that holds.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub offset: i64,
    pub ones: Vec<Formula<Fact>>,
}

#[derive(Clone)]
pub(super) struct ListItem<'a> {
    /// The condition under which `filter` has kept the item.
    pub is_kept: Formula<Fact>,
    pub value: Symbolic<'a>,
}

impl Symbolic<'_> {
    /// Returns the condition under which the expression is not an error.
    pub fn succeeds(&self) -> Formula<Fact> {
        match self {
            Self::Constant(_) => Formula::TRUE,
            Self::Bool(predicate) => predicate.succeeds(),
            Self::Field { field, required, .. } => field.is_set_up_to(*required),
            Self::Sum { succeeds, .. } | Self::List { succeeds, .. } => succeeds.clone(),
            Self::IfElse(condition, branches) => condition.branch(branches[0].succeeds(), branches[1].succeeds()),
            Self::Fallback(_, value) => value.succeeds(),
            Self::Opaque { expr, needs } => match &expr.kind {
                Kind::Literal(_) => Formula::TRUE,
                Kind::Map(entries) if entries.is_empty() => Formula::TRUE,
                // For a value that is no boolean, the two results together only stand for "not an error".
                _ => Formula::all([needs.clone(), opaque_predicate(expr).succeeds()]),
            },
        }
    }

    /// Returns a condition without which the expression is an error. For an opaque one, that is cheaper than
    /// [`Self::succeeds`].
    pub fn needs(&self) -> Formula<Fact> {
        match self {
            Self::Opaque { needs, .. } => needs.clone(),
            known => known.succeeds(),
        }
    }

    /// Returns whether the form of the expression shows that it is a boolean.
    pub fn is_boolean(&self) -> bool {
        match self {
            Self::Bool(_) | Self::Constant(Value::Bool(_)) => true,
            Self::Opaque { expr, .. } => match &expr.kind {
                Kind::Call(call) => ["==", "!=", "<", "<=", ">", ">=", "in", "hasValue"].contains(&call.name.as_str()),
                Kind::Loop(each) => matches!(each.yields, Yield::All | Yield::Exists | Yield::ExistsOne),
                Kind::Select(_, _, selection) => *selection == Selection::Presence,
                _ => false,
            },
            _ => false,
        }
    }

    /// Returns `None` if the value is known not to be a boolean.
    pub fn into_predicate(self) -> Option<Predicate> {
        match self {
            Self::Constant(value) => value.as_bool().map(Predicate::constant),
            Self::Bool(predicate) => Some(predicate),
            Self::Field { field, required, is_optional: false } => {
                let equals = |value: bool| Formula::Atom(Fact::Equals(field.clone(), value.into()));
                Some(Predicate::new(equals(true), equals(false)).only_if(field.is_set_up_to(required)))
            }
            Self::IfElse(condition, branches) => {
                let [then, otherwise] = *branches;
                Some(condition.if_else(then.into_predicate()?, otherwise.into_predicate()?))
            }
            Self::Fallback(_, value) => value.into_predicate(),
            Self::Opaque { expr, needs } => Some(opaque_predicate(expr).only_if(needs)),
            Self::Field { .. } | Self::Sum { .. } | Self::List { .. } => None,
        }
    }

    /// Returns a measure of the work that it takes to copy the value or to convert it.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Constant(value) => value.as_str().map_or(0, |text| text.len() / BYTES_PER_STEP),
            Self::Bool(predicate) => predicate.size(),
            Self::Field { field, .. } => 3 * field.path.len(),
            Self::Sum { sum, succeeds } => succeeds.size() + sum.ones.iter().map(Formula::size).sum::<usize>(),
            Self::List { items, succeeds } => {
                succeeds.size() + items.iter().map(|item| item.is_kept.size() + item.value.size()).sum::<usize>()
            }
            Self::IfElse(condition, branches) => condition.size() + branches[0].size() + branches[1].size(),
            Self::Fallback(_, value) => value.size(),
            Self::Opaque { expr, needs } => expr.span.len() / BYTES_PER_STEP + needs.size(),
        }
    }
}

/// Copying this much text takes about as long as copying one node of a formula.
const BYTES_PER_STEP: usize = 16;

fn opaque_predicate(expr: &Expr) -> Predicate {
    let text = canonical_text(expr);
    let has_result = |result| Formula::Atom(Fact::Opaque { text: text.clone(), result });
    Predicate::new(has_result(true), has_result(false))
}
