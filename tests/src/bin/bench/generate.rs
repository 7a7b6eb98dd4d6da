//! How long `generate` takes, and what the derive costs.

use std::process::Command;
use std::time::Instant;

use crdsmith_generator::diagnostics::Diagnostics;
use crdsmith_generator::sources::Sources;
use crdsmith_tests::{Project, Run, tool};

use crate::example_crates::{self, edit_a_field};
use crate::measure::{cost, report, side_by_side, time};

const CONTROLLER_GEN: &str = "sigs.k8s.io/controller-tools/cmd/controller-gen";

fn generate(project: &Project, only: &str) -> Command {
    let mut command = crate::crdsmith();
    command.current_dir(project.root()).args(["generate", "--offline", "--only", only]);
    command
}

/// Cargo as a user has it: the default profile, and a target folder of the project's own.
fn cargo(project: &Project, arguments: &[&str]) -> Command {
    let mut cargo = tool("cargo");
    cargo.current_dir(project.root()).env_remove("CARGO_TARGET_DIR").env_remove("CARGO_INCREMENTAL");
    cargo.args(arguments).arg("--offline");
    cargo
}

fn clean(project: &Project) {
    for dir in ["target", "generated"].map(|dir| project.path(dir)).iter().filter(|dir| dir.exists()) {
        std::fs::remove_dir_all(dir).unwrap();
    }
}

pub fn against_kube_derive() {
    let (ours, theirs) = (example_crates::whole(), example_crates::with_json_schema());
    let both = |rounds, prepare: fn(&Project, usize)| {
        let run = |project, round, mut command: Command| {
            prepare(project, round);
            time(&mut command)
        };
        side_by_side(
            rounds,
            |round| run(&ours, round, generate(&ours, "crds")),
            |round| run(&theirs, round, cargo(&theirs, &["run", "--bin", "crdgen"])),
        )
    };
    report("CRDs from a fresh clone", "kube-derive: build and run", both(3, |project, _| clean(project)));
    report("CRDs after an edit", "kube-derive: rebuild and run", both(11, edit_a_field));
}

pub fn against_controller_gen() {
    let (ours, theirs) = (example_crates::whole(), Project::empty());
    theirs.copy("tests/fixtures/examples-in-go", "");
    tool("go").current_dir(theirs.root()).args(["build", "-o", "controller-gen", CONTROLLER_GEN]).run().succeeds();
    let controller_gen = |_| {
        let mut command = tool(theirs.path("controller-gen").to_str().unwrap());
        time(command.current_dir(theirs.root()).args(["crd", "object", "paths=./...", "output:crd:dir=crds"]))
    };
    let crdsmith = |round| {
        edit_a_field(&ours, round);
        time(&mut generate(&ours, "crds,rust"))
    };
    let times = side_by_side(11, crdsmith, controller_gen);
    assert_eq!(theirs.files("crds").len(), ours.files("generated/crds").len());
    report("CRDs and generated Rust", "controller-gen, warm: CRDs and deepcopy", times);
}

pub fn against_parsing() {
    let project = example_crates::whole();
    let (sources, diagnostics) = (Sources::default(), Diagnostics::default());
    let paths = [project.root().to_owned()];
    let opened = crdsmith_generator::project::Project::open(&paths, &Default::default(), &sources, &diagnostics);
    opened.unwrap().build(&sources, &diagnostics).unwrap();
    let mut files = sources.all();
    files.retain(|file| file.path.extension().is_some_and(|extension| extension == "rs"));

    let parse = |_| {
        let started = Instant::now();
        for file in &files {
            syn::parse_file(&file.text).unwrap();
        }
        started.elapsed()
    };
    let crdsmith = |round| {
        edit_a_field(&project, round);
        time(&mut generate(&project, "crds,docs,rust,terraform"))
    };
    let kilobytes = files.iter().map(|file| file.text.len()).sum::<usize>() / 1000;
    let theirs = format!("syn, parsing the {} files ({kilobytes} kB) that it reads", files.len());
    report("All four outputs", &theirs, side_by_side(11, crdsmith, parse));
}

pub fn many_kinds() {
    let (many, few) = (crate_of_kinds(500), crate_of_kinds(50));
    let afresh = |project: &Project| {
        let _ = std::fs::remove_dir_all(project.path("generated"));
        generate(project, "crds,docs,rust,terraform")
    };
    let times = side_by_side(7, |_| time(&mut afresh(&many)), |_| time(&mut afresh(&few)));
    report("All four outputs for 500 kinds", "The same for 50 kinds", times);
    let cost = cost(&mut afresh(&many));
    assert_eq!(cost.code, Some(0));
    println!("500 kinds take at most {} MiB.\n", cost.mebibytes);
}

fn crate_of_kinds(count: usize) -> Project {
    let modules: String = (0..count).map(|number| format!("pub mod kind{number};\n")).collect();
    let project = Project::new_crate("many-kinds", &modules);
    project.write("crdsmith.toml", "[crds]\nconventions = true\n");
    for number in 0..count {
        let source = indoc::formatdoc! {r#"
            use k8s_openapi::api::core::v1::{{Affinity, ResourceRequirements, Toleration, TopologySpreadConstraint}};

            #[derive(crdsmith::Api, Clone, Debug, kube::CustomResource, serde::Deserialize, serde::Serialize)]
            #[kube(group = "example.com", version = "v1", kind = "Kind{number}", namespaced, status = "Status")]
            pub struct Spec {{
                #[crd(minimum = {number}, immutable)]
                pub replicas: i32,
                pub affinity: Option<Affinity>,
                pub resources: Option<ResourceRequirements>,
                pub spread: Option<Vec<TopologySpreadConstraint>>,
                pub tolerations: Option<Vec<Toleration>>,
            }}

            #[derive(crdsmith::Api, Clone, Debug, serde::Deserialize, serde::Serialize)]
            pub struct Status {{
                pub conditions: Vec<k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition>,
            }}
        "#};
        project.write(&format!("src/kind{number}.rs"), source);
    }
    project
}

pub fn derive_cost() {
    let (ours, theirs) = (example_crates::with_api(), example_crates::with_json_schema());
    let build = |project: &Project| time(&mut cargo(project, &["build", "--lib"]));
    let both = |rounds, prepare: fn(&Project)| {
        let afresh = |project| {
            prepare(project);
            build(project)
        };
        side_by_side(rounds, |_| afresh(&ours), |_| afresh(&theirs))
    };
    report("Building the examples and all dependencies with `Api`", "The same with `JsonSchema`", both(3, clean));
    let clean_crate = |project: &Project| drop(cargo(project, &["clean", "--package", "example-api"]).run().succeeds());
    report("Building the examples' crate with `Api`", "The same with `JsonSchema`", both(7, clean_crate));
}
