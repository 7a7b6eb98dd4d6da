//! Resolves paths by rustc's rules. A file is read when a path first leads into it.

mod cache;
mod def;
mod impls;
mod library;
mod load;
mod lookup;
mod macro_lookup;
mod macros;
mod path;
mod spelling;
mod table;
mod unread;
mod unread_part;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use crdsmith_schemas::{Origin, WorkCounter};
pub use def::Def;
pub use impls::Impl;
pub use library::{LibraryPath, usual_import};
pub use lookup::{Namespace, Resolved, Unresolved};
pub use path::SimplePath;
use proc_macro2::TokenStream;
pub use spelling::PathSpeller;
use syn::visit_mut::VisitMut;
pub use table::ModuleTable;
pub use unread_part::UnreadPart;

use super::k8s_openapi;
use super::limits::{MAX_CRATE_MACRO_TOKENS, ReadBudget};
use super::syntax::{Cfg, Files, all_tokens, is_word, parse};
use crate::diagnostics::Diagnostic;
use crate::input::cargo::{CargoConfig, Package, PackageId, Target, Workspace};

/// All the crates of a workspace and its dependencies.
pub struct Program<'a> {
    pub workspace: &'a Workspace,
    cargo_config: CargoConfig,
    pub files: Files<'a>,
    pub budget: ReadBudget,
    /// The folder of generated Rust.
    output: PathBuf,
    modules: RefCell<Vec<Rc<Module>>>,
    roots: RefCell<HashMap<(PackageId, PathBuf), ModuleId>>,
    /// The key has the text of the items, since all the expansions of a macro have their blocks at one origin.
    blocks: RefCell<HashMap<(ModuleId, Origin, String), ModuleId>>,
    file_uses: RefCell<HashMap<PathBuf, usize>>,
    aliases: RefCell<HashMap<Def, syn::Result<Rc<syn::ItemType>>>>,
    functions: RefCell<HashMap<Def, Rc<syn::ImplItemFn>>>,
    lookups: cache::LookupCache,
    unread: RefCell<Vec<Rc<UnreadPart>>>,
    types_with_impls_sought: RefCell<BTreeSet<String>>,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ModuleId(usize);

pub struct SourceCrate {
    pub root: ModuleId,
    pub package: PackageId,
    pub target: Target,
    pub cfg: Cfg,
    impls: OnceCell<impls::ImplIndex>,
    macros: OnceCell<HashMap<String, Def>>,
    /// Counts the tokens that the crate's macro calls expand to.
    macro_budget: WorkCounter,
}

pub struct Module {
    /// The module's name; `None` for a block, which also sees the names around it.
    pub name: Option<String>,
    pub parent: Option<ModuleId>,
    pub krate: Rc<SourceCrate>,
    depth: usize,
    content: load::ModuleSource,
    table: OnceCell<Rc<ModuleTable>>,
    /// The items that the module's macro calls generate. The table is empty while it is being built.
    expanded: RefCell<Option<Rc<ModuleTable>>>,
    impls: OnceCell<impls::ImplIndex>,
}

/// The modules from which a name is visible.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Visibility {
    Public,
    Within(ModuleId),
}

impl<'a> Program<'a> {
    pub fn new(
        workspace: &'a Workspace,
        cargo_config: CargoConfig,
        files: Files<'a>,
        output: &std::path::Path,
    ) -> Self {
        Self {
            workspace,
            cargo_config,
            files,
            budget: ReadBudget::default(),
            output: load::real_path(output),
            modules: RefCell::default(),
            roots: RefCell::default(),
            blocks: RefCell::default(),
            file_uses: RefCell::default(),
            aliases: RefCell::default(),
            functions: RefCell::default(),
            lookups: cache::LookupCache::default(),
            unread: RefCell::default(),
            types_with_impls_sought: RefCell::default(),
        }
    }

    pub fn module(&self, id: ModuleId) -> Rc<Module> {
        Rc::clone(&self.modules.borrow()[id.0])
    }

    pub fn krate(&self, module: ModuleId) -> Rc<SourceCrate> {
        Rc::clone(&self.module(module).krate)
    }

    pub fn package(&self, module: ModuleId) -> &'a Package {
        &self.workspace.packages[self.krate(module).package]
    }

    /// Returns the package with its direct and indirect dependencies.
    pub fn with_dependencies(&self, package: PackageId) -> HashSet<PackageId> {
        let (mut pending, mut seen) = (vec![package], HashSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self.workspace.packages[id].dependencies.values());
            }
        }
        seen
    }

    /// Returns the root module of a library or a binary.
    pub fn root(&self, id: PackageId, target: &Target) -> ModuleId {
        *self.roots.borrow_mut().entry((id, target.root_file.clone())).or_insert_with(|| {
            let package = &self.workspace.packages[id];
            let features = package.features.iter().map(|feature| ("feature", feature.clone()));
            let of_package = features.chain(k8s_openapi::build_script_option(package));
            let of_package = of_package.map(|(key, value)| (key.to_owned(), Some(value)));
            let krate = SourceCrate {
                root: ModuleId(self.modules.borrow().len()),
                package: id,
                target: target.clone(),
                cfg: Cfg::new(of_package.chain(self.cargo_config.options())),
                impls: OnceCell::new(),
                macros: OnceCell::new(),
                macro_budget: WorkCounter::new(MAX_CRATE_MACRO_TOKENS),
            };
            self.add_module(
                Some(target.name.clone()),
                None,
                Rc::new(krate),
                load::ModuleSource::root(&target.root_file),
            )
        })
    }

    /// Returns the anonymous module that holds the items of the block at `origin`.
    pub fn block(&self, parent: ModuleId, origin: Origin, items: impl FnOnce() -> TokenStream) -> ModuleId {
        let items = items();
        *self.blocks.borrow_mut().entry((parent, origin, items.to_string())).or_insert_with(|| {
            let content = load::ModuleSource::block(items, origin);
            self.add_module(None, Some(parent), self.krate(parent), content)
        })
    }

    fn add_module(
        &self,
        name: Option<String>,
        parent: Option<ModuleId>,
        krate: Rc<SourceCrate>,
        content: load::ModuleSource,
    ) -> ModuleId {
        let depth = parent.map_or(0, |parent| self.module(parent).depth + 1);
        let (table, expanded, impls) = Default::default();
        let mut modules = self.modules.borrow_mut();
        modules.push(Rc::new(Module { name, parent, krate, depth, content, table, expanded, impls }));
        ModuleId(modules.len() - 1)
    }

    /// Returns the module and its parents, up to the crate's root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.module(module).parent)
    }

    /// Returns the names of the crate and of the modules down to this one.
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

    /// Returns the module and all its submodules, in source order.
    pub fn descendants(&self, module: ModuleId) -> Vec<ModuleId> {
        let (mut all, mut pending) = (Vec::new(), vec![module]);
        while let Some(module) = pending.pop() {
            all.push(module);
            pending.extend(self.table(module).children.iter().rev());
        }
        all
    }

    /// Parses an item as a type alias. The result is cached.
    pub fn alias(&self, def: &Def) -> syn::Result<Rc<syn::ItemType>> {
        self.aliases.borrow_mut().entry(def.clone()).or_insert_with(|| parse(def.raw.tokens()).map(Rc::new)).clone()
    }

    /// Parses an item as a function, without the statements that `cfg` leaves out. The result is cached.
    pub fn function(&self, def: &Def) -> syn::Result<Rc<syn::ImplItemFn>> {
        if let Some(function) = self.functions.borrow().get(def) {
            return Ok(Rc::clone(function));
        }
        let mut function: syn::ImplItemFn = parse(def.raw.tokens())?;
        if all_tokens(def.raw.tokens()).any(|token| is_word(Some(&token), "cfg")) {
            self.krate(def.module).cfg.stripper().visit_block_mut(&mut function.block);
        }
        Ok(Rc::clone(self.functions.borrow_mut().entry(def.clone()).or_insert(function.into())))
    }

    /// Returns a finding for each `cfg` inside an item of an API that could not be decided.
    pub fn cfg_doubts(&self) -> Vec<Diagnostic> {
        let roots: BTreeSet<ModuleId> = self.roots.borrow().values().copied().collect();
        let doubts = roots.into_iter().flat_map(|root| self.krate(root).cfg.doubts());
        doubts.map(|doubt| doubt.diagnostic(&self.files)).collect()
    }

    pub fn origin(&self, def: &Def) -> Origin {
        self.files.origin(&def.raw.span())
    }
}
