//! Collects the names that a module declares and imports.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use indexmap::IndexMap;
use proc_macro2::{TokenStream, TokenTree};
use syn::UseTree;

use super::load::{Loaded, ModuleFolders, ModuleSource};
use super::{Def, ModuleId, Program, SimplePath, UnreadPart, Visibility};
use crate::input::rust::syntax::{self, ItemKind, RawItem, name_of, named};
use crate::input::rust::{kube, strum};

#[derive(Default)]
pub struct ModuleTable {
    /// Every item that is compiled, in the order of the source.
    pub items: Vec<Def>,
    /// The items with `cfg` or `cfg_attr`, as they are written.
    pub conditional: Vec<RawItem>,
    pub children: Vec<ModuleId>,
    pub unread: Vec<Rc<UnreadPart>>,
    /// The macro calls that could not be expanded.
    pub unexpanded: Vec<Def>,
    /// The module includes generated Rust.
    pub includes_output: bool,
    pub(super) names: IndexMap<String, VecDeque<Binding>>,
    /// The `macro_rules!` of each name, in the order of the source.
    pub(super) macros: HashMap<String, Vec<Def>>,
    /// The glob imports. Public ones come first, so that a name that several provide gets its widest visibility.
    pub(super) globs: Vec<(Visibility, SimplePath)>,
    /// The calls of macros that are not built in, each with the folders for the modules that it may declare.
    pub(super) calls: Vec<(Def, ModuleFolders)>,
}

impl ModuleTable {
    /// Returns whether the module declares `name`, or imports it by name.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn has_macro(&self, name: &str) -> bool {
        self.macros.contains_key(name)
    }

    /// Records that `name` was looked for among the module's unread parts too.
    pub(super) fn note_lookup(&self, name: &str) {
        for part in &self.unread {
            part.note_lookup(name);
        }
    }
}

#[derive(Clone)]
pub(super) struct Binding {
    pub visibility: Visibility,
    pub target: BindingTarget,
}

#[derive(Clone)]
pub(super) enum BindingTarget {
    Module(ModuleId),
    Item(Def),
    Import(SimplePath),
    Crate(String),
}

impl Program<'_> {
    /// Returns the items that are written in a module. No name is looked up, so this is safe during a lookup.
    pub fn table(&self, id: ModuleId) -> Rc<ModuleTable> {
        let module = self.module(id);
        Rc::clone(module.table.get_or_init(|| {
            let mut builder = TableBuilder::new(self, id);
            builder.add_loaded(self.load(id));
            builder.finish()
        }))
    }

    /// Returns the visibility that `pub(..)` tokens give to an item in `module`.
    pub fn visibility(&self, tokens: &[TokenTree], module: ModuleId) -> Visibility {
        let restriction = match tokens {
            [] => return Visibility::Within(self.named_module(module)),
            [_, TokenTree::Group(restriction)] => restriction.stream(),
            _ => return Visibility::Public,
        };
        let mut ancestors: Vec<_> = self.ancestors(module).filter(|&id| self.module(id).name.is_some()).collect();
        ancestors.reverse();
        let (own, mut depth) = (ancestors.len() - 1, None);
        for word in restriction.into_iter().filter(|token| matches!(token, TokenTree::Ident(word) if word != "in")) {
            depth = Some(match word.to_string().as_str() {
                "crate" => 0,
                "self" => own,
                "super" => depth.unwrap_or(own).saturating_sub(1),
                _ => depth.unwrap_or(0) + 1,
            });
        }
        Visibility::Within(ancestors[depth.unwrap_or(own).min(own)])
    }

    /// Returns the nearest enclosing module that is not a block.
    pub(super) fn named_module(&self, module: ModuleId) -> ModuleId {
        self.ancestors(module).find(|&id| self.module(id).name.is_some()).unwrap_or(module)
    }
}

pub(super) struct TableBuilder<'p, 'a> {
    pub program: &'p Program<'a>,
    pub module: ModuleId,
    pub table: ModuleTable,
    pub generated_by: Option<Def>,
    /// How many built-in macro calls are being expanded.
    pub depth: usize,
}

impl<'p, 'a> TableBuilder<'p, 'a> {
    pub fn new(program: &'p Program<'a>, module: ModuleId) -> Self {
        Self { program, module, table: ModuleTable::default(), generated_by: None, depth: 0 }
    }

    pub fn finish(mut self) -> Rc<ModuleTable> {
        let narrowness = |visibility: &Visibility| match visibility {
            Visibility::Public => None,
            Visibility::Within(scope) => Some(self.program.module(*scope).depth),
        };
        self.table.globs.sort_by_key(|(visibility, _)| narrowness(visibility));
        Rc::new(self.table)
    }

    pub fn add_loaded(&mut self, loaded: Result<Loaded, UnreadPart>) {
        match loaded {
            Ok(Loaded::Tokens(tokens, folders)) => self.add_tokens(tokens, &folders),
            Ok(Loaded::Output) => self.table.includes_output = true,
            Err(part) => self.add_unread(part),
        }
    }

    pub fn add_unread(&mut self, part: UnreadPart) {
        self.table.unread.push(self.program.track(part));
    }

    pub fn add_tokens(&mut self, tokens: TokenStream, folders: &ModuleFolders) {
        let (program, module) = (self.program, self.program.module(self.module));
        let (mut inner_attrs, items) = syntax::split(tokens.clone());
        let decision = module.krate.cfg.decide(&mut inner_attrs);
        if let Some(doubt) = &decision.doubt {
            self.add_unread(program.undecided_items(tokens, doubt));
        }
        if !decision.holds {
            return;
        }
        for mut item in items {
            // A block has statements among its items, and is parsed as a whole.
            if module.name.is_some()
                && let Some(mistake) = syntax::mistake_in(&item)
            {
                self.add_unread(program.malformed_part(&item, &mistake, folders));
            }
            if item.attrs.iter().any(|attr| attr.path().is_ident("cfg") || attr.path().is_ident("cfg_attr")) {
                self.table.conditional.push(item.clone());
            }
            let decision = module.krate.cfg.decide(&mut item.attrs);
            if item.attrs.iter().any(|attr| syntax::last_name(attr.path()) == "test") {
                continue;
            }
            let item = Def::new(self.module, item, self.generated_by.clone());
            if let Some(doubt) = &decision.doubt {
                self.add_unread(program.undecided_part(&item, doubt, folders));
            }
            if decision.holds {
                self.add_item(item, folders);
            }
        }
    }

    fn add_item(&mut self, item: Def, folders: &ModuleFolders) {
        let visibility = self.program.visibility(item.raw.visibility(), self.module);
        match item.raw.kind {
            ItemKind::Mod => {
                let content = ModuleSource::of_item(&item, self.program.origin(&item), folders);
                let krate = self.program.krate(self.module);
                let child = self.program.add_module(Some(item.name.clone()), Some(self.module), krate, content);
                self.table.children.push(child);
                self.bind(&item.name, visibility, BindingTarget::Module(child));
            }
            ItemKind::Use => match syntax::parse::<syn::ItemUse>(item.raw.head().iter().cloned().collect()) {
                Ok(import) => {
                    self.add_imports(&import.tree, SimplePath::import(import.leading_colon.is_some()), visibility)
                }
                Err(error) if syntax::mistake_in(&item.raw).is_none() => {
                    self.add_unread(self.program.malformed_part(&item.raw, &error, folders));
                }
                Err(_) => {}
            },
            ItemKind::ExternCrate => {
                let name =
                    if let [_, TokenTree::Ident(rename), ..] = item.raw.tail() { &name_of(rename) } else { &item.name };
                self.bind(name, visibility, BindingTarget::Crate(item.name.clone()));
            }
            ItemKind::MacroCall if self.add_built_in(&item, folders) => return,
            ItemKind::MacroCall => self.table.calls.push((item.clone(), folders.clone())),
            ItemKind::MacroRules => self.table.macros.entry(item.name.clone()).or_default().push(item.clone()),
            ItemKind::Impl | ItemKind::Other => {}
            _ => self.bind(&item.name, visibility, BindingTarget::Item(item.clone())),
        }
        if item.is_adt() && item.raw.kind != ItemKind::Root && named(&item.raw.attrs, "kube").next().is_some() {
            self.add_root(&item, folders);
        }
        if item.raw.kind == ItemKind::Enum {
            self.add_discriminants(&item, folders);
        }
        self.table.items.push(item);
    }

    /// Declares the enum that strum's `EnumDiscriminants` generates beside another.
    fn add_discriminants(&mut self, source: &Def, folders: &ModuleFolders) {
        match strum::discriminants(&source.raw, self.program.workspace) {
            Some(Ok(tokens)) => self.add_tokens(tokens, folders),
            Some(Err(error)) => self.add_unread(UnreadPart::new(self.program.files.syntax_error(&error))),
            None => {}
        }
    }

    /// Declares the root struct that `#[derive(CustomResource)]` generates beside a spec.
    fn add_root(&mut self, spec: &Def, folders: &ModuleFolders) {
        let mut root = spec.raw.clone();
        root.kind = ItemKind::Root;
        root.name = kube::root_name(&spec.raw.attrs);
        self.add_item(Def::new(self.module, root, self.generated_by.clone()), folders);
    }

    fn add_imports(&mut self, tree: &UseTree, mut path: SimplePath, visibility: Visibility) {
        let (ident, rename) = match tree {
            UseTree::Path(prefix) => {
                path.segments.push(name_of(&prefix.ident));
                return self.add_imports(&prefix.tree, path, visibility);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_imports(tree, path.clone(), visibility);
                }
                return;
            }
            UseTree::Glob(_) => return self.table.globs.push((visibility, path)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(name_of(&rename.rename))),
        };
        if ident != "self" || path.segments.is_empty() {
            path.segments.push(name_of(ident));
        }
        let name = rename.or_else(|| path.segments.last().cloned()).unwrap_or_default();
        self.bind(&name, visibility, BindingTarget::Import(path));
    }

    fn bind(&mut self, name: &str, visibility: Visibility, target: BindingTarget) {
        let bindings = self.table.names.entry(name.to_owned()).or_default();
        // An import of the same name is in another namespace, and costs more to try.
        match target {
            BindingTarget::Import(_) => bindings.push_back(Binding { visibility, target }),
            _ => bindings.push_front(Binding { visibility, target }),
        }
    }
}
