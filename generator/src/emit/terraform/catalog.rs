//! Each named type once, with its attributes, its Go package and its Go name.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use serde_json::Value;

use super::{fit, go, names};
use crate::model::{Api, Case, Demand, Kind, Object, ObjectId, Property, Resource, Shape, Type, Union};
use crate::words::terraform_case;

const CORE_PACKAGE: &str = "k8stypes";
/// For the types of several API versions, or of none.
const SHARED_PACKAGE: &str = "apis/shared";

/// Holds the keys that an object keeps although it does not declare them.
pub const REST: &str = "additional_properties";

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
        let objects = api.reachable(fit::roots(&api));
        let mut packages = packages(&api, &objects);
        let uses = objects.iter().flat_map(|&id| &api[id].properties).map(|property| &property.ty);
        let uses = uses.chain(api.kinds.iter().map(|kind| &kind.root)).map(Type::innermost);
        let open: HashSet<_> =
            uses.filter(|ty| ty.constraints.preserve_unknown_fields).filter_map(Type::object).collect();
        let kinds: HashMap<_, _> = api.kinds.iter().map(|kind| (root_of(kind), &kind.resource)).collect();

        let mut names = go_names(&api, &objects, &packages, &kinds);
        let model = |&id: &ObjectId| {
            let attributes = attributes(&api[id], kinds.get(&id).copied(), open.contains(&id));
            let unions = api[id].unions.iter().filter_map(|union| renamed(&union.demand, &api[id])).collect();
            let (name, package) = (names.remove(&id).unwrap_or_default(), packages.remove(&id).unwrap_or_default());
            (id, Model { name, package, attributes, unions })
        };
        Self { models: objects.iter().map(model).collect(), api }
    }

    pub fn root(&self, kind: &Kind) -> &Model {
        &self.models[&root_of(kind)]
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

fn attributes(object: &Object, root_of: Option<&Resource>, is_open: bool) -> Vec<Attribute> {
    let declared = object.properties.iter().filter_map(|property| {
        let name = names::attribute_name(property)?;
        Some(Attribute { name, mode: mode(property, root_of), is_rest: false, property: property.clone() })
    });
    let rest = is_open.then(|| {
        let mut property = Property::new(REST, Type::new(Shape::AnyObject, object.origin));
        property.docs = "Further keys of the object, by their wire names.".to_owned();
        property.terraform.sensitive = root_of.is_some_and(|resource| resource.terraform.sensitive);
        Attribute { name: REST.to_owned(), mode: Mode::Optional, is_rest: true, property }
    });
    declared.chain(rest).collect()
}

fn mode(property: &Property, root_of: Option<&Resource>) -> Mode {
    let required = property.required && property.default.is_none();
    // Without the subresource, whoever creates the object must write a required status.
    let is_status = |resource: &Resource| resource.subresources.status.is_some() || !required;
    match property {
        _ if property.name == "status" && root_of.is_some_and(is_status) => Mode::ReadOnly,
        _ if property.terraform.computed => Mode::Computed,
        _ if property.gate.is_some() => Mode::Gated,
        _ if required => Mode::Required,
        _ => Mode::Optional,
    }
}

/// `None` if a member has no attribute, which leaves the demand to the server.
fn renamed(demand: &Demand, object: &Object) -> Option<Demand> {
    let name = |wire: &String| names::attribute_name(object.property(wire)?);
    let all = |wires: &[String]| wires.iter().map(name).collect::<Option<Vec<_>>>();
    let case = |case: &Case| {
        let union = |union: &Union| Some(Union { demand: renamed(&union.demand, object)?, ..union.clone() });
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

/// Whatever a shared or a core type holds is shared or core too, so no two packages import each other.
fn packages(api: &Api, objects: &[ObjectId]) -> HashMap<ObjectId, String> {
    let mut packages = HashMap::new();
    let of_kinds = api.kinds.iter().map(|kind| (root_of(kind), version_package(&kind.resource)));
    for (root, package) in of_kinds.chain(api.chosen.iter().map(|&id| (id, SHARED_PACKAGE.to_owned()))) {
        for id in api.reachable([root]) {
            let home = packages.entry(id).or_insert_with(|| package.clone());
            if *home != package {
                SHARED_PACKAGE.clone_into(home);
            }
        }
    }
    let core = api.reachable(objects.iter().copied().filter(|&id| api[id].core.is_some()));
    packages.extend(core.into_iter().map(|id| (id, CORE_PACKAGE.to_owned())));
    packages
}

fn version_package(resource: &Resource) -> String {
    let group = if resource.group.is_empty() { "core" } else { &resource.group };
    format!("apis/{}_{}", terraform_case(group), names::version_name(resource))
}

/// Of namesakes, a kind or else the least qualified type keeps the plain name.
fn go_names(
    api: &Api,
    objects: &[ObjectId],
    packages: &HashMap<ObjectId, String>,
    kinds: &HashMap<ObjectId, &Resource>,
) -> HashMap<ObjectId, String> {
    let mut objects = objects.to_vec();
    objects.sort_by_key(|id| (!kinds.contains_key(id), api[*id].qualifiers.len()));
    let mut taken = HashSet::new();
    let name = |id: ObjectId| {
        let Object { name, qualifiers, .. } = &api[id];
        let qualified = (0..=qualifiers.len()).map(|count| qualifiers[..count].concat().to_upper_camel_case() + name);
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let identifiers = |name: &String| [name.clone(), format!("{name}Model"), format!("Test{name}")];
        let is_free = |name: &String| identifiers(name).into_iter().all(|it| !taken.contains(&(&packages[&id], it)));
        // `TestMain` means something else to `go test`.
        let mut candidates = qualified.chain(numbered).map(|name| go::exported(&name)).filter(|name| name != "Main");
        let name = candidates.find(is_free).expect("the numbers do not run out");
        taken.extend(identifiers(&name).map(|identifier| (&packages[&id], identifier)));
        (id, name)
    };
    objects.into_iter().map(name).collect()
}
