//! The first `diff` of an operator: its source against the CRD that kube makes of the same types.

mod unchanged {
    include!("../../fixtures/diff/unchanged_operator.rs");
}

use crdsmith_tests::{Project, Run};
use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::{changes, diff, listed, text};
use crate::crdsmith;

const SOURCE: &str = include_str!("../../fixtures/diff/unchanged_operator.rs");
const AGAINST_SHIPPED: [&str; 2] = ["--against", "shipped.json"];

fn operator() -> Project {
    let project = Project::new_crate("queues", SOURCE);
    // No server takes what schemars 1 writes for integer keys, so this has what schemars 0.8 wrote.
    let mut shipped = json!(unchanged::Queue::crd());
    shipped["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["weights"] =
        json!({"type": "object", "additionalProperties": {"type": "string"}});
    project.write("shipped.json", shipped.to_string());
    project.write("crdsmith.toml", "outputs = ['crds']\n[crds]\nconventions = false");
    crdsmith(project.root()).arg("generate").run().succeeds();
    project
}

fn breaking(project: &Project, arguments: &[&str]) -> Vec<String> {
    let mut found = changes(project, arguments);
    found.retain(|change| change["verdict"] == "breaking");
    listed(&found)
}

#[test]
fn each_cause_is_one_warning_with_a_count() {
    let project = operator();
    let found = changes(&project, &AGAINST_SHIPPED);
    assert!(found.iter().all(|change| change["verdict"] == "warning" && change["breaks"] == json!([])), "{found:#?}");
    let mut starts: Vec<_> = found.iter().map(|change| text(change, "message").split(',').next().unwrap()).collect();
    starts.sort();
    assert_eq!(
        starts,
        [
            "a rule now demands integer keys of 1 field",
            "free-form data is now spelt another way in 1 field",
            "nulls are now left out of the default of 1 field",
            "the pattern of a quantity now applies to 1 field",
            "the pattern of a time now applies to 2 fields",
            "the pattern of an IP address now applies to 1 field",
            "the range of the Rust type now applies to 1 field",
        ]
    );
    diff(&project, &AGAINST_SHIPPED).succeeds().says("no breaking changes, 7 warnings");
    diff(&project, &[&AGAINST_SHIPPED[..], &["--markdown"]].concat()).succeeds().says("| nobody |");
}

#[test]
fn a_real_tightening_of_the_same_keywords_is_an_error() {
    let project = operator();
    for (from, to, expected) in [
        ("pub port:", "#[schemars(extend(\"minimum\" = 1))] pub port:", &["bound-tightened spec.port"][..]),
        ("pub memory:", "#[schemars(extend(\"pattern\" = \"Gi$\"))] pub memory:", &["pattern-changed spec.memory"]),
        ("label: String", "label: IpAddr", &["pattern-changed spec.label"]),
        ("label: String", "label: Time", &["pattern-changed spec.label", "format-changed spec.label"]),
        (
            "depth: i64",
            "depth: i32",
            &["bound-tightened spec.depth", "bound-tightened spec.depth", "format-changed spec.depth"],
        ),
        ("String, Plugin>", "String, String>", &["type-changed spec.plugins[*]"]),
        (
            "#[serde(default)]\n    pub retry: Retry,",
            "#[schemars(extend(\"default\" = {\"forever\": true}))] #[serde(default)] pub retry: Retry,",
            &["default-changed spec.retry"],
        ),
    ] {
        project.write("src/lib.rs", SOURCE).edit("src/lib.rs", from, to);
        assert_eq!(breaking(&project, &AGAINST_SHIPPED), expected, "{to}");
    }
}

#[test]
fn nothing_is_excused_against_our_own_crds_or_without_the_source() {
    let project = operator();
    assert!(breaking(&project, &["generated/crds", "--against", "shipped.json"]).len() > 7);

    // kube writes the same for a `Duration` as for a `String`, but crdsmith does not.
    project.edit("src/lib.rs", "label: String", "label: kube::core::Duration");
    let file = project.files("generated/crds").into_values().next().unwrap();
    let from_cluster: Value = crdsmith_tests::yaml(str::from_utf8(&file).unwrap());
    project.write("cluster.json", from_cluster.to_string());
    for against in ["generated/crds", "cluster.json"] {
        assert_eq!(breaking(&project, &["--against", against]), ["pattern-changed spec.label"]);
    }
}

#[test]
fn a_value_that_kubectl_read_as_a_boolean_was_never_allowed() {
    let crd = |values: Value| {
        let mode = json!({"type": "object", "properties": {"mode": {"type": "string", "enum": values}}});
        crate::crds::crd("adoption.test", "Switch", mode)
    };
    let found = super::changes_between(&crd(json!(["Auto", false])), &crd(json!(["Auto", "Off"])));
    assert_eq!(listed(&found), ["enum-value-added spec.mode"]);
}
