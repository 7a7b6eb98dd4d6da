//! Input that is huge, or small but costly, ends in a verdict or in a message with its location.

use crdsmith_schemas::manifest::{Manifest, Quota};
use crdsmith_schemas::{Finding, MAX_REQUEST_BYTES, Origin, Release, TOO_MUCH_WORK, Validator};
use crdsmith_tests::{Run, Server};
use serde_json::{Value, json};

use super::{decoded, findings, widget_crd, widgets};
use crate::crdsmith;

const GROUP: &str = "limits.test";

fn with_spec(spec: Value) -> Value {
    widget_crd(GROUP, &json!({"type": "object", "properties": {"spec": spec}}))
}

fn widget(spec: Value) -> Value {
    json!({"apiVersion": format!("{GROUP}/v1"), "kind": "Widget", "metadata": {"name": "a"}, "spec": spec})
}

fn refusal(schema: Value, spec: Value) -> Vec<Finding> {
    Validator::new([decoded(&with_spec(schema))], Release::default()).create(&widget(spec)).unwrap_err().findings
}

fn names(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.name).collect()
}

/// A flow map whose aliases expand to nine to the power of `levels` values.
fn alias_bomb(levels: usize) -> String {
    let level = |level: usize| format!(", a{level}: &a{level} [{}]", format!("*a{}, ", level - 1).repeat(9));
    format!("{{a0: &a0 1{}}}", (1..=levels).map(level).collect::<String>())
}

#[test]
fn bombs_and_deep_nesting_are_refused() {
    let chain: String = (1..300).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    let cases = [
        (alias_bomb(30), "too-many-aliases"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(1 << 18), "*a,".repeat(1000)), "too-many-aliases"),
        (format!("a0: &a0 1\n{chain}"), "too-deep"),
        ("[".repeat(100_000), "too-deep"),
        ("- ".repeat(100_000), "too-deep"),
        (format!("{}1{}", r#"{"a":"#.repeat(100_000), "}".repeat(100_000)), "too-deep"),
    ];
    for (text, name) in cases {
        assert_eq!(names(&Manifest::parse(&text, Origin::default()).findings), [name]);
    }
}

#[test]
fn reading_stops_at_the_value_that_passes_the_quota() {
    let read = |max_values| Manifest::parse_within("a: [1, 2]\n---\nb: 3\n", Origin::default(), &Quota::of(max_values));
    assert_eq!((read(6).documents.len(), read(6).findings), (2, vec![]));
    let Manifest { documents, findings } = read(3);
    assert_eq!((documents.len(), names(&findings), findings[0].origin.bytes()), (0, vec!["too-many-values"], 7..8));
}

#[test]
fn reading_stops_after_too_many_findings() {
    for line in ["a: 1\n", "--- a\n"] {
        let findings = Manifest::parse(&line.repeat(20_000), Origin::default()).findings;
        assert_eq!((findings.len(), findings[10_000].name), (10_001, "too-many-findings"));
    }
}

#[test]
fn the_texts_inside_a_file_share_its_limits() {
    let (project, object) = (widgets(), format!("{{apiVersion: server.test/v1, kind: Widget, a: {}}}", alias_bomb(5)));
    let run = |arguments: [&str; 2]| crdsmith(project.root()).args(arguments).args(["--api", "crds"]).run().exits(2);
    project.write("a.md", format!("```yaml\n{object}\n```\n").repeat(100));
    run(["validate", "a.md"]).says("too-many-aliases");
    let cases = vec![json!({"name": "a", "initial": object}); 100];
    project.write("suite.json", json!({"crdName": "widgets.server.test", "tests": {"onCreate": cases}}).to_string());
    run(["test", "suite.json"]).says("too-many-aliases");
}

#[test]
fn a_patch_that_doubles_the_crd_is_refused() {
    let copy = |index| json!({"op": "copy", "from": "/spec", "path": format!("/spec/copy{index}")});
    let object = "{apiVersion: server.test/v1, kind: Widget}";
    let patch: Vec<_> = (0..60).map(copy).collect();
    let case = json!({"name": "a", "initial": object, "updated": object, "initialCRDPatches": patch});
    let project = widgets();
    project.write("suite.json", json!({"crdName": "widgets.server.test", "tests": {"onUpdate": [case]}}).to_string());
    crdsmith(project.root()).args(["test", "suite.json", "--api", "crds"]).run().exits(2).says("copies more than");
}

#[test]
fn an_object_over_the_size_of_a_request_is_refused_in_the_servers_words() {
    let (schema, spec) = (json!({"type": "string"}), json!("x".repeat(MAX_REQUEST_BYTES)));
    Server::shared().install(&with_spec(schema.clone()));
    let real = Server::shared().post(&format!("/apis/{GROUP}/v1/namespaces/default/widgets"), &widget(spec.clone()));
    assert_eq!(refusal(schema, spec)[0].message, real.message());
}

#[test]
fn work_that_multiplies_is_given_up_on() {
    let (long, list) = ("a".repeat(1 << 19), |items| json!({"type": "array", "items": items}));
    let text = |pattern: String| json!({"type": "string", "pattern": pattern});
    let with_default = json!({"type": "object", "properties": {"a": {"type": "string", "default": long}}});
    let with_rule = |rule: &str| {
        let properties = json!({"text": {"type": "string"}, "list": list(json!({"type": "integer"}))});
        json!({"type": "object", "properties": properties, "x-kubernetes-validations": [{"rule": rule}]})
    };
    let both = json!({"text": long, "list": vec![0; 10_000]});
    for (schema, spec) in [
        (list(with_default), json!(vec![json!({}); 10_000])),
        (text(r"\pL{1000}".repeat(100)), json!("a")),
        (text("a{1000}".repeat(10)), json!(long)),
        (with_rule("self.list.all(item, self.text.size() > 0)"), both.clone()),
        (with_rule(&format!("self.text.matches(r'{}')", r"\pL{1000}".repeat(100))), both),
    ] {
        assert_eq!(names(&refusal(schema, spec)), [TOO_MUCH_WORK]);
    }
}

#[test]
fn an_object_that_is_given_up_on_has_no_verdict() {
    let project = widgets();
    project
        .write("crds/big.json", with_spec(json!({"type": "string", "pattern": r"\pL{1000}".repeat(100)})).to_string());
    project.write("a.json", widget(json!("a")).to_string());
    crdsmith(project.root())
        .args(["validate", "a.json", "--api", "crds"])
        .run()
        .exits(2)
        .says(TOO_MUCH_WORK)
        .says("a.json:1:");
}

#[test]
fn defaults_that_multiply_at_each_level_are_given_up_on() {
    let leaf = json!({"type": "object", "properties": {"a": {"type": "string", "default": "a".repeat(10_000)}}});
    let level = |items, _| {
        let list = json!({"type": "array", "items": items, "default": vec![json!({}); 10]});
        json!({"type": "object", "properties": {"a": list}})
    };
    assert_eq!(names(&findings(&with_spec((0..12).fold(leaf, level)))), [TOO_MUCH_WORK]);
}

#[test]
fn findings_do_not_repeat_a_huge_key() {
    let lists = json!({"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}});
    let findings = refusal(lists, json!({"é".repeat(100_000): [1]}));
    assert!(findings[0].path.ends_with("é…") && findings[0].message.len() < 3000, "{findings:?}");
}
