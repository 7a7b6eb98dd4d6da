//! Which lifted objects are Kubernetes' own types.
//!
//! A CRD holds them as they were in whichever release its author built with, so a few properties may be missing or
//! new. Many small types look alike, so a small one must also be described in Kubernetes' words.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crdsmith_schemas::JsonType;
use crdsmith_schemas::core_types::{CONDITION, CoreShape, table, wording};

use crate::model::{Api, ObjectId, Scalar, Shape, Type};

/// With so many properties in common, at any depth, two types are not alike by chance.
const TELLING_SIZE: usize = 10;

/// Small types that are known by their properties alone, each with the number that it has gained over the years.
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
        core.properties.keys().for_each(|property| index.entry(property).or_default().push(name));
    }
    index
});

/// How an object compares with a core type, where their namesakes have the same types.
#[derive(Clone, Copy, Default)]
struct Likeness {
    shared: usize,
    /// Shared properties with the same description.
    worded: usize,
    missing: usize,
    extra: usize,
    /// Shared properties at any depth.
    size: usize,
    /// Missing and extra properties at any depth.
    gaps: usize,
}

/// Sets `core` on the objects, which come with their owners first.
pub fn recognise(api: &mut Api, objects: &[ObjectId]) {
    let mut compared = HashMap::new();
    for &id in objects {
        let mut comparer = Comparer { api, compared: &mut compared };
        let Some(name) = api[id].core.clone().or_else(|| comparer.best_match(id).map(str::to_owned)) else { continue };
        let parts = api[id].properties.iter().filter_map(|property| {
            let (part, core) =
                (property.ty.object()?, object_in(&table().types[&name].properties.get(&property.name)?.shape)?);
            let likeness = comparer.compare(part, core)?;
            (likeness.shared > likeness.extra).then_some((part, core))
        });
        for (part, core) in parts.collect::<Vec<_>>() {
            api[part].core.get_or_insert_with(|| core.to_owned());
        }
        api[id].core = Some(name);
    }
}

struct Comparer<'a> {
    api: &'a Api,
    compared: &'a mut HashMap<(ObjectId, &'static str), Option<Likeness>>,
}

impl Comparer<'_> {
    fn best_match(&mut self, id: ObjectId) -> Option<&'static str> {
        let properties = &self.api[id].properties;
        let candidates = properties.iter().filter_map(|property| BY_PROPERTY.get(property.name.as_str()));
        let candidates: BTreeSet<&str> = candidates.flatten().copied().collect();
        let matches = candidates.into_iter().filter_map(|name| {
            let is_near_in_size = table().types[name].properties.len().abs_diff(properties.len()) <= properties.len();
            let likeness = is_near_in_size.then(|| self.compare(id, name))??;
            likeness.is_convincing(name).then_some((likeness, name))
        });
        let rank = |(it, _): &(Likeness, _)| (std::cmp::Reverse(it.worded), it.missing + it.extra);
        matches.min_by_key(rank).map(|(_, name)| name)
    }

    fn compare(&mut self, id: ObjectId, name: &'static str) -> Option<Likeness> {
        if let Some(known) = self.compared.get(&(id, name)) {
            return *known;
        }
        let likeness = self.compare_properties(id, name);
        self.compared.insert((id, name), likeness);
        likeness
    }

    fn compare_properties(&mut self, id: ObjectId, name: &str) -> Option<Likeness> {
        let (api, core) = (self.api, table().types.get(name)?);
        let mut it = Likeness::default();
        for property in &api[id].properties {
            let Some(namesake) = core.properties.get(&property.name) else { continue };
            let below = self.below(&property.ty, &namesake.shape)?;
            it.size += 1 + below.size;
            it.gaps += below.gaps;
            it.shared += 1;
            it.worded += usize::from(!property.docs.is_empty() && wording(&property.docs) == namesake.wording);
        }
        let (missing, extra) = (core.properties.len() - it.shared, api[id].properties.len() - it.shared);
        Some(Likeness { missing, extra, gaps: it.gaps + missing + extra, ..it })
    }

    /// `None` if the types differ.
    fn below(&mut self, ty: &Type, core: &'static CoreShape) -> Option<Likeness> {
        let is = |json_type| (ty.json_type() == Some(json_type)).then(Likeness::default);
        match (core, &ty.shape) {
            (CoreShape::List(core), Shape::List(ty)) | (CoreShape::Map(core), Shape::Map(ty)) => self.below(ty, core),
            (CoreShape::Object(name), Shape::Object(id)) => self.compare(*id, name),
            (CoreShape::Json, _) | (CoreShape::Object(_), Shape::AnyObject) => Some(Likeness::default()),
            (CoreShape::Quantity | CoreShape::IntOrString, Shape::Scalar(Scalar::Quantity | Scalar::IntOrString)) => {
                Some(Likeness::default())
            }
            (CoreShape::Boolean, _) => is(JsonType::Boolean),
            (CoreShape::Int32 | CoreShape::Int64, _) => is(JsonType::Integer),
            (CoreShape::Number, _) => is(JsonType::Number),
            (CoreShape::String | CoreShape::Bytes | CoreShape::Time | CoreShape::Quantity, _) => is(JsonType::String),
            _ => None,
        }
    }
}

impl Likeness {
    fn is_convincing(self, name: &str) -> bool {
        let is_well_known = WELL_KNOWN.iter().any(|&(known, gained)| known == name && self.missing <= gained);
        let is_whole = self.missing * 3 <= self.shared && self.extra * 5 <= self.shared;
        let is_telling = self.size >= TELLING_SIZE && self.gaps * 4 <= self.size;
        (is_well_known && self.extra == 0) || (is_whole && (self.worded * 2 > self.shared || is_telling))
    }
}

fn object_in(shape: &CoreShape) -> Option<&str> {
    match shape {
        CoreShape::List(inner) | CoreShape::Map(inner) => object_in(inner),
        CoreShape::Object(name) => Some(name),
        _ => None,
    }
}
