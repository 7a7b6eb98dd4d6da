//! Checks objects of Kubernetes' own kinds against the schemas of a release.
//!
//! The server decodes these into Go types, and then runs hand-written checks. Of those checks, only the ones that a
//! schema can state are modelled, and only where a real server was seen to run them.

mod decode;
mod facts;
mod fields;

use crdsmith_markers::suggest;
use serde::Serialize;
use serde_json::Value;

pub use self::facts::ReleaseSet;
use self::facts::{FACTS, Kind};
use self::fields::FieldChecker;
use super::{Refusal, Stored, later_releases, metadata, no_match, to_object};
use crate::budget::Budget;
use crate::object_meta::{self, NameRule, split_api_version};
use crate::release::Server;
use crate::validation::coerce;
use crate::{Finding, Origin, Release, Releases};

/// A group that lost its last kind before the oldest release that is modelled.
const REMOVED_GROUP: &str = "extensions";

/// Returns the newest release whose kinds are known. A later one is taken to have the same.
pub fn newest_release() -> Release {
    FACTS.newest
}

/// Returns whether any release has built-in kinds in `group`.
pub fn has_group(group: &str) -> bool {
    group == REMOVED_GROUP || FACTS.kinds.keys().any(|(api_version, _)| split_api_version(api_version).0 == group)
}

/// Answers a create as the oldest of `releases` does, and warns where a later one differs. No default is filled in.
pub fn create(object: &impl Serialize, releases: Releases) -> Result<Stored, Refusal> {
    later_releases::oldest_with_warnings(releases.results(|server| {
        let mut object = to_object(object)?;
        let kind = route(&object, server)?;
        let findings = Budget::run("this object", Origin::default(), |budget| check(&mut object, kind, server, budget));
        match findings.iter().any(Finding::is_error) {
            true => Err(Refusal { findings }),
            false => Ok(Stored { object, warnings: findings }),
        }
    }))
}

fn route(object: &Value, server: &Server) -> Result<&'static Kind, Refusal> {
    let [api_version, name] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
    let found = FACTS.kinds.iter().find(|(key, _)| **key == (api_version, name));
    if let Some(kind) = found.and_then(|(_, kind)| kind.on(server)) {
        return Ok(kind);
    }
    let (release, untracked) = (server.release, Server::new(server.release));
    let served = || FACTS.kinds.iter().filter(|(_, kind)| kind.on(&untracked).is_some()).map(|(key, _)| *key);
    let versions =
        Vec::from_iter(served().filter(|(_, kind)| *kind == name).map(|(version, _)| format!("`{version}`")));
    let finding = no_match(api_version, name);
    if !versions.is_empty() {
        let help = format!("with default flags, Kubernetes {release} serves it as {}", versions.join(" and "));
        return Err(finding.at("apiVersion").help(help).into());
    }
    let help = suggest::did_you_mean(name, served().map(|(_, kind)| kind))
        .unwrap_or_else(|| format!("with default flags, Kubernetes {release} creates no such kind"));
    Err(finding.at("kind").help(help).into())
}

fn check(object: &mut Value, kind: &Kind, server: &Server, budget: &Budget) -> Vec<Finding> {
    // kubectl writes `2.0` as `2`.
    coerce::store_numbers(object);
    let mut findings = object_meta::decode(&mut object["metadata"], "metadata");
    if findings.is_empty() {
        let own = &mut object["metadata"];
        metadata::complete(own, None, kind.scope);
        findings = match kind.names {
            Some(rule) => metadata::validate(own, None, rule, server.release),
            None => object_meta::validate(own, "metadata", NameRule::PathSegment, server.release),
        };
        metadata::remove_fields(own, &metadata::ASSIGNED);
    }
    findings.extend(FieldChecker::new(kind, server, budget).check(object));
    findings
}
