//! Formats values as text, as `Display` and `format!` do.

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::interpreter::Interpreter;
use super::value::{Pending, Record, Value};
use crate::input::rust::syntax::{entry, name_of, named};
use crate::input::rust::types::{ImplSearch, Types};

#[derive(Clone, Copy)]
pub struct TextFormatter<'e> {
    types: &'e Types<'e>,
    budget: &'e StepBudget<'e>,
    interpreter: &'e dyn Interpreter,
}

impl<'e> TextFormatter<'e> {
    pub fn new(types: &'e Types<'e>, budget: &'e StepBudget<'e>, interpreter: &'e dyn Interpreter) -> Self {
        Self { types, budget, interpreter }
    }

    /// Returns what `Display` writes.
    pub fn display(&self, value: &Value) -> Evaluated<String> {
        let _depth = self.budget.descend()?;
        let text = match value.without_into() {
            Value::Text(text) => text.borrow().clone(),
            Value::Int(integer) => integer.to_string(),
            Value::Float(float) => float.to_string(),
            Value::Bool(flag) => flag.to_string(),
            Value::Pending(pending) if let Pending::Parse(text) = &**pending => text.clone(),
            value @ Value::Record(record) => {
                match self.types.trait_member(&record.ty, "Display", "fmt", ImplSearch::WholeCrate) {
                    Some((def, scope)) => {
                        let formatter = Value::text("");
                        self.interpreter.call_item(&def, &scope, &[], vec![value.clone(), formatter.clone()])?;
                        formatter.as_string().unwrap_or_default()
                    }
                    None => self
                        .derived_display(record)?
                        .ok_or_else(|| cannot(format_args!("{} as text", value.describe())))?,
                }
            }
            other => return Err(cannot(format_args!("{} as text", other.describe()))),
        };
        self.budget.charge(text.len() / 64)?;
        Ok(text)
    }

    /// Returns what the `Display` derive of strum or derive_more writes for a unit variant.
    fn derived_display(&self, record: &Record) -> Evaluated<Option<String>> {
        use heck::{ToKebabCase, ToLowerCamelCase, ToPascalCase, ToShoutySnakeCase, ToSnakeCase};
        let (adt, _) = self.types.definition(&record.ty)?;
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

    /// Displays each part, and joins the results.
    pub fn join(&self, parts: &[Value], separator: &str) -> Evaluated<Value> {
        self.budget.charge(parts.len().saturating_mul(separator.len()) / 64)?;
        let parts = parts.iter().map(|part| self.display(part)).collect::<Evaluated<Vec<_>>>()?;
        Ok(Value::text(parts.join(separator)))
    }

    /// Fills in a format string. `argument` returns the value for a name or a position.
    pub fn format(&self, template: &str, mut argument: impl FnMut(&str) -> Evaluated<Value>) -> Evaluated<String> {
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
            let value = argument(position.as_deref().unwrap_or(name.trim()))?;
            text += &self.format_value(&value, options)?;
            rest = after;
        }
        Ok(text + rest)
    }

    fn format_value(&self, value: &Value, options: &str) -> Evaluated<String> {
        let digits =
            |prefix| options.strip_prefix(prefix).and_then(|digits| digits.parse::<u8>().ok()).map(usize::from);
        Ok(match (value.without_into(), options) {
            (_, "") | (Value::Int(_) | Value::Bool(_), "?") => self.display(value)?,
            (Value::Text(_), "?") => format!("{:?}", self.display(value)?),
            (Value::Duration(duration), "?") => format!("{duration:?}"),
            (Value::Record(record), "?") if record.fields.borrow().is_empty() => {
                name_of(&self.types.definition(&record.ty)?.0.variants[record.variant].ident)
            }
            (Value::Int(integer), "x") if *integer >= 0 => format!("{integer:x}"),
            (Value::Int(integer), "o") if *integer >= 0 => format!("{integer:o}"),
            (Value::Int(integer), _) if let Some(width) = digits('0') => format!("{integer:0width$}"),
            (Value::Float(float), _) if let Some(precision) = digits('.') => format!("{float:.precision$}"),
            _ => return Err(cannot(format_args!("the format `{{:{options}}}` of {}", value.describe()))),
        })
    }
}
