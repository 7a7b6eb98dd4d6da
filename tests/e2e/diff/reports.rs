use crdsmith_tests::{Project, yaml};
use indoc::indoc;
use serde_json::json;

use super::{changes, diff, text, two_files};
use crate::crds::crd;

const ARGUMENTS: [&str; 3] = ["new.json", "--against", "old.json"];

/// Two fields are removed, and an enum gains a value.
fn project(version: &str) -> Project {
    let specs = [
        "{type: object, properties: {mode: {type: string, enum: [a]}, list: {type: array, items: {type: object, properties: {x: {type: string}}}}, gone: {type: string}}}",
        "{type: object, properties: {mode: {type: string, enum: [a, 'b|<i>']}, list: {type: array, items: {type: object}}}}",
    ];
    let [old, new] = specs.map(|spec| {
        let mut crd = crd("pets.test", "Cat", yaml(spec));
        crd["spec"]["versions"][0]["name"] = json!(version);
        crd
    });
    two_files(&old, &new)
}

fn verdicts(project: &Project) -> Vec<String> {
    changes(project, &ARGUMENTS).iter().map(|change| text(change, "verdict").to_owned()).collect()
}

#[test]
fn a_finding_says_who_breaks_and_where_and_how_to_accept_it() {
    let project = project("v1");
    let finished = (diff(&project, &ARGUMENTS).exits(1))
        .says("error[field-removed]: `spec.list[*].x` was removed, which breaks stored objects, API clients and Terraform users")
        .says("warning[enum-value-added]")
        .says("--> new.json:")
        .says("::: old.json:")
        .says("in Cat v1, at spec.gone")
        .says("2 breaking changes, 1 warning");

    let is_setting =
        |line: &&str| ["[[diff", "rule =", "kind =", "path =", "reason ="].iter().any(|key| line.starts_with(key));
    let settings: Vec<&str> = finished.stderr.lines().map(str::trim).filter(is_setting).collect();
    project.write("crdsmith.toml", settings.join("\n"));
    assert_eq!(verdicts(&project), ["warning", "accepted", "accepted"]);
}

#[test]
fn an_acceptance_covers_its_rule_and_path_alone() {
    let project = project("v1");
    for (entry, expected) in [
        ("rule = 'field-removed', path = 'spec.list'", ["warning", "accepted", "breaking"]),
        ("rule = 'field-removed', path = '.spec.list.x', kind = 'Cat.pets.test'", ["warning", "accepted", "breaking"]),
        ("rule = 'field-removed', path = 'spec.list[].x'", ["warning", "accepted", "breaking"]),
        ("rule = 'field-removed', path = 'spec.list[*].x'", ["warning", "accepted", "breaking"]),
        ("rule = 'enum-value-added', path = 'spec'", ["accepted", "breaking", "breaking"]),
        ("rule = 'field-removed', path = 'spec.gon'", ["warning", "breaking", "breaking"]),
        ("rule = 'field-removed', path = 'spec', kind = 'Dog'", ["warning", "breaking", "breaking"]),
        ("rule = 'field-removed', path = 'spec', version = 'v2'", ["warning", "breaking", "breaking"]),
        ("rule = 'field-removed'", ["warning", "breaking", "breaking"]),
    ] {
        project.write("crdsmith.toml", format!("diff.accept = [{{ {entry}, reason = 'never used' }}]"));
        assert_eq!(verdicts(&project), expected, "{entry}");
    }
    diff(&project, &ARGUMENTS).says("no change matches this entry");
    for (entry, message) in [
        ("rule = 'field-removd', reason = 'a'", "field-removd"),
        ("rule = 'rule-added', reason = ' '", "needs a reason"),
    ] {
        project.write("crdsmith.toml", format!("diff.accept = [{{ {entry} }}]"));
        diff(&project, &ARGUMENTS).exits(2).says(message).says("crdsmith.toml:1:");
    }
}

#[test]
fn a_warning_can_be_allowed_by_its_kind() {
    let project = project("v1");
    for (kind, is_shown) in [("Cat", false), ("Cat.pets.test", false), ("Cat.zoo.test", true)] {
        project.write("crdsmith.toml", format!("allow = [{{ name = 'enum-value-added', kind = '{kind}' }}]"));
        let output = diff(&project, &ARGUMENTS).exits(1).output();
        assert_eq!(output.contains("warning[enum-value-added]"), is_shown, "{output}");
    }
}

#[test]
fn alpha_versions_can_be_exempt() {
    for (version, is_exempt, verdict) in
        [("v1alpha1", true, "accepted"), ("v1alpha1", false, "breaking"), ("v1beta1", true, "breaking")]
    {
        let project = project(version);
        project.write("crdsmith.toml", format!("diff.exempt-alpha = {is_exempt}"));
        assert_eq!(verdicts(&project)[1], verdict);
    }
}

#[test]
fn the_markdown_report_has_a_table_for_each_verdict() {
    let project = project("v1");
    project.write(
        "crdsmith.toml",
        indoc! {"
            outputs = ['crds']
            diff.accept = [{ rule = 'field-removed', path = 'spec.gone', reason = 'a | b' }]
        "},
    );
    let report = diff(&project, &[&ARGUMENTS[..], &["--markdown"]].concat()).exits(1).stdout;
    let page = crate::docs::Page::parse(&report);
    assert_eq!(page.headings, ["API changes since old.json", "Breaking", "Warnings", "Accepted", "Objects that break"]);
    assert_eq!(page.rows[1][1..4], ["spec.list[*].x was removed", "stored objects and API clients", "field-removed"]);
    assert_eq!(page.rows[3][1], "spec.mode now also allows \"b|<i>\"");
    assert_eq!(page.rows[5][4], "a | b");
    assert!(page.html.is_empty());
}
