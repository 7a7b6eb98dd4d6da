//! Models the constants, functions and methods of std and of the known libraries.
//!
//! The `method` function of each kind of value returns `None` for a method that it does not model.

mod constants;
mod functions;
mod lists;
mod maps;
mod methods;
mod numbers;
mod options;
pub mod schemas;
mod strings;

pub use constants::constant;
pub use functions::LibraryFunctions;
pub use methods::Methods;

use super::value::Value;
use crate::input::rust::types::Ty;

/// A method call without its receiver.
#[derive(Clone, Copy)]
pub struct MethodCall<'c> {
    name: &'c str,
    /// The first argument of the turbofish, as in `parse::<T>()`.
    target: &'c Ty,
    arguments: &'c [Value],
}
