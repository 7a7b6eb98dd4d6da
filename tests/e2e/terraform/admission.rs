//! A mutating webhook stands between the provider and the store.

use std::sync::atomic::{AtomicUsize, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use crdsmith_tests::{Server, serve_webhook};
use serde_json::{Value, json};

use super::{examples_in, redis, redis_path};

/// Lets `patch` give a JSON patch for each request on a Redis in one namespace.
fn mutate(server: &Server, namespace: &str, patch: impl Fn(&Value) -> Value + Send + Sync + 'static) {
    let client_config = serve_webhook(move |mut review| {
        let request = review["request"].take();
        review["response"] = json!({
            "uid": request["uid"], "allowed": true, "warnings": ["seen by the webhook"],
            "patchType": "JSONPatch", "patch": BASE64_STANDARD.encode(patch(&request).to_string()),
        });
        review
    });
    let rule =
        json!({"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["redises"], "operations": ["CREATE", "UPDATE"]});
    let webhook = json!({
        "name": "test.example.com", "clientConfig": client_config, "rules": [rule], "timeoutSeconds": 30,
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        "admissionReviewVersions": ["v1"], "sideEffects": "None",
    });
    let configuration = json!({"metadata": {"name": namespace}, "webhooks": [webhook]});
    server.post("/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations", &configuration).accepted();

    let probe =
        json!({"apiVersion": "apps.example.com/v1alpha1", "kind": "Redis", "metadata": {"name": "it"}, "spec": {}});
    let dry_run = redis_path(namespace).replace("/it", "?dryRun=All");
    server.wait_until("the webhook is called", || !server.post(&dry_run, &probe).warnings.is_empty());
}

#[test]
fn a_change_at_admission_is_no_diff_but_a_later_edit_is_drift() {
    let (workspace, server) = examples_in("tf-admission");
    mutate(server, "tf-admission", |request| {
        let spec = &request["object"]["spec"];
        let odd = spec["replicas"].as_i64().unwrap() | 1;
        let mut patch = vec![json!({"op": "replace", "path": "/spec/replicas", "value": odd})];
        if spec["resources"].is_null() {
            patch.push(json!({"op": "add", "path": "/spec/resources", "value": {"cpu": "1"}}));
        }
        patch.into()
    });
    let path = redis_path("tf-admission");
    let assert_stored = |replicas: u8| {
        let spec = server.get(&path).accepted()["spec"].take();
        assert_eq!((&spec["replicas"], &spec["resources"]), (&json!(replicas), &json!({"cpu": "1"})));
    };

    workspace
        .configure(&redis("tf-admission", "spec = { replicas = 2 }"))
        .try_apply()
        .succeeds()
        .says("seen by the webhook");
    workspace.apply();
    assert_stored(3);
    assert_eq!(workspace.state("it")["spec"]["replicas"], 2);

    workspace.configure(&redis("tf-admission", r#"spec = { replicas = 2, version = "v7" }"#)).apply();
    workspace.configure(&redis("tf-admission", "spec = { replicas = 4 }")).apply();
    assert_stored(5);

    for edit in [json!({"replicas": 7}), json!({"resources": {"cpu": "2"}})] {
        server.merge_patch(&path, &json!({"spec": edit})).accepted();
        workspace.run("apply -auto-approve -refresh-only").succeeds();
        workspace.plans(&["update"]).apply();
        assert_stored(5);
    }
}

#[test]
fn an_update_that_meets_a_conflict_is_merged_again() {
    static UPDATES: AtomicUsize = AtomicUsize::new(0);
    let (workspace, server) = examples_in("tf-conflict");
    workspace.configure(&redis("tf-conflict", "spec = {}")).apply();
    // While the provider's first update is on its way, another writer gets there first.
    mutate(server, "tf-conflict", |request| {
        if request["options"]["fieldManager"] == "terraform-provider-example"
            && UPDATES.fetch_add(1, Ordering::SeqCst) == 0
        {
            server
                .merge_patch(&redis_path("tf-conflict"), &json!({"metadata": {"labels": {"theirs": "1"}}}))
                .accepted();
        }
        json!([])
    });

    workspace.configure(&redis("tf-conflict", "spec = { replicas = 3 }")).apply();
    let stored = server.get(&redis_path("tf-conflict")).accepted();
    assert_eq!((&stored["spec"]["replicas"], &stored["metadata"]["labels"]), (&json!(3), &json!({"theirs": "1"})));
    assert!(UPDATES.load(Ordering::SeqCst) >= 2);
}
