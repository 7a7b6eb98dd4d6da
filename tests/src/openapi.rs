//! Kubernetes' own types, as a server's `/openapi/v3` has them.

use crdsmith_schemas::core_types::CoreShape;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Server;

pub type Definitions = Map<String, Value>;

pub fn definitions(server: &Server) -> Definitions {
    let last_to_appear = "/openapi/v3/apis/apiextensions.k8s.io/v1";
    server.wait_until("all groups are published", || server.get(last_to_appear).is_success());
    let index = server.get("/openapi/v3").accepted();
    let groups = index["paths"].as_object().unwrap().keys().filter(|path| path.starts_with("api"));
    let documents = groups.map(|group| server.get(&format!("/openapi/v3/{group}")).accepted());
    documents.filter_map(|document| document["components"]["schemas"].as_object().cloned()).flatten().collect()
}

pub fn shape(schema: &Value, definitions: &Definitions) -> CoreShape {
    if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
        let name = reference.trim_start_matches("#/components/schemas/");
        let is_object = definitions[name]["properties"].is_object();
        return leaf(name).unwrap_or_else(|| if is_object { CoreShape::Object(name.into()) } else { CoreShape::Json });
    }
    let element = |keyword: &str| Box::new(shape(&schema[keyword], definitions));
    match (schema["type"].as_str().unwrap_or_default(), schema["format"].as_str().unwrap_or_default()) {
        ("boolean", _) => CoreShape::Boolean,
        ("integer", "int32") => CoreShape::Int32,
        ("integer", _) => CoreShape::Int64,
        ("number", _) => CoreShape::Number,
        ("string", "byte") => CoreShape::Bytes,
        ("string", _) => CoreShape::String,
        ("array", _) => CoreShape::List(element("items")),
        ("object", _) if schema["additionalProperties"].is_object() => CoreShape::Map(element("additionalProperties")),
        _ => CoreShape::Json,
    }
}

/// The named types that are scalars on the wire.
pub fn leaf(name: &str) -> Option<CoreShape> {
    match name.strip_prefix("io.k8s.apimachinery.pkg.")? {
        "api.resource.Quantity" => Some(CoreShape::Quantity),
        "util.intstr.IntOrString" => Some(CoreShape::IntOrString),
        "apis.meta.v1.Time" | "apis.meta.v1.MicroTime" => Some(CoreShape::Time),
        _ => None,
    }
}

pub fn keyword<T: DeserializeOwned + Default>(schema: &Value, name: &str) -> T {
    schema.get(name).map(|value| serde_json::from_value(value.clone()).unwrap()).unwrap_or_default()
}
