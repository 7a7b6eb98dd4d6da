//! Builds the enum that strum's `#[derive(EnumDiscriminants)]` generates beside another.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, ItemEnum, Meta, Token};

use super::syntax::{RawItem, all_tokens, is_word, name_of, named, parse, parse_with};
use crate::input::cargo::Workspace;

const ATTRIBUTE: &str = "strum_discriminants";

/// Returns the generated enum of an item that has the derive. `attrs` of the item must be free of `cfg_attr`.
pub fn discriminants(item: &RawItem, workspace: &Workspace) -> Option<syn::Result<TokenStream>> {
    let mut derived = named(&item.attrs, "derive").flat_map(|attr| all_tokens(attr.to_token_stream()));
    derived.any(|token| is_word(Some(&token), "EnumDiscriminants")).then(|| build(item, workspace))
}

fn build(item: &RawItem, workspace: &Workspace) -> syn::Result<TokenStream> {
    let source: ItemEnum = parse(item.tokens())?;
    let mut name = Ident::new(&format!("{}Discriminants", name_of(&source.ident)), source.ident.span());
    let mut visibility = source.vis.to_token_stream();
    let mut attrs: Vec<Meta> = named(&item.attrs, "repr").map(|attr| attr.meta.clone()).collect();
    for attr in named(&item.attrs, ATTRIBUTE) {
        for option in options(attr)? {
            match option {
                Meta::List(list) if list.path.is_ident("name") => name = parse(list.tokens)?,
                Meta::List(list) if list.path.is_ident("vis") => visibility = list.tokens,
                passed_on => attrs.push(passed_on),
            }
        }
    }
    let has_docs = attrs.iter().any(|attr| attr.path().is_ident("doc"));
    let docs = (!has_docs && writes_default_docs(workspace))
        .then(|| quote!(#[doc = "Auto-generated discriminant enum variants"]));

    let mut variants = Vec::new();
    for variant in &source.variants {
        let mut attrs = Vec::new();
        for attr in &variant.attrs {
            attrs.extend(copied(&attr.meta)?);
        }
        let (ident, value) = (&variant.ident, variant.discriminant.as_ref().map(|(_, value)| quote!(= #value)));
        variants.push(quote!(#(#[#attrs])* #ident #value));
    }
    Ok(quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #(#[#attrs])*
        #visibility enum #name { #(#variants),* }
    })
}

fn options(attr: &Attribute) -> syn::Result<Punctuated<Meta, Token![,]>> {
    parse_with(Punctuated::parse_terminated, attr.meta.require_list()?.tokens.clone())
}

/// Returns what an attribute of a variant becomes on the generated variant.
fn copied(attr: &Meta) -> syn::Result<Option<TokenStream>> {
    Ok(match attr {
        Meta::List(list) if list.path.is_ident(ATTRIBUTE) => Some(list.tokens.clone()),
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let mut parts =
                parse_with(Punctuated::<Meta, Token![,]>::parse_terminated, list.tokens.clone())?.into_iter();
            let predicate = parts.next();
            let yielded = parts.filter_map(|part| copied(&part).transpose()).collect::<syn::Result<Vec<_>>>()?;
            Some(quote!(cfg_attr(#predicate, #(#yielded),*)))
        }
        _ => (attr.path().is_ident("doc") || attr.path().is_ident("cfg")).then(|| attr.to_token_stream()),
    })
}

/// One release leaves the enum without a doc comment.
fn writes_default_docs(workspace: &Workspace) -> bool {
    !workspace.packages.iter().any(|package| package.name == "strum_macros" && package.version == "0.27.2")
}
