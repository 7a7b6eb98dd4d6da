//! Reads and writes the fields and the elements of values.

use syn::Member;

use super::converter::Converter;
use super::derived_schema;
use super::error::{Evaluated, cannot};
use super::library::schemas;
use super::value::{Equality, Record, Value};
use crate::input::rust::syntax::name_of;
use crate::input::rust::types::{Ty, Types};

/// Returns the index and the type of a field.
fn find_field(record: &Record, member: &Member, types: &Types<'_>) -> Evaluated<(usize, Ty)> {
    let (adt, scope) = types.definition(&record.ty)?;
    let variant = &adt.variants[record.variant];
    let index = variant.field_index(member).ok_or_else(|| cannot("a field that the type does not have"))?;
    Ok((index, types.resolve(&variant.fields[index].ty, &scope)))
}

/// Reads `owner.member`.
pub fn get(owner: &Value, member: &Member, types: &Types<'_>, equality: &dyn Equality) -> Evaluated<Value> {
    match (owner.without_into(), member) {
        (Value::Record(record), _) => Ok(record.fields.borrow()[find_field(record, member, types)?.0].clone()),
        (Value::List(_), Member::Unnamed(index)) => get_element(owner, &Value::Int(index.index.into()), equality),
        (Value::Map(schema), Member::Named(name)) => schemas::field(schema, &name_of(name), equality),
        (other, _) => Err(cannot(format_args!("a field of {}", other.describe()))),
    }
}

/// Runs `owner.member = value`.
pub fn set(
    owner: &Value,
    member: &Member,
    value: Value,
    types: &Types<'_>,
    converter: &Converter<'_>,
) -> Evaluated<()> {
    match (owner.without_into(), member) {
        (Value::Record(record), _) => {
            let (index, ty) = find_field(record, member, types)?;
            let typed = converter.with_type(value, &ty)?;
            record.fields.borrow_mut()[index] = typed;
            Ok(())
        }
        (Value::List(_), Member::Unnamed(index)) => {
            set_element(owner, Value::Int(index.index.into()), value, converter)
        }
        (Value::Map(schema), Member::Named(name)) => schemas::set_field(schema, &name_of(name), value, converter),
        (other, _) => Err(cannot(format_args!("a field of {}", other.describe()))),
    }
}

/// Reads `owner[index]`.
pub fn get_element(owner: &Value, index: &Value, equality: &dyn Equality) -> Evaluated<Value> {
    let found = match owner.without_into() {
        Value::List(items) => usize::try_from(index.integer()?).ok().and_then(|at| items.borrow().get(at).cloned()),
        Value::Map(map) => Some(derived_schema::get(map, index, equality)?.unwrap_or(Value::Null)),
        _ => None,
    };
    found.ok_or_else(|| cannot(format_args!("this index into {}", owner.describe())))
}

/// Runs `owner[index] = value`.
pub fn set_element(owner: &Value, index: Value, value: Value, equality: &dyn Equality) -> Evaluated<()> {
    match owner.without_into() {
        Value::Map(map) => map.insert(index, value, equality).map(drop),
        Value::List(items)
            if let Ok(at) = usize::try_from(index.integer()?)
                && at < items.borrow().len() =>
        {
            items.borrow_mut()[at] = value;
            Ok(())
        }
        other => Err(cannot(format_args!("this index into {}", other.describe()))),
    }
}
