//! Every command checks `crdsmith.toml`, and reads its field paths and kind selectors in one way.

use crdsmith_tests::{Project, yaml};
use serde_json::json;

use super::run;
use crate::crds::{crd, project_of};

const COMMANDS: [&str; 7] = [
    "generate --only docs",
    "check --only docs",
    "lint",
    "lint in",
    "validate cat.yaml",
    "test suite.json",
    "diff --against in",
];

fn cats(settings: &str) -> Project {
    let spec = yaml(
        "
        type: object
        properties:
          collars:
            type: array
            items:
              type: object
              properties:
                tag.v1: {type: object, properties: {text: {type: string, description: Engraved.}}}
        ",
    );
    let project = project_of(&[crd("pets.test", "Cat", spec.clone()), crd("wild.test", "Fox", spec)], settings);
    let cat = "{apiVersion: pets.test/v1, kind: Cat, metadata: {name: tom}}";
    let suite = json!({"crdName": "cats.pets.test", "tests": {"onCreate": [{"name": "plain", "initial": cat}]}});
    project.write("cat.yaml", cat).write("suite.json", suite.to_string());
    project
}

#[test]
fn every_command_refuses_a_setting_that_cannot_work() {
    for (settings, message) in [
        ("[terraform]\nprovider = 'Not_Valid'", "a provider's name"),
        ("[[crds.destinations]]\nfile-name = '{plurl}.yaml'", "`{plurl}` stands for nothing"),
        ("[[crds.destinations]]\ndir = '~/crds'", "home folder"),
        ("[feature-sets]\n'a/b' = []", "cannot name a feature set"),
        ("[[diff.accept]]\nreason = ''\nrule = 'field-removed'", "needs a reason"),
    ] {
        let project = cats(settings);
        for command in COMMANDS {
            run(&project, command).exits(2).says(message).says("crdsmith.toml:3:");
        }
    }
}

#[test]
fn every_command_that_builds_the_project_holds_the_settings_to_its_api() {
    for (settings, message) in [
        ("[[crds.descriptions]]\nbelow = 'spec.leash'", "no CRD has the field `spec.leash`"),
        ("[[crds.destinations]]\nkinds = ['Cats']", "did you mean `Cat`?"),
        ("[[terraform.options]]\nkind = 'Cats'", "did you mean `Cat`?"),
        ("[terraform]\ntypes = ['Leash']\nmodels-only = true\nimport-path = 'a/b'", "a type called `Leash`"),
    ] {
        let project = cats(settings);
        for command in COMMANDS.into_iter().filter(|command| *command != "lint in") {
            run(&project, command).says(message).says("crdsmith.toml:3:");
        }
    }
}

#[test]
fn the_old_side_of_a_diff_may_have_settings_that_are_refused() {
    let (old, new) = (cats("outputs = ['crds']\n[terraform]\nprovider = 'Not_Valid'"), cats(""));
    run(&new, &format!("diff --against {}", old.root().display())).succeeds().says("no breaking changes");
}

#[test]
fn every_setting_takes_every_spelling_of_a_path_and_of_a_kind() {
    for path in ["spec.collars.tag.v1", "spec.collars[].tag.v1", "spec.collars[*].tag.v1", ".spec.collars.tag.v1"] {
        for kind in ["Cat", "Cat.pets.test"] {
            let project = cats(&indoc::formatdoc! {"
                crds.descriptions = [{{ kinds = ['{kind}'], below = '{path}' }}]
                terraform.options = [{{ kind = '{kind}', path = '{path}.text', name = 'engraving' }}]
                storage-versions = {{ '{kind}' = 'v1' }}
            "});
            run(&project, "generate --only crds,docs --deny-warnings").succeeds();
            assert!(!project.read("generated/crds/pets.test_cats.yaml").contains("Engraved"), "{path}");
            assert!(project.read("generated/crds/wild.test_foxs.yaml").contains("Engraved"), "{path}");
            let pages = project.files("generated/docs").into_values();
            assert_eq!(pages.filter(|page| String::from_utf8_lossy(page).contains("engraving")).count(), 1, "{path}");

            let types = format!("types = ['{kind}.{}']", path.trim_start_matches('.'));
            let project = cats(&format!("[terraform]\nmodels-only = true\nimport-path = 'a/b'\n{types}"));
            run(&project, "generate --only terraform").succeeds();

            let accept =
                format!("[[diff.accept]]\nrule = 'type-changed'\nkind = '{kind}'\npath = '{path}'\nreason = 'a'");
            let project = cats(&format!("groups = ['pets.test']\n{accept}"));
            project.write("old.json", project.read("in/crds.json").replace("\"string\"", "\"integer\""));
            run(&project, "diff --against old.json").succeeds().says("1 accepted");
        }
    }
}

#[test]
fn a_setting_that_hides_all_the_input_is_named() {
    for (settings, reason) in [
        ("groups = ['wild.test']\nkinds = ['Cat']", "`groups` in crdsmith.toml leaves out `Cat.pets.test`"),
        ("groups = ['pets.test']\nkinds = ['Fox']", "`kinds` in crdsmith.toml leaves out `Cat.pets.test`"),
        ("exclude-kinds = ['Cat', 'Fox']", "`exclude-kinds` in crdsmith.toml leaves out `Cat.pets.test`, `Fox"),
    ] {
        let project = cats(settings);
        let builds = COMMANDS.into_iter().filter(|command| *command != "lint in");
        for command in builds.chain(["generate in", "diff in --against in"]) {
            run(&project, command).exits(2).says(reason).says("crdsmith.toml:2:");
        }
    }

    let project = cats("kinds = ['Fox']");
    run(&project, "validate cat.yaml").says("`kinds` in crdsmith.toml leaves out `Cat.pets.test`");
    run(&project, "test suite.json").exits(2).says("`kinds` in crdsmith.toml leaves out `Cat.pets.test`");
    run(&cats("groups = ['other.test']"), "generate in").exits(2).says("which `groups` in crdsmith.toml names");
}
