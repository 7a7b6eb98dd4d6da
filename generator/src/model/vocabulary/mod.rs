//! The types that the declared form and the wire form share. Nothing here uses either form.

mod constraints;
mod count;
mod gate;
mod implied;
mod merge;
mod raw_keywords;
mod resource;
mod scalar;
mod terraform;

pub use constraints::{Bound, Constraints, GatedRule, Immutability, Immutable};
pub use count::Count;
pub use crdsmith_markers::PERCENT_PATTERN;
pub use gate::Gate;
pub use implied::QUANTITY_PATTERN;
pub use raw_keywords::lay_over;
pub use resource::Resource;
pub use scalar::{Float, Integer, Scalar};
pub use terraform::TerraformOptions;
