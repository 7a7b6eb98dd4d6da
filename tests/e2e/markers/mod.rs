//! Every marker of the table, through the derive, the generator and the real server.
//!
//! `tests/fixtures/markers/every_marker.rs` uses each marker once, and `cases.yaml` beside it says what to expect.

mod misfits;
mod offline;
mod on_server;

mod every_marker {
    include!("../../fixtures/markers/every_marker.rs");
}

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crdsmith_tests::{Project, Run, repository, yaml};
use kube::CustomResourceExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::crdsmith;

const SOURCE: &str = include_str!("../../fixtures/markers/every_marker.rs");
const SETTINGS: &str = "[feature-sets]\npreview = [\"Preview\"]\n";

static CASES: LazyLock<Vec<MarkerCase>> = LazyLock::new(|| read_fixture("cases.yaml"));

fn read_fixture<T: DeserializeOwned>(name: &str) -> T {
    let text = std::fs::read_to_string(repository().join("tests/fixtures/markers").join(name)).unwrap();
    serde_yaml::from_str(&text).unwrap()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkerCase {
    marker: String,
    /// The kind that has the marker, if that is not `Part`.
    kind: Option<String>,
    /// Why the server refuses no object for this marker.
    refuses_nothing: Option<String>,
    #[serde(default)]
    requests: Vec<Request>,
    #[serde(default)]
    differences: Vec<IntendedDifference>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    /// The object that is created first, which makes this request an update.
    before: Option<Value>,
    /// Whether both objects are sent by server-side apply, each by a manager of its own.
    #[serde(default)]
    apply: bool,
    /// The object, without `apiVersion` and `kind`.
    send: Value,
    /// What the generated CRD does with it. The default is to store it as it is.
    expect: Option<Verdict>,
    /// What the derived CRD does with it, if that differs.
    derived: Option<Verdict>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, untagged)]
enum Verdict {
    Stored { stored: Value },
    Refused { refused: String },
}

/// Where `Kind::crd()` differs from the generated CRD on purpose. A side that has nothing there is left out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IntendedDifference {
    at: String,
    #[serde(default, deserialize_with = "present")]
    derived: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    generated: Option<Value>,
    reason: String,
}

/// Tells `null` from an absent key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl MarkerCase {
    fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("Part")
    }
}

fn new_project() -> Project {
    let project = Project::new_crate("markers", SOURCE);
    project.write("crdsmith.toml", SETTINGS);
    project
}

fn by_kind(crds: impl IntoIterator<Item = Value>) -> BTreeMap<String, Value> {
    crds.into_iter().map(|crd| (crd["spec"]["names"]["kind"].as_str().unwrap().to_owned(), crd)).collect()
}

fn derived_crds() -> BTreeMap<String, Value> {
    use every_marker::{Given, Part, Port, Whole};
    by_kind([Given::crd(), Part::crd(), Port::crd(), Whole::crd()].map(|crd| serde_json::to_value(crd).unwrap()))
}

/// Returns the CRDs of the default feature set.
fn generated_crds() -> BTreeMap<String, Value> {
    let project = new_project();
    crdsmith(project.root()).args(["generate", "--only", "crds"]).run().succeeds().never_says("warning");
    by_kind(project.files("generated/crds").values().map(|bytes| yaml(str::from_utf8(bytes).unwrap())))
}

/// Fails with every fault, not only the first.
#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
