//! Writes tests that a value comes back whole from the other version. They run with the tests of the user's crate.

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::TypeNames;
use super::sample::{Sampler, Wanted};
use super::syntax::{json_literal, tokens};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::FieldPath;
use crate::model::declared::{
    Carry, Conversion, Declarations, Direction, Field, FieldId, FieldLink, ItemId, Links, Missing, Style, VariantLink,
    unaccounted, wire_path,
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
    match &conversion.links {
        Links::Fields(links) => struct_tests(names, conversion, links, diagnostics),
        Links::Variants(links) => enum_tests(names, conversion, links, diagnostics),
    }
}

fn test_name(from: &Ident, to: &Ident) -> Ident {
    format_ident!("{}", format!("{from}SurvivesAs{to}").to_snake_case())
}

/// Writes a test for each direction, with a value of each variant that both enums have.
fn enum_tests(
    names: &mut TypeNames<'_>,
    conversion: &Conversion,
    links: &[VariantLink],
    diagnostics: &Diagnostics,
) -> Option<TokenStream> {
    let (declarations, old, new) = (names.declarations(), names.name(conversion.old)?, names.name(conversion.new)?);
    let mut tests = TokenStream::new();
    for (direction, method) in [(Direction::Up, quote!(convert_from)), (Direction::Down, quote!(convert_back))] {
        let ([from, to], [id, _]) = (direction.order([&old, &new]), direction.order([conversion.old, conversion.new]));
        let (item, mut checks) = (&declarations[id], TokenStream::new());
        for link in links {
            let variant = &item.variants()[direction.order([link.old, link.new])[0]];
            if variant.wire.is_none() || variant.other {
                continue;
            }
            let sample = Sampler::new(declarations).variant(item.tagging()?, variant, &Wanted::All);
            let Some(sample) = sample.filter(|_| !item.has_serde_stand_in()) else {
                diagnostics.push(no_sample(conversion, &format!("{}::{}", item.name, variant.ident)));
                continue;
            };
            let sample = tokens(&json_literal(&sample.to_string()));
            let may_be_lost = converted_paths(declarations, conversion, link, direction);
            checks.extend(quote! {
                let sample: #from = decoded(#sample);
                <#new as ConvertsFrom<#old>>::#method(&sample).assert_dropped_only(&[#(#may_be_lost),*]);
            });
        }
        let name = test_name(from, to);
        tests.extend((!checks.is_empty()).then(|| quote!(#[test] fn #name() { #checks })));
    }
    Some(tests)
}

/// Lists the paths of a variant's fields that have conversions of their own. Those have tests, and may drop fields.
fn converted_paths(
    declarations: &Declarations,
    conversion: &Conversion,
    link: &VariantLink,
    direction: Direction,
) -> Vec<String> {
    let path = |(ids, _): ([FieldId; 2], _)| {
        let [id, _] = direction.order(ids);
        let (item, root) = (&declarations[id.item], FieldPath::default());
        let variant = &item.variants()[id.variant];
        let content = item.tagging().and_then(|tagging| variant.payload_property(tagging));
        let field = declarations[id].wire_name().filter(|_| variant.fields.style == Style::Named);
        content.into_iter().chain(field).fold(root, |path, name| path.field(name)).into()
    };
    link.fields(declarations, conversion).into_iter().filter(|(_, carry)| **carry != Carry::Same).map(path).collect()
}

fn no_sample(conversion: &Conversion, name: &str) -> Diagnostic {
    let message = format!("no value of `{name}` is known, so its conversion gets no round-trip test");
    let help = "put `#[crd(example = ..)]` on its required fields that have hand-written schemas";
    Diagnostic::of(Code::NoRoundTripTest, message).at(conversion.origin).help(help)
}

fn struct_tests(
    names: &mut TypeNames<'_>,
    conversion: &Conversion,
    links: &[FieldLink],
    diagnostics: &Diagnostics,
) -> Option<TokenStream> {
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
        let name = test_name(from, to);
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
    let sample = Sampler::new(declarations).item(item, &wanted).ok_or_else(|| no_sample(conversion, &item.name))?;
    let others = unaccounted(declarations, item, &[], &kept.iter().collect::<Vec<_>>());
    let is_set = |chain: &&Vec<&Field>| chain.last().is_some_and(|field| !matches!(field.missing, Missing::Unset));
    let may_be_lost = others.iter().filter(is_set).map(|chain| wire_path(chain).into()).collect();
    Ok((tokens(&json_literal(&format!("{sample:#}"))), may_be_lost))
}
