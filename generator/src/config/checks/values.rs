//! Values that parse, but cannot mean what their author meant.

use crdsmith_schemas::{Release, Releases};

use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};

pub(super) fn check(config: &Config, diagnostics: &Diagnostics) {
    release(config, diagnostics);
    feature_set_names(config, diagnostics);
    home_folders(config, diagnostics);
    acceptance_reasons(config, diagnostics);
}

fn release(config: &Config, diagnostics: &Diagnostics) {
    let release = config.kubernetes;
    let (nearest, help) = match release {
        _ if release.is_modelled() => return,
        _ if release < Release::OLDEST => (Release::OLDEST, "try the CRDs on a server of that release"),
        _ => (Release::NEWEST, "upgrade crdsmith, or try the CRDs on a server of that release"),
    };
    let modelled = Releases::since(Release::OLDEST);
    let message = format!("crdsmith models Kubernetes {modelled}, and takes {release} to be like {nearest}");
    diagnostics.push(Diagnostic::of(Code::ReleaseNotModelled, message).at(config.origin(&["kubernetes"])).help(help));
}

/// A set's name becomes part of a folder's.
fn feature_set_names(config: &Config, diagnostics: &Diagnostics) {
    for set in config.feature_sets.keys() {
        if set.is_empty() || !set.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_')) {
            let error = Diagnostic::of(Code::Config, format!("`{set}` cannot name a feature set"));
            diagnostics
                .push(error.at(config.origin(&["feature-sets", set])).help("use only letters, digits, `-` and `_`"));
        }
    }
}

/// Only a shell expands `~`.
fn home_folders(config: &Config, diagnostics: &Diagnostics) {
    let check = |path: &std::path::Path, keys: &[&str]| {
        if path.to_string_lossy().starts_with("~/") {
            let error = Diagnostic::of(Code::Config, "`~` does not stand for your home folder here");
            let help = "write the path from the folder of crdsmith.toml, so that it holds on every machine";
            diagnostics.push(error.at(config.origin(keys)).help(help));
        }
    };
    let dirs: [(_, &[&str]); 5] = [
        (&config.out, &["out"]),
        (&config.crds.dir, &["crds", "dir"]),
        (&config.docs.dir, &["docs", "dir"]),
        (&config.rust.dir, &["rust", "dir"]),
        (&config.terraform.dir, &["terraform", "dir"]),
    ];
    for (dir, keys) in dirs {
        if let Some(dir) = dir {
            check(dir, keys);
        }
    }
    for (key, paths) in [("crd-files", &config.crd_files), ("examples", &config.examples)] {
        for (index, path) in paths.iter().enumerate() {
            check(path, &[key, &index.to_string()]);
        }
    }
    for (index, destination) in config.crds.destinations.iter().enumerate() {
        if let Some(dir) = &destination.dir {
            check(dir, &["crds", "destinations", &index.to_string(), "dir"]);
        }
    }
}

fn acceptance_reasons(config: &Config, diagnostics: &Diagnostics) {
    for (index, acceptance) in config.diff.accept.iter().enumerate() {
        if acceptance.reason.trim().is_empty() {
            let error = Diagnostic::of(Code::DiffAccept, "an accepted change needs a reason");
            let origin = config.origin(&["diff", "accept", &index.to_string(), "reason"]);
            diagnostics.push(error.at(origin).help("say why nobody is affected, or who has agreed"));
        }
    }
}
