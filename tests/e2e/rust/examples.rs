//! What the example crate does with its generated Rust.

use crdsmith::prelude::*;
use crdsmith_tests::{repository, yaml};
use example_api::etcd::{EtcdCluster, EtcdClusterSpec, v1alpha1};
use example_api::generated;
use example_api::redis::{Redis, RedisAffinity, RedisSpec};
use example_api::topology::{TopologySpec, distribute_pods};
use serde_json::{Value, json, to_value};

use super::decode;

fn spread_by_default() -> Value {
    json!([{"weight": 100, "podAffinityTerm": {
        "topologyKey": "kubernetes.io/hostname",
        "labelSelector": {"matchExpressions": [{"key": "service", "operator": "In", "values": ["api", "db"]}]},
    }}])
}

fn distributed(overrides: Option<Value>) -> Value {
    let overrides = overrides.map(decode);
    to_value(distribute_pods("service", &["api", "db"], "kubernetes.io/hostname", overrides.as_ref())).unwrap()
}

const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

#[test]
fn no_override_gives_the_default_distribution() {
    let default = json!({"podAntiAffinity": {PREFERRED: spread_by_default()}});
    assert_eq!(distributed(None), default);
    assert_eq!(distributed(Some(json!({}))), default);
    assert_eq!(distributed(Some(json!({"podAntiAffinity": {}}))), default);
}

#[test]
fn a_node_affinity_or_a_required_rule_is_added_beside_the_default() {
    let nodes =
        json!({REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [{"key": "gpu", "operator": "Exists"}]}]}});
    let zones = json!([{"topologyKey": "zone"}]);
    assert_eq!(
        distributed(Some(json!({"nodeAffinity": nodes, "podAntiAffinity": {REQUIRED: zones}}))),
        json!({"nodeAffinity": nodes, "podAntiAffinity": {PREFERRED: spread_by_default(), REQUIRED: zones}})
    );
}

#[test]
fn a_preferred_list_replaces_that_of_the_default() {
    let overrides =
        json!({"podAntiAffinity": {PREFERRED: [{"weight": 1, "podAffinityTerm": {"topologyKey": "zone"}}]}});
    assert_eq!(distributed(Some(overrides.clone())), overrides);
}

#[test]
fn spread_constraints_are_merged_by_their_keys() {
    let constraint = |key, skew| json!({"topologyKey": key, "whenUnsatisfiable": "DoNotSchedule", "maxSkew": skew});
    let spec = |constraints: &[Value]| decode::<TopologySpec>(json!({"topologySpreadConstraints": constraints}));
    let mut merged = spec(&[constraint("zone", 1), constraint("node", 1)]);
    merged.overlay(&spec(&[constraint("rack", 3), constraint("node", 2)]));
    assert_eq!(merged, spec(&[constraint("zone", 1), constraint("node", 2), constraint("rack", 3)]));
    assert!(merged.semantic_eq(&spec(&[constraint("rack", 3), constraint("zone", 1), constraint("node", 2)])));
}

#[test]
fn a_set_redis_affinity_replaces_the_default_and_an_unset_one_keeps_it() {
    let soft = json!({"podAntiAffinity": {PREFERRED: spread_by_default()}});
    let mut affinity: RedisAffinity = decode(json!({"redis": soft, "sentinel": soft}));
    affinity.overlay(&decode(json!({"redis": {"nodeAffinity": {}}})));
    assert_eq!(to_value(affinity).unwrap(), json!({"redis": {"nodeAffinity": {}}, "sentinel": soft}));
}

#[test]
fn specs_are_compared_by_meaning() {
    let spec = decode::<RedisSpec>;
    assert!(spec(json!({})).semantic_eq(&spec(json!({"size": "1024Mi"}))));
    let edited = spec(json!({"size": "1G", "authEnabled": false, "affinity": {}}));
    assert_eq!(spec(json!({})).changed_paths(&edited), ["size", "authEnabled", "affinity"]);
}

#[test]
fn a_copy_reuses_the_memory_of_its_target() {
    let spec = |key| decode::<EtcdClusterSpec>(json!({"version": "3.6.4", "tolerations": [{"key": key}]}));
    let addresses = |spec: &EtcdClusterSpec| {
        let tolerations = spec.tolerations.as_ref().unwrap();
        (spec.version.as_ptr(), tolerations.as_ptr(), tolerations[0].key.as_ref().unwrap().as_ptr())
    };
    let (source, mut target) = (spec("short"), spec("a much longer key"));
    let before = addresses(&target);
    source.deep_copy_into(&mut target);
    assert_eq!((&target, addresses(&target)), (&source, before));
}

#[test]
fn tolerations_are_latched_then_stamped_on_members() {
    let tolerations = |key| json!([{"key": key, "operator": "Exists"}]);
    let spec = json!({"version": "3.6.4", "tolerations": tolerations("first"), "tls": {"secretName": "a"}});
    let mut cluster = EtcdCluster::new("main", decode(spec));
    let stamped = |cluster: &EtcdCluster| to_value(cluster.new_member(0).unwrap().spec).unwrap();
    assert_eq!(cluster.new_member(0), None);

    cluster.latch();
    assert_eq!(cluster.pending_changes(), [""; 0]);
    let storage = json!({"size": "1Gi", "medium": ""});
    assert_eq!(
        stamped(&cluster),
        json!({"clusterName": "main", "version": "3.6.4", "storage": storage, "tolerations": tolerations("first")})
    );

    let member = cluster.new_member(0).unwrap();
    cluster.spec.tolerations = decode(tolerations("second"));
    cluster.spec.storage.size.0 = "1024Mi".into();
    cluster.spec.tls = None;
    assert_eq!(cluster.pending_changes(), ["tolerations"]);
    assert_eq!(stamped(&cluster)["tolerations"], tolerations("first"));
    assert!(!cluster.must_replace(&member));

    cluster.latch();
    assert_eq!(stamped(&cluster)["tolerations"], tolerations("second"));
    assert!(cluster.must_replace(&member));
}

#[test]
fn a_pod_template_moves_into_fields_and_only_the_priority_is_dropped() {
    let (tolerations, affinity) =
        (json!([{"operator": "Exists"}]), json!({"podAntiAffinity": {PREFERRED: spread_by_default()}}));
    let pod = json!({"tolerations": tolerations, "affinity": affinity, "priorityClassName": "high"});
    let old: v1alpha1::EtcdClusterSpec =
        decode(json!({"version": "3.5.21", "replicas": 5, "podTemplate": {"spec": pod}}));
    let new = EtcdClusterSpec::convert_from(&old);
    assert_eq!(new.dropped, ["podTemplate.spec.priorityClassName"]);
    assert_eq!(
        new.value,
        decode(json!({"version": "3.5.21", "replicas": 5, "tolerations": tolerations, "affinity": affinity}))
    );
    assert_eq!(new.value.convert_back().dropped, [""; 0]);

    let newer = EtcdClusterSpec { tls: decode(json!({"secretName": "a"})), ..new.value };
    assert_eq!(newer.convert_back().dropped, ["tls.secretName"]);
}

#[test]
fn the_embedded_crds_are_the_committed_ones() {
    let committed = |dir: &str, name: &str| {
        let (plural, group) = name.split_once('.').unwrap();
        yaml(&std::fs::read_to_string(repository().join(format!("generated/{dir}/{group}_{plural}.yaml"))).unwrap())
    };
    assert_eq!(generated::CRDS.len(), 6);
    for crd in generated::CRDS {
        assert_eq!(crd.parse::<Value>().unwrap(), committed("crds", crd.name));
    }
    assert_eq!(Redis::CRD.name, "redises.apps.example.com");

    let [("TechPreview", preview)] = generated::FEATURE_SETS else { panic!("the examples have one other set") };
    let differing: Vec<_> = preview.iter().filter(|crd| !generated::CRDS.contains(crd)).collect();
    assert_eq!((preview.len(), differing.len()), (6, 1));
    assert_eq!(differing[0].parse::<Value>().unwrap(), committed("crds-TechPreview", differing[0].name));
}
