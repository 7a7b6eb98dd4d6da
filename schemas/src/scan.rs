//! Taking text off the front of a string, for the small parsers.

/// Takes `prefix`, if it comes next.
pub fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

pub fn take_char(rest: &mut &str) -> Option<char> {
    let next = rest.chars().next()?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}

pub fn take_while<'t>(rest: &mut &'t str, test: impl Fn(char) -> bool) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|next| !test(next)).unwrap_or(rest.len()));
    taken
}

pub fn take_digits<'t>(rest: &mut &'t str) -> &'t str {
    take_while(rest, |next| next.is_ascii_digit())
}
