//! What rustc can know of a type's schema, so that a marker that does not fit is a compile error.
//!
//! The standard library's scalars and collections have an [`Outline`], and so does every type that derives `Api`.
//! The derive evaluates each marker against the outline of its field in a constant. Other types are
//! [`Outline::Unknown`], which passes every check and leaves it to the time when the schema is built.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use crdsmith_markers::{AppliesTo, ValueType};

#[derive(Clone, Copy)]
pub enum Outline {
    Unknown,
    Scalar(ValueType),
    List(&'static Outline),
    Map(&'static Outline),
    Struct {
        name: &'static str,
        /// The fields, by wire name.
        fields: &'static [(&'static str, Outline)],
        /// Whether the object has no other fields, such as flattened ones.
        is_complete: bool,
    },
}

impl Outline {
    /// Returns the outline of a list's items or a map's values.
    pub const fn elements(self) -> Self {
        match self {
            Self::List(element) | Self::Map(element) => *element,
            Self::Unknown | Self::Scalar(_) | Self::Struct { .. } => Self::Unknown,
        }
    }

    /// Returns the outline of a field of the struct at the bottom of this value's lists and maps.
    pub const fn field(self, wire_name: &str) -> Self {
        if let Some(field) = self.find(wire_name) { field } else { Self::Unknown }
    }

    /// Returns the error for a marker that does not apply to this type.
    pub const fn check_type(self, marker: &str, applies_to: AppliesTo) -> Option<ConstMessage> {
        let ty = match self {
            Self::Unknown => return None,
            Self::Scalar(ty) => ty,
            Self::List(_) => ValueType::List,
            Self::Map(_) => ValueType::Map,
            Self::Struct { .. } => ValueType::Object,
        };
        if applies_to.includes(ty) {
            return None;
        }
        Some(ConstMessage::EMPTY.and(&["`", marker, "` is for ", applies_to.plural(), ", and this is ", ty.noun()]))
    }

    /// Returns the error for a step of `path` that names no field.
    pub const fn check_field(self, path: &str, wire_name: &str) -> Option<ConstMessage> {
        let start = ConstMessage::EMPTY.and(&["there is no `", path, "`: "]);
        match self {
            Self::List(element) | Self::Map(element) => element.check_field(path, wire_name),
            Self::Scalar(ty) => Some(start.and(&[ty.noun(), " has no fields"])),
            Self::Struct { name, mut fields, is_complete: true } if self.find(wire_name).is_none() => {
                let mut message = start.and(&["`", name, "` has no field `", wire_name, "`"]);
                let mut separator = "\nhelp: its wire names are `";
                while let [(field, _), rest @ ..] = fields {
                    (message, separator, fields) = (message.and(&[separator, field, "`"]), ", `", rest);
                }
                Some(message)
            }
            Self::Struct { .. } | Self::Unknown => None,
        }
    }

    const fn find(self, wire_name: &str) -> Option<Self> {
        match self {
            Self::List(element) | Self::Map(element) => element.find(wire_name),
            Self::Struct { mut fields, .. } => {
                while let [(name, field), rest @ ..] = fields {
                    if are_equal(name.as_bytes(), wire_name.as_bytes()) {
                        return Some(*field);
                    }
                    fields = rest;
                }
                None
            }
            Self::Unknown | Self::Scalar(_) => None,
        }
    }
}

/// `==` on slices is not `const`.
const fn are_equal(mut one: &[u8], mut other: &[u8]) -> bool {
    while let ([first, one_rest @ ..], [second, other_rest @ ..]) = (one, other)
        && *first == *second
    {
        (one, other) = (one_rest, other_rest);
    }
    one.is_empty() && other.is_empty()
}

/// A message that a constant can build, where `format!` is not available.
#[derive(Clone, Copy)]
pub struct ConstMessage {
    bytes: [u8; 1024],
    length: usize,
}

impl ConstMessage {
    const EMPTY: Self = Self { bytes: [0; _], length: 0 };

    /// Appends each of `parts` for which there is room.
    const fn and(mut self, mut parts: &[&str]) -> Self {
        while let [part, rest @ ..] = parts {
            if let Some((room, _)) = self.bytes.split_at_mut(self.length).1.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part.as_bytes());
                self.length += part.len();
            }
            parts = rest;
        }
        self
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

/// A type whose outline is known down to `D` more levels of structs.
///
/// Without the limit, the outline of a recursive type would be a cycle of constants, which rustc refuses.
pub trait Outlined<D> {
    const OUTLINE: Outline;
}

/// A count of levels, as a type.
pub trait Depth {
    type Less: Depth;
    /// `T`, or a type with an unknown outline if no level is left.
    type Limited<T: Outlined<Self::Less> + ?Sized>: Outlined<Self::Less> + ?Sized;
}

pub struct NoLevel;
pub struct OneMore<D>(PhantomData<D>);

/// Enough for the type of a value, also inside a newtype.
pub type Shallow = OneMore<OneMore<NoLevel>>;
/// Eight levels, for the paths of `at`.
pub type Deep = OneMore<OneMore<OneMore<OneMore<OneMore<OneMore<Shallow>>>>>>;

impl Depth for NoLevel {
    type Less = Self;
    type Limited<T: Outlined<Self> + ?Sized> = Self;
}

impl<D: Depth> Depth for OneMore<D> {
    type Less = D;
    type Limited<T: Outlined<D> + ?Sized> = T;
}

impl<D> Outlined<D> for NoLevel {
    const OUTLINE: Outline = Outline::Unknown;
}

/// Gives the outline of any `T`: the inherent constant hides that of [`UnknownOutline`] where its bounds hold.
pub struct OutlineOf<T: ?Sized, D>(PhantomData<D>, PhantomData<T>);

impl<T: Outlined<D::Less> + ?Sized, D: Depth> OutlineOf<T, D> {
    pub const OUTLINE: Outline = <D::Limited<T>>::OUTLINE;
}

pub trait UnknownOutline {
    const OUTLINE: Outline = Outline::Unknown;
}

impl<T: ?Sized, D> UnknownOutline for OutlineOf<T, D> {}

macro_rules! scalars {
    ($($value_type:ident: $($ty:ty),*;)*) => {$($(
        impl<D> Outlined<D> for $ty {
            const OUTLINE: Outline = Outline::Scalar(ValueType::$value_type);
        }
    )*)*};
}

scalars! {
    Boolean: bool;
    Integer: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    Number: f32, f64;
    String: char, str, String;
}

macro_rules! containers {
    ($outline:expr; $($ty:ty),*) => {$(
        impl<D, T: Outlined<D>> Outlined<D> for $ty {
            const OUTLINE: Outline = $outline;
        }
    )*};
}

containers!(T::OUTLINE; Option<T>, Box<T>, Rc<T>, Arc<T>);
containers!(Outline::List(&T::OUTLINE); Vec<T>, VecDeque<T>, BTreeSet<T>, HashSet<T>);
// A map with other keys can be an object with a field for each key.
containers!(Outline::Map(&T::OUTLINE); BTreeMap<String, T>, HashMap<String, T>);
