//! `#[x_kube]`, the attribute of the `KubeSchema` derive. Its expressions are given to the user's own kube.

use crdsmith_markers::Error;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Attribute, DeriveInput, Expr, LitBool, LitStr, Path, parse_quote};

const KEYS: [&str; 4] = ["validation", "merge_strategy", "cel", "crates"];

/// What the attribute says of a whole type.
pub struct XKube {
    kube_core: Path,
    cel: bool,
}

enum Entry {
    Validation(Expr),
    MergeStrategy(Expr),
    Cel(bool),
    KubeCore(Path),
}

impl XKube {
    pub fn of_item(attributes: &[Attribute]) -> Self {
        let mut x_kube = Self { kube_core: parse_quote!(::kube::core), cel: false };
        // `steps` reports the errors.
        for entry in entries(attributes, &mut Vec::new()) {
            match entry {
                Entry::Cel(cel) => x_kube.cel = cel,
                Entry::KubeCore(path) => x_kube.kube_core = path,
                Entry::Validation(_) | Entry::MergeStrategy(_) => {}
            }
        }
        x_kube
    }

    pub fn steps(&self, attributes: &[Attribute], errors: &mut Vec<syn::Error>) -> Vec<TokenStream> {
        let kube = &self.kube_core;
        let calls = entries(attributes, errors).into_iter().filter_map(|entry| match entry {
            Entry::Validation(rule) => Some(quote!(#kube::validate_property(__parent, 0, #rule))),
            Entry::MergeStrategy(strategy) => Some(quote!(#kube::merge_strategy_property(__parent, 0, #strategy))),
            Entry::Cel(_) | Entry::KubeCore(_) => None,
        });
        calls
            .map(|call| {
                quote!(__Step::from_kube(|__parent| {
                    #[allow(unused_imports)]
                    use #kube::{ListMerge, MapMerge, Message, Reason, Rule, StructMerge};
                    #call
                }))
            })
            .collect()
    }

    pub fn validate_cel(&self, item: &DeriveInput) -> Option<TokenStream> {
        let (name, kube) = (&item.ident, &self.kube_core);
        let (parameters, arguments, bounds) = item.generics.split_for_impl();
        let value = quote!(::crdsmith::__private::Value);
        self.cel.then(|| {
            quote! {
                impl #parameters #name #arguments #bounds {
                    /// Evaluates this type's CEL rules on a serialised value, with kube's validator.
                    pub fn validate_cel(
                        value: &#value,
                        old: ::core::option::Option<&#value>,
                    ) -> ::core::result::Result<(), #kube::cel::ValidationErrors> {
                        #kube::cel::validate_cel_schema::<Self>(value, old)
                    }
                }
            }
        })
    }
}

fn entries(attributes: &[Attribute], errors: &mut Vec<syn::Error>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("x_kube")) {
        errors.extend(attribute.parse_nested_meta(|meta| entry(&meta, &mut entries)).err());
    }
    entries
}

fn entry(meta: &ParseNestedMeta<'_>, entries: &mut Vec<Entry>) -> syn::Result<()> {
    match meta.path.to_token_stream().to_string().as_str() {
        "validation" => entries.push(Entry::Validation(meta.value()?.parse()?)),
        "merge_strategy" => entries.push(Entry::MergeStrategy(unquoted(meta)?)),
        "cel" if meta.input.peek(syn::Token![=]) => entries.push(Entry::Cel(meta.value()?.parse::<LitBool>()?.value)),
        "cel" => entries.push(Entry::Cel(true)),
        "crates" => meta.parse_nested_meta(|meta| {
            let path = unquoted(&meta)?;
            entries.extend(meta.path.is_ident("kube_core").then_some(Entry::KubeCore(path)));
            Ok(())
        })?,
        other => return Err(Error::unknown(meta.path.span(), "`x_kube` key", other, &KEYS).into()),
    }
    Ok(())
}

/// A value that may be written inside a string.
fn unquoted<T: syn::parse::Parse>(meta: &ParseNestedMeta<'_>) -> syn::Result<T> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse::<LitStr>()?.parse() } else { value.parse() }
}
