use proc_macro2::Span;

use crate::suggest::did_you_mean;

/// A mistake in a marker, with its span and a hint on how to fix it.
#[derive(Clone, Debug)]
pub struct Error {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// Sets the help, unless it is set already: the first help is the most specific.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// Adds "did you mean" if a candidate is close to `word`.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match did_you_mean(word, candidates) {
            Some(help) => self.help(help),
            None => self,
        }
    }

    /// Says that `word` is none of `known`, and which of them may have been meant.
    pub fn unknown(span: Span, what: &str, word: &str, known: &[&str]) -> Self {
        let error = Self::new(span, format!("unknown {what} `{word}`")).suggest(word, known.iter().copied());
        if known.is_empty() { error } else { error.help(format!("the choices are `{}`", known.join("`, `"))) }
    }
}

impl From<Error> for syn::Error {
    fn from(Error { span, message, help }: Error) -> Self {
        match help {
            Some(help) => Self::new(span, format!("{message}\nhelp: {help}")),
            None => Self::new(span, message),
        }
    }
}
