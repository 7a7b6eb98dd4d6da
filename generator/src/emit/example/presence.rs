//! Decides which properties of an object a draft sets.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::decision::{Decider, Subject};
use super::samples::is_informative;
use crate::model::{Api, Case, Count, FieldPath, Gate, Object, Property, Type, Union, UnionKind};

/// The properties of one object that a draft sets.
pub struct PresencePlan<'a> {
    /// The properties that the example could set.
    pub properties: Vec<&'a Property>,
    /// Whether each property is set. `false` forbids the property, and no entry means that nothing requires it.
    pub is_set: BTreeMap<&'a str, bool>,
    /// The values of the unions' tags.
    pub tags: BTreeMap<&'a str, &'a str>,
    /// The number of unions that have been decided.
    unions: usize,
}

/// Makes the [`PresencePlan`] of one object.
pub struct Planner<'a, 'draft> {
    pub api: &'a Api,
    /// The feature gates that are on.
    pub gates: &'a BTreeSet<String>,
    pub decider: &'draft mut Decider<'a>,
    /// The case that a union of its parent imposes on an object, by the object's path.
    pub nested_cases: &'draft mut BTreeMap<FieldPath, &'a Case>,
}

/// Returns whether an item is available when the feature gates in `gates` are on.
pub fn is_enabled(gates: &BTreeSet<String>, gate: Option<&Gate>) -> bool {
    gate.is_none_or(|gate| gates.contains(&gate.name))
}

impl<'a> Planner<'a, '_> {
    /// Sets the properties that the unions or the schema require, and those with an example or a default. Then it adds
    /// others until the object meets `minProperties` and is not empty.
    pub fn plan(mut self, object: &'a Object, ty: &Type, path: &FieldPath) -> PresencePlan<'a> {
        let is_root = path.is_root();
        let is_status = |property: &Property| is_root && property.name == "status" && !property.required;
        let is_settable = |property: &&Property| is_enabled(self.gates, property.gate.as_ref()) && !is_status(property);
        let properties = object.properties.iter().filter(is_settable).collect();
        let mut plan = PresencePlan { properties, is_set: BTreeMap::new(), tags: BTreeMap::new(), unions: 0 };
        if let Some(case) = self.nested_cases.remove(path) {
            self.apply_case(case, &mut plan, path);
        }
        for union in &object.unions {
            self.choose(union, &mut plan, path);
        }

        for property in &plan.properties {
            let has_default = object.core.is_none() && property.default.as_ref().is_some_and(is_informative);
            let is_spec = is_root && property.name == "spec";
            if property.required || has_default || property.ty.constraints.example.is_some() || is_spec {
                plan.is_set.entry(&property.name).or_insert(true);
            }
        }
        self.fill(&mut plan, ty.constraints.min_properties.unwrap_or(0).max(1) as usize);
        plan
    }

    /// Picks one member or case of a union.
    fn choose(&mut self, union: &'a Union, plan: &mut PresencePlan<'a>, path: &FieldPath) {
        plan.unions += 1;
        match &union.demand {
            UnionKind::Count { count, members } => self.choose_member(*count, members, plan, path),
            UnionKind::Tagged { tag, cases } => self.choose_case(Some(tag), cases, plan, path),
            UnionKind::Untagged { cases } => self.choose_case(None, cases, plan, path),
        }
    }

    fn choose_member(&mut self, count: Count, members: &'a [String], plan: &mut PresencePlan<'a>, path: &FieldPath) {
        let settable: HashSet<_> = plan.properties.iter().map(|property| &property.name).collect();
        let members: Vec<_> = members.iter().filter(|member| settable.contains(member)).collect();
        let already_set = members.iter().position(|member| plan.is_set.get(member.as_str()) == Some(&true));
        let chosen =
            already_set.unwrap_or_else(|| self.decider.decide(path, Subject::Union(plan.unions), members.len()));
        for (index, member) in members.into_iter().enumerate() {
            if index == chosen || count != Count::AtLeastOne {
                plan.is_set.insert(member, index == chosen);
            }
        }
    }

    fn choose_case(&mut self, tag: Option<&'a str>, cases: &'a [Case], plan: &mut PresencePlan<'a>, path: &FieldPath) {
        let mut cases: Vec<&Case> = cases.iter().filter(|case| is_enabled(self.gates, case.gate.as_ref())).collect();
        cases.sort_by_key(|case| case.tag.is_none());
        let Some(case) = cases.get(self.decider.decide(path, Subject::Union(plan.unions), cases.len())) else { return };
        if let Some(tag) = tag {
            plan.is_set.insert(tag, case.tag.is_some());
            if let Some(value) = &case.tag {
                plan.tags.insert(tag, value);
            }
        }
        self.apply_case(case, plan, path);
    }

    fn apply_case(&mut self, case: &'a Case, plan: &mut PresencePlan<'a>, path: &FieldPath) {
        plan.is_set.extend(case.forbidden.iter().map(|name| (name.as_str(), false)));
        plan.is_set.extend(case.required.iter().map(|name| (name.as_str(), true)));
        self.nested_cases.extend(case.inside.iter().map(|(name, case)| (path.field(name), case)));
        for union in &case.unions {
            self.choose(union, plan, path);
        }
    }

    /// Sets the simplest of the other properties, until the object has as many as are `wanted`.
    fn fill(&self, plan: &mut PresencePlan<'a>, wanted: usize) {
        let missing = wanted.saturating_sub(plan.is_set.values().filter(|is_set| **is_set).count());
        let mut undecided = plan.properties.clone();
        undecided.retain(|property| missing > 0 && !plan.is_set.contains_key(property.name.as_str()));
        undecided.sort_by_cached_key(|property| self.depth_to_a_scalar(&property.ty));
        plan.is_set.extend(undecided.into_iter().take(missing).map(|property| (property.name.as_str(), true)));
    }

    /// Returns how many objects lie between `ty` and its nearest scalar, up to 2.
    fn depth_to_a_scalar(&self, ty: &Type) -> u8 {
        match ty.object() {
            None => 0,
            Some(id) if self.api[id].properties.iter().any(|property| property.ty.object().is_none()) => 1,
            Some(_) => 2,
        }
    }
}
