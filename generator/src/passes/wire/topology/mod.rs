//! Finds the list and map types of the declared types, by walking each Rust type beside its wire type.
//!
//! No marker is read here. Where the wire type describes a value, it decides. Where it does not, as under
//! `schemaless`, the value's own Rust type is converted and decides.

mod nodes;

use std::collections::HashMap;

use crdsmith_schemas::ListType;

use super::converter::Converter;
use crate::diagnostics::{Diagnostics, Failed};
use crate::model::declared::{
    Body, Declarations, FieldId, ItemId, ItemTopology, ListKey, Shape, Topologies, Topology, Type, VariationId, Wire,
};
use nodes::{Children, WireNode, WireNodes};

pub(super) fn resolve(
    declarations: &Declarations,
    converter: Converter<'_, '_>,
    diagnostics: &Diagnostics,
) -> Topologies {
    let mut resolver = TopologyResolver {
        declarations,
        converter,
        nodes: WireNodes::default(),
        item_nodes: HashMap::new(),
        field_nodes: HashMap::new(),
        variations: Vec::new(),
        by_node: HashMap::new(),
        by_content: HashMap::new(),
    };
    let mut items = Vec::new();
    for id in declarations.ids() {
        let node = resolver.item_node(id);
        items.push(resolver.item(id, &node));
        if let Some(error) = resolver.converter.take_budget_error(id) {
            diagnostics
                .push(error.help("generated Rust needs the types under `schemaless` too: or leave out that output"));
        }
    }
    Topologies { items, variations: resolver.variations }
}

struct TopologyResolver<'a, 'c, 'd> {
    declarations: &'a Declarations,
    converter: Converter<'c, 'd>,
    nodes: WireNodes,
    item_nodes: HashMap<ItemId, WireNode>,
    field_nodes: HashMap<FieldId, WireNode>,
    variations: Vec<ItemTopology>,
    /// The variation of an item for each node that describes it; `None` if it changes nothing.
    by_node: HashMap<(ItemId, WireNode), Option<VariationId>>,
    by_content: HashMap<(ItemId, ItemTopology), VariationId>,
}

impl TopologyResolver<'_, '_, '_> {
    /// Returns the node of an item where nothing changes it.
    fn item_node(&mut self, id: ItemId) -> WireNode {
        if !self.item_nodes.contains_key(&id) {
            let ty = self.converter.item(id, self.declarations[id].origin);
            let node = self.node_of(ty);
            self.item_nodes.insert(id, node);
        }
        self.item_nodes[&id].clone()
    }

    /// Returns the node of a field by itself, without the object around it.
    fn field_node(&mut self, id: FieldId) -> WireNode {
        if !self.field_nodes.contains_key(&id) {
            let ty = self.converter.field_type(id, "");
            let node = self.node_of(ty);
            self.field_nodes.insert(id, node);
        }
        self.field_nodes[&id].clone()
    }

    fn node_of(&mut self, ty: Result<crate::model::Type, Failed>) -> WireNode {
        ty.map(|ty| self.nodes.of_type(self.converter.objects().api(), &ty)).unwrap_or_default()
    }

    /// Resolves an item that `node` describes.
    fn item(&mut self, id: ItemId, node: &WireNode) -> ItemTopology {
        let item = &self.declarations[id];
        // The stand-in of `from` or `into` says nothing of the item's own fields.
        let node = if item.has_serde_stand_in() { &WireNode::default() } else { node };
        let fields = match &item.body {
            Body::Struct(_) => vec![self.fields(id, 0, node, false)],
            Body::Enum { tagging, variants } => {
                let variants =
                    variants.iter().enumerate().map(|(index, variant)| match variant.payload_property(tagging) {
                        Some(name) => self.fields(id, index, &self.property(node, name), false),
                        None => self.fields(id, index, node, true),
                    });
                variants.collect()
            }
        };
        ItemTopology { is_atomic: node.is_atomic(), fields }
    }

    /// Resolves the fields of a struct or a variant. If `is_merged`, `parent` also holds the other variants.
    fn fields(&mut self, item: ItemId, variant: usize, parent: &WireNode, is_merged: bool) -> Vec<Topology> {
        let declarations = self.declarations;
        let transparent = declarations[item].body_at(variant).transparent_field();
        let fields = declarations.fields_of(item, variant).map(|(id, field)| {
            let is_transparent = transparent == Some(id.index);
            let mut node = match &field.wire {
                Wire::Skipped => return Topology::default(),
                _ if is_transparent && !is_merged => parent.clone(),
                _ if is_transparent => self.part_of(parent, id),
                Wire::Flattened => self.part_of(parent, id),
                Wire::Named(name) => self.property(parent, name),
                Wire::Envelope => WireNode::default(),
            };
            if node.children == Children::Undescribed {
                node = node.laid_over(self.field_node(id));
            }
            self.value(&field.ty, &node)
        });
        fields.collect()
    }

    fn property(&self, parent: &WireNode, name: &str) -> WireNode {
        self.nodes.property(parent, name).cloned().unwrap_or_default()
    }

    /// Returns what `parent` says of a field whose value is merged into it.
    fn part_of(&mut self, parent: &WireNode, field: FieldId) -> WireNode {
        let own = self.field_node(field);
        match (&own.children, &parent.children) {
            (Children::Properties(part), Children::Properties(whole)) => {
                let (part, whole) = (self.nodes.properties(*part), self.nodes.properties(*whole));
                let shared = part.iter().map(|(name, node)| (name.clone(), whole.get(name).unwrap_or(node).clone()));
                let children = Children::Properties(self.nodes.add_properties(shared.collect()));
                WireNode { children, ..WireNode::default() }
            }
            // The variants of an untagged enum can all be one type of list or map.
            (Children::Items(_), Children::Items(_)) | (Children::Values(_), Children::Values(_)) => parent.clone(),
            (_, Children::Properties(_)) => WireNode { map_type: None, ..own },
            _ => own,
        }
    }

    /// Resolves a value of the Rust type `ty` that `node` describes.
    fn value(&mut self, ty: &Type, node: &WireNode) -> Topology {
        match ty.held() {
            Shape::Option(inner) | Shape::Pointer(_, inner) => self.value(inner, node),
            Shape::Sequence(_, item) => {
                let items = if let Children::Items(items) = &node.children { items } else { &WireNode::default() };
                let key =
                    |name: &String| ListKey { wire_name: name.clone(), default: self.property(items, name).default };
                let keys = node.list_keys.iter().filter(|_| node.list_type == Some(ListType::Map));
                Topology {
                    list_type: node.list_type,
                    list_keys: keys.map(key).collect(),
                    element: self.element(item, items),
                    ..Topology::default()
                }
            }
            Shape::Map { value, .. } => {
                let element = self.element(value, &self.values_of(node));
                Topology { is_atomic: node.is_atomic(), element, ..Topology::default() }
            }
            Shape::AnyValue | Shape::AnyObject => Topology { is_atomic: node.is_atomic(), ..Topology::default() },
            Shape::Item(id) => self.item_use(*id, node),
            Shape::Scalar(_) | Shape::Tuple(_) | Shape::Described(_) | Shape::Opaque => Topology::default(),
        }
    }

    fn element(&mut self, ty: &Type, node: &WireNode) -> Option<Box<Topology>> {
        Some(self.value(ty, node)).filter(|topology| *topology != Topology::default()).map(Box::new)
    }

    /// Returns the node of a map's values. A map whose keys are an enum has a property for each, and the Rust type can
    /// follow those only if they all agree.
    fn values_of(&self, map: &WireNode) -> WireNode {
        match &map.children {
            Children::Values(values) => WireNode::clone(values),
            Children::Properties(id) => {
                let mut values = self.nodes.properties(*id).values();
                values.next().filter(|first| values.all(|other| other == *first)).cloned().unwrap_or_default()
            }
            Children::Undescribed | Children::Scalar | Children::Items(_) => WireNode::default(),
        }
    }

    fn item_use(&mut self, id: ItemId, node: &WireNode) -> Topology {
        let own = self.item_node(id);
        let mut node = match node.children {
            Children::Undescribed | Children::Scalar => node.laid_over(own.clone()),
            Children::Items(_) | Children::Values(_) | Children::Properties(_) => node.clone(),
        };
        // The runtime can make any use atomic, so only the opposite needs a variation.
        let is_atomic = node.is_atomic() && !own.is_atomic();
        if node.is_atomic() || !own.is_atomic() {
            node.map_type = own.map_type;
        }
        let is_unchanged = node == own || self.declarations[id].has_serde_stand_in();
        let variation = if is_unchanged { None } else { self.variation(id, node, &own) };
        Topology { is_atomic, variation, ..Topology::default() }
    }

    fn variation(&mut self, id: ItemId, node: WireNode, own: &WireNode) -> Option<VariationId> {
        let key = (id, node);
        if let Some(known) = self.by_node.get(&key) {
            return *known;
        }
        // The id is taken first, since a recursive type can lead back here.
        let reserved = VariationId(self.variations.len());
        self.variations.push(ItemTopology::default());
        self.by_node.insert(key.clone(), Some(reserved));
        let topology = self.item(id, &key.1);
        self.variations[reserved.0] = topology.clone();
        let variation =
            (topology != self.item(id, own)).then(|| *self.by_content.entry((id, topology)).or_insert(reserved));
        self.by_node.insert(key, variation);
        variation
    }
}
