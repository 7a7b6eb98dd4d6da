//! Compares and writes a struct field by field.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::shapes::{Methods, Shapes};
use super::syntax::{exhaustive, tokens};
use crate::model::Count;
use crate::model::declared::{Field, Fields, Item, OneOf, Style, Topology, Wire};

/// `topologies` has one entry for each field.
pub(super) fn methods(
    shapes: &mut Shapes<'_>,
    item: &Item,
    name: &Ident,
    fields: &Fields,
    topologies: &[Topology],
) -> Methods {
    let mut methods = Methods {
        compare: exhaustive(name, &fields.fields, &quote!(new)),
        write: item.one_ofs.iter().filter_map(|union| clear_old_member(union, &fields.fields)).collect(),
        ..Methods::default()
    };
    for (field, topology) in fields.fields.iter().zip(topologies) {
        let member = tokens(&field.member);
        let is_whole = fields.style == Style::Newtype && field.wire != Wire::Skipped;
        let (old, new) = (quote!(&old.#member), quote!(&new.#member));
        let (target, source) = (quote!(&mut target.#member), quote!(&source.#member));
        methods.compare.extend(shapes.compare_field(field, is_whole, topology, &old, &new));
        methods.write.extend(shapes.write_field(field, topology, &target, &source));
        if is_whole && let Some(shape) = shapes.known_comparer(&field.ty, topology) {
            methods.more = quote! {
                fn is_empty(&self, value: &#name) -> bool { #shape.is_empty(&value.#member) }
                fn fingerprint(&self, value: &#name) -> String { #shape.fingerprint(&value.#member) }
            };
        }
    }
    methods
}

/// When an override sets a member of a union, the members that it leaves unset are cleared.
fn clear_old_member(union: &OneOf, fields: &[Field]) -> Option<TokenStream> {
    let is_member = |field: &&Field| union.fields.iter().any(|name| name.text == field.rust_name());
    let members = fields.iter().filter(is_member).filter(|field| field.ty.optional().is_some());
    let members: Vec<_> = members.map(|field| tokens(&field.member)).collect();
    (union.count != Count::AtLeastOne && members.len() > 1).then(|| {
        quote! {
            if #(source.#members.is_some())||* {
                #(target.#members.take_if(|_| source.#members.is_none());)*
            }
        }
    })
}
