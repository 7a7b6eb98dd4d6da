//! Expands the macro calls among a module's items: built-in macros, and those that `macro_rules!` defines.

use std::collections::HashMap;
use std::rc::Rc;

use crdsmith_schemas::WorkCounter;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, LitStr, Token};

use super::load::ModuleFolders;
use super::table::{BindingTarget, TableBuilder};
use super::{Def, ModuleId, ModuleTable, Program, Resolved, UnreadPart};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::k8s_openapi;
use crate::input::rust::limits::{self, MAX_MACRO_DEPTH, MAX_MACRO_TOKENS};
use crate::input::rust::syntax::{self, is_word, name_of};

impl TableBuilder<'_, '_> {
    /// Expands a call of a built-in macro. Returns false for any other macro.
    pub(super) fn add_built_in(&mut self, call: &Def, folders: &ModuleFolders) -> bool {
        let input = call.raw.body().map(|body| body.stream()).unwrap_or_default();
        let tokens = match call.name.as_str() {
            "include" => None,
            "lazy_static" => Some(input.clone()),
            "cfg_if" => Some(self.chosen_branch(input.clone())),
            name => match k8s_openapi::version_macro_holds(self.program.workspace, name) {
                Some(holds) => Some(if holds { input.clone() } else { TokenStream::new() }),
                None => return false,
            },
        };
        self.depth += 1;
        match tokens {
            _ if self.depth > MAX_MACRO_DEPTH => self.table.unread.push(expansion_too_large(self.program, call)),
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
                Err(UnreadPart { error: error.at(origin), may_hide_kinds: false })
            }
        };
        self.add_loaded(loaded);
    }

    /// Returns the items in the first branch of a `cfg_if!` whose condition holds.
    fn chosen_branch(&self, input: TokenStream) -> TokenStream {
        let krate = self.program.krate(self.module);
        let tokens: Vec<TokenTree> = input.into_iter().collect();
        let chosen = tokens.split(|token| is_word(Some(token), "else")).find_map(|branch| {
            let [condition @ .., TokenTree::Group(body)] = branch else { return None };
            let condition = condition.iter().skip(1).cloned().collect();
            let mut attrs = syntax::parse_with(syn::Attribute::parse_outer, condition).ok()?;
            krate.cfg.keeps(&mut attrs).then(|| body.stream())
        });
        chosen.unwrap_or_default()
    }

    /// Expands a call that is written in the module, and the calls in its expansion.
    fn add_expansion(&mut self, call: &Def, folders: &ModuleFolders) {
        self.generated_by = Some(call.clone());
        let krate = self.program.krate(self.module);
        let budget = WorkCounter::new(krate.macro_budget.remaining().min(MAX_MACRO_TOKENS));
        let mut pending = vec![(call.clone(), folders.clone(), 0)];
        while let Some((inner, folders, depth)) = pending.pop() {
            let input = inner.raw.body().map(|body| body.stream()).unwrap_or_default();
            let (rules, before) = (self.program.macro_of_call(&inner), budget.remaining());
            let tokens = rules.and_then(|rules| self.program.expand(self.module, &rules, &input, &budget));
            krate.macro_budget.spend(before - budget.remaining());
            if budget.remaining() == 0 || depth > MAX_MACRO_DEPTH {
                self.table.unexpanded.push(call.clone());
                return self.table.unread.push(expansion_too_large(self.program, call));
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

fn arguments(input: ParseStream<'_>) -> syn::Result<Vec<Expr>> {
    Ok(Punctuated::<Expr, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

fn expansion_too_large(program: &Program<'_>, call: &Def) -> UnreadPart {
    let message = format!(
        "`{}!` expands to more than {MAX_MACRO_TOKENS} tokens or {MAX_MACRO_DEPTH} calls deep, or leads back to itself",
        call.name
    );
    UnreadPart { error: limits::exceeded(message).at(program.origin(call)), may_hide_kinds: call.name == "include" }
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

    pub fn macro_of_call(&self, call: &Def) -> Option<Def> {
        let path = call.raw.head().iter().map_while(|token| match token {
            TokenTree::Ident(segment) => Some(Some(name_of(segment))),
            TokenTree::Punct(punct) if punct.as_char() == ':' => Some(None),
            _ => None,
        });
        self.find_macro(call.module, &path.flatten().collect::<Vec<_>>())
    }

    /// Finds the `macro_rules!` that a path names. No expanded table is read, so this is safe during an expansion.
    pub fn find_macro(&self, from: ModuleId, path: &[String]) -> Option<Def> {
        let name = path.last()?;
        let defined_in = |module| self.table(module).macros.get(name).cloned();
        let table = self.table(from);
        let imported = table.names.get(name).into_iter().flatten().find_map(|binding| match &binding.target {
            BindingTarget::Import(import) if path.len() == 1 => Some(import.segments.as_slice()),
            _ => None,
        });
        let path = imported.unwrap_or(path);
        let of_crate =
            |root| self.krate(root).macros.get_or_init(|| self.macros_below(root)).get(path.last()?).cloned();
        match self.extern_prelude(from, path.first()?).filter(|_| path.len() > 1) {
            Some(Resolved::Module(root)) => of_crate(root),
            Some(_) => None,
            None => self.ancestors(from).find_map(defined_in).or_else(|| of_crate(self.krate(from).root)),
        }
    }

    fn macros_below(&self, root: ModuleId) -> HashMap<String, Def> {
        self.descendants(root).into_iter().flat_map(|module| self.table(module).macros.clone()).collect()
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
                    name => self.cargo_variable(from, name),
                }
            }
            _ => None,
        }
    }

    /// Returns an environment variable that cargo sets from the manifest alone.
    pub fn cargo_variable(&self, from: ModuleId, name: &str) -> Option<String> {
        match name {
            "CARGO_PKG_NAME" => Some(self.package(from).name.clone()),
            "CARGO_PKG_VERSION" => Some(self.package(from).version.clone()),
            "CARGO_CRATE_NAME" => Some(self.krate(from).target.name.clone()),
            _ => None,
        }
    }
}
