//! Where a module's tokens come from.

use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;
use proc_macro2::TokenStream;
use syn::{Expr, ExprLit, Lit, Meta};

use super::{Def, Gap, ModuleId, Program};
use crate::diagnostics::Diagnostic;
use crate::input::rust::k8s_openapi;
use crate::input::rust::kube::mentions_kinds;
use crate::input::rust::limits::{self, MAX_FILE_BYTES, MAX_FILE_TOKENS, MAX_FILE_USES, MAX_MODULE_DEPTH};
use crate::input::rust::syntax::{all_tokens, named};
use crate::model::HEADER;
use crate::paths::shown;

pub struct Content {
    /// The `mod` item or the block.
    pub origin: Origin,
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
        if file.parent() == Some(&self.output) && !file.exists() {
            return Ok(Loaded::Output);
        }
        let unread = |error: Diagnostic| Gap { may_hide_kinds: file.exists(), error: error.at(origin) };
        let source = self.files.read(&file).map_err(unread)?;
        if source.text.lines().next().is_some_and(|line| line.contains(HEADER)) {
            return Ok(Loaded::Output);
        }
        let uses = *self.file_uses.borrow_mut().entry(file.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let gap = |error| Gap { error, may_hide_kinds: uses > 1 || may_lead_to_kinds(&source.text) };
        let too_much = |limit: String| {
            let message = match uses {
                1 => format!("{} is over the limit of {limit}", shown(&file)),
                _ => "this file leads back to itself, or is used too many times".to_owned(),
            };
            let error = limits::exceeded(message).at(origin.or(Origin::new(source.number, 0..0)));
            gap(error.help("split it into modules, and use each once"))
        };
        if uses > MAX_FILE_USES || uses * source.text.len() > MAX_FILE_BYTES {
            return Err(too_much(format!("{} MiB", MAX_FILE_BYTES >> 20)));
        }
        let length = k8s_openapi::declarations_length(self.package(id), &source.text);
        let tokens = self.files.lex(&source, length).map_err(gap)?;
        // No byte makes more than two tokens, so those of a small file need no counting.
        if uses * length * 2 > MAX_FILE_TOKENS && all_tokens(tokens.clone()).nth(MAX_FILE_TOKENS / uses).is_some() {
            return Err(too_much(format!("{MAX_FILE_TOKENS} tokens")));
        }
        Ok(Loaded::Tokens(tokens, folders))
    }
}

/// Whether a text that cannot be read may declare a kind, or bring in another file that does. It errs towards yes.
fn may_lead_to_kinds(text: &str) -> bool {
    let declares_module = |after: &str| after.chars().find(|next| ";{".contains(*next)) == Some(';');
    mentions_kinds(text) || text.contains("include!") || text.split("mod ").skip(1).any(declares_module)
}

/// A path without `..` and links, even if its end does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_path(parent).join(name),
        (Some(parent), None) => real_path(parent).parent().unwrap_or(parent).to_owned(),
        (None, _) => path.to_owned(),
    })
}
