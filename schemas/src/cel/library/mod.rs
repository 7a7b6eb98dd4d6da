//! The table of functions, with the signature, first release, cost and implementation of each.

mod conversions;
mod formats;
pub(super) mod interpolate;
mod lists;
mod network;
mod operators;
mod optionals;
mod patterns;
mod quantity;
mod strings;
mod time;
mod urls;
mod versions;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(super) use lists::sorted;

use super::call_cost::CallCost;
use super::types::Type;
use super::value::{EvalResult, Value};
use crate::Release;
use crate::budget::Budget;
use crate::release::Server;
use crate::release::changes::{ALWAYS, NO_INT_DURATIONS};

/// The signatures that a release has removed.
const REMOVED: [(&str, Release); 1] = [("duration(int)", NO_INT_DURATIONS)];

type Function = for<'a> fn(&[Value<'a>]) -> EvalResult<'a>;
type FunctionByRelease = for<'a> fn(&[Value<'a>], &Server) -> EvalResult<'a>;

#[derive(Debug)]
pub(super) struct Overload {
    pub signature: String,
    pub is_method: bool,
    /// A method's receiver comes first. `A` and `B` are the unknown types 0 and 1.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub since: Release,
    /// The first release that no longer has it.
    pub removed: Option<Release>,
    pub cost: CallCost,
    pub run: Run,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Run {
    /// The function gets the values of all its arguments.
    Eager(Function),
    /// The function also gets the budget, which counts compiling a pattern and the search.
    Pattern(for<'a> fn(&[Value<'a>], &Budget) -> EvalResult<'a>),
    /// The function's result differs between releases.
    ByRelease(FunctionByRelease),
    /// This is `?:`. The evaluator implements it and the variants below, as they skip some arguments.
    Choice,
    Index {
        optional: bool,
    },
    Fallback {
        unwraps: bool,
    },
}

static TABLE: LazyLock<FunctionTable> = LazyLock::new(|| {
    let mut table = FunctionTable { overloads: BTreeMap::new(), since: ALWAYS };
    // Order matters: of the overloads that fit, the first is the one that runs.
    let parts = [
        operators::declare,
        conversions::declare,
        time::declare,
        lists::declare,
        strings::declare,
        patterns::declare,
        optionals::declare,
        urls::declare,
        quantity::declare,
        network::declare,
        formats::declare,
        versions::declare,
    ];
    for declare in parts {
        table.since = ALWAYS;
        declare(&mut table);
    }
    table
});

pub(super) fn overloads(name: &str) -> &'static [Overload] {
    TABLE.overloads.get(name).map_or(&[], Vec::as_slice)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.overloads.keys().map(String::as_str).filter(|name| !is_operator(name))
}

pub(super) fn is_operator(name: &str) -> bool {
    name == "in" || !name.starts_with(char::is_alphabetic)
}

struct FunctionTable {
    overloads: BTreeMap<String, Vec<Overload>>,
    /// The first release of the overloads that are added next.
    since: Release,
}

impl FunctionTable {
    /// `signature` reads like `size(string) -> int`.
    fn function(&mut self, signature: &str, cost: CallCost, function: Function) {
        self.add(signature, false, cost, Run::Eager(function));
    }

    /// `signature` reads like `string.size() -> int`.
    fn method(&mut self, signature: &str, cost: CallCost, function: Function) {
        self.add(signature, true, cost, Run::Eager(function));
    }

    fn add(&mut self, signature: &str, is_method: bool, cost: CallCost, run: Run) {
        let (call, result) = signature.split_once(" -> ").expect("a signature has a result");
        let (head, parameters) = call.trim_end_matches(')').split_once('(').expect("a signature has parameters");
        let (receiver, name) = head.split_once('.').filter(|_| is_method).unwrap_or(("", head));
        self.overloads.entry(name.to_owned()).or_default().push(Overload {
            signature: call.to_owned(),
            is_method,
            parameters: [Type::read_list(receiver), Type::read_list(parameters)].concat(),
            result: Type::read_list(result).remove(0),
            since: self.since,
            removed: REMOVED.iter().find_map(|&(removed, release)| (removed == call).then_some(release)),
            cost,
            run,
        });
    }
}
