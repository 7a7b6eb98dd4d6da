//! Manifest files and folders, and the CRDs and objects in them.

mod crds;
mod files;
mod kinds;
mod markdown;
mod objects;

pub use self::crds::{crds_in, decode_crds, read_crd_objects, read_crds};
pub use self::files::{EXTENSIONS, files, objects_in, read_all};
pub use self::kinds::{group_of, used_by};
pub use self::objects::Objects;
