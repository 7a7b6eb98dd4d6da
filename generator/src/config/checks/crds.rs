//! Settings under `[crds]` that contradict each other, or name what the API lacks.

use crdsmith_schemas::Schema;

use crate::config::Config;
use crate::config::crds::{Destination, Format};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Build, DEFAULT_SET, FieldPath, KindSelector};

const PLACEHOLDERS: [&str; 6] = ["{group}", "{plural}", "{singular}", "{kind}", "{Kind}", "{version}"];

pub(super) fn check_destinations(config: &Config, diagnostics: &Diagnostics) {
    for (index, destination) in config.crds.destinations.iter().enumerate() {
        let report = |key: &str, error: Diagnostic| {
            diagnostics.push(error.at(config.origin(&["crds", "destinations", &index.to_string(), key])));
        };
        for (key, why) in contradictions(destination) {
            report(key, Diagnostic::of(Code::CrdDestination, format!("`{key}` {why}")).help("remove one of the two"));
        }
        if let Some(error) = destination.file_name.as_ref().and_then(|name| bad_pattern(name, destination.format)) {
            report("file-name", error);
        }
        let sets = config.feature_sets.keys().map(String::as_str).chain([DEFAULT_SET]);
        if let Some(set) = destination.feature_set.as_ref().filter(|set| !sets.clone().any(|known| known == *set)) {
            let error = Diagnostic::of(Code::CrdDestination, format!("there is no feature set `{set}`"));
            report("feature-set", error.suggest(set, sets).help("declare it in `[feature-sets]`"));
        }
    }
}

/// These are warnings, since a run on one package of a workspace sees only some of the kinds.
pub(super) fn check_matches(config: &Config, build: &Build, diagnostics: &Diagnostics) {
    let table = &config.crds;
    let origin = |keys: &[&str]| config.origin(&[&["crds"], keys].concat());
    let check_kinds = |kinds: &[String], keys: &[&str]| {
        for warning in kinds.iter().filter_map(|kind| unknown_kind(&build.api, kind)) {
            diagnostics.push(warning.at(origin(keys)));
        }
    };
    for (index, patch) in table.patches.iter().enumerate() {
        check_kinds(&patch.kinds, &["patches", &index.to_string(), "kinds"]);
    }
    for (index, destination) in table.destinations.iter().enumerate() {
        check_kinds(&destination.kinds, &["destinations", &index.to_string(), "kinds"]);
        for patch in &destination.patches {
            check_kinds(&patch.kinds, &["destinations", &index.to_string(), "patches"]);
        }
    }
    for (index, limit) in table.descriptions.iter().enumerate() {
        check_kinds(&limit.kinds, &["descriptions", &index.to_string(), "kinds"]);
        let below = FieldPath::parse(&limit.below);
        let crds =
            build.sets().flat_map(|(_, crds)| crds).filter(|crd| KindSelector::list_includes_crd(&limit.kinds, crd));
        let mut roots = crds.flat_map(|crd| &crd.spec.versions).filter_map(|version| version.root());
        if !roots.any(|root| has_field(root, &below)) {
            let warning = Diagnostic::of(Code::UnusedSetting, format!("no CRD has the field `{below}`"));
            let help = "write the field's path with wire names, such as `spec.podTemplate`";
            diagnostics.push(warning.at(origin(&["descriptions", &index.to_string(), "below"])).help(help));
        }
    }
}

fn unknown_kind(api: &Api, text: &str) -> Option<Diagnostic> {
    KindSelector::parse(text).versions_in(api).next().is_none().then(|| {
        Diagnostic::of(Code::UnusedSetting, format!("there is no kind `{text}`"))
            .suggest(text, api.kinds.iter().map(|kind| kind.resource.names.kind.as_str()))
    })
}

/// Returns whether `path` leads to a field below `node`, through any lists and maps.
pub(super) fn has_field(node: &Schema, path: &FieldPath) -> bool {
    let is_below =
        |(name, child): (&String, &Schema)| path.strip_field(name).is_some_and(|rest| has_field(child, &rest));
    !path.has_field()
        || node.items.as_deref().or(node.map_values()).is_some_and(|element| has_field(element, path))
        || node.properties.iter().any(is_below)
}

fn contradictions(destination: &Destination) -> impl Iterator<Item = (&'static str, &'static str)> {
    let Destination { format, file_name, bundle, header, footer, kustomization, .. } = destination;
    let is_json = *format == Format::JsonSchema;
    let not_for_json = "does not go with `format = \"json-schema\"`";
    [
        (bundle.is_some() && file_name.is_some(), "file-name", "does not go with `bundle`, which names the one file"),
        (*kustomization && *format == Format::Helm, "kustomization", "does not go with `format = \"helm\"`"),
        (is_json && *kustomization, "kustomization", not_for_json),
        (is_json && bundle.is_some(), "bundle", not_for_json),
        (is_json && header.is_some(), "header", not_for_json),
        (is_json && footer.is_some(), "footer", not_for_json),
    ]
    .into_iter()
    .filter_map(|(holds, key, why)| holds.then_some((key, why)))
}

fn bad_pattern(pattern: &str, format: Format) -> Option<Diagnostic> {
    let known = if format == Format::JsonSchema { &PLACEHOLDERS[..] } else { &PLACEHOLDERS[..5] };
    let rest = known.iter().fold(pattern.to_owned(), |rest, placeholder| rest.replace(placeholder, ""));
    let unknown = rest[rest.find('{')?..].split_inclusive('}').next()?;
    let error = Diagnostic::of(Code::CrdDestination, format!("`{unknown}` stands for nothing in this file name"));
    Some(error.help(format!("use `{}`", known.join("`, `"))))
}
