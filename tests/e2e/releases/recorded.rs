//! The answers of real servers to the cases of `tests/fixtures/releases`, so that CI needs only one server.
//!
//! A case has the `schema` of the field `spec.it`, with a `rule` on it. `root` and `version` add keywords further up.
//! With a `value`, an object is written: as an update if there is an `old` value, and to `status.it` with `isStatus`.
//! `{$times: 3, $of: x}` stands for a string or a list that repeats `x`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crdsmith_schemas::{Finding, Release, Validator};
use crdsmith_tests::{Server, repository, yaml};
use serde_json::{Value, json};

use crate::server::{decoded, findings_on, widget_crd};

type Answers = BTreeMap<String, Value>;

const CRD_REFUSED: &str = "the CRD is refused";

struct Case {
    name: String,
    group: String,
    fields: Value,
}

fn cases() -> Vec<Case> {
    let cases =
        expanded(&yaml(&std::fs::read_to_string(repository().join("tests/fixtures/releases/cases.yaml")).unwrap()));
    let case = |(index, (name, fields)): (usize, (&String, &Value))| Case {
        name: name.clone(),
        group: format!("c{index}.releases.test"),
        fields: fields.clone(),
    };
    cases.as_object().unwrap().iter().enumerate().map(case).collect()
}

fn expanded(value: &Value) -> Value {
    match (value["$times"].as_u64(), &value["$of"], value) {
        (Some(times), Value::String(text), _) => text.repeat(times as usize).into(),
        (Some(times), item, _) => vec![item.clone(); times as usize].into(),
        (None, _, Value::Object(map)) => map.iter().map(|(key, value)| (key, expanded(value))).collect(),
        (None, ..) => value.clone(),
    }
}

fn add(to: &mut Value, more: &Value) {
    to.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
}

impl Case {
    fn part(&self) -> &'static str {
        if self.fields["isStatus"] == true { "status" } else { "spec" }
    }

    /// The version `loose` takes any old object.
    fn crd(&self) -> Value {
        let mut schema = self.fields["schema"].clone();
        if let Some(rule) = self.fields.get("rule") {
            schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
        }
        let mut root =
            json!({"type": "object", "properties": {self.part(): {"type": "object", "properties": {"it": schema}}}});
        add(&mut root, &self.fields["root"]);
        let mut crd = widget_crd(&self.group, &root);
        let versions = crd["spec"]["versions"].as_array_mut().unwrap();
        versions[0]["subresources"] = json!({"status": {}});
        add(&mut versions[0], &self.fields["version"]);
        let anything = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        versions.push(json!({"name": "loose", "served": true, "storage": false, "schema": anything}));
        crd
    }

    fn object(&self, key: &str, version: &str) -> Option<Value> {
        let mut object = json!({
            "apiVersion": format!("{}/{version}", self.group),
            "kind": "Widget",
            "metadata": {"name": "it"},
            self.part(): {"it": self.fields.get(key)?},
        });
        add(&mut object["metadata"], &self.fields["metadata"]);
        Some(object)
    }

    fn our_answer(&self, release: Release) -> Value {
        if findings_on(&self.crd(), release).iter().any(Finding::is_error) {
            return CRD_REFUSED.into();
        }
        let Some(object) = self.object("value", "v1") else { return json!([]) };
        let validator = Validator::new([decoded(&self.crd())], release);
        let verdict = match self.object("old", "v1") {
            None => validator.create(&object),
            Some(old) if self.part() == "status" => validator.update_status(&object, &old),
            Some(old) => validator.update(&object, &old),
        };
        let errors = verdict.err().into_iter().flat_map(|refusal| refusal.findings).filter(Finding::is_error);
        json!(BTreeSet::from_iter(errors.map(|error| error.message)))
    }

    fn answer_of(&self, server: &Server) -> Value {
        if !server.dry_run_crd(&self.crd()).is_success() {
            return CRD_REFUSED.into();
        }
        let Some(mut object) = self.object("value", "v1") else { return json!([]) };
        server.install(&self.crd());
        let widgets = |version: &str| format!("/apis/{}/{version}/namespaces/default/widgets", self.group);
        server.wait_until("the CRD is served", || server.get(&widgets("v1")).is_success());
        let response = match self.object("old", "loose") {
            None => server.post(&format!("{}?dryRun=All", widgets("v1")), &object),
            Some(old) => {
                object["metadata"] = server.post(&widgets("loose"), &old).accepted()["metadata"].take();
                let subresource = if self.part() == "status" { "/status" } else { "" };
                server.put(&format!("{}/it{subresource}?dryRun=All", widgets("v1")), &object)
            }
        };
        assert!(response.is_success() || response.status == 422, "{}: {}", self.name, response.body);
        let causes = response.body["details"]["causes"].as_array().into_iter().flatten();
        let text =
            |cause: &Value| format!("{}: {}", cause["field"].as_str().unwrap(), cause["message"].as_str().unwrap());
        json!(BTreeSet::from_iter(causes.map(text)))
    }
}

fn recording_of(release: Release) -> PathBuf {
    repository().join(format!("tests/fixtures/releases/verdicts/{release}.json"))
}

/// `SNAPSHOTS=overwrite` records the answers of the server.
pub fn compare_with(server: &Server) {
    // The server holds back the first objects of a CRD for two seconds.
    let lines: Vec<String> = std::thread::scope(|scope| {
        let line = |case: Case| scope.spawn(move || format!("  {}: {}", json!(case.name), case.answer_of(server)));
        Vec::from_iter(cases().into_iter().map(line)).into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let answers = format!("{{\n{}\n}}\n", lines.join(",\n"));
    let recorded = snapbox::Data::read_from(&recording_of(server.release()), Some(snapbox::data::DataFormat::Text));
    snapbox::Assert::new().action_env("SNAPSHOTS").eq(answers, recorded.raw());
}

#[test]
fn we_answer_as_each_recorded_server_did() {
    let mut differences = Vec::new();
    for release in (Release::OLDEST.0..Release::NEWEST.0).map(Release) {
        let recorded: Answers = serde_json::from_slice(&std::fs::read(recording_of(release)).unwrap()).unwrap();
        for case in cases() {
            let (theirs, ours) = (&recorded[&case.name], case.our_answer(release));
            differences
                .extend((*theirs != ours).then(|| format!("{release}, {}\nserver: {theirs}\nours: {ours}", case.name)));
        }
    }
    crate::shapes::assert_none(differences);
}

#[test]
fn each_case_shows_a_difference() {
    for case in cases() {
        let answers = (Release::OLDEST.0..=Release::NEWEST.0).map(|minor| case.our_answer(Release(minor)).to_string());
        assert!(BTreeSet::from_iter(answers).len() > 1, "{} is the same on every release", case.name);
    }
}

/// A range is checked only at the changes that a check asks about, which must give what checking each release does.
#[test]
fn a_range_of_releases_has_the_verdicts_of_each() {
    let all = crdsmith_schemas::Releases::since(Release::OLDEST);
    for case in cases() {
        let findings = crdsmith_schemas::check::check_on(&decoded(&case.crd()), all);
        for release in (all.oldest.0..=all.newest.0).map(Release) {
            let holds = |releases: crdsmith_schemas::Releases| (releases.oldest..=releases.newest).contains(&release);
            let is_refused = findings.iter().any(|found| found.finding.is_error() && holds(found.releases));
            assert_eq!(is_refused, case.our_answer(release) == CRD_REFUSED, "{} on {release}", case.name);
        }
    }
}

/// No server of the newest release could be run, so these are the answers that its source gives.
#[test]
fn the_newest_release_has_its_own_answers() {
    let answer = |name: &str| cases().iter().find(|case| case.name == name).unwrap().our_answer(Release(38));
    for name in ["includes", "parts of a URL", "types"] {
        assert_eq!(answer(name), json!([]), "{name}");
    }
    assert!(answer("hours of a zone").to_string().contains("timezone offset hours out of range [-23, 23]: +25:00"));
    assert_eq!(answer("too short"), json!(["spec.it: Too short: must be at least 3 characters"]));
    assert_eq!(answer("too few"), json!(["spec.it: Too few: 0: must have at least 1 item"]));
}
