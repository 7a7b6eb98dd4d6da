use std::path::{Path, PathBuf};

use crdsmith_schemas::{Finding, Origin};

use crate::paths::shown;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Details {
    pub level: Level,
    /// Stable and kebab-case. `crdsmith.toml` allows warnings by it.
    pub name: &'static str,
    pub message: String,
    pub origin: Origin,
    /// The file that it is about, where there is no origin.
    pub file: Option<PathBuf>,
    /// The kind that it is about.
    pub kind: Option<String>,
    /// The place in an object, such as `spec.members[*].name`.
    pub path: Option<String>,
    /// Other places that take part, each with a label.
    pub related: Vec<(Origin, String)>,
    /// The ways out.
    pub help: Vec<String>,
    /// A unified diff.
    pub diff: Option<String>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn new(level: Level, name: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            level,
            name,
            message: message.into(),
            origin: Origin::default(),
            file: None,
            kind: None,
            path: None,
            related: Vec::new(),
            help: Vec::new(),
            diff: None,
        }))
    }

    pub fn error(name: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Error, name, message)
    }

    pub fn warning(name: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, name, message)
    }

    pub fn note(name: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Note, name, message)
    }

    /// A failure to `verb` a file.
    pub fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let diagnostic = Self::error("io", format!("cannot {verb} {}: {error}", shown(path))).in_file(path);
        match error.kind() {
            std::io::ErrorKind::InvalidData => diagnostic.help("save the file as UTF-8"),
            _ => diagnostic,
        }
    }

    #[must_use]
    pub fn level(mut self, level: Level) -> Self {
        self.0.level = level;
        self
    }

    #[must_use]
    pub fn at(mut self, origin: Origin) -> Self {
        self.0.origin = origin;
        self
    }

    /// Gives it a place, unless it has one.
    #[must_use]
    pub fn or_at(self, origin: Origin) -> Self {
        if self.origin.is_known() { self } else { self.at(origin) }
    }

    /// Points to what needed the part that failed: as the place if there is none, and else as a related one.
    #[must_use]
    pub fn needed_at(self, origin: Origin, label: &str) -> Self {
        if self.origin.is_known() { self.related(origin, label) } else { self.at(origin) }
    }

    #[must_use]
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    #[must_use]
    pub fn of_kind(mut self, kind: impl Into<String>) -> Self {
        self.0.kind = Some(kind.into());
        self
    }

    #[must_use]
    pub fn on_path(mut self, path: impl Into<String>) -> Self {
        self.0.path = Some(path.into()).filter(|path| !path.is_empty());
        self
    }

    #[must_use]
    pub fn related(mut self, origin: Origin, label: impl Into<String>) -> Self {
        self.0.related.push((origin, label.into()));
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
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
        self.0.diff = Some(diff);
        self
    }
}

impl From<Finding> for Diagnostic {
    fn from(finding: Finding) -> Self {
        let level = if finding.is_error() { Level::Error } else { Level::Warning };
        let diagnostic = Self::new(level, finding.name, finding.message).at(finding.origin).on_path(finding.path);
        finding.help.into_iter().fold(diagnostic, Self::help)
    }
}
