//! Functions that take a regular expression.

use std::rc::Rc;

use super::strings::limit;
use super::{FunctionTable, Run};
use crate::budget::Budget;
use crate::cel::call_cost::CallCost;
use crate::cel::limits::spend;
use crate::cel::value::{EvalError, EvalResult, Value};
use crate::go_regex::{self, GoRegex};
use crate::release::changes::MATCHES_FUNCTION_COST;

const ILLEGAL: &str = "Illegal regex: ";

pub(super) fn declare(table: &mut FunctionTable) {
    table.add(
        "matches(string, string) -> bool",
        false,
        CallCost::Since(MATCHES_FUNCTION_COST, &CallCost::Match),
        Run::Pattern(matches),
    );
    table.add("string.matches(string) -> bool", true, CallCost::Match, Run::Pattern(matches));
    table.add("string.find(string) -> string", true, CallCost::Find, Run::Pattern(find));
    table.add("string.findAll(string) -> list<string>", true, CallCost::Find, Run::Pattern(find_all));
    table.add("string.findAll(string, int) -> list<string>", true, CallCost::Find, Run::Pattern(find_all));
}

fn matches<'a>(args: &[Value<'a>], budget: &Budget) -> EvalResult<'a> {
    Ok(matcher(args, "", budget)?.is_match(args[0].text()?).into())
}

fn find<'a>(args: &[Value<'a>], budget: &Budget) -> EvalResult<'a> {
    let regex = matcher(args, ILLEGAL, budget)?;
    Ok(Value::string(regex.find_all(args[0].text()?).next().unwrap_or_default()))
}

fn find_all<'a>(args: &[Value<'a>], budget: &Budget) -> EvalResult<'a> {
    let (regex, text) = (matcher(args, ILLEGAL, budget)?, args[0].text()?);
    // The search for each match can run to the end of the text.
    let matches = regex.find_all(text).take(limit(args.get(2))?).take_while(|_| budget.spend(text.len() / 8));
    Ok(Value::strings(matches))
}

/// Compiles the second argument, and counts one search of the first. `lead` is the start of the server's error message.
fn matcher(args: &[Value<'_>], lead: &str, budget: &Budget) -> Result<Rc<GoRegex>, EvalError> {
    let regex = go_regex::matcher(args[1].text()?, budget).map_err(|error| format!("{lead}{error}"))?;
    spend(budget, regex.search_steps(args[0].text()?))?;
    Ok(regex)
}
