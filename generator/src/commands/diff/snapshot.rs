//! One side of a comparison.

use std::path::Path;

use crdsmith_schemas::Crd;

use crate::config::{Config, Output, checks};
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::input::project::Project;
use crate::model::{AllCrds, Api, Build, Destination, GroupKind};
use crate::pipeline;

#[derive(Default)]
pub struct Snapshot {
    pub api: Api,
    /// The CRDs of the default feature set, before any destination's edits.
    pub crds: Vec<Crd>,
    pub feature_sets: Vec<(String, Vec<Crd>)>,
    pub destinations: Vec<Destination>,
    /// The kinds that the settings leave out.
    pub unselected: Vec<GroupKind>,
    /// The name of its Terraform provider, unless it writes none.
    pub provider: Option<String>,
    /// Whether `crdsmith.toml` gives that name.
    pub names_provider: bool,
    /// Whether the side is CRD files rather than a project.
    pub is_loose: bool,
}

impl Snapshot {
    pub fn of(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
        if project.is_loose_files {
            checks::on_their_own(&project.config, diagnostics)?;
            return Self::of_past(project, sources, diagnostics);
        }
        Ok(Self::new(project, pipeline::build_or_empty(project, &[], sources, diagnostics)?))
    }

    /// Reads the old side. Nobody can correct its settings any more, so they are not checked.
    pub(super) fn of_past(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
        let build = match project.is_loose_files {
            true => pipeline::lift_files(project, sources, diagnostics)?,
            false => pipeline::run_passes(project, &[], sources, diagnostics)?,
        };
        Ok(Self::new(project, build))
    }

    fn new(project: &Project, build: Build) -> Self {
        let config = &project.config;
        let Build { name, api, crds, feature_sets, destinations, unselected, .. } = build;
        let has_provider = config.wanted_outputs().contains(&Output::Terraform);
        Self {
            provider: has_provider.then(|| config.terraform.provider_name(&name)),
            names_provider: config.terraform.provider.is_some(),
            is_loose: project.is_loose_files,
            api,
            crds,
            feature_sets,
            destinations,
            unselected,
        }
    }

    /// Leaves out the kinds that `config` does not select.
    pub fn select(&mut self, config: &Config) {
        self.retain(|group, kind| config.selects(group, kind));
    }

    /// Keeps the kinds for whose group and name `is_kept` holds.
    pub(super) fn retain(&mut self, is_kept: impl Fn(&str, &str) -> bool) {
        self.api.kinds.retain(|kind| is_kept(&kind.resource.group, &kind.resource.names.kind));
        self.crds.retain(|crd| is_kept(&crd.spec.group, &crd.spec.names.kind));
        // They refer to the CRDs by index.
        self.destinations.clear();
    }

    /// If `is_compared` holds for the folder of some destination, leaves out the destinations in other folders.
    pub(super) fn keep_destinations_in(&mut self, is_compared: impl Fn(&Path) -> bool) {
        if self.all_crds().manifest_destinations().any(|destination| is_compared(&destination.dir)) {
            self.destinations.retain(|destination| is_compared(&destination.dir));
        }
    }

    pub fn all_crds(&self) -> AllCrds<'_> {
        AllCrds { default_set: &self.crds, other_sets: &self.feature_sets, destinations: &self.destinations }
    }
}
