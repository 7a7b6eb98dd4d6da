use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, LitStr};

use crate::argument::{Segment, split};
use crate::error::{Error, Result};

/// JSON as `serde_json::json!` takes it, with Rust expressions at the leaves. `to_tokens` gives that macro's input.
#[derive(Clone)]
pub enum Json {
    Null,
    Array(Vec<Json>),
    Object(Vec<(LitStr, Json)>),
    /// A literal, or any other expression.
    Expr(Box<Expr>),
}

impl Json {
    pub(crate) fn parse(segment: &Segment) -> Result<Self> {
        match segment.tokens.as_slice() {
            [TokenTree::Ident(word)] if word == "null" => Ok(Self::Null),
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
                split(group.stream()).iter().map(Self::parse).collect::<Result<_>>().map(Self::Array)
            }
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => object(group.stream()),
            _ => segment.parse("JSON or an expression").map(Self::Expr),
        }
    }
}

fn object(tokens: TokenStream) -> Result<Json> {
    let mut members: Vec<(LitStr, Json)> = Vec::new();
    let mut keys = std::collections::HashSet::new();
    for member in split(tokens) {
        let (key, value) = match member.tokens.as_slice() {
            [key, TokenTree::Punct(colon), value @ ..] if colon.as_char() == ':' => {
                (Segment::new(vec![key.clone()], member.span), Segment::new(value.to_vec(), colon.span()))
            }
            _ => return Err(Error::new(member.span, "expected `\"key\": value`")),
        };
        let key: LitStr = key.parse("a key in quotes")?;
        if !keys.insert(key.value()) {
            return Err(Error::new(key.span(), format!("`{}` is given twice", key.value())).help("keep one"));
        }
        members.push((key, Json::parse(&value)?));
    }
    Ok(Json::Object(members))
}

impl ToTokens for Json {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Null => quote!(null),
            Self::Array(items) => quote!([#(#items),*]),
            Self::Object(members) => {
                let members = members.iter().map(|(key, value)| quote!(#key: #value));
                quote!({#(#members),*})
            }
            Self::Expr(expr) => quote!(#expr),
        });
    }
}
