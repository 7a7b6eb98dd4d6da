//! Finds the `macro_rules!` that a call names. No expanded table is read, so this is safe during an expansion.

use std::collections::HashMap;

use crdsmith_schemas::Origin;
use proc_macro2::TokenTree;

use super::table::BindingTarget;
use super::{Def, ModuleId, Program, Resolved};
use crate::input::rust::syntax::{name_of, named};

/// How many imports a macro's path may lead through.
const MAX_IMPORTS: usize = 16;

impl Program<'_> {
    pub fn macro_of_call(&self, call: &Def) -> Option<Def> {
        let path = call.raw.head().iter().map_while(|token| match token {
            TokenTree::Ident(segment) => Some(Some(name_of(segment))),
            TokenTree::Punct(punct) if punct.as_char() == ':' => Some(None),
            _ => None,
        });
        let position = self.origin(call.generated_by.as_ref().unwrap_or(call));
        self.find_macro_at(call.module, &path.flatten().collect::<Vec<_>>(), position)
    }

    pub fn find_macro(&self, from: ModuleId, path: &[String]) -> Option<Def> {
        self.find_macro_at(from, path, Origin::default())
    }

    /// Finds the macro that a call at `position` names.
    pub fn find_macro_at(&self, mut from: ModuleId, path: &[String], position: Origin) -> Option<Def> {
        let mut path = path.to_vec();
        for _ in 0..MAX_IMPORTS {
            let (name, modules) = path.split_last()?;
            if !modules.is_empty() {
                if matches!(self.extern_prelude(from, &modules[0]), Some(Resolved::Library(_))) {
                    return None;
                }
                let Some(module) = self.written_module(from, modules) else { break };
                from = module;
            }
            let imported =
                self.table(from).names.get(name).into_iter().flatten().find_map(|binding| match &binding.target {
                    BindingTarget::Import(import) if import.segments != [name.as_str()] => {
                        Some(import.segments.clone())
                    }
                    _ => None,
                });
            match imported {
                Some(import) if !self.table(from).macros.contains_key(name) => path = import,
                _ => break,
            }
        }
        let name = path.last()?;
        let from = match self.extern_prelude(from, &path[0]) {
            Some(Resolved::Module(root)) if path.len() > 1 && self.krate(from).root != root => root,
            _ => from,
        };
        let of_crate = || {
            let krate = self.krate(from);
            krate.macros.get_or_init(|| self.macros_below(krate.root)).get(name).cloned()
        };
        let found = self.in_textual_scope(from, name, position).or_else(of_crate)?;
        self.table(found.module).note_lookup(name);
        Some(found)
    }

    /// Follows a path through crates and through the modules that are written in them.
    fn written_module(&self, from: ModuleId, segments: &[String]) -> Option<ModuleId> {
        segments.iter().try_fold(self.named_module(from), |module, segment| match segment.as_str() {
            "crate" => Some(self.krate(module).root),
            "self" => Some(module),
            "super" => self.module(module).parent,
            _ => {
                let is_named = |child: &ModuleId| self.module(*child).name.as_ref() == Some(segment);
                self.table(module).children.iter().copied().find(is_named).or_else(|| {
                    match self.extern_prelude(module, segment)? {
                        Resolved::Module(root) => Some(root),
                        _ => None,
                    }
                })
            }
        })
    }

    /// Returns the nearest definition in the module or around it. Of several, the last one before `position` counts.
    fn in_textual_scope(&self, from: ModuleId, name: &str, mut position: Origin) -> Option<Def> {
        let mut later = None;
        for module in self.ancestors(from) {
            let table = self.table(module);
            let definitions = table.macros.get(name).map_or(&[][..], Vec::as_slice);
            let is_before = |rules: &&Def| {
                let origin = self.origin(rules);
                origin.source != position.source || origin.start < position.start
            };
            if let Some(rules) = definitions.iter().rfind(is_before) {
                return Some(rules.clone());
            }
            later = later.or(definitions.last().cloned());
            position = self.module(module).content.origin;
        }
        later
    }

    /// Returns the macros of a crate by name. Of two with one name, that with `#[macro_export]` counts.
    fn macros_below(&self, root: ModuleId) -> HashMap<String, Def> {
        let tables: Vec<_> = self.descendants(root).into_iter().map(|module| self.table(module)).collect();
        let mut all: Vec<&Def> = tables.iter().flat_map(|table| table.macros.values().flatten()).collect();
        all.sort_by_key(|rules| named(&rules.raw.attrs, "macro_export").next().is_some());
        all.into_iter().map(|rules| (rules.name.clone(), rules.clone())).collect()
    }
}
