//! When two CRDs, or two objects, say the same.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// Only the layout of descriptions, the order of `required` and the envelope may differ.
#[track_caller]
pub fn assert_same_crds(expected: &[Value], actual: &[Value]) {
    let by_name = |crds: &[Value]| -> Value {
        json!(
            crds.iter()
                .map(|crd| (crd["metadata"]["name"].as_str().unwrap(), essence(crd)))
                .collect::<BTreeMap<_, _>>()
        )
    };
    assert!(!expected.is_empty());
    assert_no_differences(&by_name(expected), &by_name(actual));
}

/// A null is as good as no member, and a quantity may be a number or its text.
#[track_caller]
pub fn assert_same_meaning(expected: &[Value], actual: &[Value]) {
    fn meaning(value: &Value, like: &Value) -> Value {
        match value {
            Value::Object(members) => {
                members.iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key, meaning(it, &like[key]))).collect()
            }
            Value::Array(items) => items.iter().enumerate().map(|(index, it)| meaning(it, &like[index])).collect(),
            Value::Number(number) if like.as_str() == Some(&number.to_string()) => like.clone(),
            _ => value.clone(),
        }
    }
    assert!(!expected.is_empty());
    let (expected, actual) = (json!(expected), json!(actual));
    assert_no_differences(&meaning(&expected, &actual), &meaning(&actual, &Value::Null));
}

#[track_caller]
fn assert_no_differences(expected: &Value, actual: &Value) {
    let mut found = Vec::new();
    differences(expected, actual, "", &mut found);
    assert!(found.is_empty(), "{} differences:\n{}", found.len(), found[..found.len().min(40)].join("\n"));
}

fn differences(expected: &Value, actual: &Value, path: &str, found: &mut Vec<String>) {
    match (expected, actual) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                differences(&expected[key], &actual[key], &format!("{path}/{key}"), found);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                differences(left, right, &format!("{path}/{index}"), found);
            }
        }
        (Value::Number(left), Value::Number(right)) if left.is_f64() && left.as_f64() == right.as_f64() => {}
        (Value::Number(left), Value::Number(right)) if right.is_f64() && left.as_f64() == right.as_f64() => {}
        _ if expected == actual => {}
        _ => found.push(format!("{path}: {:.600} became {:.600}", expected.to_string(), actual.to_string())),
    }
}

/// Without what the server would fill in or ignore.
fn essence(crd: &Value) -> Value {
    let mut spec = crd["spec"].clone();
    let kind = spec["names"]["kind"].as_str().unwrap().to_owned();
    let names = spec["names"].as_object_mut().unwrap();
    names.entry("listKind").or_insert(format!("{kind}List").into());
    names.entry("singular").or_insert(kind.to_lowercase().into());
    spec.as_object_mut().unwrap().retain(|_, it| *it != false && *it != json!({"strategy": "None"}));
    let mut versions = BTreeMap::new();
    for mut version in spec["versions"].take().as_array().unwrap().iter().cloned() {
        version.as_object_mut().unwrap().retain(|_, it| *it != false && *it != json!({}) && *it != json!([]));
        let root = &mut version["schema"]["openAPIV3Schema"];
        if let Some(properties) = root.get_mut("properties").and_then(Value::as_object_mut) {
            let is_plain = |it: &Value| it.as_object().unwrap().keys().all(|key| key == "type" || key == "description");
            properties.retain(|name, it| !(["apiVersion", "kind", "metadata"].contains(&&**name) && is_plain(it)));
        }
        tidy(root);
        versions.insert(version["name"].as_str().unwrap().to_owned(), version);
    }
    spec["versions"] = json!(versions);
    json!({"labels": crd["metadata"]["labels"], "annotations": crd["metadata"]["annotations"], "spec": spec})
}

fn tidy(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("description", Value::String(text)) => *text = text.split_whitespace().collect::<Vec<_>>().join(" "),
            ("required", Value::Array(names)) => names.sort_by_key(Value::to_string),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(tidy),
            ("items" | "additionalProperties", below) => tidy(below),
            _ => {}
        }
    }
    let is_empty = |value: &Value| [json!({}), json!([]), json!(""), json!(false)].contains(value);
    keywords.retain(|keyword, it| {
        ["default", "example", "not", "additionalProperties"].contains(&&**keyword) || !is_empty(it)
    });
}
