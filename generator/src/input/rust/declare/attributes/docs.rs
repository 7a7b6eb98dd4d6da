//! Reads doc comments.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use super::rustdoc::without_rustdoc;
use crate::diagnostics::{Diagnostic, Level};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::declare::values::Values;
use crate::input::rust::names::{Namespace, SimplePath};
use crate::input::rust::syntax::named;

pub struct Docs {
    /// Markdown, without the title and without what only rustdoc understands.
    pub text: String,
    /// As in schemars, a heading on the first line is the title.
    pub title: Option<String>,
}

impl Docs {
    pub fn read(attrs: &[Attribute], values: Values<'_>, reporter: &Reporter<'_>) -> Self {
        let is_item = |name: &str| {
            let resolves = |namespace| {
                values.types.program.resolve(values.scope.module, &SimplePath::parse(name), namespace).is_ok()
            };
            name.starts_with(char::is_uppercase)
                && (name == "Self" || resolves(Namespace::Types) || resolves(Namespace::Values))
        };
        let text = comment_text(attrs, values, reporter);
        let text = if text.contains(['[', '#']) { without_rustdoc(&text, &is_item) } else { text };
        match text.lines().next().filter(|line| line.trim_start_matches('#').starts_with(' ')) {
            Some(heading) => Self {
                text: text[heading.len()..].trim_start().to_owned(),
                title: Some(heading.trim_start_matches('#').trim().to_owned()),
            },
            None => Self { text, title: None },
        }
    }
}

/// Reads the docs in a core type. They are Kubernetes' own plain text, which k8s-openapi has escaped for rustdoc.
pub fn of_core_type(attrs: &[Attribute], values: Values<'_>, reporter: &Reporter<'_>) -> String {
    unescaped(&comment_text(attrs, values, reporter))
}

fn comment_text(attrs: &[Attribute], values: Values<'_>, reporter: &Reporter<'_>) -> String {
    let comments = named(attrs, "doc").filter_map(|attr| match &attr.meta {
        Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(text), .. }), .. }) => {
            Some(text.value())
        }
        Meta::NameValue(computed) => {
            let left_out = |error: Diagnostic| error.level(Level::Warning).help("this line of the docs is left out");
            reporter.ok(values.text(&computed.value).map_err(left_out))
        }
        _ => None,
    });
    unindented(&comments.map(|comment| without_stars(&comment)).collect::<Vec<_>>().join("\n"))
}

/// Removes the column of stars that a block comment may have.
fn without_stars(comment: &str) -> String {
    let rest = || comment.lines().skip(1).map(str::trim_start).filter(|line| !line.is_empty());
    if !comment.ends_with([' ', '\n']) || rest().next().is_none() || !rest().all(|line| line.starts_with('*')) {
        return comment.to_owned();
    }
    let lines = comment.lines().skip(1).map(|line| line.trim_start().strip_prefix('*').unwrap_or_default());
    comment.lines().take(1).chain(lines).collect::<Vec<_>>().join("\n")
}

fn unindented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines = text.lines().map(|line| line[common.min(indent(line))..].trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn unescaped(text: &str) -> String {
    let mut characters = text.chars().peekable();
    std::iter::from_fn(|| {
        let character = characters.next()?;
        Some(characters.next_if(|next| character == '\\' && "\\[]<>".contains(*next)).unwrap_or(character))
    })
    .collect()
}
