//! URLs.

use std::collections::BTreeMap;

use super::{Price, Table};
use crate::cel::eval::{Key, Outcome, Value};
use crate::go_url::Url;

pub(super) fn declare(table: &mut Table) {
    table.function("url(string) -> URL", Price::Rewrite, |args| {
        let text = args[0].text()?;
        let url = Url::parse_request(text).and_then(|_| Url::parse(text));
        Ok(Value::Url(url.map_err(|error| format!("URL parse error during conversion from string: {error}"))?.into()))
    });
    table.function("isURL(string) -> bool", Price::Unit, |args| Ok(Url::parse_request(args[0].text()?).is_ok().into()));
    table.method("URL.getScheme() -> string", Price::Unit, |args| part(args, |url| &url.scheme));
    table.method("URL.getHost() -> string", Price::Unit, |args| part(args, |url| &url.host));
    table.method("URL.getHostname() -> string", Price::Unit, |args| part(args, |url| url.host_and_port().0));
    table.method("URL.getPort() -> string", Price::Unit, |args| part(args, |url| url.host_and_port().1));
    table.method("URL.getEscapedPath() -> string", Price::Unit, |args| part(args, |url| &url.escaped_path));
    table.method("URL.getQuery() -> map<string, list<string>>", Price::Unit, |args| {
        let entry = |(name, values)| (Key(Value::string(name)), Value::strings(values));
        Ok(args[0].url()?.parameters().into_iter().map(entry).collect::<BTreeMap<_, _>>().into())
    });
}

fn part<'a>(args: &[Value<'a>], pick: fn(&Url) -> &str) -> Outcome<'a> {
    Ok(Value::string(pick(args[0].url()?)))
}
