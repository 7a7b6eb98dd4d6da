//! Every check of `crdsmith.toml` beyond its syntax. The pipeline runs them, so every command does.
//!
//! Each function below runs as soon as what it needs is known.

mod allow;
mod crds;
mod gates;
mod selection;
mod terraform;
mod values;

pub use self::gates::check_gates;
pub use self::selection::{at_its_setting, explain_unselected, require_kinds, warn_of_several_groups};
pub use self::terraform::check_options as check_terraform_options;
use super::Config;
use crate::diagnostics::{Diagnostics, Failed};
use crate::model::{Api, Build, GroupKind};

/// Checks what needs no input: values that parse but cannot work, and settings that contradict each other.
pub fn on_their_own(config: &Config, diagnostics: &Diagnostics) -> Result<(), Failed> {
    values::check(config, diagnostics);
    allow::check_names(config, diagnostics);
    crds::check_destinations(config, diagnostics);
    terraform::check_table(config, diagnostics);
    diagnostics.stop_on_error()
}

/// Checks `groups`, `kinds` and `exclude-kinds` against all the kinds of the input, selected or not.
pub fn against_input(
    config: &Config,
    seen: &[GroupKind],
    in_dependencies: impl FnOnce() -> Vec<(String, GroupKind)>,
    diagnostics: &Diagnostics,
) -> Result<(), Failed> {
    selection::check_names(config, seen, in_dependencies, diagnostics);
    diagnostics.stop_on_error()
}

/// Checks the settings that passes go on to apply to the API.
pub fn against_api(config: &Config, api: &Api, diagnostics: &Diagnostics) -> Result<(), Failed> {
    selection::check_storage_versions(config, api, diagnostics);
    check_terraform_options(config, api, diagnostics);
    check_gates(api, config, diagnostics);
    diagnostics.stop_on_error()
}

/// Warns of settings under `[crds]` and `[[allow]]` that match no CRD.
pub fn against_crds(config: &Config, build: &Build, diagnostics: &Diagnostics) {
    crds::check_matches(config, build, diagnostics);
    allow::check_targets(config, build, diagnostics);
}
