//! Functions that take a regular expression.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::strings::limit;
use super::{Price, Table};
use crate::cel::eval::{Fault, Outcome, Value};
use crate::go_regex::GoRegex;

/// How many matchers a thread keeps. Building one takes far longer than running a rule.
const MAX_CACHED: usize = 1024;

pub(super) fn declare(table: &mut Table) {
    table.function("matches(string, string) -> bool", Price::Unit, matches);
    table.method("string.matches(string) -> bool", Price::Match, matches);
    table.method("string.find(string) -> string", Price::Find, |args| {
        Ok(Value::string(finder(&args[1])?.find_all(args[0].text()?).next().unwrap_or_default()))
    });
    for more in ["", ", int"] {
        table.method(&format!("string.findAll(string{more}) -> list<string>"), Price::Find, |args| {
            Ok(Value::strings(finder(&args[1])?.find_all(args[0].text()?).take(limit(args.get(2))?)))
        });
    }
}

fn matches<'a>(args: &[Value<'a>]) -> Outcome<'a> {
    Ok(matcher(&args[1])?.is_match(args[0].text()?).into())
}

fn finder(pattern: &Value<'_>) -> Result<Rc<GoRegex>, Fault> {
    matcher(pattern).map_err(|fault| Fault::new(format!("Illegal regex: {fault}")))
}

fn matcher(pattern: &Value<'_>) -> Result<Rc<GoRegex>, Fault> {
    thread_local!(static CACHE: RefCell<HashMap<String, Rc<GoRegex>>> = RefCell::default());
    let pattern = pattern.text()?;
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.get(pattern) {
            return Ok(known.clone());
        }
        if cache.len() == MAX_CACHED {
            cache.clear();
        }
        let built = Rc::new(GoRegex::new(pattern).map_err(|error| error.to_string())?);
        cache.insert(pattern.to_owned(), built.clone());
        Ok(built)
    })
}
