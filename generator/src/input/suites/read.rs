//! Reads suite files.

use std::path::PathBuf;

use crdsmith_schemas::decode::{Fields, Sink};
use crdsmith_schemas::manifest::{Data, Manifest, Node, Quota};
use crdsmith_schemas::{Finding, Origin};
use serde_json::Value;

use super::{Expected, Located, Suite, TestCase};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Source, Sources};
use crate::input::manifests::{self, EXTENSIONS};

/// How many values a file of suites may hold. Each is kept several times.
const MAX_VALUES: usize = 1_000_000;

/// Reads the suites in files and folders. In a folder, documents with neither `crdName` nor `tests` are left out.
pub fn read(paths: &[PathBuf], sources: &Sources, diagnostics: &Diagnostics) -> Vec<Suite> {
    let mut suites = Vec::new();
    for path in paths {
        let before = suites.len();
        for source in manifests::read_all(path, EXTENSIONS, sources, diagnostics) {
            suites.extend(suites_in(&source, diagnostics));
        }
        if suites.len() == before && !diagnostics.has_errors() {
            let error = Diagnostic::of(Code::NoSuites, format!("{} holds no test suite", path.display())).in_file(path);
            diagnostics.push(error.help("a suite has a `crdName`, and `tests` with `onCreate` or `onUpdate`"));
        }
    }
    suites
}

fn suites_in(source: &Source, diagnostics: &Diagnostics) -> Vec<Suite> {
    // The objects inside the cases count towards the limits of the file.
    let (quota, sink) = (Quota::of(MAX_VALUES), Sink::default());
    let documents = manifests::objects_in(source, &quota, diagnostics);
    let is_suite = |document: &&Node| document.get("crdName").or(document.get("tests")).is_some();
    let read = |document| Fields::new(document, "a suite", &sink).read(|fields| suite(fields, &quota));
    let suites = documents.iter().filter(is_suite).map(read).collect();
    diagnostics.extend(sink.into_findings());
    suites
}

fn suite(fields: &mut Fields, quota: &Quota) -> Suite {
    for ignored in ["apiVersion", "name", "version"] {
        fields.get(ignored);
    }
    let cases = fields.nested("tests", |fields| {
        let mut cases = fields.each("onCreate", |fields| case(fields, false, quota));
        cases.extend(fields.each("onUpdate", |fields| case(fields, true, quota)));
        cases
    });
    let cases = cases.unwrap_or_default();
    if cases.is_empty() {
        fields
            .sink
            .push(invalid(fields.origin_of("tests"), "this suite has no case").help("add one under `tests.onCreate`"));
    }
    let gates = fields.strings("featureGates").into_iter().chain(fields.optional_string("featureGate")).collect();
    Suite { crd_name: text(fields, "crdName"), gates, cases }
}

fn case(fields: &mut Fields, is_update: bool, quota: &Quota) -> TestCase {
    let initial = object(fields, "initial", quota);
    let updated = is_update.then(|| object(fields, "updated", quota));
    let patches = if is_update { patches(fields) } else { Located::default() };
    let expected = expected(fields, updated.as_ref().unwrap_or(&initial).origin, is_update, quota);
    TestCase { name: text(fields, "name"), patches, initial, updated, expected }
}

/// An expected error wins over an expected object. `written` is the origin of the last object that the case writes.
fn expected(fields: &mut Fields, written: Origin, is_update: bool, quota: &Quota) -> Located<Expected> {
    let error = fields.optional_string("expectedError");
    let status_error = is_update.then(|| fields.optional_string("expectedStatusError")).flatten();
    let has_object =
        fields.get("expected").is_some_and(|node| node.as_str().is_none_or(|text| !text.trim().is_empty()));
    let (key, value) = match (error, status_error) {
        (Some(error), _) => ("expectedError", Expected::Error(error)),
        (None, Some(error)) => ("expectedStatusError", Expected::StatusError(error)),
        (None, None) if has_object => ("expected", Expected::Object(object(fields, "expected", quota).value)),
        (None, None) => return Located { value: Expected::AsWritten, origin: written },
    };
    Located { value, origin: label(fields, key) }
}

fn text(fields: &mut Fields, key: &'static str) -> Located<String> {
    if fields.get(key).is_none() {
        fields.sink.push(invalid(fields.node.label(), format!("`{key}` is missing")));
    }
    Located { value: fields.string(key), origin: fields.origin_of(key) }
}

/// Reads an object, which a suite holds as YAML inside a string.
fn object(fields: &mut Fields, key: &'static str, quota: &Quota) -> Located<Value> {
    let (yaml, origin) = (text(fields, key).value, label(fields, key));
    if quota.is_exceeded() {
        return Located::default();
    }
    let Manifest { documents, findings } = Manifest::parse_within(&yaml, Origin::default(), quota);
    let is_whole = |object: &Node| {
        !object.text("apiVersion").is_empty()
            && !object.text("kind").is_empty()
            && object.get("metadata").is_none_or(|metadata| matches!(metadata.data, Data::Map(_) | Data::Null))
    };
    match (&documents[..], findings.into_iter().find(Finding::is_error)) {
        (_, Some(error)) => fields.sink.push(Finding { origin, ..error }),
        ([object], None) if is_whole(object) => return Located { value: object.to_json(), origin },
        // `text` has reported it.
        _ if fields.get(key).and_then(Node::as_str).is_none() => {}
        _ => {
            fields.sink.push(invalid(origin, format!("`{key}` must hold one object, with its `apiVersion` and `kind`")))
        }
    }
    Located::default()
}

fn patches(fields: &mut Fields) -> Located<json_patch::Patch> {
    const KEY: &str = "initialCRDPatches";
    let origin = label(fields, KEY);
    let patch = serde_json::from_value(fields.list(KEY, Node::to_json).into()).unwrap_or_else(|error| {
        fields.sink.push(invalid(origin, format!("this is not a JSON patch: {error}")));
        json_patch::Patch::default()
    });
    Located { value: patch, origin }
}

fn label(fields: &Fields, key: &str) -> Origin {
    fields.node.get(key).unwrap_or(fields.node).label()
}

fn invalid(origin: Origin, message: impl Into<String>) -> Finding {
    Finding::error("invalid-suite", origin, message)
}
