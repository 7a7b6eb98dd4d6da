//! The `Compare` and `Write` impls of each struct and enum that the module leads to.

use crdsmith_schemas::MapType;
use indexmap::IndexSet;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Module;
use super::topology::Topology;
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Body, ItemId, Shape, Style};

/// The structs and enums that need code. One type needs it twice if a marker changes the topology inside it.
#[derive(Default)]
pub struct Nodes {
    known: IndexSet<(Ident, Topology)>,
    /// For each of `known`: its item, and the unit struct that its impls are on.
    details: Vec<(ItemId, Ident)>,
}

/// The bodies of `Compare::compare` and `Write::write` for one type, and other methods of `Compare`.
#[derive(Default)]
pub struct Methods {
    pub compare: TokenStream,
    pub write: TokenStream,
    pub more: TokenStream,
}

impl Module<'_> {
    /// The shape of an item that the crate can name, with what `outer` changes in it.
    pub(super) fn node(&mut self, id: ItemId, outer: &Topology) -> Option<Ident> {
        let item = &self.declarations[id];
        let Some(name) = self.name(id) else {
            self.warn_of_opaque(id);
            return None;
        };
        let is_newtype = matches!(&item.body, Body::Struct(body) if body.style == Style::Newtype);
        let mut changes = if is_newtype { outer.clone() } else { outer.properties() };
        // `Atomic` at the place of use does the opposite without new code.
        let is_atomic = Topology::of_markers(&item.markers).is_atomic();
        changes.map_type = outer.map_type.filter(|it| *it == MapType::Granular && (is_atomic || is_newtype));
        let is_plain = changes == Topology::default();
        let (index, is_new) = self.nodes.known.insert_full((name.clone(), changes));
        if is_new {
            let varied = [format!("Varied{name}")];
            let shape = if is_plain { quote::format_ident!("Types") } else { self.names.fresh(varied, "Varied") };
            self.nodes.details.push((id, shape));
        }
        Some(self.nodes.details[index].1.clone())
    }

    fn warn_of_opaque(&self, id: ItemId) {
        let item = &self.declarations[id];
        let message = format!("generated Rust cannot see inside `{}`, so it compares and replaces it whole", item.name);
        self.diagnostics.push(self.hidden(id, Diagnostic::warning("opaque-type", message).at(item.origin)));
    }

    /// The impls of every node, and of those that they lead to.
    pub(super) fn node_impls(&mut self) -> TokenStream {
        let mut impls = TokenStream::new();
        let mut index = 0;
        while let Some((name, outer)) = self.nodes.known.get_index(index).cloned() {
            let (id, shape) = self.nodes.details[index].clone();
            let item = &self.declarations[id];
            let written = item.wire_as.as_ref().map(Topology::of_type).unwrap_or_default();
            let topology = written.under(&Topology::of_markers(&item.markers)).under(&outer);
            let Methods { compare, write, more } = self.methods(id, &name, &topology);
            let declaration = (shape != "Types").then(|| quote!(struct #shape;));
            let whole = topology.is_atomic().then(|| quote!(let mode = Mode::Copy;));
            impls.extend(quote! {
                #declaration
                impl Compare<#name> for #shape {
                    fn compare(&self, changes: &mut Changes, old: &#name, new: &#name) { #compare }
                    #more
                }
                impl Write<#name> for #shape {
                    fn write(&self, mode: Mode, target: &mut #name, source: &#name) { #whole #write }
                }
            });
            index += 1;
        }
        impls
    }

    fn methods(&mut self, id: ItemId, name: &Ident, topology: &Topology) -> Methods {
        let item = &self.declarations[id];
        // Under `from` or `into`, the fields are not what is on the wire.
        let has_stand_in = item.wire_as.as_ref().is_some_and(|ty| !matches!(ty.shape, Shape::Described(_)));
        match &item.body {
            _ if has_stand_in || !self.sees_fields_of(id) => {
                if item.wire_as.is_none() {
                    self.warn_of_opaque(id);
                }
                let compare = quote!(opaque!(new).compare(changes, old, new););
                Methods { compare, write: quote!(Replace.write(mode, target, source);), ..Methods::default() }
            }
            Body::Struct(fields) => self.struct_methods(item, name, fields, topology),
            Body::Enum { tagging, variants } => self.enum_methods(item, name, tagging, variants, topology),
        }
    }
}
