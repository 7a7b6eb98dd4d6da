//! Strings that a CEL rule may want. A rule such as `self.startsWith('s3://')` often names them.

use crdsmith_schemas::cel::syntax::{self, Expr, Kind, Literal};

use super::pattern;

/// How many hints are tried for one value.
const MAX_HINTS: usize = 8;

/// The string literals of some rules, and text that has both a prefix and a suffix that they ask for.
pub fn of_rules<'a>(rules: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut found = Found::default();
    rules.into_iter().filter_map(syntax::tree).for_each(|tree| found.visit(&tree));
    let Found { mut literals, prefix, suffix } = found;
    literals.extend(prefix.zip(suffix).map(|(prefix, suffix)| format!("{prefix}example{suffix}")));
    literals
}

/// What to try for a string. The hints of the innermost rules come last, and matter most.
pub fn texts(hints: &[String]) -> impl Iterator<Item = String> {
    hints.iter().rev().take(MAX_HINTS).flat_map(|hint| match hint.starts_with('^') {
        true => pattern::samples(hint, 0).take(2).collect(),
        false => vec![hint.clone(), format!("{hint}example"), format!("example{hint}")],
    })
}

#[derive(Default)]
struct Found {
    literals: Vec<String>,
    prefix: Option<String>,
    suffix: Option<String>,
}

impl Found {
    fn visit(&mut self, expr: &Expr) {
        self.literals.extend(text(expr));
        match &expr.kind {
            Kind::Call(call) if call.name == "startsWith" => self.prefix = call.args.last().and_then(text),
            Kind::Call(call) if call.name == "endsWith" => self.suffix = call.args.last().and_then(text),
            _ => {}
        }
        expr.children().into_iter().for_each(|child| self.visit(child));
    }
}

fn text(expr: &Expr) -> Option<String> {
    match &expr.kind {
        Kind::Literal(Literal::String(text)) if !text.is_empty() => Some(text.clone()),
        _ => None,
    }
}
