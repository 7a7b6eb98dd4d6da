//! Prints the table of facts on core types, read from a real server.

use std::collections::BTreeMap;

use crdsmith_schemas::core_types::{CoreProperty, CoreType, Table, wording};
use crdsmith_tests::Server;
use crdsmith_tests::openapi::{Definitions, definitions, keyword, leaf, shape};
use serde_json::Value;

fn main() {
    let server = Server::start();
    let definitions = definitions(&server);
    let objects = definitions.iter().filter(|(name, schema)| leaf(name).is_none() && schema["properties"].is_object());
    let types = objects.map(|(name, schema)| (name.clone(), core_type(schema, &definitions))).collect();
    print!("{}", one_property_a_line(&Table::new(server.release(), types)));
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

fn wording_of(schema: &Value) -> u32 {
    let description = schema["description"].as_str().unwrap_or_default();
    wording(description.split("\n\nPossible enum values:").next().unwrap_or_default())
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
