//! `validate --builtin`.

mod mutants;

use crdsmith_tests::{Finished, Project, Run, repository};

use crate::crdsmith;

const APP: &str = "tests/fixtures/builtin/app.yaml";

fn validate(manifests: &str, flags: &[&str]) -> Finished {
    crdsmith(Project::empty().root()).args(["validate", "-", "--builtin"]).args(flags).run_with_input(manifests)
}

fn app_with(old: &str, new: &str) -> String {
    let app = std::fs::read_to_string(repository().join(APP)).unwrap();
    assert!(app.contains(old), "the fixture has no {old}");
    app.replacen(old, new, 1)
}

#[test]
fn an_application_is_valid_on_every_release() {
    for minor in 29..=37 {
        let finished = validate(&app_with("", ""), &["--strict", "--kubernetes", &format!("1.{minor}")]);
        finished.succeeds().says("15 objects valid, 0 invalid").never_says("warning");
    }
}

#[test]
fn each_sort_of_mistake_is_found_at_its_line() {
    let pod = "spec.template.spec";
    for (old, new, message) in [
        ("replicas: 2.0", "replica: 2", "unknown field \"spec.replica\"".to_owned()),
        ("replicas: 2.0", "replicas: '2'", "spec.replicas: Invalid value: \"string\": must be an integer".into()),
        ("replicas: 2.0", "replicas: 4294967296", "must be an integer of 32 bits".into()),
        ("port: \"8080\"", "port: 8080", "data[port]: Invalid value: \"integer\": must be a string".into()),
        ("logo: aGk=", "logo: hi!", "must be a string in base64".into()),
        ("memory: 64Mi", "memory: 64MB", "requests[memory]: Invalid value: \"string\": ".into()),
        ("- name: shop\n        image", "- image", format!("{pod}.containers[0].name: Required value")),
        ("IfNotPresent", "ifNotPresent", "did you mean `IfNotPresent`?".into()),
        ("name: scratch", "name: settings", format!("{pod}.volumes[1]: Duplicate value: {{\"name\":\"settings\"}}")),
        ("protocol: UDP, ", "", "spec.ports[1]: Duplicate value".into()),
        ("team: checkout", "team: check out", "metadata.labels: Invalid value: \"check out\"".into()),
        ("name: shop, labels", "name: my.shop, labels", "must not contain dots".into()),
        ("batch/v1", "batch/v1beta1", "Kubernetes 1.34 serves it as `batch/v1`".into()),
        ("networking.k8s.io/v1", "extensions/v1beta1", "serves it as `networking.k8s.io/v1`".into()),
        ("kind: Secret\n", "", "no matches for kind \"\" in version \"v1\"".into()),
        ("kind: Secret", "kind: Secrte", "did you mean `Secret`?".into()),
        ("apiVersion: policy/v1\n", "", "no matches for kind \"PodDisruptionBudget\" in version \"\"".into()),
    ] {
        validate(&app_with(old, new), &[]).exits(1).says(&message).says("--> <stdin>:");
    }
}

#[test]
fn a_duplicate_that_only_apply_refuses_is_a_warning() {
    validate(&app_with("name: POD", "name: MODE"), &[]).succeeds().says("warning[duplicate-list-key]");
}

#[test]
fn kinds_and_fields_follow_the_release() {
    let old = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}";
    validate(old, &["--kubernetes", "1.31"]).succeeds();
    validate(old, &["--kubernetes", "1.32"]).exits(1).says("serves it as `flowcontrol.apiserver.k8s.io/v1`");
    let project = Project::empty();
    project.write("crdsmith.toml", "kubernetes = \"1.30\"").write("old.yaml", old);
    let finished = crdsmith(project.root()).args(["validate", "old.yaml", "--builtin"]).run();
    finished.succeeds().says("Kubernetes 1.32 to 1.38 would refuse this object");

    let new = app_with("type: ClusterIP", "trafficDistribution: PreferClose");
    validate(&new, &["--kubernetes", "1.30"]).succeeds();
    validate(&new, &["--kubernetes", "1.29"]).exits(1).says("Kubernetes 1.29 lacks this field");
    validate(&new, &["--kubernetes", "1.38"]).succeeds().says("has the built-in kinds up to 1.37");
}

#[test]
fn without_the_flag_they_are_skipped() {
    let finished = crdsmith(repository()).args(["validate", APP, "--api", "generated/crds"]).run();
    finished.succeeds().says("skipped 15 documents of other kinds");
}
