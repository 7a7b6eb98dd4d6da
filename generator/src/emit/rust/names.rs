//! Short names for the types that the module mentions.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Module;
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Item, ItemId};

/// What the module itself uses, and an alias must not hide.
const RESERVED: &str = "AsVec Atomic Changes Clone Compare Copy Debug Default FreeForm Keyed List Map Mode None Optional \
                        Plain Pointer Quantity Replace Self Set Some String T Time Types Unseen Vec Write CRDS";

pub struct Names {
    /// Those that types of different modules have, so that each of them is called after its module.
    shared: HashSet<String>,
    /// By the type's full spelling, which also makes one of two items that are the same Rust type.
    aliases: BTreeMap<String, Ident>,
    taken: HashSet<String>,
}

impl Names {
    pub fn new(items: &[Item]) -> Self {
        let mut homes = HashMap::new();
        let namesakes = items.iter().filter(|item| *homes.entry(&item.name).or_insert(&item.module) != &item.module);
        let shared = namesakes.map(|item| item.name.clone()).collect();
        Self { shared, aliases: BTreeMap::new(), taken: HashSet::new() }
    }

    /// A name that nothing else in the module has.
    pub fn fresh(&mut self, candidates: impl IntoIterator<Item = String>, stem: &str) -> Ident {
        let numbered = (self.taken.len()..).map(|number| format!("{stem}{number}"));
        let is_free = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && !self.taken.contains(name)
                && !RESERVED.split(' ').any(|it| it == name)
        };
        let name = candidates.into_iter().chain(numbered).find(is_free).expect("there is no end to numbers");
        self.taken.insert(name.clone());
        format_ident!("{name}")
    }

    fn alias(&mut self, item: &Item, spelling: String) -> Ident {
        if let Some(alias) = self.aliases.get(&spelling) {
            return alias.clone();
        }
        let plain = |name: &str| name.trim_start_matches("r#").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = plain(&item.name);
        let name =
            if name.starts_with(char::is_uppercase) && !name.contains('_') { name } else { name.to_upper_camel_case() };
        let qualified = item.module.iter().rev().map(|module| plain(module).to_upper_camel_case() + &name);
        let bare = (!self.shared.contains(&item.name)).then(|| name.clone());
        let alias = self.fresh(bare.into_iter().chain(qualified), "Type");
        self.aliases.insert(spelling, alias.clone());
        alias
    }

    pub fn aliases(&self) -> TokenStream {
        let aliases = self.aliases.iter().map(|(spelling, alias)| {
            let ty = tokens(spelling);
            quote!(type #alias = #ty;)
        });
        aliases.collect()
    }
}

/// Source text that the reader took from tokens. Were it broken, the file would not parse, which is reported.
pub fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

impl Module<'_> {
    /// The module's name for an item, if the crate can name it at all.
    pub(super) fn name(&mut self, id: ItemId) -> Option<Ident> {
        let item = &self.declarations[id];
        let spelling = item.spellings.get(&self.krate)?;
        Some(self.names.alias(item, format!("{}{}", spelling.path, spelling.arguments)))
    }

    pub(super) fn sees_fields_of(&self, id: ItemId) -> bool {
        self.declarations[id].spellings.get(&self.krate).is_some_and(|spelling| spelling.transparent)
    }

    /// Says what is wrong with an item whose fields the module cannot see, and how to mend it.
    pub(super) fn hidden(&self, id: ItemId, diagnostic: Diagnostic) -> Diagnostic {
        let item = &self.declarations[id];
        diagnostic.help(if self.defines(id) {
            format!("make `{}` and all its fields at least `pub(crate)`, and the modules around it too", item.name)
        } else {
            format!(
                "`{}` must be exported by a direct dependency, with public fields and no `non_exhaustive`",
                item.name
            )
        })
    }
}
