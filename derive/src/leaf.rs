//! Naming the enum or struct at the bottom of a field's type, so that rustc resolves its variants and fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Type};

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
