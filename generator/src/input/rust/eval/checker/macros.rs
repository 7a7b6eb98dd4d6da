//! Checks macro calls: those of std and of the known libraries by what they do, and the others by their expansion.

use crdsmith_schemas::WorkCounter;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Macro, Token};

use super::Checker;
use super::coercion::borrow;
use super::formats::literal_text;
use super::variables::Expansion;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::library;
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::limits::MAX_STEPS;
use crate::input::rust::names::{Def, SimplePath};
use crate::input::rust::syntax::{self, all_tokens, last_name};

/// The macros that build a collection from a list of items or of `key => value`.
const COLLECTIONS: [(&str, &str); 6] = [
    ("btreeset", "BTreeSet"),
    ("hashset", "HashSet"),
    ("indexset", "IndexSet"),
    ("btreemap", "BTreeMap"),
    ("hashmap", "HashMap"),
    ("indexmap", "IndexMap"),
];

impl Checker<'_> {
    pub(super) fn macro_call(&mut self, call: &Macro, hint: &Type) -> Evaluated<Node> {
        self.scoped(|this| this.macro_statement(call, hint))
    }

    /// Checks a call, and leaves what its expansion declares in scope.
    pub(super) fn macro_statement(&mut self, call: &Macro, hint: &Type) -> Evaluated<Node> {
        let _depth = self.resolver.budget.descend()?;
        self.resolver.budget.charge(all_tokens(call.tokens.clone()).count())?;
        let (program, module) = (self.resolver.types.program, self.env.module);
        let (name, path) = (last_name(&call.path), SimplePath::of(&call.path).segments);
        let is_own = path.len() == 1 && program.ancestors(module).any(|module| program.table(module).has_macro(&name));
        if !is_own && let Some(node) = self.known_macro(&name, call, hint)? {
            return Ok(node);
        }
        let rules = program.find_macro_at(module, &path, self.files().origin(&call.path));
        self.expansion(call, &rules.ok_or_else(|| unknown(call))?, hint)
    }

    fn expansion(&mut self, call: &Macro, rules: &Def, hint: &Type) -> Evaluated<Node> {
        let program = self.resolver.types.program;
        let tokens = program.expand(self.env.module, rules, &call.tokens, &WorkCounter::new(MAX_STEPS / 8));
        let mut braces = Group::new(Delimiter::Brace, tokens.ok_or_else(|| unknown(call))?);
        self.resolver.budget.charge(all_tokens(braces.stream()).count())?;
        braces.set_span(call.delimiter.span().join());
        let mut block: syn::Block = self.parse(quote!(#braces))?;
        program.krate(self.env.module).cfg.stripper().visit_block_mut(&mut block);
        let definition = rules.raw.body().map(|body| self.files().origin(&body.span())).unwrap_or_default();
        self.variables.expansions.push(Expansion { definition, is_local: program.module(rules.module).name.is_none() });
        let node = self.statements(&block, hint);
        self.variables.expansions.pop();
        Ok(node)
    }

    fn known_macro(&mut self, name: &str, call: &Macro, hint: &Type) -> Evaluated<Option<Node>> {
        let (program, module, tokens) = (self.resolver.types.program, self.env.module, &call.tokens);
        let text = Type::named("str").inside("&");
        Ok(Some(match name {
            "vec" | "smallvec" => self.vector(tokens, hint)?,
            _ if let Some((_, ty)) = COLLECTIONS.iter().find(|(known, _)| *known == name) => {
                self.collection(ty, tokens, hint)?
            }
            "json" => self.json(tokens.clone())?,
            "json_schema" => self.json(tokens.clone())?.retyped(Type::named("schemars::Schema")),
            "schema_for" => {
                let span = call.delimiter.span().join();
                let krate = Ident::new("schemars", span);
                self.expr(
                    &self.parse(quote!(#krate::SchemaGenerator::default().into_root_schema_for::<#tokens>()))?,
                    hint,
                )
            }
            "format" => self.format(&self.arguments(tokens)?, "", Type::named("String"))?,
            "format_args" => self.format(&self.arguments(tokens)?, "", Type::named("Arguments"))?,
            "formatcp" => self.format(&self.arguments(tokens)?, "", text)?,
            "write" | "writeln" if let [target, rest @ ..] = &self.arguments(tokens)?[..] => {
                let target = self.infer(target);
                let text = self.format(rest, if name == "write" { "" } else { "\n" }, Type::named("Arguments"))?;
                self.call_method(target, "write_fmt", vec![text])?
            }
            "concat" | "concatcp" => self.concat(&self.arguments(tokens)?)?,
            "regex" => self.parsed_text(tokens, "regex::Regex", "new").map(|node| borrow(node, "&"))?,
            "lazy_regex" => {
                self.parsed_text(tokens, "regex::Regex", "new")?.retyped(Type::named("regex::Regex").inside("Lazy"))
            }
            "uuid" => self.parsed_text(tokens, "uuid::Uuid", "parse_str")?,
            // rustc spaces several tokens in a way of its own.
            "stringify" => match &all_tokens(tokens.clone()).filter(|it| !is_invisible(it)).collect::<Vec<_>>()[..] {
                [only] => Node::text(&only.to_string()),
                _ => return Err(cannot("`stringify!` of several tokens")),
            },
            "matches" => {
                let parts =
                    |input: ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<Token![,]>()?, input.parse()?));
                let (value, _, pattern): (_, _, TokenStream) =
                    self.files().parsed(syntax::parse_with(parts, tokens.clone()))?;
                let mut pattern = Vec::from_iter(pattern);
                pattern.pop_if(|last| syntax::is_punct(Some(last), ','));
                self.infer(&self.parse(quote!(match (#value) { #(#pattern)* => true, _ => false }))?)
            }
            "cfg" => Node::boolean(program.krate(module).cfg.holds(tokens.clone())),
            "env" => {
                let variable = self.arguments(tokens)?.first().and_then(|name| literal_text(&self.infer(name)));
                let value = variable.and_then(|variable| program.cargo_variable(module, &variable));
                Node::text(&value.ok_or_else(|| cannot("a value that comes from the environment"))?)
            }
            "include_str" => {
                let file = self.arguments(tokens)?.first().and_then(|path| program.included_file(module, path));
                let file = file.ok_or_else(|| cannot("a file whose path is known only during a build"))?;
                Node::text(&self.files().read(&file)?.text.replace("\r\n", "\n"))
            }
            "panic" | "unreachable" | "todo" | "unimplemented" => Node::new(Kind::Panic, self.inference.fresh()),
            "assert" | "assert_eq" | "assert_ne" => {
                let condition = match (name, &self.arguments(tokens)?[..]) {
                    ("assert", [condition, ..]) => quote!(#condition),
                    ("assert_eq", [left, right, ..]) => quote!((#left) == (#right)),
                    (_, [left, right, ..]) => quote!((#left) != (#right)),
                    _ => return Ok(None),
                };
                let condition = self.expect(&self.parse(condition)?, &Type::named("bool"));
                Node::new(
                    Kind::If(condition.into(), Node::unit().into(), Node::new(Kind::Panic, Type::unit()).into()),
                    Type::unit(),
                )
            }
            // A release build leaves these out.
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => Node::unit(),
            _ => return Ok(None),
        }))
    }

    fn parse<T: Parse>(&self, tokens: TokenStream) -> Evaluated<T> {
        self.files().parsed(syntax::parse(tokens))
    }

    fn arguments(&self, tokens: &TokenStream) -> Evaluated<Vec<Expr>> {
        let arguments = syntax::parse_with(Punctuated::<Expr, Token![,]>::parse_terminated, tokens.clone());
        self.files().parsed(arguments).map(Vec::from_iter)
    }

    fn call_method(&mut self, receiver: Node, name: &str, mut arguments: Vec<Node>) -> Evaluated<Node> {
        let (callee, receiver) = self.method(receiver, name, &[])?;
        arguments.insert(0, receiver);
        self.apply(callee, arguments, &[], &Type::hole())
    }

    /// Calls the library's function `name`, which `group` lists for the type `owner`.
    fn call_library(&mut self, group: &str, name: &str, owner: &Type, argument: Node) -> Evaluated<Node> {
        let index = library::find(group, name).ok_or_else(|| cannot(format_args!("`{owner}::{name}`")))?;
        let callee = self.library_item(index, name, owner, &[])?;
        self.apply(callee, vec![argument], &[], &Type::hole())
    }

    fn vector(&mut self, tokens: &TokenStream, hint: &Type) -> Evaluated<Node> {
        let mut list: Expr = self.parse(quote!([#tokens]))?;
        if all_tokens(tokens.clone()).any(|token| syntax::is_word(Some(&token), "cfg")) {
            self.resolver.types.program.krate(self.env.module).cfg.stripper().visit_expr_mut(&mut list);
        }
        let (kind, item) = match &list {
            Expr::Repeat(repeat) => self.repeat(repeat, hint),
            Expr::Array(array) => {
                let (items, item) = self.items(&array.elems, hint);
                (Kind::List(items), item)
            }
            _ => return Err(cannot("this list")),
        };
        Ok(Node::new(kind, item.inside("Vec")))
    }

    fn collection(&mut self, name: &str, tokens: &TokenStream, hint: &Type) -> Evaluated<Node> {
        let is_map = name.ends_with("Map");
        let ty = Type::generic(name, (0..=usize::from(is_map)).map(|_| self.inference.fresh()));
        self.inference.unify(&ty, hint);
        let (item, items) = if is_map {
            let pairs = syntax::parse_with(
                |input: ParseStream<'_>| input.parse_terminated(arrow_pair, Token![,]),
                tokens.clone(),
            );
            (Type::generic("tuple", ty.arguments.iter().cloned()), Vec::from_iter(self.files().parsed(pairs)?))
        } else {
            (ty.argument(0), self.arguments(tokens)?)
        };
        let list = Node::new(Kind::List(self.items(&items, &item.inside("Vec")).0), item.inside("Vec"));
        self.call_library("any", "from_iter", &ty, list)
    }

    /// Checks a macro that parses a string literal when it is compiled.
    fn parsed_text(&mut self, tokens: &TokenStream, ty: &str, parser: &str) -> Evaluated<Node> {
        let text = self.literal(&self.parse(tokens.clone())?)?;
        let result = self.call_library(ty, parser, &Type::named(ty), text)?;
        self.call_method(result, "unwrap", Vec::new())
    }
}

fn unknown(call: &Macro) -> Diagnostic {
    cannot(format_args!("the macro `{}!`", last_name(&call.path)))
}

/// Returns whether a token is the group that keeps a fragment of a macro together.
fn is_invisible(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::None)
}

/// Parses `key => value` as the expression `(key, value)`.
fn arrow_pair(input: ParseStream<'_>) -> syn::Result<Expr> {
    let (key, _, value): (Expr, Token![=>], Expr) = (input.parse()?, input.parse()?, input.parse()?);
    Ok(syn::parse_quote!((#key, #value)))
}
