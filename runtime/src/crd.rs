use serde::de::DeserializeOwned;

/// A CustomResourceDefinition, exactly as in the generated YAML.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Crd {
    /// Such as `redises.apps.example.com`.
    pub name: &'static str,
    /// The manifest.
    pub json: &'static str,
}

impl Crd {
    /// The manifest as your k8s-openapi's `CustomResourceDefinition`, or as a `serde_json::Value`.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.json)
    }
}

/// A kind that has a generated CRD. Unlike kube's `crd()`, it has every version, marker and convention.
pub trait ExactCrd {
    const CRD: Crd;
}
