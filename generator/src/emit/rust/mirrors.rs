//! Writes `impl Mirror<Source>`.

use proc_macro2::TokenStream;
use quote::quote;

use super::shapes::Shapes;
use super::syntax::{exhaustive, tokens};
use crate::diagnostics::Diagnostics;
use crate::model::declared::{MirroredField, Mirroring, Topologies};

/// Returns `None` if the mirror is another crate's, or its fields are hidden.
pub(super) fn mirror(
    shapes: &mut Shapes<'_>,
    topologies: &Topologies,
    mirroring: &Mirroring,
    diagnostics: &Diagnostics,
) -> Option<TokenStream> {
    let names = &mut shapes.names;
    if !names.is_local(mirroring.mirror) {
        return None;
    }
    let mirror = names.name_with_fields(mirroring.mirror, mirroring.origin, diagnostics)?;
    let source = names.name_with_fields(mirroring.source, mirroring.origin, diagnostics)?;
    let every_field = exhaustive(&source, names.declarations()[mirroring.source].struct_fields(), &quote!(source));
    let runtime = names.runtime();
    let (copies, comparisons): (Vec<_>, Vec<_>) =
        mirroring.fields.iter().map(|field| copy_and_compare(shapes, topologies, *field)).unzip();
    Some(quote! {
        impl #runtime::Mirror<#source> for #mirror {
            fn copy_from(&mut self, source: &#source) { #every_field #(#copies)* }
            fn compare(&self, changes: &mut Changes, source: &#source) { #(#comparisons)* }
        }
    })
}

fn copy_and_compare(
    shapes: &mut Shapes<'_>,
    topologies: &Topologies,
    mirrored: MirroredField,
) -> (TokenStream, TokenStream) {
    let (field, topology) = (&shapes.names.declarations()[mirrored.source], topologies.of_field(mirrored.source));
    let member = tokens(&field.member);
    let (writer, source) = (shapes.writer(&field.ty, topology), quote!(&source.#member));
    if !mirrored.wrapped {
        let comparison = shapes.compare_field(field, false, topology, &quote!(&self.#member), &source);
        return (quote!(#writer.write(Mode::Copy, &mut self.#member, #source);), comparison);
    }
    let comparer = shapes.comparer(&field.ty, topology, &source);
    let name = field.wire_name().unwrap_or_default();
    let comparison = quote!(changes.snapshot(#name, #comparer, &self.#member, #source););
    (quote!(Optional(#writer).write_some(Mode::Copy, &mut self.#member, #source);), comparison)
}
