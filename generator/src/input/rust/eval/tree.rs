//! Defines a checked function: its names are resolved, its macros expanded, and its borrows written out.

use std::rc::Rc;

use crdsmith_schemas::Origin;

use super::template::Template;
use super::typing::{Inference, Item, Type};
use crate::diagnostics::Diagnostic;

pub struct Body {
    pub parameters: Vec<Pattern>,
    pub value: Node,
    /// The values of the type variables in the nodes.
    pub inference: Inference,
}

/// Identifies a variable within its body.
pub type Slot = usize;
/// Identifies a loop or a labelled block within its body.
pub type Label = usize;

pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub origin: Origin,
}

pub enum Kind {
    /// Code that is not modelled. It is an error only if it runs.
    Refused(Diagnostic),
    Panic,
    Literal(syn::Lit),
    /// A number after `-`, which may be the smallest of its type.
    NegativeLiteral(syn::Lit),
    /// The argument of a const parameter.
    Parameter(Type),
    Local(Slot),
    Constant(Item),
    Function(Callee),
    Closure(Rc<ClosureCode>),
    Call(Box<Node>, Vec<Node>),
    Tuple(Vec<Node>),
    List(Vec<Node>),
    Repeat(Box<Node>, Box<Node>),
    Range {
        start: Option<Box<Node>>,
        end: Option<Box<Node>>,
        is_closed: bool,
    },
    Record {
        variant: usize,
        fields: Vec<(usize, Node)>,
        rest: Option<Box<Node>>,
    },
    Field(Box<Node>, usize),
    Index(Box<Node>, Box<Node>),
    /// The place that a `&mut` points to. A shared reference is the value that it points to, so it has no node.
    Deref(Box<Node>),
    /// The target of the user's `impl Deref`.
    OverloadedDeref(Box<Node>),
    BorrowMut(Box<Node>),
    /// The same place or value, at another type.
    Retyped(Box<Node>),
    Assign(Box<Node>, Box<Node>),
    /// An operator such as `+=`, by the name of the trait of `+`.
    Update(&'static str, Box<Node>, Box<Node>),
    /// A unary or a binary operator, by the name of its trait.
    Operator(&'static str, Vec<Node>),
    Compare(&'static str, Box<Node>, Box<Node>),
    Cast(Box<Node>),
    /// Runs each node, and has the value of the last.
    Block(Vec<Node>),
    /// Binds the variables of a pattern, and is whether the value matches.
    Let(Pattern, Box<Node>),
    If(Box<Node>, Box<Node>, Box<Node>),
    Match(Box<Node>, Vec<(Pattern, Node)>),
    /// A block that `break` can leave.
    Labelled(Label, Box<Node>),
    Loop(Label, Box<Node>),
    For(Label, Pattern, Box<Node>, Box<Node>),
    Break(Label, Box<Node>),
    Continue(Label),
    Return(Box<Node>),
    /// The operand of `?`, and the type that the function returns.
    Try(Box<Node>, Type),
    Format(Template, Vec<Node>),
    /// Serializes a value, as `json!` does.
    ToJson(Box<Node>),
    JsonObject(Vec<(Node, Node)>),
    Null,
    /// The value of a variable that is declared and assigned later.
    Uninitialized,
}

#[derive(Clone)]
pub enum Callee {
    Item(Item),
    /// The constructor of a tuple struct or a tuple variant.
    Constructor(usize),
    /// The index of a library function, the name under which it is used, and its `Self` and `U`.
    Library {
        index: usize,
        name: Rc<str>,
        owner: Type,
        target: Type,
    },
}

pub struct ClosureCode {
    pub parameters: Vec<Pattern>,
    pub value: Node,
    pub captures: Vec<Slot>,
    pub is_move: bool,
}

pub enum Pattern {
    Any,
    Refused(Diagnostic),
    Bind {
        slot: Slot,
        borrows_mutably: bool,
        inner: Box<Pattern>,
    },
    Equal(Box<Node>),
    Range(Box<Node>),
    /// Matches what a `&mut` points to.
    Deref(Box<Pattern>),
    /// Matches the fields of a tuple, or those of a variant of a struct or an enum.
    Fields(Option<usize>, Vec<(usize, Pattern)>),
    /// Matches a variant of `Option`, `Result` or `serde_json::Value`, by its name.
    LibraryVariant(Rc<str>, Box<Pattern>),
    Slice {
        before: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
        after: Vec<Pattern>,
    },
    Or(Vec<Pattern>),
    Guard(Box<Pattern>, Box<Node>),
}

impl Node {
    pub fn new(kind: Kind, ty: Type) -> Self {
        Self { kind, ty, origin: Origin::default() }
    }

    pub fn unit() -> Self {
        Self::new(Kind::Tuple(Vec::new()), Type::unit())
    }

    pub fn boolean(flag: bool) -> Self {
        let literal = syn::LitBool::new(flag, proc_macro2::Span::call_site());
        Self::new(Kind::Literal(syn::Lit::Bool(literal)), Type::named("bool"))
    }

    pub fn text(text: &str) -> Self {
        let literal = syn::LitStr::new(text, proc_macro2::Span::call_site());
        Self::new(Kind::Literal(syn::Lit::Str(literal)), Type::named("str").inside("&"))
    }

    pub fn only_panics(&self) -> bool {
        match &self.kind {
            Kind::Block(nodes) => nodes.first().is_some_and(Self::only_panics),
            kind => matches!(kind, Kind::Panic),
        }
    }

    #[must_use]
    pub fn retyped(self, ty: Type) -> Self {
        Self::new(Kind::Retyped(self.into()), ty)
    }

    #[must_use]
    pub fn at(self, origin: Origin) -> Self {
        Self { origin: self.origin.or(origin), ..self }
    }
}

impl Pattern {
    pub fn binding(slot: Slot) -> Self {
        Self::Bind { slot, borrows_mutably: false, inner: Self::Any.into() }
    }

    /// Returns whether a variable of the pattern is a `&mut` into the matched value itself.
    pub fn borrows_mutably(&self) -> bool {
        match self {
            Self::Bind { borrows_mutably: true, .. } => true,
            Self::Deref(_) => false,
            _ => self.parts().into_iter().any(Self::borrows_mutably),
        }
    }

    /// Returns whether the pattern binds a variable inside an or-pattern, or at all if it is inside one.
    pub fn binds_in_alternatives(&self, is_inside: bool) -> bool {
        let is_inside = is_inside || matches!(self, Self::Or(_));
        is_inside && matches!(self, Self::Bind { .. })
            || self.parts().iter().any(|it| it.binds_in_alternatives(is_inside))
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Bind { inner, .. } | Self::Deref(inner) | Self::LibraryVariant(_, inner) | Self::Guard(inner, _) => {
                vec![inner]
            }
            Self::Fields(_, fields) => fields.iter().map(|(_, field)| field).collect(),
            Self::Slice { before, rest, after } => before.iter().chain(rest.as_deref()).chain(after).collect(),
            Self::Or(cases) => cases.iter().collect(),
            Self::Any | Self::Refused(_) | Self::Equal(_) | Self::Range(_) => Vec::new(),
        }
    }
}
