//! Runs a check for a range of releases, without running it for each.

use std::cell::Cell;

use super::{Release, Releases};

/// The release that a check imitates.
///
/// It notes the changes that the check asks about. No release before the next of those can answer otherwise, so ask
/// only where a change matters. For a change that alters no verdict, compare with `release` itself.
pub(crate) struct Server {
    pub release: Release,
    next_change: Cell<Option<Release>>,
}

impl Server {
    pub fn new(release: Release) -> Self {
        Self { release, next_change: Cell::new(None) }
    }

    /// Returns whether this release has a row of [`super::changes`].
    pub fn has(&self, change: Release) -> bool {
        if self.release < change && self.next_change.get().is_none_or(|next| change < next) {
            self.next_change.set(Some(change));
        }
        self.release >= change
    }

    /// Has the check run for the next release too, where it is not known which change matters.
    pub fn ask_next(&self) {
        self.has(Release(self.release.0.saturating_add(1)));
    }
}

impl Releases {
    /// Splits the range where `check` may give another result, and yields each part with its result.
    pub(crate) fn results<T>(self, mut check: impl FnMut(&Server) -> T) -> impl Iterator<Item = (Self, T)> {
        let mut next = Some(self.oldest);
        std::iter::from_fn(move || {
            let server = Server::new(next?);
            let result = check(&server);
            next = server.next_change.get().filter(|change| *change <= self.newest);
            let newest = next.map_or(self.newest, |change| Release(change.0 - 1));
            Some((Self { oldest: server.release, newest }, result))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_runs_again_only_at_the_changes_that_it_asked_about() {
        let check = |server: &Server| server.has(Release(32)) && !server.has(Release(37));
        let parts = |releases: Releases| {
            Vec::from_iter(releases.results(check).map(|(part, result)| format!("{part}: {result}")))
        };
        let all = Releases { oldest: Release(30), newest: Release(38) };
        assert_eq!(parts(all), ["1.30 and 1.31: false", "1.32 to 1.36: true", "1.37 and 1.38: false"]);
        assert_eq!(parts(Release(33).into()), ["1.33: true"]);
    }
}
