//! Gives short names to the types that one crate's module mentions, and knows which of them the crate can see.

use std::collections::{BTreeMap, HashMap, HashSet};

use crdsmith_schemas::Origin;
use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::syntax::tokens;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{CrateId, Declarations, Item, ItemId};

/// The names that the module itself uses, and that an alias must not hide.
const RESERVED: &str = "AsVec Atomic Changes Clone Compare Copy Debug Default FreeForm Keyed List Map Mode None Optional \
                        Plain Pointer Quantity Replace Self Set Some String T Time Types Unseen Vec Write CRDS";

pub(super) struct TypeNames<'a> {
    declarations: &'a Declarations,
    krate: CrateId,
    /// The names that types of different modules have. Each of those types gets its module as a prefix.
    ambiguous: HashSet<&'a str>,
    /// By the type's full path, so that two items that are the same Rust type get one alias.
    aliases: BTreeMap<String, Ident>,
    taken: HashSet<String>,
}

impl<'a> TypeNames<'a> {
    pub fn new(declarations: &'a Declarations, krate: CrateId) -> Self {
        let mut first_modules = HashMap::new();
        let items = declarations.items.iter();
        let ambiguous = items.filter(|item| *first_modules.entry(&item.name).or_insert(&item.module) != &item.module);
        let ambiguous = ambiguous.map(|item| item.name.as_str()).collect();
        Self { declarations, krate, ambiguous, aliases: BTreeMap::new(), taken: HashSet::new() }
    }

    pub fn declarations(&self) -> &'a Declarations {
        self.declarations
    }

    /// Returns the path of the `crdsmith` crate.
    pub fn runtime(&self) -> TokenStream {
        let name = tokens(self.declarations.crates[self.krate.0].runtime.as_deref().unwrap_or("crdsmith"));
        quote!(::#name)
    }

    pub fn is_local(&self, id: ItemId) -> bool {
        self.declarations[id].defined_in == Some(self.krate)
    }

    pub fn sees_fields_of(&self, id: ItemId) -> bool {
        self.declarations[id].spellings.get(&self.krate).is_some_and(|spelling| spelling.transparent)
    }

    /// Returns the module's name for an item, if the crate can name it at all.
    pub fn name(&mut self, id: ItemId) -> Option<Ident> {
        let item = &self.declarations[id];
        let spelling = item.spellings.get(&self.krate)?;
        Some(self.alias(item, format!("{}{}", spelling.path, spelling.arguments)))
    }

    /// Returns the name of an item whose fields the marker at `origin` needs, or reports that they are hidden.
    pub fn name_with_fields(&mut self, id: ItemId, origin: Origin, diagnostics: &Diagnostics) -> Option<Ident> {
        if self.sees_fields_of(id) {
            return self.name(id);
        }
        let item = &self.declarations[id];
        let message =
            format!("this marker needs code that uses the fields of `{}`, and that code cannot see them", item.name);
        let error = Diagnostic::of(Code::HiddenFields, message).at(origin).related(item.origin, "it is declared here");
        diagnostics.push(error.help(self.help_to_expose(id)));
        None
    }

    /// Says how to make the fields of an item visible to the module.
    pub fn help_to_expose(&self, id: ItemId) -> String {
        let name = &self.declarations[id].name;
        if self.is_local(id) {
            format!("make `{name}` and all its fields at least `pub(crate)`, and the modules around it too")
        } else {
            format!("`{name}` must be exported by a direct dependency, with public fields and no `non_exhaustive`")
        }
    }

    /// Takes the first of `candidates` that nothing else in the module has, or else `stem` with a number.
    pub fn claim(&mut self, candidates: impl IntoIterator<Item = String>, stem: &str) -> Ident {
        let numbered = (self.taken.len()..).map(|number| format!("{stem}{number}"));
        let is_free = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && !self.taken.contains(name)
                && !RESERVED.split(' ').any(|reserved| reserved == name)
        };
        let name = candidates.into_iter().chain(numbered).find(is_free).expect("the numbers do not run out");
        self.taken.insert(name.clone());
        format_ident!("{name}")
    }

    /// Writes the type aliases for all the names that were given out.
    pub fn aliases(&self) -> TokenStream {
        let aliases = self.aliases.iter().map(|(path, alias)| {
            let ty = tokens(path);
            quote!(type #alias = #ty;)
        });
        aliases.collect()
    }

    fn alias(&mut self, item: &Item, path: String) -> Ident {
        if let Some(alias) = self.aliases.get(&path) {
            return alias.clone();
        }
        let plain = |name: &str| name.trim_start_matches("r#").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = plain(&item.name);
        let name =
            if name.starts_with(char::is_uppercase) && !name.contains('_') { name } else { name.to_upper_camel_case() };
        let qualified = item.module.iter().rev().map(|module| plain(module).to_upper_camel_case() + &name);
        let bare = (!self.ambiguous.contains(item.name.as_str())).then(|| name.clone());
        let alias = self.claim(bare.into_iter().chain(qualified), "Type");
        self.aliases.insert(path, alias.clone());
        alias
    }
}
