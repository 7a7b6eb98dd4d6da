//! The commands of each page, run in order in a project like the one that the page speaks of.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crdsmith_tests::{Project, Run, ServedConverter, Server, repository, yaml};
use regex::Regex;
use serde_json::{Value, json};

use super::page::Page;
use super::shell::Shell;
use crate::crdsmith;

// Each of these pages has its own test.
const README: &str = "README.md";
const ADOPTING: &str = "docs/guide/adopting.md";
const EVOLVING: &str = "docs/guide/evolving.md";
const TERRAFORM_GUIDE: &str = "docs/guide/terraform.md";

/// The manual needs its own server, because it lists and deletes across the whole cluster.
static SERVER: LazyLock<Server> = LazyLock::new(Server::start);

/// The page's shell snippets, and the commands of its workflows and hooks.
fn script(page: &Page) -> String {
    let commands = page.snippets().into_iter().flat_map(|snippet| match snippet.language.as_str() {
        "sh" => vec![snippet.text],
        "yaml" => commands_in(&yaml(&snippet.text)),
        _ => Vec::new(),
    });
    commands.map(|command| command + "\n").collect()
}

fn commands_in(yaml: &Value) -> Vec<String> {
    match yaml {
        Value::Array(items) => items.iter().flat_map(commands_in).collect(),
        Value::Object(members) => match members.get("run").or(members.get("entry")) {
            Some(Value::String(command)) => vec![command.clone()],
            _ => members.values().flat_map(commands_in).collect(),
        },
        _ => Vec::new(),
    }
}

/// A generated file as another tool would have written it.
fn without_header(generated: &str) -> &str {
    generated.split_once("DO NOT EDIT.\n").unwrap().1
}

#[test]
fn the_readme_gets_a_plain_kube_rs_crate_running() {
    let project = Project::fixture("new-operator");
    Shell::new(&SERVER).run(&project, &script(&Page::read(README)));
    for output in ["crds", "docs", "rust", "terraform"] {
        assert!(!project.files(&format!("generated/{output}")).is_empty(), "{output}");
    }
    assert!(project.read("Cargo.toml").contains("crdsmith = "));
}

#[test]
fn the_adoption_guide_takes_over_shipped_crds() {
    let (page, project, shell) = (Page::read(ADOPTING), Project::fixture("new-operator"), Shell::new(&SERVER));
    crdsmith(project.root()).args(["generate", "--only", "crds"]).run().succeeds();
    let generated = project.read("generated/crds/shop.example.com_carts.yaml");
    project.write("deploy/crds/carts.yaml", without_header(&generated));
    std::fs::remove_dir_all(project.path("generated")).unwrap();
    SERVER.install(&yaml(&generated));
    let cart = json!({
        "apiVersion": "shop.example.com/v1", "kind": "Cart", "metadata": {"name": "stored"}, "spec": {"owner": "a"},
    });
    SERVER.post("/apis/shop.example.com/v1/namespaces/default/carts", &cart).accepted();

    for snippet in page.snippets() {
        if snippet.language == "toml" {
            project.append("crdsmith.toml", &snippet.text);
        } else {
            shell.run(&project, &snippet.text);
        }
    }
    assert_eq!(project.read("deploy/crds/carts.yaml"), generated);
}

#[test]
fn the_terraform_guide_creates_an_object() {
    let (page, shell) = (Page::read(TERRAFORM_GUIDE), Shell::new(&SERVER));
    let project = page.as_crate().unwrap();
    project.write("crdsmith.toml", &page.snippets_in("toml")[0]);
    project.write("main.tf", shell.fill_in(&page.snippets_in("hcl").concat()));

    shell.run(&project, &script(&page));
    let stored = SERVER.get("/apis/acme.example.com/v1/namespaces/default/caches/sessions").accepted();
    assert_eq!(stored["spec"], json!({"replicas": 2, "storageClass": "fast"}));

    // The guide names what a release needs of the provider.
    assert!(project.path("generated/terraform/terraform-registry-manifest.json").exists());
    assert!(project.read("generated/terraform/main.go").contains("var version "));
}

#[test]
fn the_evolving_guide_takes_a_kind_from_v1_to_v2() {
    let (page, shell) = (Page::read(EVOLVING), Shell::new(&SERVER));
    let [_, release, migrate, clean_up] = &page.snippets_in("sh")[..] else { panic!("the guide has other steps") };
    let project = page.as_crate().unwrap();
    // Another test builds the crate under its own name.
    project.edit("Cargo.toml", "my-operator", "queues").edit("src/lib.rs", "my_operator", "queues");
    crdsmith(project.root()).args(["generate", "--only", "crds,rust"]).run().succeeds();
    let webhook = ServedConverter::start(&project, "queues");
    let address = format!("url = {:?}, ca_bundle = {:?}", webhook.url, webhook.ca_bundle);
    project.edit("src/lib.rs", r#"service(namespace = "queues", name = "operator", path = "/convert")"#, &address);
    project.write("crdsmith.toml", "outputs = [\"crds\"]\n");

    let path = |version: &str| format!("/apis/example.com/{version}/namespaces/default/queues/orders");
    let apply = |version: &str, spec: Value| {
        let queue = json!({"apiVersion": format!("example.com/{version}"), "kind": "Queue", "metadata": {"name": "orders"}, "spec": spec});
        let path = format!("{}?fieldManager={version}&force=true", path(version));
        SERVER.request("PATCH", &path, "application/apply-patch+yaml", Some(&queue))
    };
    let stored_versions = || {
        let crd = SERVER.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/queues.example.com");
        crd.accepted()["status"]["storedVersions"].take()
    };

    project.append("crdsmith.toml", &page.snippets_in("toml").pop().unwrap());
    shell.run(&project, release);
    SERVER.wait_until("v1 is served", || {
        apply("v1", json!({"durable": true, "size": 10, "address": "mq:5671", "priority": 1})).is_success()
    });
    assert_eq!(stored_versions(), json!(["v1"]));

    project.write("crdsmith.toml", "outputs = [\"crds\"]\n");
    shell.run(&project, release);
    shell.run(&project, migrate);
    assert_eq!(stored_versions(), json!(["v2"]));

    project.edit("src/lib.rs", r#"deprecated = "use example.com/v2""#, "served = false");
    shell.run(&project, release);
    SERVER.wait_until("v1 is not served", || SERVER.get(&path("v1")).status == 404);
    shell.run(&project, clean_up);

    let v2_only = Regex::new(r#"(?ms)^pub mod v1 \{.*?^\}|^ *#\[crd\((conver|from)[^\n]*"#).unwrap();
    project.write("src/lib.rs", &*v2_only.replace_all(&project.read("src/lib.rs"), ""));
    shell.run(&project, release);
    assert!(webhook.terminate().success());
    let spec = json!({"durable": true, "capacity": 10, "host": "mq", "port": 5671});
    SERVER.wait_until("v2 is applied without the webhook", || apply("v2", spec.clone()).is_success());
    let queue = SERVER.get(&path("v2")).accepted();
    assert_eq!((&queue["spec"], &queue["metadata"]["annotations"]), (&spec, &Value::Null));
}

#[test]
fn the_commands_of_the_other_pages_succeed_on_the_examples() {
    let shell = Shell::new(&SERVER);
    let project = operator_repository(&shell);
    for page in Page::all() {
        if page.path == Path::new(EVOLVING) {
            shell.run(&project, &page.snippets_in("sh")[0]);
        } else if ![README, ADOPTING, TERRAFORM_GUIDE].iter().any(|guide| page.path == Path::new(guide)) {
            shell.run(&project, &script(&page));
        }
    }
    let hooks = std::fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap();
    shell.run(&project, &commands_in(&yaml(&hooks)).join("\n")).says("+ crdsmith check").says("+ crdsmith generate");
}

/// A filter that matches nothing would pass in silence.
#[test]
fn every_filter_for_the_slow_tests_picks_some() {
    let scripts: String = Page::all().iter().map(script).collect();
    let filters = Regex::new(r#"make conformance .*ONLY="?([^\s"]+)"#).unwrap();
    for (_, [filter]) in filters.captures_iter(&scripts).map(|found| found.extract()) {
        let mut tests = Command::new(std::env::current_exe().unwrap());
        tests.args(["--list", "--ignored", filter]).run().succeeds().says(": test");
    }
}

/// The examples in a git repository, with the files that the manual's commands name.
fn operator_repository(shell: &Shell) -> Project {
    let project = Project::examples();
    project.copy("examples/suites", "examples/suites").write("README.md", "");
    project.write("kind.kubeconfig", std::fs::read(SERVER.kubeconfig()).unwrap());
    crdsmith(project.root()).arg("generate").run().succeeds();

    let crd = project.read("generated/crds/apps.example.com_redises.yaml");
    project.write("config/crd/redises.yaml", without_header(&crd)).write("chart/templates/redises.yaml", &crd);
    project.write("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}");
    let redis = "{apiVersion: apps.example.com/v1alpha1, kind: Redis, metadata: {name: cache}, spec: {}}";
    let etcd =
        "{apiVersion: etcd.example.com/v1alpha2, kind: EtcdCluster, metadata: {name: a}, spec: {version: 3.6.4}}";
    project
        .write("redis.yaml", redis)
        .write("deploy/redis.yaml", redis)
        .write("new.yaml", etcd)
        .write("live.yaml", etcd);

    let commit = indoc::indoc! {"
        export GIT_CONFIG_GLOBAL=/dev/null
        git init --quiet
        git add Cargo.* crdsmith.toml src
        git -c user.name=test -c user.email=test@example.com commit --quiet --message=Release
        git update-ref refs/remotes/origin/main HEAD
    "};
    shell.run(&project, commit);
    project
}
