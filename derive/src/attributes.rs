//! The little that the macro needs to know of other macros' attributes.

use proc_macro2::TokenTree;
use syn::{Attribute, LitStr, Meta};

/// What schemars reads.
const FOR_SCHEMARS: [&str; 7] = ["doc", "serde", "schemars", "validate", "garde", "repr", "deprecated"];

pub fn keep_for_schemars(attributes: &mut Vec<Attribute>) {
    attributes.retain(|attribute| FOR_SCHEMARS.iter().any(|name| attribute.path().is_ident(name)));
}

/// The two tokens after `key` in `#[owner(key ..)]`.
fn after(attributes: &[Attribute], owner: &str, key: &str) -> Option<Vec<TokenTree>> {
    attributes.iter().filter(|attribute| attribute.path().is_ident(owner)).find_map(|attribute| {
        let Meta::List(list) = &attribute.meta else { return None };
        let mut tokens = list.tokens.clone().into_iter();
        tokens.find(|token| matches!(token, TokenTree::Ident(word) if word == key))?;
        Some(tokens.take(2).collect())
    })
}

pub fn has(attributes: &[Attribute], owner: &str, key: &str) -> bool {
    after(attributes, owner, key).is_some()
}

/// The string in `#[serde(key = "..")]`.
pub fn serde_string(attributes: &[Attribute], key: &str) -> Option<LitStr> {
    let string = after(attributes, "serde", key)?.pop()?;
    syn::parse2(string.into()).ok()
}

/// The value's schema is not that of its Rust type.
pub fn is_described_elsewhere(attributes: &[Attribute]) -> bool {
    has(attributes, "serde", "with") || ["with", "schema_with"].iter().any(|key| has(attributes, "schemars", key))
}
