//! Fields: their types on the wire, and what serde does when one is missing.

use crdsmith_markers::Place;
use crdsmith_schemas::Origin;
use quote::ToTokens;
use serde_json::Value as Json;

use super::Declarer;
use super::items::Subject;
use crate::declared::{Description, Field, Fields, Markers, Missing, Style, Wire};
use crate::diagnostics::Diagnostic;
use crate::read::eval::{Evaluation, Value};
use crate::read::syntax::{self, Keyword, entries, named};
use crate::read::types::{self, Fallback, Names, Ty};

/// A schema and markers that are written on a variant, for the one value that it holds.
pub(super) type Content = (Option<Description>, Markers);

impl Declarer<'_> {
    pub(super) fn fields(
        &mut self,
        subject: &Subject<'_>,
        variant: &types::Variant,
        mut content: Option<Content>,
    ) -> Fields {
        let mut whole = None;
        let fields = variant.fields.iter().enumerate().map(|(index, field)| {
            let origin = self.origin(&field.span());
            if self.cause.foreign.is_none() {
                self.cause.used_at = origin;
            }
            let wire = match &field.names.wire {
                _ if subject.def.raw.keyword == Keyword::Root && index == 0 => Wire::Envelope,
                _ if field.is_skipped => Wire::Skipped,
                _ if field.is_flattened => Wire::Flattened,
                name => Wire::Named(name.clone()),
            };
            let ty = self.types.resolve(&field.ty, subject.scope);
            self.check_sharing(&ty, self.origin(&field.ty));
            self.held_if(matches!(wire, Wire::Envelope | Wire::Skipped), |this| {
                let (mut declared, is_default_given) = this.field(subject, field, &ty, wire, content.take());
                if variant.style == Style::Named && matches!(declared.wire, Wire::Named(_)) && !is_default_given {
                    let default = this.serde_default(subject, field, index, &ty, &mut whole);
                    this.set_default(&mut declared, field, default);
                }
                declared
            })
        });
        Fields { style: variant.style, fields: fields.collect() }
    }

    /// The field without serde's default, and whether a marker gives one.
    fn field(
        &mut self,
        subject: &Subject<'_>,
        field: &types::Field,
        ty: &Ty,
        wire: Wire,
        content: Option<Content>,
    ) -> (Field, bool) {
        let origin = self.origin(&field.span());
        let type_origin = self.origin(&field.ty).or(origin);
        let mut notes = self.notes(&field.attrs, Place::Field, ty, subject.scope, subject.adt.core_name.is_some());
        if let Some((description, markers)) = content {
            notes.wire = description.or(notes.wire);
            notes.markers.constraints = notes.markers.constraints.merged(&markers.constraints);
        }
        let declared_type = match notes.wire.or_else(|| self.adapted(field, ty, subject)) {
            Some(description) => self.described(ty, description, type_origin),
            None => self.ty(ty, type_origin),
        };
        self.warn_of_two_names(&field.names, origin);
        let is_default_given = notes.default.is_some();
        let missing = match notes.default {
            Some((default, origin)) => {
                notes.markers.constraints.origins.insert("default", origin);
                if default.is_null() { Missing::Unset } else { Missing::Default(default) }
            }
            // serde asks an adapter for the value, and so does not take a missing one for `None`.
            None if self.is_option(ty) && !field.has_deserialize_with => Missing::Unset,
            None => Missing::Fails,
        };
        let field = Field {
            member: field.member.to_token_stream().to_string(),
            wire,
            docs: notes.docs,
            ty: declared_type,
            missing,
            required: notes.is_required,
            may_be_omitted: field.skip_if.is_some() || field.is_never_written,
            markers: notes.markers,
            gate: notes.gate,
            terraform: notes.terraform,
            source: notes.source,
            origin,
        };
        (field, is_default_given)
    }

    fn is_option(&self, ty: &Ty) -> bool {
        let inside = |ty: &Ty| {
            let (adt, scope) = self.types.open(ty.held()).ok().filter(|(adt, _)| adt.is_transparent)?;
            Some(self.types.resolve(&adt.variants[0].fields.iter().find(|field| !field.is_skipped)?.ty, &scope))
        };
        let mut layers = std::iter::successors(Some(ty.clone()), inside).take(crate::read::limits::MAX_TYPE_SIZE);
        layers.any(|ty| matches!(ty.held(), Ty::Option(_)))
    }

    /// The schema under `#[serde(with)]` or `#[serde_as]`. schemars takes the first for a type.
    fn adapted(&mut self, field: &types::Field, ty: &Ty, subject: &Subject<'_>) -> Option<Description> {
        let find = |attr, key| entries(&field.attrs, attr).ok()?.into_iter().find(|entry| entry.key == key);
        let entry = find("serde", "with").or_else(|| find("serde_as", "as"))?;
        let origin = self.origin(entry.expr().ok()?);
        let adapter: syn::Type = self.or_report(self.syntax(entry.code()))?;
        let words: Vec<String> = syntax::all_tokens(adapter.to_token_stream()).map(|token| token.to_string()).collect();
        let like = match (entry.key.as_str(), self.types.resolve(&adapter, subject.scope)) {
            _ if words.iter().any(|word| word == "double_option" || word == "unwrap_or_skip") => return None,
            _ if words.iter().any(|word| word == "DisplayFromStr" || word == "humantime_serde") && words.iter().all(|word| !word.ends_with("Map") && word != "Vec") => {
                let text = Ty::Scalar(crate::model::Scalar::String);
                if let Ty::Option(_) = ty { Ty::Option(text.into()) } else { text }
            }
            ("with", remote @ Ty::Adt(..)) => remote,
            _ => Ty::Unreadable(
                Diagnostic::error("unreadable-type", "this adapter writes the field in a form that is not known")
                    .at(origin)
                    .help("say what it is with `#[schemars(with = \"String\")]`, `#[crd(schema = ..)]` or `#[crd(schemaless)]`"),
            ),
        };
        Some(Description::Like(self.ty(&like, origin)))
    }

    /// What serde fills in, as it is written: `None` if it has no default, and null if that is left out.
    /// `whole` keeps the default of the struct for the next field.
    fn serde_default(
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

    fn set_default(&self, declared: &mut Field, field: &types::Field, default: Option<Result<Json, Diagnostic>>) {
        let Some(default) = default else { return };
        let key = entries(&field.attrs, "serde").unwrap_or_default().into_iter().find(|entry| entry.key == "default");
        let origin = key.map_or(declared.origin, |key| {
            key.expr().map_or_else(|_| self.origin(&key.ident), |value| self.origin(value))
        });
        declared.markers.constraints.origins.insert("default", origin);
        declared.missing = match default {
            Ok(Json::Null) => Missing::Unset,
            Ok(default) => Missing::Default(without_null_members(default)),
            Err(error) => {
                let error = if error.origin.is_known() {
                    error.related(origin, "it is needed for this default")
                } else {
                    error.at(origin)
                };
                self.report(error.help(
                    "write the value beside serde's: `#[crd(default = ..)]`, or `#[crd(default = null)]` for none",
                ));
                Missing::Unset
            }
        };
    }

    pub(super) fn warn_of_two_names(&self, names: &Names, origin: Origin) {
        if names.written != names.wire {
            let message =
                format!("serde reads `{}` but writes `{}`, which the server does not take", names.wire, names.written);
            let help = format!("use one name, or add `#[serde(alias = \"{}\")]`", names.written);
            self.report(Diagnostic::warning("two-wire-names", message).at(origin).help(help));
        }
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
