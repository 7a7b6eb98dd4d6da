//! Lexes files, and maps each token back to its location.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::spanned::Spanned;

use super::{AttributeEntry, name_of};
use crate::diagnostics::{Code, Diagnostic, Source, Sources};

pub struct Files<'a> {
    sources: &'a Sources,
    by_path: RefCell<HashMap<PathBuf, Rc<Source>>>,
    /// The lexed files, by the name that proc-macro2 gives to each.
    lexed: RefCell<HashMap<String, Lexed>>,
}

struct Lexed {
    source: u32,
    /// The offsets in the lexed text at which a carriage return was removed.
    dropped_returns: Vec<usize>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, by_path: RefCell::default(), lexed: RefCell::default() }
    }

    pub fn read(&self, path: &Path) -> Result<Rc<Source>, Diagnostic> {
        if let Some(source) = self.by_path.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let source = self.sources.read(path)?;
        self.by_path.borrow_mut().insert(path.to_owned(), Rc::clone(&source));
        Ok(source)
    }

    /// Lexes the first `length` bytes. As in rustc, CRLF becomes a line feed, also inside a string, and
    /// identifiers are normalized.
    pub fn lex(&self, source: &Source, length: usize) -> Result<TokenStream, Diagnostic> {
        let text = &source.text[..length];
        let dropped_returns = text.match_indices("\r\n").enumerate().map(|(dropped, (at, _))| at - dropped).collect();
        let mut text = text.replace("\r\n", "\n");
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.replace_range(..2, "//");
        }
        let is_normalized = text.is_ascii() || unicode_normalization::is_nfc(&text);
        let tokens = text
            .parse::<TokenStream>()
            .map(|tokens| if is_normalized { tokens } else { normalize_identifiers(tokens) });
        let any_span = match &tokens {
            Ok(tokens) => tokens.clone().into_iter().next().map(|token| token.span()),
            Err(error) => Some(error.span()),
        };
        if let Some(span) = any_span {
            self.lexed.borrow_mut().insert(span.file(), Lexed { source: source.number, dropped_returns });
        }
        tokens.map_err(|error| {
            Diagnostic::of(Code::RustSyntax, "this is not valid Rust: a bracket, quote or comment is unmatched")
                .at(self.origin(&error.span()))
        })
    }

    pub fn origin(&self, node: &impl Spanned) -> Origin {
        let span: Span = node.span();
        let lexed = self.lexed.borrow();
        let Some(file) = lexed.get(&span.file()) else { return Origin::default() };
        let in_source = |offset: usize| offset + file.dropped_returns.partition_point(|&at| at < offset);
        let bytes = span.byte_range();
        Origin::new(file.source, in_source(bytes.start)..in_source(bytes.end))
    }

    /// Returns the file in which `node` is written.
    pub fn source_of(&self, node: &impl Spanned) -> Option<Rc<Source>> {
        self.sources.get(self.origin(node))
    }

    pub fn error(&self, code: Code, node: &impl Spanned, message: impl Into<String>) -> Diagnostic {
        Diagnostic::of(code, message).at(self.origin(node))
    }

    /// Returns the location of the value in `key = value`, or else of the key.
    pub fn value_origin(&self, entry: &AttributeEntry) -> Origin {
        entry.expr().map_or_else(|_| self.origin(&entry.ident), |value| self.origin(value))
    }

    /// Gives `error` the location of `node`, unless it has one. Locating a node walks over all its tokens.
    pub fn locate(&self, error: Diagnostic, node: &impl Spanned) -> Diagnostic {
        if error.origin.is_known() { error } else { error.at(self.origin(node)) }
    }

    /// Converts the error of a parser to a diagnostic.
    pub fn parsed<T>(&self, result: syn::Result<T>) -> Result<T, Diagnostic> {
        result.map_err(|error| self.syntax_error(&error))
    }

    pub fn syntax_error(&self, error: &syn::Error) -> Diagnostic {
        let message = error.to_string();
        let code = if message == super::nesting::too_deep() { Code::RustLimit } else { Code::RustSyntax };
        self.error(code, &error.span(), message)
    }
}

/// Puts every identifier in Unicode's form NFC. Strings and comments stay as they are.
fn normalize_identifiers(tokens: TokenStream) -> TokenStream {
    // The input can nest too deeply for recursion.
    let mut outer = Vec::new();
    let (mut rest, mut done) = (tokens.into_iter(), TokenStream::new());
    loop {
        let token: TokenTree = match rest.next() {
            Some(TokenTree::Group(group)) => {
                let inside = group.stream().into_iter();
                outer.push((std::mem::replace(&mut rest, inside), std::mem::take(&mut done), group));
                continue;
            }
            Some(TokenTree::Ident(ident)) if !ident.to_string().is_ascii() => {
                Ident::new(&name_of(&ident), ident.span()).into()
            }
            Some(other) => other,
            None => {
                let Some((outer_rest, outer_done, original)) = outer.pop() else { return done };
                let mut group = Group::new(original.delimiter(), std::mem::replace(&mut done, outer_done));
                group.set_span(original.span());
                rest = outer_rest;
                group.into()
            }
        };
        done.extend([token]);
    }
}
