use crdsmith_tests::Server;

use super::same::assert_same_crds;
use super::{crds_in, fixture, holding, random, regenerated};

#[test]
fn awkward_crds_come_back_from_the_model_unchanged() {
    assert_same_crds(&crds_in(&fixture("crds")), &regenerated(&fixture("crds")));
}

#[test]
fn random_crds_come_back_from_the_model_unchanged() {
    let (crds, _) = random::crds(1, 150);
    assert_same_crds(&crds, &regenerated(&holding(&crds).path("crds")));
}

#[test]
fn the_server_accepts_the_crds_that_these_tests_use() {
    for crd in crds_in(&fixture("crds")).into_iter().chain(random::crds(1, 30).0) {
        Server::shared().dry_run_crd(&crd).accepted();
    }
}
