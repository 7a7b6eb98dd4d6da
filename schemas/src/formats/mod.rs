//! The string formats that the server checks, each as loosely as it does.

mod checksums;
mod email;
mod network;

use crate::go_url::Url;
use crate::release::{Server, changes};
use crate::{Release, go_time, names};

/// A value of the keyword `format` that the server can check a string against, such as `date-time`.
#[derive(Clone, Copy)]
pub struct Format {
    /// The usual spelling of the format's name.
    pub name: &'static str,
    test: FormatTest,
}

#[derive(Clone, Copy)]
enum FormatTest {
    Plain(fn(&str) -> bool),
    ByRelease(fn(&str, &Server) -> bool),
}

/// Tests whether `text` matches a constant pattern.
macro_rules! is_like {
    ($text:expr, $pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is constant"));
        PATTERN.is_match($text)
    }};
}
use is_like;

const fn format(name: &'static str, accepts: fn(&str) -> bool) -> Format {
    Format { name, test: FormatTest::Plain(accepts) }
}

pub const FORMATS: &[Format] = &[
    format("bsonobjectid", |text| text.len() == 24 && is_hex(text)),
    format("byte", is_base64),
    format("cidr", network::is_cidr),
    format("creditcard", checksums::is_credit_card),
    format("date", |text| go_time::date(text).is_some()),
    format("date-time", is_date_time),
    format("duration", |text| go_time::loose_duration(text).is_some()),
    Format { name: "email", test: FormatTest::ByRelease(email::is_email) },
    format("hexcolor", |text| is_like!(text, "^#?([0-9a-fA-F]{3}){1,2}$")),
    format("hostname", network::is_hostname),
    format("ipv4", network::is_ipv4),
    format("ipv6", |text| text.parse::<std::net::Ipv6Addr>().is_ok()),
    format("isbn", |text| checksums::is_isbn10(text) || checksums::is_isbn13(text)),
    format("isbn10", checksums::is_isbn10),
    format("isbn13", checksums::is_isbn13),
    format("k8s-long-name", |text| names::dns1123_subdomain(text).is_empty()),
    format("k8s-short-name", |text| names::dns1123_label(text).is_empty()),
    format("mac", network::is_mac),
    format("password", |_| true),
    format("rgbcolor", is_rgb_color),
    format("ssn", |text| is_like!(text, "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$")),
    Format { name: "uri", test: FormatTest::ByRelease(|text, server| Url::parse_request(text, server).is_ok()) },
    format("uuid", |text| uuid_digits(text).is_some()),
    format("uuid3", |text| uuid_digits(text).is_some_and(|digits| digits[12] == b'3')),
    format("uuid4", |text| is_standard_uuid(text, b'4')),
    format("uuid5", |text| is_standard_uuid(text, b'5')),
];

impl Format {
    /// Looks a format up by its name. The server ignores dashes in the name.
    pub fn named(name: &str) -> Option<Self> {
        let is_letter = |byte: &u8| *byte != b'-';
        FORMATS.iter().find(|format| format.name.bytes().filter(is_letter).eq(name.bytes().filter(is_letter))).copied()
    }

    /// Returns the format of this name, if a server of `release` checks objects against it.
    pub fn enforced(name: &str, release: Release) -> Option<Self> {
        Self::enforced_on(name, &Server::new(release))
    }

    pub(crate) fn enforced_on(name: &str, server: &Server) -> Option<Self> {
        Self::named(name).filter(|format| !format.name.starts_with("k8s-") || server.has(changes::NAME_FORMATS))
    }

    /// Returns whether a server of the default [`Release`] accepts `text` as a value of this format.
    pub fn accepts(self, text: &str) -> bool {
        self.accepts_on(text, &Server::new(Release::default()))
    }

    pub(crate) fn accepts_on(self, text: &str, server: &Server) -> bool {
        match self.test {
            FormatTest::Plain(accepts) => accepts(text),
            FormatTest::ByRelease(accepts) => accepts(text, server),
        }
    }
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !data.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// The server allows any character before the fraction, and ignores what follows a second `T`.
fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    let is_time = |time| is_like!(time, "^([01][0-9]|2[0-3])(:[0-5][0-9]){2}(.[0-9]+)?([zZ]|[+-][0-9]{2}:[0-9]{2})$");
    parts.next().and_then(go_time::date).is_some() && parts.next().is_some_and(is_time)
}

fn is_rgb_color(text: &str) -> bool {
    let is_channel = |channel: &str| {
        let digits = channel.trim_ascii();
        digits.parse::<u8>().is_ok_and(|level| level.to_string() == digits)
    };
    let channels = text.strip_prefix("rgb(").and_then(|text| text.strip_suffix(')'));
    channels.is_some_and(|channels| channels.split(',').count() == 3 && channels.split(',').all(is_channel))
}

/// Returns whether `text` is a UUID of this version, with the variant of RFC 4122.
fn is_standard_uuid(text: &str, version: u8) -> bool {
    uuid_digits(text).is_some_and(|digits| digits[12] == version && b"89abAB".contains(&digits[16]))
}

fn uuid_digits(text: &str) -> Option<Vec<u8>> {
    is_like!(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$")
        .then(|| text.replace('-', "").into_bytes())
}
