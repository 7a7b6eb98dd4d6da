//! Each named type once, with its attributes, its Go package and its Go name.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::Value;

use super::{layout, names, prepare};
use crate::model::{Api, Case, Demand, Kind, Object, ObjectId, Property, Resource, Shape, Type, Union};

/// Holds the keys that an object keeps although it does not declare them.
const REST: &str = "additional_properties";

pub struct Catalog {
    pub api: Api,
    pub models: IndexMap<ObjectId, Model>,
}

pub struct Model {
    /// Unique in its package.
    pub name: String,
    /// Its folder, such as `apis/policy_v1`.
    pub package: String,
    pub attributes: Vec<Attribute>,
    /// With attribute names in place of wire names.
    pub unions: Vec<Demand>,
}

pub struct Attribute {
    pub name: String,
    pub mode: Mode,
    /// It is [`REST`], and its property is made up.
    pub is_rest: bool,
    pub property: Property,
}

/// As `tfconv.Mode`.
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
            let by_wire = attributes.iter().map(|it| (it.property.name.as_str(), it.name.as_str())).collect();
            let unions = api[id].unions.iter().filter_map(|union| renamed(&union.demand, &by_wire)).collect();
            let (name, package) = (names.remove(&id).unwrap_or_default(), packages.remove(&id).unwrap_or_default());
            (id, Model { name, package, attributes, unions })
        };
        Self { models: objects.iter().map(model).collect(), api }
    }

    pub fn root(&self, kind: &Kind) -> &Model {
        &self.models[&root_of(kind)]
    }

    /// The objects below the roots of `kinds` that a configuration can set: all but those that only a status has.
    pub fn configurable<'a>(&self, kinds: impl IntoIterator<Item = &'a Kind>) -> Vec<ObjectId> {
        let attributes = kinds.into_iter().flat_map(|kind| &self.root(kind).attributes);
        self.api.reachable(attributes.filter(|it| it.mode != Mode::ReadOnly).filter_map(|it| it.property.ty.object()))
    }

    /// What is said of an attribute, or else of its type.
    pub fn docs<'a>(&'a self, property: &'a Property) -> &'a str {
        let of_object = match property.ty.shape {
            Shape::Object(id) => self.api[id].docs.as_str(),
            _ => "",
        };
        [&property.docs, &property.ty.docs, of_object].into_iter().find(|docs| !docs.is_empty()).unwrap_or_default()
    }
}

impl Attribute {
    /// A computed attribute leaves even its default to the server.
    pub fn default(&self) -> Option<&Value> {
        self.property.default.as_ref().filter(|_| matches!(self.mode, Mode::Optional | Mode::Gated))
    }
}

pub fn root_of(kind: &Kind) -> ObjectId {
    kind.root.object().expect("every kind was given a root object")
}

/// The objects that keep undeclared keys at some place of use.
fn keeping_unknown_fields(api: &Api, objects: &[ObjectId]) -> HashSet<ObjectId> {
    let fields = objects.iter().flat_map(|&id| &api[id].properties).map(|property| &property.ty);
    let uses = fields.chain(api.kinds.iter().map(|kind| &kind.root)).map(Type::innermost);
    uses.filter(|ty| ty.constraints.preserve_unknown_fields).filter_map(Type::object).collect()
}

/// `kind` is the one whose root the object is.
fn attributes(object: &Object, kind: Option<&Resource>, is_open: bool) -> Vec<Attribute> {
    let declared = object.properties.iter().filter_map(|property| {
        let name = names::attribute_name(property)?;
        Some(Attribute { name, mode: mode(property, kind), is_rest: false, property: property.clone() })
    });
    let rest = is_open.then(|| {
        let mut property = Property::new(REST, Type::new(Shape::AnyObject, object.origin));
        property.docs = "Further keys of the object, by their wire names.".to_owned();
        property.terraform.sensitive = kind.is_some_and(|resource| resource.terraform.sensitive);
        Attribute { name: REST.to_owned(), mode: Mode::Optional, is_rest: true, property }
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

/// `None` if a member has no attribute, which leaves the demand to the server.
fn renamed(demand: &Demand, by_wire: &HashMap<&str, &str>) -> Option<Demand> {
    let name = |wire: &String| by_wire.get(wire.as_str()).map(|&name| name.to_owned());
    let all = |wires: &[String]| wires.iter().map(name).collect::<Option<Vec<_>>>();
    let case = |case: &Case| {
        let union = |union: &Union| Some(Union { demand: renamed(&union.demand, by_wire)?, ..union.clone() });
        let (required, forbidden) = (all(&case.required)?, all(&case.forbidden)?);
        let unions = case.unions.iter().filter_map(union).collect();
        Some(Case { required, forbidden, unions, inside: Vec::new(), ..case.clone() })
    };
    let all_cases = |cases: &[Case]| cases.iter().map(case).collect::<Option<Vec<_>>>();
    Some(match demand {
        Demand::Count { count, members } => Demand::Count { count: *count, members: all(members)? },
        Demand::Tagged { tag, cases } => Demand::Tagged { tag: name(tag)?, cases: all_cases(cases)? },
        Demand::Untagged { cases } => Demand::Untagged { cases: all_cases(cases)? },
    })
}
