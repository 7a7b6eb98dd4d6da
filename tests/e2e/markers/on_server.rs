//! What the real server does with objects, for every marker.

use std::collections::BTreeMap;

use crdsmith_tests::{Response, Server};
use serde_json::{Value, json};

use super::{CASES, Request, Verdict, assert_no_faults, derived_crds, generated_crds};

#[test]
fn the_generated_crds_enforce_every_marker() {
    assert_verdicts("generated", generated_crds(), |request| request.expect.clone());
}

#[test]
fn the_derived_crds_enforce_every_marker_but_as_listed() {
    assert_verdicts("derived", derived_crds(), |request| request.derived.clone().or(request.expect.clone()));
}

fn assert_verdicts(label: &str, crds: BTreeMap<String, Value>, verdict: fn(&Request) -> Option<Verdict>) {
    let endpoints: BTreeMap<_, _> =
        crds.into_iter().map(|(kind, crd)| (kind, KindEndpoint::install(crd, label))).collect();
    let requests = CASES.iter().flat_map(|case| case.requests.iter().map(move |request| (case, request)));
    let mut faults = Vec::new();
    for (index, (case, request)) in requests.enumerate() {
        let response = endpoints[case.kind()].send(&format!("object-{index}"), request);
        let is_as_expected = match verdict(request).unwrap_or(Verdict::Stored { stored: request.send.clone() }) {
            Verdict::Refused { refused } => !response.is_success() && response.message().contains(&refused),
            Verdict::Stored { stored } => {
                response.is_success() && ["spec", "status"].iter().all(|key| response.body.get(key) == stored.get(key))
            }
        };
        if !is_as_expected {
            let (spec, status) = (&response.body["spec"], &response.body["status"]);
            let answer = if response.is_success() { format!("{spec} and {status}") } else { response.message().into() };
            faults.push(format!("{}: {} gave {answer}", case.marker, request.send));
        }
    }
    assert_no_faults(&faults);
}

struct KindEndpoint {
    api_version: String,
    kind: Value,
    path: String,
}

impl KindEndpoint {
    /// Installs a CRD in a group that starts with `label`.
    fn install(mut crd: Value, label: &str) -> Self {
        let group = format!("{label}.markers.example.com");
        let plural = crd["spec"]["names"]["plural"].as_str().unwrap().to_owned();
        crd["metadata"]["name"] = format!("{plural}.{group}").into();
        crd["spec"]["group"] = group.as_str().into();
        assert_eq!(Server::shared().install(&crd), [""; 0], "the server's warnings on {plural}");
        let path = format!("/apis/{group}/v1/{plural}");
        Server::shared().wait_until("the kind is served", || Server::shared().get(&path).is_success());
        Self { api_version: format!("{group}/v1"), kind: crd["spec"]["names"]["kind"].take(), path }
    }

    fn send(&self, name: &str, request: &Request) -> Response {
        let server = Server::shared();
        let complete = |partial: &Value| {
            let mut object = json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": {"name": name}});
            object.as_object_mut().unwrap().extend(partial.as_object().unwrap().clone());
            object
        };
        let (mut object, path) = (complete(&request.send), format!("{}/{name}", self.path));
        let apply = |manager: &str, object: &Value| {
            server.request(
                "PATCH",
                &format!("{path}?fieldManager={manager}"),
                "application/apply-patch+yaml",
                Some(object),
            )
        };
        match &request.before {
            None => server.post(&self.path, &object),
            Some(before) if request.apply => {
                apply("first", &complete(before)).accepted();
                apply("second", &object)
            }
            Some(before) => {
                object["metadata"] = server.post(&self.path, &complete(before)).accepted()["metadata"].take();
                server.put(&path, &object)
            }
        }
    }
}
