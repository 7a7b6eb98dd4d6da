//! Makes rules conditional. Those of a variant or a flattened `Option` move to the object around it, where they must
//! hold only if that variant or value is present.

use crdsmith_schemas::Schema;
use crdsmith_schemas::cel::syntax::tree;

use crate::model::cel::{has, select, string};
use crate::model::{Constraints, Property, Shape};

/// The condition under which a part of an object is present.
pub(super) enum Guard {
    Tag { tag: String, value: String },
    AllSet(Vec<String>),
    AnySet(Vec<String>),
}

impl Guard {
    pub fn presence_of<'a>(properties: impl Iterator<Item = &'a Property>) -> Self {
        // CEL cannot see a value that has no type.
        let visible =
            properties.filter(|property| !matches!(property.ty.shape, Shape::AnyValue) && property.gate.is_none());
        let (required, others): (Vec<_>, Vec<_>) = visible.partition(|property| property.required);
        if required.is_empty() {
            Self::AnySet(others.iter().map(|property| property.name.clone()).collect())
        } else {
            Self::AllSet(required.iter().map(|property| property.name.clone()).collect())
        }
    }

    /// Returns whether the properties of another part can make it look as if this one were present.
    pub fn could_hold_for<'a>(&self, other: impl Iterator<Item = &'a Property> + Clone) -> bool {
        let is_shared = |name: &String| other.clone().any(|property| property.name == *name);
        match self {
            Self::Tag { .. } => false,
            Self::AllSet(names) => names.iter().all(is_shared),
            Self::AnySet(names) => names.iter().any(is_shared),
        }
    }

    /// Makes the rules and junctors hold only under this condition.
    pub fn apply(&self, constraints: &mut Constraints) {
        if matches!(self, Self::AnySet(names) if names.is_empty()) {
            return;
        }
        for rule in constraints.rules.iter_mut().map(|gated| &mut gated.rule) {
            let text = &rule.rule;
            let mut unless = self.absent("self");
            let is_transition_rule = text.contains("oldSelf") && tree(text).is_some_and(|rule| rule.uses_old_self());
            if is_transition_rule && rule.optional_old_self != Some(true) {
                unless = format!("{unless} || {}", self.absent("oldSelf"));
            }
            let words: Vec<_> = text.split_whitespace().collect();
            rule.message.get_or_insert_with(|| format!("failed rule: {}", words.join(" ")));
            let after_a_comment = if text.lines().last().is_some_and(|line| line.contains("//")) { "\n" } else { "" };
            rule.rule = format!("{unless} || ({text}{after_a_comment})");
        }
        for junctor in &mut constraints.junctors {
            let absent = Schema { not: Some(Box::new(self.present())), ..Schema::default() };
            *junctor = Schema { any_of: vec![absent, std::mem::take(junctor)], ..Schema::default() };
        }
    }

    fn absent(&self, object: &str) -> String {
        let unset = |names: &[String]| names.iter().map(|name| format!("!{}", has(object, name))).collect::<Vec<_>>();
        match self {
            Self::Tag { tag, value } => format!("{} != {}", select(object, tag), string(value)),
            Self::AllSet(names) => unset(names).join(" || "),
            Self::AnySet(names) => format!("({})", unset(names).join(" && ")),
        }
    }

    fn present(&self) -> Schema {
        let requiring = |names: &[String]| Schema { required: names.to_vec(), ..Schema::default() };
        match self {
            Self::Tag { tag, value } => {
                let only = Schema { values: Some(vec![value.as_str().into()]), ..Schema::default() };
                Schema { properties: [(tag.clone(), only)].into(), ..requiring(std::slice::from_ref(tag)) }
            }
            Self::AllSet(names) => requiring(names),
            Self::AnySet(names) => Schema { any_of: names.chunks(1).map(requiring).collect(), ..Schema::default() },
        }
    }
}

#[cfg(test)]
mod tests {
    use crdsmith_schemas::Rule;

    use super::*;
    use crate::model::GatedRule;

    fn guarded(guard: &Guard, rule: &str) -> String {
        let rule = GatedRule { rule: Rule { rule: rule.into(), ..Rule::default() }, gate: None };
        let mut constraints = Constraints { rules: vec![rule], ..Constraints::default() };
        guard.apply(&mut constraints);
        constraints.rules.remove(0).rule.rule
    }

    #[test]
    fn a_transition_rule_needs_the_variant_in_both_objects() {
        let guard = Guard::Tag { tag: "kind".into(), value: "Disk".into() };
        assert_eq!(guarded(&guard, "self.size > 0"), "self.kind != 'Disk' || (self.size > 0)");
        assert_eq!(
            guarded(&guard, "self.size >= oldSelf.size"),
            "self.kind != 'Disk' || oldSelf.kind != 'Disk' || (self.size >= oldSelf.size)"
        );
    }

    #[test]
    fn a_trailing_comment_does_not_swallow_the_parenthesis() {
        let guard = Guard::AllSet(vec!["size".into()]);
        assert_eq!(guarded(&guard, "self.size > 0 // bytes"), "!has(self.size) || (self.size > 0 // bytes\n)");
    }
}
