//! `validate --old` and `test` when the stored object is of another version, compared with the real server.

use crdsmith::ExactCrd;
use crdsmith_tests::{Project, Run, Server, serve_webhook};
use example_api::etcd::EtcdCluster;
use example_api::generated::converter;
use serde_json::{Value, json};

use crate::crdsmith;

fn cluster(version: &str, spec: Value) -> Value {
    let metadata = json!({"name": "a", "namespace": "default"});
    json!({"apiVersion": format!("etcd.example.com/{version}"), "kind": "EtcdCluster", "metadata": metadata, "spec": spec})
}

fn examples_serving_both_versions() -> Project {
    let project = Project::examples();
    project.edit("src/etcd/v1alpha1.rs", "served = false, ", "");
    project
}

/// Returns objects to store and their updates, with the reason for which the update is refused, if it is.
fn updates() -> Vec<(Value, Value, Option<&'static str>)> {
    let tolerations = json!([{"operator": "Exists"}]);
    let old = cluster("v1alpha1", json!({"version": "3.5.0", "podTemplate": {"spec": {"tolerations": tolerations}}}));
    let new = |storage: Value| cluster("v1alpha2", json!({"version": "3.6.0", "storage": storage}));
    vec![
        (old.clone(), new(json!({"size": "2Gi"})), None),
        (old.clone(), new(json!({"size": "1Mi"})), Some("never shrink")),
        (new(json!({"size": "2Gi"})), old, None),
    ]
}

#[test]
fn validate_gives_the_verdict_and_the_object_of_a_server_with_the_webhook() {
    let (project, server, converter) = (examples_serving_both_versions(), Server::start(), converter());
    let mut crd: Value = EtcdCluster::CRD.parse().unwrap();
    crd["spec"]["conversion"]["webhook"]["clientConfig"] = serve_webhook(move |review| converter.review(&review));
    crd["spec"]["versions"].as_array_mut().unwrap().iter_mut().for_each(|version| version["served"] = json!(true));
    server.install(&crd);
    let path =
        |object: &Value| format!("/apis/{}/namespaces/default/etcdclusters", object["apiVersion"].as_str().unwrap());

    for (old, mut new, refusal) in updates() {
        let stored = server.post(&path(&old), &old).accepted();
        new["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
        let real = server.put(&format!("{}/a", path(&new)), &new);
        server.delete(&format!("{}/a", path(&new))).accepted();
        project.write("old.json", stored.to_string()).write("new.json", new.to_string());
        let ours = crdsmith(project.root()).args(["validate", "new.json", "--old", "old.json", "--print"]).run();
        if let Some(reason) = refusal {
            real.refused(reason);
            ours.exits(1).says(reason);
        } else {
            let printed: Value = serde_json::from_str(&ours.succeeds().stdout).unwrap();
            assert_eq!(printed["spec"], real.accepted()["spec"]);
        }
    }
}

/// A kind whose `size` became `capacity`, which is immutable. `conversion` goes into its `converts_from`.
fn renamed(conversion: &str) -> Project {
    let source = indoc::formatdoc! {r#"
        use crdsmith::Api;
        use kube::CustomResource;
        use serde::{{Deserialize, Serialize}};
        pub mod v1 {{
            use super::*;
            #[derive(Api, Clone, CustomResource, Debug, Deserialize, Serialize)]
            #[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
            pub struct QueueSpec {{ pub size: u32 }}
        }}
        #[derive(Api, Clone, CustomResource, Debug, Deserialize, Serialize)]
        #[kube(group = "example.com", version = "v2", kind = "Queue", namespaced, storage = true)]
        #[crd(converts_from(v1::QueueSpec{conversion}), conversion_webhook(url = "https://example.com"))]
        pub struct QueueSpec {{ #[crd(from = "size", immutable)] pub capacity: u32 }}
        pub fn up(_: &v1::QueueSpec, _: &mut QueueSpec) {{}}
        pub fn down(_: &QueueSpec, _: &mut v1::QueueSpec) {{}}
    "#};
    let queue = |version: &str, spec: Value| json!({"apiVersion": format!("example.com/{version}"), "kind": "Queue", "metadata": {"name": "a"}, "spec": spec});
    let (old, same, other) =
        (queue("v1", json!({"size": 1})), queue("v2", json!({"capacity": 1})), queue("v2", json!({"capacity": 2})));
    let cases = json!([
        {"name": "same", "initial": old.to_string(), "updated": same.to_string()},
        {"name": "other", "initial": old.to_string(), "updated": other.to_string(), "expectedError": "immutable"},
    ]);
    let project = Project::new_crate("renamed", &source);
    project
        .write("old.json", old.to_string())
        .write("same.json", same.to_string())
        .write("other.json", other.to_string());
    project.write("suite.yaml", json!({"crdName": "queues.example.com", "tests": {"onUpdate": cases}}).to_string());
    project
}

#[test]
fn a_transition_rule_sees_the_value_that_has_moved() {
    let project = renamed("");
    let run = |arguments: &[&str]| crdsmith(project.root()).args(arguments).run();
    run(&["validate", "same.json", "--old", "old.json"]).succeeds();
    run(&["validate", "other.json", "--old", "old.json"]).exits(1).says("immutable");
    run(&["test", "suite.yaml"]).succeeds().says("2 cases passed");
}

#[test]
fn a_function_or_an_unknown_webhook_gives_no_verdict() {
    let project = renamed(", with = up, back = down");
    let run = |arguments: &[&str]| crdsmith(project.root()).args(arguments).run();
    run(&["validate", "same.json", "--old", "old.json"]).exits(2).says("no verdict").says("runs Rust code");
    run(&["test", "suite.yaml"]).exits(2).says("no verdict");
    run(&["validate", "other.json", "--old", "same.json"]).exits(1).says("immutable");

    run(&["generate", "--only", "crds"]).succeeds();
    let crd = project.read("generated/crds/example.com_queues.yaml");
    project.write("crd.yaml", crd.split_once("DO NOT EDIT.\n").unwrap().1);
    run(&["validate", "same.json", "--old", "old.json", "--api", "crd.yaml"]).exits(2).says("no verdict");
}

#[test]
fn a_suite_across_versions_gives_the_same_on_a_cluster() {
    let (project, kubeconfig) = (renamed(""), Server::shared().kubeconfig());
    crdsmith(project.root())
        .args(["test", "suite.yaml", "--kubeconfig"])
        .arg(kubeconfig)
        .run()
        .succeeds()
        .says("2 cases passed");
}
