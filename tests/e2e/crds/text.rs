//! Awkward scalars and texts mean to each reader what they meant to us.

use crdsmith_tests::{Project, Run, Server, tool, yaml};
use serde_json::{Map, Value, json};

use super::{crd, documents, generate, project_of, spec_of};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", " ", "y", "N", "no", "On", "OFF", "yes", "true", "Null", "~", "<<", "=", "1", "-1", "+1", "1.0", ".5", "1.", "1e3",
    "1E+3", "1_000", "0x1F", "0o17", "017", "089", "0b11", "-0b11", "1:30", "190:20:30.15", ".inf", "-.Inf", ".NaN",
    "2001-12-14", "2001-12-14T21:59:43Z", "2001-12-14 21:59:43.10 -5", "-", "--", "---", "...", "?", ":", "a:", "a: b",
    "a #b", "#a", "&a", "*a", "!a", "!!str", "%a", "@a", "`a", "|", ">", "[a]", "{a}", ",", "'", "\"", "\\", "\\n", "é",
    "日本", "🦀", "\t", "\n", "\r", "\u{0}", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "\u{fffd}",
    "{{", "}}", "{{{", "{{ .Values.a }}", "{{- /*", "<no value>", "\n---\n", "\n  ", "\n\t", "\n\n",
];

/// Each word, and random runs of them.
fn texts() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut run = || (0..random.usize(2..6)).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<String>();
    let runs: Vec<String> = (0..600).map(|_| run()).collect();
    WORDS.iter().map(|&word| word.to_owned()).chain(runs).chain(["long ".repeat(400) + "line"]).collect()
}

/// A project whose one CRD has a default with the texts as values and as keys, and that default.
fn awkward(group: &str, settings: &str) -> (Project, Value) {
    let keys = texts().into_iter().filter(|text| text.len() < 1000 && !text.contains("<no value>"));
    let keys: Map<String, Value> = keys.map(|key| (key, json!(1))).collect();
    let numbers = json!([0, -1, 0.1, 1.5e-7, 1.5e300, i64::MAX, i64::MIN]);
    let default =
        json!({"texts": texts(), "keys": keys, "numbers": numbers, "empty": [{}, [], [[]]], "last": "a\nb\n\n"});
    let spec = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "default": default});
    let project = project_of(&[crd(group, "Text", spec)], settings);
    generate(&project).succeeds();
    (project, default)
}

#[track_caller]
fn assert_same(read: &Value, meant: &Value) {
    let read = &spec_of(read)["default"];
    for (read, meant) in read["texts"].as_array().unwrap().iter().zip(meant["texts"].as_array().unwrap()) {
        assert_eq!(read, meant);
    }
    for key in meant["keys"].as_object().unwrap().keys() {
        assert!(read["keys"].get(key).is_some(), "the key {key:?} is lost");
    }
    assert_eq!(read, meant);
}

#[test]
fn kubectl_and_serde_yaml_read_what_we_meant() {
    let (project, meant) = awkward("text.crds.test", "");
    let file = "generated/crds/text.crds.test_texts.yaml";
    assert_same(&yaml(&project.read(file)), &meant);
    assert!(project.read(file).lines().all(|line| line.trim_end_matches([' ', '\t']) == line));

    let created = Server::shared().kubectl().args(["create", "-o", "json", "-f"]).arg(project.path(file)).run();
    let created = created.succeeds();
    assert_eq!(created.stderr, "");
    assert_same(&serde_json::from_str(&created.stdout).unwrap(), &meant);
}

#[test]
fn helm_renders_what_we_meant() {
    let (project, meant) = awkward("helm.crds.test", "[[crds.destinations]]\ndir = 'chart/templates'\nformat = 'helm'");
    project.write("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n");
    let rendered = tool("helm").arg("template").arg(project.path("chart")).run().succeeds();
    assert_same(&documents(&rendered.stdout)[0], &meant);
}
