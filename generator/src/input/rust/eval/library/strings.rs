//! Lists the functions of strings and paths.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Call, or_panic};
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::runtime::slice;
use crate::input::rust::eval::value::Value;

/// Evaluates `$result` with the receiver as `$text`, and the argument `$index` as a pattern of std.
macro_rules! with_pattern {
    ($call:ident[$index:literal], |$text:ident, $pattern:ident| $result:expr) => {{
        let $text = $call[0].text()?;
        let result = if let Value::Text($pattern) = &$call[$index] {
            let $pattern = &**$pattern;
            Value::from($result)
        } else {
            let $pattern = &matching_characters($call, $index)?[..];
            Value::from($result)
        };
        counted($call, result)?
    }};
}

functions! { |call|
    "text" {
        "len" "fn(&Self) -> usize" => call[0].text()?.len();
        "is_empty" "fn(&Self) -> bool" => call[0].text()?.is_empty();
        "as_str" "fn(&Self) -> &str" => call.value(0);
        "as_ref borrow" "fn(&Self) -> &U where From<Self, U>" => call.convert(call.value(0), call.owner, call.target)?;
        "as_bytes" "fn(&Self) -> &[u8]" => counted(call, Value::bytes(call[0].text()?.as_bytes()))?;
        "bytes" "fn(&Self) -> Iterator<u8>" => counted(call, Value::bytes(call[0].text()?.as_bytes()))?;
        "chars" "fn(&Self) -> Iterator<char>" => counted(call, Value::list(call[0].text()?.chars()))?;
        "lines" "fn(&Self) -> Iterator<&str>" => counted(call, Value::list(call[0].text()?.lines()))?;
        "split_whitespace" "fn(&Self) -> Iterator<&str>" =>
            counted(call, Value::list(call[0].text()?.split_whitespace()))?;
        "parse" "fn(&Self) -> Result<U, F> where FromStr<U, F>" => call.parse(call[0].text()?, call.target)?;
        "get" "fn(&Self, Iterator<usize>) -> Option<&str>" => slice(&call[0], &call[1])?;
        "trim" "fn(&Self) -> &str" => call[0].text()?.trim();
        "trim_start" "fn(&Self) -> &str" => call[0].text()?.trim_start();
        "trim_end" "fn(&Self) -> &str" => call[0].text()?.trim_end();
        "to_lowercase" "fn(&Self) -> String" => call[0].text()?.to_lowercase();
        "to_uppercase" "fn(&Self) -> String" => call[0].text()?.to_uppercase();
        "to_ascii_lowercase" "fn(&Self) -> String" => call[0].text()?.to_ascii_lowercase();
        "to_ascii_uppercase" "fn(&Self) -> String" => call[0].text()?.to_ascii_uppercase();
        "eq_ignore_ascii_case" "fn(&Self, &str) -> bool" => call[0].text()?.eq_ignore_ascii_case(call[1].text()?);
        "repeat" "fn(&Self, usize) -> String" => {
            call.charge(call[0].length().saturating_mul(call[1].index()?) / 64)?;
            call[0].text()?.repeat(call[1].index()?)
        };
        "contains" "fn(&Self, P) -> bool where Pattern<P>" => with_pattern!(call[1], |text, it| text.contains(it));
        "starts_with" "fn(&Self, P) -> bool where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.starts_with(it));
        "ends_with" "fn(&Self, P) -> bool where Pattern<P>" => with_pattern!(call[1], |text, it| text.ends_with(it));
        "find" "fn(&Self, P) -> Option<usize> where Pattern<P>" => with_pattern!(call[1], |text, it| text.find(it));
        "rfind" "fn(&Self, P) -> Option<usize> where Pattern<P>" => with_pattern!(call[1], |text, it| text.rfind(it));
        "strip_prefix" "fn(&Self, P) -> Option<&str> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.strip_prefix(it));
        "strip_suffix" "fn(&Self, P) -> Option<&str> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.strip_suffix(it));
        "trim_start_matches" "fn(&Self, P) -> &str where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.trim_start_matches(it));
        "trim_end_matches" "fn(&Self, P) -> &str where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.trim_end_matches(it));
        "trim_matches" "fn(&Self, P) -> &str where Pattern<P>" =>
            call[0].text()?.trim_matches(&matching_characters(call, 1)?[..]);
        "split" "fn(&Self, P) -> Iterator<&str> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| Value::list(text.split(it)));
        "rsplit" "fn(&Self, P) -> Iterator<&str> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| Value::list(text.rsplit(it)));
        "splitn" "fn(&Self, usize, P) -> Iterator<&str> where Pattern<P>" =>
            with_pattern!(call[2], |text, it| Value::list(text.splitn(call[1].index()?, it)));
        "split_once" "fn(&Self, P) -> Option<(&str, &str)> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.split_once(it).map(halves));
        "rsplit_once" "fn(&Self, P) -> Option<(&str, &str)> where Pattern<P>" =>
            with_pattern!(call[1], |text, it| text.rsplit_once(it).map(halves));
        "replace" "fn(&Self, P, &str) -> String where Pattern<P>" => with_pattern!(call[1], |text, it| {
            call.charge(text.matches(it).count().saturating_mul(call[2].length()) / 64)?;
            text.replace(it, call[2].text()?)
        });
    }
    "String" {
        "with_capacity" "fn(usize) -> Self" => "";
        "new_static new_inline const_new" "fn(&str) -> Self" => call.value(0);
        "into_boxed_str" "fn(Self) -> Box<str>" => call.value(0);
        "into_bytes" "fn(Self) -> Vec<u8>" => counted(call, Value::bytes(call[0].text()?.as_bytes()))?;
        "push" "fn(&mut Self, char)" => edit(call, |text| call[1].character().map(|more| text.push(more)))?;
        "push_str" "fn(&mut Self, &str)" => append(call)?;
        "write_str" "fn(&mut Self, &str) -> Result<(), Error>" => Value::ok(append(call)?);
        "write_fmt" "fn(&mut Self, Arguments) -> Result<(), Error>" => Value::ok(append(call)?);
        "pop" "fn(&mut Self) -> Option<char>" => edit(call, |text| Ok(text.pop()))?;
        "clear" "fn(&mut Self)" => call.write(call.place()?, "".into()).map(drop)?;
        "insert_str" "fn(&mut Self, usize, &str)" => edit(call, |text| {
            let index = call[1].index()?;
            or_panic(text.is_char_boundary(index).then_some(()))?;
            call[2].text().map(|more| text.insert_str(index, more))
        })?;
        "truncate" "fn(&mut Self, usize)" => edit(call, |text| {
            let length = call[1].index()?.min(text.len());
            or_panic(text.is_char_boundary(length).then(|| text.truncate(length)))
        })?;
    }
    "Path" {
        "new" "fn(&S) -> &Self" => path(call[0].text()?);
    }
    "Path PathBuf" {
        "to_path_buf" "fn(&Self) -> PathBuf" => call.value(0);
        "as_path as_ref" "fn(&Self) -> &Path" => call.value(0);
        "join" "fn(&Self, P) -> PathBuf" => joined(call[0].text()?, call[1].text()?);
        "push" "fn(&mut Self, P)" =>
            call.write(call.place()?, joined(call[0].referent()?.text()?, call[1].text()?)).map(drop)?;
        "display as_str" "fn(&Self) -> &str" => call[0].text()?;
        "to_str" "fn(&Self) -> Option<&str>" => Some(call[0].text()?);
        "to_string_lossy" "fn(&Self) -> Cow<str>" => call[0].text()?;
    }
}

/// Charges for the items of a list that has been built.
fn counted(call: &Call<'_>, result: Value) -> Evaluated<Value> {
    call.charge(result.items().map_or(0, <[Value]>::len))?;
    Ok(result)
}

/// Returns the characters that a pattern matches, if it is a character, a list of them, or a predicate.
fn matching_characters(call: &Call<'_>, index: usize) -> Evaluated<Vec<char>> {
    match &call[index] {
        Value::List(characters) => characters.iter().map(Value::character).collect(),
        Value::Function(_) => {
            let mut matching = Vec::new();
            for character in call[0].text()?.chars().collect::<BTreeSet<_>>() {
                matching.extend(call.pure(index, [character.into()])?.boolean()?.then_some(character));
            }
            Ok(matching)
        }
        other => Ok(vec![other.character()?]),
    }
}

fn halves((before, after): (&str, &str)) -> Value {
    Value::pair(before.into(), after.into())
}

fn edit<T>(call: &Call<'_>, change: impl FnOnce(&mut String) -> Evaluated<T>) -> Evaluated<T> {
    let mut text = call[0].referent()?.text()?.to_owned();
    let result = change(&mut text)?;
    call.charge(text.len() / 64)?;
    call.write(call.place()?, text.into())?;
    Ok(result)
}

fn append(call: &Call<'_>) -> Evaluated<()> {
    edit(call, |text| call[1].text().map(|more| text.push_str(more)))
}

fn path(text: &str) -> Value {
    Value::Path(Path::new(text).into())
}

/// Joins two paths as on Linux, whichever system this runs on.
fn joined(base: &str, more: &str) -> Value {
    let separator = if base.is_empty() || base.ends_with('/') { "" } else { "/" };
    if more.starts_with('/') { path(more) } else { path(&[base, separator, more].concat()) }
}
