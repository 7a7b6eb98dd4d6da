//! How much one file may hold. Its size alone does not bound that: two bytes make a value, and an alias makes many.

use super::MAX_ALIAS_NODES;
use crate::finding_names::{TOO_MANY_ALIASES, TOO_MANY_FINDINGS, TOO_MANY_VALUES};
use crate::{Finding, Origin, WorkCounter};

/// How many values a file may hold.
pub const MAX_VALUES: usize = 2_000_000;
/// How many values a file that is read for its CRDs may hold. Each can become a schema, which is far larger.
pub const MAX_VALUES_WITH_CRDS: usize = 1_000_000;
/// A large file may hold one value for this many of its bytes, if that is more. Real CRDs take over twice as many.
const BYTES_PER_VALUE: usize = 16;
/// How many findings on its YAML a file may have.
const MAX_FINDINGS: usize = 10_000;

/// Counts what was read of one file. The texts inside a file, such as Markdown's code blocks, share one quota.
#[derive(Debug)]
pub struct Quota {
    values: WorkCounter,
    copies: WorkCounter,
    findings: WorkCounter,
}

impl Default for Quota {
    fn default() -> Self {
        Self::of(MAX_VALUES)
    }
}

impl Quota {
    pub fn of(max_values: usize) -> Self {
        Self {
            values: WorkCounter::new(max_values),
            copies: WorkCounter::new(MAX_ALIAS_NODES),
            findings: WorkCounter::new(MAX_FINDINGS),
        }
    }

    /// Makes the quota of a file of this many bytes.
    pub fn of_file(max_values: usize, bytes: usize) -> Self {
        Self::of(max_values.max(bytes / BYTES_PER_VALUE))
    }

    /// Returns whether a limit is exceeded. The text that exceeded it has the error, and later texts are not read.
    pub fn is_exceeded(&self) -> bool {
        self.excess(Origin::default()).is_some()
    }

    pub(super) fn count_values(&self, values: usize, at: Origin) -> Result<(), Box<Finding>> {
        self.count(&self.values, values, at)
    }

    pub(super) fn count_copies(&self, copies: usize, at: Origin) -> Result<(), Box<Finding>> {
        self.count(&self.copies, copies, at)
    }

    pub(super) fn count_finding(&self, at: Origin) -> Result<(), Box<Finding>> {
        self.count(&self.findings, 1, at)
    }

    fn count(&self, counter: &WorkCounter, more: usize, at: Origin) -> Result<(), Box<Finding>> {
        counter.spend(more);
        self.excess(at).map_or(Ok(()), |finding| Err(finding.into()))
    }

    fn excess(&self, at: Origin) -> Option<Finding> {
        if self.values.is_exhausted() {
            let message = format!("this file holds more than the limit of {} values", self.values.limit());
            Some(Finding::error(TOO_MANY_VALUES, at, message).help("split the file"))
        } else if self.copies.is_exhausted() {
            let message = format!("the aliases of this file expand to more than the limit of {MAX_ALIAS_NODES} values");
            Some(Finding::error(TOO_MANY_ALIASES, at, message).help("use fewer aliases inside anchors"))
        } else if self.findings.is_exhausted() {
            let message = format!("this file has more than {MAX_FINDINGS} findings, so the rest of it is not read");
            Some(Finding::error(TOO_MANY_FINDINGS, at, message).help("fix the findings above first"))
        } else {
            None
        }
    }
}
