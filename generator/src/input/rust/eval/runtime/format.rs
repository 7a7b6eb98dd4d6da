//! Models `Display`, `Debug` and the other traits of `format!`.

use heck::{ToKebabCase, ToLowerCamelCase, ToPascalCase, ToShoutySnakeCase, ToSnakeCase};
use quote::ToTokens;

use super::{Purpose, Runtime};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::integer::Integer;
use crate::input::rust::eval::template::Options;
use crate::input::rust::eval::typing::{LISTS, MAPS, SETS, Type};
use crate::input::rust::eval::value::{Record, Value};
use crate::input::rust::syntax::{entries, name_of, named};
use crate::model::declared::Style;

impl Runtime<'_> {
    pub fn display(&self, value: &Value, ty: &Type) -> Evaluated<String> {
        self.format(value, ty, Options::DISPLAY)
    }

    pub fn format(&self, value: &Value, ty: &Type, options: Options) -> Evaluated<String> {
        let _depth = self.resolver.budget.descend()?;
        let (value, ty, is_debug) = (value.referent()?, ty.pointee(), options.style == Some('?'));
        self.charge((value.length() + options.width.unwrap_or(0) + options.precision.unwrap_or(0)) / 64)?;
        let text = match (&value, ty.name()) {
            (Value::Record(record), _) => self.format_record(record, &value, options)?,
            (_, "Json") if options == Options::DISPLAY => Some(self.serialize(&value, Purpose::Text)?.to_string()),
            (_, "Json" | "JsonMap" | "schemars::Schema" | "Cell" | "Once" | "Iterator" | "PhantomData" | "") => None,
            (_, "serde_json::Number" | "OrderedFloat") if is_debug => None,
            (Value::Text(text), "Arguments") => options.is_plain().then(|| text.to_string()),
            (Value::Int(integer), _) => Some(format_integer(*integer, options)),
            (Value::F32(_) | Value::F64(_), "serde_json::Number") => None,
            (Value::F32(float), _) => Some(format_float(*float, options)),
            (Value::F64(float), _) => Some(format_float(*float, options)),
            (Value::Bool(flag), _) => Some(pad(&flag.to_string(), options)),
            (Value::Ip(address), _) => Some(pad(&address.to_string(), options)),
            _ if is_debug => self.debug(&value, ty, options)?,
            (Value::Char(character), _) => Some(pad(&character.to_string(), options)),
            (Value::Text(_) | Value::Path(_), _) => Some(pad(value.text()?, options)),
            (Value::Printed(text), _) => options.is_plain().then(|| text.to_string()),
            _ => None,
        };
        text.ok_or_else(|| match (ty.error(), &value) {
            (_, Value::Unknown(_) | Value::Encoded(_) | Value::Derived) => value.is_not("text"),
            (Some(error), _) => error,
            _ => cannot(format_args!("`{ty}` in this format")),
        })
    }

    /// Formats the library types whose `Debug` differs from their `Display`.
    fn debug(&self, value: &Value, ty: &Type, options: Options) -> Evaluated<Option<String>> {
        let part = |value: &Value, index: usize| self.format(value, &ty.argument(index), options);
        let all = |format: &dyn Fn(&Value) -> Evaluated<String>| {
            Evaluated::Ok(self.items(value)?.in_order()?.iter().map(format).collect::<Evaluated<Vec<_>>>()?.join(", "))
        };
        Ok(Some(match value {
            Value::Text(text) => format!("{text:?}"),
            Value::Path(path) => format!("{path:?}"),
            Value::Char(character) => format!("{character:?}"),
            Value::Ordering(ordering) => format!("{ordering:?}"),
            Value::Duration(duration) if options.is_plain() => format!("{duration:?}"),
            _ if options.is_alternate => return Ok(None),
            Value::None => "None".to_owned(),
            Value::Some(inner) => format!("Some({})", part(inner, 0)?),
            Value::Ok(inner) => format!("Ok({})", part(inner, 0)?),
            Value::Err(inner) => format!("Err({})", part(inner, 1)?),
            Value::Tuple(parts) if ty.name() == "tuple" => match &parts[..] {
                [] => pad("()", options),
                [only] => format!("({},)", part(only, 0)?),
                parts => {
                    let parts = parts.iter().enumerate().map(|(index, value)| part(value, index));
                    format!("({})", parts.collect::<Evaluated<Vec<_>>>()?.join(", "))
                }
            },
            _ if ty.is_any(&LISTS) => format!("[{}]", all(&|item| part(item, 0))?),
            _ if ty.is_any(&SETS) => format!("{{{}}}", all(&|item| part(item, 0))?),
            _ if ty.is_any(&MAPS) => {
                let entry =
                    |entry: &Value| Ok(format!("{}: {}", part(&entry.child(0)?, 0)?, part(&entry.child(1)?, 1)?));
                format!("{{{}}}", all(&entry)?)
            }
            _ => return Ok(None),
        }))
    }

    fn format_record(&self, record: &Record, value: &Value, options: Options) -> Evaluated<Option<String>> {
        let name = match options.style {
            None => "Display",
            Some('?') => "Debug",
            Some(_) => return Ok(None),
        };
        if self.resolver.derives(&record.ty, &[name]) {
            return if name == "Debug" {
                self.derived_debug(record, options)
            } else {
                self.derived_display(record, options)
            };
        }
        let formatter = self.memory.allocate(Value::Formatter((String::new(), options).into()));
        let result = self.call_required(name, "fmt", &record.ty, &[value.clone(), formatter.clone().into()])?;
        Ok(match (result, formatter.read()?) {
            (Value::Ok(_), Value::Formatter(written)) => Some(written.0.clone()),
            _ => None,
        })
    }

    fn derived_debug(&self, record: &Record, options: Options) -> Evaluated<Option<String>> {
        let (adt, env) = self.resolver.definition(&record.ty)?;
        let variant = &adt.variants[record.variant];
        // Only the `Debug` of derive_more takes attributes.
        let mut attrs = variant.fields.iter().map(|field| &field.attrs).chain([&variant.attrs, &adt.attrs]);
        if attrs.any(|attrs| named(attrs, "debug").next().is_some())
            || options.is_alternate && !record.fields.is_empty()
        {
            return Ok(None);
        }
        let mut fields = Vec::new();
        for (field, value) in variant.fields.iter().zip(&record.fields) {
            let text = self.format(value, &self.resolver.resolve(&field.ty, &env), options)?;
            fields.push(match &field.member {
                syn::Member::Named(name) => format!("{}: {text}", name_of(name)),
                syn::Member::Unnamed(_) => text,
            });
        }
        let (name, is_named) =
            (name_of(&variant.ident), variant.fields.iter().any(|it| matches!(it.member, syn::Member::Named(_))));
        Ok(Some(match fields.join(", ") {
            _ if fields.is_empty() => name,
            fields if is_named => format!("{name} {{ {fields} }}"),
            fields => format!("{name}({fields})"),
        }))
    }

    /// Returns what the `Display` derive of strum or derive_more writes for a unit variant.
    fn derived_display(&self, record: &Record, options: Options) -> Evaluated<Option<String>> {
        let (adt, env) = self.resolver.definition(&record.ty)?;
        let variant = &adt.variants[record.variant];
        let has_template =
            [&adt.attrs, &variant.attrs].into_iter().any(|attrs| named(attrs, "display").next().is_some());
        // The derive of displaydoc has the same name, and writes the doc comment.
        let program = self.resolver.types.program;
        let is_of_docs = program.import_of(env.module, "Display").is_some_and(|path| path[0] == "displaydoc")
            || named(&adt.attrs, "derive").any(|attr| attr.to_token_stream().to_string().contains("displaydoc"));
        let option = |attrs: &[syn::Attribute], key: &str| {
            let entries = entries(attrs, "strum").unwrap_or_default().into_iter().filter(|entry| entry.key == key);
            entries.filter_map(|entry| Some(entry.string().ok()?.value())).max_by_key(String::len)
        };
        if variant.style != Style::Unit || has_template || is_of_docs || !options.is_plain() {
            return Ok(None);
        }
        let name = name_of(&variant.ident);
        let renamed = || match option(&adt.attrs, "serialize_all").as_deref() {
            None => Some(name.clone()),
            Some("lowercase") => Some(name.to_lowercase()),
            Some("UPPERCASE") => Some(name.to_uppercase()),
            Some("camelCase") => Some(name.to_lower_camel_case()),
            Some("PascalCase") => Some(name.to_pascal_case()),
            Some("snake_case") => Some(name.to_snake_case()),
            Some("kebab-case" | "kebab_case") => Some(name.to_kebab_case()),
            Some("SCREAMING_SNAKE_CASE") => Some(name.to_shouty_snake_case()),
            Some(_) => None,
        };
        let text = option(&variant.attrs, "to_string").or_else(|| option(&variant.attrs, "serialize")).or_else(renamed);
        let [prefix, suffix] = ["prefix", "suffix"].map(|key| option(&adt.attrs, key).unwrap_or_default());
        Ok(text.map(|text| format!("{prefix}{text}{suffix}")))
    }
}

/// Cuts and fills a string, as `Formatter::pad` does.
pub fn pad(text: &str, options: Options) -> String {
    align(text.chars().take(options.precision.unwrap_or(usize::MAX)).collect(), options, '<')
}

fn align(text: String, options: Options, default: char) -> String {
    let missing = options.width.unwrap_or(0).saturating_sub(text.chars().count());
    let before = match options.align.unwrap_or(default) {
        '<' => 0,
        '^' => missing / 2,
        _ => missing,
    };
    let fill = |count| options.fill.to_string().repeat(count);
    fill(before) + &text + &fill(missing - before)
}

fn format_integer(integer: Integer, options: Options) -> String {
    let (prefix, digits) = match options.style {
        Some('x') => ("0x", format!("{:x}", integer.bits())),
        Some('X') => ("0x", format!("{:X}", integer.bits())),
        Some('o') => ("0o", format!("{:o}", integer.bits())),
        Some('b') => ("0b", format!("{:b}", integer.bits())),
        _ => ("", integer.value.to_string()),
    };
    pad_number(&digits, if options.is_alternate { prefix } else { "" }, options)
}

fn format_float(float: impl std::fmt::Display + std::fmt::Debug, options: Options) -> String {
    let digits = match (options.precision, options.style) {
        (Some(precision), _) => format!("{float:.precision$}"),
        (None, Some('?')) => format!("{float:?}"),
        (None, _) => float.to_string(),
    };
    pad_number(&digits, "", Options { has_plus: options.has_plus && digits != "NaN", ..options })
}

fn pad_number(digits: &str, prefix: &str, options: Options) -> String {
    let (sign, digits) = match digits.strip_prefix('-') {
        Some(magnitude) => ("-", magnitude),
        None => (if options.has_plus { "+" } else { "" }, digits),
    };
    let width = options.width.filter(|_| options.pads_with_zeros).unwrap_or(0);
    let zeros = "0".repeat(width.saturating_sub(sign.len() + prefix.len() + digits.len()));
    align([sign, prefix, &zeros, digits].concat(), options, '>')
}
