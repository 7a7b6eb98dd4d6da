//! What the objects that stand for Rust types are called.

use super::Wiring;
use crate::model::declared::{self, Item, Shape as Rust};
use crate::model::words::type_name;
use crate::model::{Float, Integer, Object, Scalar};

/// Generic arguments that are nested deeper are left out of a name.
const LEVELS_IN_A_NAME: usize = 4;

impl Wiring<'_> {
    /// An object with the name and docs of an item, and no properties yet.
    pub(super) fn empty_object(&self, item: &Item) -> Object {
        let arguments: String = item.arguments.iter().map(|argument| self.word_for(argument)).collect();
        let modules = item.module.iter().rev().map(|module| type_name(module));
        Object {
            name: type_name(&item.name),
            qualifiers: Some(arguments).filter(|words| !words.is_empty()).into_iter().chain(modules).collect(),
            core: item.core.clone(),
            docs: item.docs.clone(),
            origin: item.origin,
            ..Object::default()
        }
    }

    /// A type as PascalCase words, to tell one use of a generic type from another.
    pub(super) fn word_for(&self, ty: &declared::Type) -> String {
        self.word_within(ty, LEVELS_IN_A_NAME)
    }

    fn word_within(&self, ty: &declared::Type, depth: usize) -> String {
        let inner = |ty| depth.checked_sub(1).map(|depth| self.word_within(ty, depth)).unwrap_or_default();
        match &ty.shape {
            Rust::Scalar(Scalar::Integer(Integer::Sized { bits, signed, .. })) => {
                format!("{}{bits}", if *signed { "Int" } else { "Uint" })
            }
            Rust::Scalar(Scalar::Number(width)) => if *width == Float::Single { "Float32" } else { "Float64" }.into(),
            Rust::Scalar(scalar) => type_name(&format!("{scalar:?}")),
            Rust::Option(value) => format!("Optional{}", inner(value)),
            Rust::Pointer(_, value) => inner(value),
            Rust::Sequence(_, item) => format!("{}List", inner(item)),
            Rust::Map { value, .. } => format!("{}Map", inner(value)),
            Rust::Item(id) => {
                let item = &self.declarations[*id];
                item.arguments.iter().map(inner).chain([type_name(&item.name)]).collect()
            }
            Rust::Described(described) => inner(&described.rust),
            Rust::Tuple(_) | Rust::AnyValue | Rust::AnyObject | Rust::Opaque => "Value".into(),
        }
    }
}
