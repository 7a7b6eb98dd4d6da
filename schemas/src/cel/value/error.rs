//! Errors at run time.

use std::borrow::Cow;
use std::fmt;

/// An error at run time, in the server's words.
#[derive(Clone, Debug)]
pub(in crate::cel) struct EvalError {
    message: Cow<'static, str>,
    /// The error ends the evaluation: not even `
    ///
    ///  true` absorbs it.
    pub is_fatal: bool,
}

impl EvalError {
    pub const NO_OVERLOAD: Self = Self { message: Cow::Borrowed("no such overload"), is_fatal: false };
    pub const OVER_LIMIT: Self =
        Self { message: Cow::Borrowed("operation cancelled: actual cost limit exceeded"), is_fatal: true };

    pub fn new(message: impl Into<Cow<'static, str>>) -> Self {
        Self { message: message.into(), is_fatal: false }
    }

    pub fn fatal(message: String) -> Self {
        Self { message: message.into(), is_fatal: true }
    }

    pub fn message_bytes(&self) -> usize {
        self.message.len()
    }
}

impl From<String> for EvalError {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
