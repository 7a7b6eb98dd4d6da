//! What crdsmith reads from a crate's source, against what kube-derive makes when the crate is compiled.

#[path = "../fixtures/kube-derive/attributes.rs"]
mod attributes;
#[path = "../fixtures/new-operator/src/lib.rs"]
mod new_operator;
#[path = "../fixtures/kube-derive/unions.rs"]
mod unions;

use crdsmith_tests::{Project, Run, Server, yaml};
use kube::CustomResourceExt;
use serde_json::{Map, Value, json};

use crate::crdsmith;

type Node = Map<String, Value>;

/// The list in docs/guide/adopting.md. Each function takes its difference out of kube's node, or out of ours.
/// Unions have none here: where kube writes a `oneOf`, ours must be the same.
const INTENDED_DIFFERENCES: [fn(&mut Node, &mut Node); 5] =
    [descriptions, integer_ranges, optional_enums, scalars_of_kubernetes, nulls_in_defaults];

fn descriptions(theirs: &mut Node, ours: &mut Node) {
    let letters = |text: Option<Value>| {
        text.as_ref().and_then(Value::as_str).unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), "")
    };
    let (their_text, our_text) = (letters(theirs.remove("description")), letters(ours.remove("description")));
    let is_of_core_scalar = ["Quantityisafixedpoint", "Timeisawrapper", "IntOrStringisatype"]
        .iter()
        .any(|start| their_text.starts_with(start));
    if !our_text.contains(&their_text) && !is_of_core_scalar {
        theirs.insert("description".into(), their_text.into());
        ours.insert("description".into(), our_text.into());
    }
}

fn integer_ranges(theirs: &mut Node, ours: &mut Node) {
    if theirs.get("type") == Some(&"integer".into()) {
        if theirs.get("format").is_some_and(|format| format != "int32" && format != "int64") {
            theirs.insert("format".into(), ours["format"].clone());
        }
        add_missing(theirs, ours, &["minimum", "maximum"]);
    }
}

fn optional_enums(theirs: &mut Node, _: &mut Node) {
    if let Some(Value::Array(values)) = theirs.get_mut("enum") {
        values.retain(|value| !value.is_null());
        theirs.remove("nullable");
    }
}

fn scalars_of_kubernetes(theirs: &mut Node, ours: &mut Node) {
    if ours.contains_key("x-kubernetes-int-or-string") {
        add_missing(theirs, ours, &["anyOf", "pattern", "minimum", "maximum"]);
        // kube lets null into a field that has a default too, where serde cannot read it.
        theirs.retain(|keyword, _| keyword != "nullable" || !ours.contains_key("default"));
    } else if theirs.get("format") == Some(&"date-time".into()) {
        add_missing(theirs, ours, &["pattern", "not"]);
    }
}

fn nulls_in_defaults(theirs: &mut Node, _: &mut Node) {
    if let Some(Value::Object(default)) = theirs.get_mut("default") {
        default.retain(|_, member| !member.is_null());
    }
    theirs.retain(|keyword, value| keyword != "default" || !value.is_null());
}

fn add_missing(theirs: &mut Node, ours: &Node, keywords: &[&str]) {
    for (keyword, value) in ours.iter().filter(|(keyword, _)| keywords.contains(&keyword.as_str())) {
        theirs.entry(keyword).or_insert_with(|| value.clone());
    }
}

/// Normalizes a keyword's value, so that numbers compare by value and sets compare in any order.
fn comparable(keyword: &str, value: Option<&Value>) -> Option<Value> {
    Some(match value? {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(set) if ["enum", "required"].contains(&keyword) => {
            set.iter().map(Value::to_string).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
        }
        other => other.clone(),
    })
}

fn compare_schemas(path: &str, theirs: &Value, ours: &Value, differences: &mut Vec<String>) {
    let (Some(mut theirs), Some(mut ours)) = (theirs.as_object().cloned(), ours.as_object().cloned()) else {
        if theirs != ours {
            differences.push(format!("{path}: {theirs} against {ours}"));
        }
        return;
    };
    for remove_difference in INTENDED_DIFFERENCES {
        remove_difference(&mut theirs, &mut ours);
    }
    for keyword in keys_of(&theirs, &ours) {
        let (their_value, our_value) = (theirs.get(&keyword), ours.get(&keyword));
        match (keyword.as_str(), their_value, our_value) {
            ("properties", Some(Value::Object(theirs)), Some(Value::Object(ours))) => {
                for name in keys_of(theirs, ours) {
                    let property = |node: &Node| node.get(&name).cloned().unwrap_or_default();
                    compare_schemas(&format!("{path}.{name}"), &property(theirs), &property(ours), differences);
                }
            }
            ("items" | "additionalProperties", Some(theirs), Some(ours)) => {
                compare_schemas(&format!("{path}[*]"), theirs, ours, differences);
            }
            _ if comparable(&keyword, their_value) == comparable(&keyword, our_value) => {}
            _ => differences.push(format!("{path} {keyword}: {their_value:?} against {our_value:?}")),
        }
    }
}

fn keys_of(one: &Node, other: &Node) -> std::collections::BTreeSet<String> {
    one.keys().chain(other.keys()).cloned().collect()
}

/// Splits a CRD of one version into its spec and its schema, without the members that only one of the tools writes.
fn split(mut crd: Value) -> (Value, Value) {
    let version = crd["spec"]["versions"][0].as_object_mut().unwrap();
    let mut root = version.remove("schema").unwrap()["openAPIV3Schema"].take();
    version.retain(|_, value| *value != json!([]) && *value != json!({}));
    crd["spec"]["names"].as_object_mut().unwrap().retain(|key, value| key != "listKind" && *value != json!([]));
    root.as_object_mut().unwrap().retain(|keyword, _| keyword != "title" && keyword != "description");
    root["properties"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["apiVersion", "kind", "metadata"].contains(&&**name));
    (crd["spec"].take(), root)
}

fn assert_same_but_for_intended_differences(project: &Project, compiled: &[Value]) {
    crdsmith(project.root()).args(["generate", "--only", "crds"]).run().succeeds();
    assert_eq!(project.files("generated/crds").len(), compiled.len());
    let mut differences = Vec::new();
    for theirs in compiled {
        let (plural, group) = theirs["metadata"]["name"].as_str().unwrap().split_once('.').unwrap();
        let ours = yaml(&project.read(&format!("generated/crds/{group}_{plural}.yaml")));
        let verdict = Server::shared().dry_run_crd(&ours);
        assert!(verdict.is_success() && verdict.warnings.is_empty(), "{plural}: {verdict:?}");

        let ((their_spec, their_root), (our_spec, our_root)) = (split(theirs.clone()), split(ours));
        assert_eq!(our_spec, their_spec);
        compare_schemas(plural, &their_root, &our_root, &mut differences);
    }
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn an_ordinary_operator_gets_the_crd_that_it_had() {
    let compiled = serde_json::to_value(new_operator::Cart::crd()).unwrap();
    assert_same_but_for_intended_differences(&Project::fixture("new-operator"), &[compiled]);
}

#[test]
fn unions_keep_the_one_of_that_they_had() {
    let compiled = serde_json::to_value(unions::Backup::crd()).unwrap();
    assert_eq!(compiled.to_string().matches(r#""oneOf""#).count(), 3);
    let project = Project::new_crate("unions", include_str!("../fixtures/kube-derive/unions.rs"));
    assert_same_but_for_intended_differences(&project, &[compiled]);
}

#[test]
fn hand_written_alternatives_validators_and_catch_all_variants_are_as_they_were() {
    let compiled = serde_json::to_value(attributes::Kiln::crd()).unwrap();
    let project = Project::new_crate("attributes", include_str!("../fixtures/kube-derive/attributes.rs"));
    assert_same_but_for_intended_differences(&project, &[compiled]);
}

mod conformance {
    use super::*;

    /// A crate of the published source of `package`. It builds on our versions of kube and k8s-openapi.
    fn published(package: &str, version: &str, more_manifest: &str) -> Project {
        let user = Project::empty();
        let manifest = format!("[package]\nname = 'user'\n[dependencies]\n{package} = '={version}'\n");
        user.write("Cargo.toml", manifest).write("src/lib.rs", "");
        let metadata = user.cargo().args(["metadata", "--format-version", "1"]).run().succeeds().stdout;
        let metadata: Value = serde_json::from_str(&metadata).unwrap();
        let found = metadata["packages"].as_array().unwrap().iter().find(|found| found["name"] == package).unwrap();

        let project = Project::new_crate("published", "");
        project.copy(&found["manifest_path"].as_str().unwrap().replace("Cargo.toml", "src"), "src");
        project.append("Cargo.toml", more_manifest);
        project
    }

    fn compiled_crds(project: &Project, kinds: &[&str]) -> Vec<Value> {
        let crds: String = kinds.iter().map(|kind| format!("published::{kind}::crd(),")).collect();
        let main =
            format!("use kube::CustomResourceExt; fn main() {{ print!(\"{{}}\", serde_json::json!([{crds}])); }}");
        // The target folder is shared, so each crate's program has a name of its own.
        let program = kinds[0].replace("::", "_").to_lowercase();
        project.write(&format!("examples/{program}.rs"), main);
        serde_json::from_str(&project.cargo().args(["run", "--example", &program]).run().succeeds().stdout).unwrap()
    }

    #[test]
    #[ignore = "make conformance"]
    fn gateway_api() {
        let project = published("gateway-api", "0.22.0", "[features]\nexperimental = []\n");
        project.write("src/lib.rs", "pub mod apis;\npub use apis::standard::*;\n");
        project.write("crdsmith.toml", "[crds.annotations]\n'api-approved.kubernetes.io' = 'unapproved'\n");
        let kinds = [
            "backendtlspolicies::BackendTlsPolicy",
            "gatewayclasses::GatewayClass",
            "gateways::Gateway",
            "grpcroutes::GrpcRoute",
            "httproutes::HttpRoute",
            "listenersets::ListenerSet",
            "referencegrants::ReferenceGrant",
            "tlsroutes::TlsRoute",
        ];
        assert_same_but_for_intended_differences(&project, &compiled_crds(&project, &kinds));
    }

    #[test]
    #[ignore = "make conformance"]
    fn prometheus_operator() {
        let project = published("kcr_monitoring_coreos_com", "3.20260613.160609", "");
        let kinds = ["alertmanagers::Alertmanager", "probes::Probe", "servicemonitors::ServiceMonitor"];
        project.write("src/lib.rs", "");
        for module in kinds.map(|kind| kind.split(':').next().unwrap()) {
            // The crate turns its schemas off, and without them there is nothing to compare.
            let source = project.read(&format!("src/v1/{module}.rs")).replace(r#"#[kube(schema = "disabled")]"#, "");
            project.write(
                &format!("src/{module}.rs"),
                source.replace("Deserialize, Clone", "Deserialize, schemars::JsonSchema, Clone"),
            );
            project.append("src/lib.rs", &format!("pub mod {module};\n"));
        }
        assert_same_but_for_intended_differences(&project, &compiled_crds(&project, &kinds));
    }
}
