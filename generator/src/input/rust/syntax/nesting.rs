//! Wraps syn's parser, and first refuses tokens on which it would recurse too deeply. All parsing goes through here.

use proc_macro2::{Delimiter, TokenStream, TokenTree, token_stream};
use syn::LitStr;
use syn::parse::{Parse, Parser};

use crate::input::rust::limits::MAX_NESTING;

pub fn parse<T: Parse>(tokens: TokenStream) -> syn::Result<T> {
    parse_with(T::parse, tokens)
}

pub fn parse_with<P: Parser>(parser: P, tokens: TokenStream) -> syn::Result<P::Output> {
    check(tokens.clone())?;
    parser.parse2(tokens)
}

/// Parses code that is written in a string. Every token gets the span of the string.
pub fn parse_literal<T: Parse>(literal: &LitStr) -> syn::Result<T> {
    check_literal(literal)?;
    literal.parse()
}

pub(super) fn check_literal(literal: &LitStr) -> syn::Result<()> {
    let text = literal.value();
    match (text.len() > MAX_NESTING).then(|| text.parse().map(check)) {
        Some(Ok(Err(_))) => Err(syn::Error::new(literal.span(), too_deep())),
        _ => Ok(()),
    }
}

pub(super) fn too_deep() -> String {
    format!("this nests brackets, generics or operators more than {MAX_NESTING} tokens deep")
}

fn check(tokens: TokenStream) -> syn::Result<()> {
    let mut open = vec![BracketLevel::new(tokens, 0)];
    while let Some(level) = open.last_mut() {
        let Some(token) = level.tokens.next() else {
            open.pop();
            continue;
        };
        level.count(&token);
        let depth = level.depth;
        if depth > MAX_NESTING {
            return Err(syn::Error::new(token.span(), too_deep()));
        }
        if let TokenTree::Group(group) = token {
            open.push(BracketLevel::new(group.stream(), depth + 1));
        }
    }
    Ok(())
}

/// The inside of one pair of brackets.
struct BracketLevel {
    tokens: token_stream::IntoIter,
    base: usize,
    /// An upper bound on the parser's depth at the current token.
    depth: usize,
    /// The depth at each `<` that may still be open, and at the last `|`: a comma after them need not end anything.
    angles: Vec<usize>,
    bar: usize,
    previous: char,
}

impl BracketLevel {
    fn new(tokens: TokenStream, base: usize) -> Self {
        Self { tokens: tokens.into_iter(), base, depth: base, angles: Vec::new(), bar: base, previous: ' ' }
    }

    fn count(&mut self, token: &TokenTree) {
        let character = match token {
            TokenTree::Punct(punct) => punct.as_char(),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => '[',
            _ => ' ',
        };
        match (std::mem::replace(&mut self.previous, character), character) {
            // Attributes, and so the lines of a doc comment, stand side by side.
            (_, '#') | ('#', '[') => {}
            (_, ';') | ('=', '>') => {
                self.angles.clear();
                (self.depth, self.bar) = (self.base, self.base);
            }
            (_, ',') => self.depth = self.bar.max(self.angles.last().copied().unwrap_or_default()),
            (previous, _) => {
                self.depth += 1;
                match character {
                    '<' => self.angles.push(self.depth),
                    '>' if previous != '-' => self.depth = self.angles.pop().map_or(self.depth, |_| self.depth - 1),
                    '|' => self.bar = self.depth,
                    _ => {}
                }
            }
        }
    }
}
