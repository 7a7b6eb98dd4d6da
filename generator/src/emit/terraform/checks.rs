//! What would make Terraform or Go refuse the provider, found at its place in the source.

use std::collections::HashMap;

use super::catalog::{Attribute, Catalog, Mode};
use super::names;
use crate::config::Config;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{Kind, Resource, TerraformOptions};
use crate::words::terraform_case;

/// Terraform's own arguments, and the attributes that every resource has.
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

pub fn settings(config: &Config, diagnostics: &Diagnostics) {
    let terraform = &config.terraform;
    let fail = |key: &str, message: &str, example: &str| {
        let error = Diagnostic::error("terraform-setting", message).help(format!("for example: {example}"));
        diagnostics.push(error.at(config.origin(&["terraform", key])));
    };
    if terraform.provider.as_deref().is_some_and(|name| !name.split('-').all(is_word) || !starts_with_letter(name)) {
        let message =
            "a provider's name starts with a letter, and has only lower-case letters, digits and single dashes";
        fail("provider", message, r#"provider = "my-operator""#);
    }
    if terraform.provider.as_deref().is_some_and(|name| name.starts_with(names::RESERVED_PREFIX)) {
        fail("provider", "a provider's name cannot start with `terraform-`", r#"provider = "acme""#);
    }
    if terraform.source.as_deref().is_some_and(|it| !is_path(it, ".-:") || !(2..=3).contains(&it.split('/').count())) {
        fail("source", "a provider's address is `namespace/name` or `host/namespace/name`", r#"source = "acme/redis""#);
    }
    let example = r#"import-path = "github.com/acme/terraform-provider-acme/internal/api""#;
    match &terraform.import_path {
        Some(path) if !is_path(path, ".-_~") => fail("import-path", "this is no Go import path", example),
        None if terraform.models_only => {
            fail("models-only", "`models-only` needs the folder's Go import path", example)
        }
        _ => {}
    }
    if !terraform.types.is_empty() && !terraform.models_only {
        fail(
            "types",
            "`types` chooses models for a hand-written provider, so it needs `models-only`",
            "models-only = true",
        );
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|char| char.is_ascii_lowercase() || char.is_ascii_digit())
}

fn starts_with_letter(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn is_path(text: &str, symbols: &str) -> bool {
    let is_part = |part: &str| part.chars().all(|char| char.is_ascii_alphanumeric() || symbols.contains(char));
    text.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && is_part(part))
}

/// `provider` is `None` in models-only mode, which has no resources.
pub fn names(catalog: &Catalog, provider: Option<&str>, diagnostics: &Diagnostics) {
    for model in catalog.models.values() {
        let mut first = HashMap::new();
        for attribute in &model.attributes {
            diagnostics.extend(invalid_name(&attribute.property.terraform));
            diagnostics.extend(first.insert(&attribute.name, attribute).map(|first| namesakes(first, attribute)));
        }
    }
    let Some(provider) = provider else { return };
    let mut first = HashMap::new();
    for kind in &catalog.api.kinds {
        let resource = &kind.resource;
        let name = names::resource_name(provider, resource).unwrap_or_default();
        diagnostics.extend(invalid_name(&resource.terraform));
        diagnostics.extend(first.insert(name.clone(), resource).map(|first| same_resource(&name, first, resource)));
        let attributes = catalog.root(kind).attributes.iter();
        diagnostics.extend(attributes.filter(|it| RESERVED.contains(&it.name.as_str())).map(|it| reserved(kind, it)));
    }
    unsettable(catalog, diagnostics);
}

fn invalid_name(options: &TerraformOptions) -> Option<Diagnostic> {
    let name = options.name.as_ref().filter(|name| !names::is_valid(name))?;
    let message = format!(
        "`{name}` is no Terraform name: those have only lower-case letters, digits and `_`, and start with a letter"
    );
    Some(
        Diagnostic::error("terraform-name", message).at(options.origin).help(format!("try `{}`", terraform_case(name))),
    )
}

fn namesakes(first: &Attribute, second: &Attribute) -> Diagnostic {
    let (name, first_wire) = (&second.name, &first.property.name);
    let (message, place, other) = if second.is_rest {
        (
            format!("`{first_wire}` would be `{name}` in Terraform, which holds this object's undeclared keys"),
            first,
            second,
        )
    } else {
        (format!("`{first_wire}` and `{}` would both be `{name}` in Terraform", second.property.name), second, first)
    };
    Diagnostic::error("terraform-name", message)
        .at(place.property.origin)
        .related(other.property.origin, format!("the other `{name}`"))
        .help(RENAME)
}

fn same_resource(name: &str, first: &Resource, second: &Resource) -> Diagnostic {
    let [one, other] = [first, second].map(|resource| format!("{}.{}", resource.names.kind, resource.group));
    Diagnostic::error("terraform-name", format!("`{one}` and `{other}` would both be `{name}` in Terraform"))
        .at(second.origin)
        .related(first.origin, "the other kind")
        .help(RENAME.replace("`kind`, `path`", "`kind`"))
}

fn reserved(kind: &Kind, attribute: &Attribute) -> Diagnostic {
    let (wire, name) = (&attribute.property.name, &attribute.name);
    Diagnostic::error(
        "terraform-name",
        format!("`{wire}` would be `{name}`, which Terraform resources reserve at their root"),
    )
    .at(attribute.property.origin)
    .of_kind(&kind.resource.names.kind)
    .help(RENAME)
}

/// A required field that is skipped keeps its object from being created.
fn unsettable(catalog: &Catalog, diagnostics: &Diagnostics) {
    let roots = catalog.api.kinds.iter().flat_map(|kind| &catalog.root(kind).attributes);
    let configured = roots.filter(|it| it.mode != Mode::ReadOnly).filter_map(|it| it.property.ty.object());
    for property in catalog.api.reachable(configured).into_iter().flat_map(|id| &catalog.api[id].properties) {
        if property.terraform.skip && property.required && property.default.is_none() {
            let message = format!("`{}` is required, but Terraform skips it and so cannot set it", property.name);
            let help = "make it optional or give it a default, unless a webhook fills it in";
            diagnostics.push(Diagnostic::warning("terraform-skips-required", message).at(property.origin).help(help));
        }
    }
}
