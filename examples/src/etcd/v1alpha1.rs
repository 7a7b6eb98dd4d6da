//! The first version, which is no longer served. `v1alpha2` says how it converts.

use crdsmith::Api;
use k8s_openapi::api::core::v1::{Affinity, Toleration};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

use super::{VERSION_PATTERN, default_replicas};

/// An etcd cluster.
#[derive(Api, Clone, CustomResource, Debug, Deserialize, PartialEq, Serialize)]
#[kube(group = "etcd.example.com", version = "v1alpha1", kind = "EtcdCluster", namespaced)]
#[kube(served = false, storage = false, status = "EtcdClusterStatus", derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
pub struct EtcdClusterSpec {
    /// The release of etcd.
    #[crd(pattern = VERSION_PATTERN, example = "3.5.21")]
    pub version: String,
    /// How many members there are.
    #[serde(default = "default_replicas")]
    #[crd(minimum = 0)]
    pub replicas: i32,
    /// What the members' pods are made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_template: Option<PodTemplate>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct PodTemplate {
    /// The parts of a pod's spec that can be chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<PodSettings>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PodSettings {
    /// The nodes and pods that members run with or away from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<Affinity>,
    /// The taints that members tolerate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerations: Option<Vec<Toleration>>,
    /// The priority of the members' pods. It has no counterpart in `v1alpha2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority_class_name: Option<String>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EtcdClusterStatus {
    /// What the operator last saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// How many members are healthy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready_members: Option<i32>,
}
