//! Compares values by what they are made of, whatever their `PartialEq` says.

use std::rc::Rc;

use super::{Table, Value};
use crate::input::rust::eval::budget::StepBudget;
use crate::input::rust::eval::error::Evaluated;

impl Value {
    /// Returns whether no program could tell two values apart. This runs none of the user's code.
    pub fn is_identical(&self, other: &Self, budget: &StepBudget<'_>) -> Evaluated<bool> {
        let _depth = budget.descend()?;
        let all = |left: &[Self], right: &[Self]| {
            let mut pairs = left.iter().zip(right);
            pairs.try_fold(left.len() == right.len(), |same, (left, right)| {
                Evaluated::Ok(same && left.is_identical(right, budget)?)
            })
        };
        Ok(match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left.value == right.value,
            (Self::F32(left), Self::F32(right)) => left.to_bits() == right.to_bits(),
            (Self::F64(left), Self::F64(right)) => left.to_bits() == right.to_bits(),
            (Self::Char(left), Self::Char(right)) => left == right,
            (Self::Text(left), Self::Text(right)) | (Self::Printed(left), Self::Printed(right)) => left == right,
            (Self::Path(left), Self::Path(right)) => left.as_os_str() == right.as_os_str(),
            (Self::Ip(left), Self::Ip(right)) => left == right,
            (Self::Duration(left), Self::Duration(right)) => left == right,
            (Self::Ordering(left), Self::Ordering(right)) => left == right,
            (Self::Encoded(left), Self::Encoded(right)) => left == right,
            (Self::Null, Self::Null) | (Self::None, Self::None) | (Self::Derived, Self::Derived) => true,
            (Self::Unknown(left), Self::Unknown(right)) => left == right,
            (Self::Some(left), Self::Some(right))
            | (Self::Ok(left), Self::Ok(right))
            | (Self::Err(left), Self::Err(right))
            | (Self::Unchecked(left), Self::Unchecked(right)) => left.is_identical(right, budget)?,
            (Self::Tuple(left), Self::Tuple(right))
            | (Self::List(left), Self::List(right))
            | (Self::Unordered(left), Self::Unordered(right)) => Rc::ptr_eq(left, right) || all(left, right)?,
            (Self::Record(left), Self::Record(right)) => {
                Rc::ptr_eq(left, right) || left.variant == right.variant && all(&left.fields, &right.fields)?
            }
            (Self::Table(left), Self::Table(right)) => {
                let flat = |table: &Table| table.entries.iter().cloned().flat_map(<[_; 2]>::from).collect::<Vec<_>>();
                Rc::ptr_eq(left, right) || left.is_open == right.is_open && all(&flat(left), &flat(right))?
            }
            (Self::Formatter(left), Self::Formatter(right)) => left == right,
            (Self::Range(left), Self::Range(right)) => Rc::ptr_eq(left, right),
            (Self::Function(left), Self::Function(right)) => Rc::ptr_eq(left, right),
            (Self::Mutable(left), Self::Mutable(right)) => left == right,
            _ => false,
        })
    }
}
