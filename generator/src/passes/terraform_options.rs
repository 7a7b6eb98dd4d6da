//! Applies what the `[terraform]` table says of kinds, fields and types by name.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::Origin;

use crate::config::Config;
use crate::config::terraform::Options;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, KindSelector, ObjectId, TerraformOptions, words};
use crate::passes::lift::names;

/// Copies each entry of `[[terraform.options]]` into the API, so that every output sees it as a marker.
pub fn apply(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
    for (index, options) in config.terraform.options.iter().enumerate() {
        let origin = |key: &str| config.origin(&["terraform", "options", &index.to_string(), key]);
        diagnostics.extend(apply_entry(api, options, origin).err());
    }
}

fn apply_entry(api: &mut Api, options: &Options, origin: impl Fn(&str) -> Origin) -> Result<(), Diagnostic> {
    let is_wanted =
        |index: &usize| options.version.as_ref().is_none_or(|name| *name == api.kinds[*index].resource.version);
    let versions: Vec<usize> = KindSelector::parse(&options.kind).versions_in(api).filter(is_wanted).collect();
    let results = versions.into_iter().map(|index| {
        let Some(path) = &options.path else {
            merge_into(&mut api.kinds[index].resource.terraform, options, origin("name"));
            return Ok(());
        };
        let (mut root, owner) = (api.kinds[index].root.clone(), api.kinds[index].resource.names.kind.clone());
        merge_into(&mut api.narrow(&mut root, path, &owner, origin("path"))?.terraform, options, origin("name"));
        api.kinds[index].root = root;
        Ok(())
    });
    // A field need not be in every version.
    results.reduce(Result::or).unwrap_or(Ok(()))
}

fn merge_into(marker: &mut TerraformOptions, options: &Options, origin: Origin) {
    if options.name.is_some() {
        (marker.name, marker.origin) = (options.name.clone(), origin);
    }
    marker.sensitive |= options.sensitive;
    marker.computed |= options.computed;
    marker.json |= options.json;
    marker.skip |= options.skip;
}

/// Finds the objects that `terraform.types` names other than by a Rust path, which the reader resolves.
///
/// A hand-written provider spells out the Go names, so a shared type that is asked for as that of one kind, such as
/// `Redis.spec` or `RedisSpec`, is named as if no other kind used it.
pub fn choose_types(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
    let mut by_kind: BTreeMap<usize, Vec<ObjectId>> = BTreeMap::new();
    for (index, name) in config.terraform.types.iter().enumerate().filter(|(_, name)| !name.contains("::")) {
        let origin = config.origin(&["terraform", "types", &index.to_string()]);
        let found = match split_kind(api, name) {
            Some((kind, path)) => objects_at(api, kind, path, origin),
            None => objects_called(api, name, origin),
        };
        match found {
            Ok(objects) => {
                for Chosen { id, kind } in objects {
                    api.chosen.push(id);
                    if let Some(kind) = kind {
                        by_kind.entry(kind).or_default().push(id);
                    }
                }
            }
            Err(error) => diagnostics.push(error),
        }
    }
    for (id, name) in names_by_kind(api, by_kind) {
        api.chosen_names.entry(id).or_insert(name);
    }
}

/// An object that the setting asks for.
struct Chosen {
    id: ObjectId,
    /// The index of the kind through which the setting reaches the object, if it does so through one.
    kind: Option<usize>,
}

/// Returns the name after its kind for each shared object that the setting reaches through only one kind.
fn names_by_kind(api: &Api, chosen: BTreeMap<usize, Vec<ObjectId>>) -> Vec<(ObjectId, String)> {
    let mut candidates: BTreeMap<ObjectId, BTreeSet<String>> = BTreeMap::new();
    for (index, objects) in chosen {
        let (kind, below) = (&api.kinds[index], BTreeSet::from_iter(api.reachable(objects)));
        let only_kind = [words::type_name(&kind.resource.names.kind)].into();
        for (id, name) in names::within(api, kind) {
            if below.contains(&id) && names::without_kind(&name, &only_kind).as_ref() == Some(&api[id].name) {
                candidates.entry(id).or_default().insert(name);
            }
        }
    }
    let only_name =
        |(id, names): (ObjectId, BTreeSet<String>)| Some((id, names.first().filter(|_| names.len() == 1)?.clone()));
    candidates.into_iter().filter_map(only_name).collect()
}

/// Splits `Redis.spec.affinity` or `Redis.apps.example.com.spec.affinity` into a kind selector and a field path.
fn split_kind<'a>(api: &Api, text: &'a str) -> Option<(&'a str, &'a str)> {
    let mut splits = text.rmatch_indices('.').map(|(dot, _)| (&text[..dot], &text[dot + 1..]));
    splits.find(|(kind, _)| KindSelector::parse(kind).versions_in(api).next().is_some()).or(text.split_once('.'))
}

fn objects_at(api: &mut Api, kind: &str, path: &str, origin: Origin) -> Result<Vec<Chosen>, Diagnostic> {
    let selector = KindSelector::parse(kind);
    let versions: Vec<usize> = selector.versions_in(api).collect();
    if versions.is_empty() {
        let error = Diagnostic::of(Code::UnknownKind, format!("there is no kind `{kind}` among those selected"));
        return Err(error.at(origin).suggest(kind, api.kinds.iter().map(|kind| kind.resource.names.kind.as_str())));
    }
    let (mut objects, mut error) = (Vec::new(), None);
    for index in versions {
        // Narrowing a copy of the root finds the property and leaves the kind as it is.
        match api.narrow(&mut api.kinds[index].root.clone(), path, selector.kind, origin) {
            Ok(property) => objects.extend(property.ty.object().map(|id| Chosen { id, kind: Some(index) })),
            Err(unknown) => error = Some(unknown),
        }
    }
    if objects.is_empty() {
        let no_object =
            Diagnostic::of(Code::UnknownType, format!("`{kind}.{path}` is not an object, so it has no model"));
        return Err(error.unwrap_or(no_object.at(origin).help("name the object that holds it")));
    }
    Ok(objects)
}

/// Finds the objects of that name, or else those that would have it if no other kind used them.
fn objects_called(api: &mut Api, name: &str, origin: Origin) -> Result<Vec<Chosen>, Diagnostic> {
    let all = api.reachable(api.kinds.iter().filter_map(|kind| kind.root.object()));
    let mut objects: Vec<_> =
        all.iter().filter(|id| api[**id].name == name).map(|&id| Chosen { id, kind: None }).collect();
    if objects.is_empty() {
        for (index, kind) in api.kinds.iter().enumerate() {
            let called = names::within(api, kind).into_iter().filter(|(_, own)| own == name);
            objects.extend(called.map(|(id, _)| Chosen { id, kind: Some(index) }));
        }
        api.chosen_names.extend(objects.iter().map(|chosen| (chosen.id, name.to_owned())));
    }
    if objects.is_empty() {
        return Err(Diagnostic::of(Code::UnknownType, format!("no kind uses a type called `{name}`"))
            .at(origin)
            .suggest(name, all.iter().map(|&id| api[id].name.as_str()))
            .help("name it by its field, as in `Redis.spec.affinity`, or by its Rust path"));
    }
    Ok(objects)
}
