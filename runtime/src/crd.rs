use serde::de::DeserializeOwned;

/// A CustomResourceDefinition, exactly as in the generated YAML.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Crd {
    /// The CRD's `metadata.name`, such as `redises.apps.example.com`.
    pub name: &'static str,
    /// The whole manifest, as JSON.
    pub json: &'static str,
}

impl Crd {
    /// Decodes the manifest as your k8s-openapi's `CustomResourceDefinition`, or as a `serde_json::Value`.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.json)
    }
}

/// A kind that has a generated CRD. Unlike kube's `crd()`, that CRD has every version, marker and convention.
pub trait ExactCrd {
    /// The CRD that `crdsmith generate` writes for this kind.
    const CRD: Crd;
}
