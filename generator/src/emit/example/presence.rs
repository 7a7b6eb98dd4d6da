//! Which properties of an object a draft sets.

use std::collections::{BTreeMap, HashSet};

use super::decision::Subject;
use super::draft::{Writer, is_informative, join};
use crate::model::{Case, Count, Demand, Object, Property, Type, Union};

pub struct Plan<'a> {
    /// Those that the example could set.
    pub properties: Vec<&'a Property>,
    /// Whether each is set. `false` means that it must not be, and no entry that nothing asks for it.
    pub is_set: BTreeMap<&'a str, bool>,
    /// The values of the unions' tags.
    pub tags: BTreeMap<&'a str, &'a str>,
    /// How many unions have been gone through.
    unions: usize,
}

impl<'a> Writer<'a> {
    /// What the unions demand, what is required, what has something to show, and enough not to be empty.
    pub fn plan(&mut self, object: &'a Object, ty: &Type, path: &str) -> Plan<'a> {
        let is_root = path.is_empty();
        let is_status = |property: &Property| is_root && property.name == "status" && !property.required;
        let properties =
            object.properties.iter().filter(|it| self.admits(it.gate.as_ref()) && !is_status(it)).collect();
        let mut plan = Plan { properties, is_set: BTreeMap::new(), tags: BTreeMap::new(), unions: 0 };
        if let Some(case) = self.cases_inside.remove(path) {
            self.follow(case, &mut plan, path);
        }
        object.unions.iter().for_each(|union| self.choose(union, &mut plan, path));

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

    /// Takes one way through a union.
    fn choose(&mut self, union: &'a Union, plan: &mut Plan<'a>, path: &str) {
        plan.unions += 1;
        match &union.demand {
            Demand::Count { count, members } => self.choose_member(*count, members, plan, path),
            Demand::Tagged { tag, cases } => self.choose_case(Some(tag), cases, plan, path),
            Demand::Untagged { cases } => self.choose_case(None, cases, plan, path),
        }
    }

    fn choose_member(&mut self, count: Count, members: &'a [String], plan: &mut Plan<'a>, path: &str) {
        let settable: HashSet<_> = plan.properties.iter().map(|property| &property.name).collect();
        let members: Vec<_> = members.iter().filter(|member| settable.contains(member)).collect();
        let settled = members.iter().position(|member| plan.is_set.get(member.as_str()) == Some(&true));
        let chosen = settled.unwrap_or_else(|| self.decider.decide(path, Subject::Union(plan.unions), members.len()));
        for (index, member) in members.into_iter().enumerate() {
            if index == chosen || count != Count::AtLeastOne {
                plan.is_set.insert(member, index == chosen);
            }
        }
    }

    fn choose_case(&mut self, tag: Option<&'a str>, cases: &'a [Case], plan: &mut Plan<'a>, path: &str) {
        let mut cases: Vec<&Case> = cases.iter().filter(|case| self.admits(case.gate.as_ref())).collect();
        cases.sort_by_key(|case| case.tag.is_none());
        let Some(case) = cases.get(self.decider.decide(path, Subject::Union(plan.unions), cases.len())) else { return };
        plan.is_set.extend(tag.map(|tag| (tag, case.tag.is_some())));
        plan.tags.extend(tag.zip(case.tag.as_deref()));
        self.follow(case, plan, path);
    }

    fn follow(&mut self, case: &'a Case, plan: &mut Plan<'a>, path: &str) {
        plan.is_set.extend(case.forbidden.iter().map(|name| (name.as_str(), false)));
        plan.is_set.extend(case.required.iter().map(|name| (name.as_str(), true)));
        self.cases_inside.extend(case.inside.iter().map(|(name, case)| (join(path, name), case)));
        case.unions.iter().for_each(|union| self.choose(union, plan, path));
    }

    /// Sets the simplest of the other properties, until the object has as many as are `wanted`.
    fn fill(&self, plan: &mut Plan<'a>, wanted: usize) {
        let missing = wanted.saturating_sub(plan.is_set.values().filter(|is_set| **is_set).count());
        let mut spare = plan.properties.clone();
        spare.retain(|property| missing > 0 && !plan.is_set.contains_key(property.name.as_str()));
        spare.sort_by_cached_key(|property| self.depth_to_a_scalar(&property.ty));
        plan.is_set.extend(spare.into_iter().take(missing).map(|property| (property.name.as_str(), true)));
    }

    /// Counted up to 2.
    fn depth_to_a_scalar(&self, ty: &Type) -> u8 {
        match ty.object() {
            None => 0,
            Some(id) if self.api[id].properties.iter().any(|property| property.ty.object().is_none()) => 1,
            Some(_) => 2,
        }
    }
}
