//! A core type, twice, through Terraform.

use crdsmith::Api;
use k8s_openapi::api::core::v1::Affinity;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

/// A replicated Redis, watched by Sentinel.
#[derive(Api, Clone, CustomResource, Debug, Deserialize, PartialEq, Serialize)]
#[kube(group = "apps.example.com", version = "v1alpha1", kind = "Redis", plural = "redises", namespaced)]
#[kube(derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
pub struct RedisSpec {
    /// How many Redis pods run.
    #[serde(default = "default_replicas")]
    #[crd(minimum = 1)]
    pub replicas: i32,
    /// The size of each pod's volume.
    #[serde(default = "default_size")]
    pub size: Quantity,
    /// The major version of Redis.
    #[serde(default)]
    pub version: RedisVersion,
    /// What each pod gets, in place of `resourcesPreset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<Resources>,
    /// What each pod gets unless `resources` is set.
    #[serde(default)]
    pub resources_preset: ResourcesPreset,
    /// The storage class of the volumes. Unset, it is the cluster's default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(immutable)]
    pub storage_class: Option<String>,
    /// Whether clients need a password.
    #[serde(default = "default_auth_enabled")]
    pub auth_enabled: bool,
    /// Where the pods run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity: Option<RedisAffinity>,
}

fn default_replicas() -> i32 {
    2
}

fn default_size() -> Quantity {
    Quantity("1Gi".into())
}

fn default_auth_enabled() -> bool {
    true
}

#[derive(Api, Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RedisVersion {
    /// Redis 8.
    #[default]
    V8,
    /// Redis 7, for clients that cannot move yet.
    V7,
}

/// The processor time and memory of one pod.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Resources {
    /// Cores, such as `500m`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Quantity>,
    /// Bytes, such as `512Mi`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Quantity>,
}

#[derive(Api, Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ResourcesPreset {
    /// Enough to try things out.
    #[default]
    Nano,
    /// For a small cache.
    Micro,
    /// For light production use.
    Small,
}

/// Scheduling rules for each kind of pod. By default, pods of one kind prefer different nodes.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct RedisAffinity {
    /// The rules for Redis pods. They replace the default soft pod anti-affinity, so include `podAntiAffinity` unless
    /// you want the pods together.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(map_type = "atomic")]
    pub redis: Option<Affinity>,
    /// The rules for Sentinel pods. They replace the default soft pod anti-affinity, so include `podAntiAffinity`
    /// unless you want the pods together.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(map_type = "atomic")]
    pub sentinel: Option<Affinity>,
}
