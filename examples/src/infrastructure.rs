//! One enum, and different values for each field.

use crdsmith::Api;
use kube::CustomResource;
use serde::{Deserialize, Serialize};

/// Facts about the machines that a cluster runs on.
#[derive(Api, Clone, CustomResource, Debug, Default, Deserialize, PartialEq, Serialize)]
#[kube(group = "config.example.com", version = "v1", kind = "Infrastructure", status = "InfrastructureStatus")]
#[kube(derive = "PartialEq")]
pub struct InfrastructureSpec {}

/// Where the cluster's parts run.
#[derive(Api, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InfrastructureStatus {
    /// How the API servers and their storage are laid out.
    #[serde(default)]
    pub control_plane_topology: TopologyMode,
    /// How routers, registries and other shared services are laid out.
    #[serde(default)]
    #[crd(except(External, DualReplica))]
    pub infrastructure_topology: TopologyMode,
}

/// How many copies of a component run, and where.
#[derive(Api, Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum TopologyMode {
    /// Several replicas on different nodes.
    #[default]
    HighlyAvailable,
    /// One replica, which is down whenever its node is.
    SingleReplica,
    /// Two replicas, of which one is fenced off when they lose touch.
    #[crd(gate = "DualReplica")]
    DualReplica,
    /// Hosted outside the cluster.
    External,
}
