//! What the provider does when the server refuses, delays or fails a request.

use std::thread;

use crdsmith_tests::Server;
use crdsmith_tests::terraform::Workspace;
use serde_json::json;

use super::{example_provider, examples_in, redis, redis_path, resource};

fn cluster(namespace: &str, body: &str) -> String {
    resource("example_etcd_cluster_v1alpha2", namespace, body)
}

fn cluster_path(namespace: &str) -> String {
    format!("/apis/etcd.example.com/v1alpha2/namespaces/{namespace}/etcdclusters/it")
}

#[test]
fn an_existing_object_is_not_adopted_but_the_printed_block_imports_it() {
    let (workspace, server) = examples_in("tf-exists");
    workspace.configure(&redis("tf-exists", "spec = { replicas = 5 }")).apply().forget_all();
    let refusal = workspace.configure(&redis("tf-exists", "spec = {}")).try_apply().exits(1).says("already exists");
    assert_eq!(server.get(&redis_path("tf-exists")).accepted()["spec"]["replicas"], 5);
    assert!(workspace.state("it").is_null());

    let block = r#"import { to = example_redis_v1alpha1.<name> id = "tf-exists/it" }"#;
    refusal.says(block);
    let block = block.replace("<name> ", "it\n").replace("{ ", "{\n").replace(" }", "\n}");
    workspace.configure(&(redis("tf-exists", "spec = { replicas = 5 }") + &block)).apply();
    assert_eq!(workspace.state("it")["id"], "tf-exists/it");
}

#[test]
fn what_is_missing_is_named() {
    let (workspace, _) = examples_in("tf-missing");
    workspace.configure(&redis("tf-nowhere", "spec = {}"));
    workspace.try_apply().exits(1).says(r#"namespaces "tf-nowhere" not found"#);
    workspace.run("import example_redis_v1alpha1.it it").exits(1).says(r#"is "namespace/name", not "it""#);
    workspace.run("import example_redis_v1alpha1.it tf-missing/it").exits(1).says("non-existent remote object");
    workspace.configure(r#"data "example_redis_v1alpha1" "it" { metadata = { name = "tf-missing" } }"#);
    workspace.run("plan").exits(1).says("Cannot read Redis default/tf-missing").says("does not exist");
}

#[test]
fn a_refusal_names_its_attribute_and_leaves_the_state() {
    let (workspace, server) = examples_in("tf-refused");
    let sized = |size: &str| {
        cluster("tf-refused", &format!("spec = {{ version = \"3.6.4\", storage = {{ size = {size:?} }} }}"))
    };
    workspace.configure(&sized("2Gi")).apply();
    let refusal = workspace.configure(&sized("1Gi")).try_apply().exits(1);
    refusal.says("refused spec.storage.size").says("may grow, but never shrink");
    assert_eq!(workspace.state("it")["spec"]["storage"]["size"], "2Gi");
    assert_eq!(server.get(&cluster_path("tf-refused")).accepted()["spec"]["storage"]["size"], "2Gi");
}

#[test]
fn wait_ends_when_the_controller_has_caught_up() {
    let (workspace, server) = examples_in("tf-wait");
    let path = cluster_path("tf-wait");
    let config = |version: &str, timeout: &str| {
        let body = indoc::formatdoc! {r#"
            spec     = {{ version = "{version}" }}
            wait     = {{ conditions = [{{ type = "Ready" }}], fields = {{ "status.ready_members" = 3 }} }}
            timeouts = {{ update = "{timeout}" }}
        "#};
        cluster("tf-wait", &body)
    };
    let report = |generation: u8| {
        let ready = json!({
            "type": "Ready", "status": "True", "observedGeneration": generation,
            "reason": "Up", "message": "", "lastTransitionTime": "2030-01-01T00:00:00Z",
        });
        server.merge_patch(&format!("{path}/status"), &json!({"status": {"conditions": [ready], "readyMembers": 3}}))
    };
    thread::scope(|scope| {
        scope.spawn(|| server.wait_until("the cluster exists", || report(1).is_success()));
        workspace.configure(&config("3.6.4", "1s")).try_apply().succeeds();
    });
    assert_eq!(workspace.state("it")["status"]["ready_members"], 3);

    // Ready still holds, but for the old spec.
    let timed_out = workspace.configure(&config("3.6.5", "3s")).try_apply().exits(1);
    timed_out.says("the update timeout of 3s has passed").says("condition Ready is about an earlier generation");
    assert_eq!(workspace.state("it")["spec"]["version"], "3.6.5");
    report(2).accepted();
    workspace.configure(&config("3.6.5", "1m")).apply();

    workspace.configure(&config("3.6.5", "soon").replace("ready_members", "redy"));
    workspace.run("validate").exits(1).says(r#"has no "redy""#).says("timeouts.update must be a duration");
}

#[test]
fn an_object_that_never_gets_ready_stays_in_the_state() {
    let (workspace, server) = examples_in("tf-unready");
    let body = "spec = { version = \"3.6.4\" }\nwait = { conditions = [{ type = \"Ready\" }] }\ntimeouts = { create = \"3s\" }";
    workspace.configure(&cluster("tf-unready", body)).try_apply().exits(1).says("condition Ready is not reported");
    assert_eq!(workspace.state("it")["id"], "tf-unready/it");
    workspace.destroy().succeeds();
    assert_eq!(server.get(&cluster_path("tf-unready")).status, 404);
}

#[test]
fn delete_waits_for_finalizers_and_never_strips_them() {
    let (workspace, server) = examples_in("tf-finalizer");
    let path = redis_path("tf-finalizer");
    let config = |timeout: &str| redis("tf-finalizer", &format!("spec = {{}}\ntimeouts = {{ delete = {timeout:?} }}"));
    workspace.configure(&config("3s")).apply();
    server.merge_patch(&path, &json!({"metadata": {"finalizers": ["example.com/backup"]}})).accepted();
    workspace.destroy().exits(1).says("still being deleted").says("example.com/backup");
    assert_eq!(server.get(&path).accepted()["metadata"]["finalizers"], json!(["example.com/backup"]));
    assert_eq!(workspace.state("it")["id"], "tf-finalizer/it");

    server.merge_patch(&path, &json!({"metadata": {"finalizers": null}})).accepted();
    workspace.configure(&config("5m")).apply();
    server.merge_patch(&path, &json!({"metadata": {"finalizers": ["example.com/backup"]}})).accepted();
    thread::scope(|scope| {
        let destroy = scope.spawn(|| workspace.destroy());
        server.wait_until("deletion starts", || server.get(&path).body["metadata"]["deletionTimestamp"].is_string());
        assert!(!destroy.is_finished());
        server.merge_patch(&path, &json!({"metadata": {"finalizers": null}})).accepted();
        destroy.join().unwrap().succeeds();
    });
    assert_eq!(server.get(&path).status, 404);
}

#[test]
fn another_object_of_the_same_name_is_neither_changed_nor_deleted() {
    let (workspace, server) = examples_in("tf-uid");
    let path = redis_path("tf-uid");
    workspace.configure(&redis("tf-uid", "spec = {}")).apply();
    server.delete(&path).accepted();
    let theirs =
        json!({"apiVersion": "apps.example.com/v1alpha1", "kind": "Redis", "metadata": {"name": "it"}, "spec": {}});
    let theirs = server.post(path.trim_end_matches("/it"), &theirs).accepted();

    workspace.configure(&redis("tf-uid", "spec = { replicas = 9 }"));
    workspace.run("apply -auto-approve -refresh=false").exits(1).says("deleted and created again");
    workspace.run("destroy -auto-approve -refresh=false").succeeds().says("Another object has this name");
    assert_eq!(server.get(&path).accepted(), theirs);
}

#[test]
fn a_server_that_stops_in_the_middle_of_an_apply_loses_nothing() {
    let server = Server::start();
    server.install_examples();
    let workspace = Workspace::new(example_provider(), &server);
    let body = "spec = { version = \"3.6.4\" }\nwait = { conditions = [{ type = \"Ready\" }] }";
    let next = r#"resource "example_redis_v1alpha1" "next" {
        metadata   = { name = "next" }
        spec       = {}
        depends_on = [example_etcd_cluster_v1alpha2.it]
    }"#;
    workspace.configure(&(cluster("default", body) + next));

    let (apply, uid) = thread::scope(|scope| {
        let apply = scope.spawn(|| workspace.try_apply());
        let has_asked = || {
            let metrics = server.get("/metrics").body;
            let mut lines = metrics.as_str().unwrap_or_default().lines();
            lines.any(|line| line.contains(r#"resource="etcdclusters""#) && line.contains(r#"verb="GET""#))
        };
        server.wait_until("the provider waits", has_asked);
        let uid = server.get(&cluster_path("default")).accepted()["metadata"]["uid"].take();
        let token = &server.token;
        workspace.connect(&format!("host = {:?}\ntoken = {token:?}\ninsecure = true", server.url));
        drop(server);
        (apply.join().unwrap(), uid)
    });
    apply.exits(1).says("is in the state, but the API server cannot be reached");
    assert_eq!(workspace.state("it")["metadata"]["uid"], uid);
    assert!(workspace.state("next").is_null());

    for command in ["apply -auto-approve", "destroy -auto-approve -refresh=false"] {
        workspace.run(command).exits(1).says("The API server cannot be reached");
        assert_eq!(workspace.state("it")["metadata"]["uid"], uid);
    }
}
