//! Random rules, schemas and objects, judged by the real server and by crdsmith.
//!
//! `CEL_SEED` picks the seed, and `CEL_BATCHES` the length of the long run.

mod corners;
mod judge;
mod records;
mod rules;
mod texts;
mod trials;

use fastrand::Rng;
use judge::Tally;

type Trial = fn(&mut Rng, &mut Tally);

fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn run(name: &str, trial: Trial, first_seed: u64, batches: u64) {
    let mut tally = Tally::default();
    for seed in first_seed..first_seed + batches {
        trial(&mut Rng::with_seed(seed), &mut tally);
    }
    println!("{name}: {} accepted and {} refused, from seed {first_seed}", tally.accepted, tally.refused);
    tally.assert_agreement();
}

macro_rules! trials {
    ($($trial:ident),*) => {
        $(#[test]
        fn $trial() {
            run(stringify!($trial), trials::$trial, variable("CEL_SEED", 1), 2);
        })*

        mod conformance {
            use super::*;
            $(#[test]
            #[ignore = "make conformance"]
            fn $trial() {
                run(stringify!($trial), trials::$trial, variable("CEL_SEED", 1) + 1000, variable("CEL_BATCHES", 50));
            })*
        }
    };
}

trials!(types, rule_fields, estimates, evaluation, actual_cost, patterns);
