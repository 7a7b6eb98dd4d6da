//! The checks of every marker that need no server.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_markers::TABLE;
use crdsmith_tests::Run;
use serde_json::{Value, json};

use super::{
    CASES, IntendedDifference, SOURCE, Verdict, assert_no_faults, derived_crds, generated_crds, new_project,
    read_fixture,
};
use crate::crdsmith;

/// The derived and the generated value, by the kind and the path in its CRD.
type Differences = BTreeMap<String, [Option<Value>; 2]>;

/// Returns the marker on a line of the fixture, if that marker is under test.
fn marker_under_test(line: &str) -> Option<&str> {
    let marker = line.strip_suffix("// under test")?.trim_start().strip_prefix("#[crd(")?;
    marker.split(['(', ')', ' ']).next()
}

#[test]
fn every_row_of_the_table_has_one_case_and_one_use() {
    let rows: Vec<_> = TABLE.iter().map(|definition| definition.name).collect();
    let cases: Vec<_> = CASES.iter().map(|case| case.marker.as_str()).collect();
    assert_eq!(cases, rows, "cases.yaml must have one case for each row, in the order of the table");
    for row in rows {
        let uses = SOURCE.lines().filter(|line| marker_under_test(line) == Some(row)).count();
        assert_eq!(uses, 1, "every_marker.rs must have `{row}` under test once");
    }
}

#[test]
fn every_case_has_a_refused_and_an_accepted_object_or_says_why_not() {
    for case in CASES.iter() {
        let is_refused = |verdict: &Option<Verdict>| matches!(verdict, Some(Verdict::Refused { .. }));
        let refused = case.requests.iter().filter(|request| is_refused(&request.expect)).count();
        match &case.refuses_nothing {
            Some(reason) => assert!(refused == 0 && !reason.is_empty(), "{}", case.marker),
            None => assert!(refused > 0 && refused < case.requests.len(), "{}", case.marker),
        }
        let behaves_differently = case.requests.iter().any(|request| request.derived.is_some());
        assert!(!behaves_differently || !case.differences.is_empty(), "{} lists no difference", case.marker);
    }
}

#[test]
fn the_derived_and_the_generated_crds_differ_only_as_listed() {
    let mut found = Differences::new();
    let [derived, generated] = [derived_crds(), generated_crds()].map(|crds| json!(crds));
    compare("", [Some(&derived), Some(&generated)], &mut found);
    let mut faults = Vec::new();
    let without_markers: Vec<IntendedDifference> = read_fixture("without_markers.yaml");
    for listed in CASES.iter().flat_map(|case| &case.differences).chain(&without_markers) {
        assert!(!listed.reason.is_empty(), "{} has no reason", listed.at);
        let actual = found.remove(&listed.at);
        if actual != Some([listed.derived.clone(), listed.generated.clone()]) {
            faults.push(format!(
                "{} is not as listed: the derived and generated values are {}",
                listed.at,
                json!(actual)
            ));
        }
    }
    for (at, [derived, generated]) in found {
        faults.push(format!("{at} is not listed: derived {}, generated {}", json!(derived), json!(generated)));
    }
    assert_no_faults(&faults);
}

fn compare(path: &str, sides: [Option<&Value>; 2], found: &mut Differences) {
    let below = |step: &str| {
        let path = if path.is_empty() { step.to_owned() } else { format!("{path}/{step}") };
        path.replace("/spec/versions/0/schema/openAPIV3Schema", "/schema")
    };
    match sides {
        [Some(Value::Object(derived)), Some(Value::Object(generated))] => {
            for key in derived.keys().chain(generated.keys()).collect::<BTreeSet<_>>() {
                compare(&below(key), [derived.get(key), generated.get(key)], found);
            }
        }
        [Some(Value::Array(derived)), Some(Value::Array(generated))] if derived.len() == generated.len() => {
            for (index, (derived, generated)) in derived.iter().zip(generated).enumerate() {
                compare(&below(&index.to_string()), [Some(derived), Some(generated)], found);
            }
        }
        // kube writes every bound as a float.
        [Some(Value::Number(derived)), Some(Value::Number(generated))] if derived.as_f64() == generated.as_f64() => {}
        [derived, generated] if derived == generated => {}
        _ => drop(found.insert(path.to_owned(), sides.map(Option::<&Value>::cloned))),
    }
}

#[test]
fn every_marker_changes_what_the_generator_writes() {
    let project = new_project();
    let generate = |left_out: Option<&str>| {
        // An empty line keeps the line numbers, so that only the marker can make a difference.
        let is_left_out = |line: &str| left_out.is_some() && marker_under_test(line) == left_out;
        let lines: Vec<_> = SOURCE.lines().map(|line| if is_left_out(line) { "" } else { line }).collect();
        project.write("src/lib.rs", lines.join("\n"));
        crdsmith(project.root()).arg("generate").run().succeeds();
        project.files("generated")
    };
    let with_all = generate(None);
    let without_effect = TABLE.iter().filter(|definition| generate(Some(definition.name)) == with_all);
    assert_no_faults(
        &without_effect.map(|definition| format!("`{}` has no effect", definition.name)).collect::<Vec<_>>(),
    );
    assert!(generate(None) == with_all, "the output changes though the markers do not");
}
