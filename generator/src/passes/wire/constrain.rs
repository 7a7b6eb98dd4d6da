//! Adds the constraints of markers to a type.

use crdsmith_schemas::{JsonType, Keyword, Origin};

use super::fit;
use super::report::Report;
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::{Bound, Constraints, Shape, Type};

pub(super) fn constrain(report: &mut Report<'_>, ty: &mut Type, constraints: &Constraints) -> Result<(), Failed> {
    fit::check(report, ty, constraints)?;
    let mut constraints = constraints.clone();
    constraints.keeps_null = constraints.nullable == Some(true);
    if ty.json_type() != Some(JsonType::Number) {
        // No integer that the server can store is beyond these, and such a bound makes it refuse them all.
        let can_bind = |bound: &Bound| bound.value.as_f64().is_some_and(|value| value.abs() < 2_f64.powi(63));
        constraints.maximum = constraints.maximum.filter(can_bind);
        constraints.minimum = constraints.minimum.filter(can_bind);
    }
    let values_origin = constraints.values.is_some().then(|| constraints.keyword_origin(Keyword::Enum, ty.origin));
    if let Shape::Enum(set) = &mut ty.shape
        && let Some(values) = constraints.values.take_if(|_| !set.open)
    {
        set.keep_only(&values);
    }
    ty.constraints = std::mem::take(&mut ty.constraints).merged(&constraints);
    values_origin.map_or(Ok(()), |origin| report.check(check_has_values(ty, origin)))
}

/// Checks that the marker at `origin` has left a value that the type allows.
pub(super) fn check_has_values(ty: &Type, origin: Origin) -> Result<(), Diagnostic> {
    if ty.allowed_values().is_some_and(|values| values.is_empty()) { Err(no_values_error(origin)) } else { Ok(()) }
}

pub(super) fn no_values_error(origin: Origin) -> Diagnostic {
    let error = Diagnostic::of(Code::NoValues, "this leaves no value that the field could have");
    error.at(origin).help("allow at least one, or remove the field")
}
