//! Finds the rules and junctors that are equivalent to `exactly_one_of`, `at_most_one_of` or `at_least_one_of`.

use std::collections::{BTreeSet, HashSet};

use crdsmith_schemas::cel::syntax::Expr;
use crdsmith_schemas::{Origin, Schema};

use super::can_be_absent;
use crate::model::logic::{Fact, FieldRef, Formula, Solver, conjuncts, read_expression, read_junctors};
use crate::model::{Count, Object, UnionKind};

/// A rule on more fields stays a plain rule, since its proof can take exponential time.
const MAX_MEMBERS: usize = 12;
/// The work for all rules together. After that, rules stay plain rules.
const MAX_STEPS: usize = 10_000_000;

/// A one-of marker, with its members in the order of the object's properties.
#[derive(Clone, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct OneOf {
    count: Count,
    members: Vec<String>,
}

impl OneOf {
    pub fn union_kind(&self) -> UnionKind {
        UnionKind::Count { count: self.count, members: self.members.clone() }
    }

    fn formula(&self) -> Formula<Fact> {
        let is_present = |name: &String| Formula::Atom(Fact::Present(FieldRef::default().child(name)));
        Formula::count(self.count, self.members.iter().map(is_present))
    }
}

pub struct OneOfFinder {
    solver: Solver,
}

impl OneOfFinder {
    pub fn new() -> Self {
        Self { solver: Solver::new(MAX_STEPS) }
    }

    /// Returns the one-ofs that the rules and junctors on one use of `object` enforce.
    pub fn find(&self, object: &Object, rules: &[(Expr, Origin)], junctors: &[Schema]) -> Vec<(OneOf, Origin)> {
        let mut found = Vec::new();
        // No term of a transition rule runs when an object is created.
        for (rule, origin) in rules.iter().filter(|(rule, _)| !rule.uses_old_self()) {
            found.extend(self.in_rule(object, rule).into_iter().map(|one_of| (one_of, *origin)));
        }
        for node in junctors {
            found.extend(self.in_junctors(object, node).into_iter().map(|one_of| (one_of, node.origin)));
        }
        let mut seen = HashSet::new();
        found.retain(|(one_of, _)| seen.insert(one_of.clone()));
        found
    }

    fn in_rule(&self, object: &Object, rule: &Expr) -> Vec<OneOf> {
        if !self.solver.work.spend(rule.span.len()) {
            return Vec::new();
        }
        match self.equivalent_marker(object, &read_expression(rule)) {
            Some(one_of) => vec![one_of],
            None => conjuncts(rule).iter().flat_map(|term| self.in_rule(object, term)).collect(),
        }
    }

    fn in_junctors(&self, object: &Object, node: &Schema) -> Vec<OneOf> {
        let own = read_junctors(node).filter_map(|(_, formula)| self.equivalent_marker(object, &formula));
        own.chain(node.all_of.iter().flat_map(|member| self.in_junctors(object, member))).collect()
    }

    fn equivalent_marker(&self, object: &Object, formula: &Formula<Fact>) -> Option<OneOf> {
        let members = members(object, formula)?;
        // `required` counts a null as set, and a marker does not. Terraform and the docs' examples write no nulls.
        let formula = formula.substitute(&mut |fact| match fact {
            Fact::Null(_) => Formula::constant(false),
            _ => Formula::Atom(fact.clone()),
        });
        // The verdicts on no members and on all of them leave one marker to try.
        let passes = |are_set| {
            formula.evaluate(&|fact| matches!(fact, Fact::Present(_)).then_some(are_set), &self.solver.work).ok()
        };
        let count = match (passes(false)?, passes(true)?) {
            (false, false) => Count::ExactlyOne,
            (true, false) => Count::AtMostOne,
            (false, true) => Count::AtLeastOne,
            (true, true) => return None,
        };
        let one_of = OneOf { count, members };
        self.solver.are_equivalent(&formula, &one_of.formula()).then_some(one_of)
    }
}

/// Returns the properties that `formula` is about, if they can be the members of a one-of.
fn members(object: &Object, formula: &Formula<Fact>) -> Option<Vec<String>> {
    let paths = formula.atoms().into_iter().filter_map(Fact::path);
    let names: BTreeSet<&String> =
        paths.map(|path| if let [name] = path { Some(name) } else { None }).collect::<Option<_>>()?;
    if !(2..=MAX_MEMBERS).contains(&names.len()) {
        return None;
    }
    let optional = object.properties.iter().filter(|property| can_be_absent(property) && property.default.is_none());
    let members: Vec<_> =
        optional.map(|property| &property.name).filter(|name| names.contains(name)).cloned().collect();
    (members.len() == names.len()).then_some(members)
}
