//! Looks for kinds in tokens without parsing them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use crate::input::rust::syntax::{RawItem, all_tokens, is_punct, is_word};

/// Returns whether a text may declare a kind. False positives are possible, but false negatives are not.
pub fn mentions_kinds(text: &str) -> bool {
    text.contains("CustomResource") || text.split("kube").skip(1).any(|rest| rest.trim_start().starts_with('('))
}

/// Returns the arguments of each `kube(..)` attribute among the tokens.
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

/// Returns the group and the kind. Either is `None` unless all the attributes give the same string for it.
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
