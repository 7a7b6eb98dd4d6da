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
    /// Its schema is given, not derived.
    Described(Box<Described>),
    /// A type that was not looked into. It is only found in skipped fields and in [`Described::rust`].
    Opaque,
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
    /// It has the schema of another type, as under `#[schemars(with = "..")]` or `schemaless`.
    Like(Type),
    /// It has a hand-written schema. Each splice is the schema of a type, which goes where its JSON pointer leads;
    /// the keywords of the node that is already there are laid over it.
    Schema { schema: Box<Schema>, splices: Vec<(String, Type)> },
}
