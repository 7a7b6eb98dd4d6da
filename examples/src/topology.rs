//! Overrides on an opinionated default.

use crdsmith::Api;
use k8s_openapi::api::core::v1::{
    Affinity, NodeAffinity, PodAffinity, PodAffinityTerm, PodAntiAffinity, TopologySpreadConstraint,
    WeightedPodAffinityTerm,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, LabelSelector, LabelSelectorRequirement};
use kube::CustomResource;
use serde::{Deserialize, Serialize};

use crate::generated;

/// Scheduling rules that the services of a namespace can share.
#[derive(Api, Clone, CustomResource, Debug, Default, Deserialize, PartialEq, Serialize)]
#[kube(group = "topology.example.com", version = "v1beta1", kind = "Topology", namespaced)]
#[kube(status = "TopologyStatus", derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
pub struct TopologySpec {
    /// Laid over the default, in which the pods of a service prefer to stay apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<AffinityOverrides>,
    /// How evenly pods are spread over nodes or zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(list_keys(topology_key, when_unsatisfiable))]
    pub topology_spread_constraints: Option<Vec<TopologySpreadConstraint>>,
}

/// Changes to the default affinity. What is unset keeps its default, and a list replaces the default's list.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AffinityOverrides {
    /// The nodes that pods run on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_affinity: Option<NodeAffinity>,
    /// The pods that they run beside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_affinity: Option<PodAffinity>,
    /// The pods that they stay away from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_anti_affinity: Option<PodAntiAffinity>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct TopologyStatus {
    /// What the operator last saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// The affinity of pods whose label `key` is one of `values`: they prefer different values of the nodes' label
/// `topology_key`, unless `overrides` say otherwise.
pub fn distribute_pods(
    key: &str,
    values: &[&str],
    topology_key: &str,
    overrides: Option<&AffinityOverrides>,
) -> Affinity {
    let mut affinity = default_affinity(key, values, topology_key);
    if let Some(AffinityOverrides { node_affinity, pod_affinity, pod_anti_affinity }) = overrides.cloned() {
        generated::overlay(&mut affinity, &Affinity { node_affinity, pod_affinity, pod_anti_affinity });
    }
    affinity
}

fn default_affinity(key: &str, values: &[&str], topology_key: &str) -> Affinity {
    let values = Some(values.iter().map(ToString::to_string).collect());
    let same_service = LabelSelectorRequirement { key: key.into(), operator: "In".into(), values };
    let pod_affinity_term = PodAffinityTerm {
        label_selector: Some(LabelSelector { match_expressions: Some(vec![same_service]), match_labels: None }),
        topology_key: topology_key.into(),
        ..PodAffinityTerm::default()
    };
    let apart = PodAntiAffinity {
        preferred_during_scheduling_ignored_during_execution: Some(vec![WeightedPodAffinityTerm {
            pod_affinity_term,
            weight: 100,
        }]),
        required_during_scheduling_ignored_during_execution: None,
    };
    Affinity { pod_anti_affinity: Some(apart), ..Affinity::default() }
}
