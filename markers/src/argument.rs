//! The syntax that all markers share: `name`, `name = value` and `name(a, b)`, between commas.
//!
//! A list is split at its commas before any segment is parsed, so a mistake in one segment does not hide those in the
//! next.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::Parse;
use syn::{Expr, LitBool, LitStr};

use crate::error::{Error, Result};
use crate::word::Word;

/// The tokens between two commas.
#[derive(Clone)]
pub(crate) struct Segment {
    pub tokens: Vec<TokenTree>,
    /// The span of the first token, or of the token beside an empty segment.
    pub span: Span,
}

/// Splits at the commas that are not between the angle brackets of a type.
pub(crate) fn split(tokens: TokenStream) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut current = Vec::new();
    let mut open_angles = 0_usize;
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if let TokenTree::Punct(punct) = &token {
            match punct.as_char() {
                ',' if open_angles == 0 => {
                    segments.push(Segment::new(std::mem::take(&mut current), punct.span()));
                    continue;
                }
                // A shift opens nothing.
                '<' if punct.spacing() == Spacing::Joint && tokens.peek().is_some_and(|next| is_punct(next, '<')) => {
                    current.push(token);
                    current.extend(tokens.next());
                    continue;
                }
                '<' => open_angles += 1,
                '>' => open_angles = open_angles.saturating_sub(1),
                _ => {}
            }
        }
        current.push(token);
    }
    if !current.is_empty() {
        segments.push(Segment::new(current, Span::call_site()));
    }
    segments
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

impl Segment {
    pub fn new(tokens: Vec<TokenTree>, if_empty: Span) -> Self {
        Self { span: tokens.first().map_or(if_empty, TokenTree::span), tokens }
    }

    pub fn parse<T: Parse>(&self, expected: &str) -> Result<T> {
        syn::parse2(self.tokens.iter().cloned().collect())
            .map_err(|_| Error::new(self.span, format!("expected {expected}")))
    }

    /// Returns the tokens without the invisible group that `macro_rules!` puts around a fragment.
    fn visible(&self) -> Vec<TokenTree> {
        match self.tokens.as_slice() {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => group.stream().into_iter().collect(),
            tokens => tokens.to_vec(),
        }
    }

    fn word(&self) -> Result<Word> {
        let (text, quoted) = match self.visible().as_slice() {
            [TokenTree::Ident(ident)] => (ident.unraw().to_string(), false),
            [.., colon, TokenTree::Ident(last)] if is_punct(colon, ':') => {
                return Err(Error::new(self.span, "expected a name, not a path").help(format!("write `{last}` alone")));
            }
            _ => (self.parse::<LitStr>("a name")?.value(), true),
        };
        Ok(Word { text, quoted, span: self.span })
    }

    pub fn argument(&self) -> Result<Argument> {
        let tokens = self.visible();
        let [TokenTree::Ident(name), rest @ ..] = tokens.as_slice() else {
            return Err(Error::new(self.span, "expected a name"));
        };
        let form = match rest {
            [] => Form::Bare,
            [equals, value @ ..] if is_punct(equals, '=') => Form::Value(Segment::new(value.to_vec(), equals.span())),
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => {
                Form::List(split(group.stream()))
            }
            [TokenTree::Group(group), next, ..] if group.delimiter() == Delimiter::Parenthesis => {
                return Err(Error::new(next.span(), "expected a comma"));
            }
            [next, ..] => return Err(Error::new(next.span(), format!("expected `=`, `(` or a comma after `{name}`"))),
        };
        Ok(Argument { name: name.unraw().to_string(), span: name.span(), form })
    }
}

/// A marker, or an option of one.
pub(crate) struct Argument {
    pub name: String,
    pub span: Span,
    pub form: Form,
}

pub(crate) enum Form {
    Bare,
    Value(Segment),
    List(Vec<Segment>),
}

impl Argument {
    pub fn error(&self, problem: &str) -> Error {
        Error::new(self.span, format!("`{}` {problem}", self.name))
    }

    pub fn bare(&self) -> Result<()> {
        if matches!(self.form, Form::Bare) { Ok(()) } else { Err(self.error("takes no value")) }
    }

    pub fn value(&self) -> Result<&Segment> {
        match &self.form {
            Form::Value(value) => Ok(value),
            Form::Bare | Form::List(_) => Err(self.error("needs `=` and a value")),
        }
    }

    pub fn expr(&self) -> Result<Expr> {
        self.value()?.parse("one expression")
    }

    pub fn string(&self) -> Result<LitStr> {
        let string: LitStr = self.value()?.parse("a string in quotes")?;
        if string.value().is_empty() { Err(self.error("cannot be empty")) } else { Ok(string) }
    }

    /// Reads `name = true`, `name = false`, or `name` alone for true.
    pub fn boolean(&self) -> Result<bool> {
        match self.form {
            Form::Bare => Ok(true),
            Form::Value(_) | Form::List(_) => Ok(self.value()?.parse::<LitBool>("`true` or `false`")?.value),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let string = self.string()?;
        let text = string.value();
        choices.iter().find(|(name, _)| *name == text).map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            Error::unknown(string.span(), &self.name.replace('_', " "), &text, &names)
        })
    }

    /// Returns the segments of a list, which must not be empty.
    pub fn list(&self) -> Result<&[Segment]> {
        match &self.form {
            Form::List(segments) if segments.is_empty() => Err(self.error("cannot be empty")),
            Form::List(segments) => Ok(segments),
            Form::Bare | Form::Value(_) => Err(self.error("needs a list in parentheses")),
        }
    }

    /// Returns the first segment of a list, and the rest.
    pub fn split_first(&self) -> Result<(&Segment, &[Segment])> {
        self.list().map(|segments| (&segments[0], &segments[1..]))
    }

    pub fn words(&self) -> Result<Vec<Word>> {
        let words = self.list()?.iter().map(Segment::word).collect::<Result<Vec<_>>>()?;
        let mut seen = HashSet::new();
        match words.iter().find(|word| !seen.insert(&word.text)) {
            Some(word) => Err(Error::new(word.span, format!("`{}` is listed twice", word.text)).help("keep one")),
            None => Ok(words),
        }
    }
}

/// The named options of a marker, each known and given once.
pub(crate) struct Options(Vec<Argument>);

impl Options {
    pub fn parse(segments: &[Segment], known: &[&str]) -> Result<Self> {
        let mut options: Vec<Argument> = Vec::new();
        for segment in segments {
            let option = segment.argument()?;
            if !known.contains(&option.name.as_str()) {
                return Err(Error::unknown(option.span, "option", &option.name, known));
            }
            if options.iter().any(|earlier| earlier.name == option.name) {
                return Err(option.error("is given twice").help("keep one"));
            }
            options.push(option);
        }
        Ok(Self(options))
    }

    pub fn get<T>(&self, name: &str, parse: impl FnOnce(&Argument) -> Result<T>) -> Result<Option<T>> {
        self.0.iter().find(|option| option.name == name).map(parse).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get(name, Argument::boolean)?.unwrap_or(false))
    }
}
