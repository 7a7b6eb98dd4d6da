//! The table of functions: for each its signature, its first release, its price and what it does.

mod conversions;
mod formats;
pub(super) mod interpolate;
mod lists;
mod network;
mod operators;
mod optionals;
mod patterns;
mod price;
mod quantity;
mod strings;
mod time;
mod urls;
mod versions;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(super) use formats::NamedFormat;
pub(super) use lists::sorted;
pub(super) use network::Cidr;
pub(super) use price::{LIST_COST, MAP_COST, Price, pairwise_factor, pattern_cost, scaled, scan};
pub(super) use quantity::Quantity;
pub(super) use time::Timestamp;

use super::eval::{Outcome, Value};
use super::problem::{Problem, Span};
use super::types::Type;
use crate::Release;
use crate::budget::Budget;

// The first release that takes each of these in a new rule. That is one after the release that brought it, so that a
// cluster can be rolled back.
pub(super) const ALWAYS: Release = Release(0);
pub(super) const OPTIONALS: Release = Release(29);
const MIXED_NUMBERS: Release = Release(29);
const QUANTITIES: Release = Release(29);
const SETS: Release = Release(30);
const FORMATTING: Release = Release(30);
const NETWORKS: Release = Release(31);
const NAMED_FORMATS: Release = Release(32);
pub(super) const BARE_RESERVED_NAMES: Release = Release(32);
pub(super) const TWO_VARIABLES: Release = Release(33);
const OPTIONAL_LISTS: Release = Release(33);
const VERSIONS: Release = Release(34);
pub(super) const LIST_EXTENSIONS: Release = Release(35);

type Function = for<'a> fn(&[Value<'a>]) -> Outcome<'a>;

#[derive(Debug)]
pub(super) struct Overload {
    pub signature: String,
    pub is_method: bool,
    /// A method's receiver comes first. `A` and `B` are the unknown types 0 and 1.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub since: Release,
    pub price: Price,
    pub run: Run,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Run {
    /// Takes the values of all its arguments.
    Eager(Function),
    /// Also takes the budget, which pays for building a matcher and for the search.
    Pattern(for<'a> fn(&[Value<'a>], &Budget) -> Outcome<'a>),
    /// `?:`. The evaluator itself runs this one and those below, as they skip some arguments.
    Choice,
    Index {
        optional: bool,
    },
    Fallback {
        unwraps: bool,
    },
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { overloads: BTreeMap::new(), since: ALWAYS };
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

pub(super) fn available(what: &str, since: Release, release: Release, span: &Span) -> Result<(), Problem> {
    if since <= release {
        return Ok(());
    }
    let message = format!("Kubernetes {release} does not take {what} in a new rule");
    Err(Problem::new("cel-too-new", span, message)
        .help(Some(format!("do without it, or raise the oldest Kubernetes that you support to {since}"))))
}

struct Table {
    overloads: BTreeMap<String, Vec<Overload>>,
    /// That of the overloads that are added next.
    since: Release,
}

impl Table {
    /// `signature` reads like `size(string) -> int`.
    fn function(&mut self, signature: &str, price: Price, function: Function) {
        self.add(signature, false, price, Run::Eager(function));
    }

    /// `signature` reads like `string.size() -> int`.
    fn method(&mut self, signature: &str, price: Price, function: Function) {
        self.add(signature, true, price, Run::Eager(function));
    }

    fn add(&mut self, signature: &str, is_method: bool, price: Price, run: Run) {
        let (call, result) = signature.split_once(" -> ").expect("a signature has a result");
        let (head, parameters) = call.trim_end_matches(')').split_once('(').expect("a signature has parameters");
        let (receiver, name) = head.split_once('.').filter(|_| is_method).unwrap_or(("", head));
        self.overloads.entry(name.to_owned()).or_default().push(Overload {
            signature: call.to_owned(),
            is_method,
            parameters: [Type::read_list(receiver), Type::read_list(parameters)].concat(),
            result: Type::read_list(result).remove(0),
            since: self.since,
            price,
            run,
        });
    }
}
