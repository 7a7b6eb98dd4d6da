//! Parses or expands the macro calls in expressions. The caller evaluates the result.

use crdsmith_schemas::WorkCounter;
use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Token, token};

use super::budget::StepBudget;
use super::error::{Evaluated, cannot};
use super::value::Value;
use crate::input::rust::limits::MAX_STEPS;
use crate::input::rust::names::{ModuleId, Program, SimplePath};
use crate::input::rust::syntax::{self, last_name};

/// What is left to evaluate of a macro call.
pub enum Expansion {
    Value(Value),
    Expr(Box<Expr>),
    Block(Block),
    /// The `(key, value)` expressions of a map.
    Map(Vec<Expr>),
    Json(JsonLiteral),
    /// The arguments of `format!`.
    Format(Vec<Expr>),
    /// The destination of `write!`, and the other arguments.
    Write(Box<Expr>, Vec<Expr>),
    Concat(Vec<Expr>),
    /// The arguments of `env!`.
    Env(Vec<Expr>),
}

/// The input of `json!`.
pub enum JsonLiteral {
    Null,
    Array(Vec<JsonLiteral>),
    Object(Vec<(Expr, JsonLiteral)>),
    Expr(Box<Expr>),
}

/// Expands a call that is written in `module`.
pub fn expand(
    call: &syn::Macro,
    module: ModuleId,
    program: &Program<'_>,
    budget: &StepBudget<'_>,
) -> Evaluated<Expansion> {
    let (name, tokens, files) = (last_name(&call.path), &call.tokens, &program.files);
    budget.charge(syntax::all_tokens(tokens.clone()).count())?;
    let arguments = || {
        let arguments = syntax::parse_with(Punctuated::<Expr, Token![,]>::parse_terminated, tokens.clone());
        files.parsed(arguments).map(Vec::from_iter)
    };
    Ok(match name.as_str() {
        "vec" | "smallvec" | "btreeset" | "hashset" | "indexset" => {
            Expansion::Expr(files.parsed(syntax::parse(quote!([#tokens])))?)
        }
        "btreemap" | "hashmap" | "indexmap" => {
            let pairs = |input: ParseStream<'_>| input.parse_terminated(arrow_pair, Token![,]);
            Expansion::Map(files.parsed(syntax::parse_with(pairs, tokens.clone()))?.into_iter().collect())
        }
        "json" | "json_schema" => Expansion::Json(files.parsed(json_literal(tokens.clone()))?),
        "format" | "format_args" | "formatcp" => Expansion::Format(arguments()?),
        "write" if let [target, rest @ ..] = arguments()?.as_slice() => {
            Expansion::Write(Box::new(target.clone()), rest.to_vec())
        }
        "concat" | "concatcp" | "regex" | "lazy_regex" | "uuid" => Expansion::Concat(arguments()?),
        "stringify" => Expansion::Value(Value::text(tokens.to_string())),
        "matches" => {
            let parts = |input: ParseStream<'_>| {
                Ok((input.parse::<Expr>()?, input.parse::<Token![,]>()?, input.parse::<TokenStream>()?))
            };
            let (value, _, pattern) = files.parsed(syntax::parse_with(parts, tokens.clone()))?;
            Expansion::Expr(files.parsed(syntax::parse(quote!(match #value { #pattern => true, _ => false })))?)
        }
        "cfg" => Expansion::Value(Value::Bool(program.krate(module).cfg.holds(tokens.clone()))),
        "env" => Expansion::Env(arguments()?),
        "include_str" => {
            let file = arguments()?.first().and_then(|path| program.included_file(module, path));
            let source = files.read(&file.ok_or_else(|| cannot("a file whose path is known only during a build"))?)?;
            Expansion::Value(Value::charged_text(source.text.replace("\r\n", "\n"), budget)?)
        }
        "panic" | "unreachable" | "todo" | "unimplemented" => return Err(cannot("this, because it panics")),
        "assert" | "assert_eq" | "debug_assert" | "debug_assert_eq" => Expansion::Value(Value::Null),
        _ => {
            let rules = program.find_macro(module, &SimplePath::of(&call.path).segments);
            let expansion =
                rules.and_then(|rules| program.expand(module, &rules, tokens, &WorkCounter::new(MAX_STEPS / 8)));
            let expansion = expansion.ok_or_else(|| cannot(format_args!("the macro `{name}!`")))?;
            budget.charge(syntax::all_tokens(expansion.clone()).count())?;
            let mut block = Group::new(Delimiter::Brace, expansion);
            block.set_span(call.delimiter.span().join());
            Expansion::Block(files.parsed(syntax::parse(quote!(#block)))?)
        }
    })
}

pub fn json_literal(tokens: TokenStream) -> syn::Result<JsonLiteral> {
    syntax::parse_with(parse_json, tokens)
}

/// Returns the expression for a placeholder: the argument with that name or position, or else the captured variable.
pub fn format_argument(arguments: &[Expr], placeholder: &str) -> Option<Expr> {
    let is_its_name = |name: &Expr| matches!(name, Expr::Path(name) if last_name(&name.path) == placeholder);
    let given = arguments.iter().enumerate().find_map(|(position, argument)| {
        let is_at_position = placeholder.parse() == Ok(position);
        match argument {
            Expr::Assign(named) => (is_at_position || is_its_name(&named.left)).then_some(&*named.right),
            _ => is_at_position.then_some(argument),
        }
    });
    let is_variable = || placeholder == "self" || syn::parse_str::<Ident>(placeholder).is_ok();
    given.cloned().or_else(|| is_variable().then(|| syn::parse_str(placeholder).ok())?)
}

/// Parses `key => value` as the expression `(key, value)`.
fn arrow_pair(input: ParseStream<'_>) -> syn::Result<Expr> {
    let (key, _, value): (Expr, Token![=>], Expr) = (input.parse()?, input.parse()?, input.parse()?);
    Ok(syn::parse_quote!((#key, #value)))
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
