//! Finds immutable values that serde does not write back as it read them, so that the server would refuse the
//! operator's own update.

use std::collections::HashMap;

use crdsmith_schemas::Origin;

use super::objects::Objects;
use crate::diagnostics::{Code, Diagnostic};
use crate::model::declared::Declarations;
use crate::model::{Float, ObjectId, Scalar, Shape, Type};

/// Remembers the first rewritten value in each object that it has searched.
#[derive(Default)]
pub(super) struct RewriteFinder(HashMap<ObjectId, Option<Rewrite>>);

#[derive(Clone)]
struct Rewrite {
    /// What serde writes, and as what.
    change: String,
    help: &'static str,
    origin: Origin,
}

impl RewriteFinder {
    /// Returns the warning for an `immutable` marker on `ty`, if it needs one.
    pub fn check(
        &mut self,
        declarations: &Declarations,
        objects: &Objects,
        ty: &Type,
        marker: Origin,
    ) -> Option<Diagnostic> {
        let Rewrite { change, help, origin } = self.find(declarations, objects, ty)?;
        let message = format!("serde writes {change}, so the operator's own update of this immutable value is refused");
        Some(Diagnostic::of(Code::ImmutableValueRewritten, message).at(marker).related(origin, "this value").help(help))
    }

    fn find(&mut self, declarations: &Declarations, objects: &Objects, ty: &Type) -> Option<Rewrite> {
        let Some(id) = ty.object() else { return rewrite_of_scalar(ty) };
        if let Some(known) = self.0.get(&id) {
            return known.clone();
        }
        let rewrite = objects.properties(id).find_map(|(property, source)| {
            let writes_null = source.field.is_some_and(|field| declarations[field].writes_null());
            if writes_null && property.is_nullable() && property.default.is_none() {
                let help = "add `#[serde(skip_serializing_if = \"Option::is_none\")]` to that field";
                let change = format!("an absent `{}` as null", property.name);
                return Some(Rewrite { change, help, origin: property.origin });
            }
            self.find(declarations, objects, &property.ty)
        });
        self.0.entry(id).or_insert(rewrite).clone()
    }
}

fn rewrite_of_scalar(ty: &Type) -> Option<Rewrite> {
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
