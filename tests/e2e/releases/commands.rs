//! `--kubernetes`, and the setting `kubernetes`.

use crdsmith_schemas::{Release, Validator};
use crdsmith_tests::{Finished, Project, Run, yaml};
use indoc::indoc;

use crate::crdsmith;
use crate::server::widget_crd;

const WIDE_BOUND: &str = "{type: integer, format: int32, maximum: 4294967295}";

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

/// A folder with `crd.json`, whose `spec` has this schema, and `widget.yaml`, which has this `spec`.
fn with_spec(schema: &str, spec: &str) -> Project {
    let project = Project::empty();
    let root = yaml(&format!("{{type: object, properties: {{spec: {schema}}}}}"));
    project.write("crd.json", format!("{:#}", widget_crd("releases.test", &root)));
    project.write(
        "widget.yaml",
        format!("{{apiVersion: releases.test/v1, kind: Widget, metadata: {{name: a}}, spec: {spec}}}"),
    );
    project
}

#[test]
fn lint_names_the_later_releases_that_break_and_the_flag_asks_about_one() {
    let project = with_spec(WIDE_BOUND, "1");
    run(&project, "lint crd.json").succeeds().says("warning[later-release]: on Kubernetes 1.36 to 1.38, `spec` has");
    run(&project, "lint crd.json --kubernetes 1.35").succeeds().never_says("warning").says("as Kubernetes 1.35 would");
    run(&project, "lint crd.json --kubernetes v1.37.3").succeeds().says("warning[bound-outside-format]: `spec` has");
}

#[test]
fn a_refusal_by_a_later_release_is_a_warning_and_by_the_oldest_an_error() {
    let costly = "{type: array, maxItems: 99, items: {type: string}, \
                  x-kubernetes-validations: [{rule: \"self.all(text, matches(text, 'a+'))\"}]}";
    let project = with_spec(costly, "[]");
    run(&project, "lint crd.json")
        .succeeds()
        .says("warning[later-release]: on Kubernetes 1.37 and 1.38, the estimated");
    run(&project, "lint crd.json --kubernetes 1.37").exits(1).says("error[cel-cost]: the estimated");
    run(&project, "validate widget.yaml --api crd.json --kubernetes 1.37").exits(2).says("error[cel-cost]");

    let optional = "{type: object, properties: {a: {type: integer}}, \
                    x-kubernetes-validations: [{rule: \"self.?a == oldSelf.?a\"}]}";
    let project = with_spec(optional, "{}");
    run(&project, "lint crd.json").succeeds().never_says("warning");
    project.write("crdsmith.toml", "kubernetes = \"1.30\"");
    run(&project, "lint crd.json").exits(1).says("error[cel-cost]: on Kubernetes 1.30 to 1.32, the estimated");
}

#[test]
fn validate_has_the_oldest_verdict_and_warns_of_the_others() {
    let project = with_spec("{type: integer, format: int32}", "4294967296");
    let refusal = "Checked value must be of type integer with format int32 in spec";
    let validate = |flags: &str| run(&project, format!("validate widget.yaml --api crd.json {flags}").trim());
    validate("").succeeds().says("warning[verdict-differs]: Kubernetes 1.36 to 1.38 would refuse").says(refusal);
    validate("--kubernetes 1.34").succeeds().never_says("warning");
    validate("--kubernetes 1.36").exits(1).says(refusal).never_says("warning");

    let project = with_spec("{type: string, format: email}", "'a@[10.0.0.1]'");
    project.write("crdsmith.toml", "kubernetes = \"1.29\"");
    run(&project, "validate widget.yaml --api crd.json")
        .exits(1)
        .says("Kubernetes 1.32 to 1.38 would take this object");
}

#[test]
fn a_suite_runs_as_the_release_of_the_flag() {
    let project = with_spec("{type: integer, x-kubernetes-validations: [{rule: self > 5, message: too low}]}", "1");
    let suite = indoc! {"
        crdName: widgets.releases.test
        tests:
          onCreate:
          - name: shows the value
            initial: '{apiVersion: releases.test/v1, kind: Widget, spec: 1}'
            expectedError: 'Invalid value: 1: too low'
    "};
    project.write("suite.yaml", suite);
    run(&project, "test suite.yaml --api crd.json --kubernetes 1.35").succeeds();
    run(&project, "test suite.yaml --api crd.json").exits(1).says("Invalid value: \"integer\": too low");
}

#[test]
fn a_release_outside_the_model_says_so() {
    let project = with_spec("{type: integer}", "1");
    for release in ["1.28", "1.39"] {
        run(&project, &format!("lint crd.json --kubernetes {release}")).exits(2).says("models Kubernetes 1.29 to 1.38");
    }
    project.write("crdsmith.toml", "kubernetes = \"1.40\"");
    run(&project, "lint crd.json").succeeds().says("warning[release-not-modelled]").says("takes 1.40 to be like 1.38");
}

#[test]
fn what_a_later_release_breaks_on_is_an_error_in_rust_until_it_is_allowed() {
    let lib = indoc! {r#"
        #[derive(kube::CustomResource, Clone, Debug, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[kube(group = "releases.test", version = "v1", kind = "Peer")]
        pub struct PeerSpec {
            #[schemars(extend("format" = "int32"))]
            pub asn: u32,
        }
    "#};
    let project = Project::new_crate("peers", lib);
    run(&project, "generate --only crds").exits(2).says("error[later-release]: on Kubernetes 1.36 to 1.38");
    run(&project, "lint --kubernetes 1.35").succeeds();
    project.write("crdsmith.toml", "[[allow]]\nname = \"later-release\"\nreason = \"clusters stay on 1.35\"\n");
    run(&project, "generate --only crds").succeeds().never_says("warning");
    run(&project, "lint --kubernetes 1.35").succeeds().never_says("warning");
}

#[test]
fn no_number_type_or_immutable_field_breaks_on_any_release() {
    let types = "i8 i16 i32 i64 isize u8 u16 u32 u64 usize f64 std::num::NonZeroI64 std::num::NonZeroU32 String";
    let field = |(index, ty)| format!("pub a{index}: {ty}, #[crd(immutable)] pub b{index}: Option<{ty}>,\n");
    let fields: String = types.split(' ').enumerate().map(field).collect();
    let lib = format!(
        "#[derive(kube::CustomResource, crdsmith::Api, Clone, Debug, serde::Deserialize, serde::Serialize)]
         #[kube(group = \"releases.test\", version = \"v1\", kind = \"Numbers\")]
         pub struct NumbersSpec {{ pub ratio: f32, {fields} }}"
    );
    let project = Project::new_crate("numbers", &lib);
    for minor in Release::OLDEST.0..=Release::NEWEST.0 {
        project.write("crdsmith.toml", format!("kubernetes = \"1.{minor}\""));
        run(&project, "lint").succeeds().never_says("warning");
    }
}

#[test]
fn core_types_keep_their_enums_with_the_latest_k8s_openapi() {
    let lib = indoc! {r#"
        #[derive(kube::CustomResource, Clone, Debug, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[kube(group = "releases.test", version = "v1", kind = "Peer")]
        pub struct PeerSpec {
            pub toleration: k8s_openapi::api::core::v1::Toleration,
        }
    "#};
    let project = Project::new_crate("latest", lib);
    project.edit("Cargo.toml", "v1_34", "latest").write("crdsmith.toml", "[crds]\nconventions = true");
    run(&project, "generate --only crds").succeeds().never_says("warning");
    assert!(project.read("generated/crds/releases.test_peers.yaml").contains("- PreferNoSchedule"));
}

#[test]
fn the_library_takes_a_release() {
    let project = with_spec(WIDE_BOUND, "1");
    let (crd, widget) = (project.read("crd.json"), yaml(&project.read("widget.yaml")));
    let on = |minor| Validator::from_yaml_on(&crd, Release(minor)).unwrap();
    assert!(on(35).create(&widget).unwrap().warnings.is_empty());
    assert!(on(36).create(&widget).unwrap_err().to_string().contains("Maximum boundary value must be of type integer"));
    assert_eq!(on(35).warning_up_to(Release(36)).create(&widget).unwrap().warnings[0].name, "verdict-differs");
}
