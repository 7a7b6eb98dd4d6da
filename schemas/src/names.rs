//! Kubernetes' kinds of names. Each function gives the server's complaints about a name: none if it is valid.

use std::borrow::Cow;

const DNS_LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const QUALIFIED: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const QUALIFIED_DEMAND: &str =
    "consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character";

pub fn dns1123_label(name: &str) -> Vec<String> {
    complaints(name, 63, is_dns_label(name), || {
        if name.split('.').all(is_dns_label) {
            return "must not contain dots".to_owned();
        }
        let demand = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', \
                      and must start and end with an alphanumeric character";
        mismatch(demand, &["my-name", "123-abc"], DNS_LABEL)
    })
}

pub fn dns1123_subdomain(name: &str) -> Vec<String> {
    complaints(name, 253, name.split('.').all(is_dns_label), || {
        let demand = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', \
                      and must start and end with an alphanumeric character";
        mismatch(demand, &["example.com"], &format!(r"{DNS_LABEL}(\.{DNS_LABEL})*"))
    })
}

pub fn dns1035_label(name: &str) -> Vec<String> {
    complaints(name, 63, is_dns_label(name) && name.starts_with(char::is_alphabetic), || {
        let demand = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', \
                      start with an alphabetic character, and end with an alphanumeric character";
        mismatch(demand, &["my-name", "abc-123"], "[a-z]([-a-z0-9]*[a-z0-9])?")
    })
}

/// The key of a label or an annotation, or a finalizer.
pub fn qualified_name(name: &str) -> Vec<String> {
    let demand = || mismatch(&format!("must {QUALIFIED_DEMAND}"), &["MyName", "my.name", "123-abc"], QUALIFIED);
    let empty = || vec!["must be non-empty".to_owned()];
    let (of_prefix, name) = match name.split_once('/') {
        None => (Vec::new(), name),
        Some((_, name)) if name.contains('/') => {
            let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
            return vec![format!("a qualified name {} {prefix}", demand())];
        }
        Some(("", name)) => (empty(), name),
        Some((prefix, name)) => (dns1123_subdomain(prefix), name),
    };
    let mut of_name = if name.is_empty() { empty() } else { Vec::new() };
    of_name.extend(complaints(name, 63, is_qualified(name), demand));
    let of_prefix = of_prefix.into_iter().map(|complaint| format!("prefix part {complaint}"));
    of_prefix.chain(of_name.iter().map(|complaint| format!("name part {complaint}"))).collect()
}

pub fn label_value(value: &str) -> Vec<String> {
    complaints(value, 63, value.is_empty() || is_qualified(value), || {
        let demand = format!("a valid label must be an empty string or {QUALIFIED_DEMAND}");
        mismatch(&demand, &["MyValue", "my_value", "12345"], &format!("({QUALIFIED})?"))
    })
}

/// The start of a name, as the server checks it: a final dash and the character before it count as one letter.
pub fn as_prefix(prefix: &str) -> Cow<'_, str> {
    match prefix.strip_suffix('-') {
        Some(rest) if !rest.is_empty() => format!("{}a", &rest[..rest.floor_char_boundary(rest.len() - 1)]).into(),
        _ => prefix.into(),
    }
}

fn complaints(name: &str, max_bytes: usize, is_well_formed: bool, demand: impl Fn() -> String) -> Vec<String> {
    let too_long = (name.len() > max_bytes).then(|| format!("must be no more than {max_bytes} characters"));
    too_long.into_iter().chain((!is_well_formed).then(demand)).collect()
}

fn mismatch(demand: &str, examples: &[&str], pattern: &str) -> String {
    let examples: Vec<_> = examples.iter().map(|example| format!("'{example}', ")).collect();
    format!("{demand} (e.g. {}regex used for validation is '{pattern}')", examples.join(" or "))
}

fn is_dns_label(name: &str) -> bool {
    is_word(name, "-", |character| character.is_ascii_lowercase() || character.is_ascii_digit())
}

fn is_qualified(name: &str) -> bool {
    is_word(name, "-_.", |character| character.is_ascii_alphanumeric())
}

/// Letters, with `joiners` allowed between them.
fn is_word(name: &str, joiners: &str, is_letter: fn(char) -> bool) -> bool {
    name.starts_with(is_letter)
        && name.ends_with(is_letter)
        && name.chars().all(|character| is_letter(character) || joiners.contains(character))
}
