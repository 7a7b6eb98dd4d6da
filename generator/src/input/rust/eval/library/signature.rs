//! Reads the signatures of the library's functions.

use std::collections::HashMap;

use crate::input::rust::eval::typing::{Head, Inference, Type};

/// A type in Rust's syntax, and then `where` and the obligations, if there are any.
///
/// `T` or `K` is the first argument of `Self`, and `E` or `V` its second. `U` is the first argument of a turbofish, and
/// each other capital is a new variable. A type that is not a `fn` is that of a constant.
#[derive(Clone, Copy)]
pub struct Signature(pub(super) &'static str);

/// A signature at one use.
pub struct Instance {
    pub ty: Type,
    /// The type that `U` stands for.
    pub target: Type,
    pub obligations: Vec<Type>,
}

impl Signature {
    /// Returns how a method takes `self`: empty, `&` or `&mut`. The result is `None` for any other function.
    pub fn receiver(self) -> Option<&'static str> {
        let receivers = [("fn(Self", ""), ("fn(&Self", "&"), ("fn(&mut Self", "&mut")];
        receivers.into_iter().find(|(start, _)| self.0.starts_with(start)).map(|(_, receiver)| receiver)
    }

    pub fn instantiate(self, owner: &Type, target: Option<Type>, inference: &mut Inference) -> Option<Instance> {
        let target = target.unwrap_or_else(|| inference.fresh());
        let mut names = HashMap::from([("Self", owner.clone()), ("U", target.clone())]);
        for (aliases, argument) in [["T", "K"], ["E", "V"]].into_iter().zip(owner.arguments.iter()) {
            names.extend(aliases.map(|name| (name, argument.clone())));
        }
        let mut parser = Parser { rest: self.0, names, inference };
        let ty = parser.ty()?;
        let obligations = if parser.eat("where") { parser.list("")? } else { Vec::new() };
        parser.rest.is_empty().then_some(Instance { ty, target, obligations })
    }
}

struct Parser<'p> {
    rest: &'static str,
    names: HashMap<&'static str, Type>,
    inference: &'p mut Inference,
}

impl Parser<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.trim_start().strip_prefix(prefix).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn ty(&mut self) -> Option<Type> {
        if let Some(reference) = ["&mut", "&"].into_iter().find(|reference| self.eat(reference)) {
            return Some(self.ty()?.inside(reference));
        }
        if self.eat("fn(") {
            let parameters = self.list(")")?;
            return Some(Type::function(parameters, if self.eat("->") { self.ty()? } else { Type::unit() }));
        }
        if let Some((name, _, end)) = [("tuple", "(", ")"), ("slice", "[", "]")].into_iter().find(|it| self.eat(it.1)) {
            return Some(Type::generic(name, self.list(end)?));
        }
        let is_in_name = |next: char| next.is_alphanumeric() || "_:".contains(next);
        let (name, rest) = self.rest.split_at(self.rest.find(|next| !is_in_name(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        Some(match name {
            "" => return None,
            _ if let Ok(length) = name.parse() => Type::new(Head::Const(length), []),
            _ if name.len() == 1 || name == "Self" => {
                self.names.entry(name).or_insert_with(|| self.inference.fresh()).clone()
            }
            "Object" => Type::generic("JsonMap", [Type::named("String"), Type::named("Json")]),
            _ if self.eat("<") => Type::generic(name, self.list(">")?),
            _ => Type::named(name),
        })
    }

    fn list(&mut self, end: &str) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        if end.is_empty() || !self.eat(end) {
            types.push(self.ty()?);
            while self.eat(",") {
                types.push(self.ty()?);
            }
            self.eat(end).then_some(())?;
        }
        Some(types)
    }
}
