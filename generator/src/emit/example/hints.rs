//! Finds strings that may satisfy a CEL rule. A rule such as `self.startsWith('s3://')` often names them.

use crdsmith_schemas::cel::syntax::{self, Expr, Kind, Literal};

use super::pattern;

/// How many hints are tried for one value.
const MAX_HINTS: usize = 8;

/// Returns the string literals of `rules`, and a string with both the prefix and the suffix that they test for.
pub fn of_rules<'a>(rules: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut found = RuleLiterals::default();
    for tree in rules.into_iter().filter_map(syntax::tree) {
        found.visit(&tree);
    }
    let RuleLiterals { mut literals, prefix, suffix } = found;
    if let (Some(prefix), Some(suffix)) = (prefix, suffix) {
        literals.push(format!("{prefix}example{suffix}"));
    }
    literals
}

/// Returns the strings to try. The hints of the innermost rules are last in `hints`, and are tried first.
pub fn texts(hints: &[String]) -> impl Iterator<Item = String> {
    hints.iter().rev().take(MAX_HINTS).flat_map(|hint| match hint.starts_with('^') {
        true => pattern::samples(hint, 0).take(2).collect(),
        false => vec![hint.clone(), format!("{hint}example"), format!("example{hint}")],
    })
}

#[derive(Default)]
struct RuleLiterals {
    literals: Vec<String>,
    prefix: Option<String>,
    suffix: Option<String>,
}

impl RuleLiterals {
    fn visit(&mut self, expr: &Expr) {
        if let Some(literal) = string_literal(expr) {
            self.literals.push(literal);
        }
        match &expr.kind {
            Kind::Call(call) if call.name == "startsWith" => self.prefix = call.args.last().and_then(string_literal),
            Kind::Call(call) if call.name == "endsWith" => self.suffix = call.args.last().and_then(string_literal),
            _ => {}
        }
        for child in expr.children() {
            self.visit(child);
        }
    }
}

fn string_literal(expr: &Expr) -> Option<String> {
    match &expr.kind {
        Kind::Literal(Literal::String(text)) if !text.is_empty() => Some(text.clone()),
        _ => None,
    }
}
