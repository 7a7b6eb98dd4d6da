//! Compares and writes an enum variant by variant.

use proc_macro2::Ident;
use quote::quote;

use super::shapes::{Methods, Shapes};
use super::syntax::{any_fields, binding, pattern};
use crate::model::declared::{Item, ItemTopology, Style, Tagging, Topology, Variant};

pub(super) fn methods(
    shapes: &mut Shapes<'_>,
    item: &Item,
    name: &Ident,
    tagging: &Tagging,
    topology: &ItemTopology,
) -> Methods {
    let variants = item.variants();
    let (mut compare, mut write) = (Vec::new(), Vec::new());
    for (variant, topologies) in variants.iter().zip(&topology.fields) {
        let [old, new, target, source] = ["old", "new", "target", "source"].map(|side| pattern(name, variant, side));
        let fields = variant_methods(shapes, tagging, variant, topologies);
        let (compare_fields, write_fields) = (fields.compare, fields.write);
        compare.push(quote!((#old, #new) => { #compare_fields }));
        if !write_fields.is_empty() {
            write.push(quote!((#target, #source) => { #write_fields }));
        }
    }
    let replace = quote!(Replace.write(mode, target, source));
    if variants.len() > 1 {
        // No wildcard, so that a new variant stops stale code from compiling.
        let any = variants.iter().map(|variant| any_fields(name, variant));
        let is_string = write.is_empty() && *tagging == Tagging::External;
        let differ = if is_string || !item.implements("Serialize") {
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

fn variant_methods(shapes: &mut Shapes<'_>, tagging: &Tagging, variant: &Variant, topologies: &[Topology]) -> Methods {
    let is_whole = variant.fields.style == Style::Newtype;
    let mut methods = Methods::default();
    for (index, (field, topology)) in variant.fields.fields.iter().zip(topologies).enumerate() {
        let [old, new, target, source] = ["old", "new", "target", "source"].map(|side| binding(side, index));
        methods.compare.extend(shapes.compare_field(field, is_whole, topology, &old, &new));
        methods.write.extend(shapes.write_field(field, topology, &target, &source));
    }
    if let Some(property) = variant.payload_property(tagging).filter(|_| !methods.compare.is_empty()) {
        let fields = methods.compare;
        methods.compare = quote!(changes.inside(#property, |changes| { #fields }););
    }
    methods
}
