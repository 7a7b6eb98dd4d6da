//! Immutable values that serde does not write back as it read them: the operator's own update would be refused.

use crdsmith_schemas::Origin;

use super::Wiring;
use crate::diagnostics::Diagnostic;
use crate::model::{Float, Scalar, Shape, Type};

impl Wiring<'_> {
    pub(super) fn warn_of_rewrites(&self, ty: &Type, marker: Origin) {
        let properties = self.api.reachable(ty.object()).into_iter().flat_map(|id| &self.api[id].properties);
        let mut inside = properties.filter_map(|property| {
            let as_null = property.origin.is_known() && self.known.writes_null.contains(&property.origin);
            if as_null && property.is_nullable() && property.default.is_none() {
                let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]` to that field";
                return Some((property.origin, format!("an absent `{}` as null", property.name), help));
            }
            respelling(&property.ty)
        });
        let Some((origin, rewrite, help)) = respelling(ty).or_else(|| inside.next()) else { return };
        let message =
            format!("serde writes {rewrite}, so the operator's own update of this immutable value is refused");
        let warning = Diagnostic::warning("immutable-value-rewritten", message).at(marker);
        self.diagnostics.push(warning.related(origin, "this value").help(help));
    }
}

fn respelling(ty: &Type) -> Option<(Origin, String, &'static str)> {
    let Shape::Scalar(scalar) = ty.innermost().shape else { return None };
    let rewrite = match scalar {
        Scalar::Quantity => "the quantity `1` as `\"1\"`",
        Scalar::Duration => "the duration `1h` as `3600s`",
        Scalar::Url => "the URL `https://example.com` as `https://example.com/`",
        Scalar::Uuid | Scalar::Ip | Scalar::Ipv6 => "hexadecimal digits in lower case",
        Scalar::Number(Float::Single) => "an `f32` with fewer digits",
        _ => return None,
    };
    Some((ty.origin, rewrite.into(), "have the operator patch only the fields that it changes, or use a `String`"))
}
