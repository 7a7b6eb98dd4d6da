//! Rust types where they are used.

use crdsmith_schemas::{Origin, Schema};

use super::ItemId;
use crate::model::Scalar;

/// A Rust type where it is written, with aliases and generic parameters replaced.
#[derive(Clone, Debug)]
pub struct Type {
    pub shape: Shape,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A primitive, or a library type that is a scalar on the wire, such as `Quantity` or `Uuid`.
    Scalar(Scalar),
    Option(Box<Type>),
    Pointer(Pointer, Box<Type>),
    Sequence(Sequence, Box<Type>),
    /// `BTreeMap`, `HashMap` or `IndexMap`.
    Map {
        key: Box<Type>,
        value: Box<Type>,
    },
    /// Also `()` and `PhantomData`, as tuples of nothing.
    Tuple(Vec<Type>),
    Item(ItemId),
    /// `serde_json::Value`, `JSON`.
    AnyValue,
    /// `serde_json::Map`, `RawExtension`.
    AnyObject,
    /// A type whose schema is given, not derived.
    Described(Box<Described>),
    /// A type that was not read. It occurs only in skipped fields and in [`Described::rust`].
    Opaque,
}

impl Type {
    /// Returns the shape that the program holds, also where a schema is given for it.
    pub fn held(&self) -> &Shape {
        match &self.shape {
            Shape::Described(described) => described.rust.held(),
            shape => shape,
        }
    }

    /// Returns the shape on the wire, without options and pointers.
    pub fn on_wire(&self) -> &Shape {
        match &self.shape {
            Shape::Option(inner) | Shape::Pointer(_, inner) => inner.on_wire(),
            Shape::Described(described) if let Description::Like(inner) = &described.wire => inner.on_wire(),
            shape => shape,
        }
    }

    /// Returns the `T` of an `Option<T>`.
    pub fn optional(&self) -> Option<&Self> {
        if let Shape::Option(inner) = self.held() { Some(inner) } else { None }
    }

    /// Returns whether the program holds an `Option`, behind any pointers.
    pub(crate) fn is_option(&self) -> bool {
        match self.held() {
            Shape::Pointer(_, inner) => inner.is_option(),
            shape => matches!(shape, Shape::Option(_)),
        }
    }

    /// Returns the type inside all options, pointers and lists.
    pub(crate) fn innermost(&self) -> &Self {
        match &self.shape {
            Shape::Option(inner) | Shape::Pointer(_, inner) | Shape::Sequence(_, inner) => inner.innermost(),
            _ => self,
        }
    }

    /// Returns the shape that the program holds, without options and pointers.
    pub(crate) fn unwrapped(&self) -> &Shape {
        match self.held() {
            Shape::Option(inner) | Shape::Pointer(_, inner) => inner.unwrapped(),
            shape => shape,
        }
    }

    /// Returns the type of a list's items or a map's values.
    pub(crate) fn element(&self) -> Option<&Self> {
        match self.unwrapped() {
            Shape::Sequence(_, element) | Shape::Map { value: element, .. } => Some(element),
            _ => None,
        }
    }

    /// Returns the type of a map's keys.
    pub(crate) fn key(&self) -> Option<&Self> {
        if let Shape::Map { key, .. } = self.unwrapped() { Some(key) } else { None }
    }

    pub fn without_option(&self) -> &Self {
        self.optional().unwrap_or(self)
    }

    /// Returns the item in a type that may be optional and boxed.
    pub fn item_inside(&self) -> Option<ItemId> {
        match self.held() {
            Shape::Item(id) => Some(*id),
            Shape::Option(inner) | Shape::Pointer(Pointer::Box, inner) => inner.item_inside(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Pointer {
    Box,
    /// `Arc` or `Rc`.
    Shared,
    Cow,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Sequence {
    Vec,
    /// `VecDeque`, `LinkedList` or a slice.
    OtherList,
    Array(u64),
    /// `BTreeSet`, `HashSet` or `IndexSet`.
    Set,
}

#[derive(Clone, Debug)]
pub struct Described {
    /// The type that the program holds.
    pub rust: Type,
    pub wire: Description,
}

#[derive(Clone, Debug)]
pub enum Description {
    /// The value has the schema of another type, as under `#[schemars(with = "..")]` or `schemaless`.
    Like(Type),
    /// The value has a hand-written schema. Each splice puts the schema of a type at a JSON pointer, where the keywords
    /// of the existing node are added to it. An opaque splice at the `required` or `enum` of such a node first takes that
    /// keyword out of the type's schema.
    Schema { schema: Box<Schema>, splices: Vec<(String, Type)> },
}
