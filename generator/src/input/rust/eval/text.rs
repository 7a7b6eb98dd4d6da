//! Strings and formatting.

use std::cell::RefCell;
use std::rc::Rc;

use super::value::{Pending, Record};
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::syntax::{entry, name_of, named};
use crate::input::rust::types::{Reach, Ty};

impl Evaluation<'_> {
    /// What `Display` writes.
    pub(super) fn display(&mut self, value: &Value) -> Outcome<String> {
        let _depth = self.descend()?;
        let text = match value.plain() {
            Value::Text(text) => text.borrow().clone(),
            Value::Int(integer) => integer.to_string(),
            Value::Float(float) => float.to_string(),
            Value::Bool(flag) => flag.to_string(),
            Value::Pending(pending) if let Pending::Parse(text) = &**pending => text.clone(),
            value @ Value::Record(record) => {
                match self.types.trait_member(&record.ty, "Display", "fmt", Reach::Crate) {
                    Some((def, scope)) => {
                        let formatter = Value::text("");
                        self.call_item(&def, &scope, &[], vec![value.clone(), formatter.clone()])?;
                        formatter.as_string().unwrap_or_default()
                    }
                    None => {
                        self.derived_display(record)?.ok_or_else(|| cannot(format_args!("{} as text", value.noun())))?
                    }
                }
            }
            other => return Err(cannot(format_args!("{} as text", other.noun()))),
        };
        self.charge(text.len() / 64)?;
        Ok(text)
    }

    /// What the `Display` derive of strum or derive_more writes for a unit variant.
    fn derived_display(&self, record: &Record) -> Outcome<Option<String>> {
        use heck::{ToKebabCase, ToLowerCamelCase, ToPascalCase, ToShoutySnakeCase, ToSnakeCase};
        let (adt, _) = self.types.open(&record.ty)?;
        let variant = &adt.variants[record.variant];
        let has_template =
            [&adt.attrs, &variant.attrs].into_iter().any(|attrs| named(attrs, "display").next().is_some());
        if !adt.derives_any(&["Display"]) || !variant.fields.is_empty() || has_template {
            return Ok(None);
        }
        let option = |attrs: &[syn::Attribute], key: &str| Some(entry(attrs, "strum", key)?.string().ok()?.value());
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
        Ok(option(&variant.attrs, "to_string").or_else(|| option(&variant.attrs, "serialize")).or_else(renamed))
    }

    pub(super) fn joined(&mut self, parts: &[Value], separator: &str) -> Outcome {
        self.charge(parts.len().saturating_mul(separator.len()) / 64)?;
        let parts = parts.iter().map(|part| self.display(part)).collect::<Outcome<Vec<_>>>()?;
        Ok(Value::text(parts.join(separator)))
    }

    /// Fills in a format string. `argument` gives the value for a name or a position.
    pub(super) fn format(
        &mut self,
        template: &str,
        mut argument: impl FnMut(&mut Self, &str) -> Outcome,
    ) -> Outcome<String> {
        let (mut text, mut rest, mut next) = (String::new(), template, 0..);
        while let Some(at) = rest.find(['{', '}']) {
            text.push_str(&rest[..at]);
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let (placeholder, after) = rest[1..].split_once('}').ok_or_else(|| cannot("this format string"))?;
            let (name, options) = placeholder.split_once(':').unwrap_or((placeholder, ""));
            let position = if name.is_empty() { next.next().map(|position: usize| position.to_string()) } else { None };
            let value = argument(self, position.as_deref().unwrap_or(name.trim()))?;
            text += &self.formatted(&value, options)?;
            rest = after;
        }
        Ok(text + rest)
    }

    fn formatted(&mut self, value: &Value, options: &str) -> Outcome<String> {
        let digits =
            |prefix| options.strip_prefix(prefix).and_then(|digits| digits.parse::<u8>().ok()).map(usize::from);
        Ok(match (value.plain(), options) {
            (_, "") | (Value::Int(_) | Value::Bool(_), "?") => self.display(value)?,
            (Value::Text(_), "?") => format!("{:?}", self.display(value)?),
            (Value::Duration(duration), "?") => format!("{duration:?}"),
            (Value::Record(record), "?") if record.fields.borrow().is_empty() => {
                name_of(&self.types.open(&record.ty)?.0.variants[record.variant].ident)
            }
            (Value::Int(integer), "x") if *integer >= 0 => format!("{integer:x}"),
            (Value::Int(integer), "o") if *integer >= 0 => format!("{integer:o}"),
            (Value::Int(integer), _) if let Some(width) = digits('0') => format!("{integer:0width$}"),
            (Value::Float(float), _) if let Some(precision) = digits('.') => format!("{float:.precision$}"),
            _ => return Err(cannot(format_args!("the format `{{:{options}}}` of {}", value.noun()))),
        })
    }

    pub(super) fn text_method(
        &mut self,
        shared: &Rc<RefCell<String>>,
        name: &str,
        target: &Ty,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        if let ("push" | "push_str" | "write_str" | "write_char" | "write_fmt" | "pad", [more]) = (name, arguments) {
            let more = self.display(more)?;
            shared.borrow_mut().push_str(&more);
            return Ok(Some(Value::ok(Value::Null)));
        }
        let text = self.display(&Value::Text(Rc::clone(shared)))?;
        let strings: Vec<String> = arguments.iter().map_while(Value::as_string).collect();
        Ok(Some(match (name, strings.as_slice(), arguments) {
            ("parse", _, []) => Value::ok(self.parse(text, target)?),
            ("len", _, []) => Value::Int(text.len() as i128),
            ("is_empty", _, []) => Value::Bool(text.is_empty()),
            ("trim", _, []) => Value::text(text.trim()),
            ("trim_start", _, []) => Value::text(text.trim_start()),
            ("trim_end", _, []) => Value::text(text.trim_end()),
            ("to_lowercase", _, []) => Value::text(text.to_lowercase()),
            ("to_uppercase", _, []) => Value::text(text.to_uppercase()),
            ("to_ascii_lowercase", _, []) => Value::text(text.to_ascii_lowercase()),
            ("to_ascii_uppercase", _, []) => Value::text(text.to_ascii_uppercase()),
            ("starts_with", [part], _) => Value::Bool(text.starts_with(part)),
            ("ends_with", [part], _) => Value::Bool(text.ends_with(part)),
            ("contains", [part], _) => Value::Bool(text.contains(part)),
            ("trim_start_matches", [part], _) => Value::text(text.trim_start_matches(part)),
            ("trim_end_matches", [part], _) => Value::text(text.trim_end_matches(part)),
            ("strip_prefix", [part], _) => Value::option(text.strip_prefix(part).map(Value::text)),
            ("strip_suffix", [part], _) => Value::option(text.strip_suffix(part).map(Value::text)),
            ("split", [separator], _) => {
                self.charge(text.matches(separator).count())?;
                Value::list(text.split(separator).map(Value::text).collect())
            }
            ("replace", [old, new], _) => {
                self.charge(text.matches(old).count().saturating_mul(new.len()) / 64)?;
                Value::text(text.replace(old, new))
            }
            ("repeat", _, [count]) if let Ok(count) = usize::try_from(count.integer()?) => {
                self.charge(count.saturating_mul(text.len()) / 64)?;
                Value::text(text.repeat(count))
            }
            _ => return Ok(None),
        }))
    }
}
