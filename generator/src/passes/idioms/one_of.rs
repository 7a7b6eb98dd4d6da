//! Rules and junctors that count the properties that are set.

use std::collections::{BTreeSet, HashSet};

use crdsmith_schemas::cel::syntax::Expr;
use crdsmith_schemas::{Origin, Schema};
use serde_json::{Value, json};

use super::claims::Claim;
use super::{can_be_absent, property_called};
use crate::model::{Count, Demand, Object, Size, is_blank};

/// Every subset of the members is tried, so a rule with more stays a plain rule.
const MAX_MEMBERS: usize = 12;
/// For all rules together: the subsets that are tried, each times the size of its rule. Later rules stay plain rules.
const MAX_STEPS: usize = 10_000_000;

#[derive(Clone, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct OneOf {
    count: Count,
    members: Vec<String>,
}

impl OneOf {
    pub fn demand(&self) -> Demand {
        Demand::Count { count: self.count, members: self.members.clone() }
    }
}

pub struct Finder {
    steps_left: usize,
}

impl Finder {
    pub fn new() -> Self {
        Self { steps_left: MAX_STEPS }
    }

    /// What the rules and junctors on one use of `object` demand.
    pub fn stated(&mut self, object: &Object, rules: &[(Expr, Origin)], junctors: &[Schema]) -> Vec<(OneOf, Origin)> {
        let mut found = Vec::new();
        for (rule, origin) in rules {
            found.extend(self.in_claim(object, Claim(rule)).into_iter().map(|one_of| (one_of, *origin)));
        }
        for node in junctors {
            found.extend(self.in_junctors(object, node).into_iter().map(|one_of| (one_of, node.origin)));
        }
        let mut seen = HashSet::new();
        found.retain(|(one_of, _)| seen.insert(one_of.clone()));
        found
    }

    fn in_claim(&mut self, object: &Object, claim: Claim) -> Vec<OneOf> {
        let field = |path: Vec<_>| if let [field] = path[..] { Some(field) } else { None };
        let fields: Option<Vec<&str>> = claim.paths().into_iter().map(field).collect();
        let whole = fields.filter(|_| !claim.0.uses_old_self());
        match whole.and_then(|fields| self.over(object, &fields, claim.size(), |value| claim.allows(value, value))) {
            Some(one_of) => vec![one_of],
            None => claim.terms().into_iter().flat_map(|term| self.in_claim(object, term)).collect(),
        }
    }

    fn in_junctors(&mut self, object: &Object, node: &Schema) -> Vec<OneOf> {
        let parts = [
            Schema { any_of: node.any_of.clone(), ..Schema::default() },
            Schema { one_of: node.one_of.clone(), ..Schema::default() },
            Schema { not: node.not.clone(), ..Schema::default() },
        ];
        let mut found = Vec::new();
        for part in &parts {
            let mut names = BTreeSet::new();
            if named_in(part, &mut names) {
                let size = Size::of_schema(part).nodes;
                found.extend(self.over(object, &Vec::from_iter(names), size, |value| Some(holds(part, value))));
            }
        }
        found.extend(node.all_of.iter().flat_map(|part| self.in_junctors(object, part)));
        found
    }

    /// The one-of over `fields` that `allows` is, if any. One call of it takes `size` steps.
    fn over(
        &mut self,
        object: &Object,
        fields: &[&str],
        size: usize,
        allows: impl Fn(&Value) -> Option<bool>,
    ) -> Option<OneOf> {
        if !(2..=MAX_MEMBERS).contains(&fields.len()) {
            return None;
        }
        let member =
            |field: &&str| property_called(object, field).filter(|it| can_be_absent(it) && it.default.is_none());
        let members: Vec<_> = fields.iter().map(member).collect::<Option<_>>()?;
        let count = count_of(fields, |value| {
            self.steps_left = self.steps_left.checked_sub(size)?;
            allows(value)
        })?;
        let in_order = object.properties.iter().filter(|it| members.iter().any(|member| std::ptr::eq(*member, *it)));
        Some(OneOf { count, members: in_order.map(|it| it.name.clone()).collect() })
    }
}

/// Tries every subset of `fields`. The verdict must depend only on whether none, one or several are set.
fn count_of(fields: &[&str], mut allows: impl FnMut(&Value) -> Option<bool>) -> Option<Count> {
    let (mut of_none, mut of_one, mut of_several) = (None, Some(true), None);
    for subset in 0..1_u32 << fields.len() {
        let set = fields.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        let verdict = allows(&set.map(|(_, field)| (*field, 1)).collect())?;
        let expected = match subset.count_ones() {
            0 => &mut of_none,
            1 => &mut of_one,
            _ => &mut of_several,
        };
        if *expected.get_or_insert(verdict) != verdict {
            return None;
        }
    }
    match (of_none?, of_several?) {
        (false, false) => Some(Count::ExactlyOne),
        (true, false) => Some(Count::AtMostOne),
        (false, true) => Some(Count::AtLeastOne),
        (true, true) => None,
    }
}

/// Collects the properties that a junctor asks about. False if it asks for more than their presence.
fn named_in<'a>(node: &'a Schema, names: &mut BTreeSet<&'a str>) -> bool {
    const KEYWORDS: [&str; 6] = ["required", "properties", "allOf", "anyOf", "oneOf", "not"];
    names.extend(node.required.iter().map(String::as_str));
    names.extend(node.properties.iter().filter(|(_, it)| is_unset(it)).map(|(name, _)| name.as_str()));
    json!(node).as_object().is_some_and(|keywords| keywords.keys().all(|it| KEYWORDS.contains(&it.as_str())))
        && node.properties.values().all(|it| is_unset(it) || is_blank(it))
        && node.alternatives().all(|part| named_in(part, names))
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
