//! Reads a kind's names and settings from `#[kube]`.

use std::collections::BTreeMap;

use crdsmith_schemas::{Names, Origin, Scope};
use syn::LitStr;

use super::columns;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::declare::reporter::Reporter;
use crate::input::rust::kube::{self, KubeOptions};
use crate::input::rust::syntax::{AttributeEntry, Files};
use crate::model::Resource;

/// Reads the options of the kind at `origin`; `None` if they have an error.
pub fn read(options: &KubeOptions, origin: Origin, files: &Files<'_>, reporter: &Reporter<'_>) -> Option<Resource> {
    if !check_keys(options, files, reporter) {
        return None;
    }
    warn_of_disabled_schema(options, files, reporter);
    reporter.ok(resource(options, origin, files, reporter))
}

fn warn_of_disabled_schema(options: &KubeOptions, files: &Files<'_>, reporter: &Reporter<'_>) {
    if let Ok(Some(mode)) = options.string("schema")
        && mode.value() == "disabled"
    {
        let message = "crdsmith derives the schema from the types, and cannot see one that the program supplies";
        reporter.report(
            Diagnostic::of(Code::SchemaDisabled, message)
                .at(files.origin(mode))
                .help("if the program changes the schema, repeat that under `[[crds.patches]]` in crdsmith.toml")
                .help("or leave the kind out with `exclude-kinds`, and take its CRD from `crd-files` or `crd-command`"),
        );
    }
}

/// Reports each unknown key, and returns whether there is none.
fn check_keys(options: &KubeOptions, files: &Files<'_>, reporter: &Reporter<'_>) -> bool {
    let unknown: Vec<_> = options.0.iter().filter(|entry| !kube::KEYS.contains(&entry.key.as_str())).collect();
    for entry in &unknown {
        let error = Diagnostic::of(Code::KubeAttribute, format!("unknown key `{}` in `#[kube]`", entry.key));
        reporter.report(error.at(files.origin(&entry.ident)).suggest(&entry.key, kube::KEYS));
    }
    unknown.is_empty()
}

fn resource(
    options: &KubeOptions,
    origin: Origin,
    files: &Files<'_>,
    reporter: &Reporter<'_>,
) -> Result<Resource, Diagnostic> {
    let required = |key: &str| {
        let missing = || Diagnostic::of(Code::KubeAttribute, format!("`#[kube]` needs `{key} = \"..\"`")).at(origin);
        files.parsed(options.string(key))?.map(LitStr::value).ok_or_else(missing)
    };
    let flag = |key| files.parsed(options.flag(key));
    let deprecated = options.get("deprecated");
    let deprecation_warning = deprecated.and_then(|entry| entry.string().ok()).map(LitStr::value);
    let mut resource = Resource {
        group: required("group")?,
        version: required("version")?,
        names: names(options, required("kind")?, files)?,
        scope: if flag("namespaced")? == Some(true) { Scope::Namespaced } else { Scope::Cluster },
        served: flag("served")?.unwrap_or(true),
        storage: flag("storage")?,
        deprecated: deprecation_warning.is_some() || flag("deprecated")? == Some(true),
        deprecation_warning,
        labels: pairs(options, "label", files)?,
        annotations: pairs(options, "annotation", files)?,
        origin,
        ..Resource::default()
    };
    columns::read(options, &mut resource, files, reporter)?;
    let crd_fields = [
        ("group", "group"),
        ("version", "version"),
        ("kind", "kind"),
        ("plural", "plural"),
        ("singular", "singular"),
        ("shortname", "shortNames"),
        ("category", "categories"),
    ];
    let origins =
        crd_fields.into_iter().filter_map(|(key, field)| Some((field, files.origin(options.get(key)?.expr().ok()?))));
    resource.keyword_origins.extend(origins);
    Ok(resource)
}

fn names(options: &KubeOptions, kind: String, files: &Files<'_>) -> Result<Names, Diagnostic> {
    let one = |key| files.parsed(options.string(key)).map(|name| name.map(LitStr::value));
    let all = |key| files.parsed(options.all(key).map(|entry| entry.string().map(LitStr::value)).collect());
    let singular = one("singular")?.unwrap_or_else(|| kind.to_ascii_lowercase());
    Ok(Names {
        kind,
        list_kind: None,
        plural: one("plural")?.unwrap_or_else(|| crate::model::words::plural_of(&singular)),
        singular: Some(singular),
        short_names: all("shortname")?,
        categories: all("category")?,
    })
}

fn pairs(options: &KubeOptions, key: &str, files: &Files<'_>) -> Result<BTreeMap<String, String>, Diagnostic> {
    let pair = |entry: &AttributeEntry| match entry.list::<LitStr>()?.as_slice() {
        [name, value] => Ok((name.value(), value.value())),
        _ => Err(syn::Error::new(entry.ident.span(), format!("expected `{key}(\"key\", \"value\")`"))),
    };
    files.parsed(options.all(key).map(pair).collect())
}
