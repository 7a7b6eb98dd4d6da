//! Types that several kinds use, and the order in which the kinds are read.

use std::collections::BTreeMap;

use crdsmith_tests::{Project, Run, yaml};
use indoc::{formatdoc, indoc};
use regex::Regex;
use serde_json::{Value, json};

use super::{holding, random};
use crate::crds::{crd, project_of};
use crate::crdsmith;

/// Three kinds. The first two have the same spec, and the third has parts of it.
fn pumps() -> [Value; 3] {
    let spec = yaml(indoc! {"
        type: object
        properties:
          config: {type: object, properties: {mode: {type: string, enum: [Fast, Slow]}}}
          names: {type: array, items: {type: string, description: A name.}}
          tls: {type: object, properties: {ca: {type: string}}}
          peer: {type: object, properties: {tls: {type: object, properties: {key: {type: string}}}}}
    "});
    let parts = json!({"options": spec["properties"]["config"], "names": spec["properties"]["names"]});
    let kind = |name, spec| crd("shared.lift.example.com", name, spec);
    [
        kind("Pump", spec.clone()),
        kind("ClusterPump", spec),
        kind("Valve", json!({"type": "object", "properties": parts})),
    ]
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    let mut names: Vec<_> = Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_shared_type_is_named_after_none_of_its_kinds() {
    let project = holding(&pumps());
    crdsmith(project.root()).args(["generate", "crds", "--only", "docs,terraform"]).run().succeeds();
    crdsmith(project.root()).args(["import", "crds", "--out", "api"]).run().succeeds();

    let page = project.read("generated/docs/shared.lift.example.com_pumps.md");
    let types = page.split_once("\n## Types").unwrap().1;
    assert_eq!(captured(r"(?m)^#+ (.+)", types), ["Peer", "SharedConfig", "SharedSpec", "Tls (Peer)", "Tls (Shared)"]);
    let go = project.read("generated/terraform/internal/apis/shared_lift_example_com_v1/types.go");
    assert_eq!(
        captured(r"type (\w+)Model struct", &go),
        ["ClusterPump", "Peer", "PeerTls", "Pump", "SharedConfig", "SharedSpec", "Tls", "Valve", "ValveSpec"]
    );
    assert_eq!(
        captured(r"pub (?:struct|enum) (\w+)", &project.read("api/src/v1/common.rs")),
        ["Peer", "PeerTls", "SharedConfig", "SharedConfigMode", "SharedSpec", "SharedSpecName", "SharedTls"]
    );
}

#[test]
fn a_setting_can_name_a_shared_type_after_any_of_its_kinds() {
    for (types, models) in [
        (r#"["PumpSpec"]"#, &["Peer", "PeerTls", "PumpConfig", "PumpSpec", "Tls"][..]),
        (r#"["ValveOptions"]"#, &["ValveOptions"]),
        (r#"["ClusterPump.spec.config"]"#, &["ClusterPumpConfig"]),
        (r#"["Pump.spec.config", "ClusterPump.spec.config"]"#, &["SharedConfig"]),
        (r#"["SharedConfig"]"#, &["SharedConfig"]),
    ] {
        let settings = formatdoc! {r#"
            outputs = ["terraform"]
            [terraform]
            dir = "models"
            models-only = true
            import-path = "example.com/models"
            types = {types}
        "#};
        let project = project_of(&pumps(), &settings);
        crdsmith(project.root()).arg("generate").run().succeeds();
        assert_eq!(captured(r"type (\w+)Model struct", &project.read("models/apis/shared/types.go")), models);
    }
}

#[test]
fn the_order_of_documents_changes_no_byte() {
    let outputs = |crds: &[Value]| -> [BTreeMap<String, Vec<u8>>; 2] {
        let project = Project::empty();
        project.write("all.json", json!({"apiVersion": "v1", "kind": "List", "items": crds}).to_string());
        crdsmith(project.root()).args(["generate", "all.json", "--only", "crds,docs,terraform"]).run().succeeds();
        crdsmith(project.root()).args(["import", "all.json", "--out", "api"]).run().succeeds();
        [project.files("generated"), project.files("api")]
    };
    // Terraform would refuse some of the random fields' names.
    let as_json = |mut crd: Value| {
        let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        *root = serde_json::from_str(&root.to_string().replace("\"Type\"", "\"sort\"")).unwrap();
        crd
    };
    let mut crds: Vec<_> = random::crds(5, 6).0.into_iter().map(as_json).chain(pumps()).collect();
    let first = outputs(&crds);
    crds.reverse();
    assert!(outputs(&crds) == first);
    fastrand::Rng::with_seed(1).shuffle(&mut crds);
    assert!(outputs(&crds) == first);
}
