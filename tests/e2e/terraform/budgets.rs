//! One-of and integer-or-percent, on a custom and on a built-in kind.

use serde_json::json;

use super::{examples_in, redis, resource};

const CUSTOM: &str = "example_disruption_budget_v1";
const BUILTIN: &str = "example_pod_disruption_budget_v1";

#[test]
fn what_the_api_forbids_fails_at_validate() {
    let (workspace, _) = examples_in("tf-validate");
    let exactly_one = "spec must have exactly one of min_available and max_unavailable.";
    let percent = r#"must be a whole number from 0, or a percentage from "0%" to "100%", but is"#;
    for (resource_type, spec, complaint) in [
        (CUSTOM, "min_available = 1, max_unavailable = 1", exactly_one),
        (CUSTOM, "", exactly_one),
        (CUSTOM, r#"min_available = "150%""#, percent),
        (CUSTOM, "max_unavailable = -1", percent),
        (BUILTIN, "min_available = 1, max_unavailable = 1", "spec must have at most one of"),
    ] {
        workspace.configure(&resource(resource_type, "tf-validate", &format!("spec = {{ {spec} }}")));
        workspace.run("validate").exits(1).says(complaint);
    }
    workspace.configure(&resource(BUILTIN, "tf-validate", "spec = {}")).run("validate").succeeds();

    workspace.configure(&redis("tf-validate", r#"spec = { replicas = 0, version = "v6", size = "lots" }"#));
    (workspace.run("validate").exits(1))
        .says("spec.replicas must be at least 1, but is 0.")
        .says(r#"spec.version must be one of "v8", "v7", but is "v6"."#)
        .says("spec.size must be a quantity");

    let twice =
        r#"[for skew in [1, 2] : { max_skew = skew, topology_key = "a", when_unsatisfiable = "DoNotSchedule" }]"#;
    let spec = format!("spec = {{ topology_spread_constraints = {twice} }}");
    workspace.configure(&resource("example_topology_v1beta1", "tf-validate", &spec));
    workspace.run("validate").exits(1).says("repeats the topology_key and when_unsatisfiable of item 0");
}

#[test]
fn limits_and_selectors_reach_the_server_as_written() {
    let (workspace, server) = examples_in("tf-budgets");
    let exists = json!({"matchExpressions": [{"key": "app", "operator": "Exists"}]});
    for (resource_type, path, action) in [
        (CUSTOM, "/apis/policy.example.com/v1/namespaces/tf-budgets/disruptionbudgets/it", "replace"),
        (BUILTIN, "/apis/policy/v1/namespaces/tf-budgets/poddisruptionbudgets/it", "update"),
    ] {
        let mut uids = Vec::new();
        for (spec, stored) in [
            ("min_available = 0", json!({"minAvailable": 0})),
            ("max_unavailable = 1, selector = {}", json!({"maxUnavailable": 1, "selector": {}})),
            (
                r#"min_available = "50%", selector = { match_expressions = [{ key = "app", operator = "Exists" }] }"#,
                json!({"minAvailable": "50%", "selector": exists}),
            ),
        ] {
            workspace.configure(&resource(resource_type, "tf-budgets", &format!("spec = {{ {spec} }}")));
            workspace.plans(&[if uids.is_empty() { "create" } else { action }]).apply();
            let mut object = server.get(path).accepted();
            assert_eq!(object["spec"], stored);
            uids.push(object["metadata"]["uid"].take());
        }
        uids.dedup();
        assert_eq!(uids.len(), if action == "update" { 1 } else { 3 });
        workspace.destroy().succeeds();
    }
}

#[test]
fn a_one_of_is_judged_once_its_members_are_known() {
    let (workspace, server) = examples_in("tf-unknown");
    let config = |second: &str| {
        let spec = "spec = { min_available = terraform_data.limits.output[0], \
            max_unavailable = terraform_data.limits.output[1] }";
        resource(CUSTOM, "tf-unknown", spec) + &format!("resource terraform_data limits {{ input = [2, {second}] }}")
    };
    workspace.configure(&config("1")).plans(&["create", "create"]).try_apply().exits(1).says("exactly one of");

    workspace.configure(&config("tonumber(null)")).apply();
    let stored = server.get("/apis/policy.example.com/v1/namespaces/tf-unknown/disruptionbudgets/it").accepted();
    assert_eq!(stored["spec"], json!({"minAvailable": 2}));
}
