//! The `kustomization.yaml` of a destination, and of each feature set beside it.

use crdsmith_schemas::Crd;
use serde_json::{Value, json};

use crate::emit::text::yaml;
use crate::model::HEADER;

pub const FILE: &str = "kustomization.yaml";

pub fn listing(files: &[&str]) -> String {
    write(json!({ "resources": files }))
}

/// A feature set's folder holds only what differs, and kustomize reads no file outside a folder. So it builds on
/// the default set's folder `base`: its `changed` files replace CRDs there, and its `added` files join them.
pub fn overlay(base: &str, added: &[&str], changed: &[&str], removed: &[&Crd]) -> String {
    let resources: Vec<String> = [format!("../{base}")].into_iter().chain(added.iter().map(|&f| f.into())).collect();
    let deletion = |crd: &&Crd| {
        let metadata = json!({ "name": crd.metadata.name });
        let patch =
            json!({ "$patch": "delete", "apiVersion": Crd::API_VERSION, "kind": Crd::KIND, "metadata": metadata });
        json!({ "patch": yaml::to_string(&patch).trim_end() })
    };
    let patches: Vec<Value> =
        changed.iter().map(|file| json!({ "path": file })).chain(removed.iter().map(deletion)).collect();
    write(json!({ "resources": resources, "patches": patches }))
}

fn write(fields: Value) -> String {
    let kind = json!({ "apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization" });
    format!("# {HEADER}\n{}{}", yaml::to_string(&kind), yaml::to_string(&fields))
}
