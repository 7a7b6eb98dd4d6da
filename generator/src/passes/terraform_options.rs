//! What `crdsmith.toml` says of kinds and types by name.

use crdsmith_schemas::Origin;

use crate::config::terraform::Options;
use crate::config::{Config, names_kind};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{Api, ObjectId, TerraformOptions};

/// Lays the `[[terraform.options]]` of `crdsmith.toml` on the model, so that every output sees them as markers.
pub fn apply(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
    for (index, options) in config.terraform.options.iter().enumerate() {
        let origin = |key: &str| config.origin(&["terraform", "options", &index.to_string(), key]);
        if let Err(error) = apply_entry(api, options, origin) {
            diagnostics.push(error);
        }
    }
}

fn apply_entry(api: &mut Api, options: &Options, origin: impl Fn(&str) -> Origin) -> Result<(), Diagnostic> {
    let mut versions = versions_of(api, &options.kind, origin("kind"))?;
    if let Some(version) = &options.version {
        let error = Diagnostic::error("unknown-version", format!("`{}` has no version `{version}`", options.kind))
            .at(origin("version"))
            .suggest(version, versions.iter().map(|&index| api.kinds[index].resource.version.as_str()));
        versions.retain(|&index| api.kinds[index].resource.version == *version);
        if versions.is_empty() {
            return Err(error);
        }
    }
    let results = versions.into_iter().map(|index| {
        let Some(path) = &options.path else {
            lay_on(&mut api.kinds[index].resource.terraform, options, origin("name"));
            return Ok(());
        };
        let (mut root, owner) = (api.kinds[index].root.clone(), api.kinds[index].resource.names.kind.clone());
        lay_on(&mut api.narrow(&mut root, path, &owner, origin("path"))?.terraform, options, origin("name"));
        api.kinds[index].root = root;
        Ok(())
    });
    // A field need not be in every version.
    results.reduce(Result::or).unwrap_or(Ok(()))
}

fn lay_on(marker: &mut TerraformOptions, options: &Options, origin: Origin) {
    if options.name.is_some() {
        (marker.name, marker.origin) = (options.name.clone(), origin);
    }
    marker.sensitive |= options.sensitive;
    marker.computed |= options.computed;
    marker.json |= options.json;
    marker.skip |= options.skip;
}

/// Indices into `api.kinds`, at least one.
fn versions_of(api: &Api, kind: &str, origin: Origin) -> Result<Vec<usize>, Diagnostic> {
    let resources = || api.kinds.iter().map(|kind| &kind.resource);
    let named = resources().enumerate().filter(|(_, it)| names_kind(kind, &it.group, &it.names.kind));
    let versions: Vec<usize> = named.map(|(index, _)| index).collect();
    if versions.is_empty() {
        let error = Diagnostic::error("unknown-kind", format!("there is no kind `{kind}` among those selected"));
        return Err(error.at(origin).suggest(kind, resources().map(|resource| resource.names.kind.as_str())));
    }
    Ok(versions)
}

/// The objects that `terraform.types` names other than by a Rust path, which the reader resolves.
pub fn choose(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
    for (index, name) in config.terraform.types.iter().enumerate().filter(|(_, name)| !name.contains("::")) {
        let origin = config.origin(&["terraform", "types", &index.to_string()]);
        let found = match name.split_once('.') {
            Some((kind, path)) => objects_at(api, kind, path, origin),
            None => objects_called(api, name, origin),
        };
        match found {
            Ok(objects) => api.chosen.extend(objects),
            Err(error) => diagnostics.push(error),
        }
    }
}

fn objects_at(api: &mut Api, kind: &str, path: &str, origin: Origin) -> Result<Vec<ObjectId>, Diagnostic> {
    let (mut objects, mut error) = (Vec::new(), None);
    for index in versions_of(api, kind, origin)? {
        // Narrowing a copy of the root finds the property and leaves the kind as it is.
        match api.narrow(&mut api.kinds[index].root.clone(), path, kind, origin) {
            Ok(property) => objects.extend(property.ty.object()),
            Err(unknown) => error = Some(unknown),
        }
    }
    if objects.is_empty() {
        let no_object = Diagnostic::error("unknown-type", format!("`{kind}.{path}` is no object, so it has no model"));
        return Err(error.unwrap_or(no_object.at(origin).help("name the object that holds it")));
    }
    Ok(objects)
}

fn objects_called(api: &Api, name: &str, origin: Origin) -> Result<Vec<ObjectId>, Diagnostic> {
    let all = api.reachable(api.kinds.iter().filter_map(|kind| kind.root.object()));
    let objects: Vec<ObjectId> = all.iter().copied().filter(|&id| api[id].name == name).collect();
    if objects.is_empty() {
        return Err(Diagnostic::error("unknown-type", format!("no kind uses a type called `{name}`"))
            .at(origin)
            .suggest(name, all.iter().map(|&id| api[id].name.as_str()))
            .help("name it by its place, as in `Redis.spec.affinity`, or by its Rust path"));
    }
    Ok(objects)
}
