//! Lists the functions of vectors, arrays, slices and the other lists.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Call, or_panic};
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::runtime::{Items, slice};
use crate::input::rust::eval::value::{Place, Value};

functions! { |call|
    "list set map BinaryHeap bytes::Bytes bytes::BytesMut arrayvec::ArrayVec" {
        "len" "fn(&Self) -> usize" => count(&call[0])?;
        "is_empty" "fn(&Self) -> bool" => count(&call[0])? == 0;
    }
    "list set map" {
        "iter" "fn(&Self) -> Iterator<I> where Item<&Self, I>" => call.items(&call[0])?;
        "iter_mut" "fn(&mut Self) -> Iterator<I> where Item<&mut Self, I>" => call.items(&call[0])?;
        "with_capacity" "fn(usize) -> Self" => call.default_of(call.owner)?;
        "clear" "fn(&mut Self)" => call.write(call.place()?, call.default_of(call.owner)?).map(drop)?;
        "append" "fn(&mut Self, &mut Self)" =>
            extend(call, call.items(&call.write(call[1].place()?, call.default_of(call.owner)?)?)?)?;
    }
    "list set map String" {
        "extend" "fn(&mut Self, C) where Item<C, I>, Extend<I, Self>" => extend(call, call.items_at(1)?)?;
    }
    "list" {
        "as_slice as_ref" "fn(&Self) -> &[T]" => call.value(0);
        "as_mut_slice as_mut" "fn(&mut Self) -> &mut [T]" => call.value(0);
        "to_vec" "fn(&Self) -> Vec<T>" => call.clone_value(&call[0], call.result)?;
        "into_boxed_slice" "fn(Self) -> Box<[T]>" => call.value(0);
        "into_vec" "fn(Self) -> Vec<T>" => call.value(0);
        "first front" "fn(&Self) -> Option<&T>" => call[0].items()?.first().cloned();
        "last back" "fn(&Self) -> Option<&T>" => call[0].items()?.last().cloned();
        "get" "fn(&Self, I) -> Option<&O> where Element<Self, I, O>" => match &call[1] {
            Value::Range(_) => call.charge(call[0].length() / 64).and_then(|()| slice(&call[0], &call[1]))?,
            index => call[0].items()?.get(index.index()?).cloned(),
        };
        "first_mut" "fn(&mut Self) -> Option<&mut T>" => element(call, |_| Some(0))?;
        "last_mut" "fn(&mut Self) -> Option<&mut T>" => element(call, |length| length.checked_sub(1))?;
        "get_mut" "fn(&mut Self, usize) -> Option<&mut T>" => element(call, |_| call[1].index().ok())?;
        "contains" "fn(&Self, &T) -> bool" => {
            let items = call.items(&call[0])?.values;
            items.iter().try_fold(false, |found, item| Evaluated::Ok(found || call.equal(item, &call[1])?))?
        };
        "join" "fn(&Self, S) -> J where Joined<T, J>" => join(call)?;
        "concat" "fn(&Self) -> J where Joined<T, J>" => join(call)?;
        "push push_back" "fn(&mut Self, T)" => call.change(|list| push(list, call.value(1)))?;
        "push_front" "fn(&mut Self, T)" => insert(call, 0, call.value(1))?;
        "insert" "fn(&mut Self, usize, T)" => insert(call, call[1].index()?, call.value(2))?;
        "pop pop_back" "fn(&mut Self) -> Option<T>" => edit(call, |items| Ok(items.pop()))?;
        "pop_front" "fn(&mut Self) -> Option<T>" => remove(call, 0)?;
        "extend_from_slice" "fn(&mut Self, &[T])" =>
            extend(call, call.items(&call.clone_value(&call[1], call.owner)?)?)?;
        "truncate" "fn(&mut Self, usize)" => edit(call, |items| call[1].index().map(|length| items.truncate(length)))?;
        "reverse" "fn(&mut Self)" => edit(call, |items| call.charge(items.len() / 64).map(|()| items.reverse()))?;
        "swap" "fn(&mut Self, usize, usize)" => edit(call, |items| {
            let (one, other) = (call[1].index()?, call[2].index()?);
            or_panic((one.max(other) < items.len()).then(|| items.swap(one, other)))
        })?;
        "retain" "fn(&mut Self, fn(&T) -> bool)" => {
            let items = call.items(&call[0].referent()?)?;
            let kept = items.try_filter_map(|item| Ok(call.pure(1, [item.clone()])?.boolean()?.then_some(item)))?;
            call.write(call.place()?, kept.into()).map(drop)?
        };
        "dedup" "fn(&mut Self)" => dedup(call)?;
        "sort sort_unstable" "fn(&mut Self)" => sort(call, |left, right| call.compare(left, right))?;
        "sort_by sort_unstable_by" "fn(&mut Self, fn(&T, &T) -> Ordering)" =>
            sort(call, |left, right| call.pure(1, [left.clone(), right.clone()])?.ordering())?;
        "sort_by_key sort_unstable_by_key" "fn(&mut Self, fn(&T) -> U)" =>
            sort(call, |left, right| call.compare(&call.pure(1, [left.clone()])?, &call.pure(1, [right.clone()])?))?;
    }
    "Vec" {
        "remove" "fn(&mut Self, usize) -> T" => or_panic(remove(call, call[1].index()?)?)?;
    }
    "array" {
        "map" "fn(Self, fn(T) -> O) -> array<O, E>" => call.items(&call[0])?.try_map(|item| call.apply(1, [item]))?;
    }
}

fn count(collection: &Value) -> Evaluated<usize> {
    match collection {
        Value::List(items) | Value::Unordered(items) => Ok(items.len()),
        other => Ok(other.table()?.all_entries()?.len()),
    }
}

fn edit<T>(call: &Call<'_>, change: impl FnOnce(&mut Vec<Value>) -> Evaluated<T>) -> Evaluated<T> {
    call.change(|list| change(list.items_mut()?))
}

fn push(list: &mut Value, item: Value) -> Evaluated<()> {
    match list {
        // An item at the end leaves the order of the others as unknown as it was.
        Value::Unordered(items) => Rc::make_mut(items).push(item),
        _ => list.items_mut()?.push(item),
    }
    Ok(())
}

fn insert(call: &Call<'_>, index: usize, item: Value) -> Evaluated<()> {
    edit(call, |items| {
        call.charge(items.len() / 64)?;
        or_panic((index <= items.len()).then(|| items.insert(index, item)))
    })
}

fn remove(call: &Call<'_>, index: usize) -> Evaluated<Option<Value>> {
    edit(call, |items| {
        call.charge(items.len() / 64)?;
        Ok((index < items.len()).then(|| items.remove(index)))
    })
}

fn extend(call: &Call<'_>, items: Items) -> Evaluated<()> {
    call.change(|collection| {
        *collection = call.extended(std::mem::replace(collection, Value::Null), items)?;
        Ok(())
    })
}

/// Returns the place of the item whose index `pick` computes from the length.
fn element(call: &Call<'_>, pick: impl FnOnce(usize) -> Option<usize>) -> Evaluated<Option<Place>> {
    let (place, length) = (call.place()?, call[0].referent()?.items()?.len());
    Ok(pick(length).filter(|index| *index < length).map(|index| place.child(index)))
}

fn join(call: &Call<'_>) -> Evaluated<Value> {
    let mut parts = Vec::new();
    for (index, part) in call[0].items()?.iter().enumerate() {
        parts.extend(call.arguments.get(1).filter(|_| index > 0).cloned());
        parts.push(part.clone());
    }
    if call.result.name() == "String" {
        return call.collect(call.items(&parts.into())?, call.result);
    }
    // A separator is an item or a slice of them, which differ in type but may not in value.
    let is_item =
        call.parameters.get(1).is_some_and(|separator| *separator.pointee() == *call.result.argument(0).pointee());
    let mut joined = Vec::new();
    for (index, part) in parts.into_iter().enumerate() {
        joined.extend(if is_item && index % 2 == 1 { vec![part] } else { call.items(&part)?.in_order()? });
    }
    Ok(joined.into())
}

fn dedup(call: &Call<'_>) -> Evaluated<()> {
    let mut kept: Vec<Value> = Vec::new();
    for item in call.items(&call[0].referent()?)?.in_order()? {
        if !kept.last().map_or(Ok(false), |last| call.equal(&item, last))? {
            kept.push(item);
        }
    }
    call.write(call.place()?, kept.into()).map(drop)
}

fn sort(call: &Call<'_>, compare: impl Fn(&Value, &Value) -> Evaluated<Ordering>) -> Evaluated<()> {
    let items = call.items(&call[0].referent()?)?;
    let is_ordered = items.is_ordered && !call.name.contains("unstable");
    call.write(call.place()?, call.sorted(Items { is_ordered, ..items }, compare)?.into()).map(drop)
}
