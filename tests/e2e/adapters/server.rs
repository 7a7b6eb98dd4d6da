//! What worked under kube's CRD, and serde decodes, works under ours.

use crdsmith_tests::Server;
use k8s_openapi::api::core::v1::{EmptyDirVolumeSource, TCPSocketAction};
use k8s_openapi::api::policy::v1::PodDisruptionBudgetSpec;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::shapes::{Installed, Snippets};

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Thing", namespaced)]
struct Spec {
    own: Option<Quantity>,
    scratch: Option<EmptyDirVolumeSource>,
    budget: Option<PodDisruptionBudgetSpec>,
    probe: Option<TCPSocketAction>,
}

const FIELDS: &str = "own: Option<Quantity>, scratch: Option<core::v1::EmptyDirVolumeSource>, \
                      budget: Option<policy::v1::PodDisruptionBudgetSpec>, probe: Option<core::v1::TCPSocketAction>";

/// Returns what a create, an update, a merge patch and an apply of `spec` store; `None` where it is refused.
fn stored_by_each_verb(api: &Installed, spec: &Value) -> [Option<Value>; 4] {
    let mut existing = api.create(&json!({}));
    let path = format!("{}/{}?dryRun=All&fieldManager=test", api.path, existing["metadata"]["name"].as_str().unwrap());
    let mut applied = api.object(spec);
    applied["metadata"] = json!({"name": existing["metadata"]["name"]});
    existing["spec"] = spec.clone();
    let server = Server::shared();
    let answers = [
        api.try_create(spec),
        server.put(&path, &existing),
        server.merge_patch(&path, &json!({"spec": spec})),
        server.request("PATCH", &path, "application/apply-patch+yaml", Some(&applied)),
    ];
    answers.map(|answer| answer.is_success().then(|| answer.body["spec"].clone()))
}

#[test]
fn a_null_for_an_optional_int_or_string_does_what_it_does_under_kube() {
    let theirs = Installed::new(&serde_json::to_value(Thing::crd()).unwrap(), "nulls-of-kube");
    let ours = Snippets::new().crd(&Snippets::kind(FIELDS, "use k8s_openapi::api::{core, policy};"));
    let ours = Installed::new(&ours, "nulls-of-ours");
    for (spec, is_read) in [
        (json!({"own": null}), true),
        (json!({"scratch": {"sizeLimit": null}}), true),
        (json!({"budget": {"minAvailable": null, "maxUnavailable": 1}}), true),
        (json!({"probe": {"port": null}}), false),
    ] {
        let stored = stored_by_each_verb(&ours, &spec);
        assert_eq!(stored, stored_by_each_verb(&theirs, &spec), "{spec}");
        assert_eq!(stored.each_ref().map(Option::is_some), [is_read; 4], "{spec}");
        for stored in stored.into_iter().flatten() {
            Spec::deserialize(stored).unwrap();
        }
    }
}
