//! A crate that `crdsmith import` wrote, before the tools that will judge it.

use std::path::Path;

use crdsmith_tests::{Project, Run, Server};
use serde_json::Value;

use super::crds_in;
use crate::crdsmith;

pub struct Imported(pub Project);

impl Imported {
    /// `name` keeps its build apart from others in the shared target folder.
    pub fn new(crds: &Path, name: &str) -> Self {
        Self::with(crds, name, &[])
    }

    pub fn with(crds: &Path, name: &str, options: &[&str]) -> Self {
        let project = Project::empty();
        crdsmith(project.root())
            .arg("import")
            .arg(crds)
            .args(["--out", ".", "--name", name])
            .args(options)
            .run()
            .succeeds()
            .never_says("no-rustfmt");
        project.copy("Cargo.lock", "Cargo.lock");
        Self(project)
    }

    pub fn generated_crds(&self) -> Vec<Value> {
        crdsmith(self.0.root()).args(["generate", "--only", "crds"]).run().succeeds();
        crds_in(&self.0.path("generated/crds"))
    }

    pub fn assert_lint_free(&self) {
        self.0.cargo().args(["fmt", "--check"]).run().succeeds();
        self.0.cargo().args(["clippy", "--offline", "--", "-D", "warnings"]).run().succeeds();
    }

    /// Each object after it was decoded into its kind's type and encoded again.
    pub fn round_trip(&self, objects: &[Value]) -> Vec<Value> {
        let manifest = self.0.read("Cargo.toml");
        let name = manifest.split('"').nth(1).unwrap().replace('-', "_");
        let kinds = self.0.files("src").into_iter().filter_map(|(path, text)| {
            let kind = String::from_utf8(text).unwrap().strip_prefix("//! [`")?.split('`').next()?.to_owned();
            Some(format!("{name}::{}::{kind}", path.rsplit_once('/')?.0.replace('/', "::")))
        });
        let program = include_str!("round_trip.rs.in").replace("@KINDS@", &kinds.collect::<Vec<_>>().join(", "));
        self.0.write(&format!("examples/{name}_round_trip.rs"), program);
        self.0.write("objects.json", serde_json::to_string(objects).unwrap());
        self.0.cargo().args(["run", "--offline", "--example", &format!("{name}_round_trip")]).run().succeeds();
        serde_json::from_str(&self.0.read("encoded.json")).unwrap()
    }

    /// Asserts that the server takes each `Kind::crd()` of the last [`Self::round_trip`], and returns them.
    pub fn assert_derived_crds_install(&self) -> Vec<Value> {
        let mut crds: Vec<Value> = serde_json::from_str(&self.0.read("derived.json")).unwrap();
        let mut refusals = Vec::new();
        for crd in &mut crds {
            // kube writes a CRD for each version, and leaves it to `merge_crds` to join them.
            crd["spec"]["versions"][0]["storage"] = true.into();
            let verdict = Server::shared().dry_run_crd(crd);
            refusals.extend((!verdict.is_success()).then(|| verdict.message().to_owned()));
        }
        assert!(!crds.is_empty() && refusals.is_empty(), "{}", refusals.join("\n\n"));
        crds
    }
}
