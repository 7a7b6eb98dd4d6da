//! Choosing the runtime's shapes for a type.

use crdsmith_schemas::ListType;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_json::Value;

use super::Module;
use super::topology::Topology;
use crate::model::Scalar;
use crate::model::declared::{Field, Missing, Sequence, Shape, Type, Wire};

impl Module<'_> {
    /// A `Compare` for the value that `witness` refers to.
    pub(super) fn comparer(&mut self, ty: &Type, topology: &Topology, witness: &TokenStream) -> TokenStream {
        self.known_comparer(ty, topology).unwrap_or_else(|| quote!(opaque!(#witness)))
    }

    /// `None` if there is a part that we know nothing of.
    pub(super) fn known_comparer(&mut self, ty: &Type, outer: &Topology) -> Option<TokenStream> {
        let topology = Topology::of_type(ty).under(outer);
        let wrap = |shape: TokenStream, inner: TokenStream| quote!(#shape(#inner));
        Some(match ty.held() {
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
        match ty.held() {
            Shape::Option(inner) => {
                let inner = self.writer(inner, &topology);
                Some(quote!(Optional(#inner)))
            }
            Shape::Pointer(_, inner) if !matches!(inner.held(), Shape::Sequence(Sequence::OtherList, _)) => {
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
        let fields = item.item_inside().map_or(&[][..], |id| self.declarations[id].struct_fields());
        let keys = topology.list_keys.iter().map(|key| {
            let field = (fields.iter().find(|field| field.rust_name() == key))
                .or_else(|| fields.iter().find(|field| field.wire_name() == Some(key)));
            let name = field.and_then(Field::wire_name).unwrap_or(key);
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
