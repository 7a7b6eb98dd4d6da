//! Settles a property's default, and checks that its enums allow it. The server's checks cover bounds and rules.

use crdsmith_schemas::Keyword;
use serde_json::Value;

use super::report::Report;
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::{Api, Gate, Property, Scalar, Shape, Type};

/// Moves the default of the property's type to the property, unless that has its own, and checks the result.
pub(super) fn resolve(api: &Api, report: &mut Report<'_>, property: &mut Property) -> Result<(), Failed> {
    let of_type = property.ty.constraints.default.take();
    property.default = property.default.take().or(of_type);
    let Some(default) = property.default.as_ref().filter(|_| !report.is_silent()) else { return Ok(()) };
    let (name, origin) = (&property.name, property.ty.constraints.keyword_origin(Keyword::Default, property.origin));
    let mut leaves = Vec::new();
    collect_leaves(api, default, &property.ty, property.gate.iter().collect(), &mut leaves);
    for Leaf { value, ty, gates } in &leaves {
        if let Some(allowed) = ty.allowed_values().filter(|allowed| !allowed.contains(value)) {
            let allowed: Vec<_> = allowed.iter().map(Value::to_string).collect();
            let message = format!("the default of `{name}` has {value}, which the field does not allow");
            let error = Diagnostic::of(Code::ForbiddenDefault, message).at(origin);
            let error =
                error.related(ty.constraints.keyword_origin(Keyword::Enum, ty.origin), "its values are chosen here");
            return report.fail(error.help(format!("use one of {}", allowed.join(", "))));
        }
        if let Some(gate) = gate_of(ty, value).filter(|gate| gates.iter().all(|outer| outer.name != gate.name)) {
            let message = format!("the default of `{name}` has {value}, which is behind the gate `{}`", gate.name);
            let error = Diagnostic::of(Code::ForbiddenDefault, message).at(origin).related(gate.origin, "the gate");
            return report.fail(error.help("choose a default that exists in every feature set"));
        }
    }
    // `Quantity::default()` is not a quantity. The user wrote no constraint, so the CRD has to install all the same.
    let is_quantity = |ty: &Type| matches!(ty.shape, Shape::Scalar(Scalar::Quantity | Scalar::StringQuantity));
    if leaves.iter().any(|leaf| *leaf.value == "" && is_quantity(leaf.ty)) {
        let message = format!("the default of `{name}` has an empty quantity, so the CRD gives no default");
        let help = "the server refuses the empty quantity if the program writes it back: default to a real one";
        report.warn(Diagnostic::of(Code::EmptyQuantityDefault, message).at(origin).help(help));
        property.default = None;
    }
    Ok(())
}

/// A scalar inside a default.
struct Leaf<'a> {
    value: &'a Value,
    ty: &'a Type,
    /// The gates of the properties that lead to the scalar.
    gates: Vec<&'a Gate>,
}

fn collect_leaves<'a>(api: &'a Api, value: &'a Value, ty: &'a Type, gates: Vec<&'a Gate>, leaves: &mut Vec<Leaf<'a>>) {
    match (value, &ty.shape) {
        (Value::Null, _) => {}
        (Value::Array(items), Shape::List(ty)) => {
            for item in items {
                collect_leaves(api, item, ty, gates.clone(), leaves);
            }
        }
        (Value::Object(entries), Shape::Map(ty)) => {
            for entry in entries.values() {
                collect_leaves(api, entry, ty, gates.clone(), leaves);
            }
        }
        (Value::Object(members), Shape::Object(id)) => {
            for property in &api[*id].properties {
                if let Some(member) = members.get(&property.name) {
                    let gates = gates.iter().copied().chain(&property.gate).collect();
                    collect_leaves(api, member, &property.ty, gates, leaves);
                }
            }
        }
        _ => leaves.push(Leaf { value, ty, gates }),
    }
}

fn gate_of<'a>(ty: &'a Type, value: &Value) -> Option<&'a Gate> {
    let Shape::Enum(set) = &ty.shape else { return None };
    set.choices.iter().find(|choice| *value == *choice.value)?.gate.as_ref().filter(|_| !set.open)
}
