//! Merges the members of a hand-written `oneOf` or `anyOf` that holds the schemas of types, as kube does.

use crdsmith_schemas::{JsonType, Keyword, Schema};

use super::join::join;
use super::merge::{Branch, merge};
use super::objects::Objects;
use super::part::Part;
use super::report::{Report, no_structural_form, try_all};
use crate::diagnostics::Failed;
use crate::model::{Case, Object, Shape, Type, Union, UnionKind};

/// Returns the one type that takes the values of all `members`. If they are objects, they fill `object`.
pub(super) fn convert(
    objects: &mut Objects,
    report: &mut Report<'_>,
    junctor: Keyword,
    members: Vec<Type>,
    object: Object,
) -> Result<Type, Failed> {
    let (origin, optional) = (object.origin, members.iter().any(|member| member.optional));
    if members.iter().any(|member| member.json_type() != Some(JsonType::Object)) {
        let reason = format!("the members of this `{junctor}` are values of different kinds");
        let help = "give each member an optional field of a struct, with `#[crd(exactly_one_of(..))]`";
        let joined = join(&members).ok_or_else(|| no_structural_form(origin, reason, help));
        return Ok(Type { optional, ..report.check(joined)? });
    }
    let branches = try_all(members.into_iter().enumerate().map(|(index, member)| {
        let (label, origin) = match member.shape {
            Shape::Object(id) if !objects[id].name.is_empty() => (objects[id].name.clone(), objects[id].origin),
            _ => (format!("{junctor}[{index}]"), origin),
        };
        let part = Part::from_type(objects, report, member, origin, "merged with other alternatives")?;
        Ok(Branch {
            part: Part { is_closed: false, ..part },
            case: Case::default(),
            is_exclusive: false,
            label,
            origin,
        })
    }))?;
    let merged = merge(objects, report, branches, None, &object)?;
    let (mut part, mut cases) = (merged.part, merged.cases);
    for case in &mut cases {
        case.required.sort();
    }
    if junctor == Keyword::OneOf && cases.iter().all(|case| case.unions.is_empty() && case.inside.is_empty()) {
        let one_of = cases.into_iter().map(|case| Schema { required: case.required, origin, ..Schema::default() });
        part.constraints.junctors.push(Schema { one_of: one_of.collect(), origin, ..Schema::default() });
    } else if !cases.iter().any(Case::is_unconstrained) {
        part.unions.push(Union::new(UnionKind::Untagged { cases }, origin));
    }
    Ok(Type { optional, ..part.into_type(objects, object) })
}
