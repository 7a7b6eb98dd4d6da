//! Models the methods of strings.

use std::cell::RefCell;
use std::rc::Rc;

use super::MethodCall;
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::converter::Converter;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::formatter::TextFormatter;
use crate::input::rust::eval::value::Value;

pub fn method(
    receiver: &Rc<RefCell<String>>,
    MethodCall { name, target, arguments }: MethodCall<'_>,
    budget: &StepBudget<'_>,
    converter: &Converter<'_>,
    formatter: &TextFormatter<'_>,
) -> Evaluated<Option<Value>> {
    if let ("push" | "push_str" | "write_str" | "write_char" | "write_fmt" | "pad", [more]) = (name, arguments) {
        let more = formatter.display(more)?;
        receiver.borrow_mut().push_str(&more);
        return Ok(Some(Value::ok(Value::Null)));
    }
    let text = formatter.display(&Value::Text(Rc::clone(receiver)))?;
    let strings: Vec<String> = arguments.iter().map_while(Value::as_string).collect();
    Ok(Some(match (name, strings.as_slice(), arguments) {
        ("parse", _, []) => Value::ok(converter.parse(text, target)?),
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
            budget.charge(text.matches(separator).count())?;
            Value::list(text.split(separator).map(Value::text).collect())
        }
        ("replace", [old, new], _) => {
            budget.charge(text.matches(old).count().saturating_mul(new.len()) / 64)?;
            Value::text(text.replace(old, new))
        }
        ("repeat", _, [count]) if let Ok(count) = usize::try_from(count.integer()?) => {
            budget.charge(count.saturating_mul(text.len()) / 64)?;
            Value::text(text.repeat(count))
        }
        _ => return Ok(None),
    }))
}
