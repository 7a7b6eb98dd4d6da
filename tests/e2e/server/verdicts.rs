//! `lint` refuses the CRDs that the server refuses, and for the same reasons.

use std::path::Path;

use crdsmith_schemas::Finding;
use crdsmith_tests::{Server, repository, yaml};
use regex::Regex;
use serde_json::{Value, json};

use super::{findings, widget_crd};

/// Each of our errors, with the phrases of which the server's message has one when it refuses for that reason.
const SERVER_PHRASES: &[(&str, &[&str])] = &[
    ("cel-cost", &["cost exceeds budget"]),
    ("cel-field-path", &[".fieldPath: Invalid value"]),
    ("cel-literal", &["invalid duration argument", "expected type 'int' but found"]),
    ("cel-message", &[".message: Required value"]),
    ("cel-old-self-in-list", &["oldSelf cannot be used on the uncorrelatable portion"]),
    ("cel-optional-old-self", &[".optionalOldSelf: Invalid value"]),
    ("cel-result-type", &["must evaluate to a"]),
    ("cel-syntax", &["Syntax error"]),
    ("cel-too-new", &["undeclared reference"]),
    ("cel-type", &["found no matching overload"]),
    ("cel-unknown-field", &["undefined field", "undeclared reference"]),
    ("cel-untyped-node", &["failed to construct type information"]),
    ("forbidden-keyword", &["must be true or undefined", "items must be a schema object"]),
    ("invalid-column", &["spec.additionalPrinterColumns["]),
    ("invalid-default", &[".default: Invalid value", ".default."]),
    ("invalid-deprecation-warning", &[".deprecationWarning: Invalid value"]),
    ("invalid-embedded-resource", &["if x-kubernetes-embedded-resource is true"]),
    ("invalid-group", &["spec.group: Invalid value"]),
    ("invalid-list-items", &["as item of a list with x-kubernetes-list-type"]),
    ("invalid-list-keys", &["x-kubernetes-list-map-keys"]),
    ("invalid-name", &["spec.names.", "].name: Invalid value"]),
    ("invalid-pattern", &["must be a valid regular expression"]),
    ("invalid-root", &["at the root"]),
    ("invalid-scale", &["spec.subresources.scale."]),
    ("invalid-selectable-field", &["spec.selectableFields["]),
    ("keyword-in-junctor", &["must be empty to be structural"]),
    ("misplaced-list-type", &["must be array if x-kubernetes-list-type is specified"]),
    ("misplaced-map-type", &["must be object if x-kubernetes-map-type is specified"]),
    ("missing-items", &[".items: Required value"]),
    ("missing-type", &[".type: Required value"]),
    ("properties-and-map", &["additionalProperties and properties are mutual exclusive"]),
    ("root-keyword-with-status", &["at the root of the schema if the status subresource is enabled"]),
    ("root-metadata", &["must not specify anything other than name and generateName"]),
    ("storage-version", &["must have exactly one version marked as storage version"]),
    ("undecodable", &["json: cannot unmarshal"]),
    ("unknown-field", &["strict decoding error: unknown field"]),
];

#[test]
fn lint_agrees_with_the_recorded_verdicts() {
    assert_agrees_with_verdicts(&repository().join("tests/fixtures/server/verdicts"));
}

/// Checks each recorded verdict in a folder: a CRD, whether the server accepted it, and the server's message.
pub fn assert_agrees_with_verdicts(folder: &Path) {
    let read = |path| serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let verdicts: Vec<Value> = folder.read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect();
    let (mut disagreements, property) = (Vec::new(), Regex::new(r"\.properties\[([^\]]*)\]").unwrap());
    for verdict in &verdicts {
        let (name, message) = (&verdict["name"], verdict["message"].as_str().unwrap_or_default());
        let errors = errors(&verdict["crd"]);
        if errors.is_empty() != verdict["accepted"] {
            disagreements.push(format!("{name}: we find {errors:?}, and the server says {message:?}"));
        }
        let with_our_paths = property.replace_all(message, ".$1").replace(".items", "[*]");
        for error in errors {
            let phrases = SERVER_PHRASES.iter().filter(|(name, _)| *name == error.name).flat_map(|(_, all)| *all);
            let has_reason = phrases.into_iter().any(|phrase| message.contains(phrase));
            if !has_reason || !with_our_paths.contains(&format!(".{}", error.path)) {
                disagreements.push(format!("{name}: we find {error:?}, and the server says {message:?}"));
            }
        }
    }
    assert!(verdicts.len() > 100, "{} has only {} verdicts", folder.display(), verdicts.len());
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}

fn errors(crd: &Value) -> Vec<Finding> {
    findings(crd).into_iter().filter(Finding::is_error).collect()
}

fn with_spec(spec: Value) -> Value {
    widget_crd("verdicts.test", &json!({"type": "object", "properties": {"spec": spec}}))
}

/// Asserts that we find one error, which is `name` and mentions `subject`, and that the server refuses with `phrase`.
#[track_caller]
fn assert_both_refuse(crd: &Value, name: &str, subject: &str, phrase: &str) {
    Server::shared().dry_run_crd(crd).refused(phrase);
    let errors = errors(crd);
    assert!(matches!(&errors[..], [error] if error.name == name && error.message.contains(subject)), "{errors:#?}");
}

#[test]
fn the_server_refuses_each_invalid_list_key() {
    let list = |list_type: &str, keys: &[&str]| {
        let items = yaml(
            "{type: object, required: [name, tags, nullable], properties: {
                name: {type: string}, port: {type: integer, default: 80}, optional: {type: string},
                tags: {type: array, items: {type: string}}, nullable: {type: string, nullable: true}}}",
        );
        with_spec(json!({
            "type": "array", "items": items, "x-kubernetes-list-type": list_type, "x-kubernetes-list-map-keys": keys,
        }))
    };
    let valid = list("map", &["name", "port"]);
    Server::shared().dry_run_crd(&valid).accepted();
    assert_eq!(errors(&valid), []);

    for (crd, subject, phrase) in [
        (list("map", &[]), "keys", "must not be empty if x-kubernetes-list-type is map"),
        (list("atomic", &["name"]), "keys", "must be map if x-kubernetes-list-map-keys is non-empty"),
        (list("map", &["name", "name"]), "`name`", "must not contain duplicate entries"),
        (list("map", &["missing"]), "`missing`", "entries must all be names of item properties"),
        (list("map", &["tags"]), "`tags`", "must be a scalar type"),
        (list("map", &["nullable"]), "`nullable`", "so it cannot be nullable"),
        (list("map", &["optional"]), "`optional`", "must have a default or be a required property"),
    ] {
        assert_both_refuse(&crd, "invalid-list-keys", subject, phrase);
    }
}

#[test]
fn the_server_refuses_each_forbidden_keyword() {
    for (keyword, value, phrase) in [
        ("uniqueItems", json!(true), "uniqueItems cannot be set to true"),
        ("items", json!([{"type": "string"}]), "items must be a schema object and not an array"),
        ("x-kubernetes-preserve-unknown-fields", json!(false), "must be true or undefined"),
        ("$ref", json!("#/definitions/a"), "$ref is not supported"),
        ("$schema", json!("http://json-schema.org/draft-04/schema"), "'schema' is not supported"),
        ("id", json!("a"), "id is not supported"),
        ("additionalItems", json!(false), "additionalItems is not supported"),
        ("definitions", json!({"a": {}}), "definitions is not supported"),
        ("dependencies", json!({"a": ["b"]}), "dependencies is not supported"),
        ("patternProperties", json!({"a": {}}), "patternProperties is not supported"),
    ] {
        let crd = with_spec(json!({"type": "object", keyword: value}));
        assert_both_refuse(&crd, "forbidden-keyword", keyword, phrase);
    }
    let mut crd = with_spec(json!({"type": "object"}));
    crd["spec"]["preserveUnknownFields"] = json!(true);
    assert_both_refuse(&crd, "forbidden-keyword", "preserveUnknownFields", "cannot set to true");
}
