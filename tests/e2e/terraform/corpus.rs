//! A provider from real CRDs.

use crdsmith_tests::terraform::{Workspace, go};
use crdsmith_tests::{Project, Run, Server, corpus, tool};

use super::generate_provider;

#[test]
#[ignore = "make conformance"]
fn the_provider_builds_and_every_kind_lives_its_life() {
    let project = Project::empty();
    let config = format!("crd-files = [{:?}]\n[terraform]\nprovider = \"real\"\n", corpus().join("crds"));
    project.write("crdsmith.toml", config);
    let provider = generate_provider(&project, "real", "corpus");
    let source = project.path("generated/terraform");
    go(&source).args(["vet", "./..."]).run().succeeds();
    tool("tofu").args(["fmt", "-check", "-recursive", "-diff"]).current_dir(source.join("examples")).run().succeeds();

    // The generated acceptance tests apply each example to a server of their own, and demand empty plans.
    let tested =
        go(&source).args(["test", "-v", "-timeout=30m", "./internal/provider"]).env("TF_ACC", "1").run().succeeds();
    let kinds = std::fs::read_dir(corpus().join("crds")).unwrap().count();
    assert!(tested.stdout.matches("--- PASS: TestAcc/").count() >= kinds, "{}", tested.stdout);

    // And the built binary, with more than the least that an EtcdCluster needs.
    let server = Server::start();
    let crd = std::fs::read_to_string(corpus().join("crds/etcd-operator.cozystack.io_etcdclusters.yaml")).unwrap();
    server.install(&crdsmith_tests::yaml(&crd));
    let spec = r#"spec = {
        version     = "3.6.4"
        storage     = { size = "2048Mi" }
        resources   = { requests = { cpu = "100m" } }
        affinity    = { pod_anti_affinity = { required_during_scheduling_ignored_during_execution = [{ topology_key = "a" }] } }
    }"#;
    Workspace::new(&provider, &server)
        .configure(&super::resource("real_etcd_cluster_v1alpha2", "default", spec))
        .apply();
    let stored = server.get("/apis/etcd-operator.cozystack.io/v1alpha2/namespaces/default/etcdclusters/it").accepted();
    assert_eq!(stored["spec"]["resources"]["requests"]["cpu"], "100m");
}
