//! Models for a provider that someone else writes.

use crdsmith_tests::terraform::{Provider, Workspace, go};
use crdsmith_tests::{Project, Run, Server, tool};
use serde_json::json;

use super::{affinity, in_terraform};
use crate::crdsmith;

/// The hand-written provider has the dependencies of a generated one.
fn with_go_module(project: Project) -> Project {
    project.copy("templates/go/go.mod", "go.mod").copy("templates/go/go.sum", "go.sum");
    project
}

#[test]
fn a_hand_written_provider_gains_affinity() {
    let project = with_go_module(Project::fixture("terraform/handwritten"));
    let go_mod = project.read("go.mod");
    crdsmith(project.root()).arg("generate").run().succeeds();
    assert_eq!(project.read("go.mod"), go_mod);
    assert!(
        project
            .files("internal/models")
            .keys()
            .all(|path| path.starts_with("tfconv/") || path.starts_with("k8stypes/"))
    );
    assert_eq!(tool("gofmt").arg("-l").arg(project.root()).run().succeeds().stdout, "");
    go(project.root()).args(["list", "-deps", "-test", "./internal/..."]).run().succeeds().never_says("k8s.io");

    let (own, sentinel) = (json!(affinity::full("redis")), json!(affinity::full("sentinel")));
    project.write("affinity.json", own.to_string());
    go(project.root()).args(["vet", "./..."]).run().succeeds();
    go(project.root()).args(["test", "-v", "./..."]).run().succeeds().says("PASS: TestAffinityFromRustSurvives");

    let server = Server::shared().install_examples();
    let workspace = Workspace::new(&Provider::build("handwritten", project.root(), "handwritten"), server);
    let path = "/apis/apps.example.com/v1alpha1/namespaces/default/redises/tf-handwritten";
    let redis = |body: &str| format!("resource handwritten_redis it {{\nname = \"tf-handwritten\"\n{body}\n}}");
    let both = format!("redis_affinity = {}\nsentinel_affinity = {}", in_terraform(&own), in_terraform(&sentinel));
    workspace.configure(&redis(&both)).apply();
    assert_eq!(server.get(path).accepted()["spec"]["affinity"], json!({"redis": own, "sentinel": sentinel}));

    server.merge_patch(path, &json!({"spec": {"affinity": {"sentinel": {"podAffinity": null}}}})).accepted();
    workspace.plans(&["update"]).configure(&redis("sentinel_affinity = {}")).apply();
    assert_eq!(server.get(path).accepted()["spec"]["affinity"], json!({"sentinel": {}}));

    let wide = both.replace(r#""weight":10"#, r#""weight":10000000000"#);
    workspace.configure(&redis(&wide)).run("validate").exits(1).says("weight must be at most");
}

#[test]
fn crd_files_give_models_by_name_and_by_path() {
    let project = with_go_module(Project::empty());
    let config = indoc::indoc! {r#"
        crd-files = ["crds"]
        outputs = ["terraform"]

        [terraform]
        dir = "models"
        models-only = true
        import-path = "example.com/provider/models"
        types = ["Toleration", "Redis.spec.affinity"]
    "#};
    project.copy("generated/crds", "crds").write("crdsmith.toml", config);
    crdsmith(project.root()).arg("generate").run().succeeds();
    let tested = go(project.root()).args(["test", "-v", "./..."]).run().succeeds();
    tested.says("PASS: TestToleration").says("PASS: TestPodAffinityTerm").never_says("TestCondition");
    assert!(
        project
            .read("models/apis/shared/types.go")
            .contains(r#"Wire: "sentinel", Type: tfconv.Nested(k8stypes.Affinity"#)
    );
}
