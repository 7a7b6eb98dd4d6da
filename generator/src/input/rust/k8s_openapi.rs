//! Special cases for the k8s-openapi crate, whose files are generated and whose build script picks a release.

use std::borrow::Cow;

use crdsmith_schemas::Release;

use crate::input::cargo::{CargoConfig, Package, Workspace};

pub fn is_core(package: &Package) -> bool {
    package.name == "k8s-openapi"
}

/// Turns on the feature that `K8S_OPENAPI_ENABLED_VERSION` stands for, where no feature picks a release.
pub fn with_release_of_environment<'w>(workspace: &'w Workspace, config: &CargoConfig) -> Cow<'w, Workspace> {
    const VARIABLE: &str = "K8S_OPENAPI_ENABLED_VERSION";
    let mut workspace = Cow::Borrowed(workspace);
    if let Some(Ok(Release(minor))) =
        config.variable(VARIABLE).or(std::env::var(VARIABLE).ok()).map(|text| text.parse())
    {
        for package in &mut workspace.to_mut().packages {
            if is_core(package) && chosen_release(package).is_none() {
                package.features.insert(format!("v1_{minor}"));
            }
        }
    }
    workspace
}

/// Returns the release that the user builds with.
pub fn chosen_release(package: &Package) -> Option<Release> {
    package.features.iter().filter_map(|feature| release_of_module(feature)).max()
}

/// Returns the release to read: the chosen one, or else the newest.
pub fn release(package: &Package) -> Option<Release> {
    if !is_core(package) {
        return None;
    }
    chosen_release(package).or_else(|| {
        let folders = std::fs::read_dir(package.dir.join("src")).ok()?.flatten();
        folders.filter_map(|folder| release_of_module(folder.file_name().to_str()?)).max()
    })
}

fn release_of_module(name: &str) -> Option<Release> {
    name.strip_prefix("v1_")?.parse().ok().map(Release)
}

pub fn build_script_option(package: &Package) -> Option<(&'static str, String)> {
    Some(("k8s_openapi_enabled_version", release(package)?.to_string()))
}

/// Returns whether a macro such as `k8s_if_ge_1_30!` keeps its contents; `None` for any other macro.
pub fn version_macro_holds(workspace: &Workspace, name: &str) -> Option<bool> {
    let (relation, minor) = name.strip_prefix("k8s_if_")?.rsplit_once("1_")?;
    let (built, named) = (workspace.packages.iter().find_map(release)?, Release(minor.parse().ok()?));
    match relation {
        "ge_" => Some(built >= named),
        "le_" => Some(built <= named),
        _ => Some(built == named),
    }
}

/// Returns how many bytes of a file to lex. Nine tenths of a core type's file are impls, which are only searched as
/// text.
pub fn declarations_length(package: &Package, text: &str) -> usize {
    let is_definition = is_core(package) && definition_name(text).is_some();
    is_definition.then(|| text.find("\nimpl")).flatten().unwrap_or(text.len())
}

/// Returns the OpenAPI name of the type that a file defines, such as `io.k8s.api.core.v1.Pod`.
pub fn definition_name(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix("// Generated from definition ")
}
