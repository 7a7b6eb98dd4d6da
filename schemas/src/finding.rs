//! What the checks report.

use crate::Origin;
use crate::finding_names::BREAKAGES;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Severity {
    /// The server accepts it, but something breaks later.
    Warning,
    /// The server refuses it.
    Error,
}

/// One thing wrong with a CRD or an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// A stable kebab-case name, by which a warning can be allowed.
    pub name: &'static str,
    pub severity: Severity,
    /// The place in the object, such as `spec.members[*].name`. Empty for the whole.
    pub path: String,
    pub message: String,
    /// The way out.
    pub help: Option<String>,
    pub origin: Origin,
}

impl Finding {
    pub fn error(name: &'static str, origin: Origin, message: impl Into<String>) -> Self {
        Self { name, severity: Severity::Error, path: String::new(), message: message.into(), help: None, origin }
    }

    pub fn warning(name: &'static str, origin: Origin, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(name, origin, message) }
    }

    /// Points the finding at `origin`, if that is known.
    #[must_use]
    pub fn declared_at(self, origin: Origin) -> Self {
        Self { origin: origin.or(self.origin), ..self }
    }

    #[must_use]
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether this warning is of something that stops working, rather than advice.
    pub fn breaks(&self) -> bool {
        self.severity == Severity::Warning && BREAKAGES.contains(&self.name)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
