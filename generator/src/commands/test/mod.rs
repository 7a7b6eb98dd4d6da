//! Test suites for an API, in the `onCreate`/`onUpdate` format of openshift/api.

mod cluster;
mod installer;
mod kubectl;
mod offline;
mod read;
mod run;

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, Origin};
use serde_json::Value;

pub use self::cluster::Cluster;
pub use self::installer::Installer;
pub use self::offline::Offline;
pub use self::read::read;
pub use self::run::run;
use crate::diagnostics::Diagnostic;

pub struct Suite {
    pub crd_name: Located<String>,
    /// The gates that must be on, and after a `-`, those that must be off.
    pub gates: Vec<String>,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: Located<String>,
    /// JSON patch operations that loosen the CRD while `initial` is written.
    pub patches: Located<json_patch::Patch>,
    pub initial: Located<Value>,
    /// Nothing in an `onCreate` case.
    pub updated: Option<Located<Value>>,
    pub expected: Located<Expected>,
}

pub enum Expected {
    Object(Value),
    /// The case names no outcome, so the last object is to be stored as it was written.
    AsWritten,
    /// A part of the server's refusal.
    Error(String),
    StatusError(String),
}

#[derive(Default)]
pub struct Located<T> {
    pub value: T,
    pub origin: Origin,
}

impl Suite {
    pub fn applies_to(&self, gates_on: &BTreeSet<String>) -> bool {
        self.gates
            .iter()
            .all(|gate| gate.strip_prefix('-').map_or(gates_on.contains(gate), |gate| !gates_on.contains(gate)))
    }
}

/// What cases run against. It prunes unknown fields and does not refuse them, as it does for an operator's client.
pub trait Server {
    /// Installs a CRD, or replaces the one of its name.
    fn install(&mut self, crd: &Crd) -> Result<(), Diagnostic>;

    fn create(&self, object: &Value) -> Answer;

    /// Replaces the stored object `old`, or only its status.
    fn update(&self, object: &Value, old: &Value, to_status: bool) -> Answer;

    fn delete(&self, object: &Value) -> Result<(), Diagnostic>;
}

/// The stored object or the message of a refusal, unless the server could not be asked.
pub type Answer = Result<Result<Value, String>, Diagnostic>;

/// The server's message for an object that it refuses for `reasons`.
fn invalid(object: &Value, reasons: &str) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (api_version, name) = (text(&object["apiVersion"]), text(&object["metadata"]["name"]));
    format!(
        "{}.{} {name:?} is invalid: {reasons}",
        text(&object["kind"]),
        api_version.split('/').next().unwrap_or_default()
    )
}
