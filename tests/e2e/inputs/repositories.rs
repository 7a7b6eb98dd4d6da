//! `validate` on a repository as it is.

use std::os::unix::fs::symlink;

use crdsmith_tests::{Project, Run, tool};
use serde_json::{Value, json};

use super::{crd_of, run};
use crate::crdsmith;

const MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n";
const WRONG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, dta: {}}\n";
const PATCH: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 2}}\n";

fn widget(size: &str) -> String {
    format!("{{apiVersion: acme.io/v1, kind: Widget, metadata: {{name: a}}, spec: {{größe: {size}}}}}\n")
}

fn repository() -> Project {
    let project = Project::empty();
    project.write("crds/widgets.json", crd_of("Widget.acme.io")).write("apps/widget.yaml", widget("1"));
    project.write("apps/map.yaml", MAP);
    project
}

fn report(project: &Project, arguments: &str, code: i32) -> Value {
    serde_json::from_str(&run(project, &format!("{arguments} --format json")).exits(code).stdout).unwrap()
}

#[test]
fn what_is_no_manifest_is_counted_by_reason() {
    let project = repository();
    project
        .write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
        .write("chart/values.yaml", "a: 1");
    project.write("chart/templates/quoted.yaml", MAP.replace("name: a", "name: '{{ .Release.Name }}'"));
    project.write("chart/templates/plain.yaml", MAP).write("loose/broken.yaml", "a:\n{{- if .Values.a }}\n  b: 1\n");
    let kustomization =
        "resources: [../apps, patch-notes.yaml]\npatches: [{path: scale.yaml}]\npatchesStrategicMerge: [../more.yaml]";
    project.write("prod/kustomization.yaml", kustomization).write("prod/patch-notes.yaml", MAP);
    project.write("prod/scale.yaml", PATCH).write("more.yaml", PATCH).write("prod/patches/unlisted.yaml", PATCH);
    let encrypted = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: 'ENC[AES256_GCM]'}, sops: {mac: x}}";
    project.write("secret.yaml", encrypted).write("binary.yaml", [0xff, 0x00, 0xc3]).write("notes.json", "{,");
    symlink("nowhere", project.path("gone.yaml")).unwrap();
    symlink(".", project.path("loop")).unwrap();
    tool("mkfifo").arg(project.path("pipe.yaml")).run().succeeds();

    let summary = "Skipped 2 Helm templates, 3 kustomize patches, 1 SOPS file, 1 special file, 3 unreadable files";
    let finished = run(&project, "validate . --builtin --strict").succeeds().says(summary).says("5 objects valid");
    finished.says("binary.yaml").says("gone.yaml leads nowhere").says("notes.json is skipped");
    let reasons = json!({"helm-template": 2, "kustomize-patch": 3, "sops": 1, "special": 1, "unreadable": 3});
    assert_eq!(report(&project, "validate . --builtin", 0)["skippedFiles"], reasons);
    run(&project, "validate prod/patches --builtin").succeeds().says("Skipped 1 kustomize patch");

    for (file, code) in [("loose/broken.yaml", 2), ("binary.yaml", 2), ("secret.yaml", 1), ("prod/scale.yaml", 1)] {
        run(&project, &format!("validate . {file} --builtin")).exits(code).says(file);
    }
}

#[test]
fn a_syntax_error_in_an_object_of_the_api_is_never_passed_over() {
    let project = repository();
    project.write("apps/typo.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: [\n");
    run(&project, "validate .").succeeds().says("warning[skipped-input]").says("Skipped 1 unreadable file");
    run(&project, "validate . --builtin").exits(1).says("error[yaml-syntax]").says("Skipped 1 unreadable file");
    project.write("apps/typo.yaml", widget("[1"));
    run(&project, "validate .").exits(1).says("error[yaml-syntax]").says("Skipped 1 unreadable file");
}

#[test]
fn gitignore_and_exclude_leave_files_out_unless_they_are_named() {
    for is_in_git in [false, true] {
        let project = repository();
        if is_in_git {
            tool("git").args(["init", "--quiet"]).arg(project.root()).run().succeeds();
        }
        project.write(".gitignore", "/vendor\n*.local.yaml\n").write("apps/.gitignore", "draft*\n!draft-2.yaml\n");
        for path in ["vendor/a.yaml", "apps/a.local.yaml", "apps/draft-1.yaml", "tests/bad/a.yaml", "b.wrong.yml"] {
            project.write(path, WRONG_MAP);
        }
        project.write("apps/draft-2.yaml", MAP);
        assert_eq!(report(&project, "validate . --builtin", 1)["invalid"], 2);
        for patterns in
            ["tests --exclude *.wrong.yml", "./tests/ --exclude **/b.*", "tests/bad/** --exclude /b.wrong.yml"]
        {
            assert_eq!(report(&project, &format!("validate . --builtin --exclude {patterns}"), 0)["valid"], 4);
        }
        run(&project, "validate vendor/a.yaml --builtin --exclude vendor").exits(1);
        run(&project, "validate vendor --builtin").exits(1);
        run(&project, "validate apps --builtin").exits((!is_in_git).into());
    }
    run(&repository(), "validate . --exclude a{").exits(2).says("`--exclude` has no valid pattern");
}

#[test]
fn the_crds_of_the_input_are_its_api_in_any_order() {
    let project = Project::empty();
    let validate = |documents: &[&str], flags: &[&str]| {
        crdsmith(project.root()).args(["validate", "-"]).args(flags).run_with_input(&documents.join("\n---\n"))
    };
    let crd = crd_of("Widget.acme.io");
    validate(&[&widget("1"), MAP, &crd], &["--builtin"]).succeeds().says("3 objects valid");
    validate(&[&widget("big"), MAP, &crd], &[]).exits(1).says("must be of type integer").says("skipped 1 document");
    validate(&[&crd.replace("integer", "array"), &widget("1")], &[]).exits(1).says("error[missing-items]");
    validate(&[&crd, &crd, &widget("1")], &[]).succeeds().never_says("warning");
    validate(&[&crd, &crd.replace("integer", "string"), &widget("1")], &[]).succeeds().says("two CRDs for `Widget`");
    validate(&[&widget("1")], &[]).exits(2).says("there is no API to validate against");
}

#[test]
fn an_api_that_is_named_takes_the_inputs_crds_only_when_asked() {
    let project = repository();
    project.write("api/gadgets.json", crd_of("Gadget.other.io")).write("apps/widget.yaml", widget("big"));
    run(&project, "validate apps crds --api api").succeeds().says("skipped 3 documents");
    run(&project, "validate apps crds --api api --builtin").exits(1).says("must be of type integer");
}

#[test]
fn strict_fails_on_a_kind_that_no_api_has() {
    let project = repository();
    run(&project, "validate . --strict").exits(1).says("no API has the kind `ConfigMap` in `v1`").says("`--builtin`");
    project.write("apps/other.yaml", widget("1").replace("acme.io", "acme.oi"));
    run(&project, "validate . --builtin").succeeds().says("warning[unknown-kind]");
    let finished = run(&project, "validate . --builtin --strict").exits(1).says("3 objects valid, 1 invalid");
    finished.says("error[unknown-kind]").says("did you mean `acme.io`?");
}

#[test]
#[ignore = "make conformance"]
fn the_crds_of_a_large_cluster_are_within_the_limits() {
    let field = |number| {
        format!(
            "            field{number}:\n              description: {}\n              type: string\n",
            "word ".repeat(12)
        )
    };
    let fields: String = (0..380).map(field).collect();
    let crd = |number| {
        format!(
            "- apiVersion: apiextensions.k8s.io/v1\n  kind: CustomResourceDefinition\n  metadata: {{name: widgets.g{number}.io}}\n  \
             spec:\n    group: g{number}.io\n    names: {{kind: Widget, plural: widgets}}\n    scope: Cluster\n    versions:\n    \
             - name: v1\n      served: true\n      storage: true\n      schema:\n        openAPIV3Schema:\n          \
             type: object\n          properties:\n{fields}"
        )
    };
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{}", String::from_iter((0..2065).map(crd)));
    assert!(list.len() > 102_000_000, "{} bytes", list.len());
    let project = Project::empty();
    project
        .write("crds.yaml", list)
        .write("a.yaml", "{apiVersion: g2064.io/v1, kind: Widget, metadata: {name: a}, field9: 1}");
    run(&project, "validate a.yaml --api crds.yaml").exits(1).says("field9 in body must be of type string");
}
