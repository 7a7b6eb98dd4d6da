//! URLs as Go's `net/url` reads them, which is not how a browser does.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use crate::go_text::quote;
use crate::release::{Server, changes};

// Besides letters, digits and `-_.~`, what each part may hold unescaped.
const IN_USER: &str = "!$&'()*+,;=:%@";
const IN_HOST: &str = "!$&'()*+,;=:[]<>\"%";
const IN_PATH: &str = "$&+,/:;=@";
const TOLERATED_IN_PATH: &str = "$&+,/:;=@!'()*[]%";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Url {
    pub scheme: String,
    pub user: Option<String>,
    /// The host, with the port.
    pub host: String,
    pub escaped_path: String,
    pub query: Option<String>,
    pub fragment: String,
    /// What follows the scheme if that is not a slash, as in `mailto:a@b`.
    opaque: String,
}

impl Url {
    /// Reads any URL or relative reference. The error is in Go's words.
    pub fn parse(text: &str, server: &Server) -> Result<Self, String> {
        let (main, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::read(main, false, server).map_err(|error| refusal(main, &error))?;
        Ok(Self { fragment: lossy(&decode(fragment).map_err(|error| refusal(text, &error))?), ..url })
    }

    /// Reads the target of an HTTP request: an absolute URL or an absolute path, where `#` is not special.
    pub fn parse_request(text: &str, server: &Server) -> Result<Self, String> {
        Self::read(text, true, server).map_err(|error| refusal(text, &error))
    }

    fn read(text: &str, is_request: bool, server: &Server) -> Result<Self, String> {
        if text.contains(|next: char| next.is_ascii_control()) {
            return Err("net/url: invalid control character in URL".into());
        }
        match text {
            "" if is_request => return Err("empty url".into()),
            "*" => return Ok(Self { escaped_path: text.into(), ..Self::default() }),
            _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
            _ => {}
        }
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (mut rest, query) = rest.split_once('?').map_or((rest, None), |(rest, query)| (rest, Some(query.into())));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query, ..Self::default() };
        match rest.split('/').next().unwrap_or_default() {
            _ if rest.starts_with('/') => {}
            _ if !scheme.is_empty() => return Ok(Self { opaque: rest.into(), ..url }),
            _ if is_request => return Err("invalid URI for request".into()),
            first if first.contains(':') => return Err("first path segment in URL cannot contain colon".into()),
            _ => {}
        }
        if let Some(after) = rest.strip_prefix("//")
            && (!scheme.is_empty() || !(is_request || after.starts_with('/')))
        {
            let authority;
            (authority, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
            let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
            url.host = read_host(host, &url.scheme, server)?;
            url.user = user.map(read_user).transpose()?;
        }
        url.escaped_path = read_path(rest)?;
        Ok(url)
    }

    /// Returns the host without brackets, and the port, which may be empty.
    pub fn host_and_port(&self) -> (&str, &str) {
        let (host, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.host, ""));
        (host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host), port)
    }

    /// Returns the values of each name in the query. Malformed pairs are left out.
    pub fn parameters(&self) -> BTreeMap<String, Vec<String>> {
        let read = |text: &str| decode(&text.replace('+', " ")).map(|bytes| lossy(&bytes));
        let mut parameters = BTreeMap::<_, Vec<_>>::new();
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        for pair in pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let (Ok(name), Ok(value)) = (read(name), read(value)) {
                parameters.entry(name).or_default().push(value);
            }
        }
        parameters
    }
}

fn refusal(text: &str, error: &str) -> String {
    format!("parse {}: {error}", quote(text))
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|next| next.is_ascii_alphanumeric() || "+-.".contains(next))
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain(byte: u8, also: &str) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || also.as_bytes().contains(&byte)
}

fn read_user(text: &str) -> Result<String, String> {
    if !text.bytes().all(|byte| is_plain(byte, IN_USER)) {
        return Err("net/url: invalid userinfo".into());
    }
    decode(text).map(|bytes| lossy(&bytes))
}

fn read_host(text: &str, scheme: &str, server: &Server) -> Result<String, String> {
    let bad_port = |port: &str| Err(format!("invalid port {} after host", quote(port)));
    let is_checked = || server.has(changes::CHECKED_IP_LITERALS);
    let is_strict = || matches!(scheme, "http" | "https") && server.has(changes::STRICT_COLONS);
    let open = match text.rfind('[') {
        Some(1..) if server.has(changes::LEADING_IP_LITERALS) => return Err("invalid IP-literal".into()),
        Some(open) if is_checked() => open,
        _ if text.starts_with('[') => 0,
        _ => {
            return match text.find(':').zip(text.rfind(':')) {
                Some((first, last)) if first != last && is_strict() => bad_port(&text[first..]),
                Some((_, last)) if !is_port(&text[last + 1..]) => bad_port(&text[last..]),
                _ => decode_host(text),
            };
        }
    };
    let (inside, port) = text[open + 1..].rsplit_once(']').ok_or("missing ']' in host")?;
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(is_port) {
        return bad_port(port);
    }
    let inside = decode_host(inside)?;
    let address = inside.split_once('%').filter(|(_, zone)| !zone.is_empty()).map_or(&*inside, |(address, _)| address);
    if address.parse::<Ipv6Addr>().is_err() && is_checked() {
        return Err("invalid IP-literal".into());
    }
    Ok(format!("[{inside}]{port}"))
}

/// A host may escape only what is not ASCII, and the percent sign.
fn decode_host(text: &str) -> Result<String, String> {
    if let Some(odd) = text.bytes().find(|&byte| byte.is_ascii() && !is_plain(byte, IN_HOST)) {
        return Err(format!("invalid character {} in host name", quote(&lossy(&[odd]))));
    }
    decode_where(text, |byte| !byte.is_ascii() || byte == b'%').map(|bytes| lossy(&bytes))
}

/// Keeps the author's escapes, unless something that needs one lacks it.
fn read_path(text: &str) -> Result<String, String> {
    let decoded = decode(text)?;
    if text.bytes().all(|byte| is_plain(byte, TOLERATED_IN_PATH)) {
        return Ok(text.into());
    }
    let escape = |byte| if is_plain(byte, IN_PATH) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    Ok(decoded.into_iter().map(escape).collect())
}

fn decode(text: &str) -> Result<Vec<u8>, String> {
    decode_where(text, |_| true)
}

fn decode_where(text: &str, may_be_escaped: fn(u8) -> bool) -> Result<Vec<u8>, String> {
    let (mut decoded, mut rest) = (Vec::new(), text);
    while let Some((plain, after)) = rest.split_once('%') {
        let digits = &after[..after.floor_char_boundary(2)];
        let byte = u8::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 2 && !digits.starts_with('+'));
        let byte = byte.filter(|byte| may_be_escaped(*byte));
        decoded.extend(plain.bytes());
        decoded.push(byte.ok_or_else(|| format!("invalid URL escape {}", quote(&format!("%{digits}"))))?);
        rest = &after[2..];
    }
    decoded.extend(rest.bytes());
    Ok(decoded)
}
