//! Macro calls in expressions.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Token, token};

use super::{Evaluation, Flow, Frame, Outcome, Value, cannot, returned};
use crate::input::rust::limits::MAX_STEPS;
use crate::input::rust::names::SimplePath;
use crate::input::rust::syntax::{self, last_name};
use crate::input::rust::types::{Scope, Ty};

/// The input of `json!`.
enum Json {
    Null,
    Array(Vec<Json>),
    Object(Vec<(Expr, Json)>),
    Expr(Box<Expr>),
}

impl Evaluation<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro, frame: &mut Frame) -> Flow {
        let (name, tokens) = (last_name(&call.path), &call.tokens);
        let (program, module) = (self.types.program, frame.scope.module);
        self.charge(syntax::all_tokens(tokens.clone()).count())?;
        Ok(match name.as_str() {
            "vec" | "smallvec" | "btreeset" | "hashset" | "indexset" => {
                let array = self.parsed(|input| input.parse(), quote!([#tokens]))?;
                self.expr(&array, frame)?
            }
            "btreemap" | "hashmap" | "indexmap" => {
                let pairs = self.parsed(|input| input.parse_terminated(arrow_pair, Token![,]), tokens.clone())?;
                let pairs = Value::list(self.exprs(&pairs, frame)?);
                self.convert(pairs, &Ty::AnyObject)?
            }
            "json" | "json_schema" => self.json_literal(tokens.clone(), frame)?,
            "format" | "format_args" | "formatcp" => self.format_call(&self.arguments(tokens)?, frame)?,
            "write" if let [target, rest @ ..] = self.arguments(tokens)?.as_slice() => {
                let (target, text) = (self.expr(target, frame)?, self.format_call(rest, frame)?);
                self.method(target, "write_str", &[], vec![text])?
            }
            "concat" | "concatcp" | "regex" | "lazy_regex" | "uuid" => {
                let parts = self.exprs(&self.arguments(tokens)?, frame)?;
                self.joined(&parts, "")?
            }
            "stringify" => Value::text(tokens.to_string()),
            "matches" => {
                let choice = |input: ParseStream<'_>| {
                    Ok((input.parse::<Expr>()?, input.parse::<Token![,]>()?, input.parse::<TokenStream>()?))
                };
                let (value, _, pattern) = self.parsed(choice, tokens.clone())?;
                let choice =
                    self.parsed(|input| input.parse(), quote!(match #value { #pattern => true, _ => false }))?;
                self.expr(&choice, frame)?
            }
            "cfg" => Value::Bool(program.krate(module).cfg.holds(tokens.clone())),
            "env" => {
                let variable =
                    self.arguments(tokens)?.first().map(|name| self.string(name, &frame.scope)).transpose()?;
                let value = variable.and_then(|variable| program.cargo_variable(module, &variable));
                Value::text(value.ok_or_else(|| cannot("a value that comes from the environment"))?)
            }
            "include_str" => {
                let file = self.arguments(tokens)?.first().and_then(|path| program.included_file(module, path));
                let source = program.files.read(&file.ok_or_else(|| cannot("a file that only a build can find"))?)?;
                self.new_text(source.text.replace("\r\n", "\n"))?
            }
            "panic" | "unreachable" | "todo" | "unimplemented" => return Err(cannot("this: it panics").into()),
            "assert" | "assert_eq" | "debug_assert" | "debug_assert_eq" => Value::Null,
            _ => {
                let rules = program.find_macro(module, &SimplePath::of(&call.path).segments);
                let expansion = rules.and_then(|rules| program.expand(module, &rules, tokens, &mut (MAX_STEPS / 8)));
                let expansion = expansion.ok_or_else(|| cannot(format_args!("the macro `{name}!`")))?;
                self.charge(syntax::all_tokens(expansion.clone()).count())?;
                let mut block = proc_macro2::Group::new(proc_macro2::Delimiter::Brace, expansion);
                block.set_span(call.delimiter.span().join());
                let block = self.parsed(|input| input.parse(), quote!(#block))?;
                self.block(&block, frame)?
            }
        })
    }

    fn parsed<T>(&self, parser: fn(ParseStream<'_>) -> syn::Result<T>, tokens: TokenStream) -> Outcome<T> {
        syntax::parse_with(parser, tokens).map_err(|error| self.types.program.files.syntax_error(&error))
    }

    fn arguments(&self, tokens: &TokenStream) -> Outcome<Vec<Expr>> {
        Ok(self.parsed(Punctuated::<Expr, Token![,]>::parse_terminated, tokens.clone())?.into_iter().collect())
    }

    fn format_call(&mut self, arguments: &[Expr], frame: &mut Frame) -> Outcome {
        let (template, arguments) = arguments.split_first().ok_or_else(|| cannot("a format without a string"))?;
        let template = self.string(template, &frame.scope)?;
        let text = self.format(&template, |this, name| {
            let argument = format_argument(arguments, name).ok_or_else(|| cannot("this format string"))?;
            returned(this.expr(&argument, frame))
        })?;
        self.new_text(text)
    }

    /// Evaluates the input of `json!`.
    pub fn json_tokens(&mut self, tokens: TokenStream, scope: &Scope) -> Outcome {
        returned(self.json_literal(tokens, &mut Frame::new(scope)))
    }

    fn json_literal(&mut self, tokens: TokenStream, frame: &mut Frame) -> Flow {
        let json = self.parsed(parse_json, tokens)?;
        self.json_value(&json, frame)
    }

    fn json_value(&mut self, json: &Json, frame: &mut Frame) -> Flow {
        Ok(match json {
            Json::Null => Value::Null,
            Json::Array(items) => {
                Value::list(items.iter().map(|item| self.json_value(item, frame)).collect::<Flow<_>>()?)
            }
            Json::Object(members) => {
                let entries = Default::default();
                for (key, value) in members {
                    let (key, value) = (self.expr(key, frame)?, self.json_value(value, frame)?);
                    self.insert(&entries, key, value)?;
                }
                Value::Map(entries)
            }
            Json::Expr(expr) => {
                let value = self.expr(expr, frame)?;
                Value::from_json(&self.serialize(value, &Ty::Unknown).map_err(|error| self.placed(error, expr))?)
            }
        })
    }
}

/// What a placeholder stands for: the argument with that name or position, or else the variable that it captures.
fn format_argument(arguments: &[Expr], placeholder: &str) -> Option<Expr> {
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

/// `key => value`, as the expression `(key, value)`.
fn arrow_pair(input: ParseStream<'_>) -> syn::Result<Expr> {
    let (key, _, value): (Expr, Token![=>], Expr) = (input.parse()?, input.parse()?, input.parse()?);
    Ok(syn::parse_quote!((#key, #value)))
}

fn parse_json(input: ParseStream<'_>) -> syn::Result<Json> {
    let ahead = input.fork();
    let is_null = ahead.parse::<proc_macro2::TokenTree>().is_ok_and(|token| syntax::is_word(Some(&token), "null"));
    let is_alone = ahead.is_empty() || ahead.peek(Token![,]);
    let inside;
    if is_alone && is_null {
        input.parse::<Ident>().map(|_| Json::Null)
    } else if is_alone && input.peek(token::Bracket) {
        syn::bracketed!(inside in input);
        Ok(Json::Array(inside.parse_terminated(parse_json, Token![,])?.into_iter().collect()))
    } else if is_alone && input.peek(token::Brace) {
        syn::braced!(inside in input);
        let member =
            |input: ParseStream<'_>| Ok((input.parse()?, input.parse::<Token![:]>().and_then(|_| parse_json(input))?));
        Ok(Json::Object(inside.parse_terminated(member, Token![,])?.into_iter().collect()))
    } else {
        input.parse().map(Json::Expr)
    }
}
