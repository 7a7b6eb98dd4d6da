//! The scope, plural, verbs and subresources of each kind, as a document's paths show them.

use std::collections::BTreeMap;

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{KeywordOrigins, Origin, Published};

use super::{TYPE_NAMES, entries, items};

/// The value of `x-kubernetes-group-version-kind`.
#[derive(Clone, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct TypeName {
    pub group: String,
    pub version: String,
    pub kind: String,
}

impl TypeName {
    pub fn of(node: &Node) -> Self {
        let [group, version, kind] = ["group", "version", "kind"].map(|key| node.text(key).to_owned());
        Self { group, version, kind }
    }
}

/// How one version of a kind is served.
#[derive(Default)]
pub struct Endpoint {
    pub name: TypeName,
    pub origin: Origin,
    pub plural: String,
    pub is_namespaced: bool,
    pub has_status: bool,
    /// Each of [`Published::VERBS`] and [`Published::SCALE`] that it has, with its operation.
    pub operations: KeywordOrigins,
}

/// A path such as `/apis/apps/v1/namespaces/{namespace}/deployments/{name}/scale`.
struct ResourcePath<'a> {
    /// The group, the version and the plural.
    resource: [&'a str; 3],
    is_watch: bool,
    is_namespaced: bool,
    has_name: bool,
    subresource: Option<&'a str>,
}

impl<'a> ResourcePath<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let (group, version, rest) = match segments[..] {
            ["api", version, ref rest @ ..] => ("", version, rest),
            ["apis", group, version, ref rest @ ..] => (group, version, rest),
            _ => return None,
        };
        let unwatched = rest.strip_prefix(&["watch"]);
        let rest = unwatched.unwrap_or(rest);
        let in_namespace = rest.strip_prefix(&["namespaces", "{namespace}"]);
        let (plural, below) = in_namespace.unwrap_or(rest).split_first()?;
        Some(Self {
            resource: [group, version, plural],
            is_watch: unwatched.is_some(),
            is_namespaced: in_namespace.is_some(),
            has_name: !below.is_empty(),
            subresource: below.get(1).copied(),
        })
    }

    fn verb(&self, method: &str) -> Option<&'static str> {
        Some(match (method, self.has_name) {
            ("get", _) if self.is_watch => "watch",
            ("get", true) => "get",
            ("get", false) => "list",
            ("post", false) => "create",
            ("put", true) => "update",
            ("patch", true) => "patch",
            ("delete", true) => "delete",
            ("delete", false) => "deletecollection",
            _ => return None,
        })
    }
}

pub fn endpoints(document: &Node) -> Vec<Endpoint> {
    let mut endpoints = BTreeMap::<[&str; 3], Endpoint>::new();
    for (text, methods) in entries(document.get("paths")) {
        let Some(path) = ResourcePath::parse(text) else { continue };
        let endpoint = endpoints.entry(path.resource).or_default();
        match path.subresource {
            Some("status") => endpoint.has_status = true,
            Some("scale") => drop(endpoint.operations.insert(Published::SCALE, methods.label())),
            Some(_) => {}
            None => endpoint.add_operations(&path, methods),
        }
    }
    endpoints.into_values().filter(|endpoint| !endpoint.name.kind.is_empty()).collect()
}

impl Endpoint {
    fn add_operations(&mut self, path: &ResourcePath<'_>, methods: &Node) {
        for (method, operation) in entries(Some(methods)) {
            let Some((verb, name)) = path.verb(method).zip(operation.get(TYPE_NAMES)) else { continue };
            if self.operations.keys().all(|known| *known == Published::SCALE) {
                (self.name, self.origin, self.plural) = (TypeName::of(name), methods.label(), path.resource[2].into());
            }
            self.is_namespaced |= path.is_namespaced;
            self.operations.entry(verb).or_insert(operation.label());
            // A server has no paths of their own for watching the objects of a CRD.
            let mut parameters = [methods, operation].into_iter().flat_map(|owner| items(owner.get("parameters")));
            if verb == "list" && parameters.any(|parameter| parameter.text("name") == "watch") {
                self.operations.entry("watch").or_insert(operation.label());
            }
        }
    }
}
