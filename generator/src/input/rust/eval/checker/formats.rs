//! Checks the arguments of `format!`, `concat!` and the macros like them.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Expr, Lit};

use super::Checker;
use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::template::{self, Count, Options, Piece};
use crate::input::rust::eval::tree::{Kind, Node};
use crate::input::rust::eval::typing::Type;
use crate::input::rust::syntax::name_of;

impl Checker<'_> {
    pub(super) fn concat(&mut self, arguments: &[Expr]) -> Evaluated<Node> {
        let parts: Vec<_> = arguments.iter().map(|part| self.infer(part)).collect();
        if let Some(text) = parts.iter().map(literal_text).collect::<Option<String>>() {
            self.resolver.budget.charge(text.len() / 64)?;
            return Ok(Node::text(&text));
        }
        let template =
            (0..parts.len()).map(|position| Piece::Argument { position, options: Options::DISPLAY }).collect();
        Ok(Node::new(Kind::Format(template, parts), Type::named("str").inside("&")))
    }

    /// Checks a format string, to which `end` is appended, and its arguments. The text has the type `ty`.
    pub(super) fn format(&mut self, arguments: &[Expr], end: &str, ty: Type) -> Evaluated<Node> {
        let Some((first, arguments)) = arguments.split_first() else { return Ok(Node::text(end).retyped(ty)) };
        let text = match self.infer(first) {
            Node { kind: Kind::Refused(error), .. } => return Err(error),
            node => literal_text(&node).ok_or_else(|| cannot("a format string that is not a literal"))? + end,
        };
        let (mut names, mut nodes) = (Vec::new(), Vec::new());
        for argument in arguments {
            let (name, value) = match argument {
                Expr::Assign(named) if let Expr::Path(name) = &*named.left => {
                    (name.path.get_ident().map(name_of), &*named.right)
                }
                value => (None, value),
            };
            names.push(name);
            nodes.push(self.infer(value));
        }
        let span = first.span();
        let template = template::parse(&text, |name| {
            names.iter().position(|known| known.as_deref() == Some(name)).or_else(|| {
                let mut captured = Ident::parse_any.parse_str(name).ok()?;
                captured.set_span(span);
                nodes.push(self.infer(&Expr::Path(syn::ExprPath {
                    attrs: Vec::new(),
                    qself: None,
                    path: captured.into(),
                })));
                Some(nodes.len() - 1)
            })
        });
        let template = template.ok_or_else(|| cannot("this format string"))?;
        for piece in &template {
            let Piece::Argument { position, options } = piece else { continue };
            let argument =
                |position: usize| nodes.get(position).ok_or_else(|| cannot("a format that lacks an argument"));
            argument(*position)?;
            for count in [options.width, options.precision] {
                if let Some(Count::Argument(position)) = count {
                    self.inference.unify(&argument(position)?.ty, &Type::named("usize"));
                }
            }
        }
        Ok(Node::new(Kind::Format(template, nodes), ty))
    }
}

/// Returns a literal as `concat!` writes it.
pub(super) fn literal_text(node: &Node) -> Option<String> {
    let text = |literal: &Lit| match literal {
        Lit::Str(text) => Some(text.value()),
        Lit::Char(character) => Some(character.value().to_string()),
        Lit::Bool(flag) => Some(flag.value.to_string()),
        Lit::Int(integer) => Some(integer.base10_digits().to_owned()),
        Lit::Float(float) => Some(float.to_string().trim_end_matches(float.suffix()).replace('_', "")),
        _ => None,
    };
    match &node.kind {
        Kind::Literal(literal) => text(literal),
        Kind::NegativeLiteral(literal) => Some(format!("-{}", text(literal)?)),
        Kind::Block(nodes) if nodes.len() == 1 => literal_text(&nodes[0]),
        _ => None,
    }
}
