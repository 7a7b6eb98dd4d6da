//! Where a module's tokens come from.

use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;
use proc_macro2::TokenStream;
use syn::{Expr, ExprLit, Lit, Meta};

use super::{Def, Gap, ModuleId, Program};
use crate::diagnostics::Diagnostic;
use crate::files::HEADER;
use crate::read::limits::{self, MAX_FILE_BYTES, MAX_FILE_USES, MAX_MODULE_DEPTH};
use crate::read::syntax::named;
use crate::read::types::core;

pub struct Content {
    /// The `mod` item or the block.
    origin: Origin,
    text: Text,
}

enum Text {
    /// The first of these files that exists.
    Outline(Vec<(PathBuf, Folders)>),
    Inline(TokenStream, Folders),
}

/// Where the files of `mod` items are looked for.
#[derive(Clone, Default)]
pub struct Folders {
    plain: PathBuf,
    /// What `#[path]` is relative to.
    explicit: PathBuf,
}

pub enum Loaded {
    Tokens(TokenStream, Folders),
    /// The file is crdsmith's own output.
    Output,
}

impl Folders {
    /// For a file that owns its folder, as `lib.rs` and `mod.rs` do.
    pub fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    fn both(folder: PathBuf) -> Self {
        Self { plain: folder.clone(), explicit: folder }
    }
}

impl Content {
    pub fn root(file: &Path) -> Self {
        Self { origin: Origin::default(), text: Text::Outline(vec![(file.to_owned(), Folders::beside(file))]) }
    }

    pub fn block(items: TokenStream, origin: Origin) -> Self {
        Self { origin, text: Text::Inline(items, Folders::default()) }
    }

    pub fn of_item(item: &Def, origin: Origin, folders: &Folders) -> Self {
        let explicit = named(&item.raw.attrs, "path").find_map(|attr| match &attr.meta {
            Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(path), .. }), .. }) => {
                Some(folders.explicit.join(path.value()))
            }
            _ => None,
        });
        let own = folders.plain.join(&item.name);
        let text = match (item.raw.body(), explicit) {
            (Some(body), explicit) => Text::Inline(body.stream(), Folders::both(explicit.unwrap_or(own))),
            (None, Some(file)) => Text::Outline(vec![(file.clone(), Folders::beside(&file))]),
            (None, None) => Text::Outline(vec![
                (own.with_extension("rs"), Folders { plain: own.clone(), explicit: folders.plain.clone() }),
                (own.join("mod.rs"), Folders::both(own)),
            ]),
        };
        Self { origin, text }
    }
}

impl Program<'_> {
    pub(super) fn load(&self, id: ModuleId) -> Result<Loaded, Gap> {
        let module = self.module(id);
        let origin = module.content.origin;
        if module.depth > MAX_MODULE_DEPTH {
            let message = format!("modules and blocks nest more than {MAX_MODULE_DEPTH} deep here, or form a cycle");
            return Err(Gap::hiding_kinds(limits::exceeded(message).at(origin)));
        }
        match &module.content.text {
            Text::Inline(tokens, folders) => Ok(Loaded::Tokens(tokens.clone(), folders.clone())),
            Text::Outline(choices) => {
                let (file, folders) = choices.iter().find(|(file, _)| file.exists()).unwrap_or(&choices[0]);
                self.load_file(id, file, folders.clone(), origin)
            }
        }
    }

    /// Loads a file for the `mod` item or the `include!` at `origin`.
    pub(super) fn load_file(&self, id: ModuleId, file: &Path, folders: Folders, origin: Origin) -> Result<Loaded, Gap> {
        let file = real_path(file);
        if !file.exists() && file.parent() == Some(&self.output) {
            return Ok(Loaded::Output);
        }
        let unread = |error: Diagnostic| Gap { may_hide_kinds: file.exists(), error: error.at(origin) };
        let source = self.files.read(&file).map_err(unread)?;
        if source.text.lines().next().is_some_and(|line| line.contains(HEADER)) {
            return Ok(Loaded::Output);
        }
        let uses = *self.file_uses.borrow_mut().entry(file.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if uses > MAX_FILE_USES || uses * source.text.len() > MAX_FILE_BYTES {
            let message = match uses {
                1 => format!("this file is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
                _ => "this file leads back to itself, or is used too many times".to_owned(),
            };
            return Err(Gap::hiding_kinds(limits::exceeded(message).at(origin).in_file(file)));
        }
        let tokens = self.files.lex(&source, core::declarations_length(self.package(id), &source.text));
        let unlexed = |error| Gap { error, may_hide_kinds: crate::read::kube::mentions_kinds(&source.text) };
        Ok(Loaded::Tokens(tokens.map_err(unlexed)?, folders))
    }
}

/// A path without `..` and links, even if its end does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_path(parent).join(name),
        (Some(parent), None) => real_path(parent).parent().unwrap_or(parent).to_owned(),
        (None, _) => path.to_owned(),
    })
}
