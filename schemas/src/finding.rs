//! What the checks report.

use crate::Origin;
use crate::finding_names::BREAKAGES;

/// Whether a finding makes the server refuse its input.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Severity {
    /// The server accepts the input, but it is probably a mistake. See also [`Finding::breaks`].
    Warning,
    /// The server refuses the input.
    Error,
}

/// An error or a warning on a CRD or an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// A stable kebab-case name, such as `unknown-field`.
    pub name: &'static str,
    /// Whether this is an error or a warning.
    pub severity: Severity,
    /// The field path, such as `spec.members[*].name`. It is empty for the whole CRD or object.
    pub path: String,
    /// The description of what is wrong. For an object it is mostly in the server's own words.
    pub message: String,
    /// A suggestion for a fix.
    pub help: Option<String>,
    /// The position in the source that the finding is about, if that is known.
    pub origin: Origin,
}

impl Finding {
    /// Makes an error with no path and no help.
    pub fn error(name: &'static str, origin: Origin, message: impl Into<String>) -> Self {
        Self { name, severity: Severity::Error, path: String::new(), message: message.into(), help: None, origin }
    }

    /// Makes a warning with no path and no help.
    pub fn warning(name: &'static str, origin: Origin, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(name, origin, message) }
    }

    /// Sets the origin, unless `origin` is unknown.
    #[must_use]
    pub fn declared_at(self, origin: Origin) -> Self {
        Self { origin: origin.or(self.origin), ..self }
    }

    /// Sets the field path.
    #[must_use]
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// Sets the suggestion for a fix.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Returns whether this is a warning of something that does not work, as opposed to advice.
    pub fn breaks(&self) -> bool {
        self.severity == Severity::Warning && BREAKAGES.contains(&self.name)
    }

    /// Returns whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
