//! Expands the macro calls among a module's items: built-in macros, and those that `macro_rules!` defines.

use std::rc::Rc;

use crdsmith_schemas::WorkCounter;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, LitStr, Token};

use super::load::ModuleFolders;
use super::table::TableBuilder;
use super::{Def, ModuleId, ModuleTable, Program, UnreadPart};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::k8s_openapi;
use crate::input::rust::limits::{self, MAX_MACRO_DEPTH, MAX_MACRO_TOKENS};
use crate::input::rust::syntax::{self, Cfg, Decision, is_word};

impl TableBuilder<'_, '_> {
    /// Expands a call of a built-in macro. Returns false for any other macro.
    pub(super) fn add_built_in(&mut self, call: &Def, folders: &ModuleFolders) -> bool {
        let input = call.raw.body().map(|body| body.stream()).unwrap_or_default();
        let cfg = &self.program.krate(self.module).cfg;
        let tokens = match call.name.as_str() {
            "include" => None,
            "lazy_static" => Some(input.clone()),
            "cfg_if" | "cfg_select" => {
                let branches = if call.name == "cfg_if" { branches_of_cfg_if } else { branches_of_cfg_select };
                match syntax::parse_with(|input: ParseStream<'_>| branches(input, cfg), input.clone()) {
                    Ok(branches) => Some(self.chosen_branch(branches)),
                    Err(_) => return false,
                }
            }
            name => match k8s_openapi::version_macro_holds(self.program.workspace, name) {
                Some(holds) => Some(if holds { input.clone() } else { TokenStream::new() }),
                None => return false,
            },
        };
        self.depth += 1;
        match tokens {
            _ if self.depth > MAX_MACRO_DEPTH => self.add_unread(expansion_too_large(self.program, call)),
            Some(tokens) => self.add_tokens(tokens, folders),
            None => self.include(call, input),
        }
        self.depth -= 1;
        true
    }

    fn include(&mut self, call: &Def, input: TokenStream) {
        let (program, origin) = (self.program, self.program.origin(self.generated_by.as_ref().unwrap_or(call)));
        let path = syntax::parse_with(arguments, input).ok().and_then(|mut arguments| arguments.pop());
        let file = path.and_then(|path| program.included_file(self.module, &path));
        let loaded = match file {
            Some(file) => program.load_file(self.module, &file, ModuleFolders::beside(&file), origin),
            None => {
                let error = Diagnostic::of(
                    Code::UnreadInclude,
                    "this file is not read, because its path is known only during a build",
                );
                Err(UnreadPart::new(error.at(origin)))
            }
        };
        self.add_loaded(loaded);
    }

    /// Returns the items in the first branch whose condition holds.
    fn chosen_branch(&mut self, branches: Vec<(Decision, TokenStream)>) -> TokenStream {
        let all_items = || branches.iter().flat_map(|(_, items)| items.clone()).collect();
        for (decision, items) in &branches {
            if let Some(doubt) = &decision.doubt {
                self.add_unread(self.program.undecided_items(all_items(), doubt));
            }
            if decision.holds {
                return items.clone();
            }
        }
        TokenStream::new()
    }

    /// Expands a call that is written in the module, and the calls in its expansion.
    fn add_expansion(&mut self, call: &Def, folders: &ModuleFolders) {
        self.generated_by = Some(call.clone());
        let krate = self.program.krate(self.module);
        let budget = WorkCounter::new(krate.macro_budget.remaining().min(MAX_MACRO_TOKENS));
        let mut pending = vec![(call.clone(), folders.clone(), 0)];
        while let Some((inner, folders, depth)) = pending.pop() {
            let input = inner.raw.body().map(|body| body.stream()).unwrap_or_default();
            let generated = self.table.macros.get(&inner.name).and_then(|rules| rules.last().cloned());
            let (rules, before) = (generated.or_else(|| self.program.macro_of_call(&inner)), budget.remaining());
            let tokens = rules.and_then(|rules| self.program.expand(self.module, &rules, &input, &budget));
            krate.macro_budget.spend(before - budget.remaining());
            if budget.remaining() == 0 || depth > MAX_MACRO_DEPTH {
                self.table.unexpanded.push(call.clone());
                return self.add_unread(expansion_too_large(self.program, call));
            }
            let Some(tokens) = tokens else {
                self.table.unexpanded.push(inner);
                continue;
            };
            self.add_tokens(tokens, &folders);
            pending.extend(self.table.calls.drain(..).rev().map(|(call, folders)| (call, folders, depth + 1)));
        }
    }
}

/// Parses `if #[cfg(..)] { .. } else if #[cfg(..)] { .. } else { .. }`.
fn branches_of_cfg_if(input: ParseStream<'_>, cfg: &Cfg) -> syn::Result<Vec<(Decision, TokenStream)>> {
    let mut branches = Vec::new();
    while !input.is_empty() {
        if !branches.is_empty() {
            input.parse::<Token![else]>()?;
        }
        input.parse::<Option<Token![if]>>()?;
        branches.push((cfg.decide(&mut input.call(syn::Attribute::parse_outer)?), input.parse::<Group>()?.stream()));
    }
    Ok(branches)
}

/// Parses `predicate => { .. } _ => { .. }`.
fn branches_of_cfg_select(input: ParseStream<'_>, cfg: &Cfg) -> syn::Result<Vec<(Decision, TokenStream)>> {
    let mut branches = Vec::new();
    while !input.is_empty() {
        let mut predicate = Vec::new();
        while input.parse::<Option<Token![=>]>>()?.is_none() {
            predicate.push(input.parse::<TokenTree>()?);
        }
        let predicate = if is_word(predicate.first(), "_") { quote!(true) } else { predicate.into_iter().collect() };
        branches.push((cfg.decide_predicate(predicate), input.parse::<Group>()?.stream()));
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(branches)
}

fn arguments(input: ParseStream<'_>) -> syn::Result<Vec<Expr>> {
    Ok(Punctuated::<Expr, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

fn expansion_too_large(program: &Program<'_>, call: &Def) -> UnreadPart {
    let message = format!(
        "`{}!` expands to more than {MAX_MACRO_TOKENS} tokens or {MAX_MACRO_DEPTH} calls deep, or leads back to itself",
        call.name
    );
    let error = limits::exceeded(message).at(program.origin(call));
    if call.name == "include" { UnreadPart::of_anything(error) } else { UnreadPart::new(error) }
}

impl Program<'_> {
    /// Returns the items that calls of `macro_rules!` macros add to a module.
    pub fn expanded_table(&self, id: ModuleId) -> Rc<ModuleTable> {
        let module = self.module(id);
        if let Some(table) = &*module.expanded.borrow() {
            return Rc::clone(table);
        }
        module.expanded.replace(Some(Rc::default()));
        let mut builder = TableBuilder::new(self, id);
        for (call, folders) in &self.table(id).calls {
            builder.add_expansion(call, folders);
        }
        let table = builder.finish();
        module.expanded.replace(Some(Rc::clone(&table)));
        table
    }

    pub fn expand(
        &self,
        from: ModuleId,
        rules: &Def,
        input: &TokenStream,
        budget: &WorkCounter,
    ) -> Option<TokenStream> {
        let (home, body) = (self.krate(rules.module), rules.raw.body()?);
        if self.budget.is_exhausted()
            || !self.budget.spend(syntax::steps_of_matching(body, input), || self.origin(rules))
        {
            return None;
        }
        let mut dependencies = self.package(from).dependencies.iter();
        let name = dependencies.find(|(_, id)| **id == home.package).map_or(&home.target.name, |(name, _)| name);
        let own_crate = match syn::parse_str::<Ident>(name) {
            Ok(name) if home.root != self.krate(from).root => quote!(::#name),
            _ => TokenTree::Ident(Ident::new("crate", Span::call_site())).into(),
        };
        syntax::expand(body, input, &own_crate, budget)
    }

    /// Returns the file that the argument of `include!` or `include_str!` names.
    pub fn included_file(&self, from: ModuleId, path: &Expr) -> Option<std::path::PathBuf> {
        Some(self.files.source_of(path)?.path.parent()?.join(self.literal_text(from, path)?))
    }

    /// Returns the value of a string literal, or of `concat!` and `env!` over literals.
    fn literal_text(&self, from: ModuleId, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            Expr::Macro(call) if syntax::last_name(&call.mac.path) == "concat" => {
                let parts = syntax::parse_with(arguments, call.mac.tokens.clone()).ok()?;
                parts.iter().map(|part| self.literal_text(from, part)).collect()
            }
            Expr::Macro(call) if syntax::last_name(&call.mac.path) == "env" => {
                match syntax::parse::<LitStr>(call.mac.tokens.clone()).ok()?.value().as_str() {
                    "CARGO_MANIFEST_DIR" => self.package(from).dir.to_str().map(str::to_owned),
                    name => self.cargo_variable(from, name).or_else(|| self.cargo_config.variable_or_path(name)),
                }
            }
            _ => None,
        }
    }

    /// Returns an environment variable that cargo sets from the manifest or from `[env]`.
    pub fn cargo_variable(&self, from: ModuleId, name: &str) -> Option<String> {
        match name {
            "CARGO_PKG_NAME" => Some(self.package(from).name.clone()),
            "CARGO_PKG_VERSION" => Some(self.package(from).version.clone()),
            "CARGO_CRATE_NAME" => Some(self.krate(from).target.name.clone()),
            _ => self.cargo_config.variable(name),
        }
    }
}
