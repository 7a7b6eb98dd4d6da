//! A text that identifies a CEL expression, whatever its spacing, comments and parentheses.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use crdsmith_schemas::cel::syntax::{Element, Expr, Kind};
use crdsmith_schemas::cel::unescape;

/// Returns a text that two expressions share only if they have the same syntax tree.
pub(super) fn canonical_text(expr: &Expr) -> Rc<str> {
    Canonical(expr).to_string().into()
}

struct Canonical<'a>(&'a Expr);

impl Display for Canonical<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let marks = |item: &Element| if item.optional { '?' } else { '.' };
        match &self.0.kind {
            Kind::Literal(literal) => return write!(out, "{literal:?}"),
            Kind::Variable(name) => return out.write_str(name),
            Kind::TypeName(name) => return out.write_str(name),
            Kind::Select(_, field, selection) => {
                write!(out, "{selection:?}.{}", unescape(field).unwrap_or(field.into()))?;
            }
            Kind::Call(call) => out.write_str(&call.name)?,
            Kind::Logic { decisive, .. } => out.write_str(if *decisive { "||" } else { "&&" })?,
            Kind::List(items) => write!(out, "List[{}]", String::from_iter(items.iter().map(marks)))?,
            Kind::Map(entries) => write!(out, "Map[{}]", String::from_iter(entries.iter().map(|(_, v)| marks(v))))?,
            Kind::Loop(each) => write!(out, "{:?}{:?}", each.yields, each.variables)?,
        }
        out.write_str("(")?;
        for child in self.0.children() {
            Canonical(child).fmt(out)?;
            out.write_str(",")?;
        }
        out.write_str(")")
    }
}
