//! Follows a path, one segment at a time.

use super::table::{Binding, Table, Target};
use super::{Def, LibraryPath, ModuleId, Program, Visibility, library};
use crate::input::cargo::PackageId;
use crate::input::rust::limits::EFFORT_OF_A_LOOKUP;
use crate::input::rust::syntax::{Keyword, name_of};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Namespace {
    Types,
    Values,
}

/// A path without generic arguments.
#[derive(Clone, Debug, Default)]
pub struct SimplePath {
    pub segments: Vec<String>,
    /// It starts with `::`.
    is_global: bool,
    is_import: bool,
}

#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Meaning {
    Module(ModuleId),
    Item(Def),
    /// A variant, or what an `impl` or a trait may define under this name.
    Member(Def, String),
    Library(LibraryPath),
}

#[derive(Clone)]
pub struct Found {
    pub meaning: Meaning,
    pub visibility: Visibility,
}

/// The place at which a path ended in nothing.
#[derive(Clone, Debug)]
pub struct Unresolved {
    pub module: ModuleId,
    pub name: String,
    /// An import led here.
    is_imported: bool,
}

impl Unresolved {
    pub(super) fn new(module: ModuleId, name: &str) -> Self {
        Self { module, name: name.to_owned(), is_imported: false }
    }
}

impl SimplePath {
    pub(super) fn import(is_global: bool) -> Self {
        Self { segments: Vec::new(), is_global, is_import: true }
    }

    pub fn of(path: &syn::Path) -> Self {
        let segments = path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
        Self { segments, is_global: path.leading_colon.is_some(), is_import: false }
    }

    pub fn parse(text: &str) -> Self {
        let segments = text.trim_start_matches("::").split("::").map(|segment| segment.trim().to_owned()).collect();
        Self { segments, ..Self::default() }
    }
}

impl Program<'_> {
    pub fn resolve(&self, from: ModuleId, path: &SimplePath, namespace: Namespace) -> Result<Meaning, Unresolved> {
        let Some((first, rest)) = path.segments.split_first() else {
            return Ok(Meaning::Module(self.krate(from).root));
        };
        let start =
            self.first_segment(from, first, path, if rest.is_empty() { namespace } else { Namespace::Types })?;
        self.descend(from, start, rest, namespace)
    }

    /// Resolves a path from `crdsmith.toml`, which may start with any crate of the workspace or its dependencies.
    pub fn resolve_anywhere(&self, from: ModuleId, text: &str) -> Result<Meaning, Unresolved> {
        let path = SimplePath::parse(text);
        self.resolve(from, &path, Namespace::Types).or_else(|unresolved| {
            let is_named = |target: &crate::input::cargo::Target| target.name == path.segments[0];
            let mut packages = self.workspace.packages.iter();
            let start = match packages.position(|package| package.library.as_ref().is_some_and(is_named)) {
                _ if is_named(&self.krate(from).target) => Some(Meaning::Module(self.krate(from).root)),
                package => package.and_then(|package| self.library_of(package)),
            };
            self.descend(from, start.ok_or(unresolved)?, &path.segments[1..], Namespace::Types)
        })
    }

    fn descend(&self, from: ModuleId, start: Meaning, rest: &[String], last: Namespace) -> Result<Meaning, Unresolved> {
        rest.iter().enumerate().try_fold(start, |meaning, (index, name)| match meaning {
            Meaning::Module(module) if name == "super" => self.parent_module(module),
            Meaning::Module(module) => {
                let namespace = if index + 1 == rest.len() { last } else { Namespace::Types };
                self.lookup(module, name, namespace).map(|found| found.meaning)
            }
            Meaning::Item(def) => Ok(Meaning::Member(def, name.clone())),
            Meaning::Library(path) => Ok(self.library_child(&path, name)),
            Meaning::Member(..) => Err(Unresolved::new(from, name)),
        })
    }

    fn parent_module(&self, module: ModuleId) -> Result<Meaning, Unresolved> {
        let parent = self.module(self.named_module(module)).parent;
        parent.map(|parent| Meaning::Module(self.named_module(parent))).ok_or_else(|| Unresolved::new(module, "super"))
    }

    fn first_segment(
        &self,
        from: ModuleId,
        name: &str,
        path: &SimplePath,
        namespace: Namespace,
    ) -> Result<Meaning, Unresolved> {
        let krate = self.krate(from);
        match name {
            "crate" => return Ok(Meaning::Module(krate.root)),
            "self" => return Ok(Meaning::Module(self.named_module(from))),
            "super" => return self.parent_module(from),
            _ => {}
        }
        let as_crate = || (namespace == Namespace::Types).then(|| self.extern_prelude(from, name)).flatten();
        if krate.target.edition == 2015 && (path.is_global || path.is_import) {
            return self
                .lookup(krate.root, name, namespace)
                .map(|found| found.meaning)
                .or_else(|no| as_crate().ok_or(no));
        }
        // In an import, rustc refuses a name that is both a crate and from a glob. So the globs need not be followed.
        let skips_scope = path.is_global || path.is_import && !self.table(from).names.contains_key(name);
        if let Some(found) = skips_scope.then(as_crate).flatten() {
            return Ok(found);
        }
        self.lookup_lexically(from, name, namespace).or_else(|unresolved| {
            let prelude = || library::prelude(name).filter(|path| !unresolved.is_imported || path.is_trait());
            as_crate().or_else(|| prelude().map(Meaning::Library)).ok_or(unresolved)
        })
    }

    fn lookup_lexically(&self, from: ModuleId, name: &str, namespace: Namespace) -> Result<Meaning, Unresolved> {
        let module = self.module(from);
        match (self.lookup(from, name, namespace), module.parent) {
            (Err(unresolved), Some(parent)) if module.name.is_none() && !unresolved.is_imported => {
                self.lookup_lexically(parent, name, namespace)
            }
            (answer, _) => answer.map(|found| found.meaning),
        }
    }

    /// A crate that every module can name.
    pub(super) fn extern_prelude(&self, from: ModuleId, name: &str) -> Option<Meaning> {
        let root = self.table(self.krate(from).root);
        let renamed = root.names.get(name).into_iter().flatten().find_map(|binding| match &binding.target {
            Target::Crate(original) => Some(original.as_str()),
            _ => None,
        });
        self.extern_crate(from, renamed.unwrap_or(name))
    }

    fn extern_crate(&self, from: ModuleId, name: &str) -> Option<Meaning> {
        let (krate, package) = (self.krate(from), self.package(from));
        let own_library = package.library.as_ref().filter(|library| library.root_file != krate.target.root_file);
        match name {
            "self" => Some(Meaning::Module(krate.root)),
            "std" | "core" | "alloc" => Some(Meaning::Library(LibraryPath::new("std", &[]))),
            _ if own_library.is_some_and(|library| library.name == name) => self.library_of(krate.package),
            _ => self.library_of(*package.dependencies.get(name)?),
        }
    }

    pub(super) fn library_of(&self, id: PackageId) -> Option<Meaning> {
        let package = &self.workspace.packages[id];
        let target = package.library.as_ref()?;
        Some(library::root(id, package).map_or_else(|| Meaning::Module(self.root(id, target)), Meaning::Library))
    }

    /// What `name` means inside a module, whether or not it can be seen from outside.
    pub(super) fn lookup(&self, module: ModuleId, name: &str, namespace: Namespace) -> Result<Found, Unresolved> {
        let first_item = || self.table(module).items.first().map(|item| self.origin(item));
        if !self.effort.spend(EFFORT_OF_A_LOOKUP, || first_item().unwrap_or(self.module(module).content.origin)) {
            return Err(Unresolved::new(module, name));
        }
        self.lookups.answer((module, name.to_owned(), namespace), || {
            let mut unresolved = Unresolved::new(module, name);
            let mut explicit = |table: &Table| {
                table.names.get(name)?.iter().find_map(|binding| match self.follow(module, binding, namespace) {
                    Ok(meaning) => Some(Found { meaning: meaning?, visibility: binding.visibility }),
                    Err(deeper) => {
                        unresolved = Unresolved { is_imported: true, ..deeper };
                        None
                    }
                })
            };
            let globbed = |table: &Table| {
                let mut globs = table.globs.iter().take_while(|_| !self.effort.is_spent());
                globs.find_map(|(visibility, path)| self.through_glob(module, *visibility, path, name, namespace))
            };
            let written = self.table(module);
            let found = explicit(&written).or_else(|| {
                let expanded = self.expanded_table(module);
                explicit(&expanded).or_else(|| globbed(&written)).or_else(|| globbed(&expanded))
            });
            found.ok_or(unresolved)
        })
    }

    /// What a binding stands for, if that is in `namespace`.
    pub(super) fn follow(
        &self,
        module: ModuleId,
        binding: &Binding,
        namespace: Namespace,
    ) -> Result<Option<Meaning>, Unresolved> {
        let of_types = namespace == Namespace::Types;
        Ok(match &binding.target {
            Target::Module(child) => of_types.then_some(Meaning::Module(*child)),
            Target::Crate(name) => self.extern_crate(module, name).filter(|_| of_types),
            Target::Import(path) => Some(self.resolve(module, path, namespace)?),
            Target::Item(def) => {
                let is_there = match def.raw.keyword {
                    Keyword::Fn | Keyword::Const => !of_types,
                    Keyword::Struct => true,
                    _ => of_types,
                };
                is_there.then(|| Meaning::Item(def.clone()))
            }
        })
    }

    fn through_glob(
        &self,
        module: ModuleId,
        own: Visibility,
        path: &SimplePath,
        name: &str,
        namespace: Namespace,
    ) -> Option<Found> {
        let meaning = match self.resolve(module, path, Namespace::Types).ok()? {
            Meaning::Module(source) => {
                let found = self.lookup(source, name, namespace).ok()?;
                let visibility = match (own, found.visibility) {
                    (Visibility::Within(scope), theirs) if self.is_visible(theirs, scope) => own,
                    (_, theirs) => theirs,
                };
                return self.is_visible(found.visibility, module).then_some(Found { visibility, ..found });
            }
            Meaning::Item(def) if has_variant(&def, name) => Meaning::Member(def, name.to_owned()),
            Meaning::Library(path) if path.exports(name) => self.library_child(&path, name),
            _ => return None,
        };
        Some(Found { meaning, visibility: own })
    }

    /// The one spelling that all paths to the same thing share.
    pub fn canonical_path(&self, resolution: &Result<Meaning, Unresolved>) -> String {
        let inside = |module, name: &str| format!("{}::{name}", self.module_path(module).join("::"));
        match resolution {
            Ok(Meaning::Module(module)) => self.module_path(*module).join("::"),
            Ok(Meaning::Item(def)) => inside(def.module, &def.name),
            Ok(Meaning::Member(def, name)) => format!("{}::{name}", inside(def.module, &def.name)),
            Ok(Meaning::Library(path)) => path.to_string(),
            Err(unresolved) => inside(unresolved.module, &unresolved.name),
        }
    }

    /// The names that a module declares or imports one by one.
    pub fn names_in(&self, module: ModuleId) -> Vec<String> {
        self.table(module).names.keys().cloned().collect()
    }
}

fn has_variant(def: &Def, name: &str) -> bool {
    let is_it = |token| matches!(token, proc_macro2::TokenTree::Ident(ident) if name_of(&ident) == name);
    def.raw.keyword == Keyword::Enum && def.raw.body().is_some_and(|body| body.stream().into_iter().any(is_it))
}
