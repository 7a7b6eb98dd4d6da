//! Manifests as people save them mean what they mean to kubectl.

use crdsmith_schemas::Origin;
use crdsmith_schemas::manifest::{self, Manifest, Node};
use crdsmith_tests::{Project, Run, tool};
use serde_json::Value;

use super::rounded;

const HEAD: &str = "apiVersion: a.test/v1\nkind: A\nmetadata: {name: a, labels: {a: b}}\n";
const JSON_HEAD: &str = r#""apiVersion": "a.test/v1", "kind": "A", "metadata": {"name": "a", "labels": {"a": "b"}}"#;

const SCALARS: &str = "
    0644 0o17 0x1F 0X1f 0b11 -0b11 +12 -0 08 09.5 1_000 1__0 _1 0x 0x_f 1.0 1. .5 -.5 +.5e1 1e3
    1E-2 1e 1e19 1e400 1.5e+3
    9223372036854775807 9223372036854775808 -9223372036854775809 123456789012345678901234567890
    12:30 1.2.3 + . ._5 .1_0 +inf
    y N yes NO on Off oN true TRUE tRUE null Null ~ nil 2001-12-14 2001-12-14T21:59:43Z 1Gi 100m 50% = <<";

const BODIES: &[&str] = &[
    "a: !!str 1\nb: !!int '1'\nc: !!float 1\nd: !!binary aGk=\ne: !custom 1\nf: !!bool yes\ng: 'no'\nh:\n",
    "a: {1: a, 0x10: b, yes: c, 1.5: d, 'on': e, 2001-01-01: f}\n",
    "a: &a {x: 1, z: 2}\nb: {<<: *a, x: 3}\nc: {x: 3, <<: *a}\n\
     d: {<<: [{x: 4}, *a]}\ne: {'<<': *a}\nf: [*a, &s s, *s]\n",
    "a: 1\na: 2\n",
    "a: |\n  x\n\n  y\nb: >-\n  x\n  y\nc: |+\n  x\n\nd: \"x\n  y\\\n  z\\u00e9\\x41\"\n\
     e: x\n  y # z\nf: |\n  no newline at the end",
    "a: [x, y,]\nb: {x: 1,}\nc: [x: 1]\nd: {x}\ne:\n- - 1\n-\n? f\n: g\n",
    "a:\t1\nb: x\ty \nc: é😀 # é\nd: 'it''s'\ne: a#b\nf: http://a:1/b\n",
    "a: [\n1,\n2\n]\nb: \"x\ny\"\n",
    "a: 1\n...\n",
    "a: [x:, --x=a:b, -v, -]\nb: {x:}\nc: \"x\"#y\nd: [x,#y\n z]#y\ne: |#y\n  x\n",
    "a: [\n\t'x',\t\"y\n\tz\"\n]\t\nb: x\n  \ty\nc: |\n  x\n  \ty\nd: |2\n  \tx\n",
];

const UNREADABLE: &[&str] = &[
    "a: .inf\n",
    "a: *b\n",
    "a: &a [*a]\n",
    "a: {~: 1}\n",
    "a:\n\tb: 1\n",
    "a: {<<: 1}\n",
    "a: !!int x\n",
    "--- a\n",
    "a: b: c\n",
    "a: @b\n",
    "a: [::1]\n",
    "a: [:8080]\n",
    "a: [https://a.test/b?c=d]\n",
    "a: {b:[1]}\n",
    "a: \"\\/\"\n",
    "a: \"\\ud83d\\ude00\"\n",
    "a: &b.c 1\n",
    "a:\n-\tb\n",
    "a: b\n\t\nc: d\n",
    "a: 'b'\n\t# c\n",
    "a: |\n  \tb\n",
];

fn read_by_kubectl(text: &str) -> Option<Vec<Value>> {
    let finished = tool("kubectl")
        .args(["label", "--local", "--filename=-", "--output=json", "--overwrite", "a=b"])
        .run_with_input(text);
    let objects = serde_json::Deserializer::from_str(&finished.stdout).into_iter().map(Result::unwrap);
    (finished.code == Some(0)).then(|| objects.collect())
}

fn read_by_crdsmith(text: &str) -> Option<Vec<Value>> {
    let Manifest { documents, findings } = Manifest::parse(text, Origin::default());
    findings
        .iter()
        .all(|finding| !finding.is_error())
        .then(|| manifest::objects(documents).iter().map(Node::to_json).collect())
}

#[track_caller]
fn assert_read_alike(text: &str, objects: usize) {
    let (real, ours) = (read_by_kubectl(text).expect("kubectl reads it"), read_by_crdsmith(text).expect("we read it"));
    assert_eq!((real.len(), ours.len()), (objects, objects));
    for (real, ours) in real.iter().zip(&ours) {
        assert_eq!(rounded(ours), rounded(real));
    }
}

#[test]
fn scalars_have_the_types_that_kubectl_gives_them() {
    let documents: Vec<_> =
        SCALARS.split_whitespace().map(|scalar| format!("{HEAD}text: '{scalar}'\nvalue: {scalar}\n")).collect();
    assert_read_alike(&documents.join("---\n"), documents.len());
}

#[test]
fn yaml_means_the_same_with_any_line_ends_and_separators() {
    let text: String = BODIES.iter().map(|body| format!("\n--- # next\n# empty\n---\n{HEAD}{body}")).collect();
    assert_read_alike(&text, BODIES.len());
    assert_read_alike(&format!("\u{feff}{}", text.replace('\n', "\r\n")), BODIES.len());
    assert_read_alike(&format!("{HEAD}a: |\n  no newline at the end"), 1);
}

#[test]
fn json_and_lists_stand_for_their_objects() {
    let long_key = "k".repeat(2000);
    let object = format!(
        "{{{JSON_HEAD},\n\t\"a\":[1.0,1E2,-0,\"\\ud83d\\ude00\\/\u{7f}\u{85} \u{2028}\",\"yes\"],\"{long_key}\"\n:1}}"
    );
    assert_read_alike(&format!("{object}\n{object}{object}"), 3);
    // kubectl 1.34 goes on as YAML where JSON fails. The one on PATH may be older, and 1.32 does not.
    assert_eq!(read_by_crdsmith(&format!("{object}\n---\n{HEAD}")).unwrap().len(), 2);
    assert_eq!(read_by_crdsmith(&format!("{{{JSON_HEAD}, flow: yes}}")).unwrap()[0]["flow"], true);
    assert_read_alike(&format!("apiVersion: v1\nkind: List\nitems:\n- {{{JSON_HEAD}}}\n- {{{JSON_HEAD}}}\n"), 2);
    assert_read_alike("apiVersion: a.test/v1\nkind: AList\nitems:\n- metadata: {name: a, labels: {a: b}}\n", 1);
}

#[test]
fn what_kubectl_cannot_read_is_an_error() {
    for body in UNREADABLE {
        let text = format!("{HEAD}{body}");
        assert_eq!((read_by_kubectl(&text), read_by_crdsmith(&text)), (None, None), "{body}");
    }
}

/// Returns a body of brackets, punctuation and white space, of which a good share is valid.
fn random_body(random: &mut fastrand::Rng) -> String {
    const FRAMES: [&str; 12] = [
        "a: [%]\n",
        "a: [%, %]\nb: 1\n",
        "a: {k: %}\n",
        "a: {%}\n",
        "a:\n  b: [x,\n%\n  ]\n",
        "a:%x\n%\nb: 1\n",
        "a:\n-%\n- y%\n",
        "a:\n  b: x%\n  c: 'y'%\n",
        "a: |%\n  x\n%\nb: 1\n",
        "a:\n  - >-\n   %\n    y\n",
        "a: \"x%\"%\n",
        "a:\n- k:%\n  l: %\n",
    ];
    const PIECES: [&str; 24] = [
        "x", "x", "y1", "é", " ", " ", "  ", "\t", "\t", "\n", "\n  ", "\n    ", ":", ":", ": ", "-", "?", ",", "#",
        "/", "[x]", "{}", "'q'", "\"q\"",
    ];
    let mut parts = random.choice(FRAMES).unwrap().split('%');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let filling: String = (0..random.usize(..5)).filter_map(|_| random.choice(PIECES)).collect();
        text + &filling + part
    })
}

#[test]
fn brackets_and_tabs_get_the_verdict_of_kubectl() {
    let mut random = fastrand::Rng::with_seed(1);
    let (project, mut texts) = (Project::empty(), Vec::new());
    for index in 0..4000 {
        texts.push(HEAD.replace("name: a", &format!("name: '{index}'")) + &random_body(&mut random));
        project.write(&format!("{index}.yaml"), &texts[index]);
    }
    // kubectl goes on after a file that it cannot read.
    let label = ["label", "--local", "--output=json", "--overwrite", "a=b", "--filename"];
    let printed = tool("kubectl").args(label).arg(project.root()).run().stdout;
    let mut of_kubectl = vec![None; texts.len()];
    for object in serde_json::Deserializer::from_str(&printed).into_iter::<Value>().map(Result::unwrap) {
        let index: usize = object["metadata"]["name"].as_str().unwrap().parse().unwrap();
        of_kubectl[index] = Some(vec![object]);
    }
    assert!((1000..3000).contains(&of_kubectl.iter().flatten().count()));

    let mut faults = Vec::new();
    for (text, real) in texts.iter().zip(of_kubectl) {
        // kubectl reads `[?x]` as `[{x: null}]`, which nobody means.
        let findings = Manifest::parse(text, Origin::default()).findings;
        let is_refused_on_purpose = findings.iter().any(|finding| finding.message.contains("start of a key"));
        let ours = read_by_crdsmith(text);
        if ours != real && !is_refused_on_purpose {
            faults.push(format!(
                "{:?}: {findings:?}, kubectl reads it: {}",
                text.split_once("}}\n").unwrap().1,
                real.is_some()
            ));
        }
    }
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n"));
}
