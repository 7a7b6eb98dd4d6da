use super::is_like;

/// What the server's checks need of an absolute URL or path.
#[derive(Default)]
pub struct Url<'a> {
    pub scheme: &'a str,
    pub user: Option<&'a str>,
    /// With the port.
    pub host: &'a str,
    pub query: &'a str,
}

impl<'a> Url<'a> {
    /// Reads a URL as Go reads the target of a request, where `#` is an ordinary character.
    pub fn of_request(text: &'a str) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        let scheme = text.split_once(':').filter(|(scheme, _)| is_like!(scheme, "^[a-zA-Z][a-zA-Z0-9+.-]*$"));
        let (scheme, rest) = scheme.unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme, query, ..Self::default() };
        if !path.starts_with('/') {
            return (!scheme.is_empty() || text == "*").then_some(url);
        }
        if let Some(rest) = path.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (url.user, url.host) =
                authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        }
        let is_user = |user| is_like!(user, r"^([-a-zA-Z0-9._:~!$&'()*+,;=@]|%[[:xdigit:]]{2})*$");
        (url.user.is_none_or(is_user) && is_host(url.host) && is_like!(path, "^([^%]|%[[:xdigit:]]{2})*$"))
            .then_some(url)
    }
}

fn is_host(host: &str) -> bool {
    let port = match host.strip_prefix('[').map(|host| host.rsplit_once(']')) {
        Some(Some((address, port))) if address.split("%25").next().is_some_and(is_ipv6) => port,
        Some(_) => return false,
        None => host.rfind(':').map_or("", |colon| &host[colon..]),
    };
    is_like!(port, "^(:[0-9]*)?$")
        && is_like!(host, r#"^([-a-zA-Z0-9._~!$&'()*+,;=:\[\]<>"[^\x00-\x7f]]|%25|%[89a-fA-F][[:xdigit:]])*$"#)
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<std::net::Ipv6Addr>().is_ok()
}
