//! What is behind a gate exists only in the feature sets that turn it on.

use serde_json::json;

use super::{Installed, Snippets, assert_none, crds_in};

const SETS: &str = "[feature-sets]\nFirst = [\"A\"]\nBoth = [\"A\", \"B\"]\n";

const GATED: &str = r#"
    @kind(version = "v1")
    #[crd(rule("!has(self.extra) || self.extra < 10", message = "too much", gate = "B"))]
    struct Spec {
        #[serde(default)] mode: Mode,
        #[serde(default)] #[crd(except(Alpha))] other_mode: Mode,
        #[crd(gate = "A")] extra: Option<u8>,
        #[serde(default)] limits: Limits,
        store: Option<Store>,
        either: Option<Either>,
    }
    @type #[derive(Default)] enum Mode { #[default] Plain, #[crd(gate = "A")] Alpha, #[crd(gate = "B")] Beta }
    @type #[derive(Default)] #[serde(default)] struct Limits { soft: u8, #[crd(gate = "A")] hard: u8 }
    @type #[serde(tag = "type")] enum Store { Memory, #[crd(gate = "A")] Disk { path: String } }
    @type #[crd(exactly_one_of(old, new))] struct Either { old: Option<u8>, #[crd(gate = "B")] new: Option<u8> }

    @type #[derive(CustomResource)] #[kube(group = "example.com", version = "v1", kind = "Preview")]
    #[crd(gate = "B")]
    struct PreviewSpec {}
"#;

#[test]
fn gates_compose() {
    let snippets = Snippets::new();
    snippets.project.write("crdsmith.toml", SETS);
    snippets.generate(GATED).succeeds().never_says("warning");
    let [none, first, both] =
        ["crds", "crds-First", "crds-Both"].map(|dir| crds_in(&snippets.project, &format!("generated/{dir}")));
    assert_eq!([&none, &first, &both].map(|crds| crds.contains_key("Preview")), [false, false, true]);
    let sets = [(&none, "no-gate"), (&first, "one-gate"), (&both, "two-gates")];
    let sets = sets.map(|(crds, label)| Installed::new(&crds["Thing"], label));

    let verdicts = |spec| sets.each_ref().map(|api| api.try_create(&spec).is_success());
    assert_eq!(verdicts(json!({"mode": "Alpha"})), [false, true, true]);
    assert_eq!(verdicts(json!({"mode": "Beta"})), [false, false, true]);
    assert_eq!(verdicts(json!({"other_mode": "Alpha"})), [false, false, false]);
    assert_eq!(verdicts(json!({"other_mode": "Beta"})), [false, false, true]);
    assert_eq!(verdicts(json!({"extra": 10})), [true, true, false]);
    assert_eq!(verdicts(json!({"store": {"type": "Memory"}})), [true, true, true]);
    assert_eq!(verdicts(json!({"store": {"type": "Disk", "path": "/"}})), [false, true, true]);
    assert_eq!(verdicts(json!({"either": {"old": 1}})), [true, true, true]);
    assert_eq!(verdicts(json!({"either": {"new": 1}})), [false, false, true]);

    let stored = sets.each_ref().map(|api| api.try_create(&json!({"extra": 1})).accepted()["spec"].clone());
    assert_eq!(json!([stored[0]["extra"], stored[0]["limits"]]), json!([null, {"soft": 0}]));
    assert_eq!(json!([stored[1]["extra"], stored[1]["limits"]]), json!([1, {"soft": 0, "hard": 0}]));
}

#[test]
fn a_gate_must_leave_an_api_that_works() {
    let snippets = Snippets::new();
    snippets.project.write("crdsmith.toml", "[feature-sets]\nPreview = [\"Turbo\"]\n");
    let mode = r#"@type #[derive(Default)] enum Mode { Plain, #[default] #[crd(gate = "Turbo")] Fast }"#;
    let cases = [
        ("error", "required-gated-field", "Option", r#"#[crd(gate = »"Turbo")] a: u8"#),
        ("error", "forbidden-default", "behind the gate", "#[serde(»default)] a: Mode"),
        ("error", "no-values", "without its gates", "#[crd(»only(Fast))] a: Mode"),
        ("error", "no-values", "no variant left", r#"a: Data } @type enum »Data { #[crd(gate = "Turbo")] A(u8)"#),
        ("error", "unknown-gate", "has `Turbo`", r#"#[crd(gate = »"Turbp")] a: Option<u8>"#),
        ("warning", "gate-in-no-set", "in no CRD", r#"a: Mode, #[crd(gate = »"Other")] b: Option<u8>"#),
    ];
    assert_none(cases.into_iter().filter_map(|(level, name, words, fields)| {
        snippets.expect(&Snippets::kind(fields, mode), level, name, words).err()
    }));
    snippets.generate(&Snippets::kind("a: u8", "")).succeeds().says("unused-gate").says("crdsmith.toml");
}
