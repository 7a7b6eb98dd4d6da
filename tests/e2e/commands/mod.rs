//! `generate`, `check` and `init`: finding the project, its settings, and what happens on disk.

mod cargo;
mod config;
mod disk;
mod drift;
mod reports;
mod settings;
mod startup;

use crdsmith_tests::{Finished, Project, Run};

use crate::crdsmith;

const WIDGET_CRD: &str = "generated/crds/acme.io_widgets.yaml";

/// The source of a kind in the group `acme.io`, with one field `size`.
fn kind(name: &str) -> String {
    indoc::formatdoc! {r#"
        #[derive(Clone, Debug, kube::CustomResource, schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
        #[kube(group = "acme.io", version = "v1", kind = "{name}", namespaced)]
        pub struct {name}Spec {{
            pub size: i32,
        }}
    "#}
}

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

/// A crate with the kind `Widget`, and its output.
fn generated_widget() -> Project {
    let project = Project::new_crate("widgets", &kind("Widget"));
    run(&project, "generate").succeeds();
    project
}

fn add_field(project: &Project) {
    project.edit("src/lib.rs", "pub size: i32,", "pub size: i32,\n    pub colour: Option<String>,");
}
