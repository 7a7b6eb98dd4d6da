use std::process::Command;

use crdsmith_tests::{Finished, Run, Server, repository, yaml};
use serde_json::json;

use super::widgets;
use crate::crdsmith;

/// Runs `crdsmith test` offline and on the real server, which must say the same.
fn test_offline_and_on_server(test: impl Fn() -> Command) -> Finished {
    let (offline, real) = (test().run(), test().arg("--kubeconfig").arg(Server::shared().kubeconfig()).run());
    // Cargo says so when it has to wait for another test.
    let report = |run: &Finished| {
        Vec::from_iter(run.output().lines().filter(|line| !line.contains("Blocking")).map(str::to_owned))
    };
    assert_eq!((offline.code, report(&offline)), (real.code, report(&real)));
    offline
}

#[test]
fn the_examples_behave_as_their_suites_say() {
    let test = || {
        let mut command = crdsmith(repository());
        command.args(["test", "examples/suites"]);
        command
    };
    test_offline_and_on_server(test).succeeds().says(" 0 failed, 0 skipped");
}

#[test]
fn each_way_to_fail_is_reported_and_the_cluster_is_left_as_it_was() {
    let (project, server) = (widgets(), Server::shared());
    project.copy("tests/fixtures/server/suite.yaml", "suite.yaml");
    server.install(&yaml(&project.read("crds/widgets.yaml")));
    let widgets = "/apis/server.test/v1/namespaces/default/widgets";
    let same_name = json!({"apiVersion": "server.test/v1", "kind": "Widget", "metadata": {"name": "only"}});
    let same_name = server.post(widgets, &same_name).accepted();

    let test = || {
        let mut command = crdsmith(project.root());
        command.args(["test", "suite.yaml", "--api", "crds"]);
        command
    };
    test_offline_and_on_server(test)
        .exits(1)
        .says("4 cases passed, 5 failed")
        .says("wrong object: the server stored another object")
        .says("+    \"replicas\": 2")
        .says("no error: the server accepted it")
        .says("another error: the server refused it for another reason")
        .says("bad start: the server refused this")
        .says("no status error: the server accepted it");

    assert_eq!(server.get(widgets).accepted()["items"], json!([same_name]));
    let crds = server.kubectl().args(["get", "crds", "--output=name"]).run().succeeds().stdout;
    assert_eq!(Vec::from_iter(crds.lines().filter(|name| name.ends_with(".server.test"))).len(), 1, "{crds}");
}

#[test]
fn a_suite_that_cannot_run_is_no_finding() {
    let project = widgets();
    let test = |old: &str, new: &str, more: &[&str]| {
        project.copy("tests/fixtures/server/suite.yaml", "suite.yaml");
        project.write("suite.yaml", project.read("suite.yaml").replace(old, new));
        crdsmith(project.root()).args(["test", "suite.yaml", "--api", "crds"]).args(more).run().exits(2)
    };
    test("expectedError", "expectError", &[]).says("did you mean `expectedError`?");
    test("crdName: widgets", "crdName: widget", &[]).says("did you mean `widgets.server.test`?");
    test("replicas/minimum", "replicas/least", &[]).says("the patch does not fit the CRD");
    test("kind: Widget", "kind: [", &[]).says("not valid YAML");
    project.write("kubeconfig", "");
    test("", "", &["--kubeconfig", "kubeconfig"]).says("current-context");
}

#[test]
fn a_case_without_an_outcome_is_told_of_defaults() {
    let case = json!({"name": "a", "initial": "{apiVersion: server.test/v1, kind: Widget, spec: {}}"});
    let project = widgets();
    project.write("suite.json", json!({"crdName": "widgets.server.test", "tests": {"onCreate": [case]}}).to_string());
    crdsmith(project.root()).args(["test", "suite.json", "--api", "crds"]).run().exits(1).says("without `expected`");
}

#[test]
fn gates_pick_the_feature_sets_that_a_suite_runs_against() {
    let source = indoc::indoc! {r#"
        #[derive(kube::CustomResource, crdsmith::Api, Clone, Debug, serde::Deserialize, serde::Serialize)]
        #[kube(group = "gates.test", version = "v1", kind = "Widget")]
        pub struct WidgetSpec {
            #[crd(gate = "Sizes")]
            pub size: Option<i32>,
        }
    "#};
    let suite = |gate: &str, expected: &str| {
        let widget = |spec| format!("{{apiVersion: gates.test/v1, kind: Widget, spec: {spec}}}");
        let case = json!({"name": "size", "initial": widget("{size: 1}"), "expected": widget(expected)});
        json!({"crdName": "widgets.gates.test", "featureGates": [gate], "tests": {"onCreate": [case]}}).to_string()
    };
    let project = crdsmith_tests::Project::new_crate("widgets", source);
    project.write("crdsmith.toml", "[feature-sets]\nDefault = []\nPreview = [\"Sizes\"]\n");
    project.write("suites/all.json", suite("Sizes", "{size: 1}") + &suite("-Sizes", "{}") + &suite("Other", "{}"));
    crdsmith(project.root()).args(["test", "suites"]).run().succeeds().says("2 cases passed, 0 failed, 1 skipped");
}
