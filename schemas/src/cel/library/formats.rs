//! The named formats, as in `format.dns1123Label().validate(self)`.

use super::{Function, FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalResult, NamedFormat, Value};
use crate::formats::Format;
use crate::go_url::Url;
use crate::names::{as_prefix, dns1035_label, dns1123_label, dns1123_subdomain, label_value, qualified_name};
use crate::release::Server;
use crate::release::changes::NAMED_FORMATS;

macro_rules! formats {
    ($($name:literal, $pattern_size:literal, $validate:expr;)*) => {
        &[$((
            NamedFormat { name: $name, pattern_size: $pattern_size, validate: $validate },
            |_| Ok(named($name).unwrap_or(Value::Null)),
        )),*]
    };
}

/// Each format, with the function `format.<name>()` that returns it.
static FORMATS: &[(NamedFormat, Function)] = formats! {
    "dns1123Label", 30, |text, _| dns1123_label(text);
    "dns1123Subdomain", 60, |text, _| dns1123_subdomain(text);
    "dns1035Label", 30, |text, _| dns1035_label(text);
    "qualifiedName", 60, |text, server| qualified_name(text, server.release);
    "dns1123LabelPrefix", 30, |text, _| dns1123_label(&as_prefix(text));
    "dns1123SubdomainPrefix", 60, |text, _| dns1123_subdomain(&as_prefix(text));
    "dns1035LabelPrefix", 30, |text, _| dns1035_label(&as_prefix(text));
    "labelValue", 40, |text, server| label_value(text, server.release);
    "uri", 1103, |text, server| Url::parse_request(text, server).err().into_iter().collect();
    "uuid", 70, |text, _| unless("uuid", text, "does not match the UUID format");
    "byte", 84, |text, _| unless("byte", text, "invalid base64");
    "date", 71, |text, _| unless("date", text, "invalid date");
    "datetime", 71, |text, _| unless("datetime", text, "invalid datetime");
};

pub(super) fn declare(table: &mut FunctionTable) {
    table.since = NAMED_FORMATS;
    for (format, constructor) in FORMATS {
        table.function(&format!("format.{}() -> Format", format.name), CallCost::Unit, *constructor);
    }
    table.function(
        "format.named(string) -> optional<Format>",
        CallCost::Unit,
        |args| Ok(named(args[0].text()?).into()),
    );
    table.add("Format.validate(string) -> optional<list<string>>", true, CallCost::Validate, Run::ByRelease(validate));
}

fn validate<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    let messages = (args[0].format()?.validate)(args[1].text()?, server);
    Ok((!messages.is_empty()).then(|| Value::strings(messages)).into())
}

fn named<'a>(name: &str) -> Option<Value<'a>> {
    FORMATS.iter().map(|(format, _)| format).find(|format| format.name == name).map(Value::Format)
}

/// Returns `message` unless `text` is valid under the schema format named `format`.
fn unless(format: &str, text: &str, message: &str) -> Vec<String> {
    if Format::named(format).is_some_and(|format| format.accepts(text)) { Vec::new() } else { vec![message.into()] }
}
