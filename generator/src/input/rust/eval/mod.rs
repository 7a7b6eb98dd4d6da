//! A small interpreter for the Rust in defaults, attributes and schema functions.
//!
//! The interpreter infers no types. A value that depends on one, such as `Default::default()` or `x.into()`, stays
//! pending until it meets a declared type. An expression that is not modelled is an error at that expression.
//!
//! Only `evaluation` walks syntax and binds variables. The other modules work on values, and use those above them:
//!
//! | Module | Models |
//! |---|---|
//! | `value`, `derived_schema`, `iteration` | Values, how they are copied, and the order of their items |
//! | `literals`, `operators` | Literals, arithmetic and casts |
//! | `formatter` | `Display` and format strings |
//! | `converter` | `Default`, `From`, `FromStr` and `PartialEq` |
//! | `serializer` | serde's `Serialize` |
//! | `library` | The functions and methods of std and of the known libraries |
//! | `fields`, `paths`, `macros` | Fields and indexing, what a path names, and macro calls |
//!
//! A module that has to run the user's code, such as an `impl Default` or a closure, calls an [`Interpreter`].

mod budget;
mod converter;
mod derived_schema;
mod error;
mod evaluation;
mod fields;
mod formatter;
mod interpreter;
mod iteration;
mod library;
mod literals;
mod macros;
mod operators;
mod paths;
mod serializer;
#[cfg(test)]
mod tests;
mod value;

pub use derived_schema::{OPEN_KEY, SPLICE_KEY};
pub use evaluation::{Evaluation, integer_constant};
pub use interpreter::Interpreter;
pub use value::Value;
