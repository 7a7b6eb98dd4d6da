//! CRD files as input: lifted into the model, and imported as a crate.

mod corpus;
mod descriptions;
mod import;
mod imported;
mod lift;
mod random;
mod resource_fields;
mod same;
mod shared_types;

use std::path::{Path, PathBuf};

use crdsmith_tests::{Project, Run, repository};
use serde::Deserialize;
use serde_json::Value;

use crate::crdsmith;

fn fixture(path: &str) -> PathBuf {
    repository().join("tests/fixtures/lift").join(path)
}

/// Every document in the files of a folder.
fn crds_in(dir: &Path) -> Vec<Value> {
    let texts = dir.read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let documents = |text: String| -> Vec<Value> {
        serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap()).collect()
    };
    texts.flat_map(documents).collect()
}

/// A project whose folder `crds` holds these.
fn holding(crds: &[Value]) -> Project {
    let project = Project::empty();
    for crd in crds {
        project.write(&format!("crds/{}.json", crd["metadata"]["name"].as_str().unwrap()), crd.to_string());
    }
    project
}

/// The CRDs after they were lifted into the model and lowered again.
fn regenerated(crds: &Path) -> Vec<Value> {
    let project = Project::empty();
    crdsmith(project.root()).arg("generate").arg(crds).args(["--only", "crds"]).run().succeeds();
    crds_in(&project.path("generated/crds"))
}
