//! Naming the enum or struct at the bottom of a field's type, so that rustc resolves its variants and fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, GenericParam, Generics, Type};

use crate::attributes::{has, serde_string};

/// Items that declare `__Leaf`. `None` if `ty` depends on generic parameters, which items inside a function cannot use.
pub fn declare(ty: &Type, generics: &Generics) -> Option<TokenStream> {
    let is_parameter = |word: &syn::Ident| {
        word == "Self"
            || generics.params.iter().any(|parameter| match parameter {
                GenericParam::Lifetime(parameter) => parameter.lifetime.ident == *word,
                GenericParam::Type(parameter) => parameter.ident == *word,
                GenericParam::Const(parameter) => parameter.ident == *word,
            })
    };
    (!mentions(ty.to_token_stream(), &is_parameter)).then(|| quote!(::crdsmith::__leaf!(#ty => __Leaf);))
}

fn mentions(tokens: TokenStream, wanted: &dyn Fn(&syn::Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => wanted(&word),
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        _ => false,
    })
}

/// Lets `list_keys` on another type find the fields of this one that have a `rename`. Any other wire name differs from
/// the Rust name only in case and dashes.
pub fn renames(item: &DeriveInput) -> Option<TokenStream> {
    let Data::Struct(data) = &item.data else { return None };
    let pairs = data.fields.iter().filter_map(|field| {
        let (wire, rust) = (serde_string(&field.attrs, "rename")?, field.ident.as_ref()?.unraw().to_string());
        Some(quote!((#rust, #wire)))
    });
    let (pairs, name): (Vec<_>, _) = (pairs.collect(), &item.ident);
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
pub fn variant_names(item: &DeriveInput) -> Option<TokenStream> {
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
    let (rule, named_by_twin) =
        (serde_string(&item.attrs, "rename_all").into_iter(), named_by(quote!(__variants::#name)));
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
