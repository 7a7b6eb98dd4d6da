//! Rust shapes and markers, judged by the real server and by serde.

mod cases;
pub mod codec;
mod conformance;
mod defaults;
mod deprecations;
mod gates;
mod limits;
mod mutation;
mod promise;
mod refusals;
mod scalars;
mod schemas;
mod versions;
mod warnings;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crdsmith_tests::{Finished, Project, Response, Run, Server, yaml};
use serde_json::{Value, json};

use crate::crdsmith;

/// The CRDs of `tests/fixtures/shapes`, by kind.
static FIXTURE: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let project = Project::fixture("shapes");
    generate(&project).succeeds().never_says("warning");
    crds_in(&project, "generated/crds")
});

pub fn generate(project: &Project) -> Finished {
    crdsmith(project.root()).args(["generate", "--only", "crds", "--format", "json"]).run()
}

pub fn crds_in(project: &Project, dir: &str) -> BTreeMap<String, Value> {
    let crds = project.files(dir).into_values().map(|bytes| yaml(str::from_utf8(&bytes).unwrap()));
    crds.map(|crd| (crd["spec"]["names"]["kind"].as_str().unwrap().to_owned(), crd)).collect()
}

/// A namespaced CRD on the shared server.
pub struct Installed {
    kind: String,
    api_version: String,
    pub path: String,
}

impl Installed {
    /// Installs it in a group that starts with `label`, so that tests keep out of each other's way.
    #[track_caller]
    pub fn new(crd: &Value, label: &str) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let (kind, plural) = (text(&crd["spec"]["names"]["kind"]), text(&crd["spec"]["names"]["plural"]));
        let (group, mut crd) = (format!("{label}.shapes.example.com"), crd.clone());
        crd["metadata"]["name"] = format!("{plural}.{group}").into();
        crd["spec"]["group"] = group.as_str().into();
        assert_eq!(Server::shared().install(&crd), [""; 0], "the server's warnings on {kind}");
        let api_version = format!("{group}/{}", text(&crd["spec"]["versions"][0]["name"]));
        let path = format!("/apis/{api_version}/namespaces/default/{plural}");
        Server::shared().wait_until("the kind is served", || Server::shared().get(&path).is_success());
        Self { kind, api_version, path }
    }

    pub fn object(&self, spec: &Value) -> Value {
        json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": {"generateName": "it-"}, "spec": spec})
    }

    /// What the server would store. It prunes unknown fields, as it does for an operator.
    pub fn try_create(&self, spec: &Value) -> Response {
        let path = format!("{}?dryRun=All", self.path);
        Server::shared().request("POST", &path, "application/json", Some(&self.object(spec)))
    }

    #[track_caller]
    pub fn create(&self, spec: &Value) -> Value {
        Server::shared().post(&self.path, &self.object(spec)).accepted()
    }

    pub fn update(&self, object: &Value, subresource: &str) -> Response {
        let name = object["metadata"]["name"].as_str().unwrap();
        Server::shared().put(&format!("{}/{name}{subresource}", self.path), object)
    }
}

/// A crate for snippets. Every snippet gets the usual imports, and the traits that its types need.
pub struct Snippets {
    pub project: Project,
}

impl Snippets {
    const PRELUDE: &str = "use std::collections::BTreeMap; use crdsmith::Api; use kube::CustomResource; \
        use serde::{Deserialize, Serialize}; use serde_json::Value; \
        use k8s_openapi::apimachinery::pkg::{api::resource::Quantity, util::intstr::IntOrString};";

    pub fn new() -> Self {
        Self { project: Project::new_crate("snippets", "") }
    }

    /// A kind `Thing` whose spec has these fields, and then the items.
    pub fn kind(fields: &str, items: &str) -> String {
        format!("@kind(version = \"v1\") struct Spec {{ {fields} }}\n{items}")
    }

    /// In `source`, `@type` stands for the derives of a type, and `@kind(` starts the `#[kube]` of a `Thing`.
    /// `»` is left out: it points at the place of a message.
    pub fn generate(&self, source: &str) -> Finished {
        let derives = "Api, Clone, Debug, Deserialize, Serialize";
        let kind = format!(
            "#[derive(CustomResource, {derives})] #[kube(group = \"example.com\", kind = \"Thing\", namespaced)] #[kube("
        );
        let mut pieces = source.split("@kind(");
        let first = pieces.next().unwrap().to_owned();
        let source = pieces.fold(first, |source, piece| source + &kind + &piece.replacen(')', ")]", 1));
        let source = format!("{}\n{}", Self::PRELUDE, source.replace("@type", &format!("#[derive({derives})]")));
        self.project.write("marked.txt", &source).write("src/lib.rs", source.replace('»', ""));
        generate(&self.project)
    }

    #[track_caller]
    pub fn crd(&self, source: &str) -> Value {
        self.generate(source).succeeds().never_says("warning");
        crds_in(&self.project, "generated/crds").remove("Thing").unwrap()
    }

    /// Unless the source gives just this message, at its `»`, says what it gave.
    fn expect(&self, source: &str, level: &str, name: &str, words: &str) -> Result<(), String> {
        let run = self.generate(source);
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.output()));
        let marked = self.project.read("marked.txt");
        let before = &marked[..marked.find('»').expect("the source marks a place")];
        let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let messages: Vec<_> =
            report["diagnostics"].as_array().unwrap().iter().filter(|it| it["level"] != "note").collect();
        let is_expected = |it: &Value| {
            (&it["level"], &it["name"], &it["line"], &it["column"])
                == (&json!(level), &json!(name), &json!(place.0), &json!(place.1))
                && format!("{} {}", it["message"].as_str().unwrap(), it["help"]).contains(words)
        };
        match messages[..] {
            [only] if is_expected(only) && run.code == Some(if level == "error" { 2 } else { 0 }) => Ok(()),
            _ => Err(format!(
                "expected {level} {name} at {place:?} with {words:?} for\n{source}\ngot {}",
                json!(messages)
            )),
        }
    }

    /// Each case has the name of a message, words in it, and the fields and items of a [`Self::kind`].
    #[track_caller]
    pub fn expect_all(level: &str, cases: &[(&str, &str, &str, &str)]) {
        let snippets = Self::new();
        let outcomes = cases
            .iter()
            .map(|(name, words, fields, items)| snippets.expect(&Self::kind(fields, items), level, name, words).err());
        assert_none(outcomes.flatten());
    }
}

/// Fails with all the faults, not only the first.
#[track_caller]
pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{} faults:\n\n{}", faults.len(), faults[..faults.len().min(30)].join("\n\n"));
}
