//! CRD files, judged by kubectl, Helm, kustomize and serde_yaml.

mod destinations;
mod edits;
mod json_schemas;
mod judged;
mod text;

use crdsmith_tests::{Finished, Project, Run, yaml};
use serde_json::{Value, json};

use crate::crdsmith;

/// A namespaced CRD with one version, `v1`.
pub fn crd(group: &str, kind: &str, spec: Value) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let root = json!({"type": "object", "properties": {"spec": spec}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}

pub fn spec_of(crd: &Value) -> &Value {
    &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
}

/// A project of CRD files, with these settings after its top-level keys.
pub fn project_of(crds: &[Value], settings: &str) -> Project {
    let project = Project::empty();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": crds}).to_string();
    project.write("in/crds.json", list.replace('\u{7f}', "\\u007f"));
    project.write("crdsmith.toml", format!("crd-files = [\"in\"]\n{settings}"));
    project
}

/// The kinds `Cat` and `Dog` of `pets.test`.
fn pets(settings: &str) -> Project {
    let spec = yaml(
        "
        type: object
        description: A pet. It has a collar.
        properties:
          name: {type: string, description: 'What it answers to, as in {{ .Name }}.'}
          collars:
            type: array
            description: One for each day.
            items: {type: object, properties: {size: {type: integer, description: In millimetres. Not inches.}}}
        ",
    );
    project_of(&["Cat", "Dog"].map(|kind| crd("pets.test", kind, spec.clone())), settings)
}

fn generate(project: &Project) -> Finished {
    crdsmith(project.root()).args(["generate", "--only", "crds"]).run()
}

fn documents(text: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(text).map(serde::Deserialize::deserialize);
    documents.map(Result::unwrap).filter(|document: &Value| !document.is_null()).collect()
}
