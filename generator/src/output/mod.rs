//! The only code that writes generated files to disk, or compares them with the disk.

mod described;
mod drift;
mod owned_dir;
mod ownership;
mod plan;
mod sharing;
mod write;

pub use self::owned_dir::OwnedDir;
pub(crate) use self::ownership::{Ownership, kept_files};
pub use self::plan::{Change, Plan, Present};
use crate::model::Folder;

/// Ends the name of a file that is not yet in its place. One that a killed run left behind is an orphan.
const STAGED_SUFFIX: &str = ".crdsmith-new";

/// The files of a run, and the folders in which earlier runs may have left theirs.
#[derive(Debug, Default)]
pub struct Outputs {
    pub folders: Vec<Folder>,
    pub territories: Vec<OwnedDir>,
}
