//! The registry's examples, which the acceptance tests also apply.

use std::collections::BTreeMap;

use serde_json::json;

use super::catalog::{self, Catalog};
use super::hcl::Expression;
use super::{Output, names};
use crate::emit::Context;
use crate::emit::example::{self, Examples};
use crate::model::{HEADER, Kind};

pub struct Example {
    /// Of the resource and of the data source.
    pub type_name: String,
    pub resource: String,
    pub data_source: String,
    pub import_id: String,
}

/// Gives an example for each of the catalog's kinds, in their order.
pub fn write(context: &Context<'_>, catalog: &Catalog, output: &mut Output) -> Vec<Example> {
    let manifests = Examples::new(context);
    let originals: BTreeMap<_, _> = context.build.api.kinds.iter().map(|kind| (identity(kind), kind)).collect();
    let write_out = |kind: &Kind| example(catalog, kind, manifests.of(originals[&identity(kind)]), &output.provider);
    let examples: Vec<Example> = catalog.api.kinds.iter().map(write_out).collect();

    let provider = output.render("provider.tf", json!({}));
    let mut add = |path: String, text: &str| output.folder.add(path, format!("# {HEADER}\n\n{text}"));
    add("examples/provider/provider.tf".to_owned(), &provider);
    for Example { type_name, resource, data_source, import_id } in &examples {
        add(format!("examples/resources/{type_name}/resource.tf"), resource);
        let import = format!("terraform import {type_name}.example {import_id}\n");
        add(format!("examples/resources/{type_name}/import.sh"), &import);
        add(format!("examples/data-sources/{type_name}/data-source.tf"), data_source);
    }
    examples
}

fn identity(kind: &Kind) -> (&str, &str, &str) {
    (&kind.resource.group, &kind.resource.names.kind, &kind.resource.version)
}

fn example(catalog: &Catalog, kind: &Kind, draft: example::Example, provider: &str) -> Example {
    let example::Example { object: mut manifest, objections } = draft;
    let type_name = names::resource_name(provider, &kind.resource).unwrap_or_default();
    // A schema can demand a name that no object can have, and the import ID goes into a shell script unquoted.
    let is_plain = |name: &&str| name.chars().all(|char| char.is_ascii_alphanumeric() || "-.".contains(char));
    let name = manifest["metadata"]["name"].as_str().filter(is_plain).unwrap_or("example").to_owned();
    let (metadata, import_id) = match kind.resource.is_namespaced() {
        true => (json!({"name": name, "namespace": "default"}), format!("default/{name}")),
        false => (json!({"name": name}), name),
    };
    if let Some(members) = manifest.as_object_mut() {
        members.retain(|key, _| !["apiVersion", "kind", "metadata"].contains(&key.as_str()));
    }
    let block = |keyword: &str, attributes: Vec<(String, Expression)>| {
        let body = [("metadata".to_owned(), Expression::plain(&metadata))].into_iter().chain(attributes).collect();
        format!("{keyword} \"{type_name}\" \"example\" {}\n", Expression::Body(body).spread(0))
    };
    let caveat = |objection: &String| format!("# Still to be met: {}\n", objection.replace(char::is_control, " "));
    let caveats: String = objections.iter().map(caveat).collect();
    let resource = caveats + &block("resource", Expression::attributes(catalog, catalog::root_of(kind), &manifest));
    Example { resource, data_source: block("data", Vec::new()), type_name, import_id }
}
