//! `[schemas]` in crdsmith.toml, which spares an operator every edit of its source.

use serde_json::{Value, json};

use crate::shapes::{Snippets, assert_none, crds_in};

const UNKNOWN: &str = r#"
    fn computed(_: &mut schemars::SchemaGenerator) -> schemars::Schema { serde_json::from_str(&host()).unwrap() }
    fn host() -> String { std::env::var("HOST").unwrap() }"#;

fn with_entries(entries: &str) -> Snippets {
    let snippets = Snippets::new();
    snippets.project.write("crdsmith.toml", format!("[schemas]\n{entries}\n"));
    snippets
}

fn spec_of(crd: &Value) -> &Value {
    &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
}

/// Pastes the entries that the errors of a source offer, and says what is wrong if the next run does not succeed.
fn paste_the_offers(source: &str, name: &str) -> Result<(), String> {
    let snippets = Snippets::new();
    let report: Value = serde_json::from_str(&snippets.generate(source).stdout).unwrap();
    let errors: Vec<_> = report["diagnostics"].as_array().unwrap().iter().filter(|it| it["level"] == "error").collect();
    if errors.is_empty() || errors.iter().any(|error| error["name"] != name || error["kind"] != "Thing") {
        return Err(format!("expected {name} in Thing for {source}, got {report}"));
    }
    let helps = errors.iter().flat_map(|error| error["help"].as_array().unwrap());
    let offers = helps.filter_map(|help| help.as_str()?.split_once("`[schemas]`, then `")?.1.split('`').next());
    let entries = Vec::from_iter(std::collections::BTreeSet::from_iter(offers)).join("\n");
    snippets.project.write("crdsmith.toml", format!("[schemas]\n{entries}\n"));
    let run = snippets.generate(source);
    if run.code == Some(0) && !run.stdout.contains("unused-setting") {
        return Ok(());
    }
    Err(format!("{source}\nwith {entries}\ngives {}", run.output()))
}

#[test]
fn every_offered_entry_works_as_it_is() {
    let by_hand = "#[derive(Deserialize)] struct S {} \
        impl schemars::JsonSchema for S { fn json_schema(g: &mut SchemaGenerator) -> Schema { computed(g) } }";
    let cases = [
        ("cannot-evaluate", r#"#[schemars(schema_with = "computed")] a: String"#, ""),
        ("cannot-evaluate", r#"#[serde(default = "host")] r#type: String"#, ""),
        ("cannot-evaluate", r#"#[serde(default = "host")] #[schemars(schema_with = "computed")] a: String"#, ""),
        ("cannot-evaluate", "#[schemars(regex(pattern = host()))] a: String", ""),
        ("cannot-evaluate", "a: Vec<S>", by_hand),
        ("cannot-evaluate", "a: S", "@type #[x_kube(validation = Rule::new(host()))] struct S {}"),
        ("cannot-evaluate", "a: E", r#"@type enum E { #[schemars(schema_with = "computed")] A(String) }"#),
        ("cannot-evaluate", "a: E", r#"@type enum E { A { #[serde(default = "host")] b: String } }"#),
        ("unresolved-name", "a: Option<made::ByMacro>", ""),
        ("unresolved-name", r#"#[schemars(schema_with = "absent")] a: u8"#, ""),
        ("unreadable-type", r#"#[serde(with = "codec")] a: Vec<u8>"#, "mod codec {}"),
        ("unreadable-type", "a: Box<dyn Send>", ""),
        ("unreadable-type", "a: std::ffi::CString", ""),
        ("unreadable-type", "a: inner::S", "mod inner { pub struct S; }"),
        ("no-structural-form", "a: E, b: Vec<E>", "@type enum E { A, B(String) }"),
        ("no-structural-form", "a: Option<(u8, String)>, b: ()", ""),
        ("no-structural-form", "a: S<u8>", "@type struct S<T>(Vec<(T, T)>);"),
        ("no-structural-form", "a: BTreeMap<Vec<u8>, u8>", ""),
        ("no-structural-form", "#[serde(flatten)] a: E, b: u8", "@type enum E { A }"),
        ("recursive-type", "a: A", "@type struct A { b: Vec<B> } @type struct B { a: Option<Box<A>> }"),
        ("recursive-type", "a: E", "@type enum E { Not(Box<E>), All { of: Vec<E> } }"),
        (
            "recursive-type",
            "a: k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSONSchemaProps",
            "",
        ),
    ];
    let root = r#"@kind(version = "v1", schema = "manual") struct Spec {}
        impl schemars::JsonSchema for Thing { fn json_schema(g: &mut SchemaGenerator) -> Schema { computed(g) } }"#;
    let sources = cases.map(|(name, fields, items)| (name, Snippets::kind(fields, items)));
    let sources = sources.into_iter().chain([("cannot-evaluate", root.to_owned())]);
    assert_none(sources.filter_map(|(name, source)| paste_the_offers(&format!("{source}{UNKNOWN}"), name).err()));
}

#[test]
fn a_field_is_named_by_its_path_or_by_the_end_of_it() {
    let items = r#"pub use parts::v1::Wick as Exported;
        mod parts { pub mod v1 { use crate::*; @type #[serde(rename_all = "camelCase")] pub struct Wick {
            /// How long it is.
            #[schemars(schema_with = "crate::computed", length(max = 4))] full_length: Missing, other: bool,
        } } }"#;
    let source = Snippets::kind("wick: parts::v1::Wick", &format!("{items}{UNKNOWN}"));
    for owner in ["snippets::parts::v1::Wick::", "crate::parts::v1::Wick::", "v1::Wick::", "Wick.", "Exported::"] {
        let crd = with_entries(&format!("\"{owner}full_length\" = {{ type = \"string\" }}")).crd(&source);
        let wick = &spec_of(&crd)["properties"]["wick"];
        let length = json!({"description": "How long it is.", "type": "string", "maxLength": 4});
        assert_eq!(wick["properties"], json!({"fullLength": length, "other": {"type": "boolean"}}), "{owner}");
        assert_eq!(wick["required"], json!(["fullLength", "other"]));
    }
}

#[test]
fn a_default_is_stated_dropped_or_kept() {
    let fields = r#"#[serde(default = "host")] stated: String, #[serde(default = "host")] dropped: String,
        #[serde(default)] kept: bool, #[serde(default = "host")] unknown: String, needed: String"#;
    let snippets = with_entries(
        r#""Spec::stated" = { default = "localhost" }
        "Spec::dropped" = { type = "string", minLength = 1, no-default = true }
        "Spec::kept" = { type = "boolean" }
        "Spec::unknown" = { type = "string" }
        "Spec::needed" = { no-default = true }"#,
    );
    let run = snippets.generate(&Snippets::kind(fields, UNKNOWN)).succeeds().says("no-default = true");
    assert_eq!(run.stdout.matches("cannot-evaluate").count(), 1, "only the unknown default is a warning");
    let crds = crds_in(&snippets.project, "generated/crds");
    let expected = json!({
        "stated": {"type": "string", "default": "localhost"},
        "dropped": {"type": "string", "minLength": 1},
        "kept": {"type": "boolean", "default": false},
        "unknown": {"type": "string"},
        "needed": {"type": "string"},
    });
    let spec = spec_of(&crds["Thing"]);
    assert_eq!((&spec["properties"], &spec["required"]), (&expected, &json!(["needed"])));
}

#[test]
fn an_entry_that_names_nothing_or_too_much_is_reported_at_its_line() {
    let items = "mod x { use crate::*; @type pub struct S { size: u8 } } mod y { use crate::*; @type pub struct S { size: u8 } }";
    let source = Snippets::kind("base_colour: String, x: x::S, y: y::S", items);
    for (key, level, words) in [
        (r#""Spec::baseColour""#, "warning", "did you mean `snippets::Spec::base_colour`"),
        (r#""bytesize::ByteSize""#, "warning", "no kind uses"),
        (r#""Thing.spec.base_colour""#, "warning", "did you mean `snippets::Spec::base_colour`"),
        (r#""""#, "warning", "no kind uses"),
        (r#""S::size""#, "error", "snippets::y::S::size"),
        ("Spec.base_colour", "error", "in quotes"),
    ] {
        let run = with_entries(&format!("\n{key} = {{ type = \"string\" }}")).generate(&source);
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let is_it = |it: &Value| {
            it["level"] == level && it["file"] == "crdsmith.toml" && it["line"] == 3 && it.to_string().contains(words)
        };
        assert!(report["diagnostics"].as_array().unwrap().iter().any(is_it), "{key}: {report}");
    }
}
