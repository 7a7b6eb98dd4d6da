//! Writes tests that a value comes back whole from the other version. They run with the tests of the user's crate.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::names::TypeNames;
use super::sample::{Sampler, Wanted};
use super::syntax::{json_literal, tokens};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{
    Carry, Conversion, Declarations, Field, FieldId, ItemId, Links, Missing, unaccounted, wire_path,
};

pub(super) fn module(
    names: &mut TypeNames<'_>,
    conversions: &[&Conversion],
    diagnostics: &Diagnostics,
) -> Option<TokenStream> {
    let of_types = conversions.iter().filter(|conversion| conversion.kinds.is_none());
    let tests: TokenStream = of_types.filter_map(|conversion| tests(names, conversion, diagnostics)).collect();
    let runtime = names.runtime();
    (!tests.is_empty()).then(|| {
        quote! {
            #[cfg(test)]
            mod round_trips {
                use #runtime::ConvertsFrom;
                use super::*;
                #tests
            }
        }
    })
}

fn tests(names: &mut TypeNames<'_>, conversion: &Conversion, diagnostics: &Diagnostics) -> Option<TokenStream> {
    let Links::Fields(links) = &conversion.links else { return None };
    let (old, new) = (names.name(conversion.old)?, names.name(conversion.new)?);
    // A nested conversion has tests of its own, and may drop fields.
    let carried = links.iter().filter(|link| link.carry == Carry::Same);
    let (old_fields, new_fields): (Vec<_>, Vec<_>) = carried.map(|link| (link.old.clone(), vec![link.new])).unzip();
    let converts = quote!(<#new as ConvertsFrom<#old>>);
    let directions = [
        (&old, &new, conversion.old, quote!(convert_from), old_fields),
        (&new, &old, conversion.new, quote!(convert_back), new_fields),
    ];
    let mut tests = TokenStream::new();
    for (from, to, id, method, carried) in directions {
        let name = format_ident!("{}", format!("{from}SurvivesAs{to}").to_snake_case());
        match sample(names.declarations(), conversion, id, &carried) {
            Ok((sample, may_be_lost)) => tests.extend(quote! {
                #[test]
                fn #name() {
                    let sample: #from = decoded(#sample);
                    #converts::#method(&sample).assert_dropped_only(&[#(#may_be_lost),*]);
                }
            }),
            Err(warning) => diagnostics.push(warning),
        }
    }
    Some(tests)
}

/// Returns a value that sets all the fields that must survive, and the paths of the other fields that it has to set.
fn sample(
    declarations: &Declarations,
    conversion: &Conversion,
    id: ItemId,
    carried: &[Vec<FieldId>],
) -> Result<(TokenStream, Vec<String>), Diagnostic> {
    let item = &declarations[id];
    let mut kept: Vec<_> = carried.iter().map(|chain| declarations.fields(chain)).collect();
    if conversion.functions.is_some() {
        // An example is the one value that a hand-written function is known to understand.
        for (field_id, field) in declarations.serialized_fields(id) {
            if field.markers.constraints.example.is_some() && conversion.left_to_functions.contains(&field_id) {
                kept.push(vec![field]);
            }
        }
    }
    let wanted = Wanted::Along(kept.iter().map(Vec::as_slice).collect());
    let sample = Sampler::new(declarations).item(item, &wanted).ok_or_else(|| {
        let message = format!("no value of `{}` is known, so its conversion gets no round-trip test", item.name);
        let help = "put `#[crd(example = ..)]` on its required fields that have hand-written schemas";
        Diagnostic::of(Code::NoRoundTripTest, message).at(conversion.origin).help(help)
    })?;
    let others = unaccounted(declarations, item, &[], &kept.iter().collect::<Vec<_>>());
    let is_set = |chain: &&Vec<&Field>| chain.last().is_some_and(|field| !matches!(field.missing, Missing::Unset));
    let may_be_lost = others.iter().filter(is_set).map(|chain| wire_path(chain).into()).collect();
    Ok((tokens(&json_literal(&format!("{sample:#}"))), may_be_lost))
}
