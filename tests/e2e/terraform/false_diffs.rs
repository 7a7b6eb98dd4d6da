//! Two spellings of one object give neither a diff nor an inconsistent result.

use serde_json::json;

use super::{examples_in, redis, redis_path, resource};

#[test]
fn quantities_compare_by_value() {
    let (workspace, server) = examples_in("tf-quantity");
    let path = redis_path("tf-quantity");
    workspace.configure(&redis("tf-quantity", r#"spec = { size = "1024Mi", resources = { cpu = 2 } }"#)).apply();
    server.merge_patch(&path, &json!({"spec": {"size": "1Gi", "resources": {"cpu": 2}}})).accepted();
    workspace.apply();
    assert_eq!(workspace.state("it")["spec"]["size"], "1024Mi");

    workspace.forget_all().run("import example_redis_v1alpha1.it tf-quantity/it").succeeds();
    workspace.plans_nothing();
    let spec = r#"spec = { size = "1024Mi", replicas = 4, resources = { cpu = "2000m" } }"#;
    workspace.configure(&redis("tf-quantity", spec)).plans(&["update"]).apply();
    let stored = server.get(&path).accepted()["spec"].take();
    assert_eq!((&stored["size"], &stored["replicas"]), (&json!("1Gi"), &json!(4)));
}

/// The server drops the empty collections of a built-in kind.
#[test]
fn an_empty_collection_is_an_absent_one() {
    let (workspace, server) = examples_in("tf-empty");
    let path = "/apis/policy/v1/namespaces/tf-empty/poddisruptionbudgets/it";
    let budget = |resource_type: &str, selector: &str| {
        resource(resource_type, "tf-empty", &format!("spec = {{ min_available = 1, selector = {selector} }}"))
    };
    let empty = "{ match_labels = {}, match_expressions = [] }";
    workspace.configure(&budget("example_pod_disruption_budget_v1", empty)).apply();
    assert_eq!(server.get(path).accepted()["spec"]["selector"], json!({}));
    workspace.forget_all().run("import example_pod_disruption_budget_v1.it tf-empty/it").succeeds();
    workspace.plans_nothing();
    // An empty selector matches every pod, and none matches no pod.
    workspace.configure(&budget("example_pod_disruption_budget_v1", "null")).plans(&["update"]).apply();
    assert_eq!(server.get(path).accepted()["spec"].get("selector"), None);

    workspace.configure(&budget("example_disruption_budget_v1", empty)).apply();
    workspace.configure(&budget("example_disruption_budget_v1", "{}")).plans_nothing();
}

#[test]
fn nested_defaults_are_planned_and_a_map_can_shrink_to_nothing() {
    let (workspace, server) = examples_in("tf-defaults");
    let cluster = |spec: &str| {
        resource("example_etcd_cluster_v1alpha2", "tf-defaults", &format!("spec = {{ version = \"3.6.4\", {spec} }}"))
    };
    let stored = || {
        server.get("/apis/etcd.example.com/v1alpha2/namespaces/tf-defaults/etcdclusters/it").accepted()["spec"].take()
    };
    workspace.configure(&cluster("resources = { limits = { cpu = 1 } }")).apply();
    assert_eq!(stored()["storage"], json!({"size": "1Gi", "medium": ""}));
    assert_eq!(
        workspace.state("it")["spec"]["storage"],
        json!({"size": "1Gi", "medium": "", "storage_class_name": null})
    );
    workspace.configure(&cluster("resources = { limits = { cpu = 1 } }, storage = {}")).plans_nothing();

    workspace
        .configure(&cluster(r#"resources = { limits = {} }, storage = { size = "2Gi" }"#))
        .plans(&["update"])
        .apply();
    assert_eq!(stored()["resources"], json!({"limits": {}}));
    workspace
        .configure(&cluster(r#"storage = { size = "2Gi", storage_class_name = "fast" }"#))
        .plans(&["replace"])
        .apply();
    // The immutable field goes with its parent.
    workspace.configure(&cluster("")).plans(&["replace"]).apply();
}

#[test]
fn a_keyed_list_has_no_order() {
    let (workspace, server) = examples_in("tf-order");
    let path = "/apis/topology.example.com/v1beta1/namespaces/tf-order/topologies/it";
    let topology = |keys: &str| {
        let item = r#"{ max_skew = 1, topology_key = key, when_unsatisfiable = "DoNotSchedule" }"#;
        let spec = format!("spec = {{ topology_spread_constraints = [for key in {keys} : {item}] }}");
        resource("example_topology_v1beta1", "tf-order", &spec)
    };
    workspace.configure(&topology(r#"["zone", "host"]"#)).apply();
    let mut object = server.get(path).accepted();
    object["spec"]["topologySpreadConstraints"].as_array_mut().unwrap().reverse();
    server.put(path, &object).accepted();
    workspace.apply();
    assert_eq!(workspace.state("it")["spec"]["topology_spread_constraints"][0]["topology_key"], "zone");
    workspace.configure(&topology(r#"["host", "zone"]"#)).plans_nothing();

    workspace.configure(&topology(r#"["rack", "zone"]"#)).plans(&["update"]).apply();
    let stored = server.get(path).accepted()["spec"]["topologySpreadConstraints"].take();
    assert_eq!(
        stored.as_array().unwrap().iter().map(|item| &item["topologyKey"]).collect::<Vec<_>>(),
        ["rack", "zone"]
    );
}

fn labelled(namespace: &str, labels: &str, replicas: u8) -> String {
    let metadata = format!("namespace = {namespace:?}, labels = {labels}");
    redis(namespace, &format!("spec = {{ replicas = {replicas} }}"))
        .replace(&format!("namespace = {namespace:?}"), &metadata)
}

#[test]
fn the_labels_of_other_writers_are_neither_drift_nor_deleted() {
    let (workspace, server) = examples_in("tf-labels");
    let path = redis_path("tf-labels");
    workspace.configure(&labelled("tf-labels", r#"{ mine = "1" }"#, 2)).apply();
    let theirs = json!({"labels": {"theirs": "1"}, "annotations": {"note": "1"}, "finalizers": ["example.com/hold"]});
    server.merge_patch(&path, &json!({"metadata": theirs})).accepted();
    workspace.plans_nothing().configure(&labelled("tf-labels", "null", 3)).apply();

    let metadata = server.get(&path).accepted()["metadata"].take();
    for part in ["labels", "annotations", "finalizers"] {
        assert_eq!(metadata[part], theirs[part]);
    }
}

#[test]
fn an_import_manages_only_the_labels_that_the_configuration_names() {
    let (workspace, server) = examples_in("tf-adopt");
    let path = redis_path("tf-adopt");
    let object = json!({
        "apiVersion": "apps.example.com/v1alpha1", "kind": "Redis", "spec": {"storageClass": null, "resources": {"cpu": "1"}},
        "metadata": {"name": "it", "labels": {"mine": "1", "theirs": "1"}, "annotations": {"note": "1"}},
    });
    server.post(path.trim_end_matches("/it"), &object).accepted();
    let with_cpu = labelled("tf-adopt", r#"{ mine = "1" }"#, 2).replace("replicas = 2", "resources = { cpu = 1 }");
    workspace.configure(&with_cpu).run("import example_redis_v1alpha1.it tf-adopt/it").succeeds();
    workspace.plans_nothing();

    workspace.configure(&labelled("tf-adopt", r#"{ mine = "1" }"#, 2)).plans(&["update"]).apply();
    assert_eq!(server.get(&path).accepted()["spec"].get("resources"), None);
    workspace.configure(&labelled("tf-adopt", "null", 2)).plans(&["update"]).apply();
    let metadata = server.get(&path).accepted()["metadata"].take();
    assert_eq!((&metadata["labels"], &metadata["annotations"]), (&json!({"theirs": "1"}), &json!({"note": "1"})));
}

#[test]
fn an_edit_between_plan_and_apply_is_kept_and_then_shows_as_drift() {
    let (workspace, server) = examples_in("tf-race");
    let path = redis_path("tf-race");
    workspace.configure(&redis("tf-race", "spec = {}")).apply();
    workspace.configure(&redis("tf-race", "spec = { replicas = 3 }")).run("plan -out=saved").succeeds();
    server.merge_patch(&path, &json!({"spec": {"version": "v7"}})).accepted();
    workspace.run("apply saved").succeeds();

    let stored = server.get(&path).accepted()["spec"].take();
    assert_eq!((&stored["replicas"], &stored["version"]), (&json!(3), &json!("v7")));
    workspace.plans(&["update"]).apply();
    assert_eq!(server.get(&path).accepted()["spec"]["version"], "v8");
}
