//! `crdsmith lint`: the server's verdict on CRDs.

use crate::config::checks;
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::input::manifests;
use crate::input::project::Project;
use crate::model::Build;
use crate::pipeline;

/// Reports what the server would say, and returns the number of CRDs.
pub fn run(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<usize, Failed> {
    if project.is_loose_files {
        return lint_files(project, sources, diagnostics);
    }
    let build = pipeline::build(project, &[], sources, diagnostics)?;
    pipeline::check_as_server(project, &build, &project.outputs_to_write(&[]), diagnostics);
    Ok(build.crds.len())
}

/// A CRD that the server cannot decode is a finding here, where it stops any other command.
fn lint_files(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<usize, Failed> {
    checks::on_their_own(&project.config, diagnostics)?;
    let objects = manifests::read_crd_objects(&project.crd_files, sources, diagnostics);
    // An unreadable file fails the run, but the CRDs of the others are still checked.
    let readable = diagnostics.stop_on_error();
    let build = Build { crds: manifests::decode_crds(&objects, diagnostics), ..Build::default() };
    pipeline::check_as_server(project, &build, &[], diagnostics);
    readable.map(|()| objects.len())
}
