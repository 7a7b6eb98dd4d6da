//! `impl Mirror<Source>`.

use crdsmith_schemas::Origin;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Module;
use super::names::tokens;
use super::structs::exhaustive;
use super::topology::Topology;
use crate::diagnostics::Diagnostic;
use crate::model::declared::{ItemId, MirroredField, Mirroring};

impl Module<'_> {
    pub(super) fn mirror(&mut self, mirroring: &Mirroring) -> Option<TokenStream> {
        if !self.defines(mirroring.mirror) {
            return None;
        }
        let mirror = self.open(mirroring.mirror, mirroring.origin)?;
        let source = self.open(mirroring.source, mirroring.origin)?;
        let every_field = exhaustive(&source, self.declarations[mirroring.source].struct_fields(), &quote!(source));
        let (copies, comparisons): (Vec<_>, Vec<_>) = mirroring.fields.iter().map(|it| self.mirrored(it)).unzip();
        let runtime = &self.runtime;
        Some(quote! {
            impl #runtime::Mirror<#source> for #mirror {
                fn copy_from(&mut self, source: &#source) { #every_field #(#copies)* }
                fn compare(&self, changes: &mut Changes, source: &#source) { #(#comparisons)* }
            }
        })
    }

    fn mirrored(&mut self, MirroredField { source, wrapped }: &MirroredField) -> (TokenStream, TokenStream) {
        let field = &self.declarations[*source];
        let (member, topology) = (tokens(&field.member), Topology::of_markers(&field.markers));
        let (writer, source) = (self.writer(&field.ty, &topology), quote!(&source.#member));
        if !wrapped {
            let comparison = self.compare_field(field, false, &topology, &quote!(&self.#member), &source);
            return (quote!(#writer.write(Mode::Copy, &mut self.#member, #source);), comparison);
        }
        let comparer = self.comparer(&field.ty, &topology, &source);
        let name = field.wire_name().unwrap_or_default();
        let comparison = quote!(changes.snapshot(#name, #comparer, &self.#member, #source););
        (quote!(Optional(#writer).write_some(Mode::Copy, &mut self.#member, #source);), comparison)
    }

    /// The name of an item whose fields the marker at `origin` needs.
    pub(super) fn open(&mut self, id: ItemId, origin: Origin) -> Option<Ident> {
        if self.sees_fields_of(id) {
            return self.name(id);
        }
        let item = &self.declarations[id];
        let message =
            format!("this marker needs code that uses the fields of `{}`, and that code cannot see them", item.name);
        let error = Diagnostic::error("hidden-fields", message).at(origin).related(item.origin, "it is declared here");
        self.diagnostics.push(self.hidden(id, error));
        None
    }
}
