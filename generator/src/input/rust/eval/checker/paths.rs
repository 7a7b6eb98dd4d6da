//! Finds what a path in an expression or a pattern names.

use syn::{PathArguments, QSelf};

use super::Checker;
use super::methods::{Member, STANDARD_TRAITS};
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::library;
use crate::input::rust::eval::tree::{Callee, Kind, Node};
use crate::input::rust::eval::typing::{Class, Env, Head, Item, Type};
use crate::input::rust::names::{LibraryPath, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{ItemKind, last_name, name_of, path_text};
use crate::input::rust::types::primitive;
use crate::model::declared::Style;

impl Checker<'_> {
    pub(super) fn path(&mut self, qself: Option<&QSelf>, path: &syn::Path) -> Evaluated<Node> {
        self.resolver.budget.charge(self.variables.count() / 64)?;
        if let Some(ident) = path.get_ident().filter(|_| qself.is_none())
            && let Some((slot, ty)) = self.variables.find(ident, self.files())?
        {
            return Ok(Node::new(Kind::Local(slot), ty));
        }
        let (name, simple) = (last_name(path), SimplePath::of(path));
        let turbofish = path.segments.last().map(|last| self.turbofish(&last.arguments)).unwrap_or_default();
        if let Some(qself) = qself {
            let written = self.resolver.types.resolve(&qself.ty, &self.env.scope());
            let owner = self.written(&qself.ty).declared_as(&written);
            let of_trait = path.segments.iter().take(qself.position).next_back().map(|it| name_of(&it.ident));
            return self.member(&owner, &name, of_trait.as_deref(), &turbofish);
        }
        if let Some(generic) = simple.segments.first().and_then(|first| self.env.generic(first)).cloned() {
            return match (prefix(path), self.inference.resolve(&generic)) {
                (Some(owner), _) => {
                    self.type_path(&owner).and_then(|owner| self.member(&owner, &name, None, &turbofish))
                }
                (None, ty) if ty.def().is_some() => self.constructor(ty, 0),
                (None, constant) => Ok(Node::new(Kind::Parameter(constant), self.const_parameter_type(&name))),
            };
        }
        let types = self.resolver.types;
        match types.program.resolve(self.env.module, &simple, Namespace::Values) {
            Ok(Resolved::Item(def)) if def.is_adt() => self.type_path(path).and_then(|ty| self.constructor(ty, 0)),
            Ok(Resolved::Item(def)) => self.item(Item { env: Env::of(def.module), def }, &turbofish),
            Ok(Resolved::Member(def, _)) if def.raw.kind == ItemKind::Trait => {
                Err(cannot("a call through the name of a trait")
                    .help("name the type, as in `<Type as Trait>::function`"))
            }
            Ok(Resolved::Member(def, name)) => {
                let owner = match prefix(path).and_then(|owner| self.type_path(&owner).ok()) {
                    Some(owner) => owner,
                    None => self.inference.fill(&self.resolver.item(&def, Vec::new(), true)?),
                };
                self.member(&owner, &name, None, &turbofish)
            }
            Ok(Resolved::Library(library)) => self.library_path(&library, path, &turbofish),
            Ok(Resolved::Module(_)) => Err(cannot(format_args!("the module `{}`", path_text(path)))),
            // A module can have the name of a primitive, as `std::u32` does.
            Err(_)
                if let [owner, _] = &simple.segments[..]
                    && primitive(owner).is_some() =>
            {
                self.member(&Type::named(owner), &name, None, &turbofish)
            }
            Err(unresolved) => Err(types.not_found(path, &unresolved)),
        }
    }

    /// Resolves generic arguments. They keep what the reader knows of them, in case their schemas are asked for.
    pub(super) fn turbofish(&mut self, arguments: &PathArguments) -> Vec<Type> {
        let exact = self.resolver.arguments(arguments, &self.env);
        let declared = if exact.is_empty() {
            Vec::new()
        } else {
            self.resolver.types.resolve_arguments(arguments, &self.env.scope())
        };
        let filled = |(index, ty): (usize, &Type)| match declared.get(index).filter(|_| ty.head != Head::Hole) {
            Some(declared) => self.inference.fill(ty).declared_as(declared),
            None => self.inference.fill(ty),
        };
        exact.iter().enumerate().map(filled).collect()
    }

    fn type_path(&mut self, path: &syn::Path) -> Evaluated<Type> {
        let exact = self.resolver.path(path, &self.env, true).unwrap_or_else(Type::unknown);
        let is_inferred = exact.contains(&|part| part.head == Head::Hole);
        let ty = self.inference.fill(&exact);
        if is_inferred || self.env.generic(&path_text(path)).is_some() {
            return Ok(self.inference.resolve(&ty));
        }
        Ok(ty.declared_as(&self.resolver.types.resolve_path(path, &self.env.scope())))
    }

    fn library_path(&mut self, library: &LibraryPath, path: &syn::Path, turbofish: &[Type]) -> Evaluated<Node> {
        let (parent, name) = (library.parent(), library.name());
        if STANDARD_TRAITS.split(' ').any(|name| name == parent.name()) {
            let index = library::find(parent.name(), name).or_else(|| library::find("any", name));
            // `Into::<T>::into` has the target among the arguments of its trait.
            let of_trait = path.segments.iter().nth_back(1).map(|it| self.turbofish(&it.arguments)).unwrap_or_default();
            let owner = self.inference.fresh();
            return self.library_item(
                index.ok_or_else(|| cannot(format_args!("`{library}`")))?,
                name,
                &owner,
                &of_trait,
            );
        }
        if parent.name().starts_with(char::is_uppercase) || primitive(parent.name()).is_some() {
            let owner = match prefix(path) {
                Some(owner) => self.type_path(&owner)?,
                None => self.inference.fill(&self.resolver.library(&parent, Vec::new())),
            };
            // These strings are modelled as `String`, whose `new` takes no text.
            let takes_text = name == "new" && ["SmolStr", "CompactString"].contains(&parent.name());
            return self.member(&owner, if takes_text { "from" } else { name }, None, turbofish);
        }
        let index = library::find(library.library, name).ok_or_else(|| cannot(format_args!("`{library}`")))?;
        let owner = Type::generic(library.library, turbofish.iter().cloned());
        self.library_item(index, name, &owner, turbofish)
    }

    /// Resolves `<owner as of_trait>::name`.
    fn member(&mut self, owner: &Type, name: &str, of_trait: Option<&str>, turbofish: &[Type]) -> Evaluated<Node> {
        if owner.def().is_some()
            && let Some(variant) = self.resolver.definition(owner)?.0.variant_index(name)
        {
            return self.constructor(owner.clone(), variant);
        }
        let member = match (self.own_member(owner, name, of_trait)?, library::find("any", name)) {
            (Some(member), _) => Some(member),
            (None, Some(index)) => Some(Member::Library(index, owner.clone())),
            (None, None) => self.extension_member(owner, name)?,
        };
        let missing = || owner.error().unwrap_or_else(|| cannot(format_args!("`{owner}::{name}`")));
        self.member_node(member.ok_or_else(missing)?, name, turbofish)
    }

    /// Returns the value of a unit variant, or the function that builds a tuple variant.
    fn constructor(&mut self, ty: Type, variant: usize) -> Evaluated<Node> {
        let fields = self.resolver.field_types(&ty, variant)?;
        if fields.is_empty() && self.resolver.definition(&ty)?.0.variants[variant].style == Style::Unit {
            return Ok(Node::new(Kind::Record { variant, fields: Vec::new(), rest: None }, ty));
        }
        self.refuse_drop(&ty, variant)?;
        let ty = self.inference.fill(&Type::function(fields, ty));
        Ok(Node::new(Kind::Function(Callee::Constructor(variant)), ty))
    }

    /// Returns the type of a const parameter. If its declaration is not at hand, its uses have to say.
    fn const_parameter_type(&mut self, name: &str) -> Type {
        self.env.const_type(name).cloned().unwrap_or_else(|| {
            let ty = self.inference.fresh_of(Class::Integer);
            self.inference.doubt(&ty, &cannot(format_args!("this, because the type of `{name}` is not known")));
            ty
        })
    }

    /// Returns the type and the variant that a struct literal or a struct pattern names.
    pub(super) fn struct_path(&mut self, path: &syn::Path) -> Evaluated<(Type, usize)> {
        let resolved = self.resolver.types.program.resolve(self.env.module, &SimplePath::of(path), Namespace::Types);
        let is_of_generic = |owner: &syn::Path| self.env.generic(&path_text(owner)).is_some();
        let (owner, name) = match (prefix(path), resolved) {
            (Some(owner), resolved) if is_of_generic(&owner) || matches!(resolved, Ok(Resolved::Member(..))) => {
                (self.type_path(&owner)?, last_name(path))
            }
            (None, Ok(Resolved::Member(def, name))) => {
                (self.inference.fill(&self.resolver.item(&def, Vec::new(), true)?), name)
            }
            _ => {
                let ty = self.type_path(path)?;
                let is_struct = self.resolver.definition(&ty)?.0.tagging.is_none();
                return if is_struct { Ok((ty, 0)) } else { Err(cannot("an enum as a struct")) };
            }
        };
        let variant = self.resolver.definition(&owner)?.0.variant_index(&name);
        Ok((owner, variant.ok_or_else(|| cannot(format_args!("`{}` as a variant", path_text(path))))?))
    }
}

/// Returns the path without its last segment.
fn prefix(path: &syn::Path) -> Option<syn::Path> {
    let length = path.segments.len().checked_sub(1).filter(|length| *length > 0)?;
    Some(syn::Path {
        leading_colon: path.leading_colon,
        segments: path.segments.iter().take(length).cloned().collect(),
    })
}
