//! Lowers a union to CEL rules, whose messages are readable, or else to junctors, which have no CEL cost.

use crdsmith_schemas::{Rule, Schema};

use super::attempts::{Fallback, add_junctor};
use super::condition::{Condition, FieldTest, Member, to_cel, to_cel_operand, to_junctor};
use super::lowering::Lowering;
use crate::diagnostics::{Code, Diagnostic};
use crate::model::cel::has;
use crate::model::logic::Formula;
use crate::model::union_words::{DescribedCase, UnionWording, describe_case, describe_union, quantifier};
use crate::model::{Case, Count, Union, UnionKind};

/// Adds `union` to `node`, which already has its properties.
pub(super) fn add(lowering: &mut Lowering<'_>, node: &mut Schema, union: &Union) {
    let is_impossible = match &union.demand {
        UnionKind::Count { members, .. } => members.is_empty(),
        UnionKind::Untagged { cases } => cases.is_empty(),
        // A tag with no value left is reported at the tag's own node.
        UnionKind::Tagged { .. } => false,
    };
    if is_impossible {
        let message = format!("`{}` has no variant left in a feature set without its gates", lowering.here());
        let help = "put the field itself behind a gate, or allow a variant that has none";
        return lowering.report(Diagnostic::of(Code::NoValues, message).at(union.origin).help(help));
    }
    let written = without_gated_fields(union, node);
    let rules = rules(&written, node);
    if rules.as_ref().is_some_and(Vec::is_empty) {
        return;
    }
    let junctor = Schema { origin: union.origin, ..to_junctor(&union_condition(&written, node)) };
    // The server allows no junctors on the root of a kind that has a status subresource.
    let must_use_cel = lowering.path.is_empty() && lowering.kind.resource.subresources.status.is_some();
    let refusal = || {
        let message = "this choice between fields cannot be written at the root of a kind with a status";
        Diagnostic::of(Code::UnionAtRoot, message).at(union.origin).help("move the fields into `spec`")
    };
    match rules {
        Some(rules) if must_use_cel => lowering.attempt(node, rules, union.origin, Fallback::Fail(refusal())),
        None if must_use_cel => lowering.report(refusal()),
        Some(rules) if !prefers_junctor(union) => {
            lowering.attempt(node, rules, union.origin, Fallback::Junctor(Box::new(junctor)));
        }
        _ => add_junctor(node, junctor),
    }
}

/// Externally tagged and untagged enums only require keys. kube writes the same junctors, so nothing changes for them.
fn prefers_junctor(union: &Union) -> bool {
    match &union.demand {
        UnionKind::Count { .. } => union.strict,
        UnionKind::Tagged { .. } => false,
        UnionKind::Untagged { cases } => cases.iter().all(|case| case.forbidden.is_empty()),
    }
}

/// Leaves out the fields that `node` lacks because their gate is off.
fn without_gated_fields(union: &Union, node: &Schema) -> Union {
    fn prune_union(union: &mut Union, node: &Schema) {
        match &mut union.demand {
            UnionKind::Count { members, .. } => members.retain(|name| node.properties.contains_key(name)),
            UnionKind::Tagged { cases, .. } | UnionKind::Untagged { cases } => {
                for case in cases {
                    prune_case(case, node);
                }
            }
        }
    }
    fn prune_case(case: &mut Case, node: &Schema) {
        case.required.retain(|name| node.properties.contains_key(name));
        case.forbidden.retain(|name| node.properties.contains_key(name));
        case.inside.retain(|(name, _)| node.properties.contains_key(name));
        for union in &mut case.unions {
            prune_union(union, node);
        }
        for (name, inner) in &mut case.inside {
            prune_case(inner, &node.properties[&*name]);
        }
    }
    let mut union = union.clone();
    prune_union(&mut union, node);
    union
}

/// Returns `None` if CEL cannot express the union. A tagged union gets a rule for each case, so that the message is
/// about that case.
fn rules(union: &Union, node: &Schema) -> Option<Vec<Rule>> {
    let rule =
        |rule, message: String| Rule { rule, message: Some(message.replace(['\n', '\r'], " ")), ..Rule::default() };
    let UnionKind::Tagged { tag, cases } = &union.demand else {
        let message = describe_union::<RuleMessage>(&union.demand).concat();
        return Some(vec![rule(to_cel(&union_condition(union, node), "self")?, message)]);
    };
    let is_set = has("self", tag);
    let unless_unset = if node.required.contains(tag) { String::new() } else { format!("!{is_set} || ") };
    let mut rules = Vec::new();
    for case in cases {
        let Some(requirements) = case_condition(case, union.strict, node) else { continue };
        if !node.properties.contains_key(tag) {
            return None;
        }
        let (is_other_case, when) = match tag_values(case, cases) {
            Some(values) => {
                let when = describe_tag(tag, case, &values);
                let is_other_value = Formula::Atom(FieldTest::Tag { tag, values, is_negated: !case.otherwise });
                (format!("{unless_unset}{}", to_cel(&is_other_value, "self")?), when)
            }
            None => (is_set.clone(), format!("{tag} is not set")),
        };
        let message = format!("when {when}, {}", describe_case::<RuleMessage>(case)?);
        rules.push(rule(format!("{is_other_case} || {}", to_cel_operand(&requirements, "self")?), message));
    }
    Some(rules)
}

fn union_condition<'a>(union: &'a Union, node: &Schema) -> Condition<'a> {
    let requirements = |case| case_condition(case, union.strict, node);
    match &union.demand {
        UnionKind::Count { count, members } => {
            Formula::count(*count, members.iter().map(|name| is_given(name, union.strict, node)))
        }
        UnionKind::Tagged { tag, cases } => {
            let applies = |case: &'a Case| {
                let is_selected = match tag_values(case, cases) {
                    Some(values) => Formula::Atom(FieldTest::Tag { tag, values, is_negated: case.otherwise }),
                    None => !Formula::Atom(FieldTest::Set(Member { name: tag, nullable: false })),
                };
                Formula::All([is_selected].into_iter().chain(requirements(case)).collect())
            };
            Formula::count(Count::ExactlyOne, cases.iter().map(applies))
        }
        UnionKind::Untagged { cases } => {
            Formula::any(cases.iter().map(|case| requirements(case).unwrap_or(Formula::TRUE)))
        }
    }
}

/// Returns what a case requires; `None` if it requires nothing.
fn case_condition<'a>(case: &'a Case, strict: bool, node: &Schema) -> Option<Condition<'a>> {
    let mut parts = Vec::new();
    for name in &case.required {
        // Null is a value like any other for a field without a type.
        let is_untyped = node.properties.get(name).is_some_and(|field| field.ty.is_none() && !field.int_or_string);
        parts.push(is_given(name, is_untyped, node));
    }
    parts.extend(case.forbidden.iter().map(|name| !is_given(name, strict, node)));
    parts.extend(case.unions.iter().map(|union| union_condition(union, node)));
    for (name, inner) in &case.inside {
        if let Some(inner) = node.properties.get(name).and_then(|field| case_condition(inner, strict, field)) {
            parts.push(Formula::Atom(FieldTest::Inside(name, Box::new(inner))));
        }
    }
    (!parts.is_empty()).then_some(Formula::All(parts))
}

fn is_given<'a>(name: &'a str, null_counts: bool, node: &Schema) -> Condition<'a> {
    let member = Member { name, nullable: node.properties.get(name).is_some_and(|field| field.nullable) };
    Formula::Atom(if null_counts { FieldTest::Present(member) } else { FieldTest::Set(member) })
}

/// Returns the value that selects `case`, or for the catch-all case those that do not; `None` if an unset tag does.
fn tag_values<'a>(case: &'a Case, cases: impl IntoIterator<Item = &'a Case>) -> Option<Vec<&'a str>> {
    let value = case.tag.as_deref()?;
    let others = cases.into_iter().filter(|other| !other.otherwise).filter_map(|other| other.tag.as_deref());
    Some(if case.otherwise { others.collect() } else { vec![value] })
}

fn describe_tag(tag: &str, case: &Case, values: &[&str]) -> String {
    format!("{tag} is {}{}", if case.otherwise { "not " } else { "" }, values.join(" or "))
}

/// Tells a client why the server has refused its object.
struct RuleMessage;

impl UnionWording for RuleMessage {
    const AND: &str = " and ";

    fn count(count: Count, fields: &[String]) -> String {
        let verb = if count == Count::AtMostOne { "may" } else { "must" };
        format!("{} of {} {verb} be set", quantifier(count), fields.join(", "))
    }

    fn required(fields: &[String]) -> String {
        format!("{} must be set", fields.join(", "))
    }

    fn forbidden(fields: &[String]) -> String {
        format!("{} must not be set", fields.join(", "))
    }

    fn tagged(tag: &str, cases: &[DescribedCase<'_>]) -> Vec<String> {
        let alternative = |(case, requirements): &DescribedCase<'_>| {
            let is_selected = match tag_values(case, cases.iter().map(|(case, _)| *case)) {
                Some(values) => describe_tag(tag, case, &values),
                None => Self::forbidden(&[tag.to_owned()]),
            };
            Vec::from_iter([is_selected].into_iter().chain(requirements.clone())).join(Self::AND)
        };
        vec![Vec::from_iter(cases.iter().map(alternative)).join("; or ")]
    }

    fn untagged(cases: &[DescribedCase<'_>]) -> Option<String> {
        let alternatives = cases.iter().map(|(_, requirements)| requirements.as_deref().unwrap_or_default());
        Some(Vec::from_iter(alternatives).join("; or "))
    }
}
