//! `tests/fixtures/adapters`, compiled with the published crates. serde and the server judge its CRDs.

use crdsmith_tests::Project;
use serde_json::{Value, json};

use crate::shapes::codec::Codec;
use crate::shapes::{Installed, assert_none, crds_in, generate};

const DEPENDENCIES: &str = r#"
bigdecimal = { version = "0.4", features = ["serde"] }
chrono = { version = "0.4", default-features = false, features = ["serde", "std"] }
either = { version = "1", features = ["serde"] }
garde = { version = "0.22", features = ["derive"] }
humantime-serde = "1"
rust_decimal = { version = "1", features = ["serde-with-float", "serde-with-str"] }
serde_with = { version = "3", features = ["base64", "chrono_0_4", "hex", "json"] }
validator = { version = "0.20", features = ["derive"] }
"#;

/// Every field is tried with each of these.
const VALUES: &str = r#"[
    null, true, 0, 1, 2, -1, 255, 256, 65536, 1.5,
    "", "7", "1,2", "-1.50", "1e40", "1e-40", "90s", "[1]", "word", "AQ==", "AQ", "AR==", "-_8", "+/8=", "2024-02-29T12:00:00Z",
    [], [1], [1, 2], [256], ["7"], ["7", "8"], ["0aFF"], ["0aF"], [null],
    {}, {"a": 1}, {"7": 1}, {"a": "7"}, {"a": ["7"]}
]"#;

#[test]
#[ignore = "make conformance"]
fn serde_reads_what_the_server_stores_and_the_server_stores_what_serde_writes() {
    for features in ["", r#""serde-float", "#, r#""serde-str", "#] {
        let project = Project::fixture("adapters");
        project.append(
            "Cargo.toml",
            &DEPENDENCIES.replace(r#""serde-with-float""#, &format!(r#"{features}"serde-with-float""#)),
        );
        project.edit("Cargo.toml", r#"schemars = "1""#, r#"schemars = { version = "1", features = ["either1"] }"#);
        let codec = Codec::build(&project);
        generate(&project).succeeds().never_says("two-wire-forms").never_says("unreadable-type");
        let crds = crds_in(&project, "generated/crds");
        let only = if features.is_empty() { "" } else { "decimal" };
        judge(&Installed::new(&crds["Adapted"], &format!("adapted-{}", features.len())), &codec, only);
        for kind in ["GardeByKube", "GardeBySchemars", "ValidatorByKube"] {
            let compiled = codec.round_trips(kind, [&Value::Null]).remove(0).unwrap();
            assert_eq!(spec_of(&crds[kind]), spec_of(&compiled), "{kind}");
        }
    }
}

/// Returns the schema of the spec, in which each number is a float, as in kube's.
fn spec_of(crd: &Value) -> Value {
    let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    let mut schema: k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSONSchemaProps =
        serde_json::from_value(spec.clone()).unwrap();
    schema.required.get_or_insert_default().sort();
    json!(schema)
}

/// Tries each field whose name starts with `prefix`, with each value and without any.
fn judge(api: &Installed, codec: &Codec, prefix: &str) {
    let base = codec.round_trips("Default", [&Value::Null]).remove(0).unwrap();
    let values: Vec<Value> = serde_json::from_str(VALUES).unwrap();
    let fields = base.as_object().unwrap().keys().map(String::as_str).chain(["unwrapped", "double"]);
    let mut faults = Vec::new();
    for field in fields.filter(|field| field.starts_with(prefix)) {
        let specs = values.iter().map(Some).chain([None]).map(|value| {
            let mut spec = base.as_object().unwrap().clone();
            spec.remove(field);
            spec.extend(value.map(|value| (field.to_owned(), value.clone())));
            Value::Object(spec)
        });
        let specs: Vec<_> = specs.collect();
        let store =
            |spec: &Value| Some(api.try_create(spec)).filter(|it| it.is_success()).map(|it| it.body["spec"].clone());

        let stored: Vec<_> = specs.iter().filter_map(store).collect();
        assert!(!stored.is_empty() && stored.len() < specs.len(), "{field} gets one verdict for all values");
        for (spec, verdict) in stored.iter().zip(codec.round_trips("Adapted", &stored)) {
            // These two report the type of what is inside a string.
            let looks_into_string =
                |why: &str| spec[field].is_string() && (why.contains("PickFirst") || field == "parsed_json");
            let has_wrong_type =
                |why: &str| why.contains("missing") || (why.contains("invalid type") && !looks_into_string(why));
            let does_not_parse = |why: &String| field.starts_with("parsed") && !has_wrong_type(why);
            if let Some(why) = verdict.err().filter(|why| !does_not_parse(why)) {
                faults.push(format!("{field}: the server stores {:?}: {why}", spec.get(field)));
            }
        }

        let mut written: Vec<_> = codec.round_trips("Adapted", &specs).into_iter().flatten().collect();
        written.dedup();
        for spec in &written {
            let read_back = store(spec).map(|stored| codec.round_trips("Adapted", [&stored]).remove(0));
            if read_back != Some(Ok(spec.clone())) {
                faults.push(format!("{field}: serde writes {:?}, and does not get it back", spec.get(field)));
            }
        }
    }
    assert_none(faults);
}
