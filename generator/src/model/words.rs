//! Names as words: every change of case that heck would get wrong, and English as far as names need it.
//!
//! heck cuts acronyms apart, so that `podIPs` becomes `pod_i_ps`.

use std::fmt::Display;

/// Mixed-case words that a change of case does not split.
const COMPOUNDS: [&str; 5] = ["IPv4", "IPv6", "OAuth", "IPsec", "QoS"];

/// Splits at punctuation and at changes of case: `podIPs` is `pod` and `IPs`, `HTTPProxy` is `HTTP` and `Proxy`.
///
/// Only ASCII letters and digits make words.
pub fn split(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut run in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        while !run.is_empty() {
            let (word, rest) = run.split_at(first_word_length(run));
            words.push(word);
            run = rest;
        }
    }
    words
}

fn first_word_length(run: &str) -> usize {
    let capitals = run.bytes().take_while(u8::is_ascii_uppercase).count();
    let tail = |from: usize| from + run[from..].bytes().take_while(|byte| !byte.is_ascii_uppercase()).count();
    let compound_at = |at: usize| COMPOUNDS.iter().find(|word| run[at..].starts_with(**word));
    if let Some(word) = compound_at(0) {
        return tail(word.len());
    }
    if let Some(at) = (2..capitals).find(|at| compound_at(*at).is_some()) {
        return at;
    }
    let after = &run[capitals..tail(capitals)];
    let starts_next_word = capitals > 1 && after != "s" && after.starts_with(|c: char| c.is_ascii_lowercase());
    if starts_next_word { capitals - 1 } else { tail(capitals) }
}

/// Capitalises each word, and puts the rest of it in lower case: `podIPs` is `PodIps`.
pub fn pascal_case(name: &str) -> String {
    split(name).into_iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase()).collect()
}

/// Capitalises each part, and keeps its other capitals: `r#type` is `Type`, and `APIServer` stays as it is.
pub fn type_name(name: &str) -> String {
    let capitalize = |part: &str| {
        let mut letters = part.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.trim_start_matches("r#").split(|letter: char| !letter.is_alphanumeric()).map(capitalize).collect()
}

/// Turns `podIPs` into `pod_ips`. `filler` goes in front if the name would be empty or start with a digit.
pub fn snake_case(name: &str, filler: &str) -> String {
    let mut words = split(name);
    if words.first().is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
        words.insert(0, filler);
    }
    words.join("_").to_ascii_lowercase()
}

/// Returns a valid Terraform name for any text. An acronym keeps its plural and its version: `pod_ips`, `cluster_ipv6`.
///
/// These names are in users' state files, so this function must not change when [`split`] gets a new compound.
pub fn terraform_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let only_symbols = !chars.iter().any(|char| char.is_alphanumeric());
    let mut spaced = String::new();
    for (index, &char) in chars.iter().enumerate() {
        if char.is_ascii_alphanumeric() {
            if index > 0 && starts_word(chars[index - 1], char, &chars[index + 1..]) {
                spaced.push(' ');
            }
            spaced.push(char.to_ascii_lowercase());
        } else if char.is_alphanumeric() || only_symbols {
            spaced.push_str(&format!(" u{:04x} ", u32::from(char)));
        } else {
            spaced.push(' ');
        }
    }
    let joined = spaced.split_whitespace().collect::<Vec<_>>().join("_");
    if joined.starts_with(|first: char| first.is_ascii_lowercase()) { joined } else { format!("n{joined}") }
}

fn starts_word(before: char, char: char, after: &[char]) -> bool {
    let ends_acronym = match after {
        ['s', rest @ ..] => rest.first().is_some_and(char::is_ascii_lowercase),
        ['v', digit, ..] if digit.is_ascii_digit() => false,
        [next, ..] => next.is_ascii_lowercase(),
        [] => false,
    };
    char.is_ascii_uppercase() && (!before.is_ascii_uppercase() || ends_acronym)
}

/// Returns the name for one item of a list with this PascalCase name.
pub fn singular(name: &str) -> String {
    const ENDINGS: [(&str, &str); 14] = [
        ("Series", "Series"),
        ("Aliases", "Alias"),
        ("Statuses", "Status"),
        ("Caches", "Cache"),
        ("Cookies", "Cookie"),
        ("Indices", "Index"),
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("sis", "sis"),
    ];
    const NO_PLURALS: [&str; 8] = ["Alias", "Aws", "Cors", "Dns", "Https", "Kubernetes", "Redis", "Tls"];
    if NO_PLURALS.iter().any(|word| name.ends_with(word)) {
        return name.to_owned();
    }
    let irregular = ENDINGS.iter().find_map(|(plural, one)| Some(name.strip_suffix(plural)?.to_owned() + one));
    let regular = || name.strip_suffix('s').or(name.strip_suffix("List")).filter(|stem| stem.len() > 1);
    irregular.unwrap_or_else(|| regular().unwrap_or(name).to_owned())
}

/// Joins two names, without repeating the words that end `owner` and start `name`.
pub fn join(owner: &str, name: &str) -> String {
    let (first, second) = (split(owner), split(name));
    let overlap = (1..=first.len().min(second.len())).rev().find(|count| first.ends_with(&second[..*count]));
    first.concat() + &second[overlap.unwrap_or(0)..].concat()
}

/// Lists names in backticks, for a message. Those after the first `most` are only counted.
pub fn listed(names: &[impl Display], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| format!("`{name}`")).collect();
    let more = if names.len() > most { format!(" and {} more", names.len() - most) } else { String::new() };
    shown.join(", ") + &more
}

/// Returns the plural that kube derives, which the running operator uses in its URLs.
pub fn plural_of(singular: &str) -> String {
    let follows_consonant = |stem: &&str| stem.ends_with(|last| !"aeiou".contains(last));
    match singular.strip_suffix('y').filter(follows_consonant) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "z", "ch", "sh"].iter().any(|end| singular.ends_with(end)) => format!("{singular}es"),
        None => format!("{singular}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_stay_whole() {
        for (name, words) in [
            ("podIPs", "pod IPs"),
            ("podIPsByZone", "pod IPs By Zone"),
            ("clusterIPv6", "cluster IPv6"),
            ("enableDNSIPv6Only", "enable DNS IPv6 Only"),
            ("HTTPProxy", "HTTP Proxy"),
            ("openshiftOAuth2", "openshift OAuth2"),
            ("VersionTLS12", "Version TLS12"),
            ("s3Bucket", "s3 Bucket"),
            ("x-forwarded.for/é", "x forwarded for"),
            ("$", ""),
        ] {
            assert_eq!(split(name).join(" "), words);
        }
    }

    #[test]
    fn any_wire_name_gives_a_valid_attribute_name() {
        for (wire, attribute) in [
            ("podIPs", "pod_ips"),
            ("podIPsInUse", "pod_ips_in_use"),
            ("clusterIPv6", "cluster_ipv6"),
            ("IPv6Address", "ipv6_address"),
            ("HTTPServer", "http_server"),
            ("DNSUsers", "dns_users"),
            ("s3Bucket", "s3_bucket"),
            ("tls.crt", "tls_crt"),
            ("x-forwarded-For", "x_forwarded_for"),
            ("useOAuth", "use_o_auth"),
            ("$ref", "ref"),
            ("3scale", "n3scale"),
            ("größe", "gr_u00f6_u00df_e"),
            ("*", "u002a"),
            ("", "n"),
        ] {
            assert_eq!(terraform_case(wire), attribute);
        }
    }

    #[test]
    fn plurals_become_singulars() {
        for (plural, one) in [
            ("Policies", "Policy"),
            ("Addresses", "Address"),
            ("HostAliases", "HostAlias"),
            ("Matches", "Match"),
            ("Databases", "Database"),
            ("Status", "Status"),
            ("Tls", "Tls"),
            ("Apis", "Api"),
            ("Env", "Env"),
        ] {
            assert_eq!(singular(plural), one);
        }
    }

    #[test]
    fn joined_names_do_not_stutter() {
        assert_eq!(join("ClusterImagePolicy", "PolicyType"), "ClusterImagePolicyType");
        assert_eq!(join("Encryption", "Type"), "EncryptionType");
    }
}
