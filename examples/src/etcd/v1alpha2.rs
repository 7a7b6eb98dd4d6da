#![allow(clippy::duplicated_attributes, reason = "two columns can have one type")]

use crdsmith::Api;
use k8s_openapi::api::core::v1::{Affinity, ResourceRequirements, Toleration, TopologySpreadConstraint};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

use super::{VERSION_PATTERN, default_replicas, v1alpha1};

/// An etcd cluster.
#[derive(Api, Clone, CustomResource, Debug, Deserialize, PartialEq, Serialize)]
#[kube(group = "etcd.example.com", version = "v1alpha2", kind = "EtcdCluster", namespaced)]
#[kube(status = "EtcdClusterStatus", derive = "PartialEq")]
#[kube(scale(
    spec_replicas_path = ".spec.replicas",
    status_replicas_path = ".status.readyMembers",
    label_selector_path = ".status.selector"
))]
#[kube(printcolumn(name = "Version", type_ = "string", json_path = ".spec.version"))]
#[kube(printcolumn(name = "Replicas", type_ = "integer", json_path = ".spec.replicas"))]
#[kube(printcolumn(name = "Ready", type_ = "integer", json_path = ".status.readyMembers"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
#[crd(rule(
    "self.replicas > 0 || self.storage.medium != 'Memory'",
    message = "a cluster that keeps its data in memory cannot be scaled to zero",
    field_path = ".replicas"
))]
#[crd(converts_from(v1alpha1::EtcdClusterSpec, dropped("podTemplate.spec.priorityClassName")))]
#[crd(conversion_webhook(service(namespace = "etcd-system", name = "etcd-operator", path = "/convert")))]
pub struct EtcdClusterSpec {
    /// The release of etcd.
    #[crd(pattern = VERSION_PATTERN, example = "3.6.4")]
    pub version: String,
    /// How many members there are. Zero pauses the cluster and keeps its volumes.
    #[serde(default = "default_replicas")]
    #[crd(minimum = 0)]
    pub replicas: i32,
    /// Where each member keeps its data.
    #[serde(default)]
    pub storage: Storage,
    /// How clients and peers are authenticated. Unset, they are not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls: Option<Tls>,
    /// The processor time and memory of each member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<ResourceRequirements>,
    /// The nodes and pods that members run with or away from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(from = "podTemplate.spec.affinity")]
    pub affinity: Option<Affinity>,
    /// How evenly members are spread over nodes or zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_spread_constraints: Option<Vec<TopologySpreadConstraint>>,
    /// The taints that members tolerate.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(from = "podTemplate.spec.tolerations")]
    pub tolerations: Option<Vec<Toleration>>,
}

/// The volume of a member.
#[derive(Api, Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Storage {
    /// The size of the volume.
    #[crd(rule(
        "quantity(string(self)).compareTo(quantity(string(oldSelf))) >= 0",
        message = "the size may grow, but never shrink"
    ))]
    pub size: Quantity,
    /// What the volume is made of.
    #[crd(immutable)]
    pub medium: StorageMedium,
    /// The storage class of the volume. Unset, it is the cluster's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(immutable)]
    pub storage_class_name: Option<String>,
}

impl Default for Storage {
    fn default() -> Self {
        Self { size: Quantity("1Gi".into()), medium: StorageMedium::Disk, storage_class_name: None }
    }
}

#[derive(Api, Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum StorageMedium {
    /// A persistent volume.
    #[serde(rename = "")]
    Disk,
    /// Memory, which is lost with the pod.
    Memory,
}

/// Where certificates come from.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[crd(exactly_one_of(secret_name, issuer_name))]
pub struct Tls {
    /// A Secret that holds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_name: Option<String>,
    /// A cert-manager Issuer that signs them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuer_name: Option<String>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[crd(converts_from(v1alpha1::EtcdClusterStatus))]
pub struct EtcdClusterStatus {
    /// The spec that the operator is working towards. Later edits wait until it is reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<ObservedSpec>,
    /// What the operator last saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// How many members are healthy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready_members: Option<i32>,
    /// Selects the members' pods, for autoscalers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
}

/// A snapshot of a cluster's spec.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[crd(mirrors(EtcdClusterSpec, except(tls)))]
pub struct ObservedSpec {
    /// The release of etcd.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How many members there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<i32>,
    /// Where each member keeps its data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Storage>,
    /// The processor time and memory of each member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<ResourceRequirements>,
    /// The nodes and pods that members run with or away from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<Affinity>,
    /// How evenly members are spread over nodes or zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_spread_constraints: Option<Vec<TopologySpreadConstraint>>,
    /// The taints that members tolerate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerations: Option<Vec<Toleration>>,
}

/// One member of an etcd cluster. The operator creates it.
#[derive(Api, Clone, CustomResource, Debug, Default, Deserialize, PartialEq, Serialize)]
#[kube(group = "etcd.example.com", version = "v1alpha2", kind = "EtcdMember", namespaced)]
#[kube(status = "EtcdMemberStatus", derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
#[crd(mirrors(ObservedSpec, except(replicas)))]
pub struct EtcdMemberSpec {
    /// The EtcdCluster that this member belongs to.
    #[crd(example = "example")]
    pub cluster_name: String,
    /// The release of etcd.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(pattern = VERSION_PATTERN)]
    pub version: Option<String>,
    /// Where the member keeps its data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Storage>,
    /// The processor time and memory of each member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<ResourceRequirements>,
    /// The nodes and pods that members run with or away from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<Affinity>,
    /// How evenly members are spread over nodes or zones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology_spread_constraints: Option<Vec<TopologySpreadConstraint>>,
    /// The taints that members tolerate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerations: Option<Vec<Toleration>>,
}

#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct EtcdMemberStatus {
    /// What the operator last saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}
