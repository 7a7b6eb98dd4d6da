//! Lists the functions of iterators.
//!
//! An adapter such as `map` runs at once on all the items, so its closure may have no side effects.

use std::cmp::Ordering;

use super::numbers::integer;
use super::{Call, or_panic};
use crate::input::rust::eval::error::{Evaluated, cannot, hash_order};
use crate::input::rust::eval::runtime::{Items, range_values};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::Value;

functions! { |call|
    "std" {
        "once" "fn(U) -> Iterator<U>" => vec![call.value(0)];
        "empty" "fn() -> Iterator<U>" => Vec::new();
    }
    "Iterator" {
        "map" "fn(Self, fn(T) -> U) -> Iterator<U>" => all(call)?.try_map(|item| call.pure(1, [item]))?;
        "filter" "fn(Self, fn(&T) -> bool) -> Self" =>
            all(call)?.try_filter_map(|item| Ok(call.pure(1, [item.clone()])?.boolean()?.then_some(item)))?;
        "filter_map" "fn(Self, fn(T) -> Option<U>) -> Iterator<U>" =>
            all(call)?.try_filter_map(|item| call.pure(1, [item])?.optional())?;
        "flat_map" "fn(Self, fn(T) -> U) -> Iterator<I> where Item<U, I>" =>
            flatten(call, all(call)?.try_map(|item| call.pure(1, [item]))?, call.target)?;
        "flatten" "fn(Self) -> Iterator<I> where Item<T, I>" => flatten(call, all(call)?, &call.owner.argument(0))?;
        "cloned copied" "fn(Self) -> Iterator<D> where Deref<T, D>" =>
            all(call)?.try_map(|item| call.clone_value(&item, &call.result.argument(0)))?;
        "chain" "fn(Self, C) -> Self where Item<C, T>" => all(call)?.chain(call.items_at(1)?);
        "rev" "fn(Self) -> Self" => {
            let mut items = all(call)?;
            items.values.reverse();
            items
        };
        "enumerate" "fn(Self) -> Iterator<(usize, T)>" =>
            Value::list(ordered(call)?.into_iter().enumerate().map(|(index, item)| Value::pair(index.into(), item)));
        "zip" "fn(Self, C) -> Iterator<(T, I)> where Item<C, I>" => zip(call)?;
        "take" "fn(Self, usize) -> Self" => first(call, 0, call[1].index()?)?;
        "skip" "fn(Self, usize) -> Self" => Value::list(ordered(call)?.into_iter().skip(call[1].index()?));
        "step_by" "fn(Self, usize) -> Self" =>
            Value::list(ordered(call)?.into_iter().step_by(or_panic(Some(call[1].index()?).filter(|step| *step > 0))?));
        "take_while skip_while" "fn(Self, fn(&T) -> bool) -> Self" => split_while(call)?;
        "collect" "fn(Self) -> U where Collect<T, U>" => call.collect(all(call)?, call.target)?;
        "unzip" "fn(Self) -> (X, Y) where Pair<T, A, B>, Collect<A, X>, Collect<B, Y>" => {
            let half = |at| call.collect(all(call)?.try_map(|pair| pair.child(at))?, &call.result.argument(at));
            Value::pair(half(0)?, half(1)?)
        };
        "count" "fn(Self) -> usize" => all(call)?.values.len();
        "len" "fn(&Self) -> usize" => all(call)?.values.len();
        "last" "fn(Self) -> Option<T>" => ordered(call)?.pop();
        "sum product" "fn(Self) -> U where Sum<T, U>" => total(call)?;
        "min max" "fn(Self) -> Option<T>" => extreme(call, |left, right| call.compare(left, right))?;
        "min_by_key max_by_key" "fn(Self, fn(&T) -> U) -> Option<T>" =>
            extreme(call, |left, right| call.compare(&call.pure(1, [left.clone()])?, &call.pure(1, [right.clone()])?))?;
        "fold" "fn(Self, U, fn(U, T) -> U) -> U" =>
            ordered(call)?.into_iter().try_fold(call.value(1), |so_far, item| call.apply(2, [so_far, item]))?;
        "for_each" "fn(Self, fn(T))" =>
            ordered(call)?.into_iter().try_for_each(|item| call.apply(1, [item]).map(drop))?;
        "next" "fn(&mut Self) -> Option<T>" => advance(call, |_, item| Ok(Some(item)))?;
        "nth" "fn(&mut Self, usize) -> Option<T>" =>
            advance(call, |index, item| Ok((index == call[1].index()?).then_some(item)))?;
        "find" "fn(&mut Self, fn(&T) -> bool) -> Option<T>" =>
            advance(call, |_, item| Ok(call.apply(1, [item.clone()])?.boolean()?.then_some(item)))?;
        "find_map" "fn(&mut Self, fn(T) -> Option<U>) -> Option<U>" =>
            advance(call, |_, item| call.apply(1, [item])?.optional())?;
        "position" "fn(&mut Self, fn(T) -> bool) -> Option<usize>" =>
            advance(call, |index, item| Ok(call.apply(1, [item])?.boolean()?.then_some(index.into())))?;
        "any" "fn(&mut Self, fn(T) -> bool) -> bool" => has_item(call, true)?;
        "all" "fn(&mut Self, fn(T) -> bool) -> bool" => !has_item(call, false)?;
        "contains" "fn(&Self, &T) -> bool" => match &call[0] {
            Value::Range(range) => call.is_in_range(&call[1], range)?,
            _ => return Err(cannot("`contains` on an iterator that is not a range")),
        };
    }
}

fn all(call: &Call<'_>) -> Evaluated<Items> {
    call.items(&call[0].referent()?)
}

fn ordered(call: &Call<'_>) -> Evaluated<Vec<Value>> {
    all(call)?.in_order()
}

/// Returns at most `count` items of the argument `index`, which may be a range without an end.
fn first(call: &Call<'_>, index: usize, count: usize) -> Evaluated<Vec<Value>> {
    match &call[index] {
        Value::Range(range) => range_values(range)?.take(count).map(|value| call.charge(1).and(value)).collect(),
        _ => Ok(call.items_at(index)?.in_order()?.into_iter().take(count).collect()),
    }
}

fn zip(call: &Call<'_>) -> Evaluated<Value> {
    let is_endless = matches!(&call[0], Value::Range(range) if range.end.is_none());
    let count = call.items_at(is_endless.into())?.values.len();
    let pairs = first(call, 0, count)?.into_iter().zip(first(call, 1, count)?);
    Ok(Value::list(pairs.map(|(left, right)| Value::pair(left, right))))
}

fn flatten(call: &Call<'_>, parts: Items, ty: &Type) -> Evaluated<Items> {
    let start = Items { values: Vec::new(), is_ordered: true };
    let flat = parts.values.iter().try_fold(start, |flat, part| Evaluated::Ok(flat.chain(call.items_of(part, ty)?)))?;
    Ok(Items { is_ordered: flat.is_ordered && parts.is_ordered, ..flat })
}

fn split_while(call: &Call<'_>) -> Evaluated<Vec<Value>> {
    let (mut items, mut count) = (ordered(call)?, 0);
    while count < items.len() && call.pure(1, [items[count].clone()])?.boolean()? {
        count += 1;
    }
    let rest = items.split_off(count);
    Ok(if call.name == "take_while" { items } else { rest })
}

fn total(call: &Call<'_>) -> Evaluated<Value> {
    let (items, is_sum) = (all(call)?, call.name == "sum");
    let start = match call.target.name() {
        // The sum of no floats is the negative zero.
        "f32" => Value::F32(if is_sum { -0.0 } else { 1.0 }),
        "f64" => Value::F64(if is_sum { -0.0 } else { 1.0 }),
        "Duration" => call.default_of(call.target)?,
        _ => integer(call.target, (!is_sum).into())?.into(),
    };
    // Each step rounds a float, so there the order matters.
    let values = if start.float().is_ok() { items.in_order()? } else { items.values };
    let method = if is_sum { "add" } else { "mul" };
    values.into_iter().try_fold(start, |so_far, item| call.builtin_operator(method, &[so_far, item]))
}

/// Of equal items, `min` returns the first and `max` the last.
fn extreme(call: &Call<'_>, compare: impl Fn(&Value, &Value) -> Evaluated<Ordering>) -> Evaluated<Option<Value>> {
    let (items, is_min) = (all(call)?, call.name.starts_with("min"));
    let Some((mut best, rest)) = items.values.split_first() else { return Ok(None) };
    for item in rest {
        if compare(best, item)?.is_gt() == is_min {
            best = item;
        }
    }
    for item in items.values.iter().filter(|_| !items.is_ordered) {
        if compare(best, item)?.is_eq() && !call.identical(best, item)? {
            return Err(hash_order());
        }
    }
    Ok(Some(best.clone()))
}

/// Takes items out of the iterator until `pick` returns a value for one of them and its index.
fn advance(call: &Call<'_>, pick: impl Fn(usize, Value) -> Evaluated<Option<Value>>) -> Evaluated<Option<Value>> {
    let mut items = ordered(call)?.into_iter();
    let picked = items.by_ref().enumerate().find_map(|(index, item)| pick(index, item).transpose()).transpose()?;
    call.write(call.place()?, Value::list(items))?;
    Ok(picked)
}

/// Returns whether the predicate gives `wanted` for some item.
fn has_item(call: &Call<'_>, wanted: bool) -> Evaluated<bool> {
    let items = all(call)?;
    if items.is_ordered {
        let found = advance(call, |_, item| Ok((call.apply(1, [item])?.boolean()? == wanted).then(Value::unit)))?;
        return Ok(found.is_some());
    }
    call.write(call.place()?, Value::Unknown(hash_order()))?;
    let results = items.values.into_iter().map(|item| call.pure(1, [item])?.boolean());
    Ok(results.collect::<Evaluated<Vec<_>>>()?.contains(&wanted))
}
