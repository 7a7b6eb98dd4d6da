//! Choosing the runtime's shapes for a type.

use crdsmith_schemas::{ListType, MapType};
use indexmap::IndexSet;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use serde_json::Value;

use super::Module;
use super::topology::Topology;
use crate::declared::{Body, Field, ItemId, Missing, Sequence, Shape, Style, Type, Wire};
use crate::diagnostics::Diagnostic;
use crate::model::Scalar;
use crate::relations::types::{self, held};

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
    pub(super) fn shapes(&mut self) -> TokenStream {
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

    /// A `Compare` for the value that `witness` refers to.
    pub(super) fn comparer(&mut self, ty: &Type, topology: &Topology, witness: &TokenStream) -> TokenStream {
        self.known_comparer(ty, topology).unwrap_or_else(|| quote!(opaque!(#witness)))
    }

    /// `None` if there is a part that we know nothing of.
    pub(super) fn known_comparer(&mut self, ty: &Type, outer: &Topology) -> Option<TokenStream> {
        let topology = Topology::of_type(ty).under(outer);
        let wrap = |shape: TokenStream, inner: TokenStream| quote!(#shape(#inner));
        Some(match held(ty) {
            Shape::Scalar(Scalar::Quantity | Scalar::StringQuantity) => quote!(Quantity),
            Shape::Scalar(Scalar::Timestamp) => quote!(Time),
            Shape::Scalar(_) => quote!(Plain),
            Shape::AnyValue | Shape::AnyObject => quote!(FreeForm),
            Shape::Option(inner) => wrap(quote!(Optional), self.known_comparer(inner, &topology)?),
            Shape::Pointer(_, inner) => wrap(quote!(Pointer), self.known_comparer(inner, &topology)?),
            Shape::Map { value, .. } => wrap(quote!(Map), self.known_comparer(value, &topology.element())?),
            Shape::Sequence(sequence, item) => {
                let inner = self.known_comparer(item, &topology.element())?;
                match self.keys(item, &topology) {
                    Some(keys) => quote!(Keyed(#keys, #inner)),
                    None if *sequence == Sequence::Set || topology.list_type == Some(ListType::Set) => {
                        quote!(Set(#inner))
                    }
                    None => quote!(List(#inner)),
                }
            }
            Shape::Item(id) => self.node(*id, &topology)?.into_token_stream(),
            Shape::Tuple(_) | Shape::Described(_) | Shape::Opaque => return None,
        })
    }

    /// A `Write` for a type.
    pub(super) fn writer(&mut self, ty: &Type, topology: &Topology) -> TokenStream {
        self.merging_writer(ty, topology).unwrap_or_else(|| quote!(Replace))
    }

    /// `None` where `clone_from` does all that is needed.
    fn merging_writer(&mut self, ty: &Type, outer: &Topology) -> Option<TokenStream> {
        let topology = Topology::of_type(ty).under(outer);
        let atomic = |shape: TokenStream| Some(if topology.is_atomic() { quote!(Atomic(#shape)) } else { shape });
        match held(ty) {
            Shape::Option(inner) => {
                let inner = self.writer(inner, &topology);
                Some(quote!(Optional(#inner)))
            }
            Shape::Pointer(_, inner) if !matches!(held(inner), Shape::Sequence(Sequence::OtherList, _)) => {
                self.merging_writer(inner, &topology).map(|inner| quote!(Pointer(#inner)))
            }
            Shape::Map { value, .. } => {
                let inner = self.writer(value, &topology.element());
                atomic(quote!(Map(#inner)))
            }
            Shape::AnyValue | Shape::AnyObject => atomic(quote!(FreeForm)),
            Shape::Item(id) => atomic(self.node(*id, &topology)?.into_token_stream()),
            Shape::Sequence(Sequence::Array(_), _) => None,
            Shape::Sequence(sequence, item) => self.list_writer(*sequence, item, &topology),
            _ => None,
        }
    }

    fn list_writer(&mut self, sequence: Sequence, item: &Type, topology: &Topology) -> Option<TokenStream> {
        if let Some(keys) = self.keys(item, topology) {
            let inner = self.writer(item, &topology.element());
            let keyed = quote!(Keyed(#keys, #inner));
            return Some(if sequence == Sequence::Vec { keyed } else { quote!(AsVec(#keyed)) });
        }
        match (topology.list_type, sequence) {
            (Some(ListType::Set), _) | (None, Sequence::Set) => {
                self.known_comparer(item, &topology.element()).map(|inner| quote!(Set(#inner)))
            }
            (_, Sequence::Vec) => self.merging_writer(item, &topology.element()).map(|inner| quote!(List(#inner))),
            _ => None,
        }
    }

    /// The wire names and defaults of the keys, if the list is a map list.
    fn keys(&self, item: &Type, topology: &Topology) -> Option<TokenStream> {
        if topology.list_type != Some(ListType::Map) || topology.list_keys.is_empty() {
            return None;
        }
        let fields = types::item_in(item).map_or(&[][..], |id| types::fields(&self.declarations[id]));
        let keys = topology.list_keys.iter().map(|key| {
            let field = (fields.iter().find(|field| types::rust_name(field) == key))
                .or_else(|| fields.iter().find(|field| types::wire_name(field) == Some(key)));
            let name = field.and_then(types::wire_name).unwrap_or(key);
            let default = match field.map(|field| &field.missing) {
                Some(Missing::Default(Value::String(text))) => text.clone(),
                Some(Missing::Default(value)) => value.to_string(),
                _ => String::new(),
            };
            quote!((#name, #default))
        });
        Some(quote!(&[#(#keys),*]))
    }
}

/// What the field and its parent say of the field's value.
pub fn topology_of(field: &Field, is_whole_parent: bool, parent: &Topology) -> Topology {
    let outer = match &field.wire {
        _ if is_whole_parent => parent.clone(),
        Wire::Named(name) => parent.property(name),
        _ => parent.properties(),
    };
    Topology::of_markers(&field.markers).under(&outer)
}
