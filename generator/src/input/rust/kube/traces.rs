//! The traces of a kind in tokens that cannot be parsed, or need not be.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::input::rust::syntax::{RawItem, all_tokens, is_punct, is_word};

/// Whether a text may declare a kind. It errs towards yes.
pub fn mentions_kinds(text: &str) -> bool {
    text.contains("CustomResource") || text.split("kube").skip(1).any(|rest| rest.trim_start().starts_with('('))
}

/// The insides of the `kube(..)` attributes among some tokens.
pub fn kube_attributes(tokens: TokenStream) -> impl Iterator<Item = TokenStream> {
    all_tokens(tokens).filter_map(|token| {
        let TokenTree::Group(brackets) = token else { return None };
        let inside: Vec<_> = brackets.stream().into_iter().take(2).collect();
        let is_attribute = brackets.delimiter() == Delimiter::Bracket
            && (is_word(inside.first(), "kube") || is_word(inside.first(), "cfg_attr"));
        let mut tokens = is_attribute.then(|| all_tokens(brackets.stream()))?;
        match tokens.find(|token| is_word(Some(token), "kube")).and(tokens.next())? {
            TokenTree::Group(arguments) => Some(arguments.stream()),
            _ => None,
        }
    })
}

pub fn attribute_tokens(item: &RawItem) -> TokenStream {
    item.attrs.iter().map(ToTokens::to_token_stream).collect()
}

pub fn derives_kind(item: &RawItem) -> bool {
    all_tokens(attribute_tokens(item)).any(|token| is_word(Some(&token), "CustomResource"))
}

/// Each is known if every `group = ..` or `kind = ..` in the attributes has the same string.
pub fn group_and_kind(attributes: impl IntoIterator<Item = TokenStream>) -> (Option<String>, Option<String>) {
    let tokens: Vec<TokenTree> = attributes.into_iter().flat_map(all_tokens).collect();
    let value_of = |key| {
        let pairs = tokens.windows(3).filter(|pair| is_word(pair.first(), key) && is_punct(pair.get(1), '='));
        let mut values = pairs.map(|pair| match &pair[2] {
            TokenTree::Literal(literal) if let syn::Lit::Str(string) = syn::Lit::new(literal.clone()) => {
                Some(string.value())
            }
            _ => None,
        });
        let first = values.next()?;
        first.clone().filter(|_| values.all(|value| value == first))
    };
    (value_of("group"), value_of("kind"))
}
