//! Small pieces of Rust syntax that several parts of the module need.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::model::declared::{Field, Style, Variant};

/// Parses source text that the reader took from tokens. Broken text keeps the file from parsing, which is reported.
pub(super) fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

/// Writes JSON text as a string literal. The literal is ASCII, because rustc and clippy refuse some invisible
/// characters.
pub(super) fn json_literal(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for run in json.split_inclusive(|character: char| !character.is_ascii()) {
        let plain = run.trim_end_matches(|character: char| !character.is_ascii());
        ascii.push_str(plain);
        ascii.extend(run[plain.len()..].encode_utf16().map(|unit| format!("\\u{unit:04x}")));
    }
    // With this escape, no run of hashes can end the literal, however long it is.
    format!("r#\"{}\"#", ascii.replace("\"#", "\"\\u0023"))
}

/// Writes a statement that stops compiling when the struct gains a field, so that stale code cannot miss one.
pub(super) fn exhaustive(name: &Ident, fields: &[Field], value: &TokenStream) -> TokenStream {
    let members = fields.iter().map(|field| tokens(&field.member));
    quote!(let #name { #(#members: _),* } = #value;)
}

/// Returns the variable that [`pattern`] binds a field to. A number cannot collide with any name of the user's.
pub(super) fn binding(side: &str, index: usize) -> TokenStream {
    format_ident!("{side}_{index}").into_token_stream()
}

/// Writes a pattern that binds every field of a variant.
pub(super) fn pattern(name: &Ident, variant: &Variant, side: &str) -> TokenStream {
    construct(name, variant, (0..variant.fields.fields.len()).map(|index| binding(side, index)))
}

/// Writes a pattern that matches a variant, whatever its fields.
pub(super) fn any_fields(name: &Ident, variant: &Variant) -> TokenStream {
    let ident = tokens(&variant.ident);
    match variant.fields.style {
        Style::Unit => quote!(#name::#ident),
        _ => quote!(#name::#ident { .. }),
    }
}

/// Writes a variant as a pattern or an expression, with one part for each field.
pub(super) fn construct(name: &Ident, variant: &Variant, parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (ident, fields) = (tokens(&variant.ident), &variant.fields);
    let members = fields.fields.iter().map(|field| tokens(&field.member));
    match fields.style {
        _ if fields.fields.first().is_some_and(|field| field.member == "0") => quote!(#name::#ident(#(#parts),*)),
        Style::Unit => quote!(#name::#ident),
        _ => quote!(#name::#ident { #(#members: #parts),* }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_json_literal_is_ascii_and_decodes_to_the_same_value() {
        let value = json!({"text": "\"# \"## zero\u{200b}width 🦀"});
        let literal = json_literal(&value.to_string());
        assert!(literal.is_ascii());
        let text = syn::parse_str::<syn::LitStr>(&literal).unwrap().value();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
