//! Writes through two versions and the served webhook give the same objects as the same writes through one version.

use std::sync::Mutex;

use crdsmith_tests::{Project, Response, Run, ServedConverter, Server, yaml};
use fastrand::Rng;
use serde_json::{Value, json};

use super::writes::{Verb, Write};
use crate::crdsmith;

const GROUP: &str = "webhook.example.com";
/// The group of a CRD that has only v2.
const CONTROL: &str = "control.example.com";
const WRITES_PER_OBJECT: usize = 8;

/// Each test has a server of its own, but the fixture builds in one folder.
static BUILD: Mutex<()> = Mutex::new(());

struct Cluster {
    server: Server,
    crd: Value,
    webhook: ServedConverter,
    _project: Project,
}

impl Cluster {
    fn start() -> Self {
        let project = Project::fixture("rust/webhook");
        crdsmith(project.root()).args(["generate", "--only", "crds,rust"]).run().succeeds();
        let webhook = {
            let _building = BUILD.lock();
            let webhook = ServedConverter::start(&project, "rust-webhook");
            let tested = project.cargo().args(["test", "--lib", "--offline"]).run().succeeds();
            tested.says("v1_backend_survives_as_v2_backend ... ok").says("v2_tls_survives_as_v1_tls ... ok");
            webhook
        };
        let (server, mut crd) = (Server::start(), yaml(&project.read(&format!("generated/crds/{GROUP}_stores.yaml"))));
        let mut control = crd.clone();
        (control["metadata"]["name"], control["spec"]["group"]) = (json!(format!("stores.{CONTROL}")), json!(CONTROL));
        control["spec"]["conversion"].take();
        control["spec"]["versions"].as_array_mut().unwrap().retain(|version| version["name"] == "v2");
        server.install(&control);
        crd["spec"]["conversion"]["webhook"]["clientConfig"] = webhook.client_config();
        Self { server, crd, webhook, _project: project }
    }

    /// Installs the CRD, and waits for the warning that shows that the server uses it.
    fn store_in(&self, storage: &str) {
        let (mut crd, mark) = (self.crd.clone(), format!("stored in {storage}"));
        for version in crd["spec"]["versions"].as_array_mut().unwrap() {
            version["storage"] = json!(version["name"] == storage);
            (version["deprecated"], version["deprecationWarning"]) = (json!(true), json!(mark));
        }
        self.server.install(&crd);
        self.server.wait_until(&mark, || self.get(GROUP, "v1", "none").warnings.concat().contains(&mark));
    }

    fn get(&self, group: &str, version: &str, name: &str) -> Response {
        self.server.get(&format!("/apis/{group}/{version}/namespaces/default/stores/{name}"))
    }

    fn send(&self, [group, version, name]: [&str; 3], verb: Verb, manager: &str, fields: &Value) -> Response {
        let stores = format!("/apis/{group}/{version}/namespaces/default/stores");
        let path = format!("{stores}/{name}?fieldManager={manager}");
        let mut object = match verb {
            Verb::Replace => self.get(group, version, name).accepted(),
            _ => json!({"apiVersion": format!("{group}/{version}"), "kind": "Store", "metadata": {"name": name}}),
        };
        json_patch::merge(&mut object, fields);
        match verb {
            Verb::Create => self.server.post(&format!("{stores}?fieldManager={manager}"), &object),
            Verb::Replace => self.server.put(&path, &object),
            Verb::Patch => self.server.merge_patch(&path, fields),
            Verb::Apply { force } => self.server.request(
                "PATCH",
                &format!("{path}&force={force}"),
                "application/apply-patch+yaml",
                Some(&object),
            ),
        }
    }

    /// Returns what a v2 client sees, without the annotations that keep dropped fields.
    fn content(&self, group: &str, name: &str) -> Value {
        let mut object = self.get(group, "v2", name).accepted();
        // An apply leaves null in place of a map that it has emptied.
        object["spec"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let metadata = &object["metadata"];
        json!({"spec": object["spec"], "tier": metadata["labels"]["tier"], "note": metadata["annotations"]["note"]})
    }

    /// Returns how many writes were accepted.
    fn compare_sequence(&self, storage: &str, seed: u64) -> Result<usize, String> {
        let (mut rng, name) = (Rng::with_seed(seed), format!("{storage}-{seed}"));
        let (mut history, mut accepted) = (format!("seed {seed}, stored in {storage}:"), 0);
        for index in 0..WRITES_PER_OBJECT {
            let Write { verb, manager, version, fields, fields_in_v2 } = Write::random(&mut rng, index == 0);
            let is_apply = matches!(verb, Verb::Apply { .. });
            let send = || self.send([GROUP, version, &name], verb, manager, &fields);
            let written = send();
            // Managers can also conflict over the dropped field, which the other CRD lacks.
            if written.status == 409 && written.message().contains(".spec.pod.priority") {
                continue;
            }
            let control = self.send([CONTROL, "v2", &name], verb, manager, &fields_in_v2);
            history += &format!("\n  {verb:?} by {manager} in {version}: {fields} -> {}", written.status);
            if written.status != control.status {
                let [message, expected] = [written.message(), control.message()];
                return Err(format!("{history} {message}\n  one version gives {} {expected}", control.status));
            }
            let [content, expected] = [GROUP, CONTROL].map(|group| self.content(group, &name));
            if content != expected {
                return Err(format!("{history}\n  two versions give {content}\n  one version gives {expected}"));
            }
            accepted += usize::from(written.is_success());
            if written.is_success() && is_apply {
                let again = send().body;
                if again["metadata"]["generation"] != written.body["metadata"]["generation"] {
                    return Err(format!(
                        "{history}\n  applied again, {} became {}",
                        written.body["spec"], again["spec"]
                    ));
                }
            }
        }
        Ok(accepted)
    }

    fn compare_sequences(&self, storage: &str, seeds: std::ops::Range<u64>) {
        let results: Vec<_> = seeds.map(|seed| self.compare_sequence(storage, seed)).collect();
        let failures: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
        assert!(failures.is_empty(), "{} sequences differ\n{}", failures.len(), failures.join("\n\n"));
        let (accepted, sent) = (results.iter().flatten().sum::<usize>(), results.len() * WRITES_PER_OBJECT);
        println!("stored in {storage}: {accepted} of {sent} writes were accepted");
        assert!(accepted > sent / 2, "only {accepted} of {sent} writes were accepted");
    }

    fn apply(&self, name: &str, manager: &str, version: &str, spec: Value) -> Value {
        self.send([GROUP, version, name], Verb::Apply { force: false }, manager, &json!({"spec": spec})).accepted()
    }

    fn check_that_unions_switch(&self, name: &str) {
        self.apply(
            name,
            "one",
            "v1",
            json!({"tls": {"secret": {"name": "a"}}, "backend": {"type": "Disk", "path": "/a"}}),
        );
        self.apply(name, "two", "v1", json!({"size": 1}));
        let switched = json!({"tls": {"selfSigned": {}}, "backend": {"driver": "Bucket", "url": "b"}});
        let spec = &self.apply(name, "one", "v2", switched.clone())["spec"];
        assert_eq!((&spec["tls"], &spec["backend"]), (&switched["tls"], &switched["backend"]));
    }

    /// The server calls no webhook for what is left of the object once it has taken out this manager's fields.
    fn check_that_a_default_returns_when_its_manager_leaves_the_version(&self, name: &str) {
        let apply = |version, fields| self.send([GROUP, version, name], Verb::Apply { force: false }, "one", &fields);
        apply("v2", json!({"metadata": {"labels": {"tier": "a"}}, "spec": {"retention": 30}})).accepted();
        apply("v1", json!({"spec": {"size": 1}})).accepted();
        assert_eq!(self.content(GROUP, name)["spec"]["retention"], 7);
    }

    fn check_that_each_version_keeps_its_own_fields(&self, name: &str) {
        self.apply(name, "old", "v1", json!({"pod": {"priority": 3}}));
        self.apply(name, "new", "v2", json!({"ports": [{"name": "a", "port": 1, "protocol": "UDP"}]}));
        let ports = json!({"spec": {"ports": [{"name": "b", "number": 2}, {"name": "a", "number": 9}]}});
        let patched = self.send([GROUP, "v1", name], Verb::Patch, "old", &ports).accepted();
        assert_eq!(patched["spec"]["pod"], json!({"priority": 3}));
        let expected = json!([{"name": "b", "port": 2}, {"name": "a", "port": 9, "protocol": "UDP"}]);
        assert_eq!(self.content(GROUP, name)["spec"]["ports"], expected);
    }
}

#[test]
fn writes_through_both_versions_give_what_one_version_gives() {
    let cluster = Cluster::start();
    for storage in ["v2", "v1"] {
        cluster.store_in(storage);
        cluster.check_that_unions_switch(&format!("union-{storage}"));
        cluster.check_that_each_version_keeps_its_own_fields(&format!("own-{storage}"));
        cluster.check_that_a_default_returns_when_its_manager_leaves_the_version(&format!("left-{storage}"));
        cluster.compare_sequences(storage, 0..20);
    }
    assert!(cluster.webhook.terminate().success());
}

#[test]
#[ignore = "make conformance"]
fn many_random_sequences() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse::<u64>().unwrap());
    let (cluster, first) = (Cluster::start(), number("SEED", 1000));
    for storage in ["v2", "v1"] {
        cluster.store_in(storage);
        cluster.compare_sequences(storage, first..first + number("CASES", 500));
    }
}
