//! Finds the type that a function of `deserialize_with` reads or one of `serialize_with` writes, where its body makes
//! just one call to serde.

use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, ExprMethodCall, Local, Pat};

use super::values::Values;
use crate::input::rust::names::{Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{ItemKind, entry, last_name};
use crate::input::rust::types::{Scope, SerdeField, Ty, Types, primitive};

pub fn read_by(field: &SerdeField, values: Values<'_>) -> Option<Ty> {
    only_call(field, "deserialize_with", values)
}

pub fn written_by(field: &SerdeField, values: Values<'_>) -> Option<Ty> {
    only_call(field, "serialize_with", values)
}

fn only_call(field: &SerdeField, key: &str, Values { types, scope }: Values<'_>) -> Option<Ty> {
    let path: syn::ExprPath = entry(&field.attrs, "serde", key)?.code().ok()?;
    let def = match types.program.resolve(scope.module, &SimplePath::of(&path.path), Namespace::Values) {
        Ok(Resolved::Item(def)) if def.raw.kind == ItemKind::Fn => def,
        _ => return None,
    };
    let function = types.program.function(&def).ok()?;
    let parameters = function.sig.generics.type_params().map(|parameter| (parameter.ident.to_string(), Ty::Unknown));
    let mut calls = SerdeCalls { types, scope: Scope::of(def.module).with(parameters), found: Vec::new() };
    calls.visit_block(&function.block);
    calls.found.pop().filter(|_| calls.found.is_empty())
}

/// Collects the type of each call to serde. It is [`Ty::Unknown`] where the call does not name it.
struct SerdeCalls<'c> {
    types: &'c Types<'c>,
    scope: Scope,
    found: Vec<Ty>,
}

impl Visit<'_> for SerdeCalls<'_> {
    /// An item inside the function, such as a visitor, makes calls of its own.
    fn visit_item(&mut self, item: &syn::Item) {
        if !matches!(item, syn::Item::Use(_)) {
            self.found.push(Ty::Unknown);
        }
    }

    /// Reads `let text: String = Deserialize::deserialize(deserializer)?;`.
    fn visit_local(&mut self, local: &Local) {
        if let (Pat::Type(typed), Some(Expr::Try(tried))) = (&local.pat, local.init.as_ref().map(|init| &*init.expr))
            && matches!(&*tried.expr, Expr::Call(call) if deserialize_path(call).is_some())
        {
            self.found.push(self.types.resolve(&typed.ty, &self.scope));
        } else {
            visit::visit_local(self, local);
        }
    }

    /// Reads `String::deserialize(deserializer)`.
    fn visit_expr_call(&mut self, call: &ExprCall) {
        if let Some(syn::ExprPath { qself, path, .. }) = deserialize_path(call) {
            let segments = path.segments.iter().take(path.segments.len() - 1).cloned().collect();
            self.found.push(match qself {
                Some(qself) => self.types.resolve(&qself.ty, &self.scope),
                None if path.segments.len() == 1 => Ty::Unknown,
                None => self.types.resolve_path(&syn::Path { segments, ..path.clone() }, &self.scope),
            });
        }
        visit::visit_expr_call(self, call);
    }

    /// Reads `serializer.serialize_str(..)`.
    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        let method = call.method.to_string().replace("collect_", "serialize_");
        if method.contains("serialize") && method != "serialize_none" {
            self.found.push(method.strip_prefix("serialize_").and_then(primitive).unwrap_or(Ty::Unknown));
        }
        visit::visit_expr_method_call(self, call);
    }
}

fn deserialize_path(call: &ExprCall) -> Option<&syn::ExprPath> {
    match &*call.func {
        Expr::Path(path) if last_name(&path.path) == "deserialize" => Some(path),
        _ => None,
    }
}
