use crdsmith_tests::Run;
use serde_json::{Value, json};

use super::{fixture, released_examples};

#[test]
fn the_examples_and_their_generated_rust_compile_and_pass_their_tests() {
    let project = released_examples();
    project.cargo().args(["test", "--lib", "--offline"]).run().succeeds().says("test result: ok. 4 passed");
}

#[test]
fn a_dropped_fields_annotation_is_restored() {
    let recorded: Value = serde_json::from_str(&fixture("dropped-fields.json")).unwrap();
    let (original, converted) = (&recorded["original"], &recorded["converted"]);
    let review = json!({"request": {"desiredAPIVersion": original["apiVersion"], "objects": [converted]}});
    let response = example_api::generated::converter().review(&review)["response"].take();
    assert_eq!(response["convertedObjects"], json!([original]), "{response}");
}
