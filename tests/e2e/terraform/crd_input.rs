//! A provider straight from CRD files, in a folder with no Rust; and how it behaves when its API changes.

use std::sync::LazyLock;

use crdsmith_tests::terraform::{Provider, Workspace};
use crdsmith_tests::{Project, Server};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{generate_provider, resource};

fn project() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/terraform/odd", "");
    project
}

fn crd(project: &Project, kind: &str) -> Value {
    let text = project.read("crds.yaml");
    let mut crds = serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap());
    crds.find(|crd| crd["spec"]["names"]["kind"] == kind).unwrap()
}

fn workspace_in(namespace: &str) -> (Workspace, &'static Server) {
    static BUILT: LazyLock<Provider> = LazyLock::new(|| generate_provider(&project(), "odd", "odd"));
    let server = Server::shared();
    server.create_namespace(namespace);
    (Workspace::new(&BUILT, server), server)
}

fn without_resource_fields(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|key, _| !["apiVersion", "kind", "metadata"].contains(&key.as_str()));
    object
}

#[test]
fn a_kind_without_a_spec_has_odd_names_and_embedded_resources() {
    let (workspace, server) = workspace_in("tf-odd");
    server.install(&crd(&project(), "Bundle"));
    let body = r#"
        cloud             = "a"
        tls_crt           = "pem"
        ref               = "other"
        n3scale           = 3
        gr_u00f6_u00df_e  = 1.5
        port              = "007"
        matrix            = [[1], []]
        primary           = { token = lower("HIDDEN") }
        secondary         = { token = lower("SHOWN") }
        values            = { replicas = 1, additional_properties = jsonencode({ someKey = { a = 1 } }) }
        manifest          = jsonencode({ apiVersion = "v1", kind = "ConfigMap", data = { a = "b" } })
        job               = { api_version = "batch/v1", kind = "Job", spec = { image = "i" } }
    "#;
    workspace.configure(&resource("odd_bundle_v1", "tf-odd", body)).run("plan").says("shown").never_says("hidden");
    workspace.apply();
    let path = "/apis/odd.example.com/v1/namespaces/tf-odd/bundles/it";
    let expected = json!({
        "provider": "a", "tls.crt": "pem", "$ref": "other", "3scale": 3, "größe": 1.5, "port": "007",
        "matrix": [[1], []], "primary": {"token": "hidden"}, "secondary": {"token": "shown"},
        "values": {"replicas": 1, "someKey": {"a": 1}},
        "manifest": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b"}},
        "job": {"apiVersion": "batch/v1", "kind": "Job", "spec": {"image": "i"}},
    });
    assert_eq!(without_resource_fields(server.get(path).accepted()), expected);
    workspace.forget_all().run("import odd_bundle_v1.it tf-odd/it").succeeds();
    workspace.plans_nothing();

    workspace.configure(&resource("odd_bundle_v1", "tf-odd", "cloud = \"b\"")).plans(&["replace"]);
    workspace.configure(&resource("odd_bundle_v1", "tf-odd", "values = {}")).plans(&["update"]).apply();
    assert_eq!(without_resource_fields(server.get(path).accepted()), json!({"values": {}}));
}

#[test]
fn a_kind_without_a_schema_takes_json() {
    let (workspace, server) = workspace_in("tf-blob");
    let path = "/apis/odd.example.com/v1/namespaces/tf-blob/blobs/it";
    workspace.configure(&resource("odd_anything_v1", "tf-blob", "additional_properties = jsonencode({ spec = [1] })"));
    workspace.try_apply().exits(1).says("does not serve blobs in odd.example.com/v1: the CRD is not installed");

    server.install(&crd(&project(), "Blob"));
    workspace.apply();
    server.merge_patch(path, &json!({"status": {"up": true}})).accepted();
    workspace.apply();
    assert_eq!(without_resource_fields(server.get(path).accepted()), json!({"spec": [1], "status": {"up": true}}));
    assert_eq!(workspace.state("it")["status"], r#"{"up":true}"#);

    server.delete("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/blobs.odd.example.com").accepted();
    server.wait_until("the CRD is gone", || server.get(path.trim_end_matches("/it")).status == 404);
    workspace.try_apply().exits(1).says("the CRD is not installed");
    assert_eq!(workspace.state("it")["id"], "tf-blob/it");
}

#[test]
fn moved_takes_an_object_to_another_version_also_from_one_that_is_no_longer_served() {
    let (workspace, server) = workspace_in("tf-moved");
    let mut queues = crd(&project(), "Queue");
    server.install(&queues);
    let queue =
        |version: &str| resource(&format!("odd_queue_{version}"), "tf-moved", r#"spec = { depth = 1, region = "a" }"#);
    let path = |version: &str| format!("/apis/odd.example.com/{version}/namespaces/tf-moved/queues/it");
    workspace.configure(&queue("v1beta1")).try_apply().succeeds().says("move to v1");
    let before = server.get(&path("v1")).accepted();

    queues["spec"]["versions"][0]["served"] = false.into();
    server.install(&queues);
    server.wait_until("the version is gone", || server.get(&path("v1beta1")).status == 404);
    for command in ["apply -auto-approve", "destroy -auto-approve -refresh=false"] {
        workspace.run(command).exits(1).says("does not serve queues in odd.example.com/v1beta1");
        assert_eq!(workspace.state("it")["id"], "tf-moved/it");
    }

    let moved = |to: &str| format!("moved {{\nfrom = odd_queue_v1beta1.it\nto = {to}.it\n}}\n");
    workspace.configure(&(resource("odd_cache_v1", "tf-moved", "") + &moved("odd_cache_v1")));
    workspace.run("plan").exits(1).says("Unable to Move Resource State");
    workspace.configure(&(queue("v1") + &moved("odd_queue_v1"))).plans(&["move"]).apply();
    assert_eq!(server.get(&path("v1")).accepted(), before);
    assert_eq!(workspace.state("it")["metadata"]["uid"], before["metadata"]["uid"]);
}

#[test]
fn old_state_plans_after_fields_are_added_removed_and_retyped() {
    let (workspace, server) = workspace_in("tf-evolve");
    let (project, path) = (project(), "/apis/odd.example.com/v1/namespaces/tf-evolve/caches/it");
    server.install(&crd(&project, "Cache"));
    let cache = |spec: &str| resource("odd_cache_v1", "tf-evolve", &format!("spec = {{ kept = \"a\", {spec} }}"));
    workspace.configure(&cache(r#"removed = "b", size = 1, hosts = "c""#)).apply();
    let uid = server.get(path).accepted()["metadata"]["uid"].take();

    (project.edit("crds.yaml", "removed: {type: string}", "added: {type: integer, default: 7}"))
        .edit("crds.yaml", "size: {type: integer}", "size: {type: string}")
        .edit("crds.yaml", "hosts: {type: string}", "hosts: {type: array, items: {type: string}}");
    server.install(&crd(&project, "Cache"));
    workspace.switch_to(&generate_provider(&project, "odd", "odd-evolved"));
    workspace.configure(&cache(r#"size = "1Gi", hosts = ["c"]"#));
    workspace.run("plan").succeeds().says("Unexpected type in the object");
    workspace.plans(&["update"]).apply();

    let stored = server.get(path).accepted();
    assert_eq!(stored["spec"], json!({"kept": "a", "added": 7, "size": "1Gi", "hosts": ["c"]}));
    assert_eq!(stored["metadata"]["uid"], uid);
}
