//! Chooses the runtime's shapes for a type, and queues the structs and enums that need impls for them.

use crdsmith_schemas::ListType;
use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::names::TypeNames;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Scalar;
use crate::model::declared::{Field, ItemId, ListKey, Sequence, Shape, Topology, Type, VariationId, Wire};

pub(super) struct Shapes<'a> {
    pub names: TypeNames<'a>,
    diagnostics: &'a Diagnostics,
    /// By the type's name. One type is here twice if a use changes the list or map types inside it.
    queue: IndexMap<(Ident, Option<VariationId>), ItemShape>,
}

/// A struct or an enum that needs `Compare` and `Write` impls.
#[derive(Clone)]
pub(super) struct ItemShape {
    pub item: ItemId,
    pub name: Ident,
    pub variation: Option<VariationId>,
    /// The unit struct that the impls are on: `Types`, or one for this variation.
    pub shape: Ident,
}

/// The bodies of `Compare::compare` and `Write::write` for one type, and the other methods of `Compare`.
#[derive(Default)]
pub(super) struct Methods {
    pub compare: TokenStream,
    pub write: TokenStream,
    pub more: TokenStream,
}

impl<'a> Shapes<'a> {
    pub fn new(names: TypeNames<'a>, diagnostics: &'a Diagnostics) -> Self {
        Self { names, diagnostics, queue: IndexMap::new() }
    }

    /// Returns the shape of an item, and queues its impls; `None` if the crate cannot name the item.
    pub fn of_item(&mut self, item: ItemId, variation: Option<VariationId>) -> Option<Ident> {
        let Some(name) = self.names.name(item) else {
            self.warn_of_opaque(item);
            return None;
        };
        let queued = self.queue.entry((name.clone(), variation)).or_insert_with(|| {
            let shape = match variation {
                None => format_ident!("Types"),
                Some(_) => self.names.claim([format!("Varied{name}")], "Varied"),
            };
            ItemShape { item, name, variation, shape }
        });
        Some(queued.shape.clone())
    }

    /// Returns the item at an index of the queue, which grows as impls are written.
    pub fn queued(&self, index: usize) -> Option<ItemShape> {
        self.queue.get_index(index).map(|(_, queued)| queued.clone())
    }

    pub fn warn_of_opaque(&self, id: ItemId) {
        let item = &self.names.declarations()[id];
        let message = format!("generated Rust cannot see inside `{}`, so it compares and replaces it whole", item.name);
        let warning = Diagnostic::of(Code::OpaqueType, message).at(item.origin);
        self.diagnostics.push(warning.help(self.names.help_to_expose(id)));
    }

    /// Writes the statement that compares a field. `is_whole` says that the field stands for its parent on the wire.
    pub fn compare_field(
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

    /// Writes the statement that copies or overlays a field.
    pub fn write_field(
        &mut self,
        field: &Field,
        topology: &Topology,
        target: &TokenStream,
        source: &TokenStream,
    ) -> TokenStream {
        let shape = if field.wire == Wire::Skipped { quote!(Unseen) } else { self.writer(&field.ty, topology) };
        quote!(#shape.write(mode, #target, #source);)
    }

    /// Returns a `Compare` for a type. `value` is an expression that refers to a value of it.
    pub fn comparer(&mut self, ty: &Type, topology: &Topology, value: &TokenStream) -> TokenStream {
        self.known_comparer(ty, topology).unwrap_or_else(|| quote!(opaque!(#value)))
    }

    /// Returns `None` if some part of the type is unknown.
    pub fn known_comparer(&mut self, ty: &Type, topology: &Topology) -> Option<TokenStream> {
        let wrap = |shape: TokenStream, inner: TokenStream| quote!(#shape(#inner));
        Some(match ty.held() {
            Shape::Scalar(Scalar::Quantity | Scalar::StringQuantity) => quote!(Quantity),
            Shape::Scalar(Scalar::Timestamp) => quote!(Time),
            Shape::Scalar(_) => quote!(Plain),
            Shape::AnyValue | Shape::AnyObject => quote!(FreeForm),
            Shape::Option(inner) => wrap(quote!(Optional), self.known_comparer(inner, topology)?),
            Shape::Pointer(_, inner) => wrap(quote!(Pointer), self.known_comparer(inner, topology)?),
            Shape::Map { value, .. } => wrap(quote!(Map), self.known_comparer(value, topology.element())?),
            Shape::Sequence(sequence, item) => {
                let inner = self.known_comparer(item, topology.element())?;
                match keys(item, topology) {
                    Some(keys) => quote!(Keyed(#keys, #inner)),
                    // A Rust set has no order of its own to compare.
                    None if *sequence == Sequence::Set || topology.list_type == Some(ListType::Set) => {
                        quote!(Set(#inner))
                    }
                    None => quote!(List(#inner)),
                }
            }
            Shape::Item(id) => self.of_item(*id, topology.variation)?.into_token_stream(),
            Shape::Tuple(_) | Shape::Described(_) | Shape::Opaque => return None,
        })
    }

    /// Returns a `Write` for a type.
    pub fn writer(&mut self, ty: &Type, topology: &Topology) -> TokenStream {
        self.merging_writer(ty, topology).unwrap_or_else(|| quote!(Replace))
    }

    /// Returns `None` where `clone_from` does all that is needed.
    fn merging_writer(&mut self, ty: &Type, topology: &Topology) -> Option<TokenStream> {
        let atomic = |shape: TokenStream| Some(if topology.is_atomic { quote!(Atomic(#shape)) } else { shape });
        match ty.held() {
            Shape::Option(inner) => {
                let inner = self.writer(inner, topology);
                Some(quote!(Optional(#inner)))
            }
            Shape::Pointer(_, inner) if !matches!(inner.held(), Shape::Sequence(Sequence::OtherList, _)) => {
                self.merging_writer(inner, topology).map(|inner| quote!(Pointer(#inner)))
            }
            Shape::Map { value, .. } => {
                let inner = self.writer(value, topology.element());
                atomic(quote!(Map(#inner)))
            }
            Shape::AnyValue | Shape::AnyObject => atomic(quote!(FreeForm)),
            Shape::Item(id) => atomic(self.of_item(*id, topology.variation)?.into_token_stream()),
            Shape::Sequence(Sequence::Array(_), _) => None,
            Shape::Sequence(sequence, item) => self.list_writer(*sequence, item, topology),
            _ => None,
        }
    }

    fn list_writer(&mut self, sequence: Sequence, item: &Type, topology: &Topology) -> Option<TokenStream> {
        if let Some(keys) = keys(item, topology) {
            let inner = self.writer(item, topology.element());
            let keyed = quote!(Keyed(#keys, #inner));
            return Some(if sequence == Sequence::Vec { keyed } else { quote!(AsVec(#keyed)) });
        }
        match (topology.list_type, sequence) {
            (Some(ListType::Set), _) | (None, Sequence::Set) => {
                self.known_comparer(item, topology.element()).map(|inner| quote!(Set(#inner)))
            }
            (_, Sequence::Vec) => self.merging_writer(item, topology.element()).map(|inner| quote!(List(#inner))),
            _ => None,
        }
    }
}

/// Writes the wire names and defaults of a list's keys; `None` if it has none.
fn keys(item: &Type, topology: &Topology) -> Option<TokenStream> {
    let keys = topology.list_keys.iter().map(|ListKey { wire_name, default }| quote!((#wire_name, #default)));
    (!topology.list_keys.is_empty() && serializes_as_object(item)).then(|| quote!(&[#(#keys),*]))
}

/// The runtime finds the keys by serializing an item. Under a serde adapter, the item itself may not be an object.
fn serializes_as_object(item: &Type) -> bool {
    match item.held() {
        Shape::Option(inner) | Shape::Pointer(_, inner) => serializes_as_object(inner),
        Shape::Item(_) | Shape::Map { .. } | Shape::AnyValue | Shape::AnyObject => true,
        Shape::Scalar(_) | Shape::Sequence(..) | Shape::Tuple(_) | Shape::Described(_) | Shape::Opaque => false,
    }
}
