//! The nodes of a schema, as the checks see them.

use std::fmt::Display;

use crate::budget::Budget;
use crate::object_meta::RESOURCE_FIELDS;
use crate::path::child;
use crate::release::Server;
use crate::{Finding, Keyword, Schema, SchemaStep, Severity};

/// A schema node outside all junctors, with its position in the schema.
pub struct SchemaNode<'a> {
    pub schema: &'a Schema,
    /// The field path, such as `spec.members[*].name`.
    pub path: String,
    pub is_root: bool,
    /// The node is below `additionalProperties`, where the server checks no default.
    pub in_map: bool,
    pub meta: Option<ResourceFieldPath<'a>>,
    pub server: &'a Server,
    /// The budget of the whole CRD.
    pub budget: &'a Budget,
}

/// The position of a node inside `apiVersion`, `kind` or `metadata` of a resource.
#[derive(Clone)]
pub struct ResourceFieldPath<'a> {
    pub is_of_root: bool,
    /// The path from the resource. `None` is a list item or a map value.
    pub steps: Vec<Option<&'a str>>,
    pub in_map: bool,
}

impl<'a> SchemaNode<'a> {
    /// Lists every node of a schema, parents first.
    pub fn all(root: &'a Schema, server: &'a Server, budget: &'a Budget) -> Vec<Self> {
        let mut nodes = Vec::new();
        Self { schema: root, path: String::new(), is_root: true, in_map: false, meta: None, server, budget }
            .collect(&mut nodes);
        nodes
    }

    fn collect(self, nodes: &mut Vec<Self>) {
        let children: Vec<_> = self.schema.children_with_steps().map(|(step, child)| self.below(step, child)).collect();
        nodes.push(self);
        for child in children {
            child.collect(nodes);
        }
    }

    fn below(&self, step: SchemaStep<'a>, schema: &'a Schema) -> Self {
        let name = if let SchemaStep::Property(name) = step { Some(name) } else { None };
        let is_map_value = step == SchemaStep::Values;
        let starts_meta = self.is_resource() && name.is_some_and(|name| RESOURCE_FIELDS.contains(&name));
        let mut meta = self.meta.clone().or(starts_meta.then(|| ResourceFieldPath {
            is_of_root: self.is_root,
            steps: Vec::new(),
            in_map: false,
        }));
        if let Some(meta) = &mut meta {
            meta.steps.push(name);
            meta.in_map |= is_map_value;
        }
        let path = child(&self.path, name.unwrap_or("[*]"));
        Self { schema, path, is_root: false, in_map: self.in_map || is_map_value, meta, ..*self }
    }

    /// Returns whether the node has `apiVersion`, `kind` and `metadata`.
    pub fn is_resource(&self) -> bool {
        self.is_root || self.schema.embedded_resource
    }

    /// Returns the node's name for a message.
    pub fn name(&self) -> String {
        if self.is_root { "the root".to_owned() } else { format!("`{}`", self.path) }
    }

    /// Makes an error at `keyword`, or else at the node. In the message, `predicate` follows the node's name.
    pub fn error(&self, name: &'static str, keyword: impl Into<Option<Keyword>>, predicate: impl Display) -> Finding {
        let origin = keyword.into().map_or(self.schema.origin, |keyword| self.schema.keyword_origin(keyword));
        Finding::error(name, origin, format!("{} {predicate}", self.name())).at(&self.path)
    }

    pub fn warning(&self, name: &'static str, keyword: impl Into<Option<Keyword>>, predicate: impl Display) -> Finding {
        Finding { severity: Severity::Warning, ..self.error(name, keyword, predicate) }
    }
}
