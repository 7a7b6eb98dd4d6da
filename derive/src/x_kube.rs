//! `#[x_kube]`, the attribute of the `KubeSchema` derive. Its expressions are given to the user's own kube.

use crdsmith_markers::Error;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Attribute, DeriveInput, Expr, LitBool, LitStr, Path, parse_quote};

use crate::transform;

const KEYS: [&str; 4] = ["validation", "merge_strategy", "cel", "crates"];

/// The attribute's settings for a whole type.
pub struct XKube {
    kube_core: Path,
    cel: bool,
}

enum Setting {
    Validation(Expr),
    MergeStrategy(Expr),
    Cel(bool),
    KubeCore(Path),
}

impl XKube {
    pub fn of_item(attributes: &[Attribute]) -> Self {
        let mut x_kube = Self { kube_core: parse_quote!(::kube::core), cel: false };
        // `markers` reports the errors.
        for setting in settings(attributes, &mut Vec::new()) {
            match setting {
                Setting::Cel(cel) => x_kube.cel = cel,
                Setting::KubeCore(path) => x_kube.kube_core = path,
                Setting::Validation(_) | Setting::MergeStrategy(_) => {}
            }
        }
        x_kube
    }

    pub fn markers(&self, attributes: &[Attribute], errors: &mut Vec<syn::Error>) -> Vec<TokenStream> {
        let kube = &self.kube_core;
        let calls = settings(attributes, errors).into_iter().filter_map(|setting| match setting {
            Setting::Validation(rule) => Some(quote!(#kube::validate_property(__parent, 0, #rule))),
            Setting::MergeStrategy(strategy) => Some(quote!(#kube::merge_strategy_property(__parent, 0, #strategy))),
            Setting::Cel(_) | Setting::KubeCore(_) => None,
        });
        calls
            .map(|call| {
                let step = quote!(__Step::from_kube(|__parent| {
                    #[allow(unused_imports)]
                    use #kube::{ListMerge, MapMerge, Message, Reason, Rule, StructMerge};
                    #call
                }));
                transform::marker("x_kube", None, &step)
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

fn settings(attributes: &[Attribute], errors: &mut Vec<syn::Error>) -> Vec<Setting> {
    let mut settings = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("x_kube")) {
        errors.extend(attribute.parse_nested_meta(|meta| setting(&meta, &mut settings)).err());
    }
    settings
}

fn setting(meta: &ParseNestedMeta<'_>, settings: &mut Vec<Setting>) -> syn::Result<()> {
    match meta.path.to_token_stream().to_string().as_str() {
        "validation" => settings.push(Setting::Validation(meta.value()?.parse()?)),
        "merge_strategy" => settings.push(Setting::MergeStrategy(unquoted(meta)?)),
        "cel" if meta.input.peek(syn::Token![=]) => {
            settings.push(Setting::Cel(meta.value()?.parse::<LitBool>()?.value))
        }
        "cel" => settings.push(Setting::Cel(true)),
        "crates" => meta.parse_nested_meta(|meta| {
            let path = unquoted(&meta)?;
            if meta.path.is_ident("kube_core") {
                settings.push(Setting::KubeCore(path));
            }
            Ok(())
        })?,
        other => return Err(Error::unknown(meta.path.span(), "`x_kube` key", other, &KEYS).into()),
    }
    Ok(())
}

/// Parses a value that may be written inside a string.
fn unquoted<T: syn::parse::Parse>(meta: &ParseNestedMeta<'_>) -> syn::Result<T> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse::<LitStr>()?.parse() } else { value.parse() }
}
