//! What the table of findings says about one finding.

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Level {
    /// Information, which never changes the exit status.
    Note,
    /// A likely mistake, which changes the exit status only with `--deny-warnings`.
    Warning,
    /// A mistake that fails the command.
    Error,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// The part of a run that reports a finding. An `[[allow]]` entry is called unused only after its stage has run.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Stage {
    /// Reading the settings and the input, and every pass up to the final CRDs.
    Build,
    /// The advice that only `generate` gives during a build.
    Advice,
    /// The API server's checks of the CRDs, with their warnings.
    CrdChecks,
    RustOutput,
    TerraformOutput,
    /// Work on what the command line names, such as objects or an old commit. The next run may name something else,
    /// so no run completes this stage.
    Command,
}

#[derive(Debug)]
pub(crate) struct FindingRow {
    /// The kebab-case name that messages show in brackets. A released name never changes.
    pub name: &'static str,
    pub level: Level,
    /// Each other level at which it is reported, with a clause that says when.
    pub other_levels: &'static [(Level, &'static str)],
    pub stage: Stage,
    pub explanation: &'static str,
    /// The way out, worded as a `help:` line.
    pub help: &'static str,
}

impl FindingRow {
    /// Returns whether the finding is ever a warning or a note, which is all that `[[allow]]` silences.
    pub fn can_be_allowed(&self) -> bool {
        self.level != Level::Error || !self.other_levels.is_empty()
    }
}
