//! Names the objects that stand for Rust types.

use crate::model::declared::{self, Declarations, Item, Shape as Rust, Variant};
use crate::model::words::type_name;
use crate::model::{Float, Integer, Object, Scalar};

/// Generic arguments that are nested deeper are left out of a name.
const LEVELS_IN_A_NAME: usize = 4;

/// Returns an object with the name and docs of an item, and no properties yet.
pub(super) fn empty_object(declarations: &Declarations, item: &Item) -> Object {
    let arguments: String = item.arguments.iter().map(|argument| word_for(declarations, argument)).collect();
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

/// Returns the empty object for the fields of a variant.
pub(super) fn variant_object(of_enum: &Object, variant: &Variant) -> Object {
    Object {
        name: format!("{}{}", of_enum.name, type_name(&variant.ident)),
        qualifiers: of_enum.qualifiers.clone(),
        docs: variant.docs.clone(),
        origin: variant.origin,
        ..Object::default()
    }
}

/// Names a hand-written schema after the item that it describes, or else after the type that the program holds.
pub(super) fn of_hand_written(declarations: &Declarations, owner: Option<&Item>, held: &declared::Type) -> String {
    match owner {
        Some(item) if item.wire_as.is_some() => type_name(&item.name),
        _ => word_for(declarations, held.innermost()),
    }
}

/// Spells a type in PascalCase, to tell one use of a generic type from another.
pub(super) fn word_for(declarations: &Declarations, ty: &declared::Type) -> String {
    word_within(declarations, ty, LEVELS_IN_A_NAME)
}

fn word_within(declarations: &Declarations, ty: &declared::Type, depth: usize) -> String {
    let inner = |ty| depth.checked_sub(1).map(|depth| word_within(declarations, ty, depth)).unwrap_or_default();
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
            let item = &declarations[*id];
            item.arguments.iter().map(inner).chain([type_name(&item.name)]).collect()
        }
        Rust::Described(described) => inner(&described.rust),
        Rust::Tuple(_) | Rust::AnyValue | Rust::AnyObject | Rust::Opaque => "Value".into(),
    }
}
