//! Applies arithmetic operators, casts and indexing.

use std::time::Duration;

use super::Runtime;
use crate::diagnostics::Code;
use crate::input::rust::eval::error::{Evaluated, cannot, panics};
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::typing::{MAPS, Type};
use crate::input::rust::eval::value::{Order, Place, Range, Table, Value};

impl Runtime<'_> {
    /// Applies the operator of the trait `name`, such as `Add`, to one operand or two.
    pub fn operator(&self, name: &str, operands: Vec<Value>, types: &[Type]) -> Evaluated<Value> {
        let method = name.to_lowercase();
        if types.iter().any(|ty| ty.without_references().def().is_some()) {
            return self.overloaded(name, &method, operands, types);
        }
        let operands = operands.iter().map(Value::referent).collect::<Evaluated<Vec<_>>>()?;
        self.builtin_operator(&method, &operands)
    }

    /// Applies an operator such as `+=`, by the trait of `+`.
    pub fn update_with(&self, name: &str, place: &Place, operand: Value, types: &[Type]) -> Evaluated<()> {
        if types[0].def().is_some() {
            let (method, name) = (format!("{}_assign", name.to_lowercase()), format!("{name}Assign"));
            return self.overloaded(&name, &method, vec![place.clone().into(), operand], types).map(drop);
        }
        self.write(place, self.operator(name, vec![place.read()?, operand], types)?).map(drop)
    }

    fn overloaded(&self, name: &str, method: &str, operands: Vec<Value>, types: &[Type]) -> Evaluated<Value> {
        let function = self.resolver.trait_function(name, method, &types[0], types.get(1))?;
        let missing = || cannot(format_args!("this operator: `impl {name}` for `{}` was not found", types[0]));
        self.interpreter.call_item(&function.ok_or_else(missing)?, operands)
    }

    /// Applies an operator of std, by the name of its method.
    pub fn builtin_operator(&self, method: &str, operands: &[Value]) -> Evaluated<Value> {
        let duration = |result: Option<Duration>| result.map(Value::Duration).ok_or_else(panics);
        Ok(match (method, operands) {
            (_, [Value::Int(operand)]) => operand.apply(method, 0)?.into(),
            (_, [Value::Int(left), Value::Int(right)]) => left.apply(method, right.value)?.into(),
            ("neg", [operand]) => operand.with_float(-operand.float()?),
            // An `f64` is so much more precise that rounding its result gives that of `f32`.
            (_, [left @ (Value::F32(_) | Value::F64(_)), right]) => {
                left.with_float(on_floats(method, left.float()?, right.float()?)?)
            }
            ("not", [Value::Bool(flag)]) => (!flag).into(),
            ("bitand", [Value::Bool(left), Value::Bool(right)]) => (left & right).into(),
            ("bitor", [Value::Bool(left), Value::Bool(right)]) => (left | right).into(),
            ("bitxor", [Value::Bool(left), Value::Bool(right)]) => (left ^ right).into(),
            ("add", [Value::Text(left), right]) => {
                self.charge((left.len() + right.length()) / 64)?;
                [left, right.text()?].concat().into()
            }
            ("add", [Value::Duration(left), Value::Duration(right)]) => duration(left.checked_add(*right))?,
            ("sub", [Value::Duration(left), Value::Duration(right)]) => duration(left.checked_sub(*right))?,
            ("mul", [Value::Duration(time), Value::Int(factor)] | [Value::Int(factor), Value::Duration(time)]) => {
                duration(time.checked_mul(factor.value as u32))?
            }
            ("div", [Value::Duration(time), Value::Int(divisor)]) => duration(time.checked_div(divisor.value as u32))?,
            _ => {
                let unknown = operands.iter().find(|operand| matches!(operand, Value::Unknown(_)));
                return Err(unknown.unwrap_or(&operands[0]).is_not(&format!("an operand of `{method}`")));
            }
        })
    }

    /// Applies `as`.
    pub fn cast(&self, value: Value, target: &Type) -> Evaluated<Value> {
        let Some(integer) = IntegerType::named(target.name()).filter(|_| target.is_integer()) else {
            return Ok(match (target.name(), value) {
                ("f32", Value::Int(integer)) => Value::F32(integer.value as f32),
                ("f64", Value::Int(integer)) => Value::F64(integer.value as f64),
                ("f32", value) => Value::F32(value.float()? as f32),
                ("f64", value) => Value::F64(value.float()?),
                ("char", Value::Int(byte)) => char::from(byte.value as u8).into(),
                (_, value @ (Value::Char(_) | Value::Bool(_))) => value,
                _ => return Err(target.error().unwrap_or_else(|| cannot(format_args!("a cast to `{target}`")))),
            });
        };
        let whole = match value {
            Value::Int(source) => source.value,
            Value::Bool(flag) => flag.into(),
            Value::Char(character) => u32::from(character).into(),
            Value::Record(record) => self.discriminant(&record.ty, record.variant)?,
            other => return Ok(integer.of_float(other.float()?)?.into()),
        };
        Ok(integer.wrap(whole.into())?.into())
    }

    /// Reads `owner[index]`, where the owner has the type `ty`.
    pub fn element(&self, owner: &Value, index: &Value, ty: &Type) -> Evaluated<Value> {
        let element = match (owner, index) {
            (_, Value::Range(_)) => self.charge(owner.length() / 64).and_then(|()| slice(owner, index))?,
            (Value::Table(table), _) if ty.is_any(&MAPS) => self.get(table, index)?,
            (Value::Table(table), Value::Text(_)) => self.get(table, index)?,
            (Value::List(items), Value::Int(_)) => items.get(index.index()?).cloned(),
            _ if ty.name() == "Json" && !matches!(owner, Value::Unknown(_) | Value::Encoded(_)) => None,
            _ => return Err(owner.is_not("a collection")),
        };
        element.or((ty.name() == "Json").then_some(Value::Null)).ok_or_else(panics)
    }

    /// Returns the place `owner[index]`, where the owner has the type `ty`.
    pub fn element_mut(&self, owner: &Place, index: &Value, ty: &Type) -> Evaluated<Place> {
        match index {
            Value::Range(_) => Err(cannot("a mutable borrow of a part of a slice")),
            Value::Text(_) if ty.name() == "Json" => {
                if let Value::Null = owner.read()? {
                    self.write(owner, Table::new(Order::Json).into())?;
                }
                self.entry(owner, index, || Ok(Value::Null)).or_else(|error| {
                    // A keyword of a derived schema can be assigned even if it cannot be read.
                    if error.is(Code::RustLimit) || !owner.read()?.table()?.is_open {
                        return Err(error);
                    }
                    self.update(owner, |schema| {
                        self.insert(schema.table_mut()?, index.clone(), Value::Unknown(error))
                    })?;
                    self.entry(owner, index, || Ok(Value::Null))
                })
            }
            _ if ty.is_any(&MAPS) => self.get_mut(owner, index)?.ok_or_else(panics),
            _ if index.index()? < owner.read()?.items()?.len() => Ok(owner.child(index.index()?)),
            _ => Err(panics()),
        }
    }
}

/// Runs `owner.get(range)` on a list or a string.
pub fn slice(owner: &Value, range: &Value) -> Evaluated<Option<Value>> {
    let Value::Range(range) = range else { return Err(range.is_not("a range")) };
    let Range { start, end, is_closed } = &**range;
    let start = start.as_ref().map_or(Ok(0), Value::index)?;
    let end = end.as_ref().map_or(Ok(owner.length()), Value::index)?.saturating_add((*is_closed).into());
    Ok(match owner {
        Value::Text(text) => text.get(start..end).map(Value::from),
        other => other.items()?.get(start..end).map(|items| items.to_vec().into()),
    })
}

fn on_floats(method: &str, left: f64, right: f64) -> Evaluated<f64> {
    Ok(match method {
        "add" => left + right,
        "sub" => left - right,
        "mul" => left * right,
        "div" => left / right,
        "rem" => left % right,
        _ => return Err(cannot(format_args!("`{method}` on floats"))),
    })
}
