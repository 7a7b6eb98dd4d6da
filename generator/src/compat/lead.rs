pub mod cargo {
    pub use crate::input::cargo::*;
}

pub mod files {
    pub use crate::model::{File, Folder, HEADER, Owner, is_generated};
    pub use crate::output::{Change, Plan, Present, Territory};
}

pub mod manifests {
    pub use crate::input::manifests::*;
}

pub mod read {
    pub use crate::input::rust::{Request, read};
}

pub mod suites {
    pub use crate::commands::test::*;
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
    emit_from_input!(crd);
}

pub mod emit_docs {
    emit_from_input!(docs);
}

pub mod emit_terraform {
    pub use crate::model::terraform_names::{
        attribute_name, attribute_type, forces_replacement, has_resource, resource_name,
    };
    pub use crate::passes::terraform_options::apply as apply_options;

    emit_from_input!(terraform);

    pub fn provider_name(project: &str, config: &crate::config::Config) -> String {
        config.terraform.provider_name(project)
    }
}
