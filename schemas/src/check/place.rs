use crate::budget::Budget;
use crate::object_meta::RESOURCE_FIELDS;
use crate::path::child;
use crate::{Finding, Schema, Severity};

/// A schema node outside all junctors, and where it stands.
pub struct Place<'a> {
    pub schema: &'a Schema,
    /// Such as `spec.members[*].name`.
    pub path: String,
    pub is_root: bool,
    /// Whether it is below `additionalProperties`, where the server checks no default.
    pub in_map: bool,
    pub meta: Option<Meta<'a>>,
    /// That of the whole CRD.
    pub budget: &'a Budget,
}

/// Says that a node is in `apiVersion`, `kind` or `metadata` of a resource.
#[derive(Clone)]
pub struct Meta<'a> {
    pub of_root: bool,
    /// The way from the resource; `None` stands for a list item or a map value.
    pub steps: Vec<Option<&'a str>>,
    pub in_map: bool,
}

impl<'a> Place<'a> {
    /// Every place of a schema, parents first.
    pub fn all(root: &'a Schema, budget: &'a Budget) -> Vec<Self> {
        let mut places = Vec::new();
        Self { schema: root, path: String::new(), is_root: true, in_map: false, meta: None, budget }
            .collect(&mut places);
        places
    }

    fn collect(self, places: &mut Vec<Self>) {
        let schema = self.schema;
        let fields = schema.properties.iter().map(|(name, field)| self.below(field, Some(name), false));
        let items = schema.items.as_deref().map(|items| self.below(items, None, false));
        let values = schema.map_values().map(|values| self.below(values, None, true));
        let children: Vec<_> = fields.chain(items).chain(values).collect();
        places.push(self);
        children.into_iter().for_each(|child| child.collect(places));
    }

    fn below(&self, schema: &'a Schema, name: Option<&'a str>, is_map_value: bool) -> Self {
        let starts_meta = self.is_resource() && name.is_some_and(|name| RESOURCE_FIELDS.contains(&name));
        let mut meta =
            self.meta.clone().or(starts_meta.then(|| Meta { of_root: self.is_root, steps: Vec::new(), in_map: false }));
        if let Some(meta) = &mut meta {
            meta.steps.push(name);
            meta.in_map |= is_map_value;
        }
        let path = child(&self.path, name.unwrap_or("[*]"));
        Self { schema, path, is_root: false, in_map: self.in_map || is_map_value, meta, budget: self.budget }
    }

    /// Whether the node has `apiVersion`, `kind` and `metadata`.
    pub fn is_resource(&self) -> bool {
        self.is_root || self.schema.embedded_resource
    }

    /// How a message names the node.
    pub fn name(&self) -> String {
        if self.is_root { "the root".to_owned() } else { format!("`{}`", self.path) }
    }

    /// An error that points at one keyword of the node. `predicate` follows the node's name.
    pub fn error(&self, name: &'static str, keyword: &str, predicate: impl std::fmt::Display) -> Finding {
        Finding::error(name, self.schema.origin_of(keyword), format!("{} {predicate}", self.name())).at(&self.path)
    }

    pub fn warning(&self, name: &'static str, keyword: &str, predicate: impl std::fmt::Display) -> Finding {
        Finding { severity: Severity::Warning, ..self.error(name, keyword, predicate) }
    }
}
