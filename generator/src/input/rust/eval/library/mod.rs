//! Lists the functions and constants of std and of the known libraries, each with its signature and what it does.
//!
//! A function belongs to the types that its group names, or to a library if it has no `Self`. The groups `integer`,
//! `float`, `text`, `list`, `set`, `map` and `pointer` stand for several types, and `any` holds the methods of traits.

/// Builds a table of [`Function`]s. Each row has the names, the signature, and an expression that gives the result.
macro_rules! functions {
    (|$call:ident| $($owners:literal { $($names:literal $signature:literal => $result:expr;)* })*) => {
        pub const FUNCTIONS: &[super::Function] = &[$($(super::Function {
            owners: $owners,
            names: $names,
            signature: $signature,
            run: |$call| {
                let _ = $call;
                Ok(Value::from($result))
            },
        },)*)*];
    };
}

mod any;
mod iterators;
mod json;
mod lists;
mod numbers;
mod options;
mod other_types;
mod serializers;
mod signature;
mod strings;
mod tables;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use signature::Signature;

use super::error::{Evaluated, panics};
use super::runtime::{Items, Runtime};
use super::typing::{FLOATS, LISTS, MAPS, POINTERS, SETS, Type};
use super::value::{Place, Value};

pub struct Function {
    owners: &'static str,
    names: &'static str,
    /// See [`Signature`].
    signature: &'static str,
    run: fn(&Call<'_>) -> Evaluated<Value>,
}

static FUNCTIONS: LazyLock<Vec<&Function>> = LazyLock::new(|| {
    let tables = [
        any::FUNCTIONS,
        iterators::FUNCTIONS,
        json::FUNCTIONS,
        lists::FUNCTIONS,
        numbers::FUNCTIONS,
        options::FUNCTIONS,
        other_types::FUNCTIONS,
        serializers::FUNCTIONS,
        strings::FUNCTIONS,
        tables::FUNCTIONS,
    ];
    tables.into_iter().flatten().collect()
});

/// The index of each function, by its owner and its name.
static INDEX: LazyLock<HashMap<(&str, &str), usize>> = LazyLock::new(|| {
    let mut index = HashMap::new();
    for (at, function) in FUNCTIONS.iter().enumerate() {
        for owner in function.owners.split_whitespace() {
            index.extend(function.names.split_whitespace().map(|name| ((owner, name), at)));
        }
    }
    index
});

/// Returns the index of a function of the type or the library `owner`.
pub fn find(owner: &str, name: &str) -> Option<usize> {
    let group = match owner {
        "String" | "str" => "text",
        _ if Type::named(owner).is_integer() => "integer",
        _ if FLOATS.contains(&owner) => "float",
        _ if LISTS.contains(&owner) => "list",
        _ if SETS.contains(&owner) => "set",
        _ if MAPS.contains(&owner) => "map",
        _ if POINTERS.contains(&owner) => "pointer",
        _ => owner,
    };
    INDEX.get(&(owner, name)).or_else(|| INDEX.get(&(group, name))).copied()
}

pub fn signature(index: usize) -> Signature {
    Signature(FUNCTIONS[index].signature)
}

pub fn run(index: usize, call: &Call<'_>) -> Evaluated<Value> {
    let result = (FUNCTIONS[index].run)(call)?;
    let by_value = call.arguments.iter().filter(|argument| matches!(argument, Value::Text(_)));
    call.charge(by_value.map(Value::length).sum::<usize>() / 64)?;
    // A list that is only passed on costs nothing, and one that is built was charged for by its items.
    call.charge(if let Value::Text(text) = &result { text.len() / 64 } else { 0 })?;
    Ok(result)
}

/// One call of a library function. It is indexed by argument, and the receiver is the first.
pub struct Call<'c> {
    pub runtime: Runtime<'c>,
    pub name: &'c str,
    /// `Self` in the signature.
    pub owner: &'c Type,
    /// `U` in the signature.
    pub target: &'c Type,
    pub arguments: Vec<Value>,
    pub parameters: &'c [Type],
    pub result: &'c Type,
}

impl<'c> std::ops::Deref for Call<'c> {
    type Target = Runtime<'c>;

    fn deref(&self) -> &Runtime<'c> {
        &self.runtime
    }
}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

impl Call<'_> {
    fn value(&self, index: usize) -> Value {
        self[index].clone()
    }

    /// Returns the place of a receiver that is `&mut Self`.
    fn place(&self) -> Evaluated<&Place> {
        self[0].place()
    }

    /// Changes a receiver that is `&mut Self`. `change` must not call a closure, which might look at the receiver.
    fn change<T>(&self, change: impl FnOnce(&mut Value) -> Evaluated<T>) -> Evaluated<T> {
        self.update(self.place()?, change)
    }

    /// Calls the function that is the argument `index`.
    fn apply<const N: usize>(&self, index: usize, arguments: [Value; N]) -> Evaluated<Value> {
        self.interpreter.call(&self[index], arguments.into())
    }

    /// Calls the function that is the argument `index`, and refuses its side effects.
    fn pure<const N: usize>(&self, index: usize, arguments: [Value; N]) -> Evaluated<Value> {
        self.call_pure(&self[index], arguments.into())
    }

    /// Returns the items of the argument `index`.
    fn items_at(&self, index: usize) -> Evaluated<Items> {
        self.items_of(&self[index], &self.parameters[index])
    }

    /// Converts the argument `index` with `into`.
    fn converted(&self, index: usize, target: &Type) -> Evaluated<Value> {
        self.convert(self.value(index), &self.parameters[index], target)
    }
}

/// Returns the value that a function gives unless it panics.
fn or_panic<T>(value: Option<T>) -> Evaluated<T> {
    value.ok_or_else(panics)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::rust::eval::typing::Inference;

    #[test]
    fn every_signature_is_well_formed_and_no_name_is_listed_twice() {
        let mut count = 0;
        for function in FUNCTIONS.iter() {
            let instance = Signature(function.signature).instantiate(&Type::unit(), None, &mut Inference::default());
            assert!(instance.is_some(), "{}", function.signature);
            count += function.owners.split_whitespace().count() * function.names.split_whitespace().count();
        }
        assert_eq!(count, INDEX.len());
    }
}
