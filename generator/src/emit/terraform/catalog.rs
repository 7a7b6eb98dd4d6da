//! The catalog of named types, each with its attributes, its Go package and its Go name.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::Value;

use super::prepare::{self, root_of};
use super::{layout, names};
use crate::model::{Api, Case, Kind, Object, ObjectId, Property, Resource, Shape, Type, Union, UnionKind};

/// The attribute that holds the unknown fields of an object that preserves them.
const ADDITIONAL_PROPERTIES: &str = "additional_properties";

pub struct Catalog {
    pub api: Api,
    pub models: IndexMap<ObjectId, GoModel>,
}

/// The Go struct and descriptor of one object.
pub struct GoModel {
    /// The Go name, which is unique in its package.
    pub name: String,
    /// The package's folder, such as `apis/policy_v1`.
    pub package: String,
    pub attributes: Vec<Attribute>,
    /// The object's unions, with attribute names in place of wire names.
    pub unions: Vec<UnionKind>,
}

pub struct Attribute {
    pub name: String,
    pub mode: Mode,
    /// Whether this is the [`ADDITIONAL_PROPERTIES`] attribute, whose property is not in the schema.
    pub is_rest: bool,
    pub property: Property,
}

/// Who sets an attribute. The variants have the names of the `tfconv.Mode` constants.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Mode {
    Optional,
    Required,
    Gated,
    Computed,
    ReadOnly,
}

impl Catalog {
    pub fn new(api: Api) -> Self {
        let objects = api.reachable(prepare::roots(&api));
        let mut packages = layout::packages(&api, &objects);
        let mut names = layout::type_names(&api, &objects, &packages);
        let open = keeping_unknown_fields(&api, &objects);
        let kinds: HashMap<_, _> = api.kinds.iter().map(|kind| (root_of(kind), &kind.resource)).collect();
        let model = |&id: &ObjectId| {
            let attributes = attributes(&api[id], kinds.get(&id).copied(), open.contains(&id));
            let by_wire = attributes.iter().map(|attribute| (&*attribute.property.name, &*attribute.name)).collect();
            let unions =
                api[id].unions.iter().filter_map(|union| with_attribute_names(&union.demand, &by_wire)).collect();
            let (name, package) = (names.remove(&id).unwrap_or_default(), packages.remove(&id).unwrap_or_default());
            (id, GoModel { name, package, attributes, unions })
        };
        Self { models: objects.iter().map(model).collect(), api }
    }

    pub fn root(&self, kind: &Kind) -> &GoModel {
        &self.models[&root_of(kind)]
    }

    /// Lists the objects below `kinds` that a configuration can set: all except those that only a status uses.
    pub fn configurable<'a>(&self, kinds: impl IntoIterator<Item = &'a Kind>) -> Vec<ObjectId> {
        let attributes = kinds.into_iter().flat_map(|kind| &self.root(kind).attributes);
        let writable = attributes.filter(|attribute| attribute.mode != Mode::ReadOnly);
        self.api.reachable(writable.filter_map(|attribute| attribute.property.ty.object()))
    }

    /// Returns the description of a property, or else of its type.
    pub fn docs<'a>(&'a self, property: &'a Property) -> &'a str {
        let of_object = match property.ty.shape {
            Shape::Object(id) => self.api[id].docs.as_str(),
            _ => "",
        };
        [&property.docs, &property.ty.docs, of_object].into_iter().find(|docs| !docs.is_empty()).unwrap_or_default()
    }
}

impl Attribute {
    /// Returns the default that the provider applies. A computed attribute leaves its default to the server.
    pub fn default(&self) -> Option<&Value> {
        self.property.default.as_ref().filter(|_| matches!(self.mode, Mode::Optional | Mode::Gated))
    }
}

/// Finds the objects that preserve unknown fields in at least one of their uses.
fn keeping_unknown_fields(api: &Api, objects: &[ObjectId]) -> HashSet<ObjectId> {
    let fields = objects.iter().flat_map(|&id| &api[id].properties).map(|property| &property.ty);
    let uses = fields.chain(api.kinds.iter().map(|kind| &kind.root)).map(Type::innermost);
    uses.filter(|ty| ty.constraints.preserve_unknown_fields).filter_map(Type::object).collect()
}

/// Lists an object's attributes. `kind` is set if the object is the root of a kind.
fn attributes(object: &Object, kind: Option<&Resource>, is_open: bool) -> Vec<Attribute> {
    let declared = object.properties.iter().filter_map(|property| {
        let name = names::attribute_name(property)?;
        Some(Attribute { name, mode: mode(property, kind), is_rest: false, property: property.clone() })
    });
    let rest = is_open.then(|| {
        let mut property = Property::new(ADDITIONAL_PROPERTIES, Type::new(Shape::AnyObject, object.origin));
        property.docs = "Further keys of the object, by their wire names.".to_owned();
        property.terraform.sensitive = kind.is_some_and(|resource| resource.terraform.sensitive);
        Attribute { name: ADDITIONAL_PROPERTIES.to_owned(), mode: Mode::Optional, is_rest: true, property }
    });
    declared.chain(rest).collect()
}

fn mode(property: &Property, kind: Option<&Resource>) -> Mode {
    let required = property.required && property.default.is_none();
    // Without the subresource, whoever creates the object must write a required status.
    let is_status = |resource: &Resource| resource.subresources.status.is_some() || !required;
    match property {
        _ if property.name == "status" && kind.is_some_and(is_status) => Mode::ReadOnly,
        _ if property.terraform.computed => Mode::Computed,
        _ if property.gate.is_some() => Mode::Gated,
        _ if required => Mode::Required,
        _ => Mode::Optional,
    }
}

/// Replaces a union's wire names. Returns `None` if a member has no attribute; then only the server checks the union.
fn with_attribute_names(union_kind: &UnionKind, by_wire: &HashMap<&str, &str>) -> Option<UnionKind> {
    let name = |wire: &String| by_wire.get(wire.as_str()).map(|&name| name.to_owned());
    let all = |wires: &[String]| wires.iter().map(name).collect::<Option<Vec<_>>>();
    let case = |case: &Case| {
        let union =
            |union: &Union| Some(Union { demand: with_attribute_names(&union.demand, by_wire)?, ..union.clone() });
        let (required, forbidden) = (all(&case.required)?, all(&case.forbidden)?);
        let unions = case.unions.iter().filter_map(union).collect();
        Some(Case { required, forbidden, unions, inside: Vec::new(), ..case.clone() })
    };
    let all_cases = |cases: &[Case]| cases.iter().map(case).collect::<Option<Vec<_>>>();
    Some(match union_kind {
        UnionKind::Count { count, members } => UnionKind::Count { count: *count, members: all(members)? },
        UnionKind::Tagged { tag, cases } => UnionKind::Tagged { tag: name(tag)?, cases: all_cases(cases)? },
        UnionKind::Untagged { cases } => UnionKind::Untagged { cases: all_cases(cases)? },
    })
}
