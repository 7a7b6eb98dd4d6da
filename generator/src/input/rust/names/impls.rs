//! Finds the `impl` blocks of a type.

use std::collections::BTreeMap;
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, PathArguments, Type};

use super::load::ModuleFolders;
use super::table::{Binding, BindingTarget};
use super::{Def, ModuleId, Program, SourceCrate, UnreadPart};
use crate::input::rust::syntax::{self, ItemKind, last_name};

pub struct Impl {
    pub module: ModuleId,
    pub generics: syn::Generics,
    pub self_type: Type,
    /// The last segment of the trait.
    pub trait_name: Option<String>,
    /// The `T` of `From<T>`.
    pub trait_argument: Option<Type>,
    pub members: Vec<Def>,
    /// The members whose `cfg` cannot be decided.
    undecided: Vec<Rc<UnreadPart>>,
}

/// Blocks by the type names in their headers. The caller must check that a name resolves to the type that it wants.
pub type ImplIndex = BTreeMap<String, Vec<Rc<Impl>>>;

impl Impl {
    pub fn member(&self, name: &str) -> Option<&Def> {
        for part in &self.undecided {
            part.note_lookup(name);
        }
        self.members.iter().find(|member| member.name == name)
    }

    pub fn is_of(&self, trait_name: &str) -> bool {
        self.trait_name.as_deref() == Some(trait_name)
    }
}

impl Program<'_> {
    /// Returns the blocks in the module of `def` that may be for it.
    pub fn impls_beside(&self, def: &Def) -> Vec<Rc<Impl>> {
        self.types_with_impls_sought.borrow_mut().insert(def.name.clone());
        let module = self.module(def.module);
        module.impls.get_or_init(|| self.index(&[def.module])).get(&def.name).cloned().unwrap_or_default()
    }

    /// Returns the blocks in the rest of the crate that may be for `def`. This reads all the files of the crate.
    pub fn impls_elsewhere(&self, def: &Def) -> Vec<Rc<Impl>> {
        let krate = self.krate(def.module);
        let all = self.crate_index(&krate).get(&def.name);
        all.into_iter().flatten().filter(|block| block.module != def.module).cloned().collect()
    }

    /// Returns the blocks in the crate of `module` whose headers have the type name `name`, such as `String`.
    pub fn impls_naming(&self, module: ModuleId, name: &str) -> Vec<Rc<Impl>> {
        self.crate_index(&self.krate(module)).get(name).cloned().unwrap_or_default()
    }

    fn crate_index<'k>(&self, krate: &'k SourceCrate) -> &'k ImplIndex {
        krate.impls.get_or_init(|| {
            let mut index = self.index(&self.descendants(krate.root));
            // Many modules can each have a `Spec`, and a block beside one is for that one only.
            for (name, blocks) in &mut index {
                blocks.retain(|block| !self.is_for_local_type(block, name));
            }
            index
        })
    }

    fn is_for_local_type(&self, block: &Impl, name: &str) -> bool {
        let is_defined = |binding: &Binding| matches!(&binding.target, BindingTarget::Item(def) if def.is_adt());
        let is_bare =
            |ty: &Type| matches!(ty, Type::Path(ty) if ty.path.segments.len() == 1 && last_name(&ty.path) == name);
        block.trait_argument.is_none()
            && is_bare(&block.self_type)
            && self.table(block.module).names.get(name).is_some_and(|bindings| bindings.iter().any(is_defined))
    }

    fn index(&self, modules: &[ModuleId]) -> ImplIndex {
        let mut index = ImplIndex::new();
        for table in modules.iter().flat_map(|&module| [self.table(module), self.expanded_table(module)]) {
            for block in table.items.iter().filter_map(|item| self.read_impl(item)).map(Rc::new) {
                let types = std::iter::once(&block.self_type).chain(&block.trait_argument);
                let mut names: Vec<_> = types.filter_map(|ty| self.original_name(block.module, ty)).collect();
                names.dedup();
                for name in names {
                    index.entry(name).or_default().push(Rc::clone(&block));
                }
            }
        }
        index
    }

    pub fn read_impl(&self, item: &Def) -> Option<Impl> {
        let (_, header) = item.raw.tail().split_last().filter(|_| item.raw.kind == ItemKind::Impl)?;
        let header: TokenStream = header.iter().cloned().collect();
        let header: syn::ItemImpl = syntax::parse(quote!(impl #header {})).ok()?;
        let trait_segment = header.trait_.as_ref().and_then(|(path, _)| path.segments.last());
        let trait_argument = trait_segment.and_then(|segment| match &segment.arguments {
            PathArguments::AngleBracketed(arguments) => arguments.args.iter().find_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(ty.clone()),
                _ => None,
            }),
            _ => None,
        });
        let krate = self.krate(item.module);
        let (mut members, mut undecided) = (Vec::new(), Vec::new());
        for mut raw in syntax::split(item.raw.body()?.stream()).1 {
            let decision = krate.cfg.decide(&mut raw.attrs);
            let member = Def::new(item.module, raw, None);
            if let Some(doubt) = &decision.doubt {
                undecided.push(self.track(self.undecided_part(&member, doubt, &ModuleFolders::default())));
            }
            if decision.holds {
                members.push(member);
            }
        }
        Some(Impl {
            module: item.module,
            trait_name: header.trait_.as_ref().map(|(path, _)| self.imported_name(item.module, last_name(path))),
            trait_argument,
            generics: header.generics,
            self_type: *header.self_ty,
            members,
            undecided,
        })
    }

    /// Returns a type's name without renames and aliases, as far as `module` shows them.
    fn original_name(&self, module: ModuleId, ty: &Type) -> Option<String> {
        match ty {
            Type::Path(path) => {
                let name = self.imported_name(module, last_name(&path.path));
                let table = self.table(module);
                let aliased = table.names.get(&name).into_iter().flatten().find_map(|binding| match &binding.target {
                    BindingTarget::Item(def) if def.raw.kind == ItemKind::Type => self.alias(def).ok(),
                    _ => None,
                });
                match aliased.as_ref().map(|alias| &*alias.ty) {
                    Some(Type::Path(path)) => Some(self.imported_name(module, last_name(&path.path))),
                    _ => Some(name),
                }
            }
            Type::Reference(reference) => self.original_name(module, &reference.elem),
            Type::Group(group) => self.original_name(module, &group.elem),
            Type::Slice(_) | Type::Array(_) | Type::Tuple(_) => Some(String::new()),
            _ => None,
        }
    }

    /// Returns the name before `as` if the module imports something as `name`, and otherwise `name`.
    pub fn imported_name(&self, module: ModuleId, name: String) -> String {
        self.import_of(module, &name).and_then(|mut path| path.pop()).unwrap_or(name)
    }

    /// Returns the path that the module imports as `name`.
    pub fn import_of(&self, module: ModuleId, name: &str) -> Option<Vec<String>> {
        self.table(module).names.get(name)?.front().and_then(|binding| match &binding.target {
            BindingTarget::Import(path) => Some(path.segments.clone()),
            _ => None,
        })
    }
}
