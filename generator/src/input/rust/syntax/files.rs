//! Files as tokens, and the way back from a token to its place.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdsmith_schemas::Origin;
use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;

use crate::diagnostics::{Diagnostic, Source, Sources};
use crate::input::rust::limits;

pub struct Files<'a> {
    sources: &'a Sources,
    by_path: RefCell<HashMap<PathBuf, Rc<Source>>>,
    /// By the name that proc-macro2 gives to each text that it lexes.
    lexed: RefCell<HashMap<String, Lexed>>,
}

struct Lexed {
    source: u32,
    /// Where, in the lexed text, a carriage return was taken out.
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

    /// The tokens of the first `length` bytes. As in rustc, CRLF is a line feed, also inside a string.
    pub fn lex(&self, source: &Source, length: usize) -> Result<TokenStream, Diagnostic> {
        let text = &source.text[..length];
        let dropped_returns = text.match_indices("\r\n").enumerate().map(|(dropped, (at, _))| at - dropped).collect();
        let mut text = text.replace("\r\n", "\n");
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.replace_range(..2, "//");
        }
        let tokens = text.parse::<TokenStream>();
        let any_span = match &tokens {
            Ok(tokens) => tokens.clone().into_iter().next().map(|token| token.span()),
            Err(error) => Some(error.span()),
        };
        if let Some(span) = any_span {
            self.lexed.borrow_mut().insert(span.file(), Lexed { source: source.number, dropped_returns });
        }
        tokens.map_err(|error| {
            Diagnostic::error("rust-syntax", "this is not Rust: a bracket, quote or comment is left open or is stray")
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

    /// The file in which something is written.
    pub fn source_of(&self, node: &impl Spanned) -> Option<Rc<Source>> {
        self.sources.get(self.origin(node))
    }

    pub fn error(&self, name: &'static str, node: &impl Spanned, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(name, message).at(self.origin(node))
    }

    pub fn syntax_error(&self, error: &syn::Error) -> Diagnostic {
        let message = error.to_string();
        let name = if message == super::nesting::too_deep() { limits::EXCEEDED } else { "rust-syntax" };
        self.error(name, &error.span(), message)
    }
}
