//! Compares and names declared types as the program holds them, whatever their schemas say.

use crate::model::declared::{Declarations, Item, Pointer, Sequence, Shape, Type};
use crate::model::{Float, Integer, Scalar};

/// Returns whether two types are the same. Types that the reader cannot tell apart pass, and rustc checks them.
pub(super) fn same(one: &Type, other: &Type) -> bool {
    match (one.held(), other.held()) {
        (Shape::Scalar(one), Shape::Scalar(other)) => one == other,
        (Shape::Option(one), Shape::Option(other)) => same(one, other),
        (Shape::Pointer(a, one), Shape::Pointer(b, other)) => a == b && same(one, other),
        (Shape::Sequence(a, one), Shape::Sequence(b, other)) => a == b && same(one, other),
        (Shape::Map { key: a, value: one }, Shape::Map { key: b, value: other }) => same(a, b) && same(one, other),
        (Shape::Tuple(one), Shape::Tuple(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Shape::Item(one), Shape::Item(other)) => one == other,
        (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

/// Spells a type for a message. An item gets its module, since two versions of a type share a name.
pub(super) fn describe(declarations: &Declarations, ty: &Type) -> String {
    let inner = |ty| describe(declarations, ty);
    match ty.held() {
        Shape::Scalar(Scalar::Boolean) => "bool".into(),
        Shape::Scalar(Scalar::Number(Float::Single)) => "f32".into(),
        Shape::Scalar(Scalar::Number(_)) => "f64".into(),
        Shape::Scalar(Scalar::Integer(Integer::Sized { bits, signed, non_zero })) => {
            let integer = format!("{}{bits}", if *signed { 'i' } else { 'u' });
            if *non_zero { format!("NonZero<{integer}>") } else { integer }
        }
        Shape::Scalar(scalar) => format!("{scalar:?}"),
        Shape::Option(ty) => format!("Option<{}>", inner(ty)),
        Shape::Pointer(Pointer::Shared, ty) => format!("Arc<{}>", inner(ty)),
        Shape::Pointer(pointer, ty) => format!("{pointer:?}<{}>", inner(ty)),
        Shape::Sequence(Sequence::Array(length), ty) => format!("[{}; {length}]", inner(ty)),
        Shape::Sequence(Sequence::OtherList, ty) => format!("[{}]", inner(ty)),
        Shape::Sequence(sequence, ty) => format!("{sequence:?}<{}>", inner(ty)),
        Shape::Map { key, value } => format!("Map<{}, {}>", inner(key), inner(value)),
        Shape::Tuple(parts) => format!("({})", parts.iter().map(inner).collect::<Vec<_>>().join(", ")),
        Shape::Item(id) => qualified(&declarations[*id]),
        Shape::AnyValue => "Value".into(),
        Shape::AnyObject => "Map<String, Value>".into(),
        Shape::Described(_) | Shape::Opaque => "_".into(),
    }
}

/// Returns a name such as `v1alpha1::EtcdClusterSpec`.
pub(super) fn qualified(item: &Item) -> String {
    match item.module.as_slice() {
        [_, .., module] if item.core.is_none() => format!("{module}::{}", item.name),
        _ => item.name.clone(),
    }
}
