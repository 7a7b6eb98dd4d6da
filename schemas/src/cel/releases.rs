//! The first release of Kubernetes that accepts each part of CEL in a new rule.
//!
//! That is one after the release that added the part, so that a cluster can be rolled back.

use super::problem::{Problem, Span};
use crate::Release;
use crate::finding_names::CEL_TOO_NEW;

pub(super) const ALWAYS: Release = Release(0);
pub(super) const OPTIONALS: Release = Release(29);
pub(super) const MIXED_NUMBERS: Release = Release(29);
pub(super) const QUANTITIES: Release = Release(29);
pub(super) const SETS: Release = Release(30);
pub(super) const FORMATTING: Release = Release(30);
pub(super) const NETWORKS: Release = Release(31);
pub(super) const NAMED_FORMATS: Release = Release(32);
pub(super) const BARE_RESERVED_NAMES: Release = Release(32);
pub(super) const TWO_VARIABLES: Release = Release(33);
pub(super) const OPTIONAL_LISTS: Release = Release(33);
pub(super) const VERSIONS: Release = Release(34);
pub(super) const LIST_EXTENSIONS: Release = Release(35);

pub(super) fn available(what: &str, since: Release, release: Release, span: &Span) -> Result<(), Problem> {
    if since <= release {
        return Ok(());
    }
    let message = format!("Kubernetes {release} does not accept {what} in a new rule");
    Err(Problem::new(CEL_TOO_NEW, span, message)
        .help(Some(format!("avoid it, or raise the oldest Kubernetes that you support to {since}"))))
}
