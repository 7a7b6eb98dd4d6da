//! What CEL rules and junctors mean.
//!
//! `cel` and `junctors` read them as a [`Formula`] over [`Fact`]s, and the [`Solver`] compares formulas. The `idioms`
//! pass asks whether a rule is equivalent to a marker, and `diff` whether the old rules imply a new one. Lowering goes
//! the other way, and writes a formula as a rule or a junctor.

mod cel;
mod cel_text;
mod comparison;
mod fact;
mod formula;
mod immutability;
mod junctors;
mod order;
mod predicate;
mod solver;
mod symbolic;

pub(crate) use cel::{conjuncts, read_expression, read_rule};
pub(crate) use fact::{Fact, FieldRef, Operand};
pub(crate) use formula::Formula;
pub(crate) use immutability::{RefusedUpdates, restricted_field};
pub(crate) use junctors::{empty_string_or_array, read_junctors, read_subschema};
pub(crate) use order::axioms;
pub(crate) use solver::Solver;

#[cfg(test)]
mod tests;
