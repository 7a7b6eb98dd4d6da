//! Checks the input of `json!`.

use proc_macro2::{Ident, TokenStream};
use syn::parse::ParseStream;
use syn::{Expr, Token, token};

use super::Checker;
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::syntax;

enum JsonLiteral {
    Null,
    Array(Vec<JsonLiteral>),
    Object(Vec<(Expr, JsonLiteral)>),
    Expr(Box<Expr>),
}

impl Checker<'_> {
    pub(super) fn json(&mut self, tokens: TokenStream) -> Evaluated<Node> {
        let literal = self.files().parsed(syntax::parse_with(parse_json, tokens))?;
        self.json_literal(&literal)
    }

    fn json_literal(&mut self, literal: &JsonLiteral) -> Evaluated<Node> {
        let _depth = self.resolver.budget.descend()?;
        let kind = match literal {
            JsonLiteral::Null => Kind::Null,
            JsonLiteral::Array(items) => {
                Kind::List(items.iter().map(|item| self.json_literal(item)).collect::<Evaluated<_>>()?)
            }
            JsonLiteral::Object(members) => {
                let member = |(key, value): &(Expr, _)| Ok((self.infer(key), self.json_literal(value)?));
                Kind::JsonObject(members.iter().map(member).collect::<Evaluated<_>>()?)
            }
            JsonLiteral::Expr(expr) => {
                let value = self.infer(expr);
                let origin = value.origin;
                return Ok(Node::new(Kind::ToJson(value.into()), Type::named("Json")).at(origin));
            }
        };
        Ok(Node::new(kind, Type::named("Json")))
    }
}

fn parse_json(input: ParseStream<'_>) -> syn::Result<JsonLiteral> {
    let ahead = input.fork();
    let is_null = ahead.parse::<proc_macro2::TokenTree>().is_ok_and(|token| syntax::is_word(Some(&token), "null"));
    let is_alone = ahead.is_empty() || ahead.peek(Token![,]);
    let inside;
    if is_alone && is_null {
        input.parse::<Ident>().map(|_| JsonLiteral::Null)
    } else if is_alone && input.peek(token::Bracket) {
        syn::bracketed!(inside in input);
        Ok(JsonLiteral::Array(inside.parse_terminated(parse_json, Token![,])?.into_iter().collect()))
    } else if is_alone && input.peek(token::Brace) {
        syn::braced!(inside in input);
        let member =
            |input: ParseStream<'_>| Ok((input.parse()?, input.parse::<Token![:]>().and_then(|_| parse_json(input))?));
        Ok(JsonLiteral::Object(inside.parse_terminated(member, Token![,])?.into_iter().collect()))
    } else {
        input.parse().map(JsonLiteral::Expr)
    }
}
