//! One field in three places: a cluster's spec, its status, and its members.

mod members;
pub mod v1alpha1;
pub mod v1alpha2;

pub use v1alpha2::*;

const VERSION_PATTERN: &str = r"^[0-9]+\.[0-9]+\.[0-9]+$";

fn default_replicas() -> i32 {
    3
}
