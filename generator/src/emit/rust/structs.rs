//! Comparing and writing field by field.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Module;
use super::names::tokens;
use super::nodes::Methods;
use super::shapes::topology_of;
use super::topology::Topology;
use crate::model::Count;
use crate::model::declared::{Field, Fields, Item, OneOf, Style, Wire};

impl Module<'_> {
    pub(super) fn struct_methods(
        &mut self,
        item: &Item,
        name: &Ident,
        fields: &Fields,
        topology: &Topology,
    ) -> Methods {
        let mut methods = Methods {
            compare: exhaustive(name, &fields.fields, &quote!(new)),
            write: item.one_ofs.iter().filter_map(|union| clear_old_member(union, &fields.fields)).collect(),
            ..Methods::default()
        };
        for field in &fields.fields {
            let member = tokens(&field.member);
            let is_whole = fields.style == Style::Newtype && field.wire != Wire::Skipped;
            let topology = topology_of(field, is_whole, topology);
            let (old, new) = (quote!(&old.#member), quote!(&new.#member));
            methods.compare.extend(self.compare_field(field, is_whole, &topology, &old, &new));
            methods.write.extend(self.write_field(
                field,
                &topology,
                &quote!(&mut target.#member),
                &quote!(&source.#member),
            ));
            if is_whole && let Some(shape) = self.known_comparer(&field.ty, &topology) {
                methods.more = quote! {
                    fn is_empty(&self, value: &#name) -> bool { #shape.is_empty(&value.#member) }
                    fn fingerprint(&self, value: &#name) -> String { #shape.fingerprint(&value.#member) }
                };
            }
        }
        methods
    }

    /// A statement. `is_whole` says that the field stands for its parent on the wire.
    pub(super) fn compare_field(
        &mut self,
        field: &Field,
        is_whole: bool,
        topology: &Topology,
        old: &TokenStream,
        new: &TokenStream,
    ) -> TokenStream {
        if field.wire == Wire::Skipped {
            return TokenStream::new();
        }
        let shape = self.comparer(&field.ty, topology, new);
        match field.wire_name().filter(|_| !is_whole) {
            Some(name) => quote!(changes.field(#name, #shape, #old, #new);),
            None => quote!(#shape.compare(changes, #old, #new);),
        }
    }

    pub(super) fn write_field(
        &mut self,
        field: &Field,
        topology: &Topology,
        target: &TokenStream,
        source: &TokenStream,
    ) -> TokenStream {
        let shape = if field.wire == Wire::Skipped { quote!(Unseen) } else { self.writer(&field.ty, topology) };
        quote!(#shape.write(mode, #target, #source);)
    }
}

/// A statement that stops compiling when the struct gains a field, so that stale code cannot miss one.
pub fn exhaustive(name: &Ident, fields: &[Field], value: &TokenStream) -> TokenStream {
    let members = fields.iter().map(|field| tokens(&field.member));
    quote!(let #name { #(#members: _),* } = #value;)
}

/// When an override sets a member of a union, the members that it leaves unset go.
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
