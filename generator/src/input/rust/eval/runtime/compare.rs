//! Models `PartialEq`, `PartialOrd` and `Ord`, and sorting.

use std::cmp::Ordering;

use super::{Items, Runtime};
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::error::{Evaluated, cannot, hash_order};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::{Order, Range, Table, Value};
use crate::input::rust::syntax::entries;

/// The trait that orders two values. A type can implement the two differently.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Trait {
    Ord,
    PartialOrd,
}

impl Runtime<'_> {
    /// Applies an operator such as `<=`.
    pub fn comparison(&self, operator: &str, operands: [(Value, &Type); 2]) -> Evaluated<bool> {
        let [(left, one), (right, other)] = operands.map(|(value, ty)| (value, ty.pointee()));
        let is_mixed = one.head != other.head && one.def().or(other.def()).is_some();
        if is_mixed && one.error().or(other.error()).is_none() {
            let function = self.resolver.trait_function("PartialEq", "eq", one, Some(other))?;
            let function = function.filter(|_| ["==", "!="].contains(&operator));
            let function = function.ok_or_else(|| cannot(format_args!("a comparison of `{one}` with `{other}`")))?;
            let is_equal = self.interpreter.call_item(&function, vec![left.referent()?, right.referent()?])?;
            return Ok(is_equal.boolean()? == (operator == "=="));
        }
        let holds = match operator {
            "==" | "!=" => return Ok(self.equal(&left, &right)? == (operator == "==")),
            "<" => Ordering::is_lt,
            "<=" => Ordering::is_le,
            ">" => Ordering::is_gt,
            _ => Ordering::is_ge,
        };
        Ok(self.partial_compare(&left, &right)?.is_some_and(holds))
    }

    pub fn equal(&self, left: &Value, right: &Value) -> Evaluated<bool> {
        let _depth = self.resolver.budget.descend()?;
        let all = |left: &[Value], right: &[Value]| {
            let same_length = left.len() == right.len();
            left.iter().zip(right).try_fold(same_length, |same, (left, right)| Ok(same && self.equal(left, right)?))
        };
        let (left, right) = (left.referent()?, right.referent()?);
        match (&left, &right) {
            (Value::Some(left), Value::Some(right))
            | (Value::Ok(left), Value::Ok(right))
            | (Value::Err(left), Value::Err(right)) => self.equal(left, right),
            (Value::Tuple(left), Value::Tuple(right)) | (Value::List(left), Value::List(right)) => all(left, right),
            (Value::Record(one), Value::Record(other)) if one.ty.head == other.ty.head => {
                if !self.resolver.derives(&one.ty, &["PartialEq"]) {
                    return self.call_required("PartialEq", "eq", &one.ty, &[left.clone(), right])?.boolean();
                }
                Ok(one.variant == other.variant && all(&one.fields, &other.fields)?)
            }
            (Value::Table(left), Value::Table(right)) => self.equal_tables(left, right),
            (Value::Printed(left), Value::Printed(right)) => Ok(left == right),
            (Value::Encoded(left), Value::Encoded(right)) if left == right => Ok(true),
            (Value::Null, Value::Null) => Ok(true),
            // Only JSON can be a string on one side and a number on the other.
            _ if matches!((left.json_variant(), right.json_variant()), (Ok(one), Ok(other)) if one != other) => {
                Ok(false)
            }
            _ => Ok(self.order(&left, &right, Trait::PartialOrd)? == Some(Ordering::Equal)),
        }
    }

    fn equal_tables(&self, left: &Table, right: &Table) -> Evaluated<bool> {
        let entries = left.all_entries()?;
        entries.iter().try_fold(entries.len() == right.all_entries()?.len(), |same, (key, value)| {
            Ok(same && self.get(right, key)?.map_or(Ok(false), |other| self.equal(value, &other))?)
        })
    }

    pub fn compare(&self, left: &Value, right: &Value) -> Evaluated<Ordering> {
        self.order(left, right, Trait::Ord)?.ok_or_else(|| cannot("the order of a float that is not a number"))
    }

    pub fn partial_compare(&self, left: &Value, right: &Value) -> Evaluated<Option<Ordering>> {
        self.order(left, right, Trait::PartialOrd)
    }

    pub fn is_in_range(&self, value: &Value, range: &Range) -> Evaluated<bool> {
        let holds = |bound: &Option<Value>, test: fn(Ordering) -> bool| {
            bound
                .as_ref()
                .map_or(Ok(true), |bound| Evaluated::Ok(self.partial_compare(value, bound)?.is_some_and(test)))
        };
        let is_below = if range.is_closed { Ordering::is_le } else { Ordering::is_lt };
        Ok(holds(&range.start, Ordering::is_ge)? && holds(&range.end, is_below)?)
    }

    fn order(&self, left: &Value, right: &Value, by: Trait) -> Evaluated<Option<Ordering>> {
        let _depth = self.resolver.budget.descend()?;
        let (left, right) = (left.referent()?, right.referent()?);
        self.charge(left.length().min(right.length()) / 64)?;
        Ok(Some(match (&left, &right) {
            (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
            (Value::Int(left), Value::Int(right)) => left.value.cmp(&right.value),
            (Value::F32(left), Value::F32(right)) => return Ok(left.partial_cmp(right)),
            (Value::F64(left), Value::F64(right)) => return Ok(left.partial_cmp(right)),
            (Value::Char(left), Value::Char(right)) => left.cmp(right),
            (Value::Text(left), Value::Text(right)) => left.cmp(right),
            (Value::Path(left), Value::Path(right)) => left.cmp(right),
            (Value::Ip(left), Value::Ip(right)) => left.cmp(right),
            (Value::Duration(left), Value::Duration(right)) => left.cmp(right),
            (Value::Ordering(left), Value::Ordering(right)) => left.cmp(right),
            (Value::None, Value::None) => Ordering::Equal,
            (Value::None, Value::Some(_)) | (Value::Ok(_), Value::Err(_)) => Ordering::Less,
            (Value::Some(_), Value::None) | (Value::Err(_), Value::Ok(_)) => Ordering::Greater,
            (Value::Some(left), Value::Some(right))
            | (Value::Ok(left), Value::Ok(right))
            | (Value::Err(left), Value::Err(right)) => return self.order(left, right, by),
            (Value::Tuple(left), Value::Tuple(right)) | (Value::List(left), Value::List(right)) => {
                return self.lexicographic(left, right, by);
            }
            (Value::Table(table), Value::Table(_)) if table.order == Order::Sorted => {
                return self.lexicographic(&self.items(&left)?.values, &self.items(&right)?.values, by);
            }
            (Value::Record(one), Value::Record(other)) if one.ty.head == other.ty.head => {
                if !self.resolver.derives(&one.ty, &[if by == Trait::Ord { "Ord" } else { "PartialOrd" }]) {
                    return self.order_by_hand(&one.ty, &[left.clone(), right], by);
                }
                if one.variant == other.variant {
                    return self.lexicographic(&one.fields, &other.fields, by);
                }
                self.discriminant(&one.ty, one.variant)?.cmp(&self.discriminant(&one.ty, other.variant)?)
            }
            _ => return Err(incomparable(&left, &right)),
        }))
    }

    fn order_by_hand(&self, ty: &Type, operands: &[Value], by: Trait) -> Evaluated<Option<Ordering>> {
        let ordering = match by {
            Trait::Ord => Some(self.call_required("Ord", "cmp", ty, operands)?),
            Trait::PartialOrd => self.call_required("PartialOrd", "partial_cmp", ty, operands)?.optional()?,
        };
        ordering.map(|ordering| ordering.ordering()).transpose()
    }

    fn lexicographic(&self, left: &[Value], right: &[Value], by: Trait) -> Evaluated<Option<Ordering>> {
        for (left, right) in left.iter().zip(right) {
            let ordering = self.order(left, right, by)?;
            if ordering != Some(Ordering::Equal) {
                return Ok(ordering);
            }
        }
        Ok(Some(left.len().cmp(&right.len())))
    }

    /// Sorts items. Those that tie keep their order, so they must be identical if that order is not known.
    pub fn sorted(
        &self,
        items: Items,
        compare: impl Fn(&Value, &Value) -> Evaluated<Ordering>,
    ) -> Evaluated<Vec<Value>> {
        // The sorts of std cannot take a comparison that fails, and panic on one that is inconsistent.
        let mut sorted: Vec<Value> = Vec::new();
        for item in items.values {
            let (mut low, mut high) = (0, sorted.len());
            while low < high {
                let middle = low.midpoint(high);
                match compare(&item, &sorted[middle])? {
                    Ordering::Less => high = middle,
                    Ordering::Equal if !items.is_ordered && !self.identical(&item, &sorted[middle])? => {
                        return Err(hash_order());
                    }
                    _ => low = middle + 1,
                }
            }
            sorted.insert(low, item);
        }
        Ok(sorted)
    }

    /// Returns the discriminant of a variant: the one that is written, or one more than that of the variant before.
    pub fn discriminant(&self, ty: &Type, variant: usize) -> Evaluated<i128> {
        let (adt, env) = self.resolver.definition(ty)?;
        let mut earlier = adt.variants[..=variant].iter().rev().enumerate();
        let Some((distance, expr)) = earlier.find_map(|(distance, it)| Some((distance, it.discriminant.as_ref()?)))
        else {
            return Ok(variant as i128);
        };
        let options = entries(&adt.attrs, "repr").unwrap_or_default();
        let integer = options.iter().map(|option| Type::named(&option.key)).find(Type::is_integer);
        let (written, _) = self.interpreter.evaluate(expr, &integer.unwrap_or_else(|| Type::named("isize")), &env)?;
        Ok(written.integer()?.value.saturating_add(distance as i128))
    }
}

fn incomparable(left: &Value, right: &Value) -> Diagnostic {
    let is_opaque = matches!(right, Value::Unknown(_) | Value::Unordered(_) | Value::Derived | Value::Encoded(_));
    if is_opaque { right } else { left }.is_not("an operand of this comparison")
}
