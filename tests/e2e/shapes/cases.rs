//! The objects in `cases/`: what the server stores, and what it refuses, for each kind of the fixture.

use crdsmith_tests::{Project, repository};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{FIXTURE, Installed, assert_none, crds_in, generate};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub spec: Value,
    /// The spec that it is an update of.
    pub old: Option<Value>,
    /// What the server makes of it, if it does not store it as it is.
    pub stored: Option<Value>,
    /// Words of the refusal.
    pub refused: Option<String>,
}

pub fn cases(kind: &str) -> Vec<Case> {
    let path = repository().join(format!("tests/e2e/shapes/cases/{kind}.yaml"));
    serde_yaml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// With `wording`, a refusal must have the words of its case.
pub fn faults(api: &Installed, wording: bool) -> Vec<String> {
    let faults = cases(&api.kind).into_iter().filter_map(|case| {
        let answer = match &case.old {
            None => api.try_create(&case.spec),
            Some(old) => {
                let mut object = api.create(old);
                object["spec"] = case.spec.clone();
                api.update(&object, "")
            }
        };
        let is_right = match &case.refused {
            Some(words) => answer.status == 422 && (!wording || answer.message().contains(words)),
            None => answer.is_success() && answer.body["spec"] == *case.stored.as_ref().unwrap_or(&case.spec),
        };
        let got = if answer.is_success() { answer.body["spec"].to_string() } else { answer.message().to_owned() };
        (!is_right).then(|| format!("{} {} (refused: {:?}) gave {got}", api.kind, case.spec, case.refused))
    });
    faults.collect()
}

/// The CRDs of some kinds, as they are written for an older Kubernetes.
pub fn crds_for(release: &str, kinds: &[&str]) -> Vec<Value> {
    let project = Project::fixture("shapes");
    project.write("crdsmith.toml", format!("kubernetes = {release:?}\nkinds = {kinds:?}\n"));
    generate(&project).succeeds();
    crds_in(&project, "generated/crds").into_values().collect()
}

#[test]
fn every_kind_takes_and_refuses_what_its_cases_say() {
    assert_eq!(FIXTURE.len(), 10);
    assert_none(FIXTURE.values().flat_map(|crd| faults(&Installed::new(crd, "cases"), true)));
}

#[test]
fn junctors_judge_as_the_rules_do() {
    for crd in crds_for("1.24", &["Variant", "Merger"]) {
        assert!(!crd.to_string().contains("x-kubernetes-validations"));
        assert_none(faults(&Installed::new(&crd, "junctors"), false));
    }
}

#[test]
fn immutability_needs_no_optionals_on_a_release_without_them() {
    let crd = crds_for("1.27", &["Relic"]).remove(0);
    assert!(!crd.to_string().contains(".?") && !crd.to_string().contains("fieldPath"));
    assert_none(faults(&Installed::new(&crd, "no-optionals"), false));
}

#[test]
fn an_immutable_status_field_may_appear_and_vanish_but_not_change() {
    let api = Installed::new(&FIXTURE["Relic"], "status");
    let mut object = api.create(&json!({}));
    let mut write = |status: Value| {
        object["status"] = status;
        let answer = api.update(&object, "/status");
        if answer.is_success() {
            object = answer.body.clone();
        }
        answer
    };
    write(json!({})).accepted();
    write(json!({"uid": "a"})).accepted();
    write(json!({"uid": "b"})).refused("status.uid: Forbidden: uid is immutable");
    write(json!({"uid": null})).accepted();
}

#[test]
fn server_side_apply_takes_the_nulls_that_serde_writes() {
    let api = Installed::new(&FIXTURE["Scalar"], "applied");
    let mut object = api.object(&json!({"flag": null, "time": null, "target": null, "newtype": null}));
    object["metadata"] = json!({"name": "nulls"});
    let path = format!("{}/nulls?fieldManager=test&dryRun=All", api.path);
    let server = crdsmith_tests::Server::shared();
    let stored = server.request("PATCH", &path, "application/apply-patch+yaml", Some(&object)).accepted();
    assert_eq!(stored["spec"], object["spec"]);
}
