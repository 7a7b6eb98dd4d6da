//! What cases run against: a real cluster, or the offline validator.

use crdsmith_schemas::Crd;
use serde_json::Value;

use crate::diagnostics::Diagnostic;

/// A server prunes unknown fields and does not refuse them, as it does for an operator's client.
pub trait Server {
    /// Installs a CRD, or replaces the one of its name.
    fn install(&mut self, crd: &Crd) -> Result<(), Diagnostic>;

    fn create(&self, object: &Value) -> Answer;

    /// Replaces the stored object `old`, or only its status.
    fn update(&self, object: &Value, old: &Value, to_status: bool) -> Answer;

    fn delete(&self, object: &Value) -> Result<(), Diagnostic>;

    /// Returns whether the server converts objects as the conversion webhook of a CRD would.
    fn has_conversion_webhook(&self) -> bool {
        false
    }
}

/// The stored object or the message of a refusal, unless the server could not be asked.
pub type Answer = Result<Result<Value, String>, Diagnostic>;

/// Returns the server's message for an object that it refuses for `reasons`.
pub(super) fn invalid(object: &Value, reasons: &str) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (api_version, name) = (text(&object["apiVersion"]), text(&object["metadata"]["name"]));
    format!(
        "{}.{} {name:?} is invalid: {reasons}",
        text(&object["kind"]),
        api_version.split('/').next().unwrap_or_default()
    )
}
