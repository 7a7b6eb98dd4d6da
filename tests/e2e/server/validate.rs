use crdsmith_schemas::Validator;
use crdsmith_tests::{Finished, Project, Run, repository};
use indoc::formatdoc;
use serde_json::{Value, json};

use super::widgets;
use crate::crdsmith;

/// A manifest whose fifth line is `body`.
fn widget(name: &str, body: &str) -> String {
    format!("apiVersion: server.test/v1\nkind: Widget\nmetadata:\n  name: {name}\n{body}\n")
}

fn validate(project: &Project, arguments: &[&str]) -> Finished {
    crdsmith(project.root()).args(["validate", "--api", "crds"]).args(arguments).run()
}

#[test]
fn findings_are_in_the_servers_words_at_the_manifests_line() {
    let project = widgets();
    project.write("a.yaml", widget("a", "spec:\n  replicas: 0\n  colour: gren").replace('\n', "\r\n"));
    validate(&project, &["a.yaml"])
        .exits(1)
        .says("spec.replicas: Invalid value: 0: spec.replicas in body should be greater than or equal to 1")
        .says("a.yaml:6:13")
        .says(r#"spec.colour: Unsupported value: "gren": supported values: "red", "green""#)
        .says("a.yaml:7:11");

    project.write("a.yaml", widget("a", "spec:\n  replica: 1"));
    let report: Value =
        serde_json::from_str(&validate(&project, &["a.yaml", "--format=json"]).exits(1).stdout).unwrap();
    let finding = &report["diagnostics"][0];
    assert_eq!(
        [&finding["message"], &finding["line"], &finding["column"]],
        [&json!(r#"unknown field "spec.replica""#), &json!(6), &json!(3)]
    );
}

#[test]
fn print_shows_the_stored_object() {
    let project = widgets();
    let input = widget("a", "spec: {colour: null, extra: {mode: 0644, on: yes}}\nstatus: {ready: 1}");
    let printed =
        crdsmith(project.root()).args(["validate", "-", "--api", "crds", "--print"]).run_with_input(&input).succeeds();
    let expected = json!({
        "apiVersion": "server.test/v1",
        "kind": "Widget",
        "metadata": {"name": "a", "namespace": "default"},
        "spec": {"replicas": 2, "extra": {"mode": 420, "true": true}},
    });
    assert_eq!(serde_json::from_str::<Value>(&printed.stdout).unwrap(), expected);
}

#[test]
fn folders_hold_other_kinds_which_are_counted() {
    let project = widgets();
    let typo = widget("c", "").replace("Widget", "Wigdet");
    project.write("deploy/a.yml", format!("{}---\n---\nkind: Pod\napiVersion: v1\n---\n{typo}", widget("a", "")));
    project.write("deploy/deep/b.json", crdsmith_tests::yaml(&widget("b", "")).to_string());
    project.write("deploy/notes.txt", "{{").write("deploy/.hidden/a.yaml", "{{");
    validate(&project, &["deploy"])
        .succeeds()
        .says("2 objects valid, 0 invalid; skipped 2 documents")
        .says("did you mean `Widget`?");

    project.write("deploy/a.yml", widget("a", "").replace("/v1", "/v2"));
    validate(&project, &["deploy"]).exits(1).says(r#"no matches for kind "Widget" in version "server.test/v2""#);

    project.write("deploy/deep/b.json", "").write("deploy/c.yaml", widget("c", "").replace("Widget", "widget"));
    validate(&project, &["deploy/c.yaml"]).exits(1).says("did you mean `Widget`?");
    validate(&project, &["deploy/deep"]).exits(2).says("holds no document");

    project.write("none.yaml", "apiVersion: v1\nkind: List\nitems: []\n");
    validate(&project, &["none.yaml"]).succeeds().says("0 objects valid").never_says("warning");

    project.write("deploy/broken.yaml", "a: [");
    validate(&project, &["deploy"]).exits(1).says("broken.yaml:1:").says("no matches for kind");
    validate(&project, &["deploy/broken.yaml"]).exits(2).says("broken.yaml:1:");
}

#[test]
fn markdown_fences_are_validated_where_they_stand() {
    let project = widgets();
    let nested = widget("b", "spec: {replicas: 0}").replace('\n', "\n   > ");
    let readme = formatdoc! {"
        ```yaml
        {good}```
        1. In a list:
           > ```yml
           > {nested}```

        ```yaml
        ...: [not, of: our: API
        ```
        ```yaml ignore
        {bad}```
    ", good = widget("a", ""), bad = widget("c", "spec: ...")};
    for text in [readme.clone(), readme.replace('\n', "\r\n")] {
        project.write("README.md", text);
        validate(&project, &["README.md"])
            .exits(1)
            .says("README.md:14:23")
            .says("1 object valid, 1 invalid; skipped 1");
    }
}

#[test]
fn old_makes_an_update() {
    let project = widgets();
    project.write("old.yaml", widget("b", "spec: {zone: b}") + "---\n" + &widget("a", "spec: {zone: a, replicas: 0}"));
    let update = |body: &str, more: &[&str]| {
        project.write("new.yaml", widget("a", body));
        validate(&project, &[&["new.yaml", "--old", "old.yaml"], more].concat())
    };
    update("spec: {zone: a, replicas: 0, colour: red}", &[]).succeeds();
    update("spec: {zone: a, replicas: -1}", &[]).exits(1).says("greater than or equal to 1");
    update("spec: {zone: b}", &[]).exits(1).says("the zone is fixed").says("new.yaml:5:14");
    update("spec: {zone: a}\nstatus: {ready: -1}", &[]).succeeds();
    update("spec: {zone: b}\nstatus: {ready: 1}", &["--subresource", "status"]).succeeds();
    update("status: {ready: -1}", &["--subresource", "status"]).exits(1).says("status.ready: Invalid value: -1");

    project.write("old.yaml", widget("b", "") + "---\n" + &widget("c", ""));
    update("", &[]).exits(2).says("`--old` holds none of these objects");
}

#[test]
fn there_is_no_verdict_under_a_crd_that_would_be_refused() {
    let project = widgets();
    project.write("a.yaml", widget("a", "")).edit("crds/widgets.yaml", "default: 2", "default: 0");
    validate(&project, &["a.yaml"]).exits(2).says("invalid-default");
}

#[test]
fn check_validates_the_configured_examples() {
    let project = widgets();
    project.write("crdsmith.toml", "crd-files = [\"crds\"]\noutputs = [\"crds\"]\nexamples = [\"a.yaml\"]\n");
    project.write("a.yaml", widget("a", ""));
    crdsmith(project.root()).arg("generate").run().succeeds();
    crdsmith(project.root()).arg("check").run().succeeds().says("1 object valid");
    project.write("a.yaml", widget("a", "spec: {replicas: 0}"));
    crdsmith(project.root()).arg("check").run().exits(1).says("a.yaml:5:18");
}

#[test]
fn the_library_takes_kube_rs_objects() -> Result<(), Box<dyn std::error::Error>> {
    use example_api::redis::{Redis, RedisSpec};

    let crds = std::fs::read_to_string(repository().join("generated/crds/apps.example.com_redises.yaml"))?;
    let server = Validator::from_yaml(&crds)?;
    let mut redis = Redis::new("cache", serde_json::from_value::<RedisSpec>(json!({}))?);
    let stored = server.create(&redis)?.object;

    redis.spec.storage_class = Some("fast".into());
    let refusal = server.update(&redis, &stored).unwrap_err();
    assert!(refusal.to_string().contains("immutable"));
    Ok(())
}

#[test]
fn the_library_refuses_what_is_no_object() {
    let server = Validator::from_yaml(&widgets().read("crds/widgets.yaml")).unwrap();
    let widget = |metadata| json!({"apiVersion": "server.test/v1", "kind": "Widget", "metadata": metadata});
    for object in [json!([]), json!({}), widget(json!(1)), widget(json!(null)), widget(json!({"name": ["a"]}))] {
        assert!(server.create(&object).is_err() && server.update(&object, &object).is_err(), "{object}");
    }
}
