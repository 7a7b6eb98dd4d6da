//! Changes to Rust source, among them those that only Terraform's users feel.

use crdsmith_tests::{Project, Run};
use indoc::formatdoc;

use super::{changes, listed};

/// A kind's name, its markers and fields before and after, and the findings.
type Case<'a> = (&'a str, [&'a str; 2], [&'a str; 2], &'a [&'a str]);

/// Each kind as its name, its markers and its fields.
fn source(kinds: &[[&str; 3]], rest: &str) -> String {
    let kind = |[name, markers, fields]: &[&str; 3]| {
        formatdoc! {r#"
            #[derive(Api, kube::CustomResource, Clone, Debug, Deserialize, Serialize)]
            #[kube(group = "source.diff.test", version = "v1", kind = "{name}", namespaced)]
            {markers}
            pub struct {name}Spec {{ {fields} }}
        "#}
    };
    format!(
        "use crdsmith::Api;\nuse serde::{{Deserialize, Serialize}};\n{rest}\n{}",
        kinds.iter().map(kind).collect::<String>()
    )
}

#[test]
fn each_change_fires_its_rules_and_no_other() {
    let optional = |name: &str| format!("#[serde(skip_serializing_if = \"Option::is_none\")] pub {name}: Option<u8>,");
    let (a, b, c) = (optional("a"), optional("b"), optional("c"));
    let cases: &[Case<'_>] = &[
        ("Renamed", ["", &a], ["", &format!("#[crd(terraform(name = \"z\"))] {a}")], &["terraform-renamed spec.a"]),
        ("Pinned", ["", &a], ["", &format!("#[crd(terraform(name = \"a\"))] {a}")], &[]),
        ("Retitled", ["", &a], ["#[crd(terraform(name = \"z\"))]", &a], &["terraform-renamed"]),
        ("Skipped", ["", &a], ["", &format!("#[crd(terraform(skip))] {a}")], &["terraform-removed spec.a"]),
        ("Shown", ["", &format!("#[crd(terraform(skip))] {a}")], ["", &a], &[]),
        ("Hidden", ["", &a], ["#[crd(terraform(skip))]", &a], &["terraform-removed"]),
        ("Dropped", ["", &format!("{a}{b}")], ["", &a], &["field-removed spec.b"]),
        ("Builtin", ["#[crd(builtin)]", &format!("{a}{b}")], ["#[crd(builtin)]", &a], &["terraform-removed spec.b"]),
        (
            "Encoded",
            ["", "pub a: Vec<u8>"],
            ["", "#[crd(terraform(json))] pub a: Vec<u8>"],
            &["terraform-retyped spec.a"],
        ),
        ("Widened", ["", "pub a: u8"], ["", "pub a: i64"], &[]),
        (
            "Frozen",
            ["", &a],
            ["", &format!("#[crd(immutable)] {a}")],
            &["immutable-added spec.a", "terraform-replacement spec.a"],
        ),
        ("Thawed", ["", &format!("#[crd(immutable)] {a}")], ["", &format!("#[crd(immutable(once_set))] {a}")], &[]),
        ("Grown", ["", &a], ["", &format!("{a} #[crd(immutable)] {b}")], &[]),
        (
            "Member",
            ["#[crd(exactly_one_of(a, b))]", &format!("{a}{b}")],
            ["#[crd(exactly_one_of(c, a, b))]", &format!("{a}{b}{c}")],
            &[],
        ),
        ("Variant", ["", "pub a: Tagged"], ["", "pub a: Tagged"], &["enum-value-added spec.a.type"]),
        ("Choice", ["", "pub a: External"], ["", "pub a: External"], &[]),
        ("Gated", ["", &format!("{a} #[crd(gate = \"G\")] {b}")], ["", &a], &["field-removed spec.b"]),
        ("Promoted", ["", &format!("{a} #[crd(gate = \"G\")] {b}")], ["", &format!("{a}{b}")], &[]),
    ];
    let enums = |extra: &str| {
        let derive = "#[derive(Api, Clone, Debug, Deserialize, Serialize)]";
        let variants = format!("A {{ x: u8 }}, {extra} B {{ y: u8, z: Option<u8> }}");
        format!(
            "{derive} #[serde(tag = \"type\")] pub enum Tagged {{ {variants} }} {derive} pub enum External {{ {variants} }}"
        )
    };
    let old = Vec::from_iter(cases.iter().map(|(name, [markers, fields], ..)| [*name, markers, fields]));
    let new = Vec::from_iter(cases.iter().map(|(name, _, [markers, fields], _)| [*name, markers, fields]));
    let [old, new] = [source(&old, &enums("")), source(&new, &enums("C { w: u8 },"))].map(|lib| {
        let project = Project::new_crate("source", &lib);
        project.write("crdsmith.toml", "feature-sets = { Preview = ['G'] }");
        project.cargo().args(["metadata", "--offline", "--format-version", "1"]).run().succeeds();
        project
    });

    let changes = changes(&new, &["--against", old.root().to_str().unwrap()]);
    for (name, _, _, expected) in cases {
        let own = Vec::from_iter(changes.iter().filter(|change| change["kind"] == *name).cloned());
        assert_eq!(listed(&own), *expected, "{name}");
    }
    assert!(changes.iter().all(|change| (change["kind"] == "Gated") == (change["featureSet"] == "Preview")));
}
