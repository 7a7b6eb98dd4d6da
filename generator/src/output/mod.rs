//! The only code that writes generated files to disk, or compares them with the disk.

mod drift;
mod orphans;
mod plan;
mod write;

pub use orphans::Territory;
pub use plan::{Change, Plan, Present};

use crate::model::{File, Folder, Owner, is_generated};
