//! `#[schemars]`, in the forms of 1 and of 0.8, and `#[x_kube]`.

use crdsmith_schemas::Origin;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use serde_json::{Value as Json, json};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitStr, Token};

use super::Declarer;
use super::markers::Notes;
use super::validators;
use crate::diagnostics::{Diagnostic, Level};
use crate::input::rust::eval::{Evaluation, Value};
use crate::input::rust::syntax::{Entry, EntryValue, entries};
use crate::input::rust::types::{SHARED_KEYS, Scope, Ty};
use crate::model::declared::{Description, Shape, Type};

const OWN_KEYS: [&str; 7] = ["with", "schema_with", "title", "description", "example", "extend", "transform"];
/// They change nothing in a CRD.
const IDLE_KEYS: [&str; 5] = ["crate", "inline", "deprecated", "serialize_with", "_unstable_ref_variants"];

impl Declarer<'_> {
    pub(super) fn read_schemars(&mut self, attrs: &[Attribute], ty: &Ty, scope: &Scope, notes: &mut Notes) {
        let of_schemars = self.or_report(self.syntax(entries(attrs, "schemars"))).unwrap_or_default();
        let mut on_the_wire = ty.clone();
        for entry in of_schemars.iter().filter(|entry| !matches!(entry.value, EntryValue::Unset)) {
            let applied = self.schemars_entry(entry, &mut on_the_wire, scope, notes);
            self.or_report(applied);
        }
        self.read_validators(attrs, &of_schemars, &on_the_wire, scope, notes);
        // kube 0.98 and 0.99 had `cel_validate(rule = ..)`.
        for name in ["x_kube", "cel_validate"] {
            for entry in self.or_report(self.syntax(entries(attrs, name))).unwrap_or_default() {
                self.or_report(self.kube_entry(&entry, scope, notes));
            }
        }
    }

    fn schemars_entry(
        &mut self,
        entry: &Entry,
        on_the_wire: &mut Ty,
        scope: &Scope,
        notes: &mut Notes,
    ) -> Result<(), Diagnostic> {
        let origin = self.place_of_value(entry);
        match entry.key.as_str() {
            "with" | "schema_with" if notes.wire.is_some() => {}
            "with" => {
                *on_the_wire = self.types.resolve(&self.syntax(entry.code())?, scope);
                notes.wire = Some(Description::Like(self.ty(on_the_wire, origin)));
            }
            "schema_with" => {
                let function: Expr = self.syntax(entry.code())?;
                notes.wire = Some(Description::Like(Type { shape: Shape::Opaque, origin }));
                notes.wire =
                    Some(self.schema_function(origin, |it, generator| it.call_expr(&function, generator, scope))?);
            }
            "description" => notes.docs = self.text(self.syntax(entry.expr())?, scope)?,
            "title" => {
                let title = self.text(self.syntax(entry.expr())?, scope)?;
                self.set_keyword(&mut notes.markers, "title", title.into(), origin)?;
            }
            "example" if notes.markers.constraints.example.is_some() => {}
            "example" => match self.example(entry, scope) {
                Ok(example) => self.set_keyword(&mut notes.markers, "example", example, origin)?,
                Err(error) => {
                    let help = "the example is left out; give it as `#[crd(example = ..)]`";
                    self.report(error.level(Level::Warning).help(help));
                }
            },
            "extend" => {
                for (key, value) in self.syntax(entry.list_with(extension))? {
                    self.extend(notes, key, self.json(&value, scope)?)?;
                }
            }
            "transform" => self.transform(self.syntax(entry.expr())?, origin, scope, notes)?,
            key if [&SHARED_KEYS[..], &IDLE_KEYS, &validators::KEYS].concat().contains(&key) => {}
            key => {
                let error = Diagnostic::error("unknown-attribute", format!("unknown key `{key}` in `#[schemars]`"));
                return Err(error
                    .at(self.origin(&entry.ident))
                    .suggest(key, [&OWN_KEYS[..], &SHARED_KEYS, &validators::KEYS].concat()));
            }
        }
        Ok(())
    }

    fn transform(&self, transform: &Expr, origin: Origin, scope: &Scope, notes: &mut Notes) -> Result<(), Diagnostic> {
        let (mut evaluation, schema) = (Evaluation::new(self.types), Evaluation::open_schema());
        let added =
            evaluation.transform(transform, &schema, scope).and_then(|()| evaluation.serialize(schema, &Ty::Unknown));
        let added = added.map_err(|error| {
            let help = "say what it adds with `#[crd(..)]` markers in its place";
            error.related(origin, "it is needed for this transform").help(help)
        })?;
        if let Json::Object(keywords) = added { self.lay_over(notes, keywords, origin) } else { Ok(()) }
    }

    fn extend(&self, notes: &mut Notes, key: LitStr, value: Json) -> Result<(), Diagnostic> {
        match (key.value(), value) {
            // OpenAPI's form, which makes a bound that is written beside it exclusive.
            (keyword, Json::Bool(exclusive)) if keyword.starts_with("exclusive") => {
                let keywords = json!({ keyword: exclusive });
                notes.markers.constraints.junctors.push(self.decode_schema(keywords, self.origin(&key))?);
                Ok(())
            }
            member => self.lay_over(notes, serde_json::Map::from_iter([member]), self.origin(&key)),
        }
    }

    /// In schemars 0.8, a string is the path of a function.
    fn example(&self, entry: &Entry, scope: &Scope) -> Result<Json, Diagnostic> {
        let mut evaluation = Evaluation::new(self.types);
        let function = entry.code::<syn::ExprPath>().ok().filter(|_| entry.string().is_ok());
        match function.and_then(|path| evaluation.value(&Expr::Path(path), scope).ok()) {
            Some(Value::Function(_)) => {
                let example = evaluation.call_expr(&self.syntax(entry.code())?, Vec::new(), scope)?;
                evaluation.serialize(example, &Ty::Unknown)
            }
            _ => self.value(self.syntax(entry.expr())?, scope),
        }
    }

    fn kube_entry(&self, entry: &Entry, scope: &Scope, notes: &mut Notes) -> Result<(), Diagnostic> {
        let evaluate = |expr: &Expr| Evaluation::new(self.types).kube_keywords(expr, scope);
        match entry.key.as_str() {
            "validation" | "rule" => {
                let expr = self.syntax(entry.expr())?;
                self.set_keyword(
                    &mut notes.markers,
                    "x-kubernetes-validations",
                    json!([evaluate(expr)?]),
                    self.origin(expr),
                )
            }
            "merge_strategy" => {
                let expr = self.syntax(entry.code())?;
                let Json::Object(keywords) = evaluate(&expr)? else { return Ok(()) };
                self.lay_over(notes, keywords, self.origin(&expr))
            }
            "crates" | "cel" => Ok(()),
            key => Err(Diagnostic::error("unknown-attribute", format!("unknown key `{key}` in `#[x_kube]`"))
                .at(self.origin(&entry.ident))
                .suggest(key, ["validation", "merge_strategy", "crates"])),
        }
    }
}

/// `"key" = json`.
fn extension(input: ParseStream<'_>) -> syn::Result<(LitStr, TokenStream)> {
    let (key, _): (LitStr, Token![=]) = (input.parse()?, input.parse()?);
    let ahead = input.fork();
    if ahead.parse::<TokenTree>().is_ok() && (ahead.is_empty() || ahead.peek(Token![,])) {
        return Ok((key, input.parse::<TokenTree>()?.into()));
    }
    let value: Expr = input.parse()?;
    Ok((key, quote!(#value)))
}
