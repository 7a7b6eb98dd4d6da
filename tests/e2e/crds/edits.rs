use crdsmith_tests::{Project, Server, yaml};
use indoc::indoc;
use serde_json::Value;

use super::{generate, pets, spec_of};

const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

fn generated(project: &Project) -> [Value; 2] {
    generate(project).succeeds();
    ["cats", "dogs"].map(|plural| yaml(&project.read(&format!("generated/crds/pets.test_{plural}.yaml"))))
}

#[test]
fn labels_annotations_and_patches_reach_the_crds() {
    let [cat, dog] = generated(&pets(&indoc::formatdoc! {r#"
        [crds]
        labels = {{ team = "pets" }}
        patches = [
            {{ op = "add", path = "/metadata/annotations/a.test~1b", value = "c" }},
            {{ op = "add", path = "{SPEC}/properties/name/maxLength", value = 9, kinds = ["Dog.pets.test"] }},
            {{ op = "remove", path = "{SPEC}/properties/collars", kinds = ["Dog"] }},
        ]
    "#}));
    assert_eq!(cat["metadata"], yaml("{name: cats.pets.test, labels: {team: pets}, annotations: {a.test/b: c}}"));
    assert_eq!(spec_of(&dog)["properties"]["name"]["maxLength"], 9);
    assert!(spec_of(&dog)["properties"]["collars"].is_null() && spec_of(&cat)["properties"]["collars"].is_object());
    Server::shared().dry_run_crd(&dog).accepted();
}

#[test]
fn a_bad_patch_is_an_error_at_the_patch() {
    for (patch, message) in [
        ("op = 'remove', path = '/spec/nothing'".to_owned(), "path is invalid at `/spec/nothing`"),
        ("op = 'add', path = '/spec/x'".to_owned(), "missing field `value`"),
        ("op = 'replace', path = '/spec/scope', value = 'Global'".to_owned(), "the result is not a CRD"),
        ("op = 'replace', path = '/kind', value = 'Pod'".to_owned(), "a CRD cannot hold that at `/kind`"),
        (format!("op = 'add', path = '{SPEC}/maxLenght', value = 1"), "spec/maxLenght`"),
        (format!("op = 'add', path = '{SPEC}/properties/name/pattern', value = '(?=a)'"), "regexp"),
    ] {
        for table in ["[crds]", "[[crds.destinations]]"] {
            let finished = generate(&pets(&format!("{table}\npatches = [{{ {patch} }}]")));
            assert_ne!(finished.code, Some(0), "{patch}");
            finished.says(message).says("crdsmith.toml:3:");
        }
    }
}

#[test]
fn a_patch_leaves_other_mistakes_at_their_own_lines() {
    let project = pets("[crds]\npatches = [{ op = 'add', path = '/spec/names/categories', value = ['all'] }]");
    project.edit("in/crds.json", r#""type":"integer""#, r#""type":"integer","default":"one""#);
    generate(&project).says("in/crds.json:1:").never_says("crdsmith.toml:");
}

#[test]
fn descriptions_are_trimmed_by_length_and_by_subtree() {
    let [cat, dog] = generated(&pets(indoc! {r#"
        [crds]
        max-description-length = 20
        descriptions = [{ below = "spec.collars", kinds = ["Dog"] }, { below = "spec.collars[*]", kinds = ["Cat"], max-length = 99 }]
    "#}));
    let size = |crd| &spec_of(crd)["properties"]["collars"]["items"]["properties"]["size"]["description"];
    assert_eq!(spec_of(&cat)["description"], "A pet.");
    assert_eq!(spec_of(&cat)["properties"]["name"]["description"], "What it answers...");
    assert_eq!(size(&cat), "In millimetres. Not inches.");
    assert_eq!(spec_of(&dog)["properties"]["collars"]["description"], "One for each day.");
    assert!(size(&dog).is_null());

    let [cat, _] = generated(&pets("[crds]\nmax-description-length = 0"));
    assert!(!cat.to_string().contains("description"));
    generate(&pets("[crds]\ndescriptions = [{ below = 'spec.colars' }]")).succeeds().says("no CRD has the field");
}
