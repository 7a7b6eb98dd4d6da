//! What markers say about how the lists and maps in a value are compared and merged.

use std::collections::BTreeMap;

use crdsmith_schemas::{ListType, MapType, Schema};

use crate::model::declared::{Description, Markers, Shape, Type};

/// A tree without empty branches, so that two which say the same are equal.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Topology {
    pub list_type: Option<ListType>,
    /// Rust or wire names.
    pub list_keys: Vec<String>,
    pub map_type: Option<MapType>,
    each: Option<Box<Topology>>,
    /// By wire name.
    at: BTreeMap<String, Topology>,
}

impl Topology {
    pub fn of_markers(markers: &Markers) -> Self {
        let constraints = &markers.constraints;
        let keys = markers.list_keys.iter().map(|key| &key.text).chain(&constraints.list_keys);
        let mut topology = Self::new(constraints.list_type, keys.cloned().collect(), constraints.map_type);
        topology.add_each(markers.each.as_deref().map(Self::of_markers));
        for (path, markers) in &markers.at {
            topology = topology.under(&path.text.rsplit('.').fold(Self::of_markers(markers), Self::inside));
        }
        constraints.junctors.iter().fold(topology, |topology, keywords| topology.under(&Self::of_schema(keywords)))
    }

    /// What a hand-written schema says.
    pub fn of_type(ty: &Type) -> Self {
        match &ty.shape {
            Shape::Described(described) => match &described.wire {
                Description::Schema { schema, .. } => Self::of_schema(schema),
                Description::Like(_) => Self::default(),
            },
            _ => Self::default(),
        }
    }

    fn of_schema(schema: &Schema) -> Self {
        let mut topology = Self::new(schema.list_type, schema.list_keys.clone(), schema.map_type);
        topology.add_each(schema.items.as_deref().or(schema.map_values()).map(Self::of_schema));
        schema.properties.iter().for_each(|(name, property)| topology.add_at(name, Self::of_schema(property)));
        topology
    }

    fn new(list_type: Option<ListType>, mut list_keys: Vec<String>, map_type: Option<MapType>) -> Self {
        list_keys.dedup();
        let list_type = list_type.or((!list_keys.is_empty()).then_some(ListType::Map));
        Self { list_type, list_keys, map_type, ..Self::default() }
    }

    /// The parent that has `self` at one step of a path: `name`, or `name[*]` for its items.
    fn inside(self, step: &str) -> Self {
        let mut parent = Self::default();
        if let Some(list) = step.strip_suffix("[*]").or(step.strip_suffix("[]")) {
            parent.add_each(Some(self));
            return parent.inside(list);
        }
        parent.add_at(step, self);
        parent
    }

    fn add_each(&mut self, each: Option<Self>) {
        if let Some(each) = each.filter(|each| *each != Self::default()) {
            self.each = Some(Box::new(self.each.take().unwrap_or_default().under(&each)));
        }
    }

    fn add_at(&mut self, name: &str, inner: Self) {
        if inner != Self::default() {
            let merged = self.at.remove(name).unwrap_or_default().under(&inner);
            self.at.insert(name.to_owned(), merged);
        }
    }

    /// Both, with `outer` winning where they disagree.
    #[must_use]
    pub fn under(mut self, outer: &Self) -> Self {
        if outer.list_type.is_some() {
            self.list_type = outer.list_type;
        }
        if !outer.list_keys.is_empty() {
            self.list_keys.clone_from(&outer.list_keys);
        }
        self.map_type = outer.map_type.or(self.map_type);
        self.add_each(outer.each.as_deref().cloned());
        outer.at.iter().for_each(|(name, inner)| self.add_at(name, inner.clone()));
        self
    }

    /// For the items of a list or the values of a map, which a path goes through without naming them.
    pub fn element(&self) -> Self {
        self.properties().under(self.each.as_deref().unwrap_or(&Self::default()))
    }

    /// Only what is said of properties.
    pub fn properties(&self) -> Self {
        Self { at: self.at.clone(), ..Self::default() }
    }

    pub fn property(&self, name: &str) -> Self {
        self.at.get(name).cloned().unwrap_or_default()
    }

    pub fn is_atomic(&self) -> bool {
        self.map_type == Some(MapType::Atomic)
    }
}
