//! Manifests with one random change each, judged by the real server and by crdsmith.

use std::collections::BTreeMap;
use std::path::Path;

use crdsmith_schemas::manifest::{self, Manifest};
use crdsmith_schemas::{Crd, Finding, Origin, builtin, split_api_version};
use crdsmith_tests::{Response, Server, repository};
use fastrand::Rng;
use serde_json::{Value, json};

mod on_any_release {
    #[test]
    fn nothing_is_refused_that_the_server_takes() {
        super::compare(&super::repository().join("tests/fixtures/builtin"), 1, 600);
    }

    /// `MANIFESTS` names a folder of other manifests, and `REFUSED_TO` one for the mutants that the server refuses.
    #[test]
    #[ignore = "make conformance"]
    fn many_mutants() {
        let folder = super::repository().join(std::env::var("MANIFESTS").unwrap_or("tests/fixtures/builtin".into()));
        super::compare(&folder, 2, std::env::var("CASES").map_or(3000, |text| text.parse().unwrap()));
    }
}

fn objects_in(folder: &Path) -> Vec<Value> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let texts =
        files.filter(|entry| entry.file_type().is_file()).map(|file| std::fs::read_to_string(file.path()).unwrap());
    let objects = texts.flat_map(|text| {
        let Manifest { documents, findings } = Manifest::parse(&text, Origin::default());
        assert!(!findings.iter().any(Finding::is_error), "{findings:?}");
        manifest::objects(documents)
    });
    let is_builtin = |object: &manifest::Node| {
        builtin::has_group(split_api_version(object.text("apiVersion")).0) && object.text("kind") != Crd::KIND
    };
    objects.filter(is_builtin).map(|object| object.to_json()).collect()
}

/// Creates the object in a dry run, as kubectl would in the namespace `default`.
fn dry_run(server: &Server, object: &Value, resources: &mut BTreeMap<String, Value>) -> Response {
    let api_version = object["apiVersion"].as_str().unwrap();
    let base = format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" });
    let listed = resources.entry(base.clone()).or_insert_with(|| server.get(&base).accepted()["resources"].take());
    let is_kind = |resource: &&Value| resource["kind"] == object["kind"] && !resource["name"].to_string().contains('/');
    let resource = listed.as_array().unwrap().iter().find(is_kind).unwrap();
    let scope = if resource["namespaced"] == true { "/namespaces/default" } else { "" };
    // kubectl writes `2.0` as `2`.
    let object = whole_numbers(object);
    server.post(&format!("{base}{scope}/{}?dryRun=All", resource["name"].as_str().unwrap()), &object)
}

fn whole_numbers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(whole_numbers).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (key, whole_numbers(value))).collect(),
        scalar => crdsmith_schemas::whole_as_integer(scalar.clone()),
    }
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, value)| (key.replace('~', "~0").replace('/', "~1"), value)).collect()
        }
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        [vec![format!("{at}/{step}")], pointers(child, &format!("{at}/{step}"))].concat()
    };
    children.into_iter().flat_map(below).collect()
}

/// Makes one of the mistakes that people make: a field that is missing or misspelt, a typo in a value, a value of
/// another type, or an item that is there twice. Returns what it did.
fn mutate(object: &mut Value, rng: &mut Rng) -> String {
    let mut places = pointers(object, "");
    places.retain(|pointer| !["/apiVersion", "/kind"].contains(&pointer.as_str()));
    let pointer = rng.choice(places).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let key = key.replace("~1", "/").replace("~0", "~");
    let what = match (rng.u8(..5), object.pointer_mut(parent).unwrap()) {
        (0, Value::Object(map)) => map.remove(&key).map(|_| "removed"),
        (1, Value::Object(map)) => {
            map.remove(&key).map(|value| map.insert(format!("{key}s"), value)).map(|_| "misspelt")
        }
        (0 | 1, Value::Array(items)) => {
            items.push(items[key.parse::<usize>().unwrap()].clone());
            Some("doubled")
        }
        _ => None,
    };
    let what = what.unwrap_or_else(|| {
        let value = object.pointer_mut(&pointer).unwrap();
        *value = match (rng.bool(), &*value) {
            (true, Value::String(text)) => {
                rng.choice([format!("{text}x"), text.to_uppercase(), format!("{text} b")]).into()
            }
            (true, Value::Number(_)) => rng.choice([json!(-1), json!(0), json!(1.5), json!(1_u64 << 32)]).unwrap(),
            _ => rng.choice([json!(null), json!(""), json!("1"), json!(1), json!(true), json!([]), json!({})]).unwrap(),
        };
        "replaced"
    });
    format!("{what} {pointer}")
}

fn compare(folder: &Path, seed: u64, count: usize) {
    let (server, mut rng, mut resources) = (Server::shared(), Rng::with_seed(seed), BTreeMap::new());
    let ours = |object: &Value| builtin::create(object, server.release().into());
    let mut objects = objects_in(folder);
    for object in &mut objects {
        object["metadata"].as_object_mut().unwrap().remove("namespace");
        dry_run(server, object, &mut resources).accepted();
        ours(object).unwrap_or_else(|refusal| panic!("{refusal}: {object}"));
    }
    // Larger objects have more places to change.
    let weighted = Vec::from_iter(objects.iter().flat_map(|object| vec![object; pointers(object, "").len()]));
    let (mut false_refusals, mut refused, mut caught) = (Vec::new(), 0, 0);
    for number in 0..count {
        let mut mutant = weighted[rng.usize(..weighted.len())].clone();
        let change = mutate(&mut mutant, &mut rng);
        match (dry_run(server, &mutant, &mut resources).is_success(), ours(&mutant)) {
            (true, Ok(_)) => {}
            (true, Err(refusal)) => false_refusals.push(format!("{} with {change}: {refusal}", mutant["kind"])),
            (false, verdict) => {
                (refused, caught) = (refused + 1, caught + usize::from(verdict.is_err()));
                if let Some(folder) = std::env::var_os("REFUSED_TO") {
                    std::fs::write(Path::new(&folder).join(format!("{number}.json")), mutant.to_string()).unwrap();
                }
            }
        }
    }
    println!("{} objects and {count} mutants: the server refuses {refused}, and we catch {caught}", objects.len());
    crate::shapes::assert_none(false_refusals);
    assert!(refused > count / 4 && refused < count * 9 / 10 && 3 * caught > 2 * refused);
}
