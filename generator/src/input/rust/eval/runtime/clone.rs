//! Models `Clone`. A value never changes, so only a hand-written `clone` can make a difference.

use super::Runtime;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::eval::value::Value;

impl Runtime<'_> {
    pub fn clone_value(&self, value: &Value, ty: &Type) -> Evaluated<Value> {
        if ty.is_reference() || ty.is_any(&["Rc", "Arc"]) || !ty.contains(&|part| part.name().is_empty()) {
            return Ok(value.clone());
        }
        match self.cloned_by_hand(value)? {
            Some(clone) if ty.def().is_some() => Ok(clone),
            _ => self.check_clones_alike(value).map(|()| value.clone()),
        }
    }

    fn cloned_by_hand(&self, value: &Value) -> Evaluated<Option<Value>> {
        match value {
            Value::Record(record) if !self.resolver.derives(&record.ty, &["Clone"]) => {
                self.call_impl("Clone", "clone", &record.ty, std::slice::from_ref(value))
            }
            _ => Ok(None),
        }
    }

    /// A part may be behind a shared pointer, and then is not cloned. So its `clone` must not change it.
    fn check_clones_alike(&self, value: &Value) -> Evaluated<()> {
        let _depth = self.resolver.budget.descend()?;
        if let Some(clone) = self.memory.without_side_effects(|| self.cloned_by_hand(value))? {
            let error = || cannot("a hand-written `clone` that changes a part of this value");
            return self.identical(&clone, value)?.then_some(()).ok_or_else(error);
        }
        let all = |parts: &[Value]| parts.iter().try_for_each(|part| self.check_clones_alike(part));
        match value {
            Value::Some(inner) | Value::Ok(inner) | Value::Err(inner) => self.check_clones_alike(inner),
            Value::Tuple(parts) | Value::List(parts) | Value::Unordered(parts) => all(parts),
            Value::Record(record) => all(&record.fields),
            Value::Table(table) => table.entries.iter().try_for_each(|(key, value)| all(&[key.clone(), value.clone()])),
            _ => Ok(()),
        }
    }
}
