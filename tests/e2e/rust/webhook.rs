//! The API server calls the generated converter, over TLS on loopback.

use crdsmith::ExactCrd;
use crdsmith_tests::{Server, serve_webhook};
use example_api::etcd::EtcdCluster;
use example_api::generated::converter;
use serde_json::{Value, json};

fn cluster(version: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("etcd.example.com/{version}"), "kind": "EtcdCluster", "metadata": {"name": name}, "spec": spec})
}

fn clusters(version: &str) -> String {
    format!("/apis/etcd.example.com/{version}/namespaces/default/etcdclusters")
}

/// It has a server of its own, because it changes a CRD that other tests use.
#[test]
fn objects_are_converted_in_both_directions() {
    let server = Server::start();
    let (old, new) = (clusters("v1alpha1"), clusters("v1alpha2"));
    let mut crd: Value = EtcdCluster::CRD.parse().unwrap();

    // As it is committed, the CRD works though nothing answers at its webhook's address.
    server.install(&crd);
    server.post(&new, &cluster("v1alpha2", "early", json!({"version": "3.6.4"}))).accepted();
    assert_eq!(server.get(&old).status, 404);

    let converter = converter();
    crd["spec"]["conversion"]["webhook"]["clientConfig"] = serve_webhook(move |review| converter.review(&review));
    crd["spec"]["versions"].as_array_mut().unwrap().iter_mut().for_each(|version| version["served"] = json!(true));
    server.install(&crd);
    server.wait_until("the old version is served", || server.get(&format!("{old}/early")).is_success());

    let (tolerations, affinity) = (json!([{"operator": "Exists"}]), json!({"nodeAffinity": {}}));
    let pod = json!({"tolerations": tolerations, "affinity": affinity, "priorityClassName": "high"});
    let legacy = json!({"version": "3.5.21", "replicas": 5, "podTemplate": {"spec": pod}});
    assert_eq!(server.post(&old, &cluster("v1alpha1", "legacy", legacy.clone())).accepted()["spec"], legacy);
    let storage = json!({"size": "1Gi", "medium": ""});
    assert_eq!(
        server.get(&format!("{new}/legacy")).accepted()["spec"],
        json!({"version": "3.5.21", "replicas": 5, "storage": storage, "tolerations": tolerations, "affinity": affinity})
    );

    let modern =
        json!({"version": "3.6.4", "tolerations": tolerations, "tls": {"secretName": "a"}, "storage": {"size": "8Gi"}});
    let mut stored = server.post(&new, &cluster("v1alpha2", "modern", modern)).accepted();
    let mut seen = server.get(&format!("{old}/modern")).accepted();
    assert_eq!(
        seen["spec"],
        json!({"version": "3.6.4", "replicas": 3, "podTemplate": {"spec": {"tolerations": tolerations}}})
    );

    // An old client's update keeps the fields that it cannot see.
    seen["spec"]["replicas"] = json!(7);
    server.put(&format!("{old}/modern"), &seen).accepted();
    server.merge_patch(&format!("{old}/modern/status"), &json!({"status": {"readyMembers": 2}})).accepted();
    let updated = server.get(&format!("{new}/modern")).accepted();
    stored["spec"]["replicas"] = json!(7);
    assert_eq!((&updated["spec"], &updated["status"]), (&stored["spec"], &json!({"readyMembers": 2})));
    assert_eq!(updated["metadata"]["annotations"], Value::Null);

    assert_eq!(server.get(&old).accepted()["items"].as_array().unwrap().len(), 3);

    // Server-side apply also converts objects from which it has taken fields out.
    let apply = |path: &str, manager: &str, object: Value| {
        let path = format!("{path}/applied?fieldManager={manager}&force=true");
        server.request("PATCH", &path, "application/apply-patch+yaml", Some(&object)).accepted()
    };
    apply(&old, "one", cluster("v1alpha1", "applied", legacy));
    apply(&new, "two", cluster("v1alpha2", "applied", json!({"tls": {"secretName": "a"}})));
    let applied = apply(&new, "one", cluster("v1alpha2", "applied", json!({"version": "3.6.4"})));
    assert_eq!((&applied["spec"]["version"], &applied["spec"]["tls"]), (&json!("3.6.4"), &json!({"secretName": "a"})));
    assert_eq!((&applied["spec"]["tolerations"], &applied["spec"]["replicas"]), (&Value::Null, &json!(3)));
}
