use regex::Regex;
use serde_json::{Map, Value};

use super::fixture;
use crate::terraform::examples_in;

#[test]
fn its_state_plans_no_change() {
    let (workspace, server) = examples_in("released");
    let objects: Map<String, Value> = serde_json::from_str(&fixture("terraform/objects.json")).unwrap();
    let mut state = fixture("terraform/terraform.tfstate");
    for (path, mut object) in objects {
        let recorded_uid = object["metadata"]["uid"].take();
        let mut stored = server.post(path.rsplit_once('/').unwrap().0, &object).accepted();
        if let Some(status) = object.get("status") {
            stored["status"] = status.clone();
            server.put(&format!("{path}/status"), &stored).accepted();
        }
        // Only the server can choose a UID.
        state = state.replace(recorded_uid.as_str().unwrap(), stored["metadata"]["uid"].as_str().unwrap());
    }
    workspace.project.write("terraform.tfstate", &state);
    workspace.configure(&fixture("terraform/main.tf")).plans_nothing();

    // The plan is empty only because the provider can read the private state.
    let without_private_state = Regex::new(r#","private":"[^"]*""#).unwrap().replace_all(&state, "");
    workspace.project.write("terraform.tfstate", &*without_private_state);
    workspace.plans(&["read", "update", "update"]);
}
