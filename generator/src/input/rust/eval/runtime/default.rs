//! Models `Default`, with the derives of std, smart-default, educe and derivative.

use std::path::Path;

use serde_json::json;
use syn::{Attribute, Expr, Meta};

use super::Runtime;
use crate::diagnostics::Code;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::integer::IntegerType;
use crate::input::rust::eval::typing::{Env, Head, LISTS, POINTERS, Type};
use crate::input::rust::eval::value::{Order, Table, Value};
use crate::input::rust::syntax::{self, AttributeEntry, EntryValue, entries, named};
use crate::input::rust::types::{Adt, SerdeVariant, Ty};
use crate::model::Scalar;

impl Runtime<'_> {
    /// Runs `ty::default()`.
    pub fn default_of(&self, ty: &Type) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        let Some(def) = ty.def() else { return self.library_default(ty) };
        // The impls of core types are not read, and only this one is written by hand.
        if self.resolver.types.core_wire_type(def) == Some(Ty::Scalar(Scalar::IntOrString)) {
            return Ok(Value::record(ty.clone(), 0, vec![self.default_of(&Type::named("i32"))?]));
        }
        let (adt, env) = self.resolver.definition(ty)?;
        match from_attributes(&adt.attrs) {
            Some(Some(whole)) => self.attribute_value(&whole, ty, &env),
            marked if marked.is_some() || adt.derives_any(&["Default", "SmartDefault"]) => {
                self.derived_default(ty, &adt, &env)
            }
            _ => self.call_required("Default", "default", ty, &[]),
        }
    }

    fn library_default(&self, ty: &Type) -> Evaluated<Value> {
        Ok(match ty.name() {
            name if let Some(integer) = IntegerType::named(name) => integer.wrap(0.into())?.into(),
            "bool" => false.into(),
            "f32" => Value::F32(0.0),
            "f64" => Value::F64(0.0),
            "char" => '\0'.into(),
            "String" | "str" | "arrayvec::ArrayString" => "".into(),
            "PathBuf" => Value::Path(Path::new("").into()),
            "Option" | "Once" => Value::None,
            "Json" => Value::Null,
            "Duration" => Value::Duration(Default::default()),
            "PhantomData" | "Generator" | "Rewriter" => Value::unit(),
            "tuple" => {
                Value::Tuple(ty.arguments.iter().map(|ty| self.default_of(ty)).collect::<Evaluated<Vec<_>>>()?.into())
            }
            "array" if let Head::Const(length) = ty.argument(1).head => {
                (0..length).map(|_| self.default_of(&ty.argument(0))).collect::<Evaluated<Vec<_>>>()?.into()
            }
            "array" => return Err(cannot("an array whose length is not known")),
            "BinaryHeap" | "bytes::Bytes" | "bytes::BytesMut" | "arrayvec::ArrayVec" => Vec::new().into(),
            "schemars::Schema" => Table::new(Order::Json).into(),
            "chrono::DateTime" | "jiff::Timestamp" => Value::Encoded(json!("1970-01-01T00:00:00Z").into()),
            "uuid::Uuid" => Value::Printed("00000000-0000-0000-0000-000000000000".into()),
            "&" | "Cell" | "OrderedFloat" => self.default_of(&ty.argument(0))?,
            _ if ty.is_any(&POINTERS) => self.default_of(&ty.argument(0))?,
            _ if ty.is_any(&LISTS) => Vec::new().into(),
            _ if let Some(table) = Table::of_type(ty) => table.into(),
            _ => return Err(ty.error().unwrap_or_else(|| cannot(format_args!("the default of `{ty}`")))),
        })
    }

    fn derived_default(&self, ty: &Type, adt: &Adt, env: &Env) -> Evaluated<Value> {
        let is_marked = |variant: &SerdeVariant| from_attributes(&variant.attrs).is_some();
        let index = adt.variants.iter().position(is_marked).or((adt.variants.len() == 1).then_some(0));
        let index = index.ok_or_else(|| cannot("the default of an enum without `#[default]`"))?;
        let mut fields = Vec::new();
        for field in &adt.variants[index].fields {
            let ty = self.resolver.resolve(&field.ty, env);
            let value = match from_attributes(&field.attrs).flatten() {
                Some(expr) => self.attribute_value(&expr, &ty, env),
                None => self.default_of(&ty),
            };
            fields.push(match value.map_err(|error| self.resolver.types.program.files.locate(error, &field.ty)) {
                Ok(value) => value,
                Err(error) if error.is(Code::RustLimit) => return Err(error),
                // The field may be skipped or replaced, and then its default is not needed.
                Err(error) => Value::Unknown(error),
            });
        }
        Ok(Value::record(ty.clone(), index, fields))
    }

    /// Evaluates the expression in an attribute. The derives convert a literal or a constant with `into`.
    fn attribute_value(&self, expr: &Expr, ty: &Type, env: &Env) -> Evaluated<Value> {
        let (value, written) = self.interpreter.evaluate(expr, ty, env)?;
        self.convert(value, &written, ty)
    }
}

/// Reads the attribute for the `Default` derive of std, smart-default, educe or derivative. The result is `Some(None)`
/// if the attribute marks a default without giving an expression.
fn from_attributes(attrs: &[Attribute]) -> Option<Option<Expr>> {
    if let Some(attr) = named(attrs, "default").next() {
        return Some(match &attr.meta {
            Meta::Path(_) => None,
            Meta::NameValue(pair) => Some(pair.value.clone()),
            Meta::List(list) => match syntax::parse::<AttributeEntry>(list.tokens.clone()) {
                Ok(entry) if entry.key == "_code" => entry.code().ok(),
                _ => syntax::parse(list.tokens.clone()).ok(),
            },
        });
    }
    let options = ["educe", "derivative"].into_iter().flat_map(|name| entries(attrs, name).unwrap_or_default());
    let entry = options.into_iter().find(|entry| entry.key == "Default")?;
    Some(match &entry.value {
        EntryValue::Expr(expr) if named(attrs, "educe").next().is_some() => Some((**expr).clone()),
        _ => entry.list::<AttributeEntry>().unwrap_or_default().iter().find_map(|option| match option.key.as_str() {
            "value" => option.code().ok(),
            "expression" | "expr" => option.expr().ok().cloned(),
            _ => None,
        }),
    })
}
