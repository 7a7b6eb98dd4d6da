//! What a real server publishes.

use crdsmith_tests::terraform::{Provider, Workspace};
use crdsmith_tests::{Project, Run, Server, repository};
use serde_json::{Value, json};

use super::{run, stored, validate};
use crate::crdsmith;

/// A project that has the server's documents at these paths below `/openapi/v3`.
fn saved(server: &Server, paths: &[&str]) -> Project {
    let project = Project::empty();
    for path in paths {
        let url = format!("/openapi/v3/{path}");
        server.wait_until("the group is published", || server.get(&url).is_success());
        project.write(&format!("api/{path}.json"), server.get(&url).accepted().to_string());
    }
    project.write("crdsmith.toml", "crd-files = [\"api\"]\n");
    project
}

#[test]
fn the_kinds_of_crds_are_as_their_crds_have_them() {
    let server = Server::shared().install_examples();
    let project = Project::empty();
    project.copy("generated/crds", "crds");
    let crds = project.files("crds").into_values().map(|text| crdsmith_tests::yaml(&String::from_utf8(text).unwrap()));
    for crd in crds {
        let (group, kind) = (crd["spec"]["group"].as_str().unwrap(), crd["spec"]["names"]["kind"].as_str().unwrap());
        for version in crd["spec"]["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
            let path = format!("apis/{group}/{}", version["name"].as_str().unwrap());
            let document = || server.get(&format!("/openapi/v3/{path}")).body.to_string();
            server.wait_until("the kind is published", || document().contains(&format!(".{kind}\"")));
            project.write(&format!("api/{path}.json"), document());
        }
    }
    let report: Value = serde_json::from_str(&run(&project, "diff api --against crds --format json").stdout).unwrap();
    // A document has no short names, categories or field selectors.
    let is_unpublished =
        |change: &&Value| ["alias-removed", "selectable-field-removed"].contains(&change["rule"].as_str().unwrap());
    let changes = Vec::from_iter(report["changes"].as_array().unwrap().iter().filter(|change| !is_unpublished(change)));
    assert_eq!(changes, [&Value::Null; 0]);
}

#[test]
fn built_in_kinds_take_what_the_server_takes_and_get_no_zero_values() {
    let groups = ["apps/v1", "batch/v1", "rbac.authorization.k8s.io/v1", "apiextensions.k8s.io/v1"]
        .map(|it| format!("apis/{it}"));
    let project = saved(Server::shared(), &["api/v1", &groups[0], &groups[1], &groups[2], &groups[3]]);
    // The schemas call these three required, or lack the line break.
    let app = std::fs::read_to_string(repository().join("tests/fixtures/builtin/app.yaml")).unwrap();
    let app = app.replace("{name: Accept}", "{name: Accept, value: a}").replace("aGVs\\n", "aGVs");
    let app = app.replace("roleRef: {", "roleRef: {apiGroup: rbac.authorization.k8s.io, ");
    validate(&project, &app).succeeds().says("10 objects valid").never_says("warning");
    validate(&project, &app.replace("64Mi", "64MB")).exits(1).says("requests.memory in body should match");
    validate(&project, &app.replace("IfNotPresent", "Rarely")).exits(1).says("Unsupported value");

    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, ports: [{containerPort: 1}]}]}}";
    let expected = json!({"containers": [{"name": "a", "ports": [{"containerPort": 1, "protocol": "TCP"}]}]});
    assert_eq!(stored(&project, pod)["spec"], expected);
    validate(&project, &pod.replace("containerPort: 1", "name: a")).exits(1).says("containerPort: Required value");
    run(&project, "generate --only docs").succeeds().says("Generated v1 Pod").never_says("warning");
}

#[test]
fn a_provider_manages_a_kind_of_the_core_group() {
    let server = Server::shared();
    let project = saved(server, &["api/v1"]);
    project.append("crdsmith.toml", "kinds = [\"ConfigMap\", \"Service\"]\n[terraform]\nprovider = \"core\"\n");
    crdsmith(project.root()).arg("generate").run().succeeds();
    let workspace = Workspace::new(&Provider::build("core", &project.path("generated/terraform"), "core"), server);
    server.create_namespace("openapi");
    workspace.configure(
        r#"resource "core_config_map_v1" "it" {
             metadata = { name = "it", namespace = "openapi" }
             data     = { colour = "red" }
           }
           resource "core_service_v1" "it" {
             metadata = { name = "it", namespace = "openapi" }
             spec     = { ports = [{ port = 80, target_port = "http" }] }
           }"#,
    );
    workspace.apply();
    assert_eq!(server.get("/api/v1/namespaces/openapi/configmaps/it").accepted()["data"], json!({"colour": "red"}));
    let service = server.get("/api/v1/namespaces/openapi/services/it").accepted();
    assert_eq!(service["spec"]["ports"], json!([{"port": 80, "protocol": "TCP", "targetPort": "http"}]));
}
