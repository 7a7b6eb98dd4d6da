//! Tracks the parts of the source that are not read for certain, and whether an API may need one of them.

use std::collections::BTreeSet;
use std::rc::Rc;

use crdsmith_schemas::Origin;
use proc_macro2::{TokenStream, TokenTree};

use super::load::{ModuleFolders, ModuleSource};
use super::unread_part::{UnreadPart, may_lead_to_kinds};
use super::{Def, Program};
use crate::input::rust::kube::kube_attributes;
use crate::input::rust::syntax::{Doubt, ItemKind, RawItem, all_tokens, is_punct, is_word, name_of};

impl Program<'_> {
    pub(super) fn track(&self, part: UnreadPart) -> Rc<UnreadPart> {
        let part = Rc::new(part);
        self.unread.borrow_mut().push(Rc::clone(&part));
        part
    }

    /// Returns the parts that may hold a name or an `impl` that was looked for.
    pub fn needed_parts(&self) -> Vec<Rc<UnreadPart>> {
        let types = self.types_with_impls_sought.borrow();
        let may_implement = |part: &UnreadPart| {
            ["impl", "for"].iter().any(|&word| part.words.contains(word)) && !part.words.is_disjoint(&types)
        };
        self.unread.borrow().iter().filter(|part| part.is_looked_into.get() || may_implement(part)).cloned().collect()
    }

    /// Makes the part for an item that does not parse. It runs up to the next `;` or braces, so it can hold the whole
    /// of the item after it.
    pub(super) fn malformed_part(&self, item: &RawItem, mistake: &syn::Error, folders: &ModuleFolders) -> UnreadPart {
        let words = words_of(item.tokens());
        let may_call_or_import =
            item.head().iter().any(|token| is_punct(Some(token), '!') || is_word(Some(token), "use"));
        let is_nameless_call = item.kind == ItemKind::Other && is_punct(item.head().first(), '!');
        let may_be_module = item.kind == ItemKind::Other
            && (words.contains("path") || words.iter().any(|word| folders.has_module(word)));
        let has_next_items_attributes = item.is_annotated() && is_punct(item.head().first(), ';');
        UnreadPart {
            may_hide_kinds: is_nameless_call
                || has_next_items_attributes
                || may_be_module
                || leads_to_kinds(item.tokens()),
            may_bind_any_name: item.name.is_none() || may_call_or_import,
            extent: self.files.origin(&item.tokens()),
            words,
            ..UnreadPart::new(self.files.syntax_error(mistake))
        }
    }

    /// Makes the part for an item that an unknown `cfg` option removes, keeps or changes.
    pub(super) fn undecided_part(&self, item: &Def, doubt: &Doubt, folders: &ModuleFolders) -> UnreadPart {
        let head = || item.raw.head().iter().cloned();
        let words = match item.raw.kind {
            ItemKind::Use | ItemKind::MacroCall | ItemKind::ExternCrate => words_of(head().collect()),
            ItemKind::Impl => words_of(head().filter(|token| !matches!(token, TokenTree::Group(_))).collect()),
            _ => [item.name.clone()].into(),
        };
        let may_hide_kinds = match (item.raw.kind, item.raw.body()) {
            (ItemKind::Mod, None) => {
                let file = ModuleSource::of_item(item, Origin::default(), folders).existing_file();
                file.and_then(|file| self.files.read(&file).ok()).is_some_and(|source| may_lead_to_kinds(&source.text))
            }
            (ItemKind::Mod, Some(body)) => leads_to_kinds(body.stream()),
            (ItemKind::Use, _) => false,
            (ItemKind::MacroCall, _) => leads_to_kinds(item.raw.tokens()),
            _ => kube_attributes(item.raw.tokens()).next().is_some(),
        };
        let is_glob =
            item.raw.kind == ItemKind::Use && all_tokens(head().collect()).any(|token| is_punct(Some(&token), '*'));
        UnreadPart {
            may_hide_kinds,
            words,
            may_bind_any_name: is_glob,
            ..UnreadPart::new(doubt.diagnostic(&self.files))
        }
    }

    /// Makes the part for several items under one unknown `cfg` option, as in `cfg_if!` or after `#![cfg(..)]`.
    pub(super) fn undecided_items(&self, items: TokenStream, doubt: &Doubt) -> UnreadPart {
        let may_hide_kinds = leads_to_kinds(items.clone());
        UnreadPart { may_hide_kinds, words: words_of(items), ..UnreadPart::new(doubt.diagnostic(&self.files)) }
    }
}

fn words_of(tokens: TokenStream) -> BTreeSet<String> {
    all_tokens(tokens)
        .filter_map(|token| if let TokenTree::Ident(word) = token { Some(name_of(&word)) } else { None })
        .collect()
}

/// Returns whether the tokens may declare a kind, a macro that does, or a file that does.
fn leads_to_kinds(tokens: TokenStream) -> bool {
    let is_telling = |token| {
        ["CustomResource", "CustomResourceExt", "mod", "include", "macro_rules"]
            .iter()
            .any(|word| is_word(Some(&token), word))
    };
    all_tokens(tokens.clone()).any(is_telling) || kube_attributes(tokens).next().is_some()
}
