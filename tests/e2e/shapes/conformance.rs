use crdsmith_tests::{Project, Run};

use super::codec::Codec;
use super::promise::{Trial, UNCONSTRAINED, try_fixture};
use super::{Installed, crds_in, generate};

#[test]
#[ignore = "make conformance"]
fn the_server_and_serde_agree_on_many_more_objects() {
    try_fixture("long", 3, 3000);
}

/// There a `Quantity` cannot decode a number, and times are chrono's.
#[test]
#[ignore = "make conformance"]
fn the_server_and_serde_agree_with_k8s_openapi_0_24() {
    let project = Project::fixture("shapes");
    project.write(
        "Cargo.toml",
        indoc::indoc! {r#"
            [package]
            name = "shapes"
            version = "0.0.24"
            edition = "2024"

            [dependencies]
            k8s-openapi = { version = "0.24", features = ["v1_32", "schemars"] }
            kube = { version = "0.99", default-features = false, features = ["derive"] }
            schemars = "0.8"
            serde = { version = "1", features = ["derive"] }
            serde_json = "1"
        "#},
    );
    project.edit("src/lib.rs", "pub mod markers;", "");
    let codec = project.read("examples/codec.rs");
    project.write(
        "examples/codec.rs",
        codec.split_inclusive('\n').filter(|it| !it.contains("::markers::")).collect::<String>(),
    );
    project.cargo().arg("fetch").run().succeeds();
    generate(&project).succeeds();
    let crds = crds_in(&project, "generated/crds");

    let trial = Trial { codec: &Codec::build(&project), seed: 24, mutants: 1000 };
    for kind in UNCONSTRAINED.into_iter().chain(["Borrower"]) {
        trial.run(&Installed::new(&crds[kind], "older"));
    }
    Installed::new(&crds["Borrower"], "older")
        .try_create(&serde_json::json!({"size": 1}))
        .refused("must be of type string");
}
