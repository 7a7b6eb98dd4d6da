//! Asks the server and crdsmith the same question, about many cases at once.
//!
//! A case is the schema of one property of `spec`. The properties are named `c0`, `c1` and so on.

use std::collections::{BTreeMap, BTreeSet};

use crdsmith_schemas::{Finding, Schema, cel, changes};
use crdsmith_tests::{Response, Server};
use serde_json::{Map, Value, json};

const GROUP: &str = "cel.differential.test";
pub const RULES: &str = "x-kubernetes-validations";

/// How many cases were compared, by the server's verdict, and where crdsmith differs.
#[derive(Default)]
pub struct Tally {
    pub accepted: usize,
    pub refused: usize,
    disagreements: Vec<String>,
}

impl Tally {
    #[track_caller]
    pub fn assert_agreement(self) {
        assert!(
            self.disagreements.is_empty(),
            "{} disagreements:\n{}",
            self.disagreements.len(),
            self.disagreements.join("\n\n")
        );
        assert!(self.accepted > 0 && self.refused > 0, "the cases are one-sided");
    }

    fn count(&mut self, is_refused: bool, disagreement: Option<String>) {
        *(if is_refused { &mut self.refused } else { &mut self.accepted }) += 1;
        self.disagreements.extend(disagreement);
    }
}

pub fn has_format() -> bool {
    Server::shared().release() >= changes::FORMATTING
}

/// Returns a `messageExpression` that shows the value of `expression`, or on 1.29 only whether it has one.
pub fn shown(expression: &str) -> String {
    if has_format() {
        format!("'<%s>'.format([dyn({expression})])")
    } else {
        format!("[{expression}].size() == 1 ? 'one' : 'none'")
    }
}

fn root(cases: &[Value]) -> Value {
    let properties: Map<_, _> =
        cases.iter().enumerate().map(|(index, case)| (format!("c{index}"), case.clone())).collect();
    json!({"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}})
}

fn crd(plural: &str, roots: &[Value]) -> Value {
    let version = |(index, root)| {
        let name = format!("v{}", index + 1);
        json!({"name": name, "served": true, "storage": index == 0, "schema": {"openAPIV3Schema": root}})
    };
    let versions: Vec<Value> = roots.iter().enumerate().map(version).collect();
    let names = json!({"plural": plural, "kind": plural.to_uppercase(), "singular": format!("{plural}x")});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{GROUP}")},
        "spec": {"group": GROUP, "scope": "Cluster", "names": names, "versions": versions},
    })
}

pub fn schema(cases: &[Value]) -> Schema {
    serde_json::from_value(root(cases)).unwrap()
}

/// Returns our errors on the cases, apart from the one for their total cost.
pub fn errors(cases: &[Value]) -> Vec<Finding> {
    let findings = cel::check(&schema(cases), Server::shared().release()).into_iter();
    findings.filter(|finding| finding.is_error() && finding.name != cel::TOTAL_COST).collect()
}

/// The field and the message of each of the server's errors.
fn causes(response: &Response) -> Vec<(String, String)> {
    assert!(response.is_success() || response.status == 422, "{}", response.body);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let causes = response.body["details"]["causes"].as_array().into_iter().flatten();
    causes.map(|cause| (text(&cause["field"]), text(&cause["message"]))).collect()
}

fn case_number(path: &str) -> Option<usize> {
    let after = path.split_once("properties[c").or_else(|| path.split_once("spec.c"))?.1;
    after.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
}

fn by_case(errors: impl IntoIterator<Item = (String, String)>) -> BTreeMap<usize, BTreeSet<String>> {
    let mut grouped = BTreeMap::<_, BTreeSet<_>>::new();
    let errors: Vec<_> = errors.into_iter().collect();
    for (path, message) in &errors {
        let case = case_number(path).unwrap_or_else(|| panic!("`{path}` is of no case, in {errors:?}"));
        grouped.entry(case).or_default().insert(format!("{path}: {message}"));
    }
    grouped
}

/// Compares whether each case would install. Returns those that would.
pub fn compile(cases: &[Value], tally: &mut Tally) -> Vec<Value> {
    let response = Server::shared().dry_run_crd(&crd("compiled", &[root(cases)]));
    let theirs = by_case(causes(&response).into_iter().filter(|(_, message)| !message.contains("cost total")));
    let ours = by_case(errors(cases).into_iter().map(|finding| (finding.path, finding.message)));
    for (index, case) in cases.iter().enumerate() {
        let (theirs, ours) = (theirs.get(&index), ours.get(&index));
        let differs = theirs.is_some() != ours.is_some() || !same_cost(theirs, ours);
        tally.count(theirs.is_some(), differs.then(|| format!("{case}\n  server: {theirs:?}\n  ours: {ours:?}")));
    }
    cases.iter().enumerate().filter(|(index, _)| !theirs.contains_key(index)).map(|(_, case)| case.clone()).collect()
}

/// Just above the limit, the server gives the estimate to seven digits.
fn same_cost(theirs: Option<&BTreeSet<String>>, ours: Option<&BTreeSet<String>>) -> bool {
    let between = |messages: Option<&BTreeSet<String>>, before: &str, after: char| {
        let only = messages.filter(|messages| messages.len() == 1)?.first()?;
        Some(only.rsplit_once(before)?.1.split_once(after)?.0.to_owned())
    };
    let Some(factor) = between(theirs, "by factor of ", 'x').filter(|factor| factor.len() == 8) else { return true };
    between(ours, "` is ", ',')
        .and_then(|cost| cost.parse::<f64>().ok())
        .is_some_and(|cost| format!("{:.6}", cost / 1e7) == factor)
}

/// A CRD whose second version has the rules. Its first has none, so that any old object can be stored.
pub struct Installed {
    plural: String,
    cases: Vec<Value>,
    pub rules: cel::Rules,
}

impl Installed {
    pub fn new(plural: String, cases: Vec<Value>) -> Self {
        let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        Server::shared().install(&crd(&plural, &[anything, root(&cases)]));
        Self { plural, rules: cel::Rules::compile(&schema(&cases), Server::shared().release()), cases }
    }

    pub fn spec_schema(&self) -> Value {
        root(&self.cases)["properties"]["spec"].take()
    }

    fn url(&self, version: &str, rest: &str) -> String {
        format!("/apis/{GROUP}/{version}/{}{rest}", self.plural)
    }

    fn object(&self, version: &str, spec: &Value) -> Value {
        let kind = self.plural.to_uppercase();
        json!({"apiVersion": format!("{GROUP}/{version}"), "kind": kind, "metadata": {"name": "it"}, "spec": spec})
    }

    /// Compares the errors about a create, or about an update from `old`.
    pub fn evaluate(&self, spec: &Value, old: Option<&Value>, tally: &mut Tally) {
        let (server, mut object) = (Server::shared(), self.object("v2", spec));
        let response = match old {
            None => server.post(&self.url("v2", "?dryRun=All"), &object),
            Some(old) => {
                object["metadata"] =
                    server.post(&self.url("v1", ""), &self.object("v1", old)).accepted()["metadata"].take();
                let response = server.put(&self.url("v2", "/it?dryRun=All"), &object);
                server.delete(&self.url("v1", "/it")).accepted();
                response
            }
        };
        let theirs = by_case(causes(&response));
        let findings = self.rules.validate(&object, old.map(|old| self.object("v2", old)).as_ref()).into_iter();
        let ours = by_case(findings.filter(Finding::is_error).map(|finding| (finding.path, finding.message)));
        for (name, value) in spec.as_object().unwrap() {
            let index = name[1..].parse().unwrap();
            let (theirs, ours, old) = (theirs.get(&index), ours.get(&index), old.map(|old| old[name].to_string()));
            let describe = || {
                format!("{}\n  new: {value}\n  old: {old:?}\n  server: {theirs:?}\n  ours: {ours:?}", self.cases[index])
            };
            tally.count(theirs.is_some(), (gist(theirs) != gist(ours)).then(describe));
        }
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        Server::shared()
            .delete(&format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{}.{GROUP}", self.plural));
    }
}

/// Returns the messages without the cause of an error inside a rule: Go's parsers give details that ours do not.
fn gist(messages: Option<&BTreeSet<String>>) -> Vec<String> {
    let is_error =
        |message: &str| message.contains(" evaluating rule: ") || message.contains("did not match a supported");
    let shorten = |message: &String| match message.split_once(": ") {
        Some((path, _)) if is_error(message) => format!("{path}: error"),
        _ => message.clone(),
    };
    messages.into_iter().flatten().map(shorten).collect()
}
