use crdsmith_tests::{Project, Run, Server, yaml};
use indoc::indoc;
use serde_json::{Value, json};

use super::imported::Imported;
use super::same::{assert_same_crds, assert_same_meaning};
use super::{crds_in, fixture, holding, random};
use crate::crds::crd;
use crate::crdsmith;

#[test]
fn an_imported_crate_gives_back_its_crds_and_objects_and_is_free_of_lints() {
    let (mut crds, mut objects) = random::crds(2, 12);
    crds.extend(crds_in(&fixture("crds")));
    crds.extend([with_a_type_that_clippy_finds_complex(), parcels()]);
    objects.extend_from_slice(yaml(&std::fs::read_to_string(fixture("objects.yaml")).unwrap()).as_array().unwrap());
    let imported = Imported::new(&holding(&crds).path("crds"), "imported-fixtures");
    assert_same_crds(&crds, &imported.generated_crds());
    imported.assert_lint_free();
    assert_same_meaning(&objects, &imported.round_trip(&objects));
    assert_same_verdicts_on_parcels(&imported.assert_derived_crds_install());
}

/// A kind with each schema that kube's own rewriting would spoil.
fn parcels() -> Value {
    let spec = yaml(indoc! {"
        type: object
        properties:
          anything: {x-kubernetes-preserve-unknown-fields: true}
          several: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
          labels: {type: object, x-kubernetes-preserve-unknown-fields: true}
          size: {type: string, oneOf: [{enum: [small]}, {pattern: '^[0-9]+$'}]}
          route:
            type: object
            properties: {by: {type: string}, port: {type: string}}
            anyOf: [{properties: {by: {enum: [air]}}}, {properties: {by: {enum: [sea]}}, required: [port]}]
    "});
    crd("derived.lift.example.com", "Parcel", spec)
}

fn assert_same_verdicts_on_parcels(derived: &[Value]) {
    let server = Server::shared();
    server.install(derived.iter().find(|crd| crd["spec"]["names"]["kind"] == "Parcel").unwrap());
    let create = |spec: &Value| {
        let (api_version, metadata) = ("derived.lift.example.com/v1", json!({"name": "a"}));
        let object = json!({"apiVersion": api_version, "kind": "Parcel", "metadata": metadata, "spec": spec});
        server.post(&format!("/apis/{api_version}/namespaces/default/parcels?dryRun=All"), &object)
    };
    let full = yaml("{anything: [{a: 1}], several: [{a: {b: 2}}], labels: {a: {b: c}}, size: '7', route: {by: air}}");
    assert_eq!(create(&full).accepted()["spec"], full);
    create(&yaml("route: {by: sea}")).refused("anyOf");
    create(&yaml("size: large")).refused("oneOf");
}

fn with_a_type_that_clippy_finds_complex() -> Value {
    let mut grid = (0..7).fold(json!({"type": "string"}), |items, _| json!({"type": "array", "items": items}));
    grid["default"] = json!([[]]);
    crd("deep.lift.example.com", "Grid", json!({"type": "object", "properties": {"cells": grid}}))
}

#[test]
fn random_crds_come_back_from_rust_unchanged() {
    let (crds, _) = random::crds(3, 60);
    assert_same_crds(&crds, &Imported::new(&holding(&crds).path("crds"), "imported-random").generated_crds());
}

#[test]
fn the_crate_reads_as_if_a_person_wrote_it() {
    let Imported(project) = Imported::with(&fixture("crds/ferries.yaml"), "ferries", &["--plain-spec"]);
    let files = Vec::from_iter(project.files("src").into_keys());
    assert_eq!(files, ["lib.rs", "v1/ferry.rs", "v1/mod.rs", "v1beta1/ferry.rs", "v1beta1/mod.rs"]);
    assert_eq!(project.read("src/v1/ferry.rs"), std::fs::read_to_string(fixture("ferry.rs")).unwrap());
}

#[test]
fn a_plain_spec_is_filled_in_where_an_object_has_none() {
    let crds = crds_in(&fixture("crds"));
    let imported = Imported::with(&fixture("crds"), "imported-plain", &["--plain-spec"]);
    assert_same_crds(&crds, &imported.generated_crds());
    let object = json!({"apiVersion": "harbour.lift.example.com/v1", "kind": "Ferry", "metadata": {"name": "empty"}});
    let spec = json!({"homePort": "", "decks": 2, "fuel": "battery", "engine": {"tank": "2k"}});
    assert_eq!(imported.round_trip(&[object])[0]["spec"], spec);
}

#[test]
fn core_types_come_from_k8s_openapi() {
    let original = Project::new_crate(
        "with-core-types",
        indoc! {r#"
        use k8s_openapi::api::core::v1::{Affinity, Container, Toleration};
        use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;

        #[derive(crdsmith::Api, kube::CustomResource, serde::Deserialize, serde::Serialize)]
        #[kube(group = "core.lift.example.com", version = "v1", kind = "Runner")]
        #[crd(controller_gen)]
        pub struct RunnerSpec {
            /// Where it runs.
            #[crd(at("nodeAffinity", keywords = {"description": "In another release's words."}))]
            pub affinity: Option<Affinity>,
            pub conditions: Vec<Condition>,
            #[crd(each(at("imagePullPolicy", values("Never"))))]
            pub sidecars: Vec<Container>,
            #[crd(each(keywords = {"required": ["key"]}))]
            pub tolerations: Vec<Toleration>,
        }
    "#},
    );
    original.edit("Cargo.toml", "v1_34", "latest");
    crdsmith(original.root()).args(["generate", "--only", "crds"]).run().succeeds();
    let crds = original.path("generated/crds");
    let imported = Imported::new(&crds, "imported-core");
    assert_same_crds(&crds_in(&crds), &imported.generated_crds());
    let source = imported.0.read("src/v1/runner.rs");
    assert!(source.contains("use k8s_openapi::api::core::v1::{Affinity, Container};"), "{source}");
    assert!(source.contains("use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;"), "{source}");
    // The library's has an optional key.
    assert!(source.contains("pub struct Toleration {"), "{source}");
}

fn import(project: &Project) -> std::process::Command {
    let mut command = crdsmith(project.root());
    command.args(["import", "crds", "--out", "api"]);
    command
}

#[test]
fn nothing_is_overwritten_without_force() {
    let project = holding(&crds_in(&fixture("crds")));
    import(&project).run().succeeds().says("Imported Ferry.harbour.lift.example.com");
    let written = project.files("api");
    assert!(written.values().all(|text| !String::from_utf8_lossy(text).contains("DO NOT EDIT")));

    project.append("api/src/lib.rs", "// Mine.\n").write("api/notes.txt", "Mine too.");
    std::fs::remove_file(project.path("api/crdsmith.toml")).unwrap();
    let edited = project.files("api");
    import(&project).run().exits(2).says("api/src/lib.rs already exists").says("--force");
    assert_eq!(project.files("api"), edited);

    import(&project).arg("--force").run().succeeds();
    let mut forced = project.files("api");
    assert!(forced.remove("notes.txt").is_some());
    assert_eq!(forced, written);
}

#[test]
fn input_that_the_server_would_refuse_is_not_imported() {
    let project = Project::empty();
    project.copy("tests/fixtures/lift/crds/ferries.yaml", "crds/ferries.yaml");
    project.edit("crds/ferries.yaml", "onDemand: {type: boolean}", "onDemand: {}");
    import(&project).run().exits(2).says("crds/ferries.yaml:58:");

    project.write("crds/ferries.yaml", "{{- if .Values.crds.install }}\nkind: CustomResourceDefinition\n{{- end }}\n");
    import(&project).run().exits(2).says("helm template");
    assert!(!project.path("api").exists());
}

#[test]
fn one_crd_in_two_files_is_an_error() {
    let project = Project::empty();
    project
        .copy("tests/fixtures/lift/crds/odd.yaml", "crds/a.yaml")
        .copy("tests/fixtures/lift/crds/odd.yaml", "crds/b.yaml");
    import(&project).run().exits(2).says("crds/b.yaml");
}

#[test]
fn the_runtime_can_come_from_git() {
    let project = holding(&crds_in(&fixture("crds")));
    import(&project).args(["--runtime", "https://example.com/crdsmith.git"]).run().succeeds();
    assert!(project.read("api/Cargo.toml").contains(r#"crdsmith = { git = "https://example.com/crdsmith.git" }"#));
}

#[test]
fn a_runtime_that_only_this_machine_has_is_pointed_out_and_a_relative_one_stays_relative() {
    let project = holding(&crds_in(&fixture("crds")));
    import(&project).run().succeeds().says("local-runtime");
    project.write("vendor/runtime/Cargo.toml", "");
    import(&project).args(["--force", "--runtime", "vendor/runtime"]).run().succeeds().never_says("-runtime]");
    assert!(project.read("api/Cargo.toml").contains(r#"crdsmith = { path = "../vendor/runtime" }"#));
}

#[test]
fn a_nullable_status_as_kube_writes_it_is_kubes_status() {
    let mut crd = crd("status.lift.example.com", "Oven", json!({"type": "object"}));
    let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    root["required"] = json!(["spec"]);
    root["properties"]["status"] = yaml("{type: object, nullable: true, properties: {heat: {type: integer}}}");
    let crds = [crd];
    let imported = Imported::new(&holding(&crds).path("crds"), "imported-status");
    assert_same_crds(&crds, &imported.generated_crds());
    let source = imported.0.read("src/v1/oven.rs");
    assert!(source.contains(r#"status = "OvenStatus""#) && !source.contains("no_spec"), "{source}");
}

#[test]
fn the_flaws_of_an_imported_crd_are_allowed_by_entries_that_match() {
    let spec = yaml(indoc! {"
        type: object
        required: [absent]
        properties:
          members:
            type: array
            items: {type: object, properties: {mode: {type: string, nullable: true, enum: [Fast]}}}
    "});
    let crds = [crd("flaws.lift.example.com", "Kiln", spec)];
    let Imported(project) = Imported::new(&holding(&crds).path("crds"), "imported-flaws");
    let settings = project.read("crdsmith.toml");
    assert!(settings.contains("undeclared-required") && settings.contains("nullable-enum"), "{settings}");
    crdsmith(project.root()).args(["generate", "--only", "crds", "--deny-warnings"]).run().succeeds();
    assert_same_crds(&crds, &crds_in(&project.path("generated/crds")));
}

#[test]
fn no_name_leads_out_of_the_crate() {
    let fields = yaml("{type: object, properties: {../../up: {type: object, properties: {/tmp/x: {type: string}}}}}");
    let harmless = crd("names.lift.example.com", "Lib", fields);
    for name in ["/spec/group", "/spec/names/kind", "/spec/names/plural", "/spec/versions/0/name"] {
        let mut crd = harmless.clone();
        *crd.pointer_mut(name).unwrap() = "../../../up".into();
        let project = holding(&[crd]);
        import(&project).run().exits(2);
        assert_eq!(project.files("").len(), 1, "{name}");
    }
    let project = holding(&[harmless]);
    import(&project).run().succeeds();
    let outside = project.files("").into_keys().filter(|path| !path.starts_with("api/"));
    assert_eq!(outside.count(), 1);
}

mod conformance {
    use super::*;

    #[test]
    #[ignore = "make conformance"]
    fn many_random_crds_survive_an_import() {
        let (crds, objects) = random::crds(4, 120);
        let imported = Imported::new(&holding(&crds).path("crds"), "imported-many");
        assert_same_crds(&crds, &imported.generated_crds());
        imported.assert_lint_free();
        assert_same_meaning(&objects, &imported.round_trip(&objects));
        imported.assert_derived_crds_install();
    }
}
