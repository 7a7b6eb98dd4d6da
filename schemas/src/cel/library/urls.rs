//! URLs.

use std::collections::BTreeMap;

use super::FunctionTable;
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalResult, Key, Value};
use crate::go_url::Url;

pub(super) fn declare(table: &mut FunctionTable) {
    table.function("url(string) -> URL", CallCost::Rewrite, |args| {
        let text = args[0].text()?;
        let url = Url::parse_request(text).and_then(|_| Url::parse(text));
        Ok(Value::Url(url.map_err(|error| format!("URL parse error during conversion from string: {error}"))?.into()))
    });
    table.function("isURL(string) -> bool", CallCost::Unit, |args| {
        Ok(Url::parse_request(args[0].text()?).is_ok().into())
    });
    table.method("URL.getScheme() -> string", CallCost::Unit, |args| part(args, |url| &url.scheme));
    table.method("URL.getHost() -> string", CallCost::Unit, |args| part(args, |url| &url.host));
    table.method("URL.getHostname() -> string", CallCost::Unit, |args| part(args, |url| url.host_and_port().0));
    table.method("URL.getPort() -> string", CallCost::Unit, |args| part(args, |url| url.host_and_port().1));
    table.method("URL.getEscapedPath() -> string", CallCost::Unit, |args| part(args, |url| &url.escaped_path));
    table.method("URL.getQuery() -> map<string, list<string>>", CallCost::Unit, |args| {
        let entry = |(name, values)| (Key(Value::string(name)), Value::strings(values));
        Ok(args[0].url()?.parameters().into_iter().map(entry).collect::<BTreeMap<_, _>>().into())
    });
}

fn part<'a>(args: &[Value<'a>], pick: fn(&Url) -> &str) -> EvalResult<'a> {
    Ok(Value::string(pick(args[0].url()?)))
}
