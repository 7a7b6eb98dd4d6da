//! `lint`, `validate`, `test` and `diff` judge the CRDs that `generate` writes, with each destination's patches.

use crdsmith_tests::{Finished, Project, Run, Server, tool, yaml};
use indoc::{formatdoc, indoc};
use serde_json::json;

use super::{crd, generate, project_of};
use crate::crdsmith;

const TAGS: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/tags";
const THREE_TAGS: &str = "apiVersion: judged.test/v1\nkind: Cat\nmetadata: {name: tom}\nspec: {tags: [a, b, c]}";

/// The kinds `Cat` and `Dog`, each with at most five tags.
fn tagged(settings: &str) -> Project {
    let spec = yaml("{type: object, properties: {tags: {type: array, maxItems: 5, items: {type: string}}}}");
    let project = project_of(&["Cat", "Dog"].map(|kind| crd("judged.test", kind, spec.clone())), settings);
    project.write("cat.yaml", THREE_TAGS);
    project
}

/// A destination with these keys, which patches the CRD of `Cat`.
fn patching(keys: &str, path: &str, value: &str) -> String {
    formatdoc! {r#"
        [[crds.destinations]]
        {keys}
        patches = [{{ kinds = ["Cat"], op = "add", path = "{path}", value = {value} }}]
    "#}
}

fn at_most(keys: &str, tags: usize) -> String {
    patching(keys, &format!("{TAGS}/maxItems"), &tags.to_string())
}

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

/// Generates and commits the project, and then gives it other settings.
fn changed(before: &str, after: &str) -> Project {
    let project = tagged(before);
    generate(&project).succeeds();
    for arguments in ["init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm old"] {
        tool("git").current_dir(project.root()).args(arguments.split(' ')).run().succeeds();
    }
    project.write("crdsmith.toml", format!("crd-files = ['in']\n{after}"));
    project
}

#[test]
fn validate_agrees_with_the_server_on_the_written_crd() {
    let project = tagged(&at_most("", 1));
    generate(&project).succeeds();
    let server = Server::shared();
    server.install(&yaml(&project.read("generated/crds/judged.test_cats.yaml")));
    server.kubectl().args(["create", "--filename=-"]).run_with_input(THREE_TAGS).exits(1).says("at most 1 item");
    run(&project, "validate cat.yaml").exits(1).says("at most 1 item");
}

#[test]
fn examples_and_suites_meet_the_written_crd() {
    let project = tagged(&format!("examples = ['cat.yaml']\n{}", at_most("", 1)));
    generate(&project).succeeds();
    run(&project, "check --only crds").exits(1).says("at most 1 item");

    let case = json!({"name": "three tags", "initial": THREE_TAGS, "expectedError": "at most 1 item"});
    project.write("suite.json", json!({"crdName": "cats.judged.test", "tests": {"onCreate": [case]}}).to_string());
    run(&project, "test suite.json").succeeds().says("1 case passed");
}

#[test]
fn objects_meet_the_main_folder_unless_it_lacks_their_kind() {
    let elsewhere = at_most("dir = 'strict'", 1);
    run(&tagged(&elsewhere), "validate cat.yaml").succeeds();
    run(&tagged(&format!("{elsewhere}[[crds.destinations]]\nkinds = ['Dog']")), "validate cat.yaml").exits(1);
    run(&tagged(&at_most("format = 'json-schema'", 1)), "validate cat.yaml").succeeds();
}

#[test]
fn lint_refuses_what_generate_refuses_in_any_destination() {
    for keys in ["", "dir = 'other'", "dir = 'chart'\nformat = 'helm'\nlabels = { app = '{{ .Release.Name }}' }"] {
        let project = tagged(&patching(keys, "/spec/names/plural", "'Not Valid'"));
        run(&project, "lint").exits(1).says("Not Valid").says("crdsmith.toml");
        generate(&project).exits(2).says("Not Valid");
    }
}

#[test]
fn a_crd_that_is_never_written_is_not_judged() {
    let broken = "[crds]\npatches = [{ kinds = ['Cat'], op = 'add', path = '/spec/names/plural', value = 'Bad' }]\n";
    let repaired = format!("{broken}{}", patching("", "/spec/names/plural", "'cats'"));
    run(&tagged(&format!("outputs = ['crds']\n{repaired}")), "lint").succeeds();
    // The provider's tests install the CRD as it is before any destination.
    run(&tagged(&repaired), "lint").exits(1).says("without the edits of any destination");
}

#[test]
fn diff_sees_a_tightened_patch_as_it_does_in_the_files() {
    let project = changed(&at_most("", 4), &at_most("", 1));
    run(&project, "diff --against HEAD").exits(1).says("bound-tightened").says("1 breaking change");
    run(&project, "diff --against HEAD:generated/crds").exits(1).says("bound-tightened");
    generate(&project).succeeds();
    run(&project, "diff generated/crds --against HEAD").exits(1).says("bound-tightened");
    run(&changed(&at_most("", 1), &at_most("", 4)), "diff --against HEAD").succeeds();
}

#[test]
fn diff_compares_each_destination_with_its_own_past() {
    let chart = |tags| at_most("dir = 'chart/crds'", tags);
    let project = changed(&chart(4), &chart(1));
    run(&project, "diff --against HEAD").exits(1).says("bound-tightened").says("in `chart/crds`");
    run(&project, "diff --against HEAD:chart/crds").exits(1).says("bound-tightened");
    run(&project, "diff --against HEAD:generated/crds").succeeds();

    let project = changed(&chart(9), &chart(9));
    run(&project, "diff --against HEAD").succeeds();
    run(&project, "diff --against HEAD:chart/crds").succeeds();

    let only = |kinds| format!("[[crds.destinations]]\ndir = 'chart'\nkinds = {kinds}");
    run(&changed(&only("[]"), &only("['Cat']")), "diff --against HEAD")
        .exits(1)
        .says("`Dog`")
        .says("removed in `chart`");
}

#[test]
fn a_helm_value_is_a_warning_only_where_a_verdict_depends_on_it() {
    let webhook = indoc! {r#"
        { strategy = "Webhook", webhook = { conversionReviewVersions = ["v1"], clientConfig = { url = "{{ .Values.url }}" } } }
    "#};
    let helm = "dir = 'chart'\nformat = 'helm'\nannotations = { 'api-approved.kubernetes.io' = '{{ .Values.why }}' }";
    run(&tagged(&patching(helm, "/spec/conversion", webhook.trim())), "lint --deny-warnings").succeeds();

    let project = tagged(&patching(helm, &format!("{TAGS}/items/pattern"), "'{{ .Values.pattern }}'"));
    run(&project, "lint").succeeds().says("helm-value-not-checked").says("crdsmith.toml:6:");
}
