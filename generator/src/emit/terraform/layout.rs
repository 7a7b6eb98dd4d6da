//! The Go package of each named type, and its name there.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;

use super::prepare::root_of;
use super::{go, names};
use crate::model::words::terraform_case;
use crate::model::{Api, NameScope, Object, ObjectId, Resource};

const CORE_PACKAGE: &str = "k8stypes";
/// The package of the types that belong to several API versions, or to none.
const SHARED_PACKAGE: &str = "apis/shared";

/// Assigns each object a package. Types below a shared or core type are shared or core too, so imports have no cycle.
pub fn packages(api: &Api, objects: &[ObjectId]) -> HashMap<ObjectId, String> {
    let mut packages = HashMap::new();
    let of_kinds = api.kinds.iter().map(|kind| (root_of(kind), version_package(&kind.resource)));
    for (root, package) in of_kinds.chain(api.chosen.iter().map(|&id| (id, SHARED_PACKAGE.to_owned()))) {
        for id in api.reachable([root]) {
            let assigned = packages.entry(id).or_insert_with(|| package.clone());
            if *assigned != package {
                SHARED_PACKAGE.clone_into(assigned);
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

/// Describes a package's contents, for its doc comment.
pub fn contents(package: &str) -> &'static str {
    match package {
        CORE_PACKAGE => "Kubernetes' own types",
        SHARED_PACKAGE => "types that belong to no single API version",
        _ => "one API version",
    }
}

pub fn package_name(package: &str) -> &str {
    package.trim_start_matches("apis/")
}

/// Gives each object a Go name. If several share a name, a kind keeps it, or else the type with the fewest qualifiers.
pub fn type_names(api: &Api, objects: &[ObjectId], packages: &HashMap<ObjectId, String>) -> HashMap<ObjectId, String> {
    let roots: HashSet<_> = api.kinds.iter().map(root_of).collect();
    let mut objects = objects.to_vec();
    objects.sort_by_key(|id| (!roots.contains(id), api[*id].qualifiers.len()));
    let mut scopes = HashMap::new();
    let mut names = HashMap::new();
    for id in objects {
        let scope = scopes.entry(&packages[&id]).or_insert_with(package_scope);
        names.insert(id, claim_name(scope, &api[id]));
    }
    names
}

/// Returns the scope of a new package, where each type declares a descriptor, a model struct and a test.
fn package_scope() -> NameScope {
    let mut scope = NameScope::new(|name| vec![name.to_owned(), format!("{name}Model"), format!("Test{name}")]);
    // `TestMain` has a special meaning to `go test`.
    scope.reserve("Main");
    scope
}

/// Takes the object's name, or else the name with as few qualifiers as it needs, or else with a number.
fn claim_name(scope: &mut NameScope, Object { name, qualifiers, .. }: &Object) -> String {
    let qualified = (0..=qualifiers.len()).map(|count| qualifiers[..count].concat().to_upper_camel_case() + name);
    scope.claim(qualified.map(|name| go::exported(&name)), |number| go::exported(&format!("{name}{number}")))
}
