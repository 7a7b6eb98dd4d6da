//! Which markers apply to which types of value. The functions are `const`, so that the derive can have rustc check.

/// The type of a value on the wire.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ValueType {
    Boolean,
    Integer,
    Number,
    String,
    /// A string with a fixed set of values.
    Enum,
    IntOrString,
    List,
    Map,
    Object,
}

impl ValueType {
    /// Names the type in a message, with its article.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Enum => "an enum",
            Self::IntOrString => "an integer or a string",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Object => "an object",
        }
    }
}

/// The types of value that a marker applies to. On any other type, the server would ignore or refuse its keyword.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum AppliesTo {
    Numbers,
    Strings,
    Scalars,
    IntOrString,
    Lists,
    /// Maps and objects.
    Objects,
    /// Lists and maps.
    Collections,
}

impl AppliesTo {
    /// Returns whether the marker applies to a value of type `ty`.
    pub const fn includes(self, ty: ValueType) -> bool {
        match self {
            Self::Numbers => matches!(ty, ValueType::Integer | ValueType::Number | ValueType::IntOrString),
            Self::Strings => matches!(ty, ValueType::String | ValueType::Enum | ValueType::IntOrString),
            Self::Scalars => !matches!(ty, ValueType::List | ValueType::Map | ValueType::Object),
            Self::IntOrString => matches!(ty, ValueType::IntOrString),
            Self::Lists => matches!(ty, ValueType::List),
            Self::Objects => matches!(ty, ValueType::Map | ValueType::Object),
            Self::Collections => matches!(ty, ValueType::List | ValueType::Map),
        }
    }

    /// Names the types in a message, as in "`max_items` is for lists".
    pub const fn plural(self) -> &'static str {
        match self {
            Self::Numbers => "numbers",
            Self::Strings => "strings",
            Self::Scalars => "strings and numbers",
            Self::IntOrString => "an `IntOrString`",
            Self::Lists => "lists",
            Self::Objects => "maps and objects",
            Self::Collections => "lists and maps",
        }
    }
}
