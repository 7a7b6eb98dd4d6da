//! The examples' gated variant, under the committed CRD of each feature set.

use crdsmith_tests::{Server, repository, yaml};
use serde_json::json;

#[test]
fn dual_replica_is_for_the_control_plane_in_tech_preview_only() {
    let server = Server::shared();
    for (dir, group, is_on) in [("crds", "default.sets.test", false), ("crds-TechPreview", "preview.sets.test", true)] {
        let file = repository().join("generated").join(dir).join("config.example.com_infrastructures.yaml");
        server.install(&yaml(&std::fs::read_to_string(file).unwrap().replace("config.example.com", group)));
        let all = format!("/apis/{group}/v1/infrastructures");
        let object =
            yaml(&format!("{{apiVersion: {group}/v1, kind: Infrastructure, metadata: {{name: a}}, spec: {{}}}}"));
        server.post(&all, &object).accepted();

        let set =
            |field: &str| server.merge_patch(&format!("{all}/a/status"), &json!({"status": {field: "DualReplica"}}));
        set("infrastructureTopology").refused("Unsupported value");
        assert_eq!(set("controlPlaneTopology").is_success(), is_on, "{dir}");
    }
}
