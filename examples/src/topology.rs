//! Overrides on an opinionated default.

use crdsmith::Api;
use k8s_openapi::api::core::v1::{NodeAffinity, PodAffinity, PodAntiAffinity, TopologySpreadConstraint};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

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
