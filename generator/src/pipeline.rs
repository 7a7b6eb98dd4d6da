//! Every pass, in order: from a project's input to a [`Build`], and from there to files.
//!
//! A pass reports all its errors. The pipeline then stops, so that one mistake gives one message.

use crdsmith_schemas::Crd;

use crate::config::{Config, Output, checks};
use crate::diagnostics::{Diagnostics, Failed, Sources, Stage};
use crate::input::project::{Project, ProjectInput};
use crate::model::declared::Topologies;
use crate::model::{Api, Build, DEFAULT_SET};
use crate::output::{Outputs, OwnedDir};
use crate::passes::conventions::WithConventions;
use crate::passes::{
    builtin_names, controller_gen, conventions, descriptions, destinations, edits, idioms, lift, lower, relations,
    server_checks, storage_versions, terraform_options, webhook_coverage, wire,
};
use crate::{emit, progress};

/// Runs the passes from the input to the CRDs of every feature set and destination, and those that `outputs` need.
pub fn run_passes(
    project: &Project,
    outputs: &[Output],
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> Result<Build, Failed> {
    let config = &project.config;
    let ProjectInput { rust, crds: given_crds, unselected } = project.read(sources, diagnostics)?;

    // Rust types and CRD files become one `Api`.
    let relations = relations::resolve(&rust, diagnostics);
    let WithConventions { declarations, in_crds, changed_topologies } = conventions::apply(&rust);
    if project.gives_advice && config.crds.conventions.is_none() {
        diagnostics.extend(conventions::note(&in_crds));
    }
    // Generated Rust always follows the conventions, and the CRDs only if they are asked to.
    let (mut converted, lacking_conventions) = match config.crds.conventions {
        Some(true) => (wire::convert(&conventions::with_trimmed_metadata(&declarations), diagnostics), [].into()),
        Some(false) | None => (wire::convert(&rust, diagnostics), changed_topologies),
    };
    let mut topologies = Topologies::default();
    if outputs.contains(&Output::Rust) && !diagnostics.has_errors() {
        topologies = wire::resolve_topologies(&declarations, &mut converted, &lacking_conventions, diagnostics);
    }
    let mut api = converted.into_api();
    controller_gen::apply(&mut api);
    lift::add_kinds(&mut api, &given_crds, diagnostics);
    diagnostics.extend(given_crds.iter().flat_map(lift::unkept_parts));
    idioms::recognise(&mut api, 0);
    diagnostics.stop_on_error()?;

    // The settings change it.
    checks::against_api(config, &api, diagnostics)?;
    storage_versions::apply(&mut api, config);
    terraform_options::apply(&mut api, config, diagnostics);
    terraform_options::choose_types(&mut api, config, diagnostics);
    diagnostics.stop_on_error()?;

    // It becomes CRDs.
    let crds = lower_feature_set(&api, DEFAULT_SET, &given_crds, config, diagnostics)?;
    let mut feature_sets = Vec::new();
    for set in config.feature_sets.keys().filter(|set| *set != DEFAULT_SET) {
        feature_sets.push((set.clone(), lower_feature_set(&api, set, &given_crds, config, diagnostics)?));
    }
    descriptions::to_markdown(&mut api, &given_crds);
    let name = Build::name_for(&declarations, &api);
    let mut build =
        Build { name, declarations, relations, topologies, api, crds, feature_sets, unselected, ..Build::default() };
    build.destinations = destinations::resolve(&build, config, &project.out, diagnostics);
    diagnostics.stop_on_error().map(|()| build)
}

fn lower_feature_set(
    api: &Api,
    set: &str,
    given_crds: &[Crd],
    config: &Config,
    diagnostics: &Diagnostics,
) -> Result<Vec<Crd>, Failed> {
    let gated = api.with_gates(&config.gates_of(set));
    let mut crds = lower::to_crds(&gated, config.kubernetes, diagnostics);
    lift::restore_origins(&mut crds, given_crds);
    diagnostics.stop_on_error()?;
    descriptions::trim(&mut crds, &config.crds);
    edits::apply(&mut crds, config, diagnostics);
    diagnostics.stop_on_error().map(|()| crds)
}

/// Checks the settings and runs the passes. The result may have no kind.
pub fn build_or_empty(
    project: &Project,
    outputs: &[Output],
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> Result<Build, Failed> {
    checks::on_their_own(&project.config, diagnostics)?;
    let build = progress::during("Building the schemas", || run_passes(project, outputs, sources, diagnostics))?;
    checks::against_crds(&project.config, &build, diagnostics);
    diagnostics.record_stage(Stage::Build);
    if project.gives_advice {
        diagnostics.record_stage(Stage::Advice);
    }
    Ok(build)
}

/// Builds a project, which must have a kind.
pub fn build(
    project: &Project,
    outputs: &[Output],
    sources: &Sources,
    diagnostics: &Diagnostics,
) -> Result<Build, Failed> {
    let build = build_or_empty(project, outputs, sources, diagnostics)?;
    checks::require_kinds(&project.config, &build, || project.kinds_in_dependencies(sources))
        .map_err(|error| diagnostics.fail(error))?;
    Ok(build)
}

/// Builds a project, unless the command line names only CRD files. Those are final, so no pass touches them.
pub fn build_or_load(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
    if !project.is_loose_files {
        return build(project, &[], sources, diagnostics);
    }
    checks::on_their_own(&project.config, diagnostics)?;
    Ok(Build { crds: project.read_crd_files(sources, diagnostics)?, ..Build::default() })
}

/// Takes the selected CRDs of some files as they are, and finds the `Api` that they describe.
pub fn lift_files(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
    let is_selected = |crd: &Crd| project.config.selects(&crd.spec.group, &crd.spec.names.kind);
    let (crds, others): (Vec<_>, Vec<_>) =
        project.read_crd_files(sources, diagnostics)?.into_iter().partition(is_selected);
    let unselected = others.into_iter().map(|crd| (crd.spec.group, crd.spec.names.kind)).collect();
    let mut api = Api::default();
    lift::add_kinds(&mut api, &crds, diagnostics);
    idioms::recognise(&mut api, 0);
    diagnostics.stop_on_error().map(|()| Build { name: "api".into(), api, crds, unselected, ..Build::default() })
}

/// Checks the CRDs that the `outputs` hold, as the API server would.
pub fn check_as_server(project: &Project, build: &Build, outputs: &[Output], diagnostics: &Diagnostics) {
    let embeds = |outputs: &[Output]| outputs.iter().any(|output| matches!(output, Output::Rust | Output::Terraform));
    let embeds_crds = embeds(outputs);
    progress::during("Checking the CRDs", || {
        builtin_names::check(&build.api, diagnostics);
        webhook_coverage::check(build, diagnostics);
        server_checks::check_build(build, project.config.releases(), embeds_crds, diagnostics);
    });
    // `--only` can leave out the outputs that hold the CRDs without the edits of a destination.
    let has_all_crds =
        embeds_crds || project.config.crds.destinations.is_empty() || !embeds(&project.outputs_to_write(&[]));
    if has_all_crds && project.config.only_release.is_none() {
        diagnostics.record_stage(Stage::CrdChecks);
    }
}

/// Runs the emitters of the `wanted` outputs, which `build` must have been built for.
pub fn emit(project: &Project, build: &Build, wanted: &[Output], diagnostics: &Diagnostics) -> Result<Outputs, Failed> {
    let context = emit::Context { build, config: &project.config, out: &project.out };
    let mut outputs = Outputs::default();
    for output in Output::ALL {
        let is_written = wanted.contains(&output);
        let (folders, stage) = match output {
            _ if !is_written => (Vec::new(), None),
            Output::Crds => (emit::crd::files(&context, diagnostics), None),
            Output::Docs => (emit::docs::files(&context, diagnostics), None),
            Output::Rust => (emit::rust::files(&context, diagnostics), Some(Stage::RustOutput)),
            Output::Terraform => (emit::terraform::files(&context, diagnostics), Some(Stage::TerraformOutput)),
        };
        if let Some(stage) = stage {
            diagnostics.record_stage(stage);
        }
        for dir in project.config.all_dirs_of(output, &project.out) {
            outputs.territories.push(OwnedDir::new(output, dir, &folders, is_written));
        }
        outputs.folders.extend(folders);
    }
    diagnostics.stop_on_error().map(|()| outputs)
}
