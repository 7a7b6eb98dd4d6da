//! Unions: in CEL, whose messages are plain, where that fits; and as junctors, which cost nothing, where not.

use crdsmith_schemas::{Rule, Schema};

use super::attempts::{Fallback, add_junctor};
use super::condition::{Condition, Member, State};
use super::schema::Lowering;
use crate::diagnostics::Diagnostic;
use crate::model::cel::has;
use crate::model::{Case, Count, Demand, Union};

impl Lowering<'_> {
    pub(super) fn add_union(&mut self, node: &mut Schema, union: &Union) {
        let is_impossible = match &union.demand {
            Demand::Count { members, .. } => members.is_empty(),
            Demand::Untagged { cases } => cases.is_empty(),
            // Its tag has no value left, which is reported there.
            Demand::Tagged { .. } => false,
        };
        if is_impossible {
            let message = format!("`{}` has no variant left in a feature set without its gates", self.here());
            let help = "put the field itself behind a gate, or allow a variant that has none";
            return self.report(Diagnostic::error("no-values", message).at(union.origin).help(help));
        }
        let rules = rules(union, node);
        if rules.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let junctor = Schema { origin: union.origin, ..condition(union, node).junctor() };
        // The server allows no junctors on the root of a kind that has a status subresource.
        let must_use_cel = self.path.is_empty() && self.kind.resource.subresources.status.is_some();
        let refusal = || {
            let message = "this choice between fields cannot be written at the root of a kind with a status";
            Diagnostic::error("union-at-root", message).at(union.origin).help("move the fields into `spec`")
        };
        match rules {
            Some(rules) if must_use_cel => self.attempt(node, rules, union.origin, Fallback::Fail(refusal())),
            None if must_use_cel => self.report(refusal()),
            Some(rules) if !is_plain_as_junctor(union) => {
                self.attempt(node, rules, union.origin, Fallback::Junctor(Box::new(junctor)));
            }
            _ => add_junctor(node, junctor),
        }
    }
}

/// Externally tagged and untagged enums only require keys. kube writes the same junctors, so nothing changes for them.
fn is_plain_as_junctor(union: &Union) -> bool {
    match &union.demand {
        Demand::Count { .. } => union.strict,
        Demand::Tagged { .. } => false,
        Demand::Untagged { cases } => cases.iter().all(|case| case.forbidden.is_empty()),
    }
}

/// `None` if CEL cannot say it. A tagged union has a rule for each case, so that the message is about that case.
fn rules(union: &Union, node: &Schema) -> Option<Vec<Rule>> {
    let rule =
        |rule, message: String| Rule { rule, message: Some(message.replace(['\n', '\r'], " ")), ..Rule::default() };
    let Demand::Tagged { tag, cases } = &union.demand else {
        let condition = condition(union, node);
        return Some(vec![rule(condition.cel("self")?, condition.words(""))]);
    };
    let is_set = has("self", tag);
    let unless_unset = if node.required.contains(tag) { String::new() } else { format!("!{is_set} || ") };
    let demanding = cases.iter().filter_map(|case| Some((case, body(case, union.strict, node)?)));
    let rules = demanding.map(|(case, body)| {
        let (unless, when) = match chosen(case, cases, member(tag, node)?) {
            ref chosen @ Condition::Tag { ref tag, ref values, among } => {
                let other = Condition::Tag { tag: tag.clone(), values: values.clone(), among: !among };
                (format!("{unless_unset}{}", other.cel("self")?), chosen.words(""))
            }
            _ => (is_set.clone(), format!("{tag} is not set")),
        };
        Some(rule(format!("{unless} || {}", body.operand("self")?), format!("when {when}, {}", body.words(""))))
    });
    rules.collect()
}

fn condition(union: &Union, node: &Schema) -> Condition {
    let body = |case| body(case, union.strict, node);
    match &union.demand {
        Demand::Count { count, members } => {
            let state = if union.strict { State::Present } else { State::Set };
            let members = members.iter().filter_map(|name| member(name, node));
            Condition::Count(*count, members.map(|member| Condition::Is(state, member)).collect())
        }
        Demand::Tagged { tag, cases } => {
            let tag = Member { name: tag.clone(), nullable: false };
            let whole =
                |case| Condition::All([chosen(case, cases, tag.clone())].into_iter().chain(body(case)).collect());
            Condition::Count(Count::ExactlyOne, cases.iter().map(whole).collect())
        }
        Demand::Untagged { cases } => {
            let bodies = cases.iter().map(|case| body(case).unwrap_or(Condition::All(Vec::new())));
            Condition::Count(Count::AtLeastOne, bodies.collect())
        }
    }
}

/// When the tag picks this case out of `cases`.
fn chosen(case: &Case, cases: &[Case], tag: Member) -> Condition {
    match &case.tag {
        None => Condition::Is(State::Unset, tag),
        Some(_) if case.otherwise => {
            let others = cases.iter().filter(|other| !other.otherwise).filter_map(|other| other.tag.clone());
            Condition::Tag { tag, values: others.collect(), among: false }
        }
        Some(value) => Condition::Tag { tag, values: vec![value.clone()], among: true },
    }
}

/// What a case demands, if anything.
fn body(case: &Case, strict: bool, node: &Schema) -> Option<Condition> {
    let required = case.required.iter().filter_map(|name| {
        // Null is as good a value as any other for what has no type.
        let is_untyped = node.properties.get(name).is_some_and(|it| it.ty.is_none() && !it.int_or_string);
        Some(Condition::Is(if is_untyped { State::Present } else { State::Set }, member(name, node)?))
    });
    let unwanted = if strict { State::Absent } else { State::Unset };
    let forbidden = case.forbidden.iter().filter_map(|name| Some(Condition::Is(unwanted, member(name, node)?)));
    let unions = case.unions.iter().map(|union| condition(union, node));
    let inside = case.inside.iter().filter_map(|(name, case)| {
        Some(Condition::Inside(member(name, node)?, Box::new(body(case, strict, node.properties.get(name)?)?)))
    });
    let all: Vec<_> = required.chain(forbidden).chain(unions).chain(inside).collect();
    (!all.is_empty()).then_some(Condition::All(all))
}

/// `None` for a property that is behind a gate that is off.
fn member(name: &str, node: &Schema) -> Option<Member> {
    Some(Member { name: name.into(), nullable: node.properties.get(name)?.nullable })
}
