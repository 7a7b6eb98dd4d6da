//! The generated provider, run by the real CLI against the real server.

mod admission;
mod affinity;
mod awkward;
mod budgets;
mod conformance;
mod connection;
mod corpus;
mod crd_input;
mod every_kind;
mod false_diffs;
mod lifecycle;
mod mistakes;
mod models_only;

use std::sync::LazyLock;

use crdsmith_tests::terraform::{Provider, Workspace, go};
use crdsmith_tests::{Project, Run, Server, repository, tool};
use regex::Regex;
use serde_json::Value;

use crate::crdsmith;

fn example_provider() -> &'static Provider {
    static BUILT: LazyLock<Provider> =
        LazyLock::new(|| Provider::build("example", &repository().join("generated/terraform"), "example"));
    &BUILT
}

/// A workspace of the examples' provider, and a new namespace for it.
pub fn examples_in(namespace: &str) -> (Workspace, &'static Server) {
    let server = Server::shared().install_examples();
    server.create_namespace(namespace);
    (Workspace::new(example_provider(), server), server)
}

/// Generates a project's provider, checks it with gofmt and its own tests, and builds it.
fn generate_provider(project: &Project, name: &str, build: &str) -> Provider {
    crdsmith(project.root()).args(["generate", "--only", "crds,terraform"]).run().succeeds();
    let source = project.path("generated/terraform");
    assert_eq!(tool("gofmt").arg("-l").arg(&source).run().succeeds().stdout, "");
    go(&source).args(["test", "./internal/apis/..."]).run().succeeds();
    Provider::build(name, &source, build)
}

pub fn install_crds(project: &Project, server: &Server) {
    for text in project.files("generated/crds").into_values() {
        server.install(&crdsmith_tests::yaml(&String::from_utf8(text).unwrap()));
    }
}

/// Applies every example of a project that claims to be valid, to a server of their own. The next plan must be empty.
fn apply_all_examples(project: &Project, name: &str) -> (Workspace, Server) {
    let (provider, server) = (generate_provider(project, name, name), Server::start());
    install_crds(project, &server);
    let workspace = Workspace::new(&provider, &server);
    let name = Regex::new(r#"(metadata = \{\s+name += )"example""#).unwrap();
    for (path, text) in project.files("generated/terraform/examples/resources") {
        let Some(resource_type) = path.strip_suffix("/resource.tf") else { continue };
        let text = String::from_utf8(text).unwrap();
        workspace.project.write(&format!("examples/{resource_type}.tf"), &text);
        if !text.contains("# Still to be met") {
            // Two versions of a kind would make the same object.
            let own_name = format!("$1{:?}", resource_type.replace('_', "-"));
            workspace.project.write(&format!("{resource_type}.tf"), &*name.replace(&text, own_name));
        }
    }
    workspace.run("fmt -check -diff examples").succeeds();
    workspace.apply();
    (workspace, server)
}

/// A resource called `it`, for an object called `it`.
fn resource(resource_type: &str, namespace: &str, body: &str) -> String {
    format!(
        "resource {resource_type:?} \"it\" {{\nmetadata = {{ name = \"it\", namespace = {namespace:?} }}\n{body}\n}}\n"
    )
}

fn redis(namespace: &str, body: &str) -> String {
    resource("example_redis_v1alpha1", namespace, body)
}

fn redis_path(namespace: &str) -> String {
    format!("/apis/apps.example.com/v1alpha1/namespaces/{namespace}/redises/it")
}

/// Renames JSON fields to Terraform attributes. Map keys in the examples have no capitals, so they stay as they are.
fn in_terraform(wire: &Value) -> Value {
    static CAPITAL: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Z]").unwrap());
    let snake = |key: &str| CAPITAL.replace_all(key, "_$0").to_lowercase();
    match wire {
        Value::Object(members) => members.iter().map(|(key, value)| (snake(key), in_terraform(value))).collect(),
        Value::Array(items) => items.iter().map(in_terraform).collect(),
        scalar => scalar.clone(),
    }
}

/// A value of the state without its unset attributes.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let set = members.iter().filter(|(_, member)| !member.is_null());
            set.map(|(key, member)| (key.clone(), without_nulls(member))).collect()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        scalar => scalar.clone(),
    }
}
