//! `crdsmith lint`: the server's verdict on CRDs.

use crate::config::checks;
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::input::project::Project;
use crate::input::{manifests, openapi};
use crate::model::Build;
use crate::pipeline;

/// How many kinds there were of each sort.
pub struct KindCounts {
    pub crds: usize,
    /// These have no CRD, so there is nothing to check.
    pub published: usize,
}

impl KindCounts {
    fn of(build: &Build) -> Self {
        let published = build.crds.iter().filter(|crd| crd.published().is_some()).count();
        Self { crds: build.crds.len() - published, published }
    }
}

/// Reports what the server would say.
pub fn run(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<KindCounts, Failed> {
    if project.is_loose_files {
        return lint_files(project, sources, diagnostics);
    }
    let build = pipeline::build(project, &[], sources, diagnostics)?;
    pipeline::check_as_server(project, &build, &project.outputs_to_write(&[]), diagnostics);
    Ok(KindCounts::of(&build))
}

/// A CRD that the server cannot decode is a finding here, where it stops any other command.
fn lint_files(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<KindCounts, Failed> {
    checks::on_their_own(&project.config, diagnostics)?;
    let objects = manifests::read_crd_objects(&project.crd_files, sources, diagnostics);
    // An unreadable file fails the run, but the CRDs of the others are still checked.
    let readable = diagnostics.stop_on_error();
    let build = Build { crds: manifests::decode_crds(&objects, diagnostics), ..Build::default() };
    pipeline::check_as_server(project, &build, &[], diagnostics);
    let crds = objects.iter().filter(|object| !openapi::is_document(object)).count();
    readable.map(|()| KindCounts { crds, ..KindCounts::of(&build) })
}
