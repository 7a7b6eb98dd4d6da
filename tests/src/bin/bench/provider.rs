//! The generated provider beside `kubernetes_manifest`, on the same objects and the same server.

use std::path::PathBuf;
use std::time::Duration;

use crdsmith_tests::terraform::{Provider, Workspace};
use crdsmith_tests::{Server, repository};
use indoc::formatdoc;
use walkdir::WalkDir;

use crate::measure::{report, side_by_side, time};

const OBJECTS: usize = 100;

/// hashicorp/kubernetes, as conda-forge's `terraform-provider-kubernetes` installs it in a prefix.
fn kubernetes_provider() -> Provider {
    let prefix = std::env::var_os("PROVIDER_PREFIX").map_or_else(|| repository().join(".tools"), PathBuf::from);
    let mut files = WalkDir::new(prefix.join("plugins")).into_iter().flatten();
    let binary = files.find(|file| file.file_name().to_string_lossy().starts_with("terraform-provider-kubernetes"));
    let binary = binary.expect("install terraform-provider-kubernetes into .tools, or set PROVIDER_PREFIX");
    Provider { name: "kubernetes".to_owned(), dir: binary.path().parent().unwrap().to_owned() }
}

fn typed() -> String {
    formatdoc! {r#"
        resource "example_redis_v1alpha1" "it" {{
          count    = {OBJECTS}
          metadata = {{ name = "typed-${{count.index}}", namespace = "default" }}
          spec = {{
            replicas  = 3
            resources = {{ cpu = "250m", memory = "1Gi" }}
            affinity = {{ redis = {{ pod_anti_affinity = {{ required_during_scheduling_ignored_during_execution = [
              {{ topology_key = "zone", label_selector = {{ match_labels = {{ app = "redis" }} }} }},
            ] }} }} }}
          }}
        }}
    "#}
}

fn manifests() -> String {
    formatdoc! {r#"
        resource "kubernetes_manifest" "it" {{
          count = {OBJECTS}
          manifest = {{
            apiVersion = "apps.example.com/v1alpha1"
            kind       = "Redis"
            metadata   = {{ name = "manifest-${{count.index}}", namespace = "default" }}
            spec = {{
              replicas  = 3
              resources = {{ cpu = "250m", memory = "1Gi" }}
              affinity = {{ redis = {{ podAntiAffinity = {{ requiredDuringSchedulingIgnoredDuringExecution = [
                {{ topologyKey = "zone", labelSelector = {{ matchLabels = {{ app = "redis" }} }} }},
              ] }} }} }}
            }}
          }}
        }}
    "#}
}

pub fn against_kubernetes_manifest() {
    let server = Server::shared().install_examples();
    let ours =
        Workspace::new(&Provider::build("example", &repository().join("generated/terraform"), "example"), server);
    let theirs = Workspace::new(&kubernetes_provider(), server);
    ours.configure(&typed());
    theirs.configure(&manifests());

    let compare = |what: &str, rounds, work: fn(&Workspace) -> Duration| {
        let times = side_by_side(rounds, |_| work(&ours), |_| work(&theirs));
        report(&format!("{what}, {OBJECTS} Redis resources"), "The same with `kubernetes_manifest`", times);
    };
    compare("Plan to create", 3, |workspace| time(&mut workspace.command("plan")));
    compare("Apply of that plan", 1, |workspace| {
        workspace.run("plan -out=saved").succeeds();
        time(&mut workspace.command("apply saved"))
    });
    compare("Plan with no changes", 1, |workspace| time(&mut workspace.command("plan -detailed-exitcode")));
}
