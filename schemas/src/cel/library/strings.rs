//! Functions of strings. Positions count characters.

use super::{FunctionTable, Run, interpolate};
use crate::cel::call_cost::CallCost;
use crate::cel::limits::within_memory;
use crate::cel::value::{EvalError, EvalResult, Value};
use crate::go_text;
use crate::release::Server;
use crate::release::changes::{CLAMPED_OFFSETS, FORMATTING, LAST_INDEX_IN_EMPTY, OFFSETS_PAST_END};

pub(super) fn declare(table: &mut FunctionTable) {
    table.method("string.contains(string) -> bool", CallCost::Search, |args| {
        test(args, |text, part| text.contains(part))
    });
    table.method("string.startsWith(string) -> bool", CallCost::Affix, |args| {
        test(args, |text, part| text.starts_with(part))
    });
    table.method("string.endsWith(string) -> bool", CallCost::Affix, |args| {
        test(args, |text, part| text.ends_with(part))
    });
    table.method("string.lowerAscii() -> string", CallCost::Rewrite, |args| rewrite(args, str::to_ascii_lowercase));
    table.method("string.upperAscii() -> string", CallCost::Rewrite, |args| rewrite(args, str::to_ascii_uppercase));
    table.method("string.trim() -> string", CallCost::Rewrite, |args| rewrite(args, |text| text.trim().into()));
    table.method("string.charAt(int) -> string", CallCost::Unit, |args| {
        let text = args[0].text()?;
        Ok(Value::string(text[offset(text, *args[1].int()?)?..].chars().take(1).collect::<String>()))
    });
    for more in ["", ", int"] {
        let (first, last) = (Run::ByRelease(first_index_of), Run::ByRelease(last_index_of));
        table.add(&format!("string.indexOf(string{more}) -> int"), true, CallCost::Traverse, first);
        table.add(&format!("string.lastIndexOf(string{more}) -> int"), true, CallCost::Traverse, last);
        table.method(&format!("string.replace(string, string{more}) -> string"), CallCost::Replace, replace);
        table.method(&format!("string.split(string{more}) -> list<string>"), CallCost::Split, split);
        table.method(&format!("string.substring(int{more}) -> string"), CallCost::Rewrite, substring);
    }
    table.method("list<string>.join() -> string", CallCost::Join, join);
    table.method("list<string>.join(string) -> string", CallCost::Join, join);

    table.since = FORMATTING;
    let format = Run::ByRelease(|args, server| {
        interpolate::fill(args[0].text()?, args[1].list()?, server.release).map(Value::string)
    });
    table.add("string.format(list<dyn>) -> string", true, CallCost::Scan, format);
    table.function("strings.quote(string) -> string", CallCost::Quote, |args| rewrite(args, quote));
}

fn test<'a>(args: &[Value<'a>], holds: fn(&str, &str) -> bool) -> EvalResult<'a> {
    Ok(holds(args[0].text()?, args[1].text()?).into())
}

fn rewrite<'a>(args: &[Value<'a>], change: fn(&str) -> String) -> EvalResult<'a> {
    Ok(Value::string(change(args[0].text()?)))
}

/// Reads the optional last argument that limits a count. A negative limit means no limit.
pub(super) fn limit(arg: Option<&Value<'_>>) -> Result<usize, EvalError> {
    Ok(arg.map(Value::int).transpose()?.and_then(|limit| usize::try_from(*limit).ok()).unwrap_or(usize::MAX))
}

/// Returns the byte at which the character at `position` starts. The end of the text is a position too.
fn offset(text: &str, position: i64) -> Result<usize, EvalError> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let found = usize::try_from(position).ok().and_then(|position| offsets.nth(position));
    found.ok_or_else(|| out_of_range(position))
}

fn out_of_range(position: i64) -> EvalError {
    EvalError::new(format!("index out of range: {position}"))
}

fn first_index_of<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    let (text, part) = (args[0].text()?, args[1].text()?);
    let from = args.get(2).map(Value::int).transpose()?.copied().unwrap_or(0);
    search(text, part, from, server, |start| text[start..].find(part).map(|found| start + found))
}

fn last_index_of<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    let (text, part) = (args[0].text()?, args[1].text()?);
    let from = match args.get(2) {
        Some(from) => *from.int()?,
        None if text.is_empty() && !part.is_empty() && server.has(LAST_INDEX_IN_EMPTY) => return Ok(Value::Int(-1)),
        None => text.chars().count() as i64 - i64::from(!part.is_empty()),
    };
    search(text, part, from, server, |start| text[..text.floor_char_boundary(start + part.len())].rfind(part))
}

/// Returns the position of what `find` finds from the position `from`. `find` takes and returns offsets in bytes.
fn search<'a>(
    text: &str,
    part: &str,
    from: i64,
    server: &Server,
    find: impl Fn(usize) -> Option<usize>,
) -> EvalResult<'a> {
    let length = text.chars().count() as i64;
    let position = match part {
        "" if (0..=length).contains(&from) || !server.has(CLAMPED_OFFSETS) => from,
        "" if from > length => length,
        _ if from < 0 || (from >= length && !server.has(OFFSETS_PAST_END)) => return Err(out_of_range(from)),
        _ if from >= length => -1,
        _ => find(offset(text, from)?).map_or(-1, |found| text[..found].chars().count() as i64),
    };
    Ok(Value::Int(position))
}

fn substring<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let (text, start) = (args[0].text()?, *args[1].int()?);
    Ok(Value::string(match args.get(2).map(Value::int).transpose()? {
        Some(&end) if start > end => return Err(format!("invalid substring range. start: {start}, end: {end}").into()),
        Some(&end) => &text[offset(text, start)?..offset(text, end)?],
        None => &text[offset(text, start)?..],
    }))
}

fn replace<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let (text, old, new, limit) = (args[0].text()?, args[1].text()?, args[2].text()?, limit(args.get(3))?);
    within_memory(text.len() + text.matches(old).take(limit).count() * new.len())?;
    Ok(Value::string(text.replacen(old, new, limit)))
}

fn split<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let (text, separator, limit) = (args[0].text()?, args[1].text()?, limit(args.get(2))?);
    if !separator.is_empty() {
        return Ok(Value::strings(text.splitn(limit, separator)));
    }
    let mut bounds: Vec<usize> = text.char_indices().map(|(offset, _)| offset).take(limit).collect();
    bounds.push(text.len());
    Ok(Value::strings(bounds.windows(2).map(|bounds| &text[bounds[0]..bounds[1]])))
}

fn join<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let (items, separator) = (args[0].list()?.to_vec()?, args.get(1).map_or(Ok(""), Value::text)?);
    let texts = items.iter().map(|item| item.text().map_err(|_| format!("join: invalid input: {item}")));
    let texts = texts.collect::<Result<Vec<_>, _>>()?;
    within_memory(texts.iter().map(|text| text.len() + separator.len()).sum())?;
    Ok(Value::string(texts.join(separator)))
}

/// Unlike Go's `%q`, this leaves alone what has no short escape.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for next in text.chars() {
        match go_text::short_escape(next) {
            Some(letter) => quoted.extend(['\\', letter]),
            None => quoted.push(next),
        }
    }
    quoted + "\""
}
