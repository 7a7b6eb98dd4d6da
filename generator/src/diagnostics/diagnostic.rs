//! One error, warning or note.

use std::path::{Path, PathBuf};

use crdsmith_schemas::{Finding, Origin};

use super::row::Level;
use super::table::Code;
use crate::paths::shown;

/// An error, a warning or a note. It dereferences to its [`Details`], and is boxed to keep a `Result` small.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
struct Contents {
    details: Details,
    /// The group and the name of its kind, where both are known. `[[allow]]` matches these.
    group_and_kind: Option<(String, String)>,
}

/// What a [`Diagnostic`] shows.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Details {
    pub level: Level,
    /// The finding's name, which `crdsmith explain` and `[[allow]]` take.
    pub name: &'static str,
    pub message: String,
    pub origin: Origin,
    /// The file that the diagnostic is about, if it has no origin.
    pub file: Option<PathBuf>,
    /// The kind that the diagnostic is about.
    pub kind: Option<String>,
    /// The field path, such as `spec.members[*].name`.
    pub path: Option<String>,
    /// Other source locations that are involved, each with a label.
    pub related: Vec<(Origin, String)>,
    /// The ways out.
    pub help: Vec<String>,
    /// A unified diff.
    pub diff: Option<String>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0.details
    }
}

impl Diagnostic {
    /// Makes a diagnostic at the level that the table gives `code`.
    pub(crate) fn of(code: Code, message: impl Into<String>) -> Self {
        Self::with_name(code.row().level, code.name(), message.into())
    }

    /// Makes a diagnostic under the name of another one, or of a finding of `crdsmith-schemas`.
    pub(crate) fn with_name(level: Level, name: &'static str, message: String) -> Self {
        let details = Details {
            level,
            name,
            message,
            origin: Origin::default(),
            file: None,
            kind: None,
            path: None,
            related: Vec::new(),
            help: Vec::new(),
            diff: None,
        };
        Self(Box::new(Contents { details, group_and_kind: None }))
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.name == code.name()
    }

    /// Returns whether the diagnostic is about a kind. The group counts only if both sides have one.
    pub(super) fn is_of_kind(&self, group: Option<&str>, kind: &str) -> bool {
        let is_shown = self.kind.as_deref() == Some(kind);
        match &self.0.group_and_kind {
            Some((own_group, own_kind)) => (is_shown || own_kind == kind) && group.is_none_or(|name| name == own_group),
            None => is_shown,
        }
    }

    /// Reports a failure to `verb` a file.
    pub fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let diagnostic = Self::of(Code::Io, format!("cannot {verb} {}: {error}", shown(path))).in_file(path);
        match error.kind() {
            std::io::ErrorKind::InvalidData => diagnostic.help("save the file as UTF-8"),
            _ => diagnostic,
        }
    }

    /// Changes the level to another that the table gives the finding.
    #[must_use]
    pub fn level(mut self, level: Level) -> Self {
        self.0.details.level = level;
        self
    }

    #[must_use]
    pub fn at(mut self, origin: Origin) -> Self {
        self.0.details.origin = origin;
        self
    }

    /// Sets the origin, unless there is one.
    #[must_use]
    pub fn or_at(self, origin: Origin) -> Self {
        if self.origin.is_known() { self } else { self.at(origin) }
    }

    /// Points to what needed the part that failed: as the origin if there is none, and else as a related location.
    #[must_use]
    pub fn needed_at(self, origin: Origin, label: &str) -> Self {
        if self.origin.is_known() { self.related(origin, label) } else { self.at(origin) }
    }

    #[must_use]
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.details.file = Some(file.into());
        self
    }

    /// Sets the text that names the kind in messages.
    #[must_use]
    pub fn of_kind(mut self, kind: impl Into<String>) -> Self {
        self.0.details.kind = Some(kind.into());
        self
    }

    /// Sets the kind with its group, so that `[[allow]]` can tell it from a kind of the same name in another group.
    /// A later [`Self::of_kind`] changes only what messages show.
    #[must_use]
    pub(crate) fn of_kind_in(mut self, group: &str, kind: &str) -> Self {
        self.0.group_and_kind = Some((group.to_owned(), kind.to_owned()));
        self.of_kind(kind)
    }

    #[must_use]
    pub fn on_path(mut self, path: impl Into<String>) -> Self {
        self.0.details.path = Some(path.into()).filter(|path| !path.is_empty());
        self
    }

    #[must_use]
    pub fn related(mut self, origin: Origin, label: impl Into<String>) -> Self {
        self.0.details.related.push((origin, label.into()));
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.details.help.push(help.into());
        self
    }

    /// Adds "did you mean" if a candidate is close to `word`.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match crdsmith_schemas::suggest::closest(word, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    #[must_use]
    pub fn with_diff(mut self, diff: String) -> Self {
        self.0.details.diff = Some(diff);
        self
    }
}

impl From<Finding> for Diagnostic {
    fn from(finding: Finding) -> Self {
        let level = if finding.is_error() { Level::Error } else { Level::Warning };
        let diagnostic = Self::with_name(level, finding.name, finding.message).at(finding.origin).on_path(finding.path);
        finding.help.into_iter().fold(diagnostic, Self::help)
    }
}
