//! Validates Kubernetes' kinds of names. Each function returns the server's messages on a name: none if it is valid.

use std::borrow::Cow;

use crate::Release;
use crate::release::changes::LABEL_KEYS;

const DNS_LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const QUALIFIED: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const QUALIFIED_REQUIREMENT: &str =
    "consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";

pub fn dns1123_label(name: &str) -> Vec<String> {
    messages(name, 63, is_dns_label(name), || {
        if name.split('.').all(is_dns_label) {
            return "must not contain dots".to_owned();
        }
        let requirement = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', \
                      and must start and end with an alphanumeric character";
        mismatch(requirement, &["my-name", "123-abc"], DNS_LABEL)
    })
}

pub fn dns1123_subdomain(name: &str) -> Vec<String> {
    messages(name, 253, name.split('.').all(is_dns_label), || {
        let requirement = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
                           '-' or '.', and must start and end with an alphanumeric character";
        mismatch(requirement, &["example.com"], &format!(r"{DNS_LABEL}(\.{DNS_LABEL})*"))
    })
}

pub fn dns1035_label(name: &str) -> Vec<String> {
    messages(name, 63, is_dns_label(name) && name.starts_with(char::is_alphabetic), || {
        let requirement = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', \
                      start with an alphabetic character, and end with an alphanumeric character";
        mismatch(requirement, &["my-name", "abc-123"], "[a-z]([-a-z0-9]*[a-z0-9])?")
    })
}

/// Validates the key of a label or an annotation, or a finalizer.
pub fn qualified_name(name: &str, release: Release) -> Vec<String> {
    let requirement =
        || mismatch(&format!("must {QUALIFIED_REQUIREMENT}"), &["MyName", "my.name", "123-abc"], QUALIFIED);
    let empty = || vec!["must be non-empty".to_owned()];
    let (of_prefix, name) = match name.split_once('/') {
        None => (Vec::new(), name),
        Some((_, name)) if name.contains('/') => {
            let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
            let noun = if release >= LABEL_KEYS { "valid label key" } else { "qualified name" };
            return vec![format!("a {noun} {} {prefix}", requirement())];
        }
        Some(("", name)) => (empty(), name),
        Some((prefix, name)) => (dns1123_subdomain(prefix), name),
    };
    let mut of_name = if name.is_empty() { empty() } else { Vec::new() };
    of_name.extend(messages(name, 63, is_qualified(name), requirement));
    let of_prefix = of_prefix.into_iter().map(|message| format!("prefix part {message}"));
    in_label_units(of_prefix.chain(of_name.iter().map(|message| format!("name part {message}"))), release)
}

pub fn label_value(value: &str, release: Release) -> Vec<String> {
    let messages = messages(value, 63, value.is_empty() || is_qualified(value), || {
        let requirement = format!("a valid label must be an empty string or {QUALIFIED_REQUIREMENT}");
        mismatch(&requirement, &["MyValue", "my_value", "12345"], &format!("({QUALIFIED})?"))
    });
    in_label_units(messages, release)
}

fn in_label_units(messages: impl IntoIterator<Item = String>, release: Release) -> Vec<String> {
    let convert = |message: String| match message.strip_suffix("characters") {
        Some(limit) if release >= LABEL_KEYS => format!("{limit}bytes"),
        _ => message,
    };
    messages.into_iter().map(convert).collect()
}

/// Turns a name prefix into the name that the server checks: a final dash and the character before it become one
/// letter.
pub fn as_prefix(prefix: &str) -> Cow<'_, str> {
    match prefix.strip_suffix('-') {
        Some(rest) if !rest.is_empty() => format!("{}a", &rest[..rest.floor_char_boundary(rest.len() - 1)]).into(),
        _ => prefix.into(),
    }
}

fn messages(name: &str, max_bytes: usize, is_well_formed: bool, requirement: impl Fn() -> String) -> Vec<String> {
    let too_long = (name.len() > max_bytes).then(|| format!("must be no more than {max_bytes} characters"));
    too_long.into_iter().chain((!is_well_formed).then(requirement)).collect()
}

fn mismatch(requirement: &str, examples: &[&str], pattern: &str) -> String {
    let examples: Vec<_> = examples.iter().map(|example| format!("'{example}', ")).collect();
    format!("{requirement} (e.g. {}regex used for validation is '{pattern}')", examples.join(" or "))
}

fn is_dns_label(name: &str) -> bool {
    is_word(name, "-", |character| character.is_ascii_lowercase() || character.is_ascii_digit())
}

fn is_qualified(name: &str) -> bool {
    is_word(name, "-_.", |character| character.is_ascii_alphanumeric())
}

/// Returns whether `name` consists of letters, with `joiners` allowed between them.
fn is_word(name: &str, joiners: &str, is_letter: fn(char) -> bool) -> bool {
    name.starts_with(is_letter)
        && name.ends_with(is_letter)
        && name.chars().all(|character| is_letter(character) || joiners.contains(character))
}
