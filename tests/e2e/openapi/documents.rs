//! The document of an aggregated server.

use crdsmith_tests::Project;
use serde_json::json;

use super::{run, stored, validate};

fn project() -> Project {
    let project = Project::empty();
    project
        .copy("tests/fixtures/openapi/caches.yaml", "api.yaml")
        .write("crdsmith.toml", "crd-files = [\"api.yaml\"]\n");
    project
}

fn cache(fields: &str) -> String {
    format!("{{apiVersion: apps.acme.io/v1, kind: Cache, metadata: {{name: a}}, {fields}}}")
}

#[test]
fn declared_defaults_are_filled_in_and_zero_values_are_not() {
    let object = stored(&project(), &cache("spec: {other: 1}, status: {causes: [{causes: [{any: 1}]}]}"));
    assert_eq!(object["spec"], json!({"external": false, "replicas": 2, "other": 1}));
    assert_eq!(object["status"], json!({"causes": [{"causes": [{"any": 1}]}]}));
    assert_eq!(object["metadata"]["namespace"], "default");
    assert_eq!(stored(&project(), &cache("spec: {}")).get("status"), None);
}

#[test]
fn objects_are_checked_against_schemas_and_verbs() {
    let project = project();
    validate(&project, &cache("spec: {replicas: 0}")).exits(1).says("greater than or equal to 1").says("api.yaml:30");
    validate(&project, &cache("spec: {backup: {}}")).exits(1).says("spec.backup.bucket: Required value");
    validate(&project, &cache("status: {verison: a}")).exits(1).says("did you mean `version`?");
    validate(&project, &cache("used: 1").replace("Cache", "Quota")).exits(1).says("it has no verb `create`");
}

#[test]
fn docs_and_a_provider_are_written_and_no_crd() {
    let project = project();
    project.append("crdsmith.toml", "[crds.labels]\nteam = \"a\"\n");
    run(&project, "generate").succeeds().says("`Quota` gets no Terraform resource").never_says("warning");
    let files = project.files("generated");
    assert!(!files.values().any(|text| String::from_utf8_lossy(text).contains("kind: CustomResourceDefinition")));
    let page = |kind: &str| {
        String::from_utf8_lossy(
            files.iter().find(|(path, _)| path.starts_with("docs/") && path.contains(kind)).unwrap().1,
        )
    };
    assert!(page("cache").contains("**Verbs:** `create`, `delete`, `get`, `list`, `patch`, `update`\n"));
    assert!(page("cache").contains("**Subresources:** `scale`") && page("cache").contains("namespaced"));
    assert!(page("quota").contains("cluster") && !page("quota").contains("Default"));
    assert!(
        files.keys().any(|path| path.contains("resources/cache_v1"))
            && !files.keys().any(|path| path.contains("quota_v1"))
    );
    run(&project, "check").succeeds();
    run(&project, "lint").succeeds().says("Left out 2 kinds without a CRD");
    run(&project, "import api.yaml --out imported").exits(2).says("`import` takes only CRDs");
}

#[test]
fn diff_compares_fields_verbs_and_subresources() {
    let project = project();
    project.write("old.yaml", project.read("api.yaml"));
    run(&project, "diff --against old.yaml").succeeds().never_says("warning");
    project.edit("api.yaml", "    put: *cache\n", "").edit("api.yaml", "/scale:", "/other:");
    project.edit("api.yaml", "minimum: 1", "minimum: 2");
    let finished = run(&project, "diff api.yaml --against old.yaml").exits(1).says("the verb `update` was removed");
    finished.says("the `scale` subresource was removed").says("error[bound-tightened]");
}

#[test]
fn the_versions_of_several_documents_are_one_kind_that_the_server_converts() {
    let project = project();
    let second = project.read("api.yaml").replace("/v1/", "/v2/").replace("version: v1", "version: v2");
    project.write("api/v2.yaml", second.replace("external", "public")).write("api/v1.yaml", project.read("api.yaml"));
    project.write("api/version.json", r#"{"openapi": "3.0.0", "paths": {"/version/": {}}}"#);
    project.write("crdsmith.toml", "crd-files = [\"api\"]\n");
    run(&project, "generate --only docs").succeeds().says("apps.acme.io/v2 Cache").never_says("warning");
    run(&project, "diff --against api.yaml").succeeds().never_says("warning");
    run(&project, "lint api/v1.yaml api/version.json api.yaml").succeeds();
    project.write("api/copy.yaml", second);
    run(&project, "lint").exits(2).says("`Cache` of `apps.acme.io/v2` has two different schemas");
}

#[test]
fn a_document_that_is_not_the_wanted_one_says_which_is() {
    let project = Project::empty();
    for (text, advice) in [
        (r#"{"swagger": "2.0"}"#, "this is OpenAPI v2"),
        (r#"{"paths": {"api/v1": {"serverRelativeURL": "/openapi/v3/api/v1"}}}"#, "this is the index"),
        (r#"{"openapi": "3.1.0", "paths": {"/pets": {}}}"#, "no operation"),
        (r#"{"type": "object", "properties": {}}"#, "`[[spec-schemas]]`"),
    ] {
        run(project.write("api.json", text), "lint api.json").exits(2).says(advice);
    }
}

#[test]
fn references_that_lead_nowhere_or_multiply_are_refused() {
    let project = project();
    let intact = project.read("api.yaml");
    project.edit("api.yaml", "com.acme.apis.apps.v1.Status:", "renamed:");
    run(&project, "lint").exits(2).says("refers to nothing in this file");

    let level = |number: usize| {
        let next = format!("{{$ref: '#/components/schemas/t{}'}}", number + 1);
        format!(
            "    t{number}: {{type: object, description: {}, properties: {{a: {next}, b: {next}}}}}\n",
            "a".repeat(20_000)
        )
    };
    let doubling = format!("{intact}{}    t40: {{}}\n", String::from_iter((0..40).map(level)));
    project.write("api.yaml", doubling.replace("{type: integer, default: 0}", "{$ref: '#/components/schemas/t0'}"));
    run(&project, "lint").exits(2).says("error[schema-too-large]");
}
