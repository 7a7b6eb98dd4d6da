//! Changes to CEL rules and to `oneOf` and its relatives.
//!
//! A new condition is a change only if it does not follow from the old ones and the old schema. So one that is
//! respelt, loosened, or only about new fields and values is none.

use crdsmith_schemas::Schema;
use serde_json::json;

use super::defaults::plain;
use super::knowledge::known;
use super::logic::{Demand, Fact, Logic, Selector};
use super::schemas::Pair;
use super::{Rule, cel, solver};

impl Pair<'_> {
    pub fn conditions(&mut self) {
        let (old, new) = (self.old, self.new);
        let is_new = |rule: &&crdsmith_schemas::Rule| !old.rules.iter().any(|it| it.rule == rule.rule);
        let [old_junctors, new_junctors] = [old, new].map(junctors);
        if !new.rules.iter().any(|rule| is_new(&rule)) && new_junctors.iter().all(|it| old_junctors.contains(it)) {
            return;
        }
        let is_root = self.place.path.is_empty();
        let ground = |demand: &Demand| demand.map(&mut |fact| known(fact, old, new, is_root));
        let premises = old.rules.iter().map(cel::of_rule).chain(old_junctors.iter().map(|(_, it)| it.clone()));
        let premises: Vec<Demand> = premises.map(|demand| ground(&demand)).collect();

        for rule in new.rules.iter().filter(is_new) {
            let demand = cel::of_rule(rule);
            if !solver::follows(&premises, &ground(&demand)) {
                self.report_rule(rule, &demand);
            }
        }
        for (keyword, _) in new_junctors.iter().filter(|(_, demand)| !solver::follows(&premises, &ground(demand))) {
            match old_junctors.iter().any(|(known, _)| known == keyword) {
                true => self.report(Rule::RuleChanged, keyword, &format!("has a stricter `{keyword}`")),
                false => self.report(Rule::RuleAdded, keyword, &format!("must now fulfil `{keyword}`")),
            };
        }
    }

    fn report_rule(&mut self, rule: &crdsmith_schemas::Rule, demand: &Demand) {
        let one_line = |rule: &crdsmith_schemas::Rule| rule.rule.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let (text, subject) = (one_line(rule), self.place.subject());
        let gone: Vec<_> =
            self.old.rules.iter().filter(|it| self.new.rules.iter().all(|new| new.rule != it.rule)).collect();
        let replaced = gone.iter().find(|it| it.message == rule.message).or(gone.first());
        let at = [replaced.map_or(self.old.origin, |it| it.origin), rule.origin.or(self.new.origin)];
        if let Some(steps) = frozen_field(demand) {
            let place = steps.iter().fold(self.place.clone(), |place, step| place.field(step));
            let field = steps.iter().fold(self.old, |node, step| node.properties.get(step).unwrap_or(node));
            self.changes.add(
                Rule::ImmutableAdded,
                &place,
                [field.origin, at[1]],
                format!("{} is now immutable", place.subject()),
            );
            return;
        }
        let (name, message) = match replaced {
            Some(old) => {
                (Rule::RuleChanged, format!("a rule on {subject} changed from `{}` to `{text}`", one_line(old)))
            }
            None => (Rule::RuleAdded, format!("{subject} has the new rule `{text}`")),
        };
        let change = self.changes.add(name, &self.place, at, message);
        if demand.atoms().contains(&&Fact::Creating) {
            change.spare_stored_objects();
        }
    }
}

/// The field that a rule keeps from changing, if that is all that it does.
fn frozen_field(demand: &Demand) -> Option<&[String]> {
    let facts = demand.atoms();
    let mut fields: Vec<&[String]> = Vec::new();
    for fact in &facts {
        match fact {
            Fact::Unchanged(steps) => fields.push(steps),
            Fact::Present(selector) | Fact::Null(selector) => fields.push(&selector.steps),
            Fact::Equals(..) | Fact::Other(_) => return None,
            Fact::Creating => {}
        }
    }
    let field = fields.iter().copied().max_by_key(|steps| steps.len())?;
    (facts.contains(&&Fact::Creating) && fields.iter().all(|steps| field.starts_with(steps))).then_some(field)
}

/// A node's junctors, without the parts that are compared as its type, enum, patterns and format.
fn junctors(node: &Schema) -> Vec<(&'static str, Demand)> {
    let here = Selector::default();
    let is_int_or_string = |members: &[Schema]| members.iter().any(|member| member.ty.is_some());
    // Beside a format, this only keeps out what is not a string.
    let is_own = |not: &Schema| node.format.is_none() || json!(not) != json!({ "maxLength": 0 });
    let mut found = Vec::new();
    for member in node.all_of.iter().filter(|member| !is_int_or_string(&member.any_of)) {
        let not = member.not.clone().filter(|not| is_own(not));
        found.push(("allOf", fulfils(&Schema { values: None, pattern: None, not, ..member.clone() }, &here)));
    }
    let each = |members: &[Schema]| members.iter().map(|member| fulfils(member, &here)).collect::<Vec<_>>();
    if !node.any_of.is_empty() && !is_int_or_string(&node.any_of) {
        found.push(("anyOf", Logic::any(each(&node.any_of))));
    }
    if !node.one_of.is_empty() {
        found.push(("oneOf", Logic::Count(1..=1, each(&node.one_of))));
    }
    found.extend(node.not.as_deref().filter(|not| is_own(not)).map(|not| ("not", !fulfils(not, &here))));
    found
}

/// That a value that is not null fulfils a member of a junctor.
fn fulfils(member: &Schema, selector: &Selector) -> Demand {
    let Schema { values, required, properties, all_of, any_of, one_of, not, .. } = member;
    let field = |name: &String| Selector {
        steps: [&selector.steps[..], std::slice::from_ref(name)].concat(),
        ..Selector::default()
    };
    let each = |members: &[Schema]| members.iter().map(|member| fulfils(member, selector)).collect::<Vec<_>>();
    let equals = |value| Logic::Atom(Fact::Equals(selector.clone(), plain(value)));

    let mut parts = each(all_of);
    parts.extend(values.as_ref().map(|values| Logic::any(values.iter().map(equals))));
    parts.extend(required.iter().map(|name| Logic::Atom(Fact::Present(field(name)))));
    parts.extend(properties.iter().map(|(name, property)| {
        // The server holds a null to nothing but an enum.
        let null = Logic::Atom(Fact::Null(field(name)));
        let passes = Logic::choice(null, Logic::constant(property.values.is_none()), fulfils(property, &field(name)));
        Logic::any([!Logic::Atom(Fact::Present(field(name))), passes])
    }));
    parts.extend((!any_of.is_empty()).then(|| Logic::any(each(any_of))));
    parts.extend((!one_of.is_empty()).then(|| Logic::Count(1..=1, each(one_of))));
    parts.extend(not.as_ref().map(|not| !fulfils(not, selector)));

    let keywords = json!(member).as_object().cloned().unwrap_or_default().into_iter();
    let read = ["enum", "required", "properties", "allOf", "anyOf", "oneOf", "not"];
    let unread = keywords.filter(|(keyword, _)| !read.contains(&keyword.as_str()));
    parts.extend(
        unread.map(|(keyword, value)| Logic::Atom(Fact::Other(format!("{:?} {keyword} {value}", selector.steps)))),
    );
    Logic::all(parts)
}
