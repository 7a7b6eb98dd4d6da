//! The provider's own configuration.

use crdsmith_tests::Run;
use crdsmith_tests::terraform::unwrapped;
use indoc::formatdoc;

use super::{examples_in, redis, redis_path};

#[test]
fn each_way_of_naming_the_cluster_works() {
    let (workspace, server) = examples_in("tf-connect");
    let (url, token, certificate) = (&server.url, &server.token, server.certificate());
    let trusted = format!("host = {url:?}\ncluster_ca_certificate = file({certificate:?})\n");
    workspace.connect(&format!("{trusted}token = {token:?}")).configure(&redis("tf-connect", "spec = {}")).apply();
    server.get(&redis_path("tf-connect")).accepted();

    let exec = formatdoc! {r#"
        exec {{
          api_version = "client.authentication.k8s.io/v1"
          command     = "echo"
          args = [jsonencode({{
            apiVersion = "client.authentication.k8s.io/v1", kind = "ExecCredential", status = {{ token = "{token}" }}
          }})]
        }}
    "#};
    workspace.connect(&(trusted + &exec)).plans_nothing();
    workspace
        .connect(&format!("config_paths = [{:?}]\nconfig_context = \"test\"", server.kubeconfig()))
        .plans_nothing();

    let plan = || workspace.connect("").command("plan -detailed-exitcode");
    plan().env("KUBE_CONFIG_PATH", server.kubeconfig()).run().succeeds();
    plan().envs([("KUBE_HOST", url.as_str()), ("KUBE_TOKEN", token), ("KUBE_INSECURE", "true")]).run().succeeds();
}

#[test]
fn a_wrong_setting_is_named_and_loses_nothing() {
    let (workspace, server) = examples_in("tf-wrong");
    workspace.configure(&redis("tf-wrong", "spec = {}")).apply();
    let (url, kubeconfig) = (&server.url, server.kubeconfig());
    for (settings, complaint) in [
        (format!("host = {url:?}\ninsecure = true\ntoken = \"wrong\""), "did not accept the provider's credentials"),
        (format!("host = {url:?}\ntoken = \"wrong\""), "certificate"),
        (format!("config_path = {kubeconfig:?}\nconfig_context = \"other\""), "other"),
        (format!("config_path = {kubeconfig:?}\nin_cluster = true"), "in_cluster excludes"),
        ("config_path = \"missing\"".to_owned(), "cannot read the kubeconfig"),
        ("in_cluster = true".to_owned(), "KUBERNETES_SERVICE_HOST"),
    ] {
        workspace.connect(&settings).try_apply().exits(1).says(complaint);
        assert_eq!(workspace.state("it")["id"], "tf-wrong/it");
    }
}

#[test]
fn ambient_credentials_are_never_used() {
    let (workspace, server) = examples_in("tf-ambient");
    workspace.project.write(".kube/config", std::fs::read(server.kubeconfig()).unwrap());
    workspace.connect("").configure(&redis("tf-ambient", "spec = {}")).plans(&["create"]);

    let mut apply = workspace.command("apply -auto-approve");
    apply.env("KUBECONFIG", server.kubeconfig()).env("HOME", workspace.project.root());
    unwrapped(apply.run()).exits(1).says("configured for no cluster");
    assert_eq!(server.get(&redis_path("tf-ambient")).status, 404);
}

#[test]
fn the_cluster_may_be_unknown_until_apply() {
    let (workspace, server) = examples_in("tf-late");
    let config = |round: u8| {
        let cluster = formatdoc! {r#"
            resource "terraform_data" "cluster" {{
              input = {{ kubeconfig = {:?}, round = {round} }}
            }}
        "#, server.kubeconfig()};
        cluster + &redis("tf-late", &format!("spec = {{ replicas = {round} }}"))
    };
    workspace.connect("config_path = terraform_data.cluster.output.kubeconfig");
    for (round, action) in [(1, "create"), (2, "update")] {
        workspace.configure(&config(round)).plans(&[action, action]).apply();
        assert_eq!(server.get(&redis_path("tf-late")).accepted()["spec"]["replicas"], round);
    }
}
