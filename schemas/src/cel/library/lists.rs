//! Functions of lists, and of lists taken as sets.

use std::cmp::Ordering;

use super::operators::add;
use super::{FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::limits::{MAX_COST, within_memory};
use crate::cel::value::{EvalError, EvalResult, Key, List, Value, all};
use crate::release::Server;
use crate::release::changes::{INCLUDES, LIST_EXTENSIONS, RANGE_LIMITS, SETS};

const ORDERED: [&str; 8] = ["int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes"];

pub(super) fn declare(table: &mut FunctionTable) {
    for ty in ORDERED {
        let signature = |name: &str, result: &str| format!("list<{ty}>.{name}() -> {result}");
        table.method(&signature("isSorted", "bool"), CallCost::Traverse, is_sorted);
        table.method(&signature("min", ty), CallCost::Traverse, |args| extreme(args, "min", Ordering::Less));
        table.method(&signature("max", ty), CallCost::Traverse, |args| extreme(args, "max", Ordering::Greater));
    }
    table.method("list<int>.sum() -> int", CallCost::Traverse, |args| sum(args, Value::Int(0)));
    table.method("list<uint>.sum() -> uint", CallCost::Traverse, |args| sum(args, Value::Uint(0)));
    table.method("list<double>.sum() -> double", CallCost::Traverse, |args| sum(args, Value::Double(0.0)));
    table.method("list<duration>.sum() -> duration", CallCost::Traverse, |args| sum(args, Value::Duration(0)));
    table.method("list<A>.indexOf(A) -> int", CallCost::Traverse, |args| {
        Ok(Value::Int(positions(args)?.next().unwrap_or(-1)))
    });
    table.method("list<A>.lastIndexOf(A) -> int", CallCost::Traverse, |args| {
        Ok(Value::Int(positions(args)?.last().unwrap_or(-1)))
    });

    table.since = SETS;
    table.function("sets.contains(list<A>, list<A>) -> bool", CallCost::Sets(1), |args| {
        holds_all(&args[0], &args[1]).map(Value::Bool)
    });
    table.function("sets.equivalent(list<A>, list<A>) -> bool", CallCost::Sets(2), |args| {
        Ok((holds_all(&args[0], &args[1])? && holds_all(&args[1], &args[0])?).into())
    });
    table.function("sets.intersects(list<A>, list<A>) -> bool", CallCost::Sets(1), |args| {
        let (left, right) = within_cost_limit(&args[0], &args[1])?;
        Ok(left.iter().flatten().any(|item| right.contains(&item).unwrap_or(false)).into())
    });
    declare_extensions(table);

    table.since = INCLUDES;
    table.method("dyn.includes(dyn) -> bool", CallCost::Includes, |args| match args[0] {
        Value::List(_) => Ok(positions(args)?.next().is_some().into()),
        _ => Ok(args[0].equals(&args[1]).unwrap_or(false).into()),
    });
}

fn declare_extensions(table: &mut FunctionTable) {
    table.since = LIST_EXTENSIONS;
    table.method("list<A>.slice(int, int) -> list<A>", CallCost::Slice, slice);
    table.method("list<list<A>>.flatten() -> list<A>", CallCost::Flatten, |args| Ok(flatten(&args[0], 1)?.into()));
    table.method("list<dyn>.flatten(int) -> list<dyn>", CallCost::Flatten, |args| {
        let depth = u64::try_from(*args[1].int()?).map_err(|_| EvalError::new("level must be non-negative"))?;
        Ok(flatten(&args[0], depth)?.into())
    });
    table.method("list<A>.reverse() -> list<A>", CallCost::Reverse, |args| {
        args[0].list()?.iter().rev().collect::<Result<Vec<_>, _>>().map(Value::from)
    });
    table.method("list<A>.distinct() -> list<A>", CallCost::Distinct, |args| {
        let mut kept: Vec<Value<'_>> = Vec::new();
        for item in within_cost_limit(&args[0], &args[0])?.0.to_vec()? {
            if !kept.iter().any(|earlier| item.equals(earlier).unwrap_or(false)) {
                kept.push(item);
            }
        }
        Ok(kept.into())
    });
    table.add("lists.range(int) -> list<int>", false, CallCost::Range, Run::ByRelease(range));
    for ty in ORDERED {
        table.method(&format!("list<{ty}>.sort() -> list<{ty}>"), CallCost::Sort, |args| {
            let items = args[0].list()?.to_vec()?;
            sorted(items.clone(), items)
        });
    }
}

fn range<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    const MAX_SIZE: i64 = 1_000_000;
    let size = *args[0].int()?;
    if !(0..=MAX_SIZE).contains(&size) && server.has(RANGE_LIMITS) {
        return Err(EvalError::new(match size {
            ..0 => format!("lists.range: size must be non-negative, got {size}"),
            _ => format!("lists.range: size {size} exceeds maximum allowed ({MAX_SIZE})"),
        }));
    }
    within_memory(usize::try_from(size).unwrap_or(0).saturating_mul(size_of::<Value<'_>>()))?;
    Ok((0..size).map(Value::Int).collect::<Vec<_>>().into())
}

fn is_sorted<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let items = args[0].list()?.to_vec()?;
    Ok(items.is_sorted_by(|left, right| !left.compare(right).is_ok_and(Ordering::is_gt)).into())
}

fn extreme<'a>(args: &[Value<'a>], name: &str, better: Ordering) -> EvalResult<'a> {
    let keep = |best: Value<'a>, next: Value<'a>| {
        if next.compare(&best).is_ok_and(|order| order == better) { next } else { best }
    };
    args[0]
        .list()?
        .to_vec()?
        .into_iter()
        .reduce(keep)
        .ok_or_else(|| EvalError::new(format!("{name} called on empty list")))
}

fn sum<'a>(args: &[Value<'a>], zero: Value<'a>) -> EvalResult<'a> {
    args[0].list()?.iter().try_fold(zero, |total, item| add(&[total, item?]))
}

/// Returns the indexes at which the list holds the second argument.
fn positions<'a>(args: &[Value<'a>]) -> Result<impl Iterator<Item = i64>, EvalError> {
    let is_wanted = |item: EvalResult<'a>| item.and_then(|item| item.equals(&args[1])).unwrap_or(false);
    Ok((0..).zip(args[0].list()?.iter()).filter_map(move |(position, item)| is_wanted(item).then_some(position)))
}

/// Returns two lists that will be compared pair by pair. If that would exceed the cost limit, this fails before the
/// work is done.
fn within_cost_limit<'v, 'a>(
    left: &'v Value<'a>,
    right: &'v Value<'a>,
) -> Result<(&'v List<'a>, &'v List<'a>), EvalError> {
    let (left, right) = (left.list()?, right.list()?);
    if left.len() as u64 * right.len() as u64 > MAX_COST { Err(EvalError::OVER_LIMIT) } else { Ok((left, right)) }
}

fn holds_all<'a>(whole: &Value<'a>, part: &Value<'a>) -> Result<bool, EvalError> {
    let (whole, part) = within_cost_limit(whole, part)?;
    all(part.iter(), |item| whole.contains(&item?))
}

fn slice<'a>(args: &[Value<'a>]) -> EvalResult<'a> {
    let (items, start, end) = (args[0].list()?.to_vec()?, *args[1].int()?, *args[2].int()?);
    let reason = match items.get(start as usize..end as usize) {
        _ if start < 0 || end < 0 => "negative indexes not supported".into(),
        _ if start > end => "start index must be less than or equal to end index".into(),
        None => format!("list is length {}", items.len()),
        Some(part) => return Ok(part.to_vec().into()),
    };
    Err(EvalError::new(format!("cannot slice({start}, {end}), {reason}")))
}

fn flatten<'a>(list: &Value<'a>, depth: u64) -> Result<Vec<Value<'a>>, EvalError> {
    let mut flat = Vec::new();
    for item in list.list()?.iter() {
        match item? {
            inner @ Value::List(_) if depth > 0 => flat.extend(flatten(&inner, depth - 1)?),
            item => flat.push(item),
        }
    }
    Ok(flat)
}

/// Sorts `items` by their `keys`.
pub(in crate::cel) fn sorted<'a>(items: Vec<Value<'a>>, keys: Vec<Value<'a>>) -> EvalResult<'a> {
    if keys.iter().any(|key| key.type_name() != keys[0].type_name()) {
        return Err(EvalError::new("list elements must have the same type"));
    }
    let mut pairs: Vec<_> = keys.into_iter().map(Key).zip(items).collect();
    pairs.sort_by(|(left, _), (right, _)| left.cmp(right));
    Ok(pairs.into_iter().map(|(_, item)| item).collect::<Vec<_>>().into())
}
