//! Runs one test case, write by write.

use crdsmith_schemas::{Crd, Origin};
use serde_json::{Value, json};

use super::installer::{Installer, version_of};
use super::server::Answer;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::suites::{Expected, TestCase};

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

/// The writes of a case. `expectedError` is about `Main`, and `expectedStatusError` about `Status`.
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
pub fn run(case: &TestCase, installer: &mut Installer) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut created = None;
    let outcome = write(case, installer, &mut created);
    // An object with a made-up name is in no one's way, and goes with its CRD.
    if let Some(object) = created.filter(|_| case.initial.value["metadata"]["name"].is_string()) {
        installer.server.delete(&object)?;
    }
    Ok(judge(case, outcome)?
        .map(|failure| failure.of_kind_in(&installer.crd.spec.group, &installer.crd.spec.names.kind)))
}

fn judge(case: &TestCase, outcome: Result<Value, Stop>) -> Result<Option<Diagnostic>, Diagnostic> {
    let TestCase { name, expected, .. } = case;
    let failure =
        |problem: &str, origin| Diagnostic::of(Code::FailedCase, format!("{}: {problem}", name.value)).at(origin);
    let other_object = |object: &Value, stored: &Value| {
        difference(object, stored)
            .map(|diff| failure("the server stored another object", expected.origin).with_diff(diff))
    };
    Ok(match (outcome, &expected.value) {
        (Err(Stop::Broken(error)), _) => return Err(error.or_at(name.origin)),
        (Err(Stop::Refused { message, step: Step::Main, .. }), Expected::Error(part))
        | (Err(Stop::Refused { message, step: Step::Status, .. }), Expected::StatusError(part)) => {
            let problem = format!("the server refused it for another reason: {message}");
            (!message.contains(part)).then(|| failure(&problem, expected.origin))
        }
        (Err(Stop::Refused { message, origin, .. }), _) => {
            Some(failure(&format!("the server refused this: {message}"), origin))
        }
        (Ok(stored), Expected::Object(object)) => other_object(object, &stored),
        (Ok(stored), Expected::AsWritten) => {
            other_object(&case.updated.as_ref().unwrap_or(&case.initial).value, &stored).map(|failure| {
                failure.help("without `expected`, the object must be stored as written; give one that has the defaults")
            })
        }
        (Ok(_), _) => Some(failure("the server accepted it", expected.origin)),
    })
}

/// Makes the writes of a case, and returns the object that is stored in the end.
fn write(case: &TestCase, installer: &mut Installer, created: &mut Option<Value>) -> Result<Value, Stop> {
    let take = |answer: Answer, step, origin| answer?.map_err(|message| Stop::Refused { message, step, origin });
    let (initial, crd, version) = (&case.initial, installer.crd, version_of(&case.initial.value));
    let mut object = initial.value.clone();
    object["metadata"]["namespace"] = json!("default");
    if object["metadata"]["name"].is_null() && object["metadata"]["generateName"].is_null() {
        object["metadata"]["generateName"] = json!("test-");
    }
    installer.install_patched(version, &case.patches)?;
    let step = if case.updated.is_some() { Step::Setup } else { Step::Main };
    let mut stored = created.insert(take(installer.server.create(&object), step, initial.origin)?).clone();
    let Some(updated) = &case.updated else { return Ok(stored) };

    if let Some(object) = with_status(&stored, &initial.value, crd) {
        stored = take(installer.server.update(&object, &stored, true), Step::Setup, initial.origin)?;
    }
    stored = installer.install_for_update(stored, version_of(&updated.value))?;
    let mut object = updated.value.clone();
    for key in ["name", "namespace", "resourceVersion"] {
        object["metadata"][key] = stored["metadata"][key].clone();
    }
    stored = take(installer.server.update(&object, &stored, false), Step::Main, updated.origin)?;
    match with_status(&stored, &updated.value, crd) {
        Some(object) => take(installer.server.update(&object, &stored, true), Step::Status, updated.origin),
        None => Ok(stored),
    }
}

/// Returns `stored` with the status of `written`, if that takes a write of its own.
fn with_status(stored: &Value, written: &Value, crd: &Crd) -> Option<Value> {
    crd.version(version_of(stored))?.subresources.status.as_ref()?;
    let mut object = stored.clone();
    object["status"] = written.get("status")?.clone();
    Some(object)
}

/// Returns a unified diff, if the two differ.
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
