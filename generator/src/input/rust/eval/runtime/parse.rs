//! Models `FromStr`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::Path;
use std::str::FromStr;

use super::Runtime;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::Value;

impl Runtime<'_> {
    /// Runs `text.parse::<ty>()`.
    pub fn parse(&self, text: &str, ty: &Type) -> Evaluated<Value> {
        Ok(Value::result(match ty.name() {
            name if let Some(integer) = IntegerType::named(name) => integer.parse(text)?.map(Value::Int),
            "NonZero" => {
                self.parse(text, &ty.argument(0))?.optional()?.filter(|it| it.integer().is_ok_and(|it| it.value != 0))
            }
            "OrderedFloat" => return self.parse(text, &ty.argument(0)),
            "f32" => text.parse().ok().map(Value::F32),
            "f64" => text.parse().ok().map(Value::F64),
            "bool" => text.parse().ok().map(Value::Bool),
            "char" => text.parse().ok().map(Value::Char),
            "String" => Some(text.into()),
            "PathBuf" => Some(Value::Path(Path::new(text).into())),
            "Json" => serde_json::from_str(text).ok().as_ref().map(Value::of_json),
            "IpAddr" => address::<IpAddr>(text),
            "Ipv4Addr" => address::<Ipv4Addr>(text),
            "Ipv6Addr" => address::<Ipv6Addr>(text),
            "SocketAddr" => printed::<SocketAddr>(text),
            "SocketAddrV4" => printed::<SocketAddrV4>(text),
            "SocketAddrV6" => printed::<SocketAddrV6>(text),
            "semver::Version" => printed::<semver::Version>(text),
            "semver::VersionReq" => printed::<semver::VersionReq>(text),
            "url::Url" if let Some(url) = normal_url(text) => Some(Value::Printed(url.into())),
            "uuid::Uuid" if is_normal_uuid(text) => Some(Value::Printed(text.into())),
            "regex::Regex" => regex_syntax::parse(text).is_ok().then(|| Value::Printed(text.into())),
            // These types are deserialized by parsing, so the text decodes to the value.
            name if name.contains("::") => {
                return Ok(Value::Unchecked(Value::Encoded(serde_json::Value::from(text).into()).into()));
            }
            _ => return self.call_required("FromStr", "from_str", ty, &[text.into()]),
        }))
    }
}

fn address<T: FromStr + Into<IpAddr>>(text: &str) -> Option<Value> {
    text.parse::<T>().ok().map(|address| Value::Ip(address.into()))
}

fn printed<T: FromStr + ToString>(text: &str) -> Option<Value> {
    text.parse::<T>().ok().map(|value| Value::Printed(value.to_string().into()))
}

/// Returns how a plain URL is printed; `None` for any URL that the parser might change in another way.
fn normal_url(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once("://")?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (host, port) = authority.split_once(':').map_or((authority, None), |(host, port)| (host, Some(port)));
    let default_port = match scheme {
        "http" => "80",
        "https" => "443",
        "ftp" | "file" | "ws" | "wss" => return None,
        _ if !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_lowercase()) => "",
        _ => return None,
    };
    let is_label = |label: &str| {
        label.starts_with(|first: char| first.is_ascii_lowercase())
            && !label.starts_with("xn--")
            && label.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
    };
    let is_host = host.split('.').all(is_label) || host.parse::<Ipv4Addr>().is_ok();
    let is_port = |port: &str| port.parse::<u16>().is_ok_and(|number| number.to_string() == port);
    let is_path = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte))
        && path.split('/').all(|segment| segment != "." && segment != "..");
    let authority = if port == Some(default_port) { host } else { authority };
    // Only the schemes of the web always have a path.
    let slash = if default_port.is_empty() && !rest.contains('/') { "" } else { "/" };
    (is_host && port.is_none_or(is_port) && is_path).then(|| format!("{scheme}://{authority}{slash}{path}"))
}

fn is_normal_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.bytes().all(|byte| b"0123456789abcdef-".contains(&byte))
}
