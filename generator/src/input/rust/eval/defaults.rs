//! `Default::default()`, for each type.

use syn::{Attribute, Expr, Meta};

use super::value::Pending;
use super::{Evaluation, Outcome, Value, cannot};
use crate::input::rust::syntax::{self, Entry, EntryValue, entries, named};
use crate::input::rust::types::{Adt, Reach, Scope, Ty, Variant};
use crate::model::Scalar;
use crate::model::declared::Sequence;

pub(super) const EPOCH: &str = "1970-01-01T00:00:00Z";

impl Evaluation<'_> {
    pub fn default_of(&mut self, ty: &Ty) -> Outcome {
        let _depth = self.descend()?;
        Ok(match ty.held() {
            Ty::Scalar(scalar) => scalar_default(*scalar).ok_or_else(|| cannot("the default of this type"))?,
            Ty::Option(_) | Ty::AnyValue => Value::Null,
            Ty::Sequence(Sequence::Array(length), item) => {
                Value::list((0..*length).map(|_| self.default_of(item)).collect::<Outcome<_>>()?)
            }
            Ty::Sequence(..) => Value::list(Vec::new()),
            Ty::Map(..) | Ty::AnyObject => Value::map(Vec::new()),
            Ty::Tuple(parts) if parts.is_empty() => Value::Null,
            Ty::Tuple(parts) => Value::list(parts.iter().map(|part| self.default_of(part)).collect::<Outcome<_>>()?),
            ty @ Ty::Adt(def, _) => match self.types.core_leaf(def) {
                Some(Ty::Scalar(Scalar::IntOrString)) => Value::record(ty.clone(), 0, vec![Value::Int(0)]),
                _ => self.default_of_adt(ty, &def.name)?,
            },
            Ty::Library(path, arguments) => match (path.library, path.name(), arguments.first()) {
                ("std", "Duration", _) => Value::Duration(Default::default()),
                (_, "OnceLock" | "OnceCell", _) => Value::Null,
                ("schemars" | "kube", ..) => Value::map(Vec::new()),
                ("smallvec" | "bytes" | "arrayvec", ..) | (_, "BinaryHeap", _) => Value::list(Vec::new()),
                (_, "OrderedFloat" | "NotNan" | "RefCell" | "Cell" | "Mutex" | "RwLock", Some(inner)) => {
                    self.default_of(inner)?
                }
                _ => return Err(cannot(format_args!("the default of `{path}`"))),
            },
            Ty::Unreadable(error) => return Err(error.clone()),
            _ => Value::pending(Pending::Default),
        })
    }

    fn default_of_adt(&mut self, ty: &Ty, name: &str) -> Outcome {
        let (adt, scope) = self.types.open(ty)?;
        if adt.derives_any(&["Default", "SmartDefault"]) || default_option(&adt.attrs).is_some() {
            return self.derived_default(ty, &adt, &scope);
        }
        match self.types.member(ty, "default", Reach::Crate) {
            Some((def, scope)) => self.call_item(&def, &scope, &[], Vec::new()),
            None => Err(cannot(format_args!("the default of `{name}`: its `impl Default` was not found"))),
        }
    }

    fn derived_default(&mut self, ty: &Ty, adt: &Adt, scope: &Scope) -> Outcome {
        if let Some(Some(whole)) = default_option(&adt.attrs) {
            let value = self.value(&whole, scope)?;
            return self.settle(value, ty);
        }
        let is_marked = |variant: &Variant| default_option(&variant.attrs).is_some();
        let index = adt.variants.iter().position(is_marked).or((adt.variants.len() == 1).then_some(0));
        let index = index.ok_or_else(|| cannot("the default of an enum without `#[default]`"))?;
        let mut fields = Vec::new();
        for field in &adt.variants[index].fields {
            let ty = self.types.resolve(&field.ty, scope);
            let value = match default_option(&field.attrs).flatten() {
                // It is never written, so a default that cannot be evaluated does no harm.
                _ if field.is_skipped => Ok(Value::pending(Pending::Default)),
                Some(expr) => self.value(&expr, scope).and_then(|value| self.convert(value, &ty)),
                None => self.default_of(&ty),
            };
            fields.push(value.map_err(|error| self.placed(error, &field.ty))?);
        }
        Ok(Value::record(ty.clone(), index, fields))
    }
}

fn scalar_default(scalar: Scalar) -> Option<Value> {
    Some(match scalar {
        Scalar::Boolean => Value::Bool(false),
        Scalar::Integer(_) => Value::Int(0),
        Scalar::Number(_) => Value::Float(0.0),
        Scalar::String => Value::text(""),
        Scalar::Char => Value::text("\0"),
        Scalar::Timestamp => Value::text(EPOCH),
        Scalar::Uuid => Value::text("00000000-0000-0000-0000-000000000000"),
        _ => return None,
    })
}

/// What the derives of std, smart-default, educe and derivative are told: that this is the default, or what it is.
fn default_option(attrs: &[Attribute]) -> Option<Option<Expr>> {
    if let Some(attr) = named(attrs, "default").next() {
        return Some(match &attr.meta {
            Meta::Path(_) => None,
            Meta::NameValue(pair) => Some(pair.value.clone()),
            Meta::List(list) => match syntax::parse::<Entry>(list.tokens.clone()) {
                Ok(entry) if entry.key == "_code" => entry.code().ok(),
                _ => syntax::parse(list.tokens.clone()).ok(),
            },
        });
    }
    let options = ["educe", "derivative"].into_iter().flat_map(|name| entries(attrs, name).unwrap_or_default());
    let entry = options.into_iter().find(|entry| entry.key == "Default")?;
    Some(match &entry.value {
        EntryValue::Expr(expr) if named(attrs, "educe").next().is_some() => Some((**expr).clone()),
        _ => entry.list::<Entry>().unwrap_or_default().iter().find_map(|option| match option.key.as_str() {
            "value" => option.code().ok(),
            "expression" | "expr" => option.expr().ok().cloned(),
            _ => None,
        }),
    })
}
