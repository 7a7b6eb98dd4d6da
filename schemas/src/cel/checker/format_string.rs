//! Checks a call of `format` whose template and arguments are literals.

use crate::cel::library::interpolate::{self, Clause};
use crate::cel::syntax::{Element, Expr, Kind};
use crate::cel::types::Type;

/// Checks that `args` has one argument of a fitting type for each clause of `template`.
pub(super) fn check(template: &str, args: &[Element]) -> Result<(), String> {
    let mut rest = args.iter();
    let check_clause = |clause: Clause| {
        let missing = || format!("the template needs more than {} arguments", args.len());
        check_argument(clause, &rest.next().ok_or_else(missing)?.value)?;
        Ok(String::new())
    };
    interpolate::expand(template, check_clause).map_err(|error| error.to_string())?;
    match rest.len() {
        0 => Ok(()),
        extra => Err(format!("the template takes {} arguments, not {}", args.len() - extra, args.len())),
    }
}

fn check_argument(clause: Clause, arg: &Expr) -> Result<(), String> {
    match arg.ty {
        Type::Dyn => {}
        Type::Object(_) => return Err(clause.refusal("an object")),
        _ => clause.accept(arg.ty.runtime_name())?,
    }
    if matches!(arg.kind, Kind::List(_) | Kind::Map(_)) {
        for child in arg.children() {
            check_argument(clause, child)?;
        }
    }
    Ok(())
}
