//! Settings in `[crds]` that contradict each other, or name what the API lacks.

use crdsmith_schemas::Crd;

use super::{descriptions, is_among};
use crate::config::crds::{Destination, Format};
use crate::config::{DEFAULT_SET, names_kind};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::emit::Context;

const PLACEHOLDERS: [&str; 6] = ["{group}", "{plural}", "{singular}", "{kind}", "{Kind}", "{version}"];

pub fn check(context: &Context<'_>, diagnostics: &Diagnostics) {
    let table = &context.config.crds;
    let report = |keys: &[&str], diagnostic: Diagnostic| {
        diagnostics.push(diagnostic.at(context.config.origin(&[&["crds"], keys].concat())));
    };
    for (index, patch) in table.patches.iter().enumerate() {
        unknown_kinds(context, &patch.kinds).for_each(|found| report(&["patches", &index.to_string(), "kinds"], found));
    }
    for (index, subtree) in table.descriptions.iter().enumerate() {
        let other_sets = context.build.feature_sets.iter().flat_map(|(_, crds)| crds);
        let crds = context.build.crds.iter().chain(other_sets).filter(|crd| is_among(&subtree.kinds, crd));
        let mut roots = crds.flat_map(|crd: &Crd| &crd.spec.versions).filter_map(|version| version.root());
        if !roots.any(|root| descriptions::has_field(root, &subtree.below)) {
            let warning = Diagnostic::warning("unused-setting", format!("no CRD has the field `{}`", subtree.below));
            let help = "write the field's path with wire names, such as `spec.podTemplate`";
            report(&["descriptions", &index.to_string(), "below"], warning.help(help));
        }
    }
    for (index, destination) in table.destinations.iter().enumerate() {
        let index = index.to_string();
        let report = |key: &str, diagnostic| report(&["destinations", &index, key], diagnostic);
        let patched = destination.patches.iter().map(|patch| ("patches", &patch.kinds));
        for (key, kinds) in patched.chain([("kinds", &destination.kinds)]) {
            unknown_kinds(context, kinds).for_each(|found| report(key, found));
        }
        for (key, why) in contradictions(destination) {
            report(key, Diagnostic::error("crd-destination", format!("`{key}` {why}")).help("remove one of the two"));
        }
        if let Some(error) = destination.file_name.as_ref().and_then(|name| bad_pattern(name, destination.format)) {
            report("file-name", error);
        }
        let sets = context.config.feature_sets.keys().map(String::as_str).chain([DEFAULT_SET]);
        if let Some(set) = destination.feature_set.as_ref().filter(|set| !sets.clone().any(|known| known == *set)) {
            let error = Diagnostic::error("crd-destination", format!("there is no feature set `{set}`"));
            report("feature-set", error.suggest(set, sets).help("declare it in `[feature-sets]`"));
        }
    }
}

/// A warning, since a run on one package of a workspace sees only some of the kinds.
fn unknown_kinds<'a>(context: &'a Context<'_>, kinds: &'a [String]) -> impl Iterator<Item = Diagnostic> {
    let resources = context.build.api.kinds.iter().map(|kind| &kind.resource);
    kinds.iter().filter_map(move |name| {
        let is_known = resources.clone().any(|resource| names_kind(name, &resource.group, &resource.names.kind));
        (!is_known).then(|| {
            Diagnostic::warning("unused-setting", format!("there is no kind `{name}`"))
                .suggest(name, resources.clone().map(|resource| resource.names.kind.as_str()))
        })
    })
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
    let error = Diagnostic::error("crd-destination", format!("`{unknown}` stands for nothing in this file name"));
    Some(error.help(format!("use `{}`", known.join("`, `"))))
}
