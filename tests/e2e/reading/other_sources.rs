//! Kinds that the source of the selected packages does not show, and the settings that bring them in.

use crdsmith_tests::{Finished, Project, Run};
use indoc::indoc;

use crate::crdsmith;

fn kind(group: &str, name: &str) -> String {
    format!(
        "#[derive(kube::CustomResource, serde::Deserialize)]\n\
         #[kube(group = \"{group}\", version = \"v1\", kind = \"{name}\")]\npub struct {name}Spec {{ pub from_rust: bool }}\n"
    )
}

/// The CRD of `Oven.acme.io`, whose spec has the field `fromFile`.
const OVEN_CRD: &str = indoc! {"
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: ovens.acme.io}
    spec:
      group: acme.io
      names: {kind: Oven, plural: ovens}
      scope: Cluster
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec: {type: object, properties: {fromFile: {type: boolean}}}
"};
const OVEN_OUTPUT: &str = "generated/crds/acme.io_ovens.yaml";

fn generate(project: &Project, settings: &str) -> Finished {
    project.write("crdsmith.toml", settings).write("oven.yaml", OVEN_CRD);
    crdsmith(project.root()).args(["generate", "--only", "crds"]).run()
}

#[test]
fn a_kind_of_macro_rules_is_generated_unless_the_settings_take_it_from_elsewhere() {
    let source = format!(
        "macro_rules! oven {{ () => {{ {} }} }}\noven!();\n{}",
        kind("acme.io", "Oven"),
        kind("acme.io", "Hob")
    );
    let project = Project::new_crate("kitchen", &source);
    generate(&project, "").succeeds().never_says("kind-in-macro");
    assert!(project.read(OVEN_OUTPUT).contains("from_rust"));
    for settings in ["crd-files = ['oven.yaml']", "crd-command = ['cat', 'oven.yaml']"] {
        generate(&project, settings).succeeds().never_says("kind-in-macro");
        assert!(project.read(OVEN_OUTPUT).contains("fromFile"), "{settings}");
    }
    generate(&project, "ignore-macros = ['oven']").succeeds().never_says("v1 Oven");
}

#[test]
fn a_hand_written_kind_is_reported_until_a_setting_covers_it() {
    let by_hand =
        "pub struct Oven;\nimpl kube::CustomResourceExt for Oven { fn crd_name() -> &'static str { name() } }";
    let project = Project::new_crate("kitchen", &(kind("acme.io", "Hob") + by_hand));
    generate(&project, "").succeeds().says("warning[hand-written-kind]").says("crd-files").says("exclude-kinds");
    for settings in
        ["crd-files = ['oven.yaml']", "exclude-kinds = ['Oven']", "exclude-kinds = ['Oven.acme.io']", "kinds = ['Hob']"]
    {
        generate(&project, settings).succeeds().never_says("hand-written-kind");
    }
}

#[test]
fn a_foreign_kind_beside_crd_files_is_in_a_second_group() {
    let project = Project::new_crate("kitchen", &kind("other.io", "Meter"));
    generate(&project, "crd-files = ['oven.yaml']")
        .succeeds()
        .says("several-groups")
        .says(r#"["acme.io", "other.io"]"#);
    generate(&project, "crd-files = ['oven.yaml']\ngroups = ['acme.io']").succeeds().never_says("several-groups");
}

#[test]
fn a_selection_that_only_a_dependency_meets_names_that_dependency() {
    let (api, project) = (
        Project::new_crate("oven-api", &kind("acme.io", "Oven")),
        Project::new_crate("kitchen", &kind("other.io", "Meter")),
    );
    project.append("Cargo.toml", &format!("oven-api = {{ path = {:?} }}\n", api.root()));
    let setting = r#"packages = ["oven-api"]"#;
    for selection in ["groups = ['acme.io']", "kinds = ['Oven']"] {
        generate(&project, selection).exits(2).says("the dependency `oven-api` declares").says(setting);
        generate(&project, &format!("{selection}\n{setting}")).succeeds().says("v1 Oven");
    }
}

#[test]
fn the_crd_command_that_is_offered_for_a_procedural_macro_works() {
    let project = Project::fixture("reading/procedural");
    project.edit(
        "Cargo.toml",
        "[dependencies]",
        "[[bin]]\nname = 'oven-operator'\npath = 'src/main.rs'\n\n[dependencies]",
    );
    project.append("Cargo.toml", "versioning = { path = 'versioning' }\n");
    let message = generate(&project, "").exits(2).says("error[kind-in-macro]").output();
    let setting = message[message.find("crd-command = ").unwrap()..].lines().next().unwrap();

    project.write("crdsmith.toml", setting);
    let cargo = project.cargo();
    let shared_target = cargo.get_envs().filter_map(|(name, value)| Some((name, value?)));
    crdsmith(project.root()).envs(shared_target).arg("generate").run().succeeds().never_says("kind-in-macro");
    assert!(project.read(OVEN_OUTPUT).contains("degrees"));
}

#[test]
fn a_program_that_is_not_seen_to_print_crds_is_never_offered() {
    let project = Project::new_crate("kitchen", "#[versioned] #[derive(CustomResource)] pub struct OvenSpec {}");
    project.write("src/main.rs", "async fn main() { install(Oven::crd()).await }");
    generate(&project, "").exits(2).says("write a src/bin/crdgen.rs").never_says(r#""--bin", "kitchen""#);
    project.write("src/bin/print-crds.rs", "fn main() {}");
    generate(&project, "").exits(2).says(r#""--package", "kitchen", "--bin", "print-crds"]"#);
}
