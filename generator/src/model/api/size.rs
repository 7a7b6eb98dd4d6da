//! The size of schemas, measured before they are written.
//!
//! A CRD spells out a type at every use, so a few lines of Rust can mean a schema that no machine can hold.

use std::collections::HashMap;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use crdsmith_schemas::Schema;
use serde_json::Value;

use super::{Api, Case, Object, ObjectId, Shape, Type, Union, UnionKind};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::Constraints;

/// The memory that a JSON value takes in addition to its text.
const BYTES_PER_VALUE: usize = 64;

/// An estimate of the memory that a schema takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// The number of schema nodes, rules and union members.
    pub nodes: usize,
    /// The bytes of names, descriptions, rules and values.
    pub text: usize,
}

impl Size {
    /// The limit for one version, which is more than etcd can store. A `PodTemplateSpec` has about 1,300 nodes.
    pub const MAX_OF_SCHEMA: Self = Self { nodes: 100_000, text: 32 << 20 };
    /// The limit for all kinds in all feature sets, which are in memory together. It fits 500 pod templates.
    const MAX_TOTAL: Self = Self { nodes: 1_000_000, text: 256 << 20 };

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

    /// Describes the exceeded limit, such as `more than 32 MiB of text`; `None` if the size is within `limit`.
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

    /// Measures a type, without the object that it may hold.
    pub fn of_type(ty: &Type) -> Self {
        let Constraints {
            values,
            patterns,
            key_rule,
            rules,
            junctors,
            default,
            title,
            example,
            // These are small, and count as part of the node.
            exact: _,
            minimum: _,
            maximum: _,
            multiple_of: _,
            min_length: _,
            max_length: _,
            format: _,
            min_items: _,
            max_items: _,
            min_properties: _,
            max_properties: _,
            int_or_percent: _,
            list_type: _,
            list_keys: _,
            map_type: _,
            immutable: _,
            nullable: _,
            keeps_null: _,
            preserve_unknown_fields: _,
            embedded_resource: _,
            external_docs: _,
            deprecations: _,
            hide_descriptions: _,
            origins: _,
        } = &ty.constraints;
        let texts = patterns.iter().chain(title).chain([&ty.docs]);
        let rules = rules.iter().map(|gated| &gated.rule).chain(key_rule).map(Self::of_rule);
        let values = values.iter().flatten().chain(default).chain(example).map(Self::of_value);
        let junctors = junctors.iter().map(Self::of_schema);
        let below = match &ty.shape {
            Shape::List(element) | Shape::Map(element) => Self::of_type(element),
            Shape::Enum(set) => Self::text(
                set.choices.iter().map(|choice| BYTES_PER_VALUE + choice.value.len() + choice.docs.len()).sum(),
            ),
            Shape::Scalar(_) | Shape::Object(_) | Shape::AnyValue | Shape::AnyObject => Self::default(),
        };
        Self { nodes: 1, text: texts.map(String::len).sum() } + below + rules.chain(values).chain(junctors).sum()
    }

    /// Measures an object, without the objects that its properties hold.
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
            UnionKind::Count { members, .. } => Self::of_names(members),
            UnionKind::Tagged { cases, .. } | UnionKind::Untagged { cases } => cases.iter().map(Self::of_case).sum(),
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

/// Measures types as if their objects were inlined, and caches the size of each object.
#[derive(Default)]
pub struct Measurer(HashMap<ObjectId, (Size, usize)>);

impl Measurer {
    /// Returns the size of a type's schema, and its depth in objects, lists and maps.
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
    /// Refuses an API that is too large to be written out for this number of feature sets.
    pub fn check_total_size(&self, feature_sets: usize) -> Result<(), Diagnostic> {
        let (mut measurer, mut total) = (Measurer::default(), Size::default());
        for kind in &self.kinds {
            total += measurer.measure(self, &kind.root).0.times(feature_sets);
            if let Some(excess) = total.excess(Size::MAX_TOTAL) {
                let sets = if feature_sets > 1 { format!(" of {feature_sets} feature sets") } else { String::new() };
                let message = format!("with this kind, all the schemas{sets} have {excess}");
                let help = "generate for fewer kinds at a time, with `groups` or `kinds` in crdsmith.toml";
                return Err(Diagnostic::of(Code::SchemaTooLarge, message).at(kind.resource.origin).help(help));
            }
        }
        Ok(())
    }
}
