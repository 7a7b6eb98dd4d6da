//! A real cluster as the server of a suite.
//!
//! Each CRD is installed as a copy in a group that exists only for this run. So nothing that is on the cluster is
//! read, changed or reconciled, and deleting the copies removes all that the run made.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crdsmith_schemas::{Crd, Scope};
use serde_json::{Value, json};

use super::kubectl::Kubectl;
use super::server::{Answer, Server, invalid};
use crate::diagnostics::Diagnostic;

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/// Marks the copies, so that those of a run that was killed can be found.
const LABEL: (&str, &str) = ("app.kubernetes.io/managed-by", "crdsmith-test");
const INSTALL_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Cluster {
    kubectl: Kubectl,
    /// What stands before the group of each copy.
    prefix: String,
    /// The CRDs that have a copy, by name.
    installed: BTreeMap<String, Crd>,
    revision: usize,
}

impl Cluster {
    pub fn new(kubeconfig: PathBuf) -> Result<Self, Diagnostic> {
        let kubectl = Kubectl { kubeconfig };
        // Given a file that names no cluster, kubectl would fall back to a server of its own choice.
        kubectl.require(&["config", "view", "--minify"], None)?;
        // kubectl resolves a bare resource name to the first group by name, which must stay the real one.
        let prefix = format!("zz-test-{:08x}.", RandomState::new().hash_one(std::process::id()) as u32);
        Ok(Self { kubectl, prefix, installed: BTreeMap::new(), revision: 0 })
    }

    /// Deletes the copies, and their objects with them.
    pub fn clean_up(self) -> Result<(), Diagnostic> {
        let names: Vec<_> = self.installed.values().map(|crd| self.name_of_copy(crd)).collect();
        let mut arguments = vec!["delete", "customresourcedefinitions", "--timeout=60s"];
        arguments.extend(names.iter().map(String::as_str));
        let deleted = if names.is_empty() { Ok(()) } else { self.kubectl.require(&arguments, None) };
        deleted.map_err(|error| error.help(format!("delete these CRDs yourself: {}", names.join(" "))))
    }

    fn name_of_copy(&self, crd: &Crd) -> String {
        format!("{}.{}{}", crd.spec.names.plural, self.prefix, crd.spec.group)
    }

    /// Every version of the copy warns with `mark`, which shows when the server has started to use it.
    fn copy(&self, crd: &Crd, mark: &str) -> Value {
        let mut copy = crd.clone();
        copy.metadata.name = self.name_of_copy(crd);
        copy.metadata.labels = [(LABEL.0.to_owned(), LABEL.1.to_owned())].into();
        copy.metadata.annotations.retain(|key, _| key == "api-approved.kubernetes.io");
        copy.spec.group.insert_str(0, &self.prefix);
        copy.spec.names.short_names.clear();
        copy.spec.names.categories.clear();
        copy.spec.conversion = None;
        for version in &mut copy.spec.versions {
            (version.deprecated, version.deprecation_warning) = (true, Some(mark.to_owned()));
        }
        copy.to_json()
    }

    fn collection(&self, crd: &Crd, version: &str) -> String {
        let namespace = if crd.spec.scope == Scope::Namespaced { "/namespaces/default" } else { "" };
        format!("/apis/{}{}/{version}{namespace}/{}", self.prefix, crd.spec.group, crd.spec.names.plural)
    }

    fn wait_for(&self, crd: &Crd, mark: &str) -> Result<(), Diagnostic> {
        let Some(version) = crd.spec.versions.iter().find(|version| version.served) else { return Ok(()) };
        let deadline = Instant::now() + INSTALL_TIMEOUT;
        loop {
            let reply = self.kubectl.run(&["get", "--raw", &self.collection(crd, &version.name)], None)?;
            match reply.is_success && reply.stderr.contains(mark) {
                true => return Ok(()),
                false if Instant::now() > deadline => return Err(reply.failure()),
                false => std::thread::sleep(Duration::from_millis(100)),
            }
        }
    }

    /// Returns the URL path of the objects of `object`'s kind and version, if they are served.
    fn collection_of(&self, object: &Value) -> Option<String> {
        let (group, version) = object["apiVersion"].as_str()?.split_once('/')?;
        let crd =
            self.installed.values().find(|crd| crd.spec.group == group && object["kind"] == *crd.spec.names.kind)?;
        crd.version(version).filter(|version| version.served).map(|version| self.collection(crd, &version.name))
    }

    fn send(&self, verb: &str, below_collection: &str, object: &Value) -> Answer {
        let Some(collection) = self.collection_of(object) else {
            return Ok(Err(format!("no matches for kind {} in version {}", object["kind"], object["apiVersion"])));
        };
        let mut sent = object.clone();
        sent["apiVersion"] = json!(format!("{}{}", self.prefix, object["apiVersion"].as_str().unwrap_or_default()));
        let reply = self.kubectl.run(&[verb, "--raw", &format!("{collection}{below_collection}")], Some(&sent))?;
        match serde_json::from_slice::<Value>(&reply.stdout) {
            Ok(mut stored @ Value::Object(_)) if reply.is_success => {
                stored["apiVersion"] = object["apiVersion"].clone();
                Ok(Ok(stored))
            }
            _ => reply.refusal().map(|reasons| Err(invalid(object, &reasons))).ok_or_else(|| reply.failure()),
        }
    }
}

impl Server for Cluster {
    fn install(&mut self, crd: &Crd) -> Result<(), Diagnostic> {
        let present = self.installed.get(&crd.metadata.name);
        if present.is_some_and(|present| self.copy(present, "") == self.copy(crd, "")) {
            return Ok(());
        }
        self.revision += 1;
        let mark = format!("test copy {}.", self.revision);
        let copy = self.copy(crd, &mark);
        match present {
            None => self.kubectl.require(&["create", "--raw", CRDS], Some(&copy))?,
            Some(_) => self.kubectl.require(&["replace", "--validate=false"], Some(&copy))?,
        }
        self.installed.insert(crd.metadata.name.clone(), crd.clone());
        self.wait_for(crd, &mark)
    }

    fn create(&self, object: &Value) -> Answer {
        self.send("create", "", object)
    }

    fn update(&self, object: &Value, old: &Value, to_status: bool) -> Answer {
        let name = old["metadata"]["name"].as_str().unwrap_or_default();
        self.send("replace", &format!("/{name}{}", if to_status { "/status" } else { "" }), object)
    }

    fn delete(&self, object: &Value) -> Result<(), Diagnostic> {
        let (Some(collection), Some(name)) = (self.collection_of(object), object["metadata"]["name"].as_str()) else {
            return Ok(());
        };
        self.kubectl.require(&["delete", "--raw", &format!("{collection}/{name}")], None)
    }
}
