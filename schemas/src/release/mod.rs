//! Releases of Kubernetes.

pub mod changes;
mod range;
mod server;

use std::fmt;
use std::str::FromStr;

pub use self::range::Releases;
pub(crate) use self::server::Server;

/// A minor release of Kubernetes: `Release(34)` is 1.34.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Release(
    /// The minor version.
    pub u32,
);

impl Release {
    /// The oldest release that this crate models.
    pub const OLDEST: Self = changes::OLDEST;
    /// The newest release that this crate models.
    pub const NEWEST: Self = changes::NEWEST;

    /// Returns whether this crate knows how the release behaves. Any other is taken to behave as the nearest that it
    /// knows, apart from the CEL functions that an older one lacks.
    pub fn is_modelled(self) -> bool {
        (Self::OLDEST..=Self::NEWEST).contains(&self)
    }
}

impl Default for Release {
    /// Returns 1.34.
    fn default() -> Self {
        Self(34)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl FromStr for Release {
    type Err = String;

    /// Parses `1.34`, `v1.34` or `1.34.3`.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<u32>, _> = text.strip_prefix('v').unwrap_or(text).split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok([1, minor] | [1, minor, _]) => Ok(Self(*minor)),
            _ => Err(format!("`{text}` is not a Kubernetes release; write it like \"{}\"", Self::default())),
        }
    }
}
