use crdsmith_tests::{Project, Run, Server, tool, yaml};
use indoc::indoc;
use serde_json::Value;

use super::{documents, generate, pets, spec_of};
use crate::crdsmith;

fn names(project: &Project, dir: &str) -> Vec<String> {
    project.files(dir).into_keys().collect()
}

fn kustomized(project: &Project, dir: &str) -> Vec<Value> {
    documents(&tool("kubectl").arg("kustomize").arg(project.path(dir)).run().succeeds().stdout)
}

#[test]
fn each_destination_has_its_own_layout() {
    let project = pets(indoc! {r##"
        [[crds.destinations]]
        dir = "config/crd"
        file-name = "{group}/{Kind}-{singular}.yml"
        kustomization = true

        [[crds.destinations]]
        dir = "deploy"
        bundle = "all.yaml"
        header = "# Licence\r\n# Second line\n"
        footer = "# The end"

        [[crds.destinations]]
        dir = "deploy"
        kinds = ["Dog"]
        file-name = "{plural}.yaml"
    "##});
    generate(&project).succeeds();
    assert_eq!(names(&project, "generated/crds"), ["pets.test_cats.yaml", "pets.test_dogs.yaml"]);
    assert_eq!(names(&project, "config/crd"), ["kustomization.yaml", "pets.test/Cat-cat.yml", "pets.test/Dog-dog.yml"]);
    assert_eq!(names(&project, "deploy"), ["all.yaml", "dogs.yaml"]);

    let plain = ["cats", "dogs"].map(|plural| yaml(&project.read(&format!("generated/crds/pets.test_{plural}.yaml"))));
    assert_eq!(kustomized(&project, "config/crd"), plain);
    let bundle = project.read("deploy/all.yaml");
    assert_eq!(documents(&bundle), plain);
    assert!(bundle.contains("DO NOT EDIT.\n# Licence\n# Second line\n---\n") && bundle.ends_with("\n# The end\n"));
    let mut apply = Server::shared().kubectl();
    let applied = apply.args(["create", "--dry-run=server", "-f"]).arg(project.path("deploy/all.yaml")).run();
    applied.succeeds().says("cats.pets.test created").says("dogs.pets.test created");

    crdsmith(project.root()).args(["check", "--only", "crds"]).run().succeeds();
    project.edit("crdsmith.toml", "all.yaml", "crds.yaml");
    generate(&project).succeeds();
    assert_eq!(names(&project, "deploy"), ["crds.yaml", "dogs.yaml"]);
}

#[test]
fn a_destination_without_a_folder_is_the_main_one() {
    let project = pets("[crds]\ndir = 'manifests'\n[[crds.destinations]]\nbundle = 'crds.yaml'");
    generate(&project).succeeds();
    assert_eq!(names(&project, "manifests"), ["crds.yaml"]);
    assert!(!project.path("generated").exists());
}

#[test]
fn helm_renders_the_settings_and_not_the_crd() {
    let project = pets(indoc! {r#"
        [[crds.destinations]]
        dir = "chart/templates"
        format = "helm"
        header = "{{- if .Values.install -}}"
        footer = "{{- end }}"
        annotations = { "helm.sh/resource-policy" = "keep" }
        labels = { release = "{{ .Release.Name }}", number = '{{ printf "%d" 7 }}' }
        patches = [{ op = "add", path = "/spec/names/categories", value = ["{{ .Release.Name }}-pets"] }]
    "#});
    generate(&project).succeeds();
    project.write("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n");
    let render = |setting: &str| {
        let rendered = tool("helm").args(["template", "zoo", "--set", setting]).arg(project.path("chart")).run();
        documents(&rendered.succeeds().stdout)
    };
    assert!(render("install=false").is_empty());
    let crds = render("install=true");
    assert_eq!(crds.len(), 2);
    assert_eq!(crds[0]["metadata"]["labels"], yaml("{release: zoo, number: '7'}"));
    assert_eq!(crds[0]["metadata"]["annotations"]["helm.sh/resource-policy"], "keep");
    assert_eq!(crds[0]["spec"]["names"]["categories"][0], "zoo-pets");
    assert_eq!(spec_of(&crds[0])["properties"]["name"]["description"], "What it answers to, as in {{ .Name }}.");
    Server::shared().dry_run_crd(&crds[0]).accepted();
    assert!(!project.read("generated/crds/pets.test_cats.yaml").contains("resource-policy"));
}

#[test]
fn a_feature_set_gets_the_files_that_differ() {
    let kind = |name: &str, marker: &str, field_marker: &str| {
        indoc::formatdoc! {r#"
            #[derive(crdsmith::Api, kube::CustomResource, Clone, Debug, serde::Deserialize, serde::Serialize)]
            #[kube(group = "sets.test", version = "v1", kind = "{name}")]
            {marker}
            pub struct {name}Spec {{ pub a: bool, {field_marker} pub b: Option<bool> }}
        "#}
    };
    let (new, old) = (r#"#[crd(gate = "New")]"#, r#"#[crd(gate = "Old")]"#);
    let kinds = [kind("Same", "", ""), kind("Wider", "", new), kind("Added", new, ""), kind("Gone", old, "")];
    let project = Project::new_crate("sets", &kinds.concat());
    project.write(
        "crdsmith.toml",
        indoc! {r#"
            feature-sets = { Default = ["Old"], Preview = ["New"] }
            crds.destinations = [
                { dir = "base", file-name = "{kind}.yaml", kustomization = true },
                { dir = "whole", file-name = "{kind}.yaml", feature-set = "Preview" },
                { dir = "chart/templates/crds", format = "helm" },
            ]
        "#},
    );
    generate(&project).succeeds();
    assert_eq!(names(&project, "generated/crds-Preview"), ["sets.test_addeds.yaml", "sets.test_widers.yaml"]);
    assert_eq!(names(&project, "whole"), ["added.yaml", "same.yaml", "wider.yaml"]);
    assert!(!project.path("chart/templates/crds-Preview").exists() && !project.path("whole-Preview").exists());
    let whole = ["added", "same", "wider"].map(|kind| yaml(&project.read(&format!("whole/{kind}.yaml"))));
    assert_eq!(kustomized(&project, "base-Preview"), whole);
}

#[test]
fn a_bad_destination_is_an_error_at_its_key() {
    for (settings, message) in [
        ("file-name = '{plurl}.yaml'", "`{plurl}` stands for nothing"),
        ("file-name = '{version}.yaml'", "`{version}` stands for nothing"),
        ("file-name = 'crd.yaml'", "two CRD files would be called `crd.yaml`"),
        ("file-name = '{plural}.yaml'\nbundle = 'a.yaml'", "does not go with `bundle`"),
        ("kustomization = true\nformat = 'helm'", "does not go with `format = \"helm\"`"),
        ("header = '# a'\nformat = 'json-schema'", "does not go with `format = \"json-schema\"`"),
        ("feature-set = 'Defualt'", "did you mean `Default`?"),
    ] {
        let project = pets(&format!("[[crds.destinations]]\n{settings}"));
        generate(&project).exits(2).says(message).says("crdsmith.toml:3:");
        assert!(!project.path("generated").exists());
    }
    let project = pets("[[crds.destinations]]\nfile-name = '../../{plural}.yaml'");
    generate(&project).exits(2);
    assert!(!project.path("cats.yaml").exists());
    generate(&pets("[[crds.destinations]]\nkinds = ['Dogs']")).says("no kind `Dogs`").says("did you mean `Dog`?");
}
