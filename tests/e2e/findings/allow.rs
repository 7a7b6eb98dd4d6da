//! `[[allow]]` and `--deny-warnings`.

use crdsmith_tests::{Finished, Project, Run};
use serde_json::Value;

use super::transcript::expand;
use crate::crdsmith;

/// Has the warning `unknown-format` at `spec.members[*].mode`, and none at `spec.ca.names`.
const WIDGET_CRD: &str = "<<crd Widget>>
        type: object
        properties:
          spec:
            type: object
            required: [token]
            properties:
              token: {type: string}
              ca.names: {type: string}
              labels: {type: object, additionalProperties: {type: object, properties: {text: {type: string}}}}
              members:
                type: array
                items: {type: object, properties: {mode: {type: string, format: colour}}}
";

const ALLOW_FORMAT: &str = "[[allow]]\nname = 'unknown-format'\n";

/// A project of CRD files with `settings` in its `crdsmith.toml`, from line 2 on.
fn project(settings: &str) -> Project {
    let project = Project::empty();
    project.write("crds/widget.yaml", expand(WIDGET_CRD));
    project.write("widget.yaml", "{apiVersion: acme.io/v1, kind: Widget, metadata: {name: a}, spec: {token: t}}");
    project.write("crdsmith.toml", format!("crd-files = ['crds']\n{settings}\n"));
    project
}

fn run(project: &Project, arguments: &str) -> Finished {
    crdsmith(project.root()).args(arguments.split(' ')).run()
}

fn report(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&run(project, &format!("{arguments} --format json")).stdout).unwrap()
}

/// Returns the names of a command's diagnostics, with the line of those in `crdsmith.toml`.
fn findings(project: &Project, arguments: &str) -> Vec<String> {
    let describe = |diagnostic: &Value| match diagnostic["name"].as_str().unwrap() {
        name if diagnostic["file"] == "crdsmith.toml" => format!("{name}:{}", diagnostic["line"]),
        name => name.to_owned(),
    };
    report(project, arguments)["diagnostics"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn kinds_and_paths_are_spelt_as_in_every_other_setting() {
    for key in [
        "path = 'spec.members.mode'",
        "path = 'spec.members[].mode'",
        "path = 'spec.members[*].mode'",
        "path = '.spec.members'",
        "kind = 'Widget'",
        "kind = 'Widget.acme.io'",
    ] {
        assert_eq!(findings(&project(&format!("{ALLOW_FORMAT}{key}")), "lint"), [""; 0], "{key}");
    }
}

#[test]
fn a_wire_name_may_hold_a_dot() {
    let project = project(&format!("{ALLOW_FORMAT}path = 'spec.ca.names'"));
    project.edit("crds/widget.yaml", ", format: colour", "");
    project.edit("crds/widget.yaml", "ca.names: {type: string", "ca.names: {type: string, format: colour");
    assert_eq!(findings(&project, "lint"), [""; 0]);
}

#[test]
fn a_group_tells_two_kinds_of_one_name_apart() {
    let project = project(&format!("{ALLOW_FORMAT}kind = 'Widget.acme.io'"));
    project.write("crds/other.yaml", expand(WIDGET_CRD).replace("acme.io", "other.io"));
    assert_eq!(findings(&project, "lint"), ["unknown-format"]);
    run(&project, "lint").says("crds/other.yaml").never_says("crds/widget.yaml");
}

#[test]
fn a_name_that_cannot_be_allowed_is_a_warning_at_its_line() {
    let project = project("[[allow]]\nname = 'unknown-fromat'\n[[allow]]\nname = 'missing-type'");
    assert_eq!(findings(&project, "lint"), ["invalid-allow:3", "invalid-allow:5", "unknown-format"]);
    run(&project, "validate widget.yaml").succeeds().says("did you mean `unknown-format`?").says("always an error");
}

#[test]
fn an_entry_that_matches_nothing_is_a_warning_at_its_line() {
    let unused = project(&format!("{ALLOW_FORMAT}{ALLOW_FORMAT}path = 'spec.token'\n[[allow]]\nname = 'empty-enum'"));
    for command in ["lint", "generate --only docs", "check --only docs"] {
        assert_eq!(findings(&unused, command), ["unused-allow:5", "unused-allow:8"], "{command}");
    }
    unused.append("crdsmith.toml", "[[allow]]\nname = 'unused-allow'\n");
    assert_eq!(findings(&unused, "lint"), [""; 0]);
}

#[test]
fn every_entry_that_covers_a_finding_is_used() {
    assert_eq!(findings(&project(&format!("{ALLOW_FORMAT}{ALLOW_FORMAT}kind = 'Widget'")), "lint"), [""; 0]);
}

#[test]
fn an_entry_is_judged_only_by_a_run_that_looked_for_its_finding() {
    let with_entry = |name: &str| project(&format!("{ALLOW_FORMAT}[[allow]]\nname = '{name}'"));
    for (name, judging, others) in [
        ("terraform-skips-required", "generate", &["lint", "generate --only crds", "validate widget.yaml"][..]),
        ("empty-enum", "lint", &["validate widget.yaml", "diff --against crds", "lint crds", "lint . -p other"]),
        ("several-groups", "generate", &["lint", "check"]),
        ("unused-gate", "validate widget.yaml", &["lint crds"]),
    ] {
        let project = with_entry(name);
        assert_eq!(findings(&project, judging), ["unused-allow:5"], "{name} in {judging}");
        for command in others {
            assert_eq!(findings(&project, command), [""; 0], "{name} in {command}");
        }
    }
    // The next run may validate other objects.
    for command in ["generate", "validate widget.yaml"] {
        assert_eq!(findings(&with_entry("deprecated-version"), command), [""; 0], "{command}");
    }
}

#[test]
fn an_entry_for_the_crd_inside_the_provider_is_not_judged_without_the_provider() {
    let format =
        "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/members/items/properties/mode/format";
    let project =
        project(&format!("{ALLOW_FORMAT}[[crds.destinations]]\npatches = [{{op = 'remove', path = '{format}'}}]"));
    for command in ["lint", "generate --only crds"] {
        assert_eq!(findings(&project, command), [""; 0], "{command}");
    }
    project.edit("crdsmith.toml", "['crds']\n", "['crds']\noutputs = ['crds']\n");
    assert_eq!(findings(&project, "lint"), ["unused-allow:4"]);
}

#[test]
fn a_run_that_stops_early_judges_no_entry() {
    let project = project(&format!("{ALLOW_FORMAT}[[allow]]\nname = 'default-refused-later'"));
    project.edit("crds/widget.yaml", "token: {type: string}", "token: {type: string, pattern: '('}");
    assert_eq!(findings(&project, "lint"), ["invalid-pattern"]);
}

#[test]
fn an_entry_may_be_for_a_kind_that_a_cargo_feature_leaves_out() {
    let lib = "<<kind Widget>>\npub struct WidgetSpec {}\n#[cfg(feature = \"more\")]\n<<kind Gadget>>\npub struct GadgetSpec {}";
    let project = Project::new_crate("api", &expand(lib));
    project.write("crdsmith.toml", format!("{ALLOW_FORMAT}kind = 'Gadget'"));
    assert_eq!(findings(&project, "lint"), ["kind-behind-feature"]);
    project.edit("src/lib.rs", "#[cfg(feature = \"more\")]", "");
    assert_eq!(findings(&project, "lint"), ["unused-allow:2"]);
}

#[test]
fn any_build_of_the_whole_api_finds_a_kind_or_path_that_it_lacks() {
    let with_key = |name: &str, key: &str| project(&format!("{ALLOW_FORMAT}[[allow]]\nname = '{name}'\n{key}"));
    for key in ["kind = 'Widgit'", "kind = 'Widget.other.io'", "path = 'spec.members.mood'", "path = 'spec.token.a'"] {
        let project = with_key("failed-rule", key);
        assert_eq!(findings(&project, "validate widget.yaml"), ["unused-allow:6"], "{key}");
        assert_eq!(findings(&project, "lint crds"), [""; 0], "{key}");
    }
    run(&with_key("failed-rule", "kind = 'Widgit'"), "lint").says("did you mean `Widget`?");

    for (name, key) in [
        ("failed-rule", "path = 'spec.members[2].mode'"),
        ("failed-rule", "path = 'spec.labels[a.b].text'"),
        ("failed-rule", "path = 'spec.ca.names'"),
        ("deprecated-version", "path = 'apiVersion'"),
        ("column-path", "path = 'spec.gone'"),
        ("field-removed", "path = 'spec.gone'"),
        ("unknown-kind", "kind = 'Gadget'"),
    ] {
        assert_eq!(findings(&with_key(name, key), "validate widget.yaml"), [""; 0], "{name} with {key}");
    }
}

#[test]
fn a_warning_of_diff_can_be_allowed_by_kind() {
    let project = project("");
    project.write("old.yaml", expand(WIDGET_CRD));
    project.edit("crds/widget.yaml", "ca.names: {type: string", "ca.names: {type: string, nullable: true");
    run(&project, "diff --against old.yaml --deny-warnings").exits(1).says("nullable-added");
    project.append("crdsmith.toml", "[[allow]]\nname = 'nullable-added'\nkind = 'Widget.acme.io'\n");
    run(&project, "diff --against old.yaml --deny-warnings").succeeds();
}

#[test]
fn deny_warnings_fails_every_command_that_reports_a_warning() {
    let project = project("");
    project.append("crds/widget.yaml", "                type: array\n");
    project.write("suite.yaml", "crdName: widgets.acme.io\ntests: {onCreate: [{name: a, initial: 'OBJECT'}]}");
    project.edit("suite.yaml", "OBJECT", &project.read("widget.yaml"));
    for command in [
        "generate",
        "check",
        "lint",
        "validate widget.yaml",
        "test suite.yaml",
        "diff --against crds",
        "import crds --out api --force",
    ] {
        run(&project, command).succeeds().says("warning[duplicate-key]");
        let denied = run(&project, &format!("{command} --deny-warnings")).exits(1);
        assert!(denied.stdout.lines().last().unwrap().contains("`--deny-warnings`"), "{}", denied.output());
    }
    assert_eq!(report(&project, "lint --deny-warnings")["outcome"], "findings");
}

#[test]
fn deny_warnings_ignores_notes_and_allowed_warnings_and_keeps_status_2() {
    let project = project(&format!("{ALLOW_FORMAT}[[diff.accept]]\nrule = 'kind-removed'\nreason = 'unused'"));
    run(&project, "lint --deny-warnings").succeeds().never_says("--deny-warnings");
    run(&project, "diff --against crds --deny-warnings").succeeds().says("note[unused-acceptance]");

    project.append("crdsmith.toml", "[[allow]]\nname = 'misspelt'\n");
    run(&project, "validate absent.yaml --deny-warnings").exits(2).says("warning[invalid-allow]");
}
