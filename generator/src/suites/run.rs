//! One case, step by step.

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, Origin, decode};
use serde_json::{Value, json};

use super::{Answer, Case, Expected, Server};
use crate::diagnostics::Diagnostic;

/// The metadata that a case does not choose, and so does not compare.
const IGNORED: &[&str] = &[
    "name",
    "generateName",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "managedFields",
];

enum Stop {
    /// The server refused the write of the object that was written here.
    Refused { message: String, step: Step, origin: Origin },
    /// The case could not be run.
    Broken(Diagnostic),
}

#[derive(Clone, Copy)]
enum Step {
    Setup,
    Main,
    Status,
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Broken(diagnostic)
    }
}

/// Runs a case, and says how it failed if it did. `Err` means that it could not be run.
pub fn run(case: &Case, crd: &Crd, server: &mut dyn Server) -> Result<Option<Diagnostic>, Diagnostic> {
    let crd = without_webhook(crd, &case.initial.value);
    let mut created = None;
    let outcome = write(case, &crd, server, &mut created);
    // An object with a made-up name is in no one's way, and goes with its CRD.
    if let Some(object) = created.filter(|_| case.initial.value["metadata"]["name"].is_string()) {
        server.delete(&object)?;
    }
    let fail = |problem: &str, origin| {
        let error = Diagnostic::error("failed-case", format!("{}: {problem}", case.name.value));
        Ok(Some(error.at(origin).of_kind(&crd.spec.names.kind)))
    };
    let Case { expected, .. } = case;
    match (outcome, &expected.value) {
        (Err(Stop::Broken(diagnostic)), _) => Err(diagnostic),
        (Err(Stop::Refused { message, step: Step::Main, .. }), Expected::Error(part))
        | (Err(Stop::Refused { message, step: Step::Status, .. }), Expected::StatusError(part)) => {
            match message.contains(part) {
                true => Ok(None),
                false => fail(&format!("the server refused it for another reason: {message}"), expected.origin),
            }
        }
        (Err(Stop::Refused { message, origin, .. }), _) => fail(&format!("the server refused this: {message}"), origin),
        (Ok(stored), Expected::Object(object)) => match difference(object, &stored) {
            None => Ok(None),
            Some(diff) => fail("the server stored another object", expected.origin)
                .map(|error| error.map(|error| error.with_diff(diff))),
        },
        (Ok(_), _) => fail("the server accepted it", expected.origin),
    }
}

fn write(case: &Case, crd: &Crd, server: &mut dyn Server, created: &mut Option<Value>) -> Result<Value, Stop> {
    let take = |answer: Answer, step, origin| answer?.map_err(|message| Stop::Refused { message, step, origin });
    let initial = &case.initial;
    let mut object = initial.value.clone();
    object["metadata"]["namespace"] = json!("default");
    if object["metadata"]["name"].is_null() && object["metadata"]["generateName"].is_null() {
        object["metadata"]["generateName"] = json!("test-");
    }
    server.install(&patched(crd, case)?)?;
    let step = if case.updated.is_some() { Step::Setup } else { Step::Main };
    let mut stored = created.insert(take(server.create(&object), step, initial.origin)?).clone();
    let Some(updated) = &case.updated else { return Ok(stored) };

    if let Some(object) = with_status(&stored, &initial.value, crd) {
        stored = take(server.update(&object, &stored, true), Step::Setup, initial.origin)?;
    }
    server.install(crd)?;
    let mut object = updated.value.clone();
    for key in ["name", "namespace", "resourceVersion"] {
        object["metadata"][key] = stored["metadata"][key].clone();
    }
    stored = take(server.update(&object, &stored, false), Step::Main, updated.origin)?;
    match with_status(&stored, &updated.value, crd) {
        Some(object) => take(server.update(&object, &stored, true), Step::Status, updated.origin),
        None => Ok(stored),
    }
}

/// `stored` with the status of `written`, if that takes a write of its own.
fn with_status(stored: &Value, written: &Value, crd: &Crd) -> Option<Value> {
    crd.version(version_of(stored))?.subresources.status.as_ref()?;
    let mut object = stored.clone();
    object["status"] = written.get("status")?.clone();
    Some(object)
}

fn version_of(object: &Value) -> &str {
    object["apiVersion"].as_str().and_then(|api_version| api_version.rsplit('/').next()).unwrap_or_default()
}

/// A suite tests schemas, so a CRD with a conversion webhook stores the version of the case and calls nobody.
fn without_webhook(crd: &Crd, object: &Value) -> Crd {
    let mut crd = crd.clone();
    let had_webhook = crd.spec.conversion.take().is_some_and(|conversion| conversion.strategy == "Webhook");
    if had_webhook && crd.version(version_of(object)).is_some() {
        crd.spec.versions.iter_mut().for_each(|version| version.storage = version.name == version_of(object));
    }
    crd
}

fn patched(crd: &Crd, case: &Case) -> Result<Crd, Diagnostic> {
    if case.patches.value.is_empty() {
        return Ok(crd.clone());
    }
    let invalid = |problem: String| Diagnostic::error("invalid-suite", problem).at(case.patches.origin);
    let mut manifest = crd.to_json();
    json_patch::patch(&mut manifest, &case.patches.value)
        .map_err(|error| invalid(format!("the patch does not fit the CRD: {error}")))?;
    let decoded = decode::crd(&Node::from_json(&manifest, case.patches.origin));
    let problems: Vec<_> = decoded.findings.into_iter().map(|finding| finding.message).collect();
    decoded.value.ok_or_else(|| invalid(format!("the patch breaks the CRD: {}", problems.join("; "))))
}

/// A unified diff, if the two differ.
fn difference(expected: &Value, stored: &Value) -> Option<String> {
    let [expected, stored] = [expected, stored].map(|object| {
        let mut metadata = object["metadata"].as_object().cloned().unwrap_or_default();
        metadata.retain(|key, _| !IGNORED.contains(&key.as_str()));
        let mut object = object.clone();
        object["metadata"] = metadata.into();
        object.sort_all_objects();
        format!("{object:#}\n")
    });
    (expected != stored).then(|| {
        similar::TextDiff::from_lines(&expected, &stored).unified_diff().header("expected", "stored").to_string()
    })
}
