//! CEL's macros: `has`, and the methods that bind variables.

use super::{Expr, Kind, Loop, Selection, Yield};
use crate::Release;
use crate::cel::problem::{Problem, Span};
use crate::finding_names::CEL_UNKNOWN_FUNCTION;
use crate::release::changes::{ALWAYS, LIST_EXTENSIONS, OPTIONALS, TWO_VARIABLES};

/// The name, the numbers of variables and of expressions, the result, and the first release.
const MACROS: [(&str, usize, usize, Yield, Release); 19] = [
    ("all", 1, 1, Yield::All, ALWAYS),
    ("exists", 1, 1, Yield::Exists, ALWAYS),
    ("exists_one", 1, 1, Yield::ExistsOne, ALWAYS),
    ("filter", 1, 1, Yield::List, ALWAYS),
    ("map", 1, 1, Yield::List, ALWAYS),
    ("map", 1, 2, Yield::List, ALWAYS),
    ("optMap", 1, 1, Yield::Optional, OPTIONALS),
    ("optFlatMap", 1, 1, Yield::FlatOptional, OPTIONALS),
    ("all", 2, 1, Yield::All, TWO_VARIABLES),
    ("exists", 2, 1, Yield::Exists, TWO_VARIABLES),
    ("exists_one", 2, 1, Yield::ExistsOne, TWO_VARIABLES),
    ("existsOne", 2, 1, Yield::ExistsOne, TWO_VARIABLES),
    ("transformList", 2, 1, Yield::List, TWO_VARIABLES),
    ("transformList", 2, 2, Yield::List, TWO_VARIABLES),
    ("transformMap", 2, 1, Yield::MapValues, TWO_VARIABLES),
    ("transformMap", 2, 2, Yield::MapValues, TWO_VARIABLES),
    ("transformMapEntry", 2, 1, Yield::MapEntries, TWO_VARIABLES),
    ("transformMapEntry", 2, 2, Yield::MapEntries, TWO_VARIABLES),
    ("sortBy", 1, 1, Yield::Sorted, LIST_EXTENSIONS),
];

pub(in crate::cel) fn macro_names() -> impl Iterator<Item = &'static str> {
    MACROS.iter().map(|(name, ..)| *name).chain(["has"])
}

pub(super) fn function(name: &str, mut args: Vec<Expr>) -> Result<Kind, Problem> {
    if name != "has" || args.len() != 1 {
        return Ok(Kind::call(name, false, args));
    }
    let Expr { kind, span, .. } = args.remove(0);
    match kind {
        Kind::Select(operand, field, Selection::Value | Selection::Presence) => {
            Ok(Kind::Select(operand, field, Selection::Presence))
        }
        _ => Err(Problem::syntax(&span, "`has` takes a field selection")
            .help(Some("write `has(self.field)` for a field, `'key' in self` for a map's key"))),
    }
}

/// Expands a method call if it is a macro. `args` starts with the receiver.
pub(super) fn method(name: &str, mut args: Vec<Expr>, release: Release, span: &Span) -> Result<Kind, Problem> {
    let found =
        MACROS.iter().find(|(known, variables, bodies, ..)| *known == name && 1 + variables + bodies == args.len());
    if name == "existsOne" && args.len() == 3 {
        let problem = Problem::new(CEL_UNKNOWN_FUNCTION, span, "`existsOne` takes two variables");
        return Err(problem.help(Some("with one variable, write `exists_one`")));
    }
    let Some(&(_, variables, _, yields, since)) = found else { return Ok(Kind::call(name, true, args)) };
    let what = if variables == 1 { format!("`{name}`") } else { format!("`{name}` with two variables") };
    Problem::unless_available(&what, since, release, span)?;

    let mut expressions = args.split_off(1 + variables);
    let variables = args[1..].iter().map(variable).collect::<Result<Vec<_>, _>>()?;
    if variables.get(1) == variables.first() {
        return Err(Problem::syntax(&args[2].span, "the two variables have the same name"));
    }
    // `filter(x, test)` is `map(x, test, x)`.
    let body = if name == "filter" { args.remove(1) } else { expressions.remove(expressions.len() - 1) };
    Ok(Kind::Loop(Box::new(Loop { yields, range: args.remove(0), variables, filter: expressions.pop(), body })))
}

fn variable(arg: &Expr) -> Result<String, Problem> {
    match &arg.kind {
        Kind::Variable(name) if name != "__result__" => Ok(name.clone()),
        _ => Err(Problem::syntax(&arg.span, "expected a name for the variable")),
    }
}
