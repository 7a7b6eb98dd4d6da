//! Defaults that their own field does not allow. Bounds, patterns and rules are left to the server's checks.

use serde_json::Value;

use super::{Outcome, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::{Gate, Property, Scalar, Shape, Type};

impl Wiring<'_> {
    pub(super) fn check_default(&mut self, property: &mut Property) -> Outcome<()> {
        let Some(default) = &property.default else { return Ok(()) };
        let (name, origin) = (&property.name, property.ty.constraints.origin_of("default", property.origin));
        let mut leaves = Vec::new();
        self.leaves(default, &property.ty, property.gate.iter().collect(), &mut leaves);
        for Leaf { value, ty, gates } in &leaves {
            if let Some(allowed) = ty.allowed_values().filter(|allowed| !allowed.contains(value)) {
                let allowed: Vec<_> = allowed.iter().map(Value::to_string).collect();
                let message = format!("the default of `{name}` has {value}, which the field does not allow");
                let error = Diagnostic::error("forbidden-default", message).at(origin);
                let error = error.related(ty.constraints.origin_of("enum", ty.origin), "its values are chosen here");
                return self.fail(error.help(format!("give it a default out of {}", allowed.join(", "))));
            }
            if let Some(gate) = gate_of(ty, value).filter(|gate| gates.iter().all(|it| it.name != gate.name)) {
                let message = format!("the default of `{name}` has {value}, which is behind the gate `{}`", gate.name);
                let error = Diagnostic::error("forbidden-default", message).at(origin).related(gate.origin, "the gate");
                return self.fail(error.help("choose a default that exists in every feature set"));
            }
        }
        if leaves.iter().any(|leaf| *leaf.value == "" && cannot_be_empty(leaf.ty)) {
            let message = format!("the default of `{name}` has an empty quantity, so the CRD gives no default");
            let help = "the server refuses the empty quantity if the program writes it back: default to a real one";
            self.warnings.push(Diagnostic::warning("empty-quantity-default", message).at(origin).help(help));
            property.default = None;
        }
        Ok(())
    }

    /// The scalars in a value.
    fn leaves<'v>(&'v self, value: &'v Value, ty: &'v Type, gates: Vec<&'v Gate>, found: &mut Vec<Leaf<'v>>) {
        match (value, &ty.shape) {
            (Value::Null, _) => {}
            (Value::Array(items), Shape::List(ty)) => {
                items.iter().for_each(|item| self.leaves(item, ty, gates.clone(), found));
            }
            (Value::Object(entries), Shape::Map(ty)) => {
                entries.values().for_each(|entry| self.leaves(entry, ty, gates.clone(), found));
            }
            (Value::Object(members), Shape::Object(id)) => {
                for property in &self.api[*id].properties {
                    if let Some(member) = members.get(&property.name) {
                        self.leaves(member, &property.ty, gates.iter().copied().chain(&property.gate).collect(), found);
                    }
                }
            }
            _ => found.push(Leaf { value, ty, gates }),
        }
    }
}

struct Leaf<'a> {
    value: &'a Value,
    ty: &'a Type,
    /// Those of the properties on the way to it.
    gates: Vec<&'a Gate>,
}

fn gate_of<'a>(ty: &'a Type, value: &Value) -> Option<&'a Gate> {
    let Shape::Enum(set) = &ty.shape else { return None };
    set.choices.iter().find(|choice| *value == *choice.value)?.gate.as_ref().filter(|_| !set.open)
}

/// `Quantity::default()` is not a quantity. Its user wrote no constraint, so the CRD has to install all the same.
fn cannot_be_empty(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Scalar(Scalar::Quantity | Scalar::StringQuantity))
}
