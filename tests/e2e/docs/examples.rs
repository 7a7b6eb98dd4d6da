//! The real server accepts the example on each page.

use crdsmith_tests::{Project, Server, yaml};
use serde_json::{Value, json};

use super::page::{Page, sound_pages};
use super::{committed, generate};
use crate::crds::{crd, project_of};
use crate::terraform::install_crds;

fn examples_of(page: &Page) -> impl Iterator<Item = Value> {
    page.code_blocks
        .iter()
        .filter(|block| block.starts_with("apiVersion: ") && block.contains("\nmetadata:"))
        .map(|block| yaml(block))
}

/// Returns the server's answer to each example on the page called `name`, which holds the plural.
fn verdicts<'a>(server: &'a Server, name: &'a str, page: &'a Page) -> impl Iterator<Item = Result<(), String>> {
    let plural = name.trim_end_matches(".md").rsplit('_').next().unwrap();
    examples_of(page).map(move |object| {
        let namespace = object["metadata"]["namespace"].as_str().map(|name| format!("/namespaces/{name}"));
        let path =
            format!("/apis/{}{}/{plural}", object["apiVersion"].as_str().unwrap(), namespace.unwrap_or_default());
        let answer = server.post(&format!("{path}?dryRun=All"), &object);
        // A dry run is validated before it is found to clash.
        if answer.is_success() || answer.status == 409 { Ok(()) } else { Err(format!("{name}: {}", answer.message())) }
    })
}

/// Installs a project's CRDs, and counts its examples.
#[track_caller]
pub fn accepted_by_the_server(project: &Project) -> usize {
    install_crds(project, Server::shared());
    let pages = sound_pages(project, "generated/docs");
    pages.iter().flat_map(|(name, page)| verdicts(Server::shared(), name, page)).map(Result::unwrap).count()
}

#[test]
fn those_of_the_example_apis_are_accepted() {
    let server = Server::shared().install_examples();
    let pages = sound_pages(&committed(), "docs");
    assert_eq!(pages.iter().flat_map(|(name, page)| verdicts(server, name, page)).map(Result::unwrap).count(), 7);
}

#[test]
fn bounds_patterns_formats_junctors_and_rules_are_met() {
    let spec = yaml(
        r#"
        type: object
        required: [digest, code, step, ratio, mail, pair, labels, child, choice, bucket, low, high, mode, pem]
        properties:
          digest: {type: string, pattern: '^sha256:[a-f0-9]{64}$'}
          code: {type: string, pattern: '^[A-Z]+$', minLength: 12, maxLength: 12}
          step: {type: integer, minimum: 1000, exclusiveMinimum: true, multipleOf: 250}
          ratio: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}
          mail: {type: string, format: email}
          pair: {type: array, minItems: 3, x-kubernetes-list-type: set, items: {type: string}}
          labels: {type: object, minProperties: 2, additionalProperties: {type: integer, maximum: -5}}
          child: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
          choice:
            type: object
            properties: {a: {type: string}, b: {type: string}, c: {type: string}}
            allOf: [{required: [c]}, {not: {required: [a]}}]
          bucket: {type: string, maxLength: 99, x-kubernetes-validations: [{rule: "self.startsWith('s3://')"}]}
          pem:
            type: string
            format: byte
            maxLength: 999
            x-kubernetes-validations:
            - rule: string(self).startsWith('--BEGIN--')
            - rule: string(self).endsWith('--END--\n')
          low: {type: integer}
          high: {type: integer}
          mode: {type: string, enum: [Secure]}
          tls: {type: boolean}
        x-kubernetes-validations:
        - rule: self.low < self.high
        - rule: self.mode != 'Secure' || has(self.tls)
        "#,
    );
    let mut crd = crd("hard.docs.test", "Puzzle", spec);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] =
        yaml("[rule: self.metadata.name == 'cluster']");
    let project = project_of(&[crd], "");
    assert_eq!(accepted_by_the_server(generate(&project)), 1);
}

#[test]
fn one_that_no_search_finds_says_so() {
    let spec = "{type: object, required: [n], properties: {n: {type: integer}}, x-kubernetes-validations: [{rule: self.n * 7 == 8638, message: guess again}]}";
    let project = project_of(&[crd("riddle.docs.test", "Riddle", yaml(spec))], "");
    let pages = sound_pages(generate(&project), "generated/docs");
    super::assert_says(&pages["riddle.docs.test_riddles.md"].text, &["only a start", "Invalid value"]);
}

#[test]
fn lists_in_lists_stay_within_the_size_of_an_example() {
    let list = |items: Value| json!({"type": "array", "minItems": 5000, "items": items});
    let spec =
        json!({"type": "object", "required": ["grid"], "properties": {"grid": list(list(json!({"type": "integer"})))}});
    let project = project_of(&[crd("grid.docs.test", "Grid", spec)], "");
    let page = &sound_pages(generate(&project), "generated/docs")["grid.docs.test_grids.md"];
    assert!(page.code_blocks[0].lines().count() < 2100 && page.text.contains("only a start"));
}

/// Returns the pages whose example is rejected, each of which must say so. It starts a server of its own, since other
/// tests install these CRDs on the shared one.
fn refused_on_own_server(project: &Project) -> Vec<String> {
    let server = Server::start();
    install_crds(project, &server);
    let mut refused = Vec::new();
    for (name, page) in sound_pages(project, "generated/docs").iter().filter(|(name, _)| *name != "index.md") {
        assert_ne!(examples_of(page).count(), 0, "{name}");
        let refusal = verdicts(&server, name, page).find_map(Result::err);
        assert_eq!(refusal.is_some(), page.text.contains("only a start"), "{name}: {refusal:?}");
        refused.extend(refusal);
    }
    refused
}

mod conformance {
    use super::*;

    #[test]
    #[ignore = "make conformance"]
    fn every_shape_has_an_accepted_example() {
        assert_eq!(refused_on_own_server(generate(&Project::fixture("shapes"))), [""; 0]);
    }
}

mod corpus {
    use crdsmith_tests::Run;

    use super::*;

    #[test]
    #[ignore = "make conformance"]
    fn no_link_is_dead_and_every_example_is_accepted() {
        let (project, crds) = (Project::empty(), crdsmith_tests::corpus().join("crds"));
        crate::crdsmith(project.root()).arg("generate").arg(crds).args(["--only", "crds,docs"]).run().succeeds();
        assert_eq!(refused_on_own_server(&project), [""; 0]);
    }
}
