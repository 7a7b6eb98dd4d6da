//! Finds what would make Terraform reject the provider, and reports it at its location in the source.

use std::collections::HashMap;

use super::catalog::{Attribute, Catalog};
use super::names;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::words::terraform_case;
use crate::model::{Api, Kind, Resource, TerraformOptions};

/// Terraform's meta-arguments, and the attributes that every resource has.
const RESERVED: [&str; 11] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
    "id",
    "metadata",
    "timeouts",
    "wait",
];

const RENAME: &str = "give it another name with `#[crd(terraform(name = \"…\"))]`, \
    or with `kind`, `path` and `name` under `[[terraform.options]]` in crdsmith.toml";

/// Checks that each attribute has a valid name that is unique in its object.
pub fn attributes(catalog: &Catalog, diagnostics: &Diagnostics) {
    for model in catalog.models.values() {
        let mut seen = HashMap::new();
        for attribute in &model.attributes {
            check_name(&attribute.property.terraform, diagnostics);
            if let Some(first) = seen.insert(&attribute.name, attribute) {
                diagnostics.push(duplicate_attribute(first, attribute));
            }
        }
    }
}

/// Checks that each kind has a valid and unique name, has no reserved name at its root, and can be created.
pub fn resources(catalog: &Catalog, provider: &str, diagnostics: &Diagnostics) {
    let mut seen = HashMap::new();
    for kind in &catalog.api.kinds {
        let resource = &kind.resource;
        let name = names::resource_name(provider, resource).unwrap_or_default();
        check_name(&resource.terraform, diagnostics);
        if let Some(first) = seen.insert(name.clone(), resource) {
            diagnostics.push(duplicate_resource(&name, first, resource));
        }
        for attribute in &catalog.root(kind).attributes {
            if RESERVED.contains(&attribute.name.as_str()) {
                diagnostics.push(reserved_name(kind, attribute));
            }
        }
    }
    check_skipped_fields(catalog, diagnostics);
}

fn check_name(options: &TerraformOptions, diagnostics: &Diagnostics) {
    let Some(name) = options.name.as_ref().filter(|name| !names::is_valid(name)) else { return };
    let message = format!(
        "`{name}` is not a valid Terraform name: use only lower-case letters, digits and `_`, and start with a letter"
    );
    let help = format!("try `{}`", terraform_case(name));
    diagnostics.push(Diagnostic::of(Code::TerraformName, message).at(options.origin).help(help));
}

fn duplicate_attribute(first: &Attribute, second: &Attribute) -> Diagnostic {
    let [name, first_wire, second_wire] = [&second.name, &first.property.name, &second.property.name];
    let (message, at_fault, other) = if second.is_rest {
        let why = "which holds this object's undeclared keys";
        (format!("`{first_wire}` would be `{name}` in Terraform, {why}"), first, second)
    } else {
        (format!("`{first_wire}` and `{second_wire}` would both be `{name}` in Terraform"), second, first)
    };
    Diagnostic::of(Code::TerraformName, message)
        .at(at_fault.property.origin)
        .related(other.property.origin, format!("the other `{name}`"))
        .help(RENAME)
}

fn duplicate_resource(name: &str, first: &Resource, second: &Resource) -> Diagnostic {
    let [one, other] = [first, second].map(|resource| format!("{}.{}", resource.names.kind, resource.group));
    Diagnostic::of(Code::TerraformName, format!("`{one}` and `{other}` would both be `{name}` in Terraform"))
        .at(second.origin)
        .related(first.origin, "the other kind")
        .help(RENAME.replace("`kind`, `path`", "`kind`"))
}

fn reserved_name(kind: &Kind, attribute: &Attribute) -> Diagnostic {
    let (wire, name) = (&attribute.property.name, &attribute.name);
    let message = format!("`{wire}` would be `{name}`, which Terraform resources reserve at their root");
    Diagnostic::of(Code::TerraformName, message)
        .at(attribute.property.origin)
        .of_kind_in(&kind.resource.group, &kind.resource.names.kind)
        .help(RENAME)
}

/// Warns of required fields that are skipped, since Terraform cannot create an object without them.
fn check_skipped_fields(catalog: &Catalog, diagnostics: &Diagnostics) {
    for property in catalog.configurable(&catalog.api.kinds).into_iter().flat_map(|id| &catalog.api[id].properties) {
        if property.terraform.skip && property.required && property.default.is_none() {
            let message = format!("`{}` is required, but Terraform skips it and so cannot set it", property.name);
            let help = "make it optional or give it a default, unless a webhook fills it in";
            diagnostics.push(Diagnostic::of(Code::TerraformSkipsRequired, message).at(property.origin).help(help));
        }
    }
}

/// Notes each kind that gets no resource because the server cannot manage its objects.
pub fn verbs(api: &Api, diagnostics: &Diagnostics) {
    for resource in api.kinds.iter().map(|kind| &kind.resource).filter(|resource| !resource.terraform.skip) {
        let (kind, missing) = (&resource.names.kind, names::missing_verbs(resource));
        if !missing.is_empty() {
            let message =
                format!("`{kind}` gets no Terraform resource, since it lacks the verbs {}", missing.join(", "));
            let note = Diagnostic::of(Code::TerraformVerbs, message).at(resource.origin);
            diagnostics.push(note.of_kind_in(&resource.group, kind));
        }
    }
}
