//! Manifest files and folders, and the CRDs and objects in them.

mod crds;
mod documents;
mod files;
mod kinds;
mod kustomize;
mod markdown;
mod near_crd;
mod not_manifests;
mod objects;
mod own_output;
mod repository;

pub use self::crds::{crds_in, decode_crds, read_crd_objects, read_crds};
pub use self::documents::Documents;
pub use self::files::{EXTENSIONS, STANDARD_INPUT, files, is_lfs_pointer, objects_in, read_all};
pub use self::kinds::{Kinds, group_of, used_by};
pub use self::not_manifests::SkipReason;
pub use self::objects::Objects;
pub use self::own_output::OwnOutput;
pub use self::repository::Exclusions;
