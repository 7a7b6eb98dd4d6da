//! Errors and warnings on an expression, and their conversion to findings.

use std::ops::Range;

use crate::finding_names::{CEL_INT_OR_STRING, CEL_NOT_MODELLED, CEL_SET_COMPARISON, CEL_SYNTAX, CEL_TOO_NEW};
use crate::{Finding, Origin, Release};

/// A range of bytes in an expression's text.
pub(super) type Span = Range<usize>;

/// An error or a warning on an expression. It is boxed to keep the stack frames of the recursive passes small.
#[derive(Clone, Debug)]
pub(super) struct Problem(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    name: &'static str,
    span: Span,
    message: String,
    help: Option<String>,
}

/// How many characters of an expression a message quotes.
const EXCERPT_LENGTH: usize = 60;

impl Problem {
    /// Fails if `release` is older than `since`, the first that accepts `what` in a new rule.
    pub fn unless_available(what: &str, since: Release, release: Release, span: &Span) -> Result<(), Self> {
        if since <= release {
            return Ok(());
        }
        let message = format!("Kubernetes {release} does not accept {what} in a new rule");
        Err(Self::new(CEL_TOO_NEW, span, message)
            .help(Some(format!("avoid it, or raise the oldest Kubernetes that you support to {since}"))))
    }

    pub fn new(name: &'static str, span: &Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details { name, span: span.clone(), message: message.into(), help: None }))
    }

    pub fn syntax(span: &Span, message: impl Into<String>) -> Self {
        Self::new(CEL_SYNTAX, span, message)
    }

    /// Makes the warning for something that crdsmith cannot check, and the server may accept.
    pub fn not_modelled(span: &Span, what: &str) -> Self {
        Self::new(CEL_NOT_MODELLED, span, format!("crdsmith does not model {what}"))
            .help(Some("the rule is neither checked nor run offline; try it with `kubectl apply --dry-run=server`"))
    }

    pub fn help(mut self, help: Option<impl Into<String>>) -> Self {
        self.0.help = help.map(Into::into);
        self
    }

    pub fn is_error(&self) -> bool {
        ![CEL_INT_OR_STRING, CEL_NOT_MODELLED, CEL_SET_COMPARISON].contains(&self.0.name)
    }

    /// Converts the problem to a finding. `keyword` names the field of the rule that holds `source`.
    pub fn finding(&self, keyword: &str, source: &str, origin: Origin) -> Finding {
        let Details { name, span, message, help } = &*self.0;
        let message = match &source[span.clone()] {
            "" => format!("{message}, at the end of the {keyword}"),
            text if text == source.trim() => format!("{message}, in the {keyword} `{}`", excerpt(text)),
            text => {
                let position = source[..span.start].chars().count() + 1;
                format!("{message}, in `{}` at character {position} of the {keyword}", excerpt(text))
            }
        };
        let finding = if self.is_error() { Finding::error } else { Finding::warning };
        Finding { help: help.clone(), ..finding(name, origin, message) }
    }
}

/// Returns the start of `text`, on one line.
pub(super) fn excerpt(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(EXCERPT_LENGTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
