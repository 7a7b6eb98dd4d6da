//! URLs.

use std::collections::BTreeMap;

use super::{FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalResult, Key, Value};
use crate::go_url::Url;
use crate::release::Server;

pub(super) fn declare(table: &mut FunctionTable) {
    table.add("url(string) -> URL", false, CallCost::Url, Run::ByRelease(parse));
    table.add("isURL(string) -> bool", false, CallCost::Unit, Run::ByRelease(is_url));
    table.method("URL.getScheme() -> string", CallCost::UrlPart(1), |args| part(args, |url| &url.scheme));
    table.method("URL.getHost() -> string", CallCost::UrlPart(1), |args| part(args, |url| &url.host));
    table.method("URL.getHostname() -> string", CallCost::UrlPart(1), |args| part(args, |url| url.host_and_port().0));
    table.method("URL.getPort() -> string", CallCost::UrlPart(1), |args| part(args, |url| url.host_and_port().1));
    table.method("URL.getEscapedPath() -> string", CallCost::UrlPart(3), |args| part(args, |url| &url.escaped_path));
    table.method("URL.getQuery() -> map<string, list<string>>", CallCost::UrlPart(1), |args| {
        let entry = |(name, values)| (Key(Value::string(name)), Value::strings(values));
        Ok(args[0].url()?.parameters().into_iter().map(entry).collect::<BTreeMap<_, _>>().into())
    });
}

fn parse<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    let text = args[0].text()?;
    let url = Url::parse_request(text, server).and_then(|_| Url::parse(text, server));
    Ok(Value::Url(url.map_err(|error| format!("URL parse error during conversion from string: {error}"))?.into()))
}

fn is_url<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    Ok(Url::parse_request(args[0].text()?, server).is_ok().into())
}

fn part<'a>(args: &[Value<'a>], pick: fn(&Url) -> &str) -> EvalResult<'a> {
    Ok(Value::string(pick(args[0].url()?)))
}
