//! A diagnostic as text for people, as JSON, and as a GitHub Actions annotation.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Element, Group, Renderer, Snippet};
use crdsmith_schemas::Origin;
use serde_json::{Value, json};

use super::diagnostic::Diagnostic;
use super::row::Level;
use super::sources::Sources;
use crate::paths::{absolute, shown};

/// A longer line is not shown.
const MAX_LINE_BYTES: usize = 4096;

/// Renders a diagnostic in rustc's layout, with colours for `anstream` to keep or strip.
pub fn human(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let level = match diagnostic.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
        Level::Note => annotate_snippets::Level::NOTE,
    };
    let label = kind_and_path(diagnostic);
    let primary = excerpt(sources, diagnostic.origin, AnnotationKind::Primary, label.clone());
    let unshown_label = label.filter(|_| !matches!(primary, Some(Element::Cause(_))));
    let related = diagnostic.related.iter();
    let group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.name))
        .elements(primary)
        .elements(related.filter_map(|(at, label)| excerpt(sources, *at, AnnotationKind::Context, Some(label.clone()))))
        .elements(unshown_label.map(|label| annotate_snippets::Level::NOTE.message(label)))
        .elements(diagnostic.help.iter().map(|help| annotate_snippets::Level::HELP.message(help)));
    let mut text = Renderer::styled().render(&[group]) + "\n";
    for line in diagnostic.diff.iter().flat_map(|diff| diff.lines()) {
        let style = match line.as_bytes().first() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(text, "{style}{line}{style:#}");
    }
    text
}

/// Renders a diagnostic as an element of the JSON report.
pub fn json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let at = FileLocation::of(diagnostic.origin, sources);
    let related = diagnostic.related.iter().filter_map(|(origin, label)| {
        let at = FileLocation::of(*origin, sources)?;
        Some(json!({"file": at.file, "line": at.line, "column": at.column, "message": label}))
    });
    json!({
        "level": diagnostic.level.name(),
        "name": diagnostic.name,
        "message": diagnostic.message,
        "file": file_of(diagnostic, at.as_ref()),
        "line": at.as_ref().map(|at| at.line),
        "column": at.as_ref().map(|at| at.column),
        "kind": diagnostic.kind,
        "path": diagnostic.path,
        "help": diagnostic.help,
        "related": related.collect::<Vec<_>>(),
        "diff": diagnostic.diff,
    })
}

/// Renders a diagnostic as a workflow command of GitHub Actions.
pub fn github(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let at = FileLocation::of(diagnostic.origin, sources);
    let mut properties = Vec::new();
    if let Some(file) = file_of(diagnostic, at.as_ref()) {
        properties.push(format!("file={}", escape(&from_checkout(file)).replace(':', "%3A").replace(',', "%2C")));
    }
    if let Some(at) = at {
        properties.push(format!("line={},col={}", at.line, at.column));
    }
    properties.push(format!("title={}", diagnostic.name));

    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(kind_and_path(diagnostic));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines.extend(diagnostic.diff.clone());
    let command = if diagnostic.level == Level::Note { "notice" } else { diagnostic.level.name() };
    format!("::{command} {}::{}\n", properties.join(","), escape(&lines.join("\n")))
}

/// GitHub looks for a file from the root of the checkout, whatever the step's working folder.
fn from_checkout(file: String) -> String {
    let inside = || {
        let checkout = std::env::var_os("GITHUB_WORKSPACE")?;
        Some(absolute(file.as_ref()).strip_prefix(checkout).ok()?.display().to_string())
    };
    inside().unwrap_or(file)
}

struct FileLocation {
    file: String,
    line: usize,
    column: usize,
}

impl FileLocation {
    fn of(origin: Origin, sources: &Sources) -> Option<Self> {
        let source = sources.get(origin)?;
        let (line, column) = source.position(origin.bytes().start);
        Some(Self { file: shown(&source.path), line, column })
    }
}

fn file_of(diagnostic: &Diagnostic, at: Option<&FileLocation>) -> Option<String> {
    at.map(|at| at.file.clone()).or_else(|| diagnostic.file.as_deref().map(shown))
}

fn kind_and_path(diagnostic: &Diagnostic) -> Option<String> {
    match (&diagnostic.kind, &diagnostic.path) {
        (Some(kind), Some(path)) => Some(format!("in {kind}, at {path}")),
        (Some(kind), None) => Some(format!("in {kind}")),
        (None, Some(path)) => Some(format!("at {path}")),
        (None, None) => None,
    }
}

/// Underlines the first line of `origin`. For a very long line, as in minified JSON, it gives only the location.
fn excerpt(sources: &Sources, origin: Origin, kind: AnnotationKind, label: Option<String>) -> Option<Element<'static>> {
    let source = sources.get(origin)?;
    let (text, path) = (&source.text, shown(&source.path));
    let start = text.floor_char_boundary(origin.bytes().start);
    let (number, column) = source.position(start);
    let rest = text[start..text.floor_char_boundary(start + MAX_LINE_BYTES)].lines().next().unwrap_or_default();
    if column + rest.len() >= MAX_LINE_BYTES {
        return Some(annotate_snippets::Origin::path(path).line(number).char_column(column).into());
    }
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = &text[line_start..start + rest.len()];
    let end = line.floor_char_boundary(origin.bytes().end.max(start) - line_start);
    let underline = kind.span(start - line_start..end).label(label);
    Some(Snippet::source(line.to_owned()).path(path).line_start(number).annotation(underline).into())
}
