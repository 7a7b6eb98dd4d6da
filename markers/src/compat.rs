//! Released names of public items that have another name.

#[doc(hidden)]
pub use crate::table::MarkerDefinition as Entry;
#[doc(hidden)]
pub use crate::target::MarkerTarget as Place;
