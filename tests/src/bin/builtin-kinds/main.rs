//! Reads the facts on built-in kinds from a real server, and puts them in the file that is named, for that release.

mod probe;

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::builtin::ReleaseSet;
use crdsmith_schemas::{Crd, Release};
use crdsmith_tests::Server;
use crdsmith_tests::openapi::{Definitions, definitions, keyword, shape};
use serde_json::Value;

use self::probe::{Outcomes, Prober};

/// The columns of each fact.
type Facts = BTreeSet<Vec<String>>;

/// A kind that the server can create.
struct Resource {
    api_version: String,
    kind: String,
    /// The name of its definition.
    ty: String,
    is_namespaced: bool,
    /// The path to post to.
    collection: String,
}

fn main() {
    let file = std::env::args().nth(1).expect("the argument is the file of facts");
    let server = Server::start();
    let definitions = definitions(&server);
    let (mut facts, mut outcomes) = (Facts::new(), Outcomes::default());
    for resource in resources(&server, &definitions) {
        let prober = Prober { server: &server, definitions: &definitions, resource: &resource };
        let scope = if resource.is_namespaced { "Namespaced" } else { "Cluster" };
        let Resource { api_version, kind, ty, .. } = &resource;
        facts.insert(columns(["kind", api_version, kind, ty, scope, prober.name_rule()]));
        // `lint` knows CRDs in full.
        if kind != Crd::KIND {
            add_type(ty, &definitions, &mut facts);
            prober.probe(&mut outcomes);
        }
    }
    facts.extend(outcomes.facts());
    let merged = merge(&std::fs::read_to_string(&file).unwrap(), &facts, server.release());
    std::fs::write(file, merged).unwrap();
}

fn columns<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let shorten = |text: &str| text.replace("io.k8s.api.", "").replace("io.k8s.apimachinery.pkg.apis.", "");
    texts.into_iter().map(shorten).collect()
}

fn resources(server: &Server, definitions: &Definitions) -> Vec<Resource> {
    let mut resources = Vec::new();
    for (ty, schema) in definitions {
        for name in keyword::<Vec<BTreeMap<String, String>>>(schema, "x-kubernetes-group-version-kind") {
            let api_version = crdsmith_schemas::api_version(&name["group"], &name["version"]);
            let base = format!("/{}/{api_version}", if name["group"].is_empty() { "api" } else { "apis" });
            let is_created = |resource: &Value| {
                resource["kind"] == name["kind"]
                    && !resource["name"].as_str().unwrap().contains('/')
                    && keyword::<Vec<String>>(resource, "verbs").iter().any(|verb| verb == "create")
            };
            let listed: Vec<Value> = keyword(&server.get(&base).body, "resources");
            resources.extend(listed.into_iter().find(is_created).map(|resource| {
                let (is_namespaced, plural) = (resource["namespaced"] == true, resource["name"].as_str().unwrap());
                let collection = format!("{base}{}/{plural}", if is_namespaced { "/namespaces/default" } else { "" });
                Resource { api_version, kind: name["kind"].clone(), ty: ty.clone(), is_namespaced, collection }
            }));
        }
    }
    resources
}

/// Adds the fields and the list keys of a type, and of all that it holds.
fn add_type(ty: &str, definitions: &Definitions, facts: &mut Facts) {
    for (name, property) in definitions[ty]["properties"].as_object().into_iter().flatten() {
        let shape = shape(property, definitions);
        if !facts.insert(columns(["field", ty, name, &shape.to_string()])) {
            return;
        }
        let inner = probe::object_in(&shape);
        let key = |key: &String| match inner.map(|item| &definitions[item]["properties"][key]["default"]) {
            Some(Value::String(default)) if !default.is_empty() => format!("{key}={default}"),
            _ => key.clone(),
        };
        if let Some(keys) = probe::list_keys(property) {
            let keys: Vec<String> = keys.iter().map(key).collect();
            facts.insert(columns(["keys", ty, name].into_iter().chain(keys.iter().map(String::as_str))));
        }
        if let Some(inner) = inner {
            add_type(inner, definitions, facts);
        }
    }
}

/// Returns the file's text with just `facts` holding on `release`, and the other releases as they were.
fn merge(text: &str, facts: &Facts, release: Release) -> String {
    let mut lines = BTreeMap::<String, ReleaseSet>::new();
    for (fact, releases) in text.lines().map(|line| line.rsplit_once('\t').unwrap()) {
        lines.entry(fact.to_owned()).or_insert(ReleaseSet::parse(releases).unwrap()).set(release, false);
    }
    for fact in facts {
        lines.entry(fact.join("\t")).or_default().set(release, true);
    }
    lines.retain(|_, releases| *releases != ReleaseSet::default());
    lines.iter().map(|(fact, releases)| format!("{fact}\t{releases}\n")).collect()
}
