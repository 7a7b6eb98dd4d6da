//! The rules of a variant or a flattened `Option` move to the object around it, where they hold only if it is there.

use crdsmith_schemas::Schema;
use crdsmith_schemas::cel::syntax::tree;

use super::part::Part;
use crate::model::cel::{has, select, string};
use crate::model::{Constraints, Shape};

/// When a part is there.
pub(super) enum Guard {
    Tag { tag: String, value: String },
    AllSet(Vec<String>),
    AnySet(Vec<String>),
}

impl Guard {
    pub fn presence_of(part: &Part) -> Self {
        // CEL cannot see a value that has no type.
        let visible = part.properties.iter().filter(|it| !matches!(it.ty.shape, Shape::AnyValue) && it.gate.is_none());
        let (required, others): (Vec<_>, Vec<_>) = visible.partition(|property| property.required);
        if required.is_empty() {
            Self::AnySet(others.iter().map(|property| property.name.clone()).collect())
        } else {
            Self::AllSet(required.iter().map(|property| property.name.clone()).collect())
        }
    }

    /// Whether the properties of another part can make it look as if this one were there.
    pub fn could_hold_for(&self, other: &Part) -> bool {
        let is_shared = |name: &String| other.properties.iter().any(|property| property.name == *name);
        match self {
            Self::Tag { .. } => false,
            Self::AllSet(names) => names.iter().all(is_shared),
            Self::AnySet(names) => names.iter().any(is_shared),
        }
    }

    pub fn protect(&self, constraints: &mut Constraints) {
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
