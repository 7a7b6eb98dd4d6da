//! The Go package of each named type, and its name there.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;

use super::catalog::root_of;
use super::{go, names};
use crate::model::words::terraform_case;
use crate::model::{Api, Object, ObjectId, Resource};

const CORE_PACKAGE: &str = "k8stypes";
/// For the types of several API versions, or of none.
const SHARED_PACKAGE: &str = "apis/shared";

/// Whatever a shared or a core type holds is shared or core too, so no two packages import each other.
pub fn packages(api: &Api, objects: &[ObjectId]) -> HashMap<ObjectId, String> {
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

/// What a package has the models of, for its doc comment.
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

/// Of namesakes, a kind or else the least qualified type keeps the plain name.
pub fn type_names(api: &Api, objects: &[ObjectId], packages: &HashMap<ObjectId, String>) -> HashMap<ObjectId, String> {
    let roots: HashSet<_> = api.kinds.iter().map(root_of).collect();
    let mut objects = objects.to_vec();
    objects.sort_by_key(|id| (!roots.contains(id), api[*id].qualifiers.len()));
    let mut scopes = HashMap::<&str, Scope>::new();
    objects.into_iter().map(|id| (id, scopes.entry(&packages[&id]).or_default().claim(&api[id]))).collect()
}

/// The identifiers of one package.
#[derive(Default)]
struct Scope {
    taken: HashSet<String>,
    /// For each name, the numbers that have not been put after it yet.
    numbers: HashMap<String, std::ops::RangeFrom<usize>>,
}

impl Scope {
    /// The object's name if it is free, or else with as many qualifiers as it takes, or at last with a number.
    fn claim(&mut self, Object { name, qualifiers, .. }: &Object) -> String {
        let identifiers = |name: &str| [name.to_owned(), format!("{name}Model"), format!("Test{name}")];
        // `TestMain` means something else to `go test`.
        let is_free = |name: &String| name != "Main" && identifiers(name).iter().all(|it| !self.taken.contains(it));
        let qualified = (0..=qualifiers.len()).map(|count| qualifiers[..count].concat().to_upper_camel_case() + name);
        let numbered = self.numbers.entry(go::exported(name)).or_insert(2..).map(|number| format!("{name}{number}"));
        let mut candidates = qualified.chain(numbered).map(|name| go::exported(&name));
        let name = candidates.find(is_free).expect("the numbers do not run out");
        self.taken.extend(identifiers(&name));
        name
    }
}
