//! Writes the `ApiType` impls of a crate's types, and `Compare` and `Write` for every type that they hold.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::shapes::{ItemShape, Methods, Shapes};
use super::{enums, structs};
use crate::model::declared::{Body, ItemId, ItemTopology, Topologies};

pub(super) fn api_types(shapes: &mut Shapes<'_>) -> TokenStream {
    let (declarations, runtime) = (shapes.names.declarations(), shapes.names.runtime());
    let roots: HashSet<_> = declarations.kinds.iter().map(|kind| kind.root).collect();
    let can_be_copied = |id: &ItemId| roots.contains(id) || declarations[*id].implements("Clone");
    let mut implemented = HashSet::new();
    let mut impls = TokenStream::new();
    for id in declarations.ids().filter(can_be_copied) {
        if shapes.names.is_local(id)
            && let Some(shape) = shapes.of_item(id, None)
            && let Some(name) = shapes.names.name(id).filter(|name| implemented.insert(name.clone()))
        {
            impls.extend(quote!(impl #runtime::ApiType for #name { type Shape = #shape; }));
        }
    }
    impls
}

/// Writes the impls of every queued item, and of the items that those hold.
pub(super) fn compare_and_write(shapes: &mut Shapes<'_>, topologies: &Topologies) -> TokenStream {
    let mut impls = TokenStream::new();
    let mut index = 0;
    while let Some(ItemShape { item, name, variation, shape }) = shapes.queued(index) {
        let topology = topologies.of(item, variation);
        let Methods { compare, write, more } = methods(shapes, item, &name, topology);
        let declaration = variation.map(|_| quote!(struct #shape;));
        let replace_whole = topology.is_atomic.then(|| quote!(let mode = Mode::Copy;));
        impls.extend(quote! {
            #declaration
            impl Compare<#name> for #shape {
                fn compare(&self, changes: &mut Changes, old: &#name, new: &#name) { #compare }
                #more
            }
            impl Write<#name> for #shape {
                fn write(&self, mode: Mode, target: &mut #name, source: &#name) { #replace_whole #write }
            }
        });
        index += 1;
    }
    impls
}

fn methods(shapes: &mut Shapes<'_>, id: ItemId, name: &Ident, topology: &ItemTopology) -> Methods {
    let item = &shapes.names.declarations()[id];
    match &item.body {
        _ if item.has_serde_stand_in() || !shapes.names.sees_fields_of(id) => {
            if item.wire_as.is_none() {
                shapes.warn_of_opaque(id);
            }
            let compare = quote!(opaque!(new).compare(changes, old, new););
            Methods { compare, write: quote!(Replace.write(mode, target, source);), ..Methods::default() }
        }
        Body::Struct(fields) => structs::methods(shapes, item, name, fields, &topology.fields[0]),
        Body::Enum { tagging, .. } => enums::methods(shapes, item, name, tagging, topology),
    }
}
