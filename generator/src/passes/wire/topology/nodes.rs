//! Reduces wire types to their list and map types, so that two which agree on those are equal.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crdsmith_schemas::{JsonType, ListType, MapType, Schema};
use indexmap::IndexSet;
use serde_json::Value;

use crate::model::{Api, ObjectId, Shape, Type};

/// What the CRD says of one value.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(super) struct WireNode {
    pub list_type: Option<ListType>,
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,
    /// The default of a scalar property as text, in case it is a list's key.
    pub default: String,
    pub children: Children,
}

#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(super) enum Children {
    /// The schema does not describe what is inside the value, as under `schemaless`.
    #[default]
    Undescribed,
    Scalar,
    Items(Rc<WireNode>),
    Values(Rc<WireNode>),
    Properties(PropertiesId),
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) struct PropertiesId(usize);

impl WireNode {
    pub fn is_atomic(&self) -> bool {
        self.map_type == Some(MapType::Atomic)
    }

    /// Returns `base`, with the list and map type of this node where it has them.
    pub fn laid_over(&self, base: Self) -> Self {
        Self {
            list_type: self.list_type.or(base.list_type),
            list_keys: if self.list_keys.is_empty() { base.list_keys } else { self.list_keys.clone() },
            map_type: self.map_type.or(base.map_type),
            ..base
        }
    }
}

/// Stores each distinct set of properties once.
#[derive(Default)]
pub(super) struct WireNodes {
    properties: IndexSet<BTreeMap<String, WireNode>>,
    of_object: HashMap<ObjectId, PropertiesId>,
}

impl WireNodes {
    pub fn of_type(&mut self, api: &Api, ty: &Type) -> WireNode {
        let constraints = &ty.constraints;
        let node = WireNode {
            list_type: constraints.list_type.or((!constraints.list_keys.is_empty()).then_some(ListType::Map)),
            list_keys: constraints.list_keys.clone(),
            map_type: constraints.map_type,
            default: String::new(),
            children: match &ty.shape {
                Shape::Scalar(_) | Shape::Enum(_) => Children::Scalar,
                Shape::List(items) => Children::Items(self.of_type(api, items).into()),
                Shape::Map(values) => Children::Values(self.of_type(api, values).into()),
                Shape::Object(id) => Children::Properties(self.of_object(api, *id)),
                Shape::AnyValue | Shape::AnyObject => Children::Undescribed,
            },
        };
        constraints.junctors.iter().fold(node, |node, raw| self.with_raw_keywords(node, raw))
    }

    pub fn properties(&self, id: PropertiesId) -> &BTreeMap<String, WireNode> {
        &self.properties[id.0]
    }

    pub fn property(&self, parent: &WireNode, name: &str) -> Option<&WireNode> {
        let Children::Properties(id) = parent.children else { return None };
        self.properties(id).get(name)
    }

    pub fn add_properties(&mut self, properties: BTreeMap<String, WireNode>) -> PropertiesId {
        PropertiesId(self.properties.insert_full(properties).0)
    }

    fn of_object(&mut self, api: &Api, id: ObjectId) -> PropertiesId {
        if let Some(known) = self.of_object.get(&id) {
            return *known;
        }
        let properties = api[id].properties.iter().map(|property| {
            let default = key_text(property.default.as_ref());
            (property.name.clone(), WireNode { default, ..self.of_type(api, &property.ty) })
        });
        let properties = properties.collect();
        let added = self.add_properties(properties);
        *self.of_object.entry(id).or_insert(added)
    }

    /// Applies raw keywords as [`lay_over`](crate::model::lay_over) does: each replaces what the type says.
    fn with_raw_keywords(&mut self, node: WireNode, raw: &Schema) -> WireNode {
        let (list_type, list_keys, map_type) = (raw.list_type, raw.list_keys.clone(), raw.map_type);
        let mut node = WireNode { list_type, list_keys, map_type, ..WireNode::default() }.laid_over(node);
        if let Some(items) = &raw.items {
            node.children = Children::Items(self.of_schema(items).into());
        } else if let Some(values) = raw.map_values() {
            node.children = Children::Values(self.of_schema(values).into());
        } else if !raw.properties.is_empty() {
            let mut properties = match node.children {
                Children::Properties(id) => self.properties(id).clone(),
                _ => BTreeMap::new(),
            };
            properties.extend(raw.properties.iter().map(|(name, child)| (name.clone(), self.of_schema(child))));
            node.children = Children::Properties(self.add_properties(properties));
        }
        node
    }

    fn of_schema(&mut self, schema: &Schema) -> WireNode {
        let is_scalar = schema.ty.is_some_and(|ty| !matches!(ty, JsonType::Array | JsonType::Object));
        let children = if is_scalar { Children::Scalar } else { Children::Undescribed };
        let node = WireNode { default: key_text(schema.default.as_ref()), children, ..WireNode::default() };
        self.with_raw_keywords(node, schema)
    }
}

/// Spells a default as the runtime spells the value of a key. Only a scalar can be a key.
fn key_text(default: Option<&Value>) -> String {
    match default {
        Some(Value::String(text)) => text.clone(),
        Some(value @ (Value::Bool(_) | Value::Number(_))) => value.to_string(),
        Some(Value::Null | Value::Array(_) | Value::Object(_)) | None => String::new(),
    }
}
