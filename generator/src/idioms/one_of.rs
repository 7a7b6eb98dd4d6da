//! Rules and junctors that count the properties that are set.

use std::collections::BTreeSet;

use crdsmith_schemas::cel::syntax::Expr;
use crdsmith_schemas::{Origin, Schema};
use serde_json::{Map, Value, json};

use super::claims::Claim;
use super::{can_be_absent, property_called};
use crate::model::{Count, Demand, Object};

/// Every subset of the members is tried, so a rule with more stays a plain rule.
const MAX_MEMBERS: usize = 12;

#[derive(Clone, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct OneOf {
    /// Whether no member, and whether several members, may be set.
    allows: (bool, bool),
    members: Vec<String>,
}

impl OneOf {
    pub fn demand(&self) -> Demand {
        let count = match self.allows {
            (true, _) => Count::AtMostOne,
            (false, true) => Count::AtLeastOne,
            (false, false) => Count::ExactlyOne,
        };
        Demand::Count { count, members: self.members.clone() }
    }
}

/// What the rules and junctors on one use of `object` demand.
pub fn stated(object: &Object, rules: &[(Expr, Origin)], junctors: &[Schema]) -> Vec<(OneOf, Origin)> {
    let mut found = Vec::new();
    for (rule, origin) in rules {
        found.extend(in_claim(object, Claim(rule)).into_iter().map(|one_of| (one_of, *origin)));
    }
    for node in junctors {
        found.extend(in_junctors(object, node).into_iter().map(|one_of| (one_of, node.origin)));
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|(one_of, _)| seen.insert(one_of.clone()));
    found
}

fn in_claim(object: &Object, claim: Claim) -> Vec<OneOf> {
    let field = |path: Vec<_>| if let [field] = path[..] { Some(field) } else { None };
    let fields: Option<Vec<&str>> = claim.paths().into_iter().map(field).collect();
    let whole = fields.filter(|_| !claim.0.uses_old_self());
    match whole.and_then(|fields| count(object, &fields, |value| claim.allows(value, value))) {
        Some(one_of) => vec![one_of],
        None => claim.terms().into_iter().flat_map(|term| in_claim(object, term)).collect(),
    }
}

fn in_junctors(object: &Object, node: &Schema) -> Vec<OneOf> {
    let parts = [
        Schema { any_of: node.any_of.clone(), ..Schema::default() },
        Schema { one_of: node.one_of.clone(), ..Schema::default() },
        Schema { not: node.not.clone(), ..Schema::default() },
    ];
    let one_of = |part: &Schema| {
        let mut names = BTreeSet::new();
        named_in(part, &mut names).then_some(())?;
        count(object, &Vec::from_iter(names), |value| Some(holds(part, value)))
    };
    parts.iter().filter_map(one_of).chain(node.all_of.iter().flat_map(|part| in_junctors(object, part))).collect()
}

/// The verdict must depend only on whether none, one or several of `fields` are set.
fn count(object: &Object, fields: &[&str], allows: impl Fn(&Value) -> Option<bool>) -> Option<OneOf> {
    (2..=MAX_MEMBERS).contains(&fields.len()).then_some(())?;
    let member = |field: &&str| property_called(object, field).filter(|it| can_be_absent(it) && it.default.is_none());
    let members: Vec<_> = fields.iter().map(member).collect::<Option<_>>()?;
    let mut verdicts = [None, Some(true), None];
    for subset in 0..1_u32 << fields.len() {
        let set = fields.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        let verdict = allows(&set.map(|(_, field)| (field.to_string(), json!(1))).collect::<Map<_, _>>().into())?;
        (*verdicts[subset.count_ones().min(2) as usize].get_or_insert(verdict) == verdict).then_some(())?;
    }
    let in_order = object.properties.iter().filter(|it| members.iter().any(|member| member.name == it.name));
    let one_of = OneOf { allows: (verdicts[0]?, verdicts[2]?), members: in_order.map(|it| it.name.clone()).collect() };
    Some(one_of).filter(|it| it.allows != (true, true))
}

/// Collects the properties that a junctor asks about. False if it asks for more than their presence.
fn named_in<'a>(node: &'a Schema, names: &mut BTreeSet<&'a str>) -> bool {
    const KEYWORDS: [&str; 6] = ["required", "properties", "allOf", "anyOf", "oneOf", "not"];
    names.extend(node.required.iter().map(String::as_str));
    names.extend(node.properties.iter().filter(|(_, it)| is_unset(it)).map(|(name, _)| name.as_str()));
    let mut parts = node.all_of.iter().chain(&node.any_of).chain(&node.one_of).chain(node.not.as_deref());
    json!(node).as_object().is_some_and(|keywords| keywords.keys().all(|it| KEYWORDS.contains(&it.as_str())))
        && node.properties.values().all(|it| is_unset(it) || json!(it) == json!({}))
        && parts.all(|part| named_in(part, names))
}

/// No value passes `not: {}`.
fn is_unset(property: &Schema) -> bool {
    json!(property) == json!({ "not": {} })
}

fn holds(node: &Schema, value: &Value) -> bool {
    let passing = |parts: &[Schema]| parts.iter().filter(|part| holds(part, value)).count();
    node.required.iter().all(|name| value.get(name).is_some())
        && node.properties.iter().all(|(name, it)| it.not.is_none() || value.get(name).is_none())
        && passing(&node.all_of) == node.all_of.len()
        && (node.any_of.is_empty() || passing(&node.any_of) > 0)
        && (node.one_of.is_empty() || passing(&node.one_of) == 1)
        && node.not.as_ref().is_none_or(|not| !holds(not, value))
}
