//! The snippets that a reader saves in a file, each judged by the program that would read that file.

use std::collections::BTreeSet;

use crdsmith_tests::terraform::{Provider, Workspace};
use crdsmith_tests::{Project, Run, Server, repository, yaml};
use serde_json::Value;

use super::page::Page;
use crate::crdsmith;

#[test]
fn every_snippet_is_in_a_language_that_a_test_reads() {
    for page in Page::all() {
        for snippet in page.snippets() {
            // `text` is for what crdsmith prints.
            let known = ["hcl", "make", "rust", "sh", "text", "toml", "yaml"].contains(&snippet.language.as_str());
            assert!(known, "{}: no test reads `{}`:\n{}", page.path.display(), snippet.language, snippet.text);
        }
    }
}

#[test]
fn the_rust_of_each_page_generates_compiles_and_passes_its_tests() {
    let mut results = String::new();
    // The crates share a name and a target folder, so cargo builds each only if it is written after the last build.
    for project in Page::all().iter().filter_map(Page::as_crate) {
        crdsmith(project.root()).arg("generate").run().succeeds();
        let tested = project.cargo().args(["test", "--lib", "--offline", "--color=never"]).run();
        results += &tested.succeeds().says("Compiling my-operator").stdout;
    }
    assert!(results.contains("test upgrade ... ok"), "{results}");
}

/// A snippet may name a kind, a field or a file that is gone, which only a run on real input shows.
#[test]
fn no_toml_snippet_causes_an_error_or_a_warning() {
    let examples = examples_with_named_files();
    let usual = finding_names(&examples, "");
    assert!(usual.contains("missing-file"), "{usual:?}");
    for page in Page::all().iter().filter(|page| !page.snippets_in("toml").is_empty()) {
        let own = page.as_crate().inspect(update_lock_file);
        for snippet in page.snippets_in("toml") {
            let found = finding_names(own.as_ref().unwrap_or(&examples), &snippet);
            assert!(found.is_subset(&usual), "{}: {:?} from\n{snippet}", page.path.display(), &found - &usual);
        }
    }
}

/// The names of the errors and warnings of `check`, which writes nothing, under these settings.
fn finding_names(project: &Project, settings: &str) -> BTreeSet<String> {
    let checked = crdsmith(project.write("crdsmith.toml", settings).root()).args(["check", "--format=json"]).run();
    let report: Value = serde_json::from_str(&checked.stdout).unwrap();
    let serious = report["diagnostics"].as_array().unwrap().iter().filter(|finding| finding["level"] != "note");
    serious.map(|finding| finding["name"].as_str().unwrap().to_owned()).collect()
}

/// The examples, with the files that the manual's settings name.
fn examples_with_named_files() -> Project {
    let widget = indoc::indoc! {"
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          scope: Cluster
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    "};
    let redis = "{apiVersion: apps.example.com/v1alpha1, kind: Redis, metadata: {name: cache}, spec: {}}";
    let project = Project::examples();
    project.write("config/crd/bases/widgets.yaml", widget);
    project.write("charts/proxy/values.schema.json", r#"{"type": "object"}"#);
    project.write("config/samples/redis.yaml", redis).write("README.md", "");
    update_lock_file(&project);
    project
}

/// A new project has the repository's lock file, which `check` finds out of date.
fn update_lock_file(project: &Project) {
    project.cargo().args(["update", "--workspace", "--offline"]).run().succeeds();
}

#[test]
fn every_object_of_an_example_kind_is_valid() {
    crdsmith(repository()).args(["validate", "README.md", "docs", "generated/docs"]).run().succeeds();
}

#[test]
fn every_suite_passes() {
    let snippets = Page::all().into_iter().flat_map(|page| page.snippets_in("yaml"));
    let suites: Vec<String> = snippets.filter(|snippet| yaml(snippet).get("tests").is_some()).collect();
    let project = Project::empty();
    project.write("suites.yaml", suites.join("---\n"));
    let mut test = crdsmith(project.root());
    test.args(["test", "suites.yaml", "--api"]).arg(repository().join("generated/crds"));
    test.run().succeeds().says(" 0 failed, 0 skipped");
}

#[test]
fn the_terraform_reference_is_valid_for_the_examples_provider() {
    let provider = Provider::build("example", &repository().join("generated/terraform"), "manual");
    let workspace = Workspace::new(&provider, Server::shared());
    let configuration = Page::read("docs/reference/terraform.md").snippets_in("hcl").concat();
    workspace.configure(&configuration).run("plan").succeeds().says("will be created");
}

#[test]
fn the_ci_page_shows_what_init_prints_and_the_hook_that_is_defined() {
    let page = Page::read("docs/guide/ci.md");
    let [workflow, hooks] = page.snippets_in("yaml").try_into().unwrap();
    crdsmith(Project::empty().root()).arg("init").run().succeeds().says(&workflow).says(&page.snippets_in("make")[0]);

    let mut defined = yaml(&std::fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap())[0].take();
    defined.as_object_mut().unwrap().remove("description");
    assert_eq!(yaml(&hooks)["repos"][0]["hooks"][0], defined);
}
