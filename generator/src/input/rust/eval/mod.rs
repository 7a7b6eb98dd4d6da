//! An interpreter for the Rust in defaults, attributes and schema functions.
//!
//! It gives the value that the compiled program would, or an error at the expression that it does not model. A function
//! is first checked, which infers its types as rustc does, and then run. Each module uses those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `typing` | Exact types, inference, and the search for an `impl` |
//! | `tree`, `template` | A checked function, and its format strings |
//! | `value`, `integer` | Values, which never change, and the places that hold them |
//! | `runtime` | The traits of std and serde, on values |
//! | `library` | The functions of std and of the known libraries, each with its signature |
//! | `checker` | From syntax to a tree |
//! | `machine` | From a tree to a value |
//! | `evaluation` | What the rest of the reader calls |

mod budget;
mod checker;
mod error;
mod evaluation;
mod integer;
mod library;
mod machine;
mod runtime;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod typing;
mod value;

pub use evaluation::{DefaultValue, Evaluation, WrittenSchema, integer_constant};
pub use runtime::WITHOUT_KEY;
pub use value::{OPEN_KEY, SPLICE_KEY};
