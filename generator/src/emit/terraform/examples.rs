//! The registry's examples, which the acceptance tests also apply.

use std::collections::BTreeMap;

use crdsmith_schemas::RESOURCE_FIELDS;
use serde_json::json;

use super::catalog::Catalog;
use super::hcl::Expression;
use super::{ProviderWriter, names, prepare};
use crate::emit::Context;
use crate::emit::example::{Example, Examples};
use crate::model::{HEADER, Kind};

/// The examples of one version of a kind.
pub struct HclExample {
    /// The type name of both the resource and the data source.
    pub type_name: String,
    pub resource: String,
    pub data_source: String,
    pub import_id: String,
}

/// Adds the example files, and returns the examples in the order of the catalog's kinds.
pub fn write(context: &Context<'_>, catalog: &Catalog, writer: &mut ProviderWriter) -> Vec<HclExample> {
    let manifests = Examples::for_api(&context.build.api, context.build.all_crds(), context.config);
    let originals: BTreeMap<_, _> =
        context.build.api.kinds.iter().map(|kind| (group_kind_version(kind), kind)).collect();
    let to_hcl =
        |kind: &Kind| hcl_example(catalog, kind, manifests.of(originals[&group_kind_version(kind)]), &writer.provider);
    let examples: Vec<HclExample> = catalog.api.kinds.iter().map(to_hcl).collect();

    let provider = writer.render("provider.tf", json!({}));
    let mut add = |path: String, text: &str| writer.folder.add(path, format!("# {HEADER}\n\n{text}"));
    add("examples/provider/provider.tf".to_owned(), &provider);
    for HclExample { type_name, resource, data_source, import_id } in &examples {
        add(format!("examples/resources/{type_name}/resource.tf"), resource);
        let import = format!("terraform import {type_name}.example {import_id}\n");
        add(format!("examples/resources/{type_name}/import.sh"), &import);
        add(format!("examples/data-sources/{type_name}/data-source.tf"), data_source);
    }
    examples
}

fn group_kind_version(kind: &Kind) -> (&str, &str, &str) {
    (&kind.resource.group, &kind.resource.names.kind, &kind.resource.version)
}

fn hcl_example(catalog: &Catalog, kind: &Kind, example: Example, provider: &str) -> HclExample {
    let Example { object: mut manifest, objections } = example;
    let type_name = names::resource_name(provider, &kind.resource).unwrap_or_default();
    // A schema can require a name that no object can have, and the import ID goes into a shell script unquoted.
    let is_shell_safe = |name: &&str| name.chars().all(|char| char.is_ascii_alphanumeric() || "-.".contains(char));
    let name = manifest["metadata"]["name"].as_str().filter(is_shell_safe).unwrap_or("example").to_owned();
    let (metadata, import_id) = match kind.resource.is_namespaced() {
        true => (json!({"name": name, "namespace": "default"}), format!("default/{name}")),
        false => (json!({"name": name}), name),
    };
    if let Some(members) = manifest.as_object_mut() {
        members.retain(|key, _| !RESOURCE_FIELDS.contains(&key.as_str()));
    }
    let block = |keyword: &str, attributes: Vec<(String, Expression)>| {
        let body = [("metadata".to_owned(), Expression::plain(&metadata))].into_iter().chain(attributes).collect();
        format!("{keyword} \"{type_name}\" \"example\" {}\n", Expression::Body(body).multiline(0))
    };
    let caveat = |objection: &String| format!("# Still to be met: {}\n", objection.replace(char::is_control, " "));
    let caveats: String = objections.iter().map(caveat).collect();
    let resource = caveats + &block("resource", Expression::attributes(catalog, prepare::root_of(kind), &manifest));
    HclExample { resource, data_source: block("data", Vec::new()), type_name, import_id }
}
