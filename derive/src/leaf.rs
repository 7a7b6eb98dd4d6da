//! Names the enum or struct at the bottom of a field's type, so that rustc resolves its variants and fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Type};

/// Returns items that declare `__Leaf`; `None` if `ty` is generic.
pub fn declare(ty: &Type, generics: &Generics) -> Option<TokenStream> {
    (!is_generic(ty, generics)).then(|| quote!(::crdsmith::__leaf!(#ty => __Leaf);))
}

/// Returns whether `ty` depends on `Self` or a generic parameter, which an item of its own cannot use.
pub fn is_generic(ty: &Type, generics: &Generics) -> bool {
    let is_parameter = |word: &syn::Ident| {
        word == "Self"
            || generics.params.iter().any(|parameter| match parameter {
                GenericParam::Lifetime(parameter) => parameter.lifetime.ident == *word,
                GenericParam::Type(parameter) => parameter.ident == *word,
                GenericParam::Const(parameter) => parameter.ident == *word,
            })
    };
    mentions(ty.to_token_stream(), &is_parameter)
}

fn mentions(tokens: TokenStream, wanted: &dyn Fn(&syn::Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => wanted(&word),
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
