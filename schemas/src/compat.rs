//! The old paths of public items that moved or were renamed. Nothing in this crate uses them.

use crate::Origin;
use crate::manifest::Node;

#[doc(hidden)]
pub mod suggest {
    pub use crdsmith_markers::suggest::{closest, did_you_mean};
}

#[doc(hidden)]
impl Node {
    pub fn place(&self) -> Origin {
        self.value_origin()
    }
}
