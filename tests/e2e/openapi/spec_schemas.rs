//! `[[spec-schemas]]`.

use crdsmith_tests::{Project, Run, tool, yaml};
use indoc::indoc;

use super::{run, stored, validate};

const SETTINGS: &str = indoc! {r#"
    [[spec-schemas]]
    file = "values.schema.json"
    group = "apps.acme.io"
    version = "v1"
    kind = "Proxy"
"#};

const SCHEMA: &str = indoc! {"
    $schema: https://json-schema.org/draft/2020-12/schema
    type: object
    additionalProperties: false
    $defs:
      port: {type: integer, exclusiveMinimum: 0, default: 80}
    properties:
      port: {$ref: '#/$defs/port'}
      backup: {anyOf: [{$ref: '#/$defs/port'}, {type: 'null'}], default: 81}
      paused: {type: boolean, default: false}
      mode: {const: fast}
      note: {type: [string, 'null']}
      size: {type: [integer, string]}
      hosts: {type: array, uniqueItems: true, items: {type: string}}
      extra: {type: object}
      anything: true
"};

fn project() -> Project {
    let project = Project::empty();
    project.write("crdsmith.toml", SETTINGS).write("values.schema.json", format!("{:#}", yaml(SCHEMA)));
    project
}

fn proxy(spec: &str) -> String {
    format!("{{apiVersion: apps.acme.io/v1, kind: Proxy, metadata: {{name: a}}, spec: {spec}}}")
}

#[test]
fn json_schemas_keywords_keep_their_meaning() {
    let project = project();
    let given = "mode: fast, note: null, size: 1Gi, hosts: [a, b], extra: {a: 1}, anything: [1], backup: null";
    assert_eq!(
        stored(&project, &proxy(&format!("{{{given}}}")))["spec"],
        yaml(&format!("{{{given}, port: 80, paused: false}}"))
    );
    for (spec, message) in [
        ("{port: 0}", "should be greater than 0"),
        ("{backup: a}", "must be of type integer"),
        ("{mode: slow}", "supported values: \"fast\""),
        ("{size: true}", "must be of type integer,string"),
        ("{hosts: [a, a]}", "Duplicate value"),
        ("{prot: 1}", "did you mean `port`?"),
    ] {
        validate(&project, &proxy(spec)).exits(1).says(message).never_says("warning");
    }
}

#[test]
fn a_keyword_that_is_not_modelled_is_named() {
    let project = project();
    project.edit("values.schema.json", "\"const\"", "\"pattern\": \"(?!a)\", \"if\": {}, \"const\"");
    let finished = validate(&project, &proxy("{mode: fast}")).succeeds().says("does not model `if`");
    finished.says("Go's RE2 refuses this pattern").says("values.schema.json:");
}

#[test]
fn the_kind_has_docs_a_provider_and_a_past_and_no_crd() {
    let project = project();
    run(&project, "generate").succeeds().never_says("warning");
    assert!(!project.path("generated/crds").exists());
    assert!(project.read("generated/terraform/internal/provider/provider.go").contains("\"proxies\""));

    let git = |arguments: &str| tool("git").current_dir(project.root()).args(arguments.split(' ')).run().succeeds();
    for arguments in
        ["init --quiet", "add .", "-c user.name=test -c user.email=test@example.com commit --quiet -m first"]
    {
        git(arguments);
    }
    project.edit("values.schema.json", "\"paused\"", "\"stopped\"");
    run(&project, "diff --against HEAD").exits(1).says("`spec.paused` was removed");
    run(&project, "check").exits(1);
}

#[test]
fn a_wrong_entry_is_an_error_at_its_line() {
    for (old, new, message) in [
        ("values.schema.json", "absent.json", "cannot read"),
        ("values.schema.json", "empty.json", "this is no JSON Schema"),
        ("apps.acme.io", "../acme", "error[invalid-name]"),
    ] {
        let project = project();
        project.write("empty.json", "").edit("crdsmith.toml", old, new);
        run(&project, "generate").exits(2).says(message).says("crdsmith.toml:2");
    }
}
