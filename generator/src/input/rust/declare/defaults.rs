//! What serde fills in for a missing field.

use serde_json::Value as Json;

use super::Declarer;
use super::items::Subject;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::{Evaluation, Value};
use crate::input::rust::syntax::{entry, named};
use crate::input::rust::types::{self, Fallback, Ty};
use crate::model::declared::{Field, Missing};

impl Declarer<'_> {
    /// What serde fills in, as it is written: `None` if it has no default, and null if that is left out.
    /// `whole` keeps the default of the struct for the next field.
    pub(super) fn serde_default(
        &self,
        subject: &Subject<'_>,
        field: &types::Field,
        index: usize,
        ty: &Ty,
        whole: &mut Option<Result<Value, Diagnostic>>,
    ) -> Option<Result<Json, Diagnostic>> {
        let scope = subject.scope;
        let mut evaluation = Evaluation::new(self.types);
        let mut evaluate = |fallback: &Fallback, ty: &Ty| match fallback {
            Fallback::Function(path) => evaluation
                .call_expr(&syn::Expr::Path(path.clone()), Vec::new(), scope)
                .and_then(|it| evaluation.settle(it, ty)),
            _ => evaluation.default_of(ty),
        };
        let inline = named(&field.attrs, "serde_inline_default").next();
        let value = match (&field.default, &subject.adt.default, inline) {
            (Fallback::None, Fallback::None, None) => return None,
            _ if self.cause.is_merely_held => return Some(Ok(Json::Null)),
            (_, _, Some(inline)) => self.syntax(inline.parse_args()).and_then(|expr| evaluation.value(&expr, scope)),
            (Fallback::None, of_struct, None) => {
                whole.get_or_insert_with(|| evaluate(of_struct, subject.ty)).clone().and_then(|whole| match &whole {
                    Value::Record(record) if let Some(value) = record.fields.borrow().get(index) => Ok(value.clone()),
                    other => Err(Diagnostic::error(
                        "cannot-evaluate",
                        format!("cannot evaluate {} as this struct", other.noun()),
                    )),
                })
            }
            (own, _, None) => evaluate(own, ty),
        };
        Some(value.and_then(|value| evaluation.serialize_field(field, value, scope)).map(Option::unwrap_or_default))
    }

    pub(super) fn set_default(
        &self,
        declared: &mut Field,
        field: &types::Field,
        default: Option<Result<Json, Diagnostic>>,
    ) {
        let Some(default) = default else { return };
        let origin = entry(&field.attrs, "serde", "default").map_or(declared.origin, |key| self.place_of_value(&key));
        declared.markers.constraints.origins.insert("default", origin);
        declared.missing = match default {
            Ok(Json::Null) => Missing::Unset,
            Ok(default) => Missing::Default(without_null_members(default)),
            Err(error) => {
                let help =
                    "write the value beside serde's: `#[crd(default = ..)]`, or `#[crd(default = null)]` for none";
                self.report(error.needed_at(origin, "it is needed for this default").help(help));
                Missing::Unset
            }
        };
    }
}

fn without_null_members(json: Json) -> Json {
    match json {
        Json::Object(members) => members
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_null_members(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_null_members).collect(),
        other => other,
    }
}
