//! Struct literals, fields, indices and assignment.

use syn::{Expr, Member};

use super::value::Record;
use super::{Evaluation, Flow, Frame, Outcome, Value, cannot};
use crate::input::rust::syntax::name_of;
use crate::input::rust::types::Ty;

impl Evaluation<'_> {
    pub(super) fn struct_literal(&mut self, literal: &syn::ExprStruct, frame: &mut Frame) -> Flow {
        let (ty, variant) = self.constructed(&literal.path, frame)?;
        let built = match (&literal.rest, &ty) {
            (Some(rest), _) => {
                let rest = self.expr(rest, frame)?;
                let rest = self.settle(rest, &ty)?;
                self.deep_copy(&rest)?
            }
            (None, Ty::Adt(..)) => {
                let fields = self.types.open(&ty)?.0.variants[variant].fields.len();
                Value::record(ty, variant, vec![Value::Null; fields])
            }
            (None, _) => self.default_of(&ty)?,
        };
        for field in &literal.fields {
            let value = self.expr(&field.expr, frame)?;
            self.set_field(&built, &field.member, value).map_err(|error| self.placed(error, &field.expr))?;
        }
        Ok(built)
    }

    /// The position and the type of a field.
    fn locate(&self, record: &Record, member: &Member) -> Outcome<(usize, Ty)> {
        let (adt, scope) = self.types.open(&record.ty)?;
        let variant = &adt.variants[record.variant];
        let index = variant.field_index(member).ok_or_else(|| cannot("a field that the type does not have"))?;
        Ok((index, self.types.resolve(&variant.fields[index].ty, &scope)))
    }

    pub(super) fn field(&mut self, owner: &Value, member: &Member) -> Outcome {
        match (owner.plain(), member) {
            (Value::Record(record), _) => Ok(record.fields.borrow()[self.locate(record, member)?.0].clone()),
            (Value::List(_), Member::Unnamed(index)) => self.index(owner, &Value::Int(index.index.into())),
            (Value::Map(schema), Member::Named(name)) => self.schema_field(schema, &name_of(name)),
            (other, _) => Err(cannot(format_args!("a field of {}", other.noun()))),
        }
    }

    fn set_field(&mut self, owner: &Value, member: &Member, value: Value) -> Outcome<()> {
        match (owner.plain(), member) {
            (Value::Record(record), _) => {
                let (index, ty) = self.locate(record, member)?;
                let settled = self.settle(value, &ty)?;
                record.fields.borrow_mut()[index] = settled;
                Ok(())
            }
            (Value::List(_), Member::Unnamed(index)) => self.set_index(owner, Value::Int(index.index.into()), value),
            (Value::Map(schema), Member::Named(name)) => self.set_schema_field(schema, &name_of(name), value),
            (other, _) => Err(cannot(format_args!("a field of {}", other.noun()))),
        }
    }

    fn index(&mut self, owner: &Value, index: &Value) -> Outcome {
        let found = match owner.plain() {
            Value::List(items) => usize::try_from(index.integer()?).ok().and_then(|at| items.borrow().get(at).cloned()),
            Value::Map(entries) => Some(self.get_visible(entries, index)?.unwrap_or(Value::Null)),
            _ => None,
        };
        found.ok_or_else(|| cannot(format_args!("this index into {}", owner.noun())))
    }

    fn set_index(&mut self, owner: &Value, index: Value, value: Value) -> Outcome<()> {
        match owner.plain() {
            Value::Map(entries) => self.insert(entries, index, value).map(drop),
            Value::List(items)
                if let Ok(at) = usize::try_from(index.integer()?)
                    && at < items.borrow().len() =>
            {
                items.borrow_mut()[at] = value;
                Ok(())
            }
            other => Err(cannot(format_args!("this index into {}", other.noun()))),
        }
    }

    pub(super) fn read_place(&mut self, place: &Expr, frame: &mut Frame) -> Flow {
        Ok(match place {
            Expr::Field(field) => {
                let owner = self.expr(&field.base, frame)?;
                self.field(&owner, &field.member)?
            }
            Expr::Index(element) => {
                let (owner, index) = (self.expr(&element.expr, frame)?, self.expr(&element.index, frame)?);
                self.index(&owner, &index)?
            }
            other => self.expr(other, frame)?,
        })
    }

    pub(super) fn assign(&mut self, place: &Expr, value: Value, frame: &mut Frame) -> Flow {
        match place {
            Expr::Path(path) if let Some(slot) = path.path.get_ident().and_then(|name| frame.local(&name_of(name))) => {
                let old = slot.borrow().clone();
                slot.replace(if let Value::Record(old) = old { self.settle(value, &old.ty)? } else { value });
            }
            Expr::Field(field) => {
                let owner = self.expr(&field.base, frame)?;
                self.set_field(&owner, &field.member, value)?;
            }
            Expr::Index(element) => {
                let (owner, index) = (self.expr(&element.expr, frame)?, self.expr(&element.index, frame)?);
                self.set_index(&owner, index, value)?;
            }
            Expr::Unary(target) => {
                let target = self.expr(&target.expr, frame)?;
                overwrite(&target, &value)?;
            }
            Expr::Infer(_) => {}
            _ => return Err(cannot("an assignment to this place").into()),
        }
        Ok(Value::Null)
    }
}

/// `*target = value`, which every holder of the target sees.
fn overwrite(target: &Value, value: &Value) -> Outcome<()> {
    fn copy<T: Clone>(target: &std::cell::RefCell<T>, source: &std::cell::RefCell<T>) -> Outcome<()> {
        let contents = source.borrow().clone();
        target.replace(contents);
        Ok(())
    }
    match (target.plain(), value.plain()) {
        (Value::Map(target), Value::Map(source)) => copy(target, source),
        (Value::List(target), Value::List(source)) => copy(target, source),
        (Value::Text(target), Value::Text(source)) => copy(target, source),
        (Value::Record(target), Value::Record(source))
            if target.ty == source.ty && target.variant == source.variant =>
        {
            copy(&target.fields, &source.fields)
        }
        (target, _) => Err(cannot(format_args!("an assignment through a reference to {}", target.noun()))),
    }
}
