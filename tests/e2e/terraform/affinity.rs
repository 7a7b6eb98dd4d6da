//! A core type with every field set, from Rust through Terraform to the server and back.

use example_api::redis::RedisSpec;
use k8s_openapi::api::core::v1::*;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use serde_json::json;

use super::{examples_in, in_terraform, redis, redis_path, without_nulls};

/// No literal here ends in `..`, so the compiler checks that every field is set. `word` goes into the values.
pub fn full(word: &str) -> Affinity {
    let words = |first: &str| Some(vec![format!("{first}-{word}")]);
    let requirement =
        |key: &str| NodeSelectorRequirement { key: key.into(), operator: "In".into(), values: words(key) };
    let node_term = || NodeSelectorTerm {
        match_expressions: Some(vec![requirement("zone")]),
        match_fields: Some(vec![requirement("metadata.name")]),
    };
    let selector = |key: &str| LabelSelector {
        match_expressions: Some(vec![LabelSelectorRequirement {
            key: key.into(),
            operator: "NotIn".into(),
            values: words(key),
        }]),
        match_labels: Some([(format!("example.com/{key}"), word.to_owned())].into()),
    };
    let pod_term = |topology_key: &str| PodAffinityTerm {
        label_selector: Some(selector("app")),
        match_label_keys: words("match"),
        mismatch_label_keys: words("mismatch"),
        namespace_selector: Some(selector("team")),
        namespaces: words("namespace"),
        topology_key: topology_key.into(),
    };
    let weighted = |weight| Some(vec![WeightedPodAffinityTerm { pod_affinity_term: pod_term("rack"), weight }]);
    Affinity {
        node_affinity: Some(NodeAffinity {
            preferred_during_scheduling_ignored_during_execution: Some(vec![PreferredSchedulingTerm {
                preference: node_term(),
                weight: 10,
            }]),
            required_during_scheduling_ignored_during_execution: Some(NodeSelector {
                node_selector_terms: vec![node_term()],
            }),
        }),
        pod_affinity: Some(PodAffinity {
            preferred_during_scheduling_ignored_during_execution: weighted(20),
            required_during_scheduling_ignored_during_execution: Some(vec![pod_term("zone")]),
        }),
        pod_anti_affinity: Some(PodAntiAffinity {
            preferred_during_scheduling_ignored_during_execution: weighted(30),
            required_during_scheduling_ignored_during_execution: Some(vec![pod_term("host")]),
        }),
    }
}

#[test]
fn redis_has_both_rules_then_one_then_none() {
    let (workspace, server) = examples_in("tf-affinity");
    let source = r#"data "example_redis_v1alpha1" "read" {
        metadata   = { name = "it", namespace = "tf-affinity" }
        depends_on = [example_redis_v1alpha1.it]
    }"#;
    let (own, sentinel) = (full("redis"), full("sentinel"));

    for affinity in [json!({"redis": own, "sentinel": sentinel}), json!({"sentinel": sentinel})] {
        let attribute = in_terraform(&affinity);
        workspace.configure(&(redis("tf-affinity", &format!("spec = {{ affinity = {attribute} }}")) + source)).apply();
        let spec = server.get(&redis_path("tf-affinity")).accepted()["spec"].take();
        assert_eq!(spec["affinity"], affinity);
        assert_eq!(without_nulls(&workspace.state("it")["spec"]["affinity"]), attribute);
        assert_eq!(without_nulls(&workspace.state("read")["spec"]["affinity"]), attribute);
        let decoded: RedisSpec = serde_json::from_value(spec).unwrap();
        assert_eq!(decoded.affinity.unwrap().sentinel.as_ref(), Some(&sentinel));
    }

    workspace.configure(&(redis("tf-affinity", "spec = {}") + source)).apply();
    assert_eq!(server.get(&redis_path("tf-affinity")).accepted()["spec"].get("affinity"), None);
    assert!(workspace.state("read")["spec"]["affinity"].is_null());
}
