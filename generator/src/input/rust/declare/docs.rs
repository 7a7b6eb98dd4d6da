//! Doc comments, without what only rustdoc understands.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use super::Declarer;
use super::markers::Notes;
use crate::diagnostics::{Diagnostic, Level};
use crate::input::rust::names::{Namespace, SimplePath};
use crate::input::rust::syntax::named;
use crate::input::rust::types::Scope;

impl Declarer<'_> {
    pub(super) fn read_docs(&self, attrs: &[Attribute], scope: &Scope, is_core: bool, notes: &mut Notes) {
        let comments = named(attrs, "doc").filter_map(|attr| match &attr.meta {
            Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(text), .. }), .. }) => {
                Some(text.value())
            }
            Meta::NameValue(computed) => {
                let left_out =
                    |error: Diagnostic| error.level(Level::Warning).help("this line of the docs is left out");
                self.or_report(self.text(&computed.value, scope).map_err(left_out))
            }
            _ => None,
        });
        let text = unindented(&comments.map(|comment| without_stars(&comment)).collect::<Vec<_>>().join("\n"));
        if is_core {
            notes.docs = unescaped(&text);
            return;
        }
        let is_item = |name: &str| {
            let resolves = |namespace| self.program.resolve(scope.module, &SimplePath::parse(name), namespace).is_ok();
            name.starts_with(char::is_uppercase)
                && (name == "Self" || resolves(Namespace::Types) || resolves(Namespace::Values))
        };
        notes.docs = if text.contains(['[', '#']) { without_rustdoc(&text, &is_item) } else { text };
        // As in schemars, a heading on the first line is the title.
        if let Some(heading) = notes.docs.lines().next().filter(|line| line.trim_start_matches('#').starts_with(' ')) {
            notes.markers.constraints.title = Some(heading.trim_start_matches('#').trim().to_owned());
            notes.docs = notes.docs[heading.len()..].trim_start().to_owned();
        }
    }
}

/// Takes off the column of stars that a block comment may have.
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

/// Kubernetes' own text, which k8s-openapi has escaped for rustdoc.
fn unescaped(text: &str) -> String {
    let mut characters = text.chars().peekable();
    std::iter::from_fn(|| {
        let character = characters.next()?;
        Some(characters.next_if(|next| character == '\\' && "\\[]<>".contains(*next)).unwrap_or(character))
    })
    .collect()
}

/// Leaves the text of links to Rust items, and takes the hidden lines out of doctests.
pub fn without_rustdoc(text: &str, is_item: &dyn Fn(&str) -> bool) -> String {
    let to_item = |link: BrokenLink<'_>| {
        let name = link.reference.trim_matches('`');
        let is_link = link.reference.starts_with('`') && !name.contains(' ')
            || is_rust_path(name) && (name.contains("::") || is_item(name));
        is_link.then(|| ("crate".into(), "".into()))
    };
    let parser = Parser::new_with_broken_link_callback(text, Options::empty(), Some(to_item));
    let definitions = parser.reference_definitions().iter().filter(|(_, definition)| is_rust_path(&definition.dest));
    let mut cuts: Vec<Range<usize>> =
        definitions.map(|(_, definition)| with_line_end(text, definition.span.clone())).collect();
    // The link that is open, with the end of its text so far.
    let mut link: Option<(Range<usize>, usize)> = None;
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, link_type, .. })
                if is_rust_path(&dest_url) && link_type != LinkType::Email =>
            {
                link = Some((range.clone(), range.start + 1));
            }
            Event::End(TagEnd::Link) if let Some((whole, text_end)) = link.take() => {
                cuts.extend([whole.start..whole.start + 1, text_end..whole.end + collapsed_suffix(&text[whole.end..])]);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_doctest(&info) => {
                cuts.extend(hidden_lines(text, range))
            }
            _ => link.iter_mut().for_each(|(_, text_end)| *text_end = range.end),
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (String::new(), 0);
    for cut in cuts {
        kept.push_str(&text[from..cut.start.max(from)]);
        from = cut.end.max(from);
    }
    (kept + &text[from..]).trim().to_owned()
}

/// The `[]` of `[text][]`, which the parser leaves out of the link.
fn collapsed_suffix(after: &str) -> usize {
    if after.starts_with("[]") { 2 } else { 0 }
}

fn with_line_end(text: &str, range: Range<usize>) -> Range<usize> {
    range.start..range.end + usize::from(text[range.end..].starts_with('\n'))
}

fn is_rust_path(target: &str) -> bool {
    let path = target.trim_matches('`').rsplit('@').next().unwrap_or_default().trim_end_matches(['(', ')', '!']);
    let path = path.split(['<', '#']).next().unwrap_or_default();
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    path.trim_start_matches("::").split("::").all(is_name)
}

fn is_doctest(info: &str) -> bool {
    let is_rust = |word: &str| {
        ["", "rust", "ignore", "no_run", "should_panic", "compile_fail"].contains(&word) || word.starts_with("edition")
    };
    info.split([',', ' ']).all(is_rust)
}

fn hidden_lines(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let start = text[..block.start].rfind('\n').map_or(0, |newline| newline + 1);
    let lines = text[start..block.end].split_inclusive('\n').scan(start, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line.trim()))
    });
    lines.filter(|(_, line)| *line == "#" || line.starts_with("# ")).map(|(range, _)| range).collect()
}
