//! Recognises Kubernetes' own types among the lifted objects.
//!
//! A CRD holds them as they were in whichever release its author built with, so a few properties may be missing or
//! new. Many small types look alike, so a small one must also be described in Kubernetes' words.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crdsmith_schemas::JsonType;
use crdsmith_schemas::core_types::{CONDITION, CoreShape, table, wording};

use crate::model::{Api, ObjectId, Scalar, Shape, Type};

/// With this many properties in common, at any depth, two types are not alike by chance.
const DISTINCTIVE_SIZE: usize = 10;

/// Small types that are known by their properties alone, each with the number that older releases lack.
const WELL_KNOWN: [(&str, usize); 4] = [
    (CONDITION, 0),
    ("io.k8s.api.core.v1.ResourceRequirements", 1),
    ("io.k8s.api.core.v1.Toleration", 0),
    ("io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector", 0),
];

/// The core types that have a property of each name.
static BY_PROPERTY: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut index: HashMap<&str, Vec<&str>> = HashMap::new();
    for (name, core) in &table().types {
        for property in core.properties.keys() {
            index.entry(property).or_default().push(name);
        }
    }
    index
});

/// How an object compares with a core type, given that properties of the same name have the same type.
#[derive(Clone, Copy, Default)]
struct Similarity {
    shared: usize,
    /// Shared properties with the same description.
    same_docs: usize,
    missing: usize,
    extra: usize,
    /// Shared properties at any depth.
    size: usize,
    /// Missing and extra properties at any depth.
    differences: usize,
}

/// Sets `core` on the objects, which come with their owners first.
pub fn recognise(api: &mut Api, objects: &[ObjectId]) {
    let mut compared = HashMap::new();
    for &id in objects {
        let mut comparer = CoreTypeComparer { api, compared: &mut compared };
        let Some(name) = api[id].core.clone().or_else(|| comparer.best_match(id).map(str::to_owned)) else { continue };
        let children = api[id].properties.iter().filter_map(|property| {
            let (child, core) =
                (property.ty.object()?, object_in(&table().types[&name].properties.get(&property.name)?.shape)?);
            let similarity = comparer.compare(child, core)?;
            (similarity.shared > similarity.extra).then_some((child, core))
        });
        for (child, core) in children.collect::<Vec<_>>() {
            api[child].core.get_or_insert_with(|| core.to_owned());
        }
        api[id].core = Some(name);
    }
}

struct CoreTypeComparer<'a> {
    api: &'a Api,
    compared: &'a mut HashMap<(ObjectId, &'static str), Option<Similarity>>,
}

impl CoreTypeComparer<'_> {
    fn best_match(&mut self, id: ObjectId) -> Option<&'static str> {
        let properties = &self.api[id].properties;
        let candidates = properties.iter().filter_map(|property| BY_PROPERTY.get(property.name.as_str()));
        let candidates: BTreeSet<&str> = candidates.flatten().copied().collect();
        let matches = candidates.into_iter().filter_map(|name| {
            let is_near_in_size = table().types[name].properties.len().abs_diff(properties.len()) <= properties.len();
            let similarity = is_near_in_size.then(|| self.compare(id, name))??;
            similarity.is_match(name).then_some((similarity, name))
        });
        let rank = |(found, _): &(Similarity, _)| (std::cmp::Reverse(found.same_docs), found.missing + found.extra);
        matches.min_by_key(rank).map(|(_, name)| name)
    }

    fn compare(&mut self, id: ObjectId, name: &'static str) -> Option<Similarity> {
        if let Some(known) = self.compared.get(&(id, name)) {
            return *known;
        }
        let similarity = self.compare_properties(id, name);
        self.compared.insert((id, name), similarity);
        similarity
    }

    fn compare_properties(&mut self, id: ObjectId, name: &str) -> Option<Similarity> {
        let (api, core) = (self.api, table().types.get(name)?);
        let mut found = Similarity::default();
        for property in &api[id].properties {
            let Some(counterpart) = core.properties.get(&property.name) else { continue };
            let nested = self.compare_types(&property.ty, &counterpart.shape)?;
            found.size += 1 + nested.size;
            found.differences += nested.differences;
            found.shared += 1;
            found.same_docs += usize::from(!property.docs.is_empty() && wording(&property.docs) == counterpart.wording);
        }
        let (missing, extra) = (core.properties.len() - found.shared, api[id].properties.len() - found.shared);
        Some(Similarity { missing, extra, differences: found.differences + missing + extra, ..found })
    }

    /// Returns `None` if the types differ.
    fn compare_types(&mut self, ty: &Type, core: &'static CoreShape) -> Option<Similarity> {
        let is = |json_type| (ty.json_type() == Some(json_type)).then(Similarity::default);
        match (core, &ty.shape) {
            (CoreShape::List(core), Shape::List(ty)) | (CoreShape::Map(core), Shape::Map(ty)) => {
                self.compare_types(ty, core)
            }
            (CoreShape::Object(name), Shape::Object(id)) => self.compare(*id, name),
            (CoreShape::Json, _) | (CoreShape::Object(_), Shape::AnyObject) => Some(Similarity::default()),
            (CoreShape::Quantity | CoreShape::IntOrString, Shape::Scalar(Scalar::Quantity | Scalar::IntOrString)) => {
                Some(Similarity::default())
            }
            (CoreShape::Boolean, _) => is(JsonType::Boolean),
            (CoreShape::Int32 | CoreShape::Int64, _) => is(JsonType::Integer),
            (CoreShape::Number, _) => is(JsonType::Number),
            (CoreShape::String | CoreShape::Bytes | CoreShape::Time | CoreShape::Quantity, _) => is(JsonType::String),
            _ => None,
        }
    }
}

impl Similarity {
    fn is_match(self, name: &str) -> bool {
        let is_well_known = WELL_KNOWN.iter().any(|&(known, gained)| known == name && self.missing <= gained);
        let is_nearly_complete = self.missing * 3 <= self.shared && self.extra * 5 <= self.shared;
        let is_distinctive = self.size >= DISTINCTIVE_SIZE && self.differences * 4 <= self.size;
        (is_well_known && self.extra == 0)
            || (is_nearly_complete && (self.same_docs * 2 > self.shared || is_distinctive))
    }
}

fn object_in(shape: &CoreShape) -> Option<&str> {
    match shape {
        CoreShape::List(inner) | CoreShape::Map(inner) => object_in(inner),
        CoreShape::Object(name) => Some(name),
        _ => None,
    }
}
