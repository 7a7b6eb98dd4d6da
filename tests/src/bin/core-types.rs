//! Prints the table of facts on core types, read from a real server.

use std::collections::BTreeMap;

use crdsmith_schemas::core_types::{CoreProperty, CoreShape, CoreType, Table, wording};
use crdsmith_tests::Server;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

type Definitions = Map<String, Value>;

fn main() {
    let server = Server::start();
    let release =
        server.get("/version").accepted()["gitVersion"].as_str().unwrap().split(['-', '+']).next().unwrap().parse();
    let definitions = definitions(&server);
    let objects = definitions.iter().filter(|(name, schema)| leaf(name).is_none() && schema["properties"].is_object());
    let types = objects.map(|(name, schema)| (name.clone(), core_type(schema, &definitions))).collect();
    print!("{}", one_property_a_line(&Table::new(release.unwrap(), types)));
}

fn definitions(server: &Server) -> Definitions {
    let last_to_appear = "/openapi/v3/apis/apiextensions.k8s.io/v1";
    server.wait_until("all groups are published", || server.get(last_to_appear).is_success());
    let index = server.get("/openapi/v3").accepted();
    let groups = index["paths"].as_object().unwrap().keys().filter(|path| path.starts_with("api"));
    let documents = groups.map(|group| server.get(&format!("/openapi/v3/{group}")).accepted());
    documents.filter_map(|document| document["components"]["schemas"].as_object().cloned()).flatten().collect()
}

fn core_type(schema: &Value, definitions: &Definitions) -> CoreType {
    let required: Vec<String> = keyword(schema, "required");
    let properties: BTreeMap<String, Value> = keyword(schema, "properties");
    let property = |(name, schema): (String, Value)| {
        let facts = core_property(&schema, required.contains(&name), definitions);
        (name, facts)
    };
    CoreType {
        wording: wording_of(schema),
        map_type: keyword(schema, "x-kubernetes-map-type"),
        properties: properties.into_iter().map(property).collect(),
    }
}

fn core_property(schema: &Value, required: bool, definitions: &Definitions) -> CoreProperty {
    let element = schema.get("items").or(schema.get("additionalProperties"));
    CoreProperty {
        shape: shape(schema, definitions),
        wording: wording_of(schema),
        required,
        values: keyword(element.unwrap_or(schema), "enum"),
        default: schema.get("default").filter(|default| !default.is_object()).cloned(),
        list_type: keyword(schema, "x-kubernetes-list-type"),
        list_keys: keyword(schema, "x-kubernetes-list-map-keys"),
        map_type: keyword(schema, "x-kubernetes-map-type"),
    }
}

fn shape(schema: &Value, definitions: &Definitions) -> CoreShape {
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
fn leaf(name: &str) -> Option<CoreShape> {
    match name.strip_prefix("io.k8s.apimachinery.pkg.")? {
        "api.resource.Quantity" => Some(CoreShape::Quantity),
        "util.intstr.IntOrString" => Some(CoreShape::IntOrString),
        "apis.meta.v1.Time" | "apis.meta.v1.MicroTime" => Some(CoreShape::Time),
        _ => None,
    }
}

fn wording_of(schema: &Value) -> u32 {
    let description = schema["description"].as_str().unwrap_or_default();
    wording(description.split("\n\nPossible enum values:").next().unwrap_or_default())
}

fn keyword<T: DeserializeOwned + Default>(schema: &Value, name: &str) -> T {
    schema.get(name).map(|value| serde_json::from_value(value.clone()).unwrap()).unwrap_or_default()
}

/// Puts each property on its own line, so that the next release's table gives a readable diff.
fn one_property_a_line(table: &Table) -> String {
    let start_of_entry = regex::Regex::new(r#""[^"]+":\{"(?:wording|shape)":"#).unwrap();
    let json = serde_json::to_string(table).unwrap();
    let break_line = |entry: &regex::Captures<'_>| {
        format!("\n{}{}", if entry[0].ends_with(r#""shape":"#) { "  " } else { "" }, &entry[0])
    };
    start_of_entry.replace_all(&json, break_line).into_owned() + "\n"
}
