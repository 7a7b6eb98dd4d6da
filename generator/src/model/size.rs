//! A CRD spells out a type at every use, so a few lines of Rust can mean a schema that no machine can hold.

use std::collections::HashMap;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use crdsmith_schemas::Schema;
use serde_json::Value;

use super::{Api, Case, Demand, Object, ObjectId, Shape, Type, Union};
use crate::diagnostics::Diagnostic;

/// What one value of an `enum` counts as beside its own text, for the memory that it takes.
const BYTES_PER_VALUE: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// Schemas, rules, and the members that unions name.
    pub nodes: usize,
    /// The bytes of names, descriptions, rules and values.
    pub text: usize,
}

impl Size {
    /// A `PodTemplateSpec` has about 1,300 nodes, and etcd cannot store this many.
    pub const MAX_OF_SCHEMA: Self = Self { nodes: 100_000, text: 32 << 20 };
    /// For all kinds in all feature sets. They are in memory together, and 500 kinds can each have a pod template.
    const MAX_IN_ALL: Self = Self { nodes: 1_000_000, text: 256 << 20 };

    pub fn nodes(nodes: usize) -> Self {
        Self { nodes, text: 0 }
    }

    fn text(text: usize) -> Self {
        Self { nodes: 0, text }
    }

    #[must_use]
    pub fn times(self, factor: usize) -> Self {
        Self { nodes: self.nodes.saturating_mul(factor), text: self.text.saturating_mul(factor) }
    }

    /// How it is over `limit`, if it is, as the object of "has".
    pub fn excess(self, limit: Self) -> Option<String> {
        if self.nodes > limit.nodes {
            Some(format!("{} nodes, and the limit is {}", self.nodes, limit.nodes))
        } else {
            (self.text > limit.text).then(|| format!("more than {} MiB of text", limit.text >> 20))
        }
    }

    pub fn of_schema(schema: &Schema) -> Self {
        let texts = schema.description.iter().chain(&schema.pattern).chain(&schema.required);
        let text = texts.chain(schema.properties.keys()).map(String::len).sum();
        let below = schema.children().chain(schema.alternatives()).map(Self::of_schema);
        let values = schema.values.iter().flatten().chain(&schema.default).chain(&schema.example).map(Self::of_value);
        Self { nodes: 1, text } + below.chain(values).chain(schema.rules.iter().map(Self::of_rule)).sum()
    }

    /// Without the object that the type may lead to.
    pub fn of_type(ty: &Type) -> Self {
        let constraints = &ty.constraints;
        let texts = constraints.patterns.iter().chain(&constraints.title).chain([&ty.docs]);
        let rules = constraints.rules.iter().map(|gated| &gated.rule).chain(&constraints.key_rule).map(Self::of_rule);
        let values = constraints.values.iter().flatten().chain(&constraints.example).map(Self::of_value);
        let junctors = constraints.junctors.iter().map(Self::of_schema);
        let below = match &ty.shape {
            Shape::List(element) | Shape::Map(element) => Self::of_type(element),
            Shape::Enum(set) => {
                Self::text(set.choices.iter().map(|it| BYTES_PER_VALUE + it.value.len() + it.docs.len()).sum())
            }
            Shape::Scalar(_) | Shape::Object(_) | Shape::AnyValue | Shape::AnyObject => Self::default(),
        };
        Self { nodes: 1, text: texts.map(String::len).sum() } + below + rules.chain(values).chain(junctors).sum()
    }

    /// Without the objects that its properties lead to.
    pub fn of_object(object: &Object) -> Self {
        let properties = object.properties.iter().map(|property| {
            let default = property.default.iter().map(Self::of_value).sum();
            Self::text(property.name.len() + property.docs.len()) + Self::of_type(&property.ty) + default
        });
        Self::text(object.docs.len()) + properties.chain(object.unions.iter().map(Self::of_union)).sum()
    }

    pub fn of_names(names: &[String]) -> Self {
        Self { nodes: names.len(), text: names.iter().map(String::len).sum() }
    }

    fn of_union(union: &Union) -> Self {
        match &union.demand {
            Demand::Count { members, .. } => Self::of_names(members),
            Demand::Tagged { cases, .. } | Demand::Untagged { cases } => cases.iter().map(Self::of_case).sum(),
        }
    }

    fn of_case(case: &Case) -> Self {
        let inside = case.inside.iter().map(|(_, case)| Self::of_case(case));
        let below = case.unions.iter().map(Self::of_union).chain(inside).sum();
        Self::nodes(1) + Self::of_names(&case.required) + Self::of_names(&case.forbidden) + below
    }

    fn of_rule(rule: &crdsmith_schemas::Rule) -> Self {
        let texts = rule.message.iter().chain(&rule.message_expression).chain([&rule.rule]);
        Self { nodes: 1, text: texts.map(String::len).sum() }
    }

    fn of_value(value: &Value) -> Self {
        Self::text(BYTES_PER_VALUE + value.to_string().len())
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nodes: self.nodes.saturating_add(other.nodes), text: self.text.saturating_add(other.text) }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Self::add)
    }
}

/// Measures types with all that is below them spelt out, and each object only once.
#[derive(Default)]
pub struct Measurer(HashMap<ObjectId, (Size, usize)>);

impl Measurer {
    /// The size of a type's schema, and its levels of objects, lists and maps.
    pub fn measure(&mut self, api: &Api, ty: &Type) -> (Size, usize) {
        let (below, depth) = ty.object().map(|id| self.object(api, id)).unwrap_or_default();
        (Size::of_type(ty) + below, ty.layers().count() + depth)
    }

    fn object(&mut self, api: &Api, id: ObjectId) -> (Size, usize) {
        if let Some(known) = self.0.get(&id) {
            return *known;
        }
        let (mut size, mut depth) = (Size::of_object(&api[id]), 0);
        for ty in api[id].properties.iter().map(|property| &property.ty) {
            let (below, levels) = ty.object().map(|id| self.object(api, id)).unwrap_or_default();
            size += below;
            depth = depth.max(ty.layers().count() + levels);
        }
        *self.0.entry(id).or_insert((size, depth))
    }
}

impl Api {
    /// Refuses an API that is too large to be written out for so many feature sets.
    pub fn check_total_size(&self, feature_sets: usize) -> Result<(), Diagnostic> {
        let (mut measurer, mut total) = (Measurer::default(), Size::default());
        for kind in &self.kinds {
            total += measurer.measure(self, &kind.root).0.times(feature_sets);
            if let Some(excess) = total.excess(Size::MAX_IN_ALL) {
                let sets = if feature_sets > 1 { format!(" of {feature_sets} feature sets") } else { String::new() };
                let message = format!("with this kind, all the schemas{sets} have {excess}");
                let help = "generate for fewer kinds at a time, with `groups` or `kinds` in crdsmith.toml";
                return Err(Diagnostic::error("schema-too-large", message).at(kind.resource.origin).help(help));
            }
        }
        Ok(())
    }
}
