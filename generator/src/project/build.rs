//! The passes from a project's input to its CRDs.

use std::collections::BTreeSet;

use crdsmith_schemas::{Crd, core_types};

use super::{Project, selection};
use crate::config::{DEFAULT_SET, Output};
use crate::diagnostics::{Diagnostics, Failed, Sources};
use crate::input::rust;
use crate::model::declared::Declarations;
use crate::model::{Api, Build};
use crate::passes::terraform_options;
use crate::passes::{controller_gen, conventions, idioms, lift, lower, relations, wire};
use crate::{emit, progress};

impl Project {
    /// Runs every pass but the server's checks. A project with no kind is an error.
    pub fn build(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
        let build = self.build_or_empty(sources, diagnostics)?;
        selection::require_kinds(&build.api, &self.config).map_or(Ok(build), |error| Err(diagnostics.fail(error)))
    }

    pub fn build_or_empty(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
        let config = &self.config;
        crate::config::terraform_checks::check(config, diagnostics);
        diagnostics.stop_on_error()?;
        let written = self.read_rust(sources, diagnostics)?;
        let given = self.read_crds(&written, sources, diagnostics)?;

        let relations = relations::resolve(&written, diagnostics);
        let (declarations, conventions) = conventions::apply(&written);
        if self.gives_advice {
            diagnostics.extend(conventions::note(&conventions).filter(|_| config.crds.conventions.is_none()));
        }
        let mut api = match config.crds.conventions {
            Some(true) => wire::convert(&conventions::with_trimmed_metadata(&declarations), diagnostics),
            _ => wire::convert(&written, diagnostics),
        };
        controller_gen::apply(&mut api);
        idioms::recognise(&mut api, 0);
        lift::add_crds(&mut api, &given, diagnostics);
        diagnostics.stop_on_error()?;

        selection::choose_storage_versions(&mut api, config, diagnostics);
        terraform_options::apply(&mut api, config, diagnostics);
        terraform_options::choose(&mut api, config, diagnostics);
        lower::check_gates(&api, config, diagnostics);
        diagnostics.stop_on_error()?;
        let crds = self.lower(&api, &config.default_gates(), diagnostics)?;
        let other_sets = config.feature_sets.iter().filter(|(name, _)| *name != DEFAULT_SET);
        let feature_sets = other_sets.map(|(name, gates)| Ok((name.clone(), self.lower(&api, gates, diagnostics)?)));
        let feature_sets = feature_sets.collect::<Result<_, _>>()?;

        Ok(Build { name: name_of(&declarations, &api), declarations, relations, api, crds, feature_sets })
    }

    /// The CRDs that objects are held to: loose files exactly as they are, and else those of the default feature set.
    pub fn crds(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
        if !self.is_loose_files {
            return Ok(self.build(sources, diagnostics)?.crds);
        }
        let crds = crate::input::manifests::read_crds(&self.crd_files, sources, diagnostics);
        diagnostics.stop_on_error().map(|()| crds)
    }

    fn read_rust(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Declarations, Failed> {
        let Some(query) = &self.cargo else { return Ok(Declarations::default()) };
        // The passes after this one need the table, and another thread can parse it meanwhile.
        rayon::spawn(|| _ = core_types::table());
        let workspace =
            query.workspace().map_err(|error| diagnostics.fail(selection::at_its_setting(error, &self.config)))?;
        let request =
            rust::Request { workspace: &workspace, config: &self.config, rust_output: self.dir_of(Output::Rust) };
        let declarations = progress::during("Reading Rust source", || rust::read(&request, sources, diagnostics));
        // Before any error, since leaving out other people's kinds is often the way out of it.
        if self.gives_advice {
            diagnostics.extend(selection::warn_of_several_groups(&self.config, &declarations));
        }
        diagnostics.stop_on_error().map(|()| declarations)
    }

    /// The selected CRDs among those that the project takes as they are.
    fn read_crds(&self, rust: &Declarations, sources: &Sources, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
        let mut crds = self.crds_of_files(sources, diagnostics);
        crds.extend(self.crds_of_command(sources, diagnostics).into_iter().filter(|crd| !rust.declares(crd)));
        diagnostics.stop_on_error()?;

        let given = crds.iter().map(|crd| (crd.spec.group.clone(), crd.spec.names.kind.clone()));
        let seen: Vec<_> = rust.seen.iter().cloned().chain(given).collect();
        if !seen.is_empty() {
            selection::check_names(&self.config, &seen, diagnostics);
        }
        crds.retain(|crd| self.config.selects(&crd.spec.group, &crd.spec.names.kind));
        diagnostics.stop_on_error().map(|()| crds)
    }

    fn lower(&self, api: &Api, gates: &BTreeSet<String>, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
        let mut crds = lower::crds(api, gates, self.config.kubernetes, diagnostics);
        diagnostics.stop_on_error()?;
        emit::crd::finish(&mut crds, &self.config, diagnostics);
        diagnostics.stop_on_error().map(|()| crds)
    }
}

fn name_of(declarations: &Declarations, api: &Api) -> String {
    let first_crate = declarations.crates.iter().map(|it| it.name.as_str()).min();
    let first_group = api.kinds.iter().filter_map(|kind| kind.resource.group.split('.').next()).min();
    first_crate.or(first_group).unwrap_or("api").to_owned()
}
