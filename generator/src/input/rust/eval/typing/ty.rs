//! Defines the types of expressions.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::diagnostics::Diagnostic;
use crate::input::rust::limits::{self, MAX_TYPE_SIZE};
use crate::input::rust::names::Def;
use crate::input::rust::types::Ty;

pub const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];
pub const FLOATS: [&str; 2] = ["f32", "f64"];
pub const LISTS: [&str; 5] = ["Vec", "VecDeque", "LinkedList", "slice", "array"];
pub const SETS: [&str; 3] = ["BTreeSet", "HashSet", "IndexSet"];
pub const MAPS: [&str; 4] = ["BTreeMap", "HashMap", "IndexMap", "JsonMap"];
/// The owning pointers. Their value is the value that they point to.
pub const POINTERS: [&str; 5] = ["Box", "Rc", "Arc", "Cow", "Lazy"];

#[derive(Clone)]
pub struct Type {
    pub head: Head,
    pub arguments: Rc<[Type]>,
    /// The type as the reader resolves it, which a schema function needs. Comparisons skip it.
    pub declared: Option<Rc<Ty>>,
    size: usize,
}

#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Head {
    /// A type of the language or of a known library, such as `u8`, `Vec` or `url::Url`. The types without a name in
    /// Rust are `&`, `&mut`, `tuple`, `array`, `slice`, `fn` (the parameters, then the result) and `Iterator`,
    /// which stands for every iterator and range.
    Library(Rc<str>),
    /// A struct or an enum.
    Item(Def),
    Const(i128),
    Variable(usize),
    /// `_`, or an omitted argument. Inference replaces it with a variable.
    Hole,
    /// A type that could not be read or inferred. The error is reported only if the type is needed.
    Unknown(Diagnostic),
}

impl Type {
    pub fn new(head: Head, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments: Rc<[Self]> = arguments.into_iter().collect();
        let size = 1 + arguments.iter().map(|argument| argument.size).sum::<usize>();
        if size > MAX_TYPE_SIZE { Self::too_large() } else { Self { head, arguments, declared: None, size } }
    }

    pub fn too_large() -> Self {
        Self::unknown(limits::exceeded(format!(
            "this type has more than {MAX_TYPE_SIZE} parts, or leads back to itself"
        )))
    }

    pub fn generic(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Head::Library(name.into()), arguments)
    }

    pub fn named(name: &str) -> Self {
        Self::generic(name, [])
    }

    pub fn unit() -> Self {
        Self::named("tuple")
    }

    pub fn hole() -> Self {
        Self::new(Head::Hole, [])
    }

    pub fn unknown(error: Diagnostic) -> Self {
        Self::new(Head::Unknown(error), [])
    }

    pub fn function(parameters: impl IntoIterator<Item = Self>, result: Self) -> Self {
        Self::generic("fn", parameters.into_iter().chain([result]))
    }

    /// Returns `name<self>`, such as `Option<self>` or `&self`.
    #[must_use]
    pub fn inside(&self, name: &str) -> Self {
        Self::generic(name, [self.clone()])
    }

    /// Returns the name of a library type, and otherwise an empty string.
    pub fn name(&self) -> &str {
        if let Head::Library(name) = &self.head { name } else { "" }
    }

    pub fn def(&self) -> Option<&Def> {
        if let Head::Item(def) = &self.head { Some(def) } else { None }
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        names.contains(&self.name())
    }

    pub fn is_integer(&self) -> bool {
        self.is_any(&INTEGERS)
    }

    pub fn is_reference(&self) -> bool {
        self.is_any(&["&", "&mut"])
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.head, Head::Variable(_))
    }

    /// Returns whether values of this type exist only behind a pointer.
    pub fn is_unsized(&self) -> bool {
        self.is_any(&["str", "slice", "Path"])
    }

    /// Returns the parameters and the result of a `fn` type.
    pub fn signature(&self) -> Option<(&[Self], &Self)> {
        let (result, parameters) = self.arguments.split_last().filter(|_| self.name() == "fn")?;
        Some((parameters, result))
    }

    /// Returns an argument; a hole if there is none.
    pub fn argument(&self, index: usize) -> Self {
        self.arguments.get(index).cloned().unwrap_or_else(Self::hole)
    }

    /// Returns the type behind any references.
    pub fn without_references(&self) -> &Self {
        if self.is_reference() { self.arguments[0].without_references() } else { self }
    }

    /// Returns the type behind any references and owning pointers.
    pub fn pointee(&self) -> &Self {
        if self.is_reference() || self.is_any(&POINTERS) { self.arguments[0].pointee() } else { self }
    }

    /// Returns the target of a reference, or of a type of std that implements `Deref`.
    pub fn dereferenced(&self) -> Option<Self> {
        Some(match self.name() {
            "String" => Self::named("str"),
            "PathBuf" => Self::named("Path"),
            "Vec" => self.argument(0).inside("slice"),
            "OrderedFloat" => self.argument(0),
            _ if self.is_reference() || self.is_any(&POINTERS) => self.argument(0),
            _ => return None,
        })
    }

    /// Returns whether `test` holds for this type or for one inside it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.arguments.iter().any(|argument| argument.contains(test))
    }

    /// Returns the reason why this type is not known, if it is not.
    pub fn error(&self) -> Option<Diagnostic> {
        if let Head::Unknown(error) = &self.head { Some(error.clone()) } else { None }
    }

    #[must_use]
    pub fn map_arguments(&self, change: impl FnMut(&Self) -> Self) -> Self {
        if self.arguments.is_empty() {
            return self.clone();
        }
        Self { declared: self.declared.clone(), ..Self::new(self.head.clone(), self.arguments.iter().map(change)) }
    }

    /// Records how the reader resolves this type and the types inside it.
    #[must_use]
    pub fn declared_as(&self, ty: &Ty) -> Self {
        let parts = ty.parts();
        let mut parts = (parts.len() == self.arguments.len()).then_some(parts).into_iter().flatten();
        let inner = self.map_arguments(|argument| parts.next().map_or(argument.clone(), |ty| argument.declared_as(ty)));
        Self { declared: self.declared.clone().or_else(|| Some(ty.clone().into())), ..inner }
    }

    pub fn to_declared(&self) -> Ty {
        match (&self.head, &self.declared) {
            (Head::Const(integer), _) => Ty::Const(*integer),
            (_, Some(declared)) => (**declared).clone(),
            (Head::Item(def), None) => Ty::Adt(def.clone(), self.arguments.iter().map(Self::to_declared).collect()),
            (Head::Unknown(error), None) => Ty::Unreadable(error.clone()),
            _ => Ty::Unknown,
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && self.arguments == other.arguments
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.head, &self.arguments).hash(state);
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = self.arguments.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        let name = match &self.head {
            Head::Library(name) => match &**name {
                "&" => return write!(f, "&{arguments}"),
                "&mut" => return write!(f, "&mut {arguments}"),
                "tuple" => return write!(f, "({arguments})"),
                "slice" => return write!(f, "[{arguments}]"),
                "array" => return write!(f, "[{}; {}]", self.argument(0), self.argument(1)),
                "Json" => "serde_json::Value",
                "JsonMap" => "serde_json::Map",
                name => name,
            },
            Head::Item(def) => &def.name,
            Head::Const(integer) => return write!(f, "{integer}"),
            Head::Variable(_) | Head::Hole | Head::Unknown(_) => "_",
        };
        if arguments.is_empty() { f.write_str(name) } else { write!(f, "{name}<{arguments}>") }
    }
}
