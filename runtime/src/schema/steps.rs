//! Applies the markers of one field or type to its schema.

use std::borrow::Cow;

use crdsmith_markers::{AppliesTo, FieldPath, PERCENT_PATTERN};
use schemars::transform::{Transform, transform_subschemas};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::inlining::{self, RenameTable, SchemaFn};
use super::narrow::{self, VariantFilter};
use super::{Node, keywords, lookup, rules, unions};

/// Marks a property that its parent must list in `required`. The parent removes it.
pub(super) const REQUIRED_FLAG: &str = "x-crdsmith-required";

/// The markers of one field or type.
pub struct Markers {
    /// Names the field or type in a message.
    pub subject: &'static str,
    pub markers: Vec<Marker>,
    /// Builds the value's schema again, for markers that need to see inside the value.
    pub rebuild: Option<SchemaFn>,
}

/// One marker, with its expressions evaluated.
pub struct Marker {
    pub name: &'static str,
    pub applies_to: Option<AppliesTo>,
    pub step: Step,
}

/// What a marker does to a schema.
pub enum Step {
    /// Only the generator acts on the marker.
    GeneratorOnly,
    /// Combines a keyword with the value that the schema has for it.
    Keyword(&'static str, Value),
    /// Replaces keywords. Rules, `allOf` and `required` are appended to.
    Keywords(Value),
    Values(Vec<Value>),
    Default(Value),
    Nullable(bool),
    NoDescriptions,
    IntOrPercent,
    Immutable,
    EmbeddedResource,
    Rule {
        rule: Value,
        optional_old_self: bool,
    },
    Each(Vec<Marker>),
    At(&'static str, Vec<Marker>),
    Required,
    ListKeys {
        keys: &'static [&'static str],
        renames: RenameTable,
    },
    OneOf {
        members: &'static [&'static str],
        at_least_one: bool,
        at_most_one: bool,
    },
    Variants(VariantFilter),
}

/// Why a marker cannot be applied.
struct Misfit {
    marker: &'static str,
    reason: String,
}

impl Transform for Markers {
    fn transform(&mut self, schema: &mut Schema) {
        let node = schema.ensure_object();
        let applied = match self.rebuild.filter(|_| !inlining::is_active()) {
            Some(rebuild) => self.apply_or_inline(node, rebuild),
            None => apply(&self.markers, node),
        };
        // `JsonSchema` cannot return an error, and a CRD without the marker would accept what it should refuse.
        if let Err(Misfit { marker, reason }) = applied {
            panic!("cannot apply the marker `{marker}` on {}: {reason}", self.subject);
        }
    }
}

impl Markers {
    fn apply_or_inline(&self, node: &mut Node, rebuild: SchemaFn) -> Result<(), Misfit> {
        let unmarked = node.clone();
        apply(&self.markers, node).or_else(|_| {
            *node = unmarked;
            inlining::with_inlined(node, rebuild, |node| apply(&self.markers, node))
        })
    }
}

fn apply(markers: &[Marker], node: &mut Node) -> Result<(), Misfit> {
    for marker in markers {
        marker.apply(node)?;
    }
    keywords::simplify_optional_string(node);
    Ok(())
}

impl Marker {
    fn apply(&self, nullable_node: &mut Node) -> Result<(), Misfit> {
        let misfit = |reason| Misfit { marker: self.name, reason };
        let node = keywords::without_null(nullable_node);
        if let Some(applies_to) = self.applies_to {
            lookup::check_type(node, self.name, applies_to).map_err(misfit)?;
        }
        match &self.step {
            Step::GeneratorOnly => {}
            Step::Nullable(nullable) => keywords::set_nullable(nullable_node, *nullable),
            Step::Default(default) => drop(nullable_node.insert("default".into(), default.clone())),
            Step::Required => drop(nullable_node.insert(REQUIRED_FLAG.into(), true.into())),
            Step::NoDescriptions => strip_descriptions_below(nullable_node),
            Step::Keyword(keyword, value) => keywords::combine(node, keyword, value.clone()),
            Step::Keywords(keywords) => keywords::merge_written(node, keywords.clone()),
            Step::Values(values) => narrow::to_values(node, values).map_err(misfit)?,
            Step::Variants(filter) => filter.apply(node, self.name).map_err(misfit)?,
            Step::IntOrPercent => {
                keywords::combine(node, "minimum", json!(0));
                keywords::combine(node, "maximum", json!(i32::MAX));
                keywords::combine(node, "pattern", json!(PERCENT_PATTERN));
            }
            Step::EmbeddedResource => {
                // The server refuses `additionalProperties` here, and an object that has no way to keep its fields.
                if node.get("additionalProperties") == Some(&Value::Bool(true)) {
                    node.remove("additionalProperties");
                }
                if !node.contains_key("properties") {
                    node.entry("type").or_insert("object".into());
                    node.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
                }
                node.insert("x-kubernetes-embedded-resource".into(), true.into());
            }
            Step::Immutable => rules::add(node, rules::immutable()),
            Step::Rule { rule, optional_old_self } => {
                let mut rule = rule.clone();
                if *optional_old_self {
                    rule["optionalOldSelf"] = json!(true);
                }
                rules::add(node, rule);
            }
            Step::Each(markers) => {
                for element in lookup::elements(node).map_err(misfit)? {
                    apply(markers, element)?;
                }
            }
            Step::At(path, markers) => {
                let path = FieldPath::parse(path);
                let no_such_field = |reason| misfit(format!("there is no `{path}`: {reason}"));
                for field in lookup::at(node, &path).map_err(no_such_field)? {
                    apply(markers, field)?;
                }
            }
            Step::ListKeys { keys, renames } => set_list_keys(node, keys, renames).map_err(misfit)?,
            Step::OneOf { members, at_least_one, at_most_one } => {
                unions::require_count(node, members, *at_least_one, *at_most_one);
            }
        }
        Ok(())
    }
}

impl Step {
    /// Captures the keywords that one of kube's functions writes into the only property of a schema.
    pub fn from_kube(write: fn(&mut Schema) -> serde_json::Result<()>) -> Self {
        let mut parent = json_schema!({"properties": {"only": {}}});
        write(&mut parent).expect("kube's rules and strategies are JSON");
        Self::Keywords(parent.as_value()["properties"]["only"].clone())
    }
}

fn set_list_keys(list: &mut Node, keys: &[&str], renames: RenameTable) -> Result<(), String> {
    let renamed = |key: &&str| renames.iter().find(|(rust, _)| rust == key).map_or(*key, |(_, wire)| wire).to_owned();
    let mut keys: Vec<_> = keys.iter().map(renamed).collect();
    for item in lookup::elements(list)? {
        let item = keywords::without_null(item);
        // The item is of a recursive type, so its fields cannot be seen.
        if keywords::is_reference(item) && inlining::is_active() {
            continue;
        }
        for key in &mut keys {
            *key = lookup::wire_name(item, key)?;
            require_key(item, key);
        }
    }
    keywords::merge(list, json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys}));
    Ok(())
}

/// The server refuses a list key that can be absent or null, and most fields of core types are optional.
fn require_key(item: &mut Node, key: &str) {
    let Some(Value::Object(property)) = item.get_mut("properties").and_then(|properties| properties.get_mut(key))
    else {
        return;
    };
    keywords::remove_null(property);
    if !property.contains_key("default") {
        keywords::merge(item, json!({"required": [key]}));
    }
}

fn strip_descriptions_below(node: &mut Node) {
    fn strip(schema: &mut Schema) {
        schema.remove("description");
        transform_subschemas(&mut strip, schema);
    }
    keywords::as_schema(node, |schema| transform_subschemas(&mut strip, schema));
}

/// Replaces a type whose schema is given by a marker.
pub struct Blank;

impl JsonSchema for Blank {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Blank".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({})
    }
}
