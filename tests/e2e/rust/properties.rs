//! Laws of the generated methods, on random objects that are drawn from the examples' own CRDs.

use std::fmt::Debug;

use crdsmith::prelude::*;
use example_api::{budget, etcd, infrastructure, redis, topology};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::decode;

const ROUNDS: u64 = 150;

/// A value of the schema's shape. There are few choices, so that two values often share parts.
fn random(schema: &Value, rng: &mut Rng) -> Value {
    if let Some(values) = schema["enum"].as_array() {
        return rng.choice(values).unwrap().clone();
    }
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (_, Some(properties)) => {
            let is_required =
                |name: &String| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let set = properties.iter().filter_map(|(name, it)| {
                if is_required(name) || rng.bool() { Some((name, random(it, rng))) } else { None }
            });
            set.collect()
        }
        (Some("object"), _) if schema["additionalProperties"].is_object() => {
            (0..rng.u8(..3)).map(|_| (rng.char('a'..='c'), random(&schema["additionalProperties"], rng))).collect()
        }
        (Some("object"), _) => json!({}),
        (Some("array"), _) => (0..rng.u8(..3)).map(|_| random(&schema["items"], rng)).collect(),
        (Some("boolean"), _) => json!(rng.bool()),
        (Some("integer"), _) => json!(rng.u8(1..3)),
        _ if schema["format"] == "date-time" => json!(format!("2030-01-0{}T00:00:00Z", rng.u8(1..3))),
        _ => json!(rng.choice(["1Gi", "1024Mi", "2Gi"])),
    }
}

fn random_objects<K: ExactCrd + DeserializeOwned>() -> impl Fn(u64) -> K {
    let crd: Value = K::CRD.parse().unwrap();
    let version = crd["spec"]["versions"].as_array().unwrap().iter().find(|it| it["storage"] == true).unwrap().clone();
    move |seed| {
        let object = random(&version["schema"]["openAPIV3Schema"], &mut Rng::with_seed(seed));
        decode(json!({"metadata": {}, "spec": object["spec"], "status": object["status"]}))
    }
}

fn check_laws<K: ApiType + ExactCrd + Debug + DeserializeOwned + PartialEq>() {
    let random = random_objects::<K>();
    let mut unequal = 0;
    for seed in 0..ROUNDS {
        let (one, other) = (random(2 * seed), random(2 * seed + 1));
        let mut copy = other.deep_copy();
        assert_eq!(copy, other, "seed {seed}");
        one.deep_copy_into(&mut copy);
        assert_eq!(copy, one, "seed {seed}");
        assert!(copy.semantic_eq(&one) && copy.changed_paths(&one).is_empty(), "seed {seed}");

        copy.overlay(&one);
        assert_eq!(copy, one, "seed {seed}: an overlay of itself");
        copy.overlay(&other);
        for (old, new) in [(&one, &other), (&one, &copy), (&other, &copy)] {
            let paths = old.changed_paths(new);
            assert_eq!(old.semantic_eq(new), paths.is_empty(), "seed {seed}");
            assert_eq!(new.changed_paths(old), paths, "seed {seed}");
            unequal += u64::from(!paths.is_empty());
        }
        let once = copy.clone();
        copy.overlay(&other);
        assert_eq!(copy, once, "seed {seed}: a second overlay");
    }
    assert!((ROUNDS / 2..3 * ROUNDS).contains(&unequal), "{unequal} pairs differ, so one outcome is hardly tested");
}

#[test]
fn copies_equal_their_source_and_equality_agrees_with_changed_paths() {
    check_laws::<infrastructure::Infrastructure>();
    check_laws::<redis::Redis>();
    check_laws::<budget::DisruptionBudget>();
    check_laws::<topology::Topology>();
    check_laws::<etcd::EtcdCluster>();
    check_laws::<etcd::EtcdMember>();
}

#[test]
fn an_override_that_is_all_none_changes_nothing() {
    #[track_caller]
    fn check<T: ApiType + Debug + Default + PartialEq>(original: T) {
        let mut overlaid = original.clone();
        overlaid.overlay(&T::default());
        assert_eq!(overlaid, original);
    }
    let (topology, budget) = (random_objects::<topology::Topology>(), random_objects::<budget::DisruptionBudget>());
    let (redis, cluster) = (random_objects::<redis::Redis>(), random_objects::<etcd::EtcdCluster>());
    for seed in 0..ROUNDS {
        check(topology(seed).spec);
        check(budget(seed).spec);
        check(redis(seed).spec.affinity.unwrap_or_default());
        check(cluster(seed).status.and_then(|status| status.observed).unwrap_or_default());
    }
}

#[test]
fn a_mirror_matches_what_it_copied_and_names_what_differs() {
    let cluster = random_objects::<etcd::EtcdCluster>();
    let mut observed = etcd::ObservedSpec::default();
    let mut latched = cluster(ROUNDS).spec;
    observed.copy_from(&latched);
    for spec in (0..ROUNDS).map(|seed| cluster(seed).spec) {
        let mut changed = latched.changed_paths(&spec);
        changed.retain(|path| !path.starts_with("tls"));
        assert_eq!((observed.matches(&spec), observed.changed_from(&spec)), (changed.is_empty(), changed));
        observed.copy_from(&spec);
        assert!(observed.matches(&spec));
        latched = spec;
    }
}
