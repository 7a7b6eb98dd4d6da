//! Resolves Rust types, and reads structs and enums as serde does.

mod adapters;
mod adt;
mod advice;
mod configured;
mod core;
mod impls;
mod library;
mod resolve;
mod serde_keys;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use adapters::{Adapter, Direction, ENCODINGS};
pub use adt::{Adt, SCHEMA_DERIVES, SerdeDefault, SerdeField, SerdeVariant, WireNames};
use configured::ConfiguredSchemas;
pub use impls::ImplSearch;
pub use library::primitive;
pub use serde_keys::SHARED_KEYS;

use super::limits::TotalEvaluationBudget;
use super::names::{Def, LibraryPath, ModuleId, Program};
use crate::config::Config;
use crate::diagnostics::Diagnostic;
use crate::model::Scalar;
use crate::model::declared::{Pointer, Sequence};

/// A Rust type with every name resolved.
#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Ty {
    Scalar(Scalar),
    Option(Rc<Ty>),
    Pointer(Pointer, Rc<Ty>),
    Sequence(Sequence, Rc<Ty>),
    Map(Rc<Ty>, Rc<Ty>),
    Tuple(Rc<[Ty]>),
    /// A struct or an enum, with an argument for each of its type and const parameters.
    Adt(Def, Rc<[Ty]>),
    /// The argument of a const parameter.
    Const(i128),
    AnyValue,
    AnyObject,
    /// Any other type of a known library.
    Library(LibraryPath, Rc<[Ty]>),
    /// A library type with its name, and the type that it is equivalent to. Only the arguments of a [`Ty::Adt`] keep
    /// these names, because `Wrapper<String>` and `Wrapper<PathBuf>` are two types to generated Rust.
    Named(LibraryPath, Rc<[Ty]>, Implied),
    /// A type whose schema is under this key of `[schemas]` in `crdsmith.toml`.
    Configured(String, Rc<Ty>),
    /// A parameter of an `impl`, while its header is matched.
    Parameter(String),
    /// A type that is left to inference.
    Unknown,
    /// A type that could not be read. The error is reported only if the type is needed.
    Unreadable(Diagnostic),
}

/// A type that the other fields of [`Ty::Named`] determine. Comparisons skip it, which keeps their time linear.
#[derive(Clone)]
pub struct Implied(pub Rc<Ty>);

impl PartialEq for Implied {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Implied {}

impl std::hash::Hash for Implied {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

/// The module and the generic parameters in which names are resolved.
#[derive(Clone)]
pub struct Scope {
    pub module: ModuleId,
    /// The generic parameters and `Self`.
    pub generics: Rc<Vec<(String, Ty)>>,
}

/// Resolves types, and caches the structs and enums that it has read.
pub struct Types<'a> {
    pub program: &'a Program<'a>,
    pub config: &'a Config,
    pub configured: ConfiguredSchemas<'a>,
    adts: RefCell<HashMap<Def, Result<Rc<Adt>, Diagnostic>>>,
    evaluate_constant: ConstantEvaluator,
    pub evaluation_budget: TotalEvaluationBudget,
}

/// Evaluates the length of an array type or the argument of a const parameter. It is passed in, because the evaluator
/// depends on this module.
pub type ConstantEvaluator = for<'t> fn(&'t Types<'t>, &syn::Expr, &Scope) -> Result<i128, Diagnostic>;

impl<'a> Types<'a> {
    /// `roots` are the crates from which the paths in `config` are read.
    pub fn new(
        program: &'a Program<'a>,
        config: &'a Config,
        roots: &[ModuleId],
        evaluate_constant: ConstantEvaluator,
    ) -> Self {
        Self {
            program,
            config,
            configured: ConfiguredSchemas::new(program, config, roots),
            adts: RefCell::default(),
            evaluate_constant,
            evaluation_budget: TotalEvaluationBudget::default(),
        }
    }
}

impl Scope {
    pub fn of(module: ModuleId) -> Self {
        Self { module, generics: Rc::default() }
    }

    #[must_use]
    pub fn with(&self, generics: impl IntoIterator<Item = (String, Ty)>) -> Self {
        Self { module: self.module, generics: Rc::new(self.generics.iter().cloned().chain(generics).collect()) }
    }

    pub fn generic(&self, name: &str) -> Option<&Ty> {
        self.generics.iter().rev().find(|(parameter, _)| parameter == name).map(|(_, ty)| ty)
    }
}

impl Ty {
    /// Returns the types directly inside this one.
    pub fn parts(&self) -> Vec<&Ty> {
        match self {
            Self::Option(inner) | Self::Pointer(_, inner) | Self::Sequence(_, inner) | Self::Configured(_, inner) => {
                vec![inner]
            }
            Self::Map(key, value) => vec![key, value],
            Self::Tuple(parts) | Self::Adt(_, parts) | Self::Library(_, parts) | Self::Named(_, parts, _) => {
                parts.iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn size(&self) -> usize {
        1 + self.parts().into_iter().map(Self::size).sum::<usize>()
    }

    /// Returns the type behind any pointers, library names and configured schemas.
    pub fn underlying(&self) -> &Self {
        match self {
            Self::Pointer(_, inner) | Self::Configured(_, inner) | Self::Named(_, _, Implied(inner)) => {
                inner.underlying()
            }
            other => other,
        }
    }

    /// Removes [`Ty::Named`] everywhere except in the arguments of structs and enums.
    pub fn without_names(&self) -> Self {
        match self {
            Self::Named(_, _, Implied(implied)) => (**implied).clone(),
            Self::Pointer(pointer, inner) => Self::Pointer(*pointer, inner.without_names().into()),
            Self::Sequence(sequence, inner) => Self::Sequence(*sequence, inner.without_names().into()),
            Self::Configured(key, inner) => Self::Configured(key.clone(), inner.without_names().into()),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(Self::without_names).collect()),
            other => other.clone(),
        }
    }

    /// Returns the library and the name of a [`Ty::Library`].
    pub fn library_name(&self) -> Option<(&str, &str)> {
        if let Self::Library(path, _) = self { Some((path.library, path.name())) } else { None }
    }
}

/// Returns the names of the type and const parameters.
pub fn parameter_names(generics: &syn::Generics) -> impl Iterator<Item = String> {
    generics.params.iter().filter_map(|parameter| match parameter {
        syn::GenericParam::Type(parameter) => Some(super::syntax::name_of(&parameter.ident)),
        syn::GenericParam::Const(parameter) => Some(super::syntax::name_of(&parameter.ident)),
        syn::GenericParam::Lifetime(_) => None,
    })
}
