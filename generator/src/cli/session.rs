//! What every command has: the files that it read, its diagnostics, and the way that they are reported.

use std::cell::{Cell, RefCell};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, Value, json};

use crate::diagnostics::{Diagnostic, Diagnostics, Failed, Level, Sources, render};
use crate::input::cargo::Flags;
use crate::input::project::Project;

#[derive(Clone, Copy, Debug, Eq, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Messages like rustc's, on standard error
    Human,
    /// One JSON object, on standard output
    Json,
    /// Annotations for GitHub Actions on standard output, beside the messages
    Github,
}

pub struct Session {
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    pub format: Format,
    denies_warnings: bool,
    summary: RefCell<Vec<String>>,
    details: RefCell<Map<String, Value>>,
    has_printed: Cell<bool>,
}

impl Session {
    pub fn new(format: Format, denies_warnings: bool) -> Self {
        Self {
            sources: Sources::default(),
            diagnostics: Diagnostics::default(),
            format,
            denies_warnings,
            summary: RefCell::default(),
            details: RefCell::default(),
            has_printed: Cell::new(false),
        }
    }

    /// Opens a project that this version of crdsmith may work on.
    pub fn open(&self, paths: &[PathBuf], flags: &Flags) -> Result<Project, Failed> {
        let project = Project::open(paths, flags, &self.sources, &self.diagnostics)?;
        project.config.require_version().map_err(|error| self.diagnostics.fail(error))?;
        Ok(project)
    }

    /// Adds a line to the summary that follows the diagnostics.
    pub fn say(&self, line: impl Into<String>) {
        self.summary.borrow_mut().push(line.into());
    }

    /// Adds a member to the JSON report.
    pub fn record(&self, key: &str, value: impl Into<Value>) {
        self.details.borrow_mut().insert(key.to_owned(), value.into());
    }

    /// Writes the command's own product to standard output. The report then goes to standard error.
    pub fn print(&self, text: &str) -> Result<(), Failed> {
        self.has_printed.set(true);
        write_to(std::io::stdout(), text)
            .map_err(|error| self.diagnostics.fail(Diagnostic::io("write", "standard output".as_ref(), &error)))
    }

    /// Writes the report, and returns the exit status.
    pub fn finish(self, result: Result<(), Failed>) -> ExitCode {
        self.diagnostics.report_unused_filters();
        let denied = if self.denies_warnings { self.diagnostics.count(Level::Warning) } else { 0 };
        if denied > 0 && result.is_ok() {
            self.say(format!("Found {}, which `--deny-warnings` turns into a failure", count(denied, "warning")));
        }
        let (outcome, code) = match result {
            Err(Failed) => ("failed", 2),
            Ok(()) if self.diagnostics.has_errors() || denied > 0 => ("findings", 1),
            Ok(()) => ("ok", 0),
        };
        let diagnostics = self.diagnostics.take();
        let report = match self.format {
            Format::Json => self.json(outcome, &diagnostics),
            Format::Human | Format::Github => {
                let messages: String =
                    diagnostics.iter().map(|diagnostic| render::human(diagnostic, &self.sources) + "\n").collect();
                let _ = write_to(anstream::stderr(), &messages);
                let annotated = diagnostics.iter().filter(|_| self.format == Format::Github);
                let annotations = annotated.map(|diagnostic| render::github(diagnostic, &self.sources));
                annotations.chain(self.summary.take().into_iter().map(|line| line + "\n")).collect()
            }
        };
        let written = match self.has_printed.get() {
            true => write_to(std::io::stderr(), &report),
            false => write_to(std::io::stdout(), &report),
        };
        ExitCode::from(if written.is_ok() { code } else { 2 })
    }

    fn json(&self, outcome: &str, diagnostics: &[Diagnostic]) -> String {
        let diagnostics: Vec<Value> =
            diagnostics.iter().map(|diagnostic| render::json(diagnostic, &self.sources)).collect();
        let mut report = json!({"outcome": outcome, "diagnostics": diagnostics, "summary": self.summary.take()});
        for (key, value) in self.details.take() {
            report[key] = value;
        }
        format!("{report:#}\n")
    }
}

/// A reader that has gone away, as `head` does, is no error.
fn write_to(mut stream: impl Write, text: &str) -> std::io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Puts a number before a noun: "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
