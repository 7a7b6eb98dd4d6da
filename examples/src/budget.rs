//! Exactly one of two fields, each an integer or a percentage; and a kind that Kubernetes already has.

use crdsmith::Api;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

/// A limit on how many pods may be down at once. To change it, replace it.
#[derive(Api, Clone, CustomResource, Debug, Default, Deserialize, PartialEq, Serialize)]
#[kube(group = "policy.example.com", version = "v1", kind = "DisruptionBudget", namespaced, derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
#[crd(immutable, exactly_one_of(min_available, max_unavailable))]
pub struct DisruptionBudgetSpec {
    /// How many of the selected pods must stay up.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(int_or_percent)]
    pub min_available: Option<IntOrString>,
    /// How many of the selected pods may be down.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(int_or_percent)]
    pub max_unavailable: Option<IntOrString>,
    /// The pods that count. An empty selector matches every pod, and no selector matches none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
}

/// Kubernetes' own limit on how many pods may be evicted at once.
#[derive(Api, Clone, CustomResource, Debug, Default, Deserialize, PartialEq, Serialize)]
#[kube(group = "policy", version = "v1", kind = "PodDisruptionBudget", namespaced, derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
#[crd(builtin, at_most_one_of(min_available, max_unavailable))]
pub struct PodDisruptionBudgetSpec {
    /// How many of the selected pods must stay up.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(int_or_percent)]
    pub min_available: Option<IntOrString>,
    /// How many of the selected pods may be down.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(int_or_percent)]
    pub max_unavailable: Option<IntOrString>,
    /// The pods that count. An empty selector matches every pod, and no selector matches none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<LabelSelector>,
}
