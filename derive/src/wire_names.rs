//! The impls through which markers on other types learn the wire names of this type's fields and variants.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields};

use crate::attributes::{has, serde_string};

/// Lets `list_keys` on another type find the fields of this one that have a `rename`. Any other wire name differs from
/// the Rust name only in case and dashes.
pub fn of_fields(item: &DeriveInput) -> Option<TokenStream> {
    let Data::Struct(data) = &item.data else { return None };
    let pairs = data.fields.iter().filter_map(|field| {
        let (wire, rust) = (serde_string(&field.attrs, "rename")?, field.ident.as_ref()?.unraw().to_string());
        Some(quote!((#rust, #wire)))
    });
    let pairs: Vec<_> = pairs.collect();
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    (!pairs.is_empty()).then(|| {
        quote! {
            #[automatically_derived]
            impl #parameters ::crdsmith::__private::Renames for #name #arguments #bounds {
                const RENAMES: ::crdsmith::__private::RenameTable = &[#(#pairs),*];
            }
        }
    })
}

/// `only` and `except` learn a variant's wire name by serialising it, which takes a variant without data. So an enum
/// with data or a tag gets a twin that has only the names.
pub fn of_variants(item: &DeriveInput) -> Option<TokenStream> {
    let Data::Enum(data) = &item.data else { return None };
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    let named_by = |names: TokenStream| {
        quote! {
            #[automatically_derived]
            impl #parameters ::crdsmith::__private::NamedVariants for #name #arguments #bounds { type Names = #names; }
        }
    };
    if data.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit)) && !has(&item.attrs, "serde", "tag") {
        return Some(named_by(quote!(Self)));
    }
    let variants = data.variants.iter().map(|variant| {
        let (name, wire) = (&variant.ident, serde_string(&variant.attrs, "rename").into_iter());
        quote!(#(#[serde(rename = #wire)])* #name)
    });
    let rule = serde_string(&item.attrs, "rename_all").into_iter();
    let named_by_twin = named_by(quote!(__variants::#name));
    Some(quote! {
        const _: () = {
            #[allow(warnings, clippy::all, unnameable_types)]
            mod __variants {
                #[derive(::crdsmith::__private::serde::Serialize)]
                #[serde(crate = "::crdsmith::__private::serde" #(, rename_all = #rule)*)]
                pub enum #name { #(#variants),* }
            }
            #named_by_twin
        };
    })
}
