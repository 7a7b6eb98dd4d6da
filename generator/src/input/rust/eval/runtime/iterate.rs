//! Models `IntoIterator`, `FromIterator` and `Extend`. An iterator is the list of the items that it has left.

use super::{Purpose, Runtime};
use crate::input::rust::eval::error::{Evaluated, cannot, hash_order, panics};
use crate::input::rust::eval::typing::{LISTS, POINTERS, Type};
use crate::input::rust::eval::value::{Order, Place, Range, Table, Value};

pub struct Items {
    pub values: Vec<Value>,
    /// The order of the values is Rust's, and not that of a hash.
    pub is_ordered: bool,
}

impl Items {
    fn new(values: Vec<Value>, is_ordered: bool) -> Self {
        Self { is_ordered: is_ordered || values.len() < 2, values }
    }

    pub fn in_order(self) -> Evaluated<Vec<Value>> {
        if self.is_ordered { Ok(self.values) } else { Err(hash_order()) }
    }

    pub fn try_map(self, change: impl FnMut(Value) -> Evaluated<Value>) -> Evaluated<Self> {
        Ok(Self { values: self.values.into_iter().map(change).collect::<Evaluated<_>>()?, ..self })
    }

    pub fn try_filter_map(self, change: impl FnMut(Value) -> Evaluated<Option<Value>>) -> Evaluated<Self> {
        let values = self.values.into_iter().map(change).filter_map(Result::transpose);
        Ok(Self::new(values.collect::<Evaluated<_>>()?, self.is_ordered))
    }

    #[must_use]
    pub fn chain(mut self, more: Self) -> Self {
        self.values.extend(more.values);
        Self::new(self.values, self.is_ordered && more.is_ordered)
    }
}

impl From<Items> for Value {
    fn from(items: Items) -> Self {
        Self::sequence(items.values, items.is_ordered)
    }
}

/// Returns the values of a range one by one, because there may be no end to them.
pub fn range_values(range: &Range) -> Evaluated<Box<dyn Iterator<Item = Evaluated<Value>>>> {
    let is_closed = range.is_closed;
    match (&range.start, &range.end) {
        (Some(Value::Char(start)), Some(Value::Char(end))) => {
            let end = *end;
            Ok(Box::new((*start..=end).filter(move |at| is_closed || *at < end).map(|at| Ok(at.into()))))
        }
        (Some(start), end) => {
            let (start, end) = (start.integer()?, end.as_ref().map(Value::integer).transpose()?);
            let values = (start.value..=end.map_or(i128::MAX, |end| end.value))
                .filter(move |at| is_closed || end.is_none_or(|end| *at < end.value));
            Ok(Box::new(values.map(move |at| start.ty.holding(at).map(Value::Int).ok_or_else(panics))))
        }
        _ => Err(cannot("the items of a range without a start")),
    }
}

impl Runtime<'_> {
    /// Returns the items of a value of the type `ty`.
    pub fn items_of(&self, value: &Value, ty: &Type) -> Evaluated<Items> {
        if ty.is_reference() && ty.pointee().name() == "Iterator" {
            return Err(cannot("an iteration through a reference to an iterator"));
        }
        self.items(&if ty.name() == "&" { value.referent()? } else { value.clone() })
    }

    pub fn items(&self, value: &Value) -> Evaluated<Items> {
        let values = match value {
            Value::List(items) | Value::Unordered(items) => items.to_vec(),
            Value::Range(range) => {
                range_values(range)?.map(|value| self.charge(1).and(value)).collect::<Evaluated<_>>()?
            }
            Value::Table(table) => return self.entries(table, |index| table.entries[index].1.clone()),
            Value::Mutable(place) => return self.mutable_items(place),
            Value::Some(_) | Value::None | Value::Ok(_) | Value::Err(_) => Vec::from_iter(value.optional()?),
            other => return Err(other.is_not("a collection")),
        };
        self.charge(values.len())?;
        Ok(Items::new(values, !matches!(value, Value::Unordered(_))))
    }

    fn entries(&self, table: &Table, value_at: impl Fn(usize) -> Value) -> Evaluated<Items> {
        let entry = |index: usize| match table.entries[index].0.clone() {
            key if table.is_set => key,
            key => Value::pair(key, value_at(index)),
        };
        Ok(Items::new(self.iteration_order(table)?.into_iter().map(entry).collect(), table.order != Order::Hashed))
    }

    fn mutable_items(&self, place: &Place) -> Evaluated<Items> {
        let child = |index| Value::Mutable(place.child(index));
        match place.read()? {
            Value::Table(table) => self.entries(&table, child),
            value @ Value::Mutable(_) => self.items(&value),
            Value::Unordered(_) => Err(hash_order()),
            value => Ok(Items::new((0..self.items(&value)?.values.len()).map(child).collect(), true)),
        }
    }

    pub fn collect(&self, items: Items, ty: &Type) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        match ty.name() {
            _ if ty.is_any(&LISTS) => Ok(items.into()),
            _ if ty.is_any(&POINTERS) => self.collect(items, &ty.argument(0)),
            "Option" | "Result" => {
                let is_failure = |value: &&Value| matches!(value, Value::None | Value::Err(_));
                match items.values.iter().find(is_failure) {
                    Some(Value::Err(_)) if !items.is_ordered => Err(hash_order()),
                    Some(failure) => Ok(failure.clone()),
                    None => {
                        let all = self.collect(items.try_map(|item| item.child(0))?, &ty.argument(0))?;
                        Ok(if ty.name() == "Option" { Some(all).into() } else { Value::ok(all) })
                    }
                }
            }
            "Json" if !matches!(items.values.first(), None | Some(Value::Tuple(_))) => {
                Ok(Value::of_json(&self.serialize(&items.into(), Purpose::Program)?))
            }
            "String" | "str" => self.extended("".into(), items),
            _ if let Some(table) = Table::of_type(ty) => self.extended(table.into(), items),
            _ => Err(ty.error().unwrap_or_else(|| cannot(format_args!("`collect` into `{ty}`")))),
        }
    }

    pub fn extended(&self, mut collection: Value, items: Items) -> Evaluated<Value> {
        match &mut collection {
            Value::List(_) | Value::Unordered(_) => Ok(self.items(&collection)?.chain(items).into()),
            Value::Text(text) => {
                let mut text = text.to_string();
                for item in items.in_order()? {
                    self.charge(item.length() / 64)?;
                    match item {
                        Value::Char(character) => text.push(character),
                        other => text += other.text()?,
                    }
                }
                Ok(text.into())
            }
            other => self.extend_table(other.table_mut()?, items).map(|()| collection),
        }
    }

    fn extend_table(&self, table: &mut Table, items: Items) -> Evaluated<()> {
        let mut added = Table { is_set: table.is_set, ..Table::new(table.order) };
        for item in items.values {
            let (key, value) = if table.is_set { (item, Value::unit()) } else { (item.child(0)?, item.child(1)?) };
            // Of two values for one key the last stays, and a hash does not say which that is.
            if !items.is_ordered
                && let Value::Some(earlier) = self.insert(&mut added, key.clone(), value.clone())?
                && !self.identical(&earlier, &value)?
            {
                return Err(hash_order());
            }
            self.insert(table, key, value)?;
        }
        if !items.is_ordered && !matches!(table.order, Order::Sorted | Order::Decoded) {
            table.order = Order::Hashed;
        }
        Ok(())
    }
}
