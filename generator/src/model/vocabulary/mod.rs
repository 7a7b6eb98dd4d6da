//! The types that the declared form and the wire form share. Nothing here uses either form.

mod constraints;
mod count;
mod deprecation;
mod gate;
mod implied;
mod merge;
mod raw_keywords;
mod resource;
mod scalar;
mod terraform;

pub(crate) use constraints::compare_numbers;
pub use constraints::{Bound, Constraints, GatedRule, Immutability, Immutable};
pub use count::Count;
pub use crdsmith_markers::PERCENT_PATTERN;
#[doc(hidden)]
pub use deprecation::Deprecations;
pub use gate::Gate;
pub use implied::QUANTITY_PATTERN;
pub use raw_keywords::lay_over;
pub use resource::Resource;
pub use scalar::{Float, Integer, Scalar};
pub use terraform::TerraformOptions;
