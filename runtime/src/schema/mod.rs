//! The run-time half of `#[derive(Api)]`: it puts markers into the schemas that schemars derives.
//!
//! kube rewrites these schemas once more before they reach a CRD, so each form here is one that survives that.

mod keywords;
mod leaf;
mod names;
mod unions;
mod variants;

use std::borrow::Cow;

pub use leaf::*;
use schemars::transform::{Transform, transform_subschemas};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
pub use variants::*;

type Node = Map<String, Value>;

pub struct Steps(pub Vec<Step>);

/// One marker, with its expressions evaluated. Names of fields are right but for case and dashes.
pub enum Step {
    Nothing,
    /// A keyword that combines with the one that is there.
    Keyword(&'static str, Value),
    /// Keywords that replace the ones that are there. Rules and `allOf` are added.
    Keywords(Value),
    Default(Value),
    Nullable(bool),
    NoDescriptions,
    IntOrPercent,
    Immutable,
    Rule {
        rule: Value,
        optional_old_self: bool,
    },
    Each(Vec<Step>),
    At(&'static str, Vec<Step>),
    Required(&'static str),
    ListKeys {
        keys: &'static [&'static str],
        renames: RenameTable,
    },
    OneOf {
        members: &'static [&'static str],
        at_least_one: bool,
        at_most_one: bool,
    },
    Variants {
        keep_listed: bool,
        names: &'static [&'static str],
        /// Where it cannot say, the names decide.
        is_listed: fn(&Value) -> Option<bool>,
    },
    /// Makes one object of the variants of a tagged or untagged enum.
    MergeVariants,
}

impl Transform for Steps {
    fn transform(&mut self, schema: &mut Schema) {
        apply(&self.0, schema.ensure_object());
    }
}

fn apply(steps: &[Step], node: &mut Node) {
    for step in steps {
        match step {
            Step::Nullable(nullable) => keywords::set_nullable(node, *nullable),
            Step::Default(default) => drop(node.insert("default".into(), default.clone())),
            Step::NoDescriptions => strip_descriptions_below(node),
            _ => step.apply(keywords::without_null(node)),
        }
    }
}

impl Step {
    /// The keywords that one of kube's functions writes into the only property of a schema.
    pub fn from_kube(write: fn(&mut Schema) -> serde_json::Result<()>) -> Self {
        let mut parent = json_schema!({"properties": {"only": {}}});
        write(&mut parent).expect("kube's rules and strategies are JSON");
        Self::Keywords(parent.as_value()["properties"]["only"].clone())
    }

    /// `node` describes the value where it is not null.
    fn apply(&self, node: &mut Node) {
        match self {
            Self::Nothing | Self::Nullable(_) | Self::Default(_) | Self::NoDescriptions => {}
            Self::Keyword(keyword, value) => keywords::combine(node, keyword, value.clone()),
            Self::Keywords(keywords) => keywords::lay_over(node, keywords.clone()),
            Self::IntOrPercent => {
                keywords::combine(node, "minimum", json!(0));
                keywords::combine(node, "maximum", json!(i32::MAX));
                keywords::combine(node, "pattern", json!("^(100|[1-9]?[0-9])%$"));
            }
            // The server puts no price on the size of values that are compared inside lists.
            Self::Immutable => {
                keywords::add_rule(node, json!({"rule": "[self] == [oldSelf]", "message": "is immutable"}))
            }
            Self::Rule { rule, optional_old_self } => {
                let mut rule = rule.clone();
                if *optional_old_self {
                    rule["optionalOldSelf"] = json!(true);
                }
                keywords::add_rule(node, rule);
            }
            Self::Each(steps) => keywords::element(node).into_iter().for_each(|element| apply(steps, element)),
            Self::At(path, steps) => names::descend(node, path).into_iter().for_each(|place| apply(steps, place)),
            Self::Required(name) => {
                let name = names::property(node, name);
                keywords::lay_over(node, json!({"required": [name]}));
            }
            Self::ListKeys { keys, renames } => {
                let keys = names::list_keys(node, keys, renames);
                keywords::lay_over(node, json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys}));
            }
            Self::OneOf { members, at_least_one, at_most_one } => {
                unions::demand_count(node, members, *at_least_one, *at_most_one);
            }
            Self::Variants { keep_listed, names, is_listed } => {
                let is_named = |wire: &str| names.iter().any(|name| names::alike(name, wire));
                let is_listed = |wire: &Value| is_listed(wire).unwrap_or_else(|| wire.as_str().is_some_and(is_named));
                unions::narrow(node, &|wire| is_listed(wire) == *keep_listed);
            }
            Self::MergeVariants => unions::merge_variants(node),
        }
    }
}

fn strip_descriptions_below(node: &mut Node) {
    fn strip(schema: &mut Schema) {
        schema.remove("description");
        transform_subschemas(&mut strip, schema);
    }
    let mut schema = Schema::from(std::mem::take(node));
    transform_subschemas(&mut strip, &mut schema);
    *node = std::mem::take(schema.ensure_object());
}

/// Stands in for a type whose schema a marker gives.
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
