//! What a root's schema says of `apiVersion`, `kind` and `metadata`, beyond what lowering writes for every kind.

use crdsmith_schemas::{JsonType, Keyword, Schema};

use crate::model::TYPE_META;

/// The descriptions that Go's tools copy from Kubernetes into every CRD, up to their links.
const STOCK_DESCRIPTIONS: [&str; 2] = [
    "APIVersion defines the versioned schema of this representation of an object. Servers should convert recognized \
     schemas to the latest internal value, and may reject unrecognized values.",
    "Kind is a string value representing the REST resource this object represents. Servers may infer this from the \
     endpoint the client submits requests to. Cannot be updated. In CamelCase.",
];

/// Returns raw keywords for the root, with each of `apiVersion` and `kind` that is more than a stock string.
pub fn type_meta(root: &Schema) -> Schema {
    let mut raw = Schema { origin: root.origin, ..Schema::default() };
    for ((name, ours), stock) in TYPE_META.into_iter().zip(STOCK_DESCRIPTIONS) {
        let Some(field) = root.properties.get(name) else { continue };
        let is_stock = field.description.as_deref().is_none_or(|text| text == ours || without_link(text) == stock);
        let is_string = field.keywords().all(|keyword| matches!(keyword, Keyword::Type | Keyword::Description));
        if !(is_stock && is_string && field.ty == Some(JsonType::String)) {
            raw.properties.insert(name.into(), field.clone());
        }
    }
    raw
}

/// Returns the schema of `metadata`, if it is more than `type: object`.
pub fn metadata(root: &Schema) -> Option<Schema> {
    let plain = Schema { ty: Some(JsonType::Object), ..Schema::default() };
    root.properties.get("metadata").filter(|metadata| !metadata.same_as(&plain)).cloned()
}

/// Puts a description on one line, without the link at its end, which differs between releases.
fn without_link(description: &str) -> String {
    match &description.split_whitespace().collect::<Vec<_>>()[..] {
        [words @ .., "More", "info:", link] if link.contains("k8s.io/") => words.join(" "),
        words => words.join(" "),
    }
}
