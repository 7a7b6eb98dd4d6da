//! Writes down the kinds and every type that they lead to.

mod defaults;
mod docs;
mod fields;
mod items;
mod json_schema;
mod keywords;
mod kinds;
mod library;
mod markers;
mod relations;
mod schemars;
mod shapes;
mod sharing;
mod spellings;
mod structural;
mod validators;
mod views;
mod wire_form;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};

use crdsmith_schemas::{Origin, Release};
pub use docs::without_rustdoc;
use indexmap::IndexSet;
use syn::spanned::Spanned;

use super::discover::Found;
use super::names::{Meaning, ModuleId, Program, Speller};
use super::syntax::Entry;
use super::types::{Ty, Types, give_schema};
use super::{k8s_openapi, limits};
use crate::diagnostics::{Diagnostic, Diagnostics, Level};
use crate::model::declared::{Crate, Declarations, Item, ItemId};

struct Declarer<'t> {
    types: &'t Types<'t>,
    program: &'t Program<'t>,
    diagnostics: &'t Diagnostics,
    /// One for each crate that declares a kind.
    spellers: Vec<Speller<'t, 't>>,
    /// The index of a type is its [`ItemId`].
    ids: IndexSet<Ty>,
    /// Whether each item was asked for as a needed one.
    is_needed: Vec<bool>,
    /// What is yet to be declared. The needed items come first, so that an item is declared as merely held only if no
    /// schema needs it.
    needed: VecDeque<(ItemId, Cause)>,
    merely_held: VecDeque<(ItemId, Cause)>,
    cause: Cause,
    generic_uses: usize,
    /// What is met again on other ways, and reported once: a limit wherever it is passed, and a name at one place.
    reported: RefCell<HashSet<(String, Origin)>>,
}

/// Why a type is being declared.
#[derive(Clone, Default)]
struct Cause {
    kind: Option<String>,
    /// The last place in the user's own code on the way here.
    used_at: Origin,
    /// The path of the item that is being declared, if it is from a dependency.
    foreign: Option<String>,
    /// A program holds it, but the schema does not depend on it. It is read as far as possible and has no errors.
    is_merely_held: bool,
}

/// Errors that mean "beyond the reader" and not "wrong", so that leaving the kind out is a fair answer.
const BEYOND_READER: [&str; 4] = ["unresolved-name", "unreadable-type", "cannot-evaluate", limits::EXCEEDED];

pub fn declare<'t>(types: &'t Types<'t>, found: Found, diagnostics: &'t Diagnostics) -> Declarations {
    let program = types.program;
    let crates: IndexSet<ModuleId> = found.kinds.iter().map(|root| program.krate(root.module).root).collect();
    let spellers = crates.iter().map(|root| Speller::new(program, *found.sites.get(root).unwrap_or(root))).collect();
    let mut declarer = Declarer {
        types,
        program,
        diagnostics,
        spellers,
        ids: IndexSet::new(),
        is_needed: Vec::new(),
        needed: VecDeque::new(),
        merely_held: VecDeque::new(),
        cause: Cause::default(),
        generic_uses: 0,
        reported: RefCell::default(),
    };

    let kinds = found.kinds.iter().filter_map(|root| declarer.kind(root)).collect();
    let chosen = declarer.chosen(&found.roots);
    let mut items = HashMap::new();
    declarer.work_off(&mut items);
    for mirror in &found.mirrors {
        declarer.add_loose_mirror(mirror);
        declarer.work_off(&mut items);
    }
    Declarations {
        kinds,
        chosen,
        items: (0..items.len()).filter_map(|id| items.remove(&ItemId(id))).collect(),
        crates: crates.iter().map(|&root| declared_crate(program, root)).collect(),
        seen: found.seen,
        core_release: declarer.core_release(),
    }
}

fn declared_crate(program: &Program<'_>, root: ModuleId) -> Crate {
    let mut dependencies = program.package(root).dependencies.iter();
    let runtime = dependencies.find(|(_, id)| program.workspace.packages[**id].name == "crdsmith");
    Crate { name: program.krate(root).target.name.clone(), runtime: runtime.map(|(name, _)| name.clone()) }
}

impl Declarer<'_> {
    /// The id of a struct or an enum, which is declared in its turn.
    fn id_of(&mut self, ty: &Ty) -> ItemId {
        let (index, is_new) = self.ids.insert_full(ty.clone());
        self.is_needed.resize(self.ids.len(), false);
        let is_held = self.cause.is_merely_held;
        if is_new || !is_held && !self.is_needed[index] {
            self.is_needed[index] = !is_held;
            let queue = if is_held { &mut self.merely_held } else { &mut self.needed };
            queue.push_back((ItemId(index), self.cause.clone()));
        }
        ItemId(index)
    }

    /// Declares what is queued, and what that leads to.
    fn work_off(&mut self, items: &mut HashMap<ItemId, Item>) {
        while let Some((id, cause)) = self.needed.pop_front().or_else(|| self.merely_held.pop_front()) {
            self.cause = cause;
            items.entry(id).or_insert_with(|| self.item(id));
        }
    }

    /// Runs `work` for what is merely held if `is_held`.
    fn held_if<T>(&mut self, is_held: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.cause.is_merely_held;
        self.cause.is_merely_held |= is_held;
        let result = work(self);
        self.cause.is_merely_held = before;
        result
    }

    fn origin(&self, node: &impl Spanned) -> Origin {
        self.program.files.origin(node)
    }

    /// The value of `key = value`, or else the key.
    fn place_of_value(&self, entry: &Entry) -> Origin {
        entry.expr().map_or_else(|_| self.origin(&entry.ident), |value| self.origin(value))
    }

    fn report(&self, mut diagnostic: Diagnostic) {
        let Cause { kind, used_at, foreign, is_merely_held } = &self.cause;
        if *is_merely_held || self.is_repeated(&diagnostic) {
            return;
        }
        diagnostic = diagnostic.or_at(*used_at);
        if let Some(path) = foreign.as_ref().filter(|_| diagnostic.level == Level::Error) {
            diagnostic = diagnostic.related(*used_at, format!("`{path}` is reached from here"));
            if diagnostic.help.iter().all(|help| !help.contains(path)) {
                diagnostic = diagnostic.help(format!("for all of `{path}`, {}", give_schema(path)));
            }
        }
        if let Some(kind) = kind.as_ref().filter(|_| BEYOND_READER.contains(&diagnostic.name)) {
            diagnostic = diagnostic.help(format!(
                "to leave the kind out, put `exclude-kinds = [\"{kind}\"]` in crdsmith.toml; its CRD can then come \
                 from `crd-files` or `crd-command`"
            ));
        }
        self.diagnostics.push(diagnostic);
    }

    fn is_repeated(&self, diagnostic: &Diagnostic) -> bool {
        let place = match diagnostic.name {
            limits::EXCEEDED => Origin::default(),
            "unresolved-name" if diagnostic.origin.is_known() => diagnostic.origin,
            _ => return false,
        };
        !self.reported.borrow_mut().insert((diagnostic.message.clone(), place))
    }

    /// Reports an error, and goes on without the value.
    fn or_report<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    fn syntax<T>(&self, result: syn::Result<T>) -> Result<T, Diagnostic> {
        result.map_err(|error| self.program.files.syntax_error(&error))
    }

    /// The types that `[terraform] types` names by their Rust paths.
    fn chosen(&mut self, roots: &[ModuleId]) -> Vec<ItemId> {
        let (config, program) = (self.types.config, self.program);
        let paths = config.terraform.types.iter().enumerate().filter(|(_, path)| path.contains("::"));
        let ids = paths.filter_map(|(index, path)| {
            self.cause =
                Cause { used_at: config.origin(&["terraform", "types", &index.to_string()]), ..Cause::default() };
            let found = roots.iter().find_map(|&root| match program.resolve_anywhere(root, path) {
                Ok(Meaning::Item(def)) => Some(self.types.resolve_item(&def)).filter(|ty| matches!(ty, Ty::Adt(..))),
                _ => None,
            });
            let missing = || {
                Diagnostic::error("unresolved-name", format!("cannot find the struct `{path}`"))
                    .help("write its whole path, from the name of a crate that the project depends on")
            };
            self.or_report(found.ok_or_else(missing)).map(|ty| self.id_of(&ty))
        });
        ids.collect()
    }

    /// The release of the core types that were declared. It is a guess only with a warning.
    fn core_release(&self) -> Option<Release> {
        let needed = self.ids.iter().zip(&self.is_needed).filter(|(_, is_needed)| **is_needed);
        let mut packages = needed
            .filter_map(|(ty, _)| if let Ty::Adt(def, _) = ty { Some(self.program.package(def.module)) } else { None });
        let Some(package) = packages.find(|package| k8s_openapi::is_core(package)) else {
            return self.program.workspace.packages.iter().find_map(k8s_openapi::release);
        };
        let release = k8s_openapi::release(package)?;
        if k8s_openapi::chosen_release(package).is_none() {
            let message =
                format!("no feature of k8s-openapi picks a Kubernetes release, so core types are read at {release}");
            let help = format!("turn on its feature `v1_{}`, in `[dev-dependencies]` if this is a library", release.0);
            self.diagnostics.push(Diagnostic::warning("core-release-unknown", message).help(help));
        }
        Some(release)
    }
}
