//! What a type says of its own node in a schema, without the nodes below it.

use crdsmith_schemas::{JsonType, ListType, Schema};
use serde_json::json;

use super::{Bound, Constraints, PERCENT_PATTERN, Scalar, Shape, Type};

impl Scalar {
    /// `None` for those that are an integer or a string.
    pub fn json_type(self) -> Option<JsonType> {
        match self {
            Self::Boolean => Some(JsonType::Boolean),
            Self::Integer(_) => Some(JsonType::Integer),
            Self::Number(_) => Some(JsonType::Number),
            Self::IntOrString | Self::AnyIntOrString | Self::Quantity => None,
            _ => Some(JsonType::String),
        }
    }
}

impl Type {
    /// `None` for a value that can be of several types.
    pub fn json_type(&self) -> Option<JsonType> {
        match self.shape {
            Shape::Scalar(scalar) => scalar.json_type(),
            Shape::Enum(_) => Some(JsonType::String),
            Shape::List(_) => Some(JsonType::Array),
            Shape::Map(_) | Shape::Object(_) | Shape::AnyObject => Some(JsonType::Object),
            Shape::AnyValue => None,
        }
    }

    pub fn is_int_or_string(&self) -> bool {
        matches!(self.shape, Shape::Scalar(scalar) if scalar.json_type().is_none())
    }

    /// Its type and constraints as keywords, but for `junctors`, and for all that depends on its place.
    pub fn keywords(&self) -> Schema {
        let mut all = self.all_constraints();
        if all.int_or_percent && !all.exact {
            let (minimum, patterns) = (Some(Bound::inclusive(0)), vec![PERCENT_PATTERN.into()]);
            all = Constraints { minimum, patterns, ..Constraints::default() }.merged(&all);
        }
        let count = |bound: Option<u64>| bound.map(|bound| i64::try_from(bound).unwrap_or(i64::MAX));
        let pattern_origin = all.origin_of("pattern", self.origin);
        let mut patterns = all.patterns.into_iter();
        Schema {
            origin: self.origin,
            ty: self.json_type(),
            int_or_string: self.is_int_or_string(),
            format: all.format.filter(|format| !format.is_empty()),
            values: self.allowed_values(),
            exclusive_minimum: all.minimum.as_ref().is_some_and(|bound| bound.exclusive),
            minimum: all.minimum.map(|bound| bound.value),
            exclusive_maximum: all.maximum.as_ref().is_some_and(|bound| bound.exclusive),
            maximum: all.maximum.map(|bound| bound.value),
            multiple_of: all.multiple_of,
            min_length: count(all.min_length),
            max_length: count(all.max_length),
            pattern: patterns.next(),
            all_of: patterns
                .map(|it| Schema { origin: pattern_origin, pattern: Some(it), ..Schema::default() })
                .collect(),
            min_items: count(all.min_items),
            max_items: count(all.max_items),
            min_properties: count(all.min_properties),
            max_properties: count(all.max_properties),
            list_type: all.list_type.or((!all.list_keys.is_empty()).then_some(ListType::Map)),
            list_keys: all.list_keys,
            map_type: all.map_type,
            preserve_unknown_fields: all.preserve_unknown_fields
                || matches!(self.shape, Shape::AnyValue | Shape::AnyObject),
            embedded_resource: all.embedded_resource,
            title: all.title,
            example: all.example,
            external_docs: all.external_docs,
            rules: all.rules.into_iter().map(|gated| gated.rule).collect(),
            keyword_origins: all.origins,
            ..Schema::default()
        }
    }

    /// What [`Constraints::junctors`] holds, and what the scalar implies of that kind.
    pub fn junctors(&self) -> Vec<Schema> {
        match self.shape {
            Shape::Scalar(Scalar::Integer(_)) => self.all_constraints().junctors,
            _ => self.constraints.junctors.clone(),
        }
    }
}

/// Whether a node has no keyword at all.
pub fn is_blank(node: &Schema) -> bool {
    json!(node) == json!({})
}

/// Adds keywords to a node. Junctors, rules and `required` hold beside the node's own; all else replaces them.
pub fn lay_over(node: &mut Schema, mut more: Schema) {
    node.all_of.append(&mut more.all_of);
    let beside = Schema { origin: more.origin, ..Schema::default() };
    match more.any_of {
        any_of if any_of.is_empty() => {}
        any_of if node.any_of.is_empty() => node.any_of = any_of,
        any_of => node.all_of.push(Schema { any_of, ..beside.clone() }),
    }
    match more.one_of {
        one_of if one_of.is_empty() => {}
        one_of if node.one_of.is_empty() => node.one_of = one_of,
        one_of => node.all_of.push(Schema { one_of, ..beside.clone() }),
    }
    match more.not {
        None => {}
        not if node.not.is_none() => node.not = not,
        not => node.all_of.push(Schema { not, ..beside }),
    }
    more.required.retain(|name| !node.required.contains(name));
    node.required.append(&mut more.required);
    node.rules.append(&mut more.rules);
    node.properties.extend(more.properties);
    node.keyword_origins.append(&mut more.keyword_origins);
    if !more.list_keys.is_empty() {
        node.list_keys = more.list_keys;
    }
    macro_rules! replace {
        ($($keyword:ident)*; $($flag:ident)*) => {
            $(node.$keyword = more.$keyword.or(node.$keyword.take());)*
            $(node.$flag |= more.$flag;)*
        };
    }
    replace!(
        title description ty format default values example external_docs minimum maximum multiple_of min_length
        max_length pattern min_items max_items min_properties max_properties additional_properties items list_type
        map_type;
        nullable exclusive_minimum exclusive_maximum int_or_string preserve_unknown_fields embedded_resource
    );
}
