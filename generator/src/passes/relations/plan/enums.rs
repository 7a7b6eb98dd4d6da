//! Maps the variants of an enum.

use crdsmith::conversion::plan::{self, Case, EnumMapping, Fallback, Via};

use super::planner::{Planner, Subject};
use super::structs;
use crate::model::declared::{Carry, Conversion, Direction, FieldId, Style, Tagging, VariantLink};
use crate::passes::relations::encoding::Members;

/// Returns `None` if only Rust can convert the enum: JSON does not say which case an untagged value is.
pub(super) fn of_enum(
    planner: &mut Planner<'_>,
    conversion: &Conversion,
    links: &[VariantLink],
    direction: Direction,
) -> Option<EnumMapping> {
    let (declarations, ids) = (planner.declarations, direction.order([conversion.old, conversion.new]));
    let [source, target] = ids.map(|id| &declarations[id]);
    if conversion.functions.is_some() || source.variants().iter().chain(target.variants()).any(|case| case.untagged) {
        return None;
    }
    let tagging = tagging(source.tagging()?, target.tagging()?)?;
    let mut cases = Vec::new();
    for (index, link) in links.iter().enumerate() {
        let [from, to] = direction.order([link.old, link.new]);
        let (from, to) = (&source.variants()[from], &target.variants()[to]);
        let Some((from_name, to_name)) = from.wire.clone().zip(to.wire.clone()) else { continue };
        (from.fields.style == to.fields.style).then_some(())?;
        let members = Members::of_fields(declarations, &from.fields);
        let shares_object = !matches!(tagging, plan::Tagging::External) && !members.is_open;
        let members = if shares_object { members.names } else { Vec::new() };
        cases.push(Case {
            from: from_name,
            to: to_name,
            via: content(planner, conversion, link, index, direction)?,
            members,
        });
    }
    let names = source.variants().iter().filter_map(|variant| variant.wire.clone());
    let variants: Vec<_> = names.filter(|name| cases.iter().all(|case| case.from != *name)).collect();
    let fallback =
        if variants.is_empty() { None } else { Some(Fallback { variants, value: planner.default_of(ids[1], None)? }) };
    Some(EnumMapping { tagging, cases, fallback })
}

fn tagging(source: &Tagging, target: &Tagging) -> Option<plan::Tagging> {
    let both = |from: &String, to: &String| [from.clone(), to.clone()];
    Some(match (source, target) {
        (Tagging::External, Tagging::External) => plan::Tagging::External,
        (Tagging::Internal { tag: from }, Tagging::Internal { tag: to }) => {
            plan::Tagging::Internal { tag: both(from, to) }
        }
        (Tagging::Adjacent { tag, content }, Tagging::Adjacent { tag: to_tag, content: to_content }) => {
            plan::Tagging::Adjacent { tag: both(tag, to_tag), content: both(content, to_content) }
        }
        _ => return None,
    })
}

/// Says how the content of the variants of `link`, which is at `index`, converts.
fn content(
    planner: &mut Planner<'_>,
    conversion: &Conversion,
    link: &VariantLink,
    index: usize,
    direction: Direction,
) -> Option<Via> {
    let declarations = planner.declarations;
    let fields = link.fields(declarations, conversion);
    let mut via = |(ids, carry): &([FieldId; 2], &Carry)| planner.via(ids.map(|id| &declarations[id]), carry);
    match declarations[conversion.new].body_at(link.new).style {
        Style::Unit => Some(Via::Copy),
        Style::Newtype if fields.len() == 1 => via(&fields[0]),
        Style::Newtype | Style::Tuple => fields.iter().all(|field| via(field) == Some(Via::Copy)).then_some(Via::Copy),
        Style::Named => {
            let is_copy = structs::of_variant(planner, conversion, link, direction)?.moves.is_empty();
            // Both directions get a mapping at this index, and a variant has no Rust type to fall back on.
            structs::of_variant(planner, conversion, link, direction.reversed())?;
            let subject = Subject { types: [conversion.old, conversion.new], variant: Some(index) };
            Some(if is_copy { Via::Copy } else { planner.mapping_of(subject) })
        }
    }
}
