//! What a path means, by rustc's rules. A file is read when a path first leads into it.

mod def;
mod impls;
mod library;
mod load;
mod lookup;
mod macros;
mod memo;
mod spelling;
mod table;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use crdsmith_schemas::Origin;
pub use def::Def;
pub use impls::Impl;
pub use library::{LibraryPath, usual_import};
pub use lookup::{Meaning, Namespace, SimplePath, Unresolved};
use proc_macro2::TokenStream;
pub use spelling::Speller;
pub use table::{Gap, Table};

use super::k8s_openapi;
use super::limits::{Effort, MAX_CRATE_MACRO_TOKENS};
use super::syntax::{Cfg, Files, parse};
use crate::input::cargo::{Package, PackageId, Target, Workspace};

/// All the crates of a workspace and its dependencies.
pub struct Program<'a> {
    pub workspace: &'a Workspace,
    pub files: Files<'a>,
    pub effort: Effort,
    /// Where generated Rust goes.
    output: PathBuf,
    modules: RefCell<Vec<Rc<Module>>>,
    roots: RefCell<HashMap<(PackageId, PathBuf), ModuleId>>,
    blocks: RefCell<HashMap<(ModuleId, Origin), ModuleId>>,
    file_uses: RefCell<HashMap<PathBuf, usize>>,
    aliases: RefCell<HashMap<Def, syn::Result<Rc<syn::ItemType>>>>,
    lookups: memo::Memo,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ModuleId(usize);

pub struct Crate {
    pub root: ModuleId,
    pub package: PackageId,
    pub target: Target,
    pub cfg: Cfg,
    impls: OnceCell<impls::Index>,
    macros: OnceCell<HashMap<String, Def>>,
    /// How many more tokens its macro calls may write.
    macro_budget: Cell<usize>,
}

pub struct Module {
    /// `None` for a block, which also sees the names around it.
    pub name: Option<String>,
    pub parent: Option<ModuleId>,
    pub krate: Rc<Crate>,
    depth: usize,
    content: load::Content,
    table: OnceCell<Rc<Table>>,
    /// What the macro calls among its items write. It is empty while it is being filled.
    expanded: RefCell<Option<Rc<Table>>>,
    impls: OnceCell<impls::Index>,
}

/// From where a name can be seen.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Visibility {
    Public,
    Within(ModuleId),
}

impl<'a> Program<'a> {
    pub fn new(workspace: &'a Workspace, files: Files<'a>, output: &std::path::Path) -> Self {
        Self {
            workspace,
            files,
            effort: Effort::default(),
            output: load::real_path(output),
            modules: RefCell::default(),
            roots: RefCell::default(),
            blocks: RefCell::default(),
            file_uses: RefCell::default(),
            aliases: RefCell::default(),
            lookups: memo::Memo::default(),
        }
    }

    pub fn module(&self, id: ModuleId) -> Rc<Module> {
        Rc::clone(&self.modules.borrow()[id.0])
    }

    pub fn krate(&self, module: ModuleId) -> Rc<Crate> {
        Rc::clone(&self.module(module).krate)
    }

    pub fn package(&self, module: ModuleId) -> &'a Package {
        &self.workspace.packages[self.krate(module).package]
    }

    /// The package and all that it depends on, at any remove.
    pub fn closure(&self, package: PackageId) -> HashSet<PackageId> {
        let (mut pending, mut seen) = (vec![package], HashSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self.workspace.packages[id].dependencies.values());
            }
        }
        seen
    }

    /// The root module of a library or a binary.
    pub fn root(&self, id: PackageId, target: &Target) -> ModuleId {
        *self.roots.borrow_mut().entry((id, target.root_file.clone())).or_insert_with(|| {
            let package = &self.workspace.packages[id];
            let features = package.features.iter().map(|feature| ("feature", feature.clone()));
            let krate = Crate {
                root: ModuleId(self.modules.borrow().len()),
                package: id,
                target: target.clone(),
                cfg: Cfg::new(features.chain(k8s_openapi::build_script_option(package))),
                impls: OnceCell::new(),
                macros: OnceCell::new(),
                macro_budget: Cell::new(MAX_CRATE_MACRO_TOKENS),
            };
            self.add_module(Some(target.name.clone()), None, Rc::new(krate), load::Content::root(&target.root_file))
        })
    }

    /// The nameless module that holds the items of the block at `origin`.
    pub fn block(&self, parent: ModuleId, origin: Origin, items: impl FnOnce() -> TokenStream) -> ModuleId {
        *self.blocks.borrow_mut().entry((parent, origin)).or_insert_with(|| {
            let content = load::Content::block(items(), origin);
            self.add_module(None, Some(parent), self.krate(parent), content)
        })
    }

    fn add_module(
        &self,
        name: Option<String>,
        parent: Option<ModuleId>,
        krate: Rc<Crate>,
        content: load::Content,
    ) -> ModuleId {
        let depth = parent.map_or(0, |parent| self.module(parent).depth + 1);
        let (table, expanded, impls) = Default::default();
        let mut modules = self.modules.borrow_mut();
        modules.push(Rc::new(Module { name, parent, krate, depth, content, table, expanded, impls }));
        ModuleId(modules.len() - 1)
    }

    /// The module, and those around it up to the crate's root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.module(module).parent)
    }

    /// The names of the crate and of the modules that lead to this one.
    pub fn module_path(&self, module: ModuleId) -> Vec<String> {
        let mut names: Vec<_> = self.ancestors(module).filter_map(|module| self.module(module).name.clone()).collect();
        names.reverse();
        names
    }

    pub fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Within(scope) => self.ancestors(from).any(|module| module == scope),
        }
    }

    /// The module and all that are written inside it, in the order of the source.
    pub fn descendants(&self, module: ModuleId) -> Vec<ModuleId> {
        let (mut all, mut pending) = (Vec::new(), vec![module]);
        while let Some(module) = pending.pop() {
            all.push(module);
            pending.extend(self.table(module).children.iter().rev());
        }
        all
    }

    /// An item as a type alias, which is parsed once however often it is used.
    pub fn alias(&self, def: &Def) -> syn::Result<Rc<syn::ItemType>> {
        self.aliases.borrow_mut().entry(def.clone()).or_insert_with(|| parse(def.raw.tokens()).map(Rc::new)).clone()
    }

    pub fn origin(&self, def: &Def) -> Origin {
        self.files.origin(&def.raw.span())
    }
}
