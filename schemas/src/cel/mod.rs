//! Compiles CEL rules, estimates their cost and runs them, as the server does.
//!
//! `syntax` parses a rule and `checker` types it against a `shape` of the schema. `cost` estimates the typed tree and
//! `eval` runs it on a `value`. All three take their functions from the one table in `library`.

mod call_cost;
mod check;
mod checker;
mod cost;
mod eval;
mod field_path;
mod int_or_string;
mod library;
mod limits;
mod names;
mod problem;
mod rule_fields;
mod rules;
mod set_comparison;
mod shape;
pub mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod value;

pub(crate) use check::check_within;
pub use check::{RuleFinding, RuleLocation, check, check_by_rule, check_by_rule_on};
pub use names::{escape, unescape};
pub(crate) use rules::{RuleTree, check_default_within};
pub use rules::{Rules, check_default};
#[doc(hidden)]
pub use shape::is_parsed_string;
pub use syntax::canonical;
pub(crate) use value::quantity_error;

pub use crate::finding_names::CEL_TOTAL_COST as TOTAL_COST;
