//! Converts objects between the versions of an API.

mod annotation;
#[doc(hidden)]
pub mod carry;
mod code;
mod converter;
mod engine;
mod json;
mod loss;
mod partial;
#[doc(hidden)]
pub mod plan;
mod restore;
mod review;
mod step;
#[cfg(test)]
mod tests;
mod traits;

pub use converter::{ConversionError, Converter};
#[doc(hidden)]
pub use step::KindConversion;
pub use traits::{Converted, ConvertsFrom};
