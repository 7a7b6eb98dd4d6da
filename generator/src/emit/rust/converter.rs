//! Writes `converter()`: the plan of each conversion between two versions of a kind, and the Rust that it refers to.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Value, json};

use super::crds::EmbeddedCrds;
use super::names::TypeNames;
use super::sample::{Sampler, Wanted};
use super::syntax::{json_literal, tokens};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{ItemId, KindPlan};

/// A longer part of a plan is broken into lines.
const MAX_LINE: usize = 100;

pub(super) fn function(
    names: &mut TypeNames<'_>,
    plans: &[KindPlan],
    crds: &EmbeddedCrds<'_>,
    diagnostics: &Diagnostics,
) -> Option<TokenStream> {
    let (declarations, runtime) = (names.declarations(), names.runtime());
    let (mut calls, mut described) = (Vec::new(), HashSet::new());
    for plan in plans {
        let [old_kind, new_kind] = plan.versions.map(|index| &declarations.kinds[index]);
        if !names.is_local(new_kind.root) {
            continue;
        }
        let (Some(old), Some(new)) = (names.name(old_kind.root), names.name(new_kind.root)) else { continue };
        let (kind, from, to) =
            (&new_kind.resource.names.kind, old_kind.resource.api_version(), new_kind.resource.api_version());
        let (json, code) = (literal(&json!(plan.plan)), registrations(names, plan, diagnostics));
        calls.push(quote! {
            .with(#runtime::conversion::KindConversion::new(#kind, #from, #to, decoded(#json)).of_types::<#old, #new>() #code)
        });
        if crds.name_of(&new).is_some_and(|crd| described.insert(crd)) {
            calls.push(quote!(.described_by(<#new as #runtime::ExactCrd>::CRD)));
        }
    }
    (!calls.is_empty()).then(|| {
        quote! {
            /// Converts this crate's kinds between their versions, and answers a `ConversionReview`.
            pub fn converter() -> #runtime::Converter { #runtime::Converter::default() #(#calls)* }
        }
    })
}

/// Writes the calls that give a plan its functions and defaults.
fn registrations(names: &mut TypeNames<'_>, plan: &KindPlan, diagnostics: &Diagnostics) -> TokenStream {
    let declarations = names.declarations();
    let mut name = |id: ItemId| {
        let name = names.name(id);
        if name.is_none() {
            let message = format!("the converter needs `{}`, and generated code cannot name it", declarations[id].name);
            let error = Diagnostic::of(Code::HiddenFields, message).at(plan.origin);
            diagnostics
                .push(error.related(declarations[id].origin, "it is declared here").help(names.help_to_expose(id)));
        }
        name
    };
    let mut calls = TokenStream::new();
    for (index, types) in &plan.code {
        let [Some(old), Some(new)] = types.map(&mut name) else { continue };
        let samples = types.map(|id| Sampler::new(declarations).item(&declarations[id], &Wanted::Along(Vec::new())));
        let (index, samples) = (proc_macro2::Literal::usize_unsuffixed(*index), literal(&json!(samples)));
        calls.extend(quote!(.with_code::<#old, #new>(#index, decoded(#samples))));
    }
    calls.extend(plan.defaults.iter().filter_map(|id| name(*id)).map(|ty| quote!(.with_default::<#ty>())));
    calls
}

fn literal(value: &Value) -> TokenStream {
    tokens(&json_literal(&lay_out(value, "")))
}

/// Writes JSON with each short part on one line.
fn lay_out(value: &Value, indent: &str) -> String {
    let (compact, inner) = (value.to_string(), format!("{indent}  "));
    let (open, lines, close): (_, Vec<_>, _) = match value {
        _ if compact.len() <= MAX_LINE => return compact,
        Value::Array(items) => ('[', items.iter().map(|item| lay_out(item, &inner)).collect(), ']'),
        Value::Object(members) => (
            '{',
            members.iter().map(|(name, member)| format!("{}: {}", json!(name), lay_out(member, &inner))).collect(),
            '}',
        ),
        _ => return compact,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!(",\n{inner}")))
}
