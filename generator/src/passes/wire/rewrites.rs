//! Immutable values that serde does not write back as it read them: the operator's own update would be refused.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;

use super::{Known, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::{Api, Float, ObjectId, Property, Scalar, Shape, Type};

#[derive(Clone)]
pub(super) struct Rewrite {
    /// What serde writes, and as what.
    change: String,
    help: &'static str,
    origin: Origin,
}

impl Wiring<'_> {
    pub(super) fn warn_of_rewrites(&mut self, ty: &Type, marker: Origin) {
        let Known { writes_null, rewrites, .. } = &mut self.known;
        let mut search = Search { api: &self.api, writes_null, found: rewrites };
        let Some(Rewrite { change, help, origin }) = search.in_type(ty) else { return };
        let message = format!("serde writes {change}, so the operator's own update of this immutable value is refused");
        let warning = Diagnostic::warning("immutable-value-rewritten", message).at(marker);
        self.warnings.push(warning.related(origin, "this value").help(help));
    }
}

struct Search<'a> {
    api: &'a Api,
    writes_null: &'a HashSet<Origin>,
    found: &'a mut HashMap<ObjectId, Option<Rewrite>>,
}

impl Search<'_> {
    fn in_type(&mut self, ty: &Type) -> Option<Rewrite> {
        let Some(id) = ty.object() else { return respelling(ty) };
        if let Some(known) = self.found.get(&id) {
            return known.clone();
        }
        let rewrite = self.api[id].properties.iter().find_map(|property| self.in_property(property));
        self.found.entry(id).or_insert(rewrite).clone()
    }

    fn in_property(&mut self, property: &Property) -> Option<Rewrite> {
        let as_null = property.origin.is_known() && self.writes_null.contains(&property.origin);
        if as_null && property.is_nullable() && property.default.is_none() {
            let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]` to that field";
            return Some(Rewrite {
                change: format!("an absent `{}` as null", property.name),
                help,
                origin: property.origin,
            });
        }
        self.in_type(&property.ty)
    }
}

fn respelling(ty: &Type) -> Option<Rewrite> {
    let Shape::Scalar(scalar) = ty.innermost().shape else { return None };
    let change = match scalar {
        Scalar::Quantity => "the quantity `1` as `\"1\"`",
        Scalar::Duration => "the duration `1h` as `3600s`",
        Scalar::Url => "the URL `https://example.com` as `https://example.com/`",
        Scalar::Uuid | Scalar::Ip | Scalar::Ipv6 => "hexadecimal digits in lower case",
        Scalar::Number(Float::Single) => "an `f32` with fewer digits",
        _ => return None,
    };
    let help = "have the operator patch only the fields that it changes, or use a `String`";
    Some(Rewrite { change: change.into(), help, origin: ty.origin })
}
