//! The syntax tree of an expression, and its parser.

mod lexer;
mod macros;
mod parser;

pub(super) use macros::macro_names;
pub(super) use parser::parse;

use super::library::Overload;
use super::problem::Span;
use super::types::Type;
use crate::Release;
use crate::release::Server;

/// Parses `rule` as the newest release does; `None` if it is not valid CEL.
pub fn tree(rule: &str) -> Option<Expr> {
    parse(rule, Release(u32::MAX), &Server::new(Release::NEWEST)).ok()
}

/// Normalises the spacing, comments and literals of `rule`; `None` if it is not valid CEL.
///
/// The result is for comparing rules, not for showing them.
pub fn canonical(rule: &str) -> Option<String> {
    tree(rule)?;
    let tokens = lexer::tokens(rule, &Server::new(Release::NEWEST)).ok()?;
    Some(tokens.iter().map(|(token, _)| token.to_string()).collect::<Vec<_>>().join(" ").trim_end().to_owned())
}

/// A node of the tree. The checker fills in its type, and the overloads of a call.
#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub(super) ty: Type,
    /// The server evaluates the node when it compiles the rule, so it costs nothing at run time.
    pub(super) constant: bool,
}

#[derive(Debug)]
pub enum Kind {
    Literal(Literal),
    Variable(String),
    /// A type as a value, such as `int`. The parser leaves it as a variable.
    TypeName(&'static str),
    Select(Box<Expr>, String, Selection),
    Call(Box<Call>),
    /// A chain of `
    ///
    /// ` if `decisive` is true, or of `&&` if it is false.
    Logic {
        decisive: bool,
        terms: Vec<Expr>,
    },
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Loop(Box<Loop>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// A function, a method or an operator. A method's receiver is its first argument.
#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub is_method: bool,
    pub args: Vec<Expr>,
    /// The overloads that fit the arguments. There are several only if an argument's type is unknown.
    pub(super) overloads: Vec<&'static Overload>,
}

/// A list's item or a map's value. One marked `?` is left out if it is an empty optional.
#[derive(Debug)]
pub struct Element {
    pub value: Expr,
    pub optional: bool,
}

/// A macro that binds variables.
#[derive(Debug)]
pub struct Loop {
    pub yields: Yield,
    pub range: Expr,
    /// The item or key; or the index or key, and then the value.
    pub variables: Vec<String>,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Yield {
    All,
    Exists,
    ExistsOne,
    List,
    MapValues,
    MapEntries,
    Sorted,
    Optional,
    FlatOptional,
}

impl Kind {
    fn call(name: &str, is_method: bool, args: Vec<Expr>) -> Self {
        Self::Call(Box::new(Call { name: name.to_owned(), is_method, args, overloads: Vec::new() }))
    }
}

impl Expr {
    fn new(kind: Kind, span: Span) -> Self {
        Self { kind, span, ty: Type::Dyn, constant: false }
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Literal(_) | Kind::Variable(_) | Kind::TypeName(_) => Vec::new(),
            Kind::Select(operand, ..) => vec![operand],
            Kind::Call(call) => call.args.iter().collect(),
            Kind::Logic { terms, .. } => terms.iter().collect(),
            Kind::List(items) => items.iter().map(|item| &item.value).collect(),
            Kind::Map(entries) => entries.iter().flat_map(|(key, entry)| [key, &entry.value]).collect(),
            Kind::Loop(each) => [&each.range].into_iter().chain(&each.filter).chain([&each.body]).collect(),
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            Kind::Literal(_) | Kind::Variable(_) | Kind::TypeName(_) => Vec::new(),
            Kind::Select(operand, ..) => vec![operand],
            Kind::Call(call) => call.args.iter_mut().collect(),
            Kind::Logic { terms, .. } => terms.iter_mut().collect(),
            Kind::List(items) => items.iter_mut().map(|item| &mut item.value).collect(),
            Kind::Map(entries) => entries.iter_mut().flat_map(|(key, entry)| [key, &mut entry.value]).collect(),
            Kind::Loop(each) => [&mut each.range].into_iter().chain(&mut each.filter).chain([&mut each.body]).collect(),
        }
    }

    /// Returns whether `test` holds for this node or one below it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Returns whether this is a transition rule.
    pub fn uses_old_self(&self) -> bool {
        self.any(&|expr| expr.is_variable("oldSelf"))
    }

    pub fn is_variable(&self, name: &str) -> bool {
        matches!(&self.kind, Kind::Variable(own) if own == name)
    }

    /// Returns `a.b.c` if the expression is only such a chain of names.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.kind {
            Kind::Variable(name) => Some(name.clone()),
            Kind::Select(operand, field, Selection::Value) => Some(operand.dotted_name()? + "." + field),
            _ => None,
        }
    }

    pub fn literal(&self) -> Option<&Literal> {
        match &self.kind {
            Kind::Literal(literal) => Some(literal),
            _ => None,
        }
    }
}
