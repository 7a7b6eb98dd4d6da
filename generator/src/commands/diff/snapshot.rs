//! One side of a comparison.

use crdsmith_schemas::Crd;

use crate::config::{Config, Output};
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::model::Api;
use crate::passes::lift;
use crate::project::{Build, Project};

#[derive(Default)]
pub struct Snapshot {
    pub api: Api,
    /// Those of the default feature set.
    pub crds: Vec<Crd>,
    pub feature_sets: Vec<(String, Vec<Crd>)>,
    /// The name of its Terraform provider, unless it writes none.
    pub provider: Option<String>,
    /// `crdsmith.toml` gives that name.
    pub names_provider: bool,
    /// It is CRD files, and no project.
    pub is_loose: bool,
}

impl Snapshot {
    pub fn of(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
        let config = &project.config;
        let Build { name, api, crds, feature_sets, .. } = match project.is_loose_files {
            true => as_they_are(project.crds(sources, diagnostics)?, config, diagnostics)?,
            false => project.build_or_empty(sources, diagnostics)?,
        };
        let has_provider = config.outputs.as_ref().is_none_or(|outputs| outputs.contains(&Output::Terraform));
        Ok(Self {
            provider: has_provider.then(|| config.terraform.provider_name(&name)),
            names_provider: config.terraform.provider.is_some(),
            is_loose: project.is_loose_files,
            api,
            crds,
            feature_sets,
        })
    }

    /// Leaves out the kinds that `config` does not select.
    pub fn select(&mut self, config: &Config) {
        self.api.kinds.retain(|kind| config.selects(&kind.resource.group, &kind.resource.names.kind));
        self.crds.retain(|crd| config.selects(&crd.spec.group, &crd.spec.names.kind));
    }
}

/// CRD files have had their patches already.
fn as_they_are(mut crds: Vec<Crd>, config: &Config, diagnostics: &Diagnostics) -> Result<Build, Failed> {
    crds.retain(|crd| config.selects(&crd.spec.group, &crd.spec.names.kind));
    let mut api = Api::default();
    lift::add_crds(&mut api, &crds, diagnostics);
    diagnostics.stop_on_error().map(|()| Build { name: "api".into(), api, crds, ..Build::default() })
}
