//! Where `diff` finds no breaking change, no object breaks: random pairs of CRDs, and a search for a witness.

mod fate;
mod pairs;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use self::fate::{Installed, Offline, OnServer, harm};
use super::{changes, two_files};
use crate::server::differential::dice::Dice;
use crate::server::differential::values::{edit, value};

const PAIRS_PER_RUN: usize = 100;
const OBJECTS_PER_PAIR: usize = 60;

/// An old and a new CRD, and the breaking changes that `diff` reports between them.
struct Judged {
    crds: [Value; 2],
    errors: Vec<Value>,
}

fn judged_pairs(dice: &mut Dice) -> Vec<Judged> {
    let pairs = Vec::from_iter((0..PAIRS_PER_RUN).map(|index| pairs::pair(dice, &format!("p{index}.soundness.test"))));
    let side = |side: usize| json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(pairs.iter().map(|pair| &pair[side]))});
    let project = two_files(&side(0), &side(1));
    project.write("crdsmith.toml", "outputs = ['crds']");
    let found = changes(&project, &["new.json", "--against", "old.json"]);
    let judge = |crds: [Value; 2]| {
        let is_error = |change: &&Value| change["verdict"] == "breaking" && change["group"] == crds[0]["spec"]["group"];
        Judged { errors: found.iter().filter(is_error).cloned().collect(), crds }
    };
    pairs.into_iter().map(judge).collect()
}

/// Returns objects that the CRD stores as they are, each with its version. Half of the tries edit an earlier find.
fn stored_objects(dice: &mut Dice, old: &Offline) -> Vec<(String, Value)> {
    let mut stored: Vec<(String, Value)> = Vec::new();
    for _ in 0..if old.served().is_empty() { 0 } else { OBJECTS_PER_PAIR } {
        let (version, spec) = if !stored.is_empty() && dice.one_in(2) {
            let (version, mut spec) = dice.pick(&stored);
            edit(dice, &mut spec, old.spec_schema(&version));
            (version, spec)
        } else {
            let version = dice.pick(&old.served());
            (version.to_owned(), value(dice, old.spec_schema(version)))
        };
        let Ok(read) = old.create(&version, &spec) else { continue };
        let found = (version, read);
        if found.1.is_object()
            && !stored.contains(&found)
            && (found.1 == spec || old.create(&found.0, &found.1).as_ref() == Ok(&found.1))
        {
            stored.push(found);
        }
    }
    stored
}

fn search(seed: u64, pairs: usize) {
    let (mut dice, mut misses) = (Dice::new(seed), Vec::new());
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let mut count = |what: &str, more: usize| *counts.entry(what.into()).or_default() += more;
    for _ in 0..pairs / PAIRS_PER_RUN {
        for Judged { crds, errors } in judged_pairs(&mut dice) {
            let has_versions = crds[1]["spec"]["versions"].as_array().unwrap().len() > 1;
            count("pairs with several versions", has_versions.into());
            for error in errors.iter().filter(|error| error["breaks"][0] == "stored objects") {
                let is_between = error["message"].as_str().unwrap().starts_with("without a conversion webhook");
                let errors = if is_between { "errors between versions" } else { "errors in one version" };
                count(errors, 1);
                count(&format!("{errors} without a witness"), error["witness"].is_null().into());
            }
            if errors.is_empty() {
                let [old, new] = crds.each_ref().map(Offline::new);
                let objects = stored_objects(&mut dice, &old);
                count("pairs with no error", 1);
                count("objects tried on them", objects.len());
                let harmed = |(version, spec): &(String, Value)| {
                    Some(format!("{version} {spec}: {}", harm(&old, &new, version, spec)?))
                };
                let [old, new] = crds.each_ref().map(|crd| &crd["spec"]["versions"]);
                misses.extend(
                    objects.iter().find_map(harmed).map(|witness| format!("{witness}\nold: {old}\nnew: {new}")),
                );
            }
        }
    }
    println!("{pairs} pairs: {counts:#?}");
    misses.sort_by_key(String::len);
    crate::shapes::assert_none(misses);
    assert!(counts["pairs with no error"] > pairs / 4 && counts["objects tried on them"] > 2 * pairs);
    assert!(2 * counts["errors in one version without a witness"] < counts["errors in one version"]);
}

#[test]
fn no_object_breaks_in_a_few_pairs() {
    search(1, 300);
}

/// `SEED` picks the run, and `CASES` says how many pairs it has.
#[test]
#[ignore = "make conformance"]
fn no_object_breaks_in_many_pairs() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    search(number("SEED", 2), number("CASES", 20_000) as usize);
}

#[test]
#[ignore = "make conformance"]
fn the_server_confirms_a_sample_of_both_verdicts() {
    const SAMPLE: usize = 10;
    let mut dice = Dice::new(3);
    let mut pairs = judged_pairs(&mut dice);
    // Every other pair has several versions.
    let has_versions = |pair: &Judged| pair.crds[1]["spec"]["versions"].as_array().unwrap().len() > 1;
    let mut seen = [0; 2];
    pairs.sort_by_cached_key(|pair| {
        seen[usize::from(has_versions(pair))] += 1;
        seen[usize::from(has_versions(pair))]
    });
    let install = |pair: &Judged| (OnServer::new(&pair.crds[0], "old"), OnServer::new(&pair.crds[1], "new"));

    let witness_of =
        |pair: &Judged| pair.errors.iter().find(|error| error["witness"]["object"]["spec"].is_object()).cloned();
    let broken = Vec::from_iter(pairs.iter().filter_map(|pair| Some((pair, witness_of(pair)?))).take(SAMPLE));
    for (pair, error) in &broken {
        let ((old, new), version) = (install(pair), error["version"].as_str().unwrap());
        let stored = old.create(version, &error["witness"]["object"]["spec"]).unwrap();
        match error["witness"]["outcome"].as_str().unwrap().split_once("on a create through `") {
            Some((_, other)) => assert_ne!(new.create(other.trim_end_matches('`'), &stored), Ok(stored), "{error}"),
            None => assert!(harm(&old, &new, version, &stored).is_some(), "{error}"),
        }
    }
    let mut confirmed = 0;
    for pair in pairs.iter().filter(|pair| pair.errors.is_empty()).take(SAMPLE) {
        let (old, new) = install(pair);
        for (version, spec) in stored_objects(&mut dice, &Offline::new(&pair.crds[0])).iter().take(5) {
            assert_eq!(
                harm(&old, &new, version, &old.create(version, spec).unwrap()),
                None,
                "{spec} in {:?}",
                pair.crds
            );
            confirmed += 1;
        }
    }
    assert!(broken.len() == SAMPLE && confirmed > 2 * SAMPLE);
}
