//! What a CRD says of its root's `apiVersion`, `kind` and `metadata`.

use crdsmith_tests::{Run, yaml};
use serde_json::{Value, json};

use super::imported::Imported;
use super::{holding, regenerated};
use crate::crds::crd;
use crate::crdsmith;

const FIELDS: &str = "/spec/versions/0/schema/openAPIV3Schema/properties";

fn with_fields(fields: &Value) -> Value {
    let mut crd = crd("fields.lift.example.com", "Lamp", json!({"type": "object"}));
    crd.pointer_mut(FIELDS).unwrap().as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    crd
}

#[test]
fn their_keywords_come_back_from_the_model_and_from_rust() {
    for fields in [
        "{apiVersion: {type: string, pattern: '/v1$'}, kind: {type: string, enum: [Lamp], description: A lamp.}}",
        "{kind: {type: string, x-kubernetes-validations: [{rule: self != '', message: name it}]}}",
        "{apiVersion: {type: string, description: Always the first version.}, metadata: {type: object, example: {}}}",
    ] {
        let fields = yaml(fields);
        let project = holding(&[with_fields(&fields)]);
        let imported = Imported::new(&project.path("crds"), "imported-fields").generated_crds();
        for crds in [regenerated(&project.path("crds")), imported] {
            for (name, schema) in fields.as_object().unwrap() {
                assert_eq!(&crds[0].pointer(FIELDS).unwrap()[name], schema);
            }
        }
    }
}

#[test]
fn kubernetes_own_description_needs_no_marker_unless_it_was_edited() {
    let stock = "Kind is a string value representing the REST resource this object represents.\n\
        Servers may infer this from the endpoint the client submits requests to.\nCannot be updated.\nIn CamelCase.\n\
        More info: https://git.k8s.io/community/conventions.md";
    for (description, is_kept) in [(stock.to_owned(), false), (format!("{stock} Always Lamp."), true)] {
        let crd = with_fields(&json!({"kind": {"type": "string", "description": description}}));
        let Imported(project) = Imported::new(&holding(&[crd]).path("crds"), "imported-stock");
        assert_eq!(project.read("src/v1/lamp.rs").contains("Kind is a string"), is_kept);
    }
}

#[test]
fn a_keyword_that_the_server_refuses_there_is_an_error_and_not_dropped() {
    let project = holding(&[with_fields(&yaml("kind: {type: string, default: Lamp}"))]);
    crdsmith(project.root()).args(["generate", "crds", "--only", "crds"]).run().exits(2).says("default-in-metadata");
}

#[test]
fn diff_sees_them_change() {
    let side = |values: &str| holding(&[with_fields(&yaml(&format!("kind: {{type: string, enum: {values}}}")))]);
    let (old, new) = (side("[Lamp, Torch]"), side("[Torch]"));
    crdsmith(new.root()).args(["diff", "crds", "--against"]).arg(old.path("crds")).run().exits(1).says("`kind`");
}
