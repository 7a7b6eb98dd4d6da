//! A range of releases.

use std::fmt;

use super::Release;

/// The releases from `oldest` to `newest`, with both.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Releases {
    /// The first release of the range.
    pub oldest: Release,
    /// The last release of the range.
    pub newest: Release,
}

impl Releases {
    /// Returns the range of one release.
    pub fn only(release: Release) -> Self {
        Self { oldest: release, newest: release }
    }

    /// Returns `oldest` and each later release that is modelled. The newest stands for any release past it.
    pub fn since(oldest: Release) -> Self {
        Self { oldest: oldest.min(Release::NEWEST), newest: Release::NEWEST }
    }
}

impl From<Release> for Releases {
    fn from(release: Release) -> Self {
        Self::only(release)
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.newest.0.saturating_sub(self.oldest.0) {
            0 => write!(f, "{}", self.oldest),
            1 => write!(f, "{} and {}", self.oldest, self.newest),
            _ => write!(f, "{} to {}", self.oldest, self.newest),
        }
    }
}
