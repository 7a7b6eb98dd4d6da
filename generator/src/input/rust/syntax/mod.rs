//! Splits text into tokens, items and attributes. Nothing here resolves a name.

mod cfg;
mod entries;
mod files;
mod macro_rules;
mod mistakes;
mod nesting;
mod split;

pub use cfg::{Cfg, Decision, Doubt};
pub use entries::{AttributeEntry, EntryValue, entries, entry, named};
pub use files::Files;
pub use macro_rules::{expand, steps_of_matching};
pub use mistakes::mistake_in;
pub use nesting::{parse, parse_literal, parse_with};
use proc_macro2::{Ident, TokenStream, TokenTree};
pub use split::{ItemKind, RawItem, split};
use syn::ext::IdentExt;
use unicode_normalization::UnicodeNormalization;

/// Returns an identifier as rustc compares it: without its `r#`, and in Unicode's form NFC.
pub fn name_of(ident: &Ident) -> String {
    let name = ident.unraw().to_string();
    if name.is_ascii() { name } else { name.nfc().collect() }
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| name_of(&segment.ident)).unwrap_or_default()
}

/// Returns a path as it is written, without generic arguments.
pub fn path_text(path: &syn::Path) -> String {
    path.segments.iter().map(|segment| name_of(&segment.ident)).collect::<Vec<_>>().join("::")
}

pub fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

pub fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

/// Returns every token at any depth, in source order. A group comes before its contents.
pub fn all_tokens(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut open = vec![tokens.into_iter()];
    std::iter::from_fn(move || {
        loop {
            let Some(token) = open.last_mut()?.next() else {
                open.pop();
                continue;
            };
            if let TokenTree::Group(group) = &token {
                open.push(group.stream().into_iter());
            }
            return Some(token);
        }
    })
}
