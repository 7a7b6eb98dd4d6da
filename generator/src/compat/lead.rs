pub mod cargo {
    pub use crate::input::cargo::{Flags, Package, PackageId, Query, Target, Workspace, workspace_root};
}

pub mod files {
    pub use crate::model::{File, Folder, HEADER, Owner, is_generated};
    pub use crate::output::{Change, OwnedDir as Territory, Plan, Present};
}

pub mod manifests {
    use std::path::PathBuf;

    use crdsmith_schemas::manifest::Node;
    use crdsmith_schemas::{Crd, Release};

    pub use crate::commands::validate::{Request, Tally};
    use crate::diagnostics::{Diagnostics, Failed, Sources};
    pub use crate::input::manifests::{
        EXTENSIONS, Objects, crds_in, decode_crds, files, objects_in, read_all, read_crd_objects, read_crds,
    };

    impl Objects {
        #[doc(hidden)]
        pub fn read(paths: &[PathBuf], crds: &[Crd], sources: &Sources, diagnostics: &Diagnostics) -> Self {
            Self::find(paths, &Vec::from_iter(crds), sources, diagnostics)
        }
    }

    pub fn validate(
        objects: &[Node],
        crds: &[Crd],
        release: Release,
        request: &Request,
        diagnostics: &Diagnostics,
    ) -> Result<Tally, Failed> {
        crate::commands::validate::judge(objects, &Vec::from_iter(crds), release, request, diagnostics)
    }

    pub fn require_installable<'a>(
        crds: impl Iterator<Item = &'a Crd>,
        release: Release,
        diagnostics: &Diagnostics,
    ) -> Result<(), Failed> {
        crate::passes::server_checks::require_installable(&Vec::from_iter(crds), release, diagnostics)
    }
}

pub mod project {
    use crdsmith_schemas::Crd;

    use crate::config::Output;
    use crate::diagnostics::{Diagnostics, Failed, Sources};
    pub use crate::input::project::{Project, project_around};
    pub use crate::model::Build;
    pub use crate::output::Outputs;
    use crate::pipeline;

    impl Project {
        /// Runs every pass but the server's checks. A project with no kind is an error.
        pub fn build(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
            pipeline::build(self, &[], sources, diagnostics)
        }

        pub fn build_or_empty(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
            pipeline::build_or_empty(self, &[], sources, diagnostics)
        }

        /// Returns the CRDs that objects are validated against.
        pub fn crds(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
            let build = pipeline::build_or_load(self, sources, diagnostics)?;
            Ok(build.all_crds().installed(build.all_crds().main_set()).into_iter().cloned().collect())
        }

        pub fn check_as_server(&self, build: &Build, diagnostics: &Diagnostics) {
            pipeline::check_as_server(
                self,
                &self.with_current_destinations(build, diagnostics),
                &self.outputs_to_write(&[]),
                diagnostics,
            );
        }

        /// Makes the outputs in `only`, or if that is empty, those that `crdsmith.toml` asks for.
        pub fn outputs(&self, build: &Build, only: &[Output], diagnostics: &Diagnostics) -> Result<Outputs, Failed> {
            let (mut build, wanted) = (self.with_current_destinations(build, diagnostics), self.outputs_to_write(only));
            if wanted.contains(&Output::Rust) {
                build = crate::compat::wiring::emit_rust::resolved(build, diagnostics);
            }
            pipeline::emit(self, &build, &wanted, diagnostics)
        }

        /// A program may have changed the CRDs or the settings since the build, or have made the build itself.
        fn with_current_destinations(&self, build: &Build, diagnostics: &Diagnostics) -> Build {
            let destinations = crate::passes::destinations::resolve(build, &self.config, &self.out, diagnostics);
            Build { destinations, ..build.clone() }
        }
    }
}

pub mod read {
    pub use crate::input::rust::{Request, read};
}

pub mod suites {
    pub use crate::commands::test::{Answer, Cluster, Installer, Offline, Server, run_case as run};
    pub use crate::input::suites::{Expected, Located, Suite, TestCase as Case, read};
}

pub mod config {
    pub fn names_kind(name: &str, group: &str, kind: &str) -> bool {
        crate::model::KindSelector::parse(name).matches(group, kind)
    }
}

pub mod config_crds {
    pub fn includes(kinds: &[String], group: &str, kind: &str) -> bool {
        crate::model::KindSelector::list_includes(kinds, group, kind)
    }
}

pub mod emit {
    use std::path::{Path, PathBuf};

    use crdsmith_schemas::Crd;

    use crate::config::{Config, Output};
    use crate::diagnostics::Diagnostics;
    use crate::emit::Context;
    use crate::model::declared::Declarations;
    use crate::model::{Api, Build, Folder};

    pub struct Input<'a> {
        pub name: &'a str,
        pub config: &'a Config,
        pub out: &'a Path,
        pub api: &'a Api,
        pub declarations: &'a Declarations,
        pub crds: &'a [Crd],
        pub feature_sets: &'a [(String, Vec<Crd>)],
    }

    impl Input<'_> {
        pub fn dir_of(&self, output: Output) -> PathBuf {
            self.config.dir_of(output, self.out)
        }

        pub(super) fn emit(
            &self,
            emitter: fn(&Context<'_>, &Diagnostics) -> Vec<Folder>,
            diagnostics: &Diagnostics,
        ) -> Vec<Folder> {
            emitter(&Context { build: &self.build(), config: self.config, out: self.out }, diagnostics)
        }

        pub(in crate::compat) fn build(&self) -> Build {
            Build {
                name: self.name.to_owned(),
                declarations: self.declarations.clone(),
                api: self.api.clone(),
                crds: self.crds.to_vec(),
                feature_sets: self.feature_sets.to_vec(),
                ..Build::default()
            }
        }
    }
}

macro_rules! emit_from_input {
    ($output:ident) => {
        pub fn emit(
            input: &super::emit::Input<'_>,
            diagnostics: &crate::diagnostics::Diagnostics,
        ) -> Vec<crate::model::Folder> {
            input.emit(crate::emit::$output::files, diagnostics)
        }
    };
}

pub mod emit_crd {
    use crate::emit::Context;
    use crate::passes::{descriptions, destinations, edits};

    pub fn emit(
        input: &super::emit::Input<'_>,
        diagnostics: &crate::diagnostics::Diagnostics,
    ) -> Vec<crate::model::Folder> {
        let mut build = input.build();
        build.destinations = destinations::resolve(&build, input.config, input.out, diagnostics);
        crate::emit::crd::files(&Context { build: &build, config: input.config, out: input.out }, diagnostics)
    }

    pub fn finish(
        crds: &mut [crdsmith_schemas::Crd],
        config: &crate::config::Config,
        diagnostics: &crate::diagnostics::Diagnostics,
    ) {
        descriptions::trim(crds, &config.crds);
        edits::apply(crds, config, diagnostics);
    }
}

pub mod emit_docs {
    emit_from_input!(docs);
}

pub mod emit_terraform {
    pub use crate::model::terraform_names::{
        attribute_name, attribute_type, forces_replacement, has_resource, resource_name,
    };

    emit_from_input!(terraform);

    pub fn apply_options(
        api: &mut crate::model::Api,
        config: &crate::config::Config,
        diagnostics: &crate::diagnostics::Diagnostics,
    ) {
        crate::config::checks::check_terraform_options(config, api, diagnostics);
        crate::passes::terraform_options::apply(api, config, diagnostics);
    }

    pub fn provider_name(project: &str, config: &crate::config::Config) -> String {
        config.terraform.provider_name(project)
    }
}
