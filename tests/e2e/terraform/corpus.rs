//! A provider from real CRDs.

use crdsmith_tests::{Project, corpus};

use super::{apply_all_examples, resource};

#[test]
#[ignore = "make conformance"]
fn real_kinds_apply_with_an_empty_second_plan() {
    let project = Project::empty();
    let config = format!("crd-files = [{:?}]\n[terraform]\nprovider = \"real\"\n", corpus().join("crds"));
    project.write("crdsmith.toml", config);
    let (workspace, server) = apply_all_examples(&project, "real");
    let managed = workspace.run("state list").succeeds().stdout.lines().count();
    let examples = project.files("generated/terraform/docs/resources").len();
    assert_eq!(managed, examples, "not every kind has a valid example");

    let spec = r#"spec = {
        version   = "3.6.4"
        storage   = { size = "2048Mi" }
        resources = { requests = { cpu = "100m" } }
        affinity = {
            pod_anti_affinity = { required_during_scheduling_ignored_during_execution = [{ topology_key = "zone" }] }
        }
    }"#;
    workspace.configure(&resource("real_etcd_cluster_v1alpha2", "default", spec)).apply();
    let stored = server.get("/apis/etcd-operator.cozystack.io/v1alpha2/namespaces/default/etcdclusters/it").accepted();
    assert_eq!(stored["spec"]["resources"]["requests"]["cpu"], "100m");
}
