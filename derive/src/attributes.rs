//! Reads and edits the attributes of serde and schemars, as far as the macro needs to.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parse;
use syn::{Attribute, LitStr, Meta, parse_quote};

/// The attributes that schemars reads.
const FOR_SCHEMARS: [&str; 7] = ["doc", "serde", "schemars", "validate", "garde", "repr", "deprecated"];

/// The options of serde that decide names and layout. `#[schemars]` can override or unset each of them.
const LAYOUT_KEYS: [&str; 13] = [
    "rename",
    "rename_all",
    "tag",
    "content",
    "untagged",
    "flatten",
    "transparent",
    "default",
    "skip",
    "skip_deserializing",
    "from",
    "try_from",
    "into",
];

/// One option of an attribute, such as `rename = "type"` or `!with`.
struct AttributeOption(Vec<TokenTree>);

impl AttributeOption {
    fn sets(&self, key: &str) -> bool {
        matches!(self.0.first(), Some(TokenTree::Ident(word)) if word == key)
    }

    fn unsets(&self, key: &str) -> bool {
        matches!(&self.0[..], [TokenTree::Punct(bang), TokenTree::Ident(word)] if bang.as_char() == '!' && word == key)
    }

    /// Parses what follows `=`, which can be inside a string.
    fn value<T: Parse>(&self) -> Option<T> {
        let tokens: TokenStream = self.0.iter().skip(2).cloned().collect();
        syn::parse2::<LitStr>(tokens.clone()).map_or_else(|_| syn::parse2(tokens), |string| string.parse()).ok()
    }

    fn tokens(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }
}

fn options(attributes: &[Attribute], owner: &str) -> Vec<AttributeOption> {
    let mut options = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(owner)) {
        if let Meta::List(list) = &attribute.meta {
            let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
            let parts = tokens.split(|token| matches!(token, TokenTree::Punct(comma) if comma.as_char() == ','));
            options.extend(parts.filter(|part| !part.is_empty()).map(|part| AttributeOption(part.to_vec())));
        }
    }
    options
}

/// Returns the option that schemars goes by: its own, or else serde's.
fn effective(attributes: &[Attribute], key: &str) -> Option<AttributeOption> {
    let all = ["schemars", "serde"].into_iter().flat_map(|owner| options(attributes, owner));
    all.into_iter().find(|option| option.sets(key) || option.unsets(key)).filter(|option| option.sets(key))
}

pub fn has(attributes: &[Attribute], owner: &str, key: &str) -> bool {
    options(attributes, owner).iter().any(|option| option.sets(key))
}

/// Returns whether `#[schemars]` or `#[serde]` has one of `keys`.
pub fn has_any(attributes: &[Attribute], keys: &[&str]) -> bool {
    keys.iter().any(|key| effective(attributes, key).is_some())
}

/// Returns the value of an option of `#[schemars]` or `#[serde]`.
pub fn value<T: Parse>(attributes: &[Attribute], key: &str) -> Option<T> {
    effective(attributes, key)?.value()
}

pub fn keep_for_schemars(attributes: &mut Vec<Attribute>) {
    attributes.retain(|attribute| FOR_SCHEMARS.iter().any(|name| attribute.path().is_ident(name)));
}

/// Leaves one `#[serde]` attribute, with the names and layout that schemars goes by.
pub fn keep_layout(attributes: &mut Vec<Attribute>) {
    let options = LAYOUT_KEYS.iter().filter_map(|key| Some(effective(attributes, key)?.tokens()));
    *attributes = vec![parse_quote!(#[serde(#(#options),*)])];
}

/// Has schemars take the schema from `ty`, whatever the other attributes say.
pub fn set_with(attributes: &mut Vec<Attribute>, ty: &TokenStream) {
    let is_replaced =
        |option: &AttributeOption| option.sets("with") || option.unsets("with") || option.sets("schema_with");
    let options = options(attributes, "schemars");
    let kept = options.iter().filter(|option| !is_replaced(option)).map(AttributeOption::tokens);
    let ty = ty.to_string();
    attributes.retain(|attribute| !attribute.path().is_ident("schemars"));
    attributes.push(parse_quote!(#[schemars(#(#kept,)* with = #ty)]));
}
