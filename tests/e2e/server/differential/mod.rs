//! Random CRDs and objects, each sent to both the real server and the offline one.

pub mod dice;
mod mistakes;
pub mod schemas;
mod strings;
pub mod values;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crdsmith_schemas::{Finding, Refusal, Stored, Validator};
use crdsmith_tests::{Response, Server};
use regex::Regex;
use serde_json::{Value, json};

use self::dice::Dice;
use super::{decoded, findings_on, rounded, without_assigned};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/// Each round checks this many CRDs, and installs some of the valid ones to write objects to.
const CRDS_PER_ROUND: usize = 300;
const INSTALLED_PER_ROUND: usize = 20;
const OBJECTS_PER_CRD: usize = 10;

#[test]
fn a_quick_run_agrees_with_the_server() {
    Comparison::run(1, 1);
}

mod conformance {
    /// `SEED` picks the run, and `CASES` says how many cases it has at least.
    #[test]
    #[ignore = "make conformance"]
    fn a_long_run_agrees_with_the_server() {
        let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
        super::Comparison::run(number("SEED", 2), number("CASES", 12_000) as usize);
    }
}

struct Comparison {
    server: &'static Server,
    dice: Dice,
    /// How many CRDs and writes the server accepted and refused.
    crds: [usize; 2],
    writes: [usize; 2],
    disagreements: Vec<String>,
}

impl Comparison {
    fn run(seed: u64, cases: usize) {
        let mut run = Self {
            server: Server::shared(),
            dice: Dice::new(seed),
            crds: [0; 2],
            writes: [0; 2],
            disagreements: Vec::new(),
        };
        let mut round = 0;
        while run.crds.iter().chain(&run.writes).sum::<usize>() < cases {
            round += 1;
            run.round(&format!("r{round}.s{seed}.differential.test"));
            println!("seed {seed}: CRDs {:?} and writes {:?} accepted and refused", run.crds, run.writes);
        }
        assert!(run.disagreements.is_empty(), "disagreements:\n{}", run.disagreements.join("\n\n"));
        assert!(
            run.crds.iter().chain(&run.writes).all(|count| *count > 50),
            "the cases are too one-sided to show much"
        );
    }

    fn round(&mut self, domain: &str) {
        let formats = schemas::with_every_format(&format!("formats.{domain}"));
        self.server.install(&formats);
        let mut installed = Vec::new();
        for index in 0..CRDS_PER_ROUND {
            let mut crd = schemas::crd(&mut self.dice, &format!("c{index}.{domain}"));
            let has_mistake = !self.dice.one_in(3);
            if has_mistake {
                mistakes::add_mistake(&mut self.dice, &mut crd);
            }
            if self.compare_crd(&crd) && !has_mistake && installed.len() < INSTALLED_PER_ROUND {
                let crd = with_loose_version(crd, self.dice.one_in(2));
                self.server.post(CRDS, &crd).accepted();
                installed.push(crd);
            }
        }
        for crd in installed {
            self.server.wait_until("the CRD is served", || self.server.get(&collection(&crd, "v1")).is_success());
            let validator = Validator::new([decoded(&crd)], self.server.release());
            for index in 0..OBJECTS_PER_CRD {
                self.compare_create_and_updates(&crd, &validator, &format!("o{index}-{index}"));
            }
            self.uninstall(&crd);
        }
        self.compare_formats(&formats);
        self.uninstall(&formats);
    }

    fn uninstall(&self, crd: &Value) {
        self.server.delete(&format!("{CRDS}/{}", crd["metadata"]["name"].as_str().unwrap())).accepted();
    }

    /// One object tries many strings against every format.
    fn compare_formats(&mut self, crd: &Value) {
        let mut object =
            json!({"apiVersion": format!("{}/v1", crd["spec"]["group"].as_str().unwrap()), "kind": "Widget"});
        object["metadata"] = json!({"name": "formats"});
        for (format, samples) in strings::FORMATS {
            let mut typos = |sample: &&str| [(); 12].map(|()| strings::mistyped(&mut self.dice, sample));
            object[format] = samples.iter().flat_map(&mut typos).collect();
        }
        let ours = Validator::new([decoded(crd)], self.server.release()).create(&object);
        let real = self.server.post(&format!("{}?dryRun=All", collection(crd, "v1")), &object);
        self.compare_write(&real, ours, String::new);
    }

    fn compare_crd(&mut self, crd: &Value) -> bool {
        let (real, ours) = (self.server.dry_run_crd(crd), findings_on(crd, self.server.release()));
        self.crds[usize::from(!real.is_success())] += 1;
        if real.is_success() == ours.iter().any(Finding::is_error) {
            let ours: Vec<_> =
                ours.iter().filter(|finding| finding.is_error()).map(|finding| &finding.message).collect();
            self.disagreements.push(format!("server: {}\nours: {ours:?}\nCRD: {crd}", real.message()));
        }
        real.is_success()
    }

    /// Tries a create. Then stores the object through the loose version, and tries updates of it.
    fn compare_create_and_updates(&mut self, crd: &Value, validator: &Validator, name: &str) {
        let root = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        let api_version = |version| json!(format!("{}/{version}", crd["spec"]["group"].as_str().unwrap()));
        let metadata = values::metadata(&mut self.dice, name);
        let mut object = json!({"apiVersion": api_version("v1"), "kind": "Widget", "metadata": metadata});
        for part in ["spec", "status"] {
            object[part] = values::value(&mut self.dice, &root["properties"][part]);
        }
        let real = self.server.post(&format!("{}?dryRun=All", collection(crd, "v1")), &object);
        self.compare_write(&real, validator.create(&object), || format!("create: {object}\nschema: {root}"));

        (object["apiVersion"], object["metadata"]) = (api_version("loose"), json!({"name": name}));
        if !self.server.post(&collection(crd, "loose"), &object).is_success() {
            return;
        }
        let path = format!("{}/{name}", collection(crd, "v1"));
        let old = self.server.get(&path).accepted();
        let has_status = crd["spec"]["versions"][0]["subresources"].get("status").is_some();
        for part in ["spec", "spec", "spec", "status", "status"] {
            let mut new = old.clone();
            values::edit(&mut self.dice, &mut new[part], &root["properties"][part]);
            let (subresource, ours) = match part == "status" && has_status {
                true => ("/status", validator.update_status(&new, &old)),
                false => ("", validator.update(&new, &old)),
            };
            let real = self.server.put(&format!("{path}{subresource}?dryRun=All"), &new);
            let [new, old] = [&new, &old].map(|object| without_assigned(object.clone()));
            self.compare_write(&real, ours, || format!("update{subresource}: {new}\nold: {old}\nschema: {root}"));
        }
    }

    /// Compares the verdict, and the stored object or the words of each reason.
    fn compare_write(&mut self, real: &Response, ours: Result<Stored, Refusal>, case: impl Fn() -> String) {
        self.writes[usize::from(!real.is_success())] += 1;
        let (real, ours) = match (real.status, ours) {
            (200..300, Ok(ours)) => (without_assigned(rounded(&real.body)), ours.object),
            (400, Err(_)) => return,
            (422, Err(ours)) => {
                let cause = |cause: &Value| {
                    format!("{}: {}", cause["field"].as_str().unwrap(), cause["message"].as_str().unwrap())
                };
                let real: BTreeSet<_> =
                    real.body["details"]["causes"].as_array().unwrap().iter().map(cause).map(comparable).collect();
                let ours: BTreeSet<_> = ours
                    .findings
                    .into_iter()
                    .filter(Finding::is_error)
                    .map(|finding| comparable(finding.message))
                    .collect();
                (json!(&real - &ours), json!(&ours - &real))
            }
            (_, ours) => {
                (json!(real.message()), json!(ours.map(|_| "accepted").map_err(|refusal| refusal.to_string())))
            }
        };
        if real != ours {
            self.disagreements.push(format!("server: {real}\nours:   {ours}\n{}", case()));
        }
    }
}

/// Keeps only the path of a failure of the immutability rule: the server compares fields in no fixed order, so it may or
/// may not run into one that it cannot read.
/// Also leaves out the addresses that a server before 1.34 shows.
fn comparable(reason: String) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(0x[0-9a-f]+\)").unwrap());
    let reason = ADDRESS.replace_all(&reason, "(0x0)").into_owned();
    match reason.split_once(": ") {
        Some((path, _)) if reason.ends_with("is immutable") => format!("{path}: is immutable"),
        _ => reason,
    }
}

/// Adds a version without constraints. What is written through it shows how updates ratchet.
fn with_loose_version(mut crd: Value, is_storage: bool) -> Value {
    let strict = &mut crd["spec"]["versions"][0];
    strict["storage"] = json!(!is_storage);
    let schema = json!({"openAPIV3Schema": schemas::loosened(&strict["schema"]["openAPIV3Schema"])});
    let loose = json!({"name": "loose", "served": true, "storage": is_storage, "schema": schema});
    crd["spec"]["versions"].as_array_mut().unwrap().push(loose);
    crd
}

fn collection(crd: &Value, version: &str) -> String {
    format!("/apis/{}/{version}/namespaces/default/widgets", crd["spec"]["group"].as_str().unwrap())
}
