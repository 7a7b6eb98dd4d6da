//! Loads the tokens of a module.

use std::path::{Path, PathBuf};

use crdsmith_schemas::Origin;
use proc_macro2::TokenStream;
use syn::{Expr, ExprLit, Lit, Meta};

use super::{Def, ModuleId, Program, UnreadPart};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::k8s_openapi;
use crate::input::rust::limits::{self, MAX_FILE_BYTES, MAX_FILE_TOKENS, MAX_FILE_USES, MAX_MODULE_DEPTH};
use crate::input::rust::syntax::{all_tokens, named};
use crate::model::HEADER;
use crate::paths::shown;

pub struct ModuleSource {
    /// The `mod` item or the block.
    pub origin: Origin,
    text: ModuleBody,
}

enum ModuleBody {
    /// The one of these files that exists.
    Outline(Vec<(PathBuf, ModuleFolders)>),
    Inline(TokenStream, ModuleFolders),
}

/// The folders in which the files of `mod` items are looked for.
#[derive(Clone, Default)]
pub struct ModuleFolders {
    plain: PathBuf,
    /// The folder that `#[path]` is relative to.
    explicit: PathBuf,
}

pub enum Loaded {
    Tokens(TokenStream, ModuleFolders),
    /// The file is crdsmith's own output.
    Output,
}

impl ModuleFolders {
    /// Returns the folders of a file that owns its folder, as `lib.rs` and `mod.rs` do.
    pub fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.plain.join(format!("{name}.rs")).is_file() || self.plain.join(name).is_dir()
    }

    fn both(folder: PathBuf) -> Self {
        Self { plain: folder.clone(), explicit: folder }
    }
}

impl ModuleSource {
    pub fn root(file: &Path) -> Self {
        Self {
            origin: Origin::default(),
            text: ModuleBody::Outline(vec![(file.to_owned(), ModuleFolders::beside(file))]),
        }
    }

    pub fn block(items: TokenStream, origin: Origin) -> Self {
        Self { origin, text: ModuleBody::Inline(items, ModuleFolders::default()) }
    }

    pub fn of_item(item: &Def, origin: Origin, folders: &ModuleFolders) -> Self {
        let explicit = named(&item.raw.attrs, "path").find_map(|attr| match &attr.meta {
            Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(path), .. }), .. }) => {
                Some(folders.explicit.join(path.value()))
            }
            _ => None,
        });
        let own = folders.plain.join(&item.name);
        let text = match (item.raw.body(), explicit) {
            (Some(body), explicit) => ModuleBody::Inline(body.stream(), ModuleFolders::both(explicit.unwrap_or(own))),
            (None, Some(file)) => ModuleBody::Outline(vec![(file.clone(), ModuleFolders::beside(&file))]),
            (None, None) => ModuleBody::Outline(vec![
                (own.with_extension("rs"), ModuleFolders { plain: own.clone(), explicit: folders.plain.clone() }),
                (own.join("mod.rs"), ModuleFolders::both(own)),
            ]),
        };
        Self { origin, text }
    }

    pub fn existing_file(self) -> Option<PathBuf> {
        let ModuleBody::Outline(choices) = self.text else { return None };
        choices.into_iter().map(|(file, _)| file).find(|file| file.exists())
    }
}

impl Program<'_> {
    pub(super) fn load(&self, id: ModuleId) -> Result<Loaded, UnreadPart> {
        let module = self.module(id);
        let origin = module.content.origin;
        if module.depth > MAX_MODULE_DEPTH {
            let message = format!("modules and blocks nest more than {MAX_MODULE_DEPTH} deep here, or form a cycle");
            return Err(UnreadPart::of_anything(limits::exceeded(message).at(origin)));
        }
        match &module.content.text {
            ModuleBody::Inline(tokens, folders) => Ok(Loaded::Tokens(tokens.clone(), folders.clone())),
            ModuleBody::Outline(choices) => {
                let mut existing = choices.iter().filter(|(file, _)| file.exists());
                let (file, folders) = existing.next().unwrap_or(&choices[0]);
                if let Some((other, _)) = existing.next() {
                    let message = format!("this module has two files, {} and {}", shown(file), shown(other));
                    let error = Diagnostic::of(Code::RustSyntax, message).at(origin).help("remove one of them");
                    return Err(UnreadPart::of_anything(error));
                }
                self.load_file(id, file, folders.clone(), origin)
            }
        }
    }

    /// Loads a file for the `mod` item or the `include!` at `origin`.
    pub(super) fn load_file(
        &self,
        id: ModuleId,
        file: &Path,
        folders: ModuleFolders,
        origin: Origin,
    ) -> Result<Loaded, UnreadPart> {
        let file = real_path(file);
        if !file.exists() && self.is_output(id, &file) {
            return Ok(Loaded::Output);
        }
        let source = self.files.read(&file).map_err(|error| self.unreadable_file(id, &file, error.at(origin)))?;
        if source.text.lines().next().is_some_and(|line| line.contains(HEADER)) {
            return Ok(Loaded::Output);
        }
        let uses = *self.file_uses.borrow_mut().entry(file.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let unread_part =
            |error| if uses > 1 { UnreadPart::of_anything(error) } else { UnreadPart::of_text(error, &source.text) };
        let too_large = |limit: String| {
            let message = match uses {
                1 => format!("{} is over the limit of {limit}", shown(&file)),
                _ => "this file leads back to itself, or is used too many times".to_owned(),
            };
            let error = limits::exceeded(message).at(origin.or(Origin::new(source.number, 0..0)));
            unread_part(error.help("split it into modules, and use each once"))
        };
        if uses > MAX_FILE_USES || uses * source.text.len() > MAX_FILE_BYTES {
            return Err(too_large(format!("{} MiB", MAX_FILE_BYTES >> 20)));
        }
        let length = k8s_openapi::declarations_length(self.package(id), &source.text);
        let tokens = self.files.lex(&source, length).map_err(unread_part)?;
        // No byte makes more than two tokens, so those of a small file need no counting.
        if uses * length * 2 > MAX_FILE_TOKENS && all_tokens(tokens.clone()).nth(MAX_FILE_TOKENS / uses).is_some() {
            return Err(too_large(format!("{MAX_FILE_TOKENS} tokens")));
        }
        Ok(Loaded::Tokens(tokens, folders))
    }

    /// Returns whether crdsmith writes this file, in this run or in one with another `--out`.
    fn is_output(&self, id: ModuleId, file: &Path) -> bool {
        file.parent() == Some(&self.output) || file.ends_with(format!("rust/{}.rs", self.krate(id).target.name))
    }

    /// A file that cannot be read may hold kinds, unless it is missing only until the build script has written it.
    fn unreadable_file(&self, id: ModuleId, file: &Path, error: Diagnostic) -> UnreadPart {
        if file.exists() {
            return UnreadPart::of_anything(error);
        }
        let error = error.help("restore the file, or remove this line; if a build writes the file, run that first");
        let script = std::fs::read_to_string(self.package(id).dir.join("build.rs")).unwrap_or_default();
        let is_named = file.file_name().and_then(|name| name.to_str()).is_some_and(|name| script.contains(name));
        let is_built = is_named || script.contains("out_dir(") || script.contains("src/") || script.contains("\"src\"");
        if is_built { UnreadPart::of_text(error, "") } else { UnreadPart::of_anything(error) }
    }
}

/// Resolves `..` and links in a path, even if its last components do not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_path(parent).join(name),
        (Some(parent), None) => real_path(parent).parent().unwrap_or(parent).to_owned(),
        (None, _) => path.to_owned(),
    })
}
