//! The names of API versions, such as `v1` and `v2beta1`.

use std::cmp::Reverse;

/// A name in Kubernetes' convention. Names compare in the order in which they are released.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct VersionName {
    pub major: u32,
    pub maturity: Maturity,
    pub minor: u32,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Maturity {
    Alpha,
    Beta,
    Stable,
}

impl VersionName {
    pub fn parse(name: &str) -> Option<Self> {
        let numbers = name.strip_prefix('v')?;
        let (maturity, (major, minor)) = match (numbers.split_once("alpha"), numbers.split_once("beta")) {
            (Some(alpha), _) => (Maturity::Alpha, alpha),
            (_, Some(beta)) => (Maturity::Beta, beta),
            _ => (Maturity::Stable, (numbers, "0")),
        };
        Some(Self { major: major.parse().ok()?, maturity, minor: minor.parse().ok()? })
    }
}

/// Returns a sort key for Kubernetes' version priority: GA, beta, alpha, then other names; within each, newest first.
pub(crate) fn version_priority(version: &str) -> impl Ord + use<> {
    (Reverse(VersionName::parse(version).map(|name| (name.maturity, name.major, name.minor))), version.to_owned())
}
