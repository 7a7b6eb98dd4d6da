//! Comparing and writing variant by variant.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Module;
use super::names::tokens;
use super::nodes::Methods;
use super::shapes::topology_of;
use super::topology::Topology;
use crate::model::declared::{Item, Style, Tagging, Variant};

impl Module<'_> {
    pub(super) fn enum_methods(
        &mut self,
        item: &Item,
        name: &Ident,
        tagging: &Tagging,
        variants: &[Variant],
        topology: &Topology,
    ) -> Methods {
        let (mut compare, mut write) = (Vec::new(), Vec::new());
        for variant in variants {
            let [old, new, target, source] =
                ["old", "new", "target", "source"].map(|side| pattern(name, variant, side));
            let fields = self.variant_methods(tagging, variant, topology);
            let (compare_fields, write_fields) = (fields.compare, fields.write);
            compare.push(quote!((#old, #new) => { #compare_fields }));
            write.extend((!write_fields.is_empty()).then(|| quote!((#target, #source) => { #write_fields })));
        }
        let replace = quote!(Replace.write(mode, target, source));
        if variants.len() > 1 {
            // No wildcard, so that a new variant stops stale code from compiling.
            let any = variants.iter().map(|variant| any_fields(name, variant));
            let is_a_word = write.is_empty() && *tagging == Tagging::External;
            let differ = if is_a_word || !item.implements("Serialize") {
                quote!(changes.record())
            } else {
                quote!(FreeForm.compare(changes, old, new))
            };
            compare.push(quote!((#(#any)|*, _) => #differ,));
        }
        let write = match write.as_slice() {
            [] => quote!(#replace;),
            [only] if variants.len() == 1 => quote!(match (target, source) { #only }),
            arms => quote!(match (target, source) { #(#arms)* (target, source) => #replace, }),
        };
        let compare = if variants.is_empty() { quote!() } else { quote!(match (old, new) { #(#compare)* }) };
        Methods { compare, write, ..Methods::default() }
    }

    fn variant_methods(&mut self, tagging: &Tagging, variant: &Variant, topology: &Topology) -> Methods {
        let property = match tagging {
            Tagging::External if !variant.untagged => variant.wire.as_ref(),
            Tagging::Adjacent { content, .. } if !variant.untagged => Some(content),
            _ => None,
        };
        let topology = property.map_or_else(|| topology.properties(), |name| topology.property(name));
        let is_whole = variant.fields.style == Style::Newtype;
        let mut methods = Methods::default();
        for (index, field) in variant.fields.fields.iter().enumerate() {
            let topology = topology_of(field, is_whole, &topology);
            let [old, new, target, source] = ["old", "new", "target", "source"].map(|side| binding(side, index));
            methods.compare.extend(self.compare_field(field, is_whole, &topology, &old, &new));
            methods.write.extend(self.write_field(field, &topology, &target, &source));
        }
        if let Some(property) = property.filter(|_| !methods.compare.is_empty()) {
            let fields = methods.compare;
            methods.compare = quote!(changes.inside(#property, |changes| { #fields }););
        }
        methods
    }
}

/// What [`pattern`] calls a field. A number cannot collide with any name of the user's.
pub fn binding(side: &str, index: usize) -> TokenStream {
    format_ident!("{side}_{index}").into_token_stream()
}

pub fn pattern(name: &Ident, variant: &Variant, side: &str) -> TokenStream {
    construct(name, variant, (0..variant.fields.fields.len()).map(|index| binding(side, index)))
}

pub fn any_fields(name: &Ident, variant: &Variant) -> TokenStream {
    let ident = tokens(&variant.ident);
    match variant.fields.style {
        Style::Unit => quote!(#name::#ident),
        _ => quote!(#name::#ident { .. }),
    }
}

/// The variant as a pattern or an expression, with one part for each field.
pub fn construct(name: &Ident, variant: &Variant, parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (ident, fields) = (tokens(&variant.ident), &variant.fields);
    let members = fields.fields.iter().map(|field| tokens(&field.member));
    match fields.style {
        _ if fields.fields.first().is_some_and(|field| field.member == "0") => quote!(#name::#ident(#(#parts),*)),
        Style::Unit => quote!(#name::#ident),
        _ => quote!(#name::#ident { #(#members: #parts),* }),
    }
}
