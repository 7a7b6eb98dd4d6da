//! Resolves a path, one segment at a time.

use super::table::{Binding, BindingTarget, ModuleTable};
use super::{Def, LibraryPath, ModuleId, Program, SimplePath, Visibility, library};
use crate::input::cargo::PackageId;
use crate::input::rust::limits::STEPS_PER_LOOKUP;
use crate::input::rust::syntax::{ItemKind, is_word, name_of};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Namespace {
    Types,
    Values,
}

/// What a path refers to.
#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Resolved {
    Module(ModuleId),
    Item(Def),
    /// A variant, or an associated item that an `impl` or a trait may define under this name.
    Member(Def, String),
    Library(LibraryPath),
}

#[derive(Clone)]
pub struct FoundName {
    pub resolved: Resolved,
    pub visibility: Visibility,
}

/// The segment of a path that was not found, and the module in which it was looked up.
#[derive(Clone, Debug)]
pub struct Unresolved {
    pub module: ModuleId,
    pub name: String,
    /// The lookup followed an import to get here.
    is_imported: bool,
}

impl Unresolved {
    pub(super) fn new(module: ModuleId, name: &str) -> Self {
        Self { module, name: name.to_owned(), is_imported: false }
    }
}

impl Program<'_> {
    pub fn resolve(&self, from: ModuleId, path: &SimplePath, namespace: Namespace) -> Result<Resolved, Unresolved> {
        let Some((first, rest)) = path.segments.split_first() else {
            return Ok(Resolved::Module(self.krate(from).root));
        };
        let start =
            self.first_segment(from, first, path, if rest.is_empty() { namespace } else { Namespace::Types })?;
        self.descend(from, start, rest, namespace)
    }

    /// Resolves a path from `crdsmith.toml`, which may start with any crate of the workspace or its dependencies.
    pub fn resolve_anywhere(&self, from: ModuleId, text: &str) -> Result<Resolved, Unresolved> {
        let path = SimplePath::parse(text);
        self.resolve(from, &path, Namespace::Types).or_else(|unresolved| {
            let is_named = |target: &crate::input::cargo::Target| target.name == path.segments[0];
            let mut packages = self.workspace.packages.iter();
            let start = match packages.position(|package| package.library.as_ref().is_some_and(is_named)) {
                _ if is_named(&self.krate(from).target) => Some(Resolved::Module(self.krate(from).root)),
                package => package.and_then(|package| self.library_of(package)),
            };
            self.descend(from, start.ok_or(unresolved)?, &path.segments[1..], Namespace::Types)
        })
    }

    fn descend(
        &self,
        from: ModuleId,
        start: Resolved,
        rest: &[String],
        last: Namespace,
    ) -> Result<Resolved, Unresolved> {
        rest.iter().enumerate().try_fold(start, |resolved, (index, name)| match resolved {
            Resolved::Module(module) if name == "super" => self.parent_module(module),
            Resolved::Module(module) => {
                let namespace = if index + 1 == rest.len() { last } else { Namespace::Types };
                self.lookup(module, name, namespace).map(|found| found.resolved)
            }
            Resolved::Item(def) => Ok(Resolved::Member(def, name.clone())),
            Resolved::Library(path) => Ok(self.library_child(&path, name)),
            Resolved::Member(..) => Err(Unresolved::new(from, name)),
        })
    }

    fn parent_module(&self, module: ModuleId) -> Result<Resolved, Unresolved> {
        let parent = self.module(self.named_module(module)).parent;
        parent.map(|parent| Resolved::Module(self.named_module(parent))).ok_or_else(|| Unresolved::new(module, "super"))
    }

    fn first_segment(
        &self,
        from: ModuleId,
        name: &str,
        path: &SimplePath,
        namespace: Namespace,
    ) -> Result<Resolved, Unresolved> {
        let krate = self.krate(from);
        match name {
            "crate" => return Ok(Resolved::Module(krate.root)),
            "self" => return Ok(Resolved::Module(self.named_module(from))),
            "super" => return self.parent_module(from),
            _ => {}
        }
        let as_crate = || (namespace == Namespace::Types).then(|| self.extern_prelude(from, name)).flatten();
        if krate.target.edition == 2015 && (path.is_global || path.is_import) {
            return self
                .lookup(krate.root, name, namespace)
                .map(|found| found.resolved)
                .or_else(|unresolved| as_crate().ok_or(unresolved));
        }
        // In an import, rustc refuses a name that is both a crate and from a glob. So the globs need not be followed.
        let skips_scope = path.is_global || path.is_import && !self.table(from).names.contains_key(name);
        if let Some(found) = skips_scope.then(as_crate).flatten() {
            return Ok(found);
        }
        self.lookup_lexically(from, name, namespace).or_else(|unresolved| {
            let prelude = || library::prelude(name).filter(|path| !unresolved.is_imported || path.is_trait());
            as_crate().or_else(|| prelude().map(Resolved::Library)).ok_or(unresolved)
        })
    }

    fn lookup_lexically(&self, from: ModuleId, name: &str, namespace: Namespace) -> Result<Resolved, Unresolved> {
        let module = self.module(from);
        match (self.lookup(from, name, namespace), module.parent) {
            (Err(unresolved), Some(parent)) if module.name.is_none() && !unresolved.is_imported => {
                self.lookup_lexically(parent, name, namespace)
            }
            (result, _) => result.map(|found| found.resolved),
        }
    }

    /// Looks `name` up among the crates that every module can name.
    pub(super) fn extern_prelude(&self, from: ModuleId, name: &str) -> Option<Resolved> {
        let root = self.table(self.krate(from).root);
        let renamed = root.names.get(name).into_iter().flatten().find_map(|binding| match &binding.target {
            BindingTarget::Crate(original) => Some(original.as_str()),
            _ => None,
        });
        self.extern_crate(from, renamed.unwrap_or(name))
    }

    fn extern_crate(&self, from: ModuleId, name: &str) -> Option<Resolved> {
        let (krate, package) = (self.krate(from), self.package(from));
        let own_library = package.library.as_ref().filter(|library| library.root_file != krate.target.root_file);
        match name {
            "self" => Some(Resolved::Module(krate.root)),
            "std" | "core" | "alloc" => Some(Resolved::Library(LibraryPath::new("std", &[]))),
            _ if own_library.is_some_and(|library| library.name == name) => self.library_of(krate.package),
            _ => self.library_of(*package.dependencies.get(name)?),
        }
    }

    pub(super) fn library_of(&self, id: PackageId) -> Option<Resolved> {
        let package = &self.workspace.packages[id];
        let target = package.library.as_ref()?;
        Some(library::root(id, package).map_or_else(|| Resolved::Module(self.root(id, target)), Resolved::Library))
    }

    fn library_child(&self, parent: &LibraryPath, name: &str) -> Resolved {
        let in_source = parent.has_in_source(name).then(|| self.in_kube_core(parent, name));
        in_source.flatten().unwrap_or_else(|| {
            let mut child = parent.clone();
            child.segments.push(name.to_owned());
            Resolved::Library(child)
        })
    }

    fn in_kube_core(&self, kube: &LibraryPath, name: &str) -> Option<Resolved> {
        let id = kube.package?;
        let id = self.workspace.packages[id].dependencies.get("kube_core").copied().unwrap_or(id);
        let root = self.root(id, self.workspace.packages[id].library.as_ref()?);
        Some(self.lookup(root, name, Namespace::Types).ok()?.resolved)
    }

    /// Looks `name` up in a module, whatever its visibility.
    pub(super) fn lookup(&self, module: ModuleId, name: &str, namespace: Namespace) -> Result<FoundName, Unresolved> {
        let first_item = || self.table(module).items.first().map(|item| self.origin(item));
        if !self.budget.spend(STEPS_PER_LOOKUP, || first_item().unwrap_or(self.module(module).content.origin)) {
            return Err(Unresolved::new(module, name));
        }
        self.lookups.get_or_compute((module, name.to_owned(), namespace), || {
            let mut unresolved = Unresolved::new(module, name);
            let mut explicit = |table: &ModuleTable| {
                table.note_lookup(name);
                table.names.get(name)?.iter().find_map(|binding| match self.follow(module, binding, namespace) {
                    Ok(resolved) => Some(FoundName { resolved: resolved?, visibility: binding.visibility }),
                    Err(deeper) => {
                        unresolved = Unresolved { is_imported: true, ..deeper };
                        None
                    }
                })
            };
            let globbed = |table: &ModuleTable| {
                let mut globs = table.globs.iter().take_while(|_| !self.budget.is_exhausted());
                globs.find_map(|(visibility, path)| self.through_glob(module, *visibility, path, name, namespace))
            };
            let written = self.table(module);
            let found = explicit(&written).or_else(|| {
                let expanded = self.expanded_table(module);
                explicit(&expanded).or_else(|| {
                    // A type in the input of a macro that cannot be expanded would shadow any glob.
                    let is_shadowed = || expanded.unexpanded.iter().any(|call| has_type(call, name));
                    globbed(&written).or_else(|| globbed(&expanded)).filter(|_| !is_shadowed())
                })
            });
            found.ok_or(unresolved)
        })
    }

    /// Resolves a binding; `None` if it is not in `namespace`.
    pub(super) fn follow(
        &self,
        module: ModuleId,
        binding: &Binding,
        namespace: Namespace,
    ) -> Result<Option<Resolved>, Unresolved> {
        let of_types = namespace == Namespace::Types;
        Ok(match &binding.target {
            BindingTarget::Module(child) => of_types.then_some(Resolved::Module(*child)),
            BindingTarget::Crate(name) => self.extern_crate(module, name).filter(|_| of_types),
            BindingTarget::Import(path) => Some(self.resolve(module, path, namespace)?),
            BindingTarget::Item(def) => {
                let is_there = match def.raw.kind {
                    ItemKind::Fn | ItemKind::Const => !of_types,
                    ItemKind::Struct => true,
                    _ => of_types,
                };
                is_there.then(|| Resolved::Item(def.clone()))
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
    ) -> Option<FoundName> {
        let resolved = match self.resolve(module, path, Namespace::Types).ok()? {
            Resolved::Module(source) => {
                let found = self.lookup(source, name, namespace).ok()?;
                let visibility = match (own, found.visibility) {
                    (Visibility::Within(scope), theirs) if self.is_visible(theirs, scope) => own,
                    (_, theirs) => theirs,
                };
                return self.is_visible(found.visibility, module).then_some(FoundName { visibility, ..found });
            }
            Resolved::Item(def) if has_variant(&def, name) => Resolved::Member(def, name.to_owned()),
            Resolved::Library(path) if path.exports(name) => self.library_child(&path, name),
            _ => return None,
        };
        Some(FoundName { resolved, visibility: own })
    }

    /// Returns the path of the definition, which is the same however the item was imported.
    pub fn canonical_path(&self, resolution: &Result<Resolved, Unresolved>) -> String {
        let inside = |module, name: &str| format!("{}::{name}", self.module_path(module).join("::"));
        match resolution {
            Ok(Resolved::Module(module)) => self.module_path(*module).join("::"),
            Ok(Resolved::Item(def)) => inside(def.module, &def.name),
            Ok(Resolved::Member(def, name)) => format!("{}::{name}", inside(def.module, &def.name)),
            Ok(Resolved::Library(path)) => path.to_string(),
            Err(unresolved) => inside(unresolved.module, &unresolved.name),
        }
    }

    /// Returns the names that a module declares or imports, without those from globs.
    pub fn names_in(&self, module: ModuleId) -> Vec<String> {
        self.table(module).names.keys().cloned().collect()
    }
}

fn has_type(call: &Def, name: &str) -> bool {
    let input: Vec<_> = call.raw.body().into_iter().flat_map(|body| body.stream()).collect();
    let is_keyword = |token| ["struct", "enum", "type"].iter().any(|keyword| is_word(token, keyword));
    input.windows(2).any(|pair| is_word(pair.get(1), name) && is_keyword(pair.first()))
}

fn has_variant(def: &Def, name: &str) -> bool {
    let is_variant = |token| matches!(token, proc_macro2::TokenTree::Ident(ident) if name_of(&ident) == name);
    def.raw.kind == ItemKind::Enum && def.raw.body().is_some_and(|body| body.stream().into_iter().any(is_variant))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::rust::testing::with_crate;

    /// Returns the path of the definition that a type's path names at the root of `source`.
    fn definition(source: &str, path: &str) -> Option<String> {
        with_crate(source, |types, root| {
            let resolved = types.program.resolve(root, &SimplePath::parse(path), Namespace::Types);
            resolved.is_ok().then(|| types.program.canonical_path(&resolved))
        })
    }

    #[test]
    fn imports_lead_to_the_definition() {
        let source = "mod a { pub struct S; pub mod b { pub use super::S as T; } } use a::b::T as U;";
        assert_eq!(definition(source, "U").unwrap(), "app::a::S");
        assert_eq!(definition(source, "T"), None);
    }

    #[test]
    fn an_item_shadows_a_glob_and_a_glob_shadows_the_prelude() {
        let source = "mod a { pub struct S; pub struct String; } use a::*; struct S;";
        assert_eq!(definition(source, "S").unwrap(), "app::S");
        assert_eq!(definition(source, "String").unwrap(), "app::a::String");
        assert_eq!(definition(source, "Vec").unwrap(), "std::Vec");
    }

    #[test]
    fn a_glob_imports_only_what_is_visible() {
        let source = "mod a { struct Private; pub(crate) struct Shared; } use a::*;";
        assert_eq!(definition(source, "Shared").unwrap(), "app::a::Shared");
        assert_eq!(definition(source, "Private"), None);
    }

    #[test]
    fn types_and_values_are_separate_namespaces() {
        let source = "mod a { pub type Name = u8; } use a::*; fn Name() {}";
        assert_eq!(definition(source, "Name").unwrap(), "app::a::Name");
    }

    #[test]
    fn globs_may_form_a_cycle() {
        let source = "mod a { pub use crate::b::*; } mod b { pub use crate::a::*; pub struct S; }";
        assert_eq!(definition(source, "a::S").unwrap(), "app::b::S");
        assert_eq!(definition(source, "a::Missing"), None);
    }
}
