//! The syntax that only some versions of Go accept.

use super::classes::{is_exact_class_name, is_script_of_words};
use crate::release::{Server, changes};

/// Returns the first part of a valid pattern that `server` refuses, with a way out.
pub(crate) fn refused_part<'p>(pattern: &'p str, server: &Server) -> Option<(&'p str, &'static str)> {
    let mut rest = pattern;
    while let Some(start) = rest.find(['\\', '(']) {
        rest = &rest[start..];
        let through = |end: &str| rest.find(end).map_or(rest, |at| &rest[..at + end.len()]);
        let (part, help) = if rest.starts_with(r"\p{") || rest.starts_with(r"\P{") {
            (through("}"), refused_class(through("}")[3..].trim_start_matches('^').trim_end_matches('}'), server))
        } else if rest.starts_with(r"\Q") {
            (through(r"\E"), None)
        } else if rest.starts_with("(?<") {
            (&rest[..3], (!server.has(changes::SHORT_GROUP_NAMES)).then_some("write `(?P<`"))
        } else {
            (&rest[..rest.ceil_char_boundary(if rest.starts_with('(') { 1 } else { 2 })], None)
        };
        if let Some(help) = help {
            return Some((part, help));
        }
        rest = &rest[part.len()..];
    }
    None
}

fn refused_class(name: &str, server: &Server) -> Option<&'static str> {
    if is_script_of_words(name) {
        return server.has(changes::CLASS_ALIASES).then_some("list the script's range of characters instead");
    }
    let is_refused = !is_exact_class_name(name) && !server.has(changes::CLASS_ALIASES);
    is_refused.then_some(r"use a category's short name or a script's exact one, as in `\p{L}` or `\p{Latin}`")
}
