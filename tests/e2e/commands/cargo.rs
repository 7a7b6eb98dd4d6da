//! Cargo's flags, and the cache of its answers.

use std::os::unix::fs::PermissionsExt;

use crdsmith_tests::{Finished, Project, Run};

use super::{generated_widget, kind, run};
use crate::crdsmith;

/// A workspace whose member `api` has `Widget`, and `Gadget` behind the feature `extra`.
struct Workspace(Project);

impl Workspace {
    fn new() -> Self {
        let source = format!("{}#[cfg(feature = \"extra\")]\n{}", kind("Widget"), kind("Gadget"));
        let workspace = Self(Project::empty());
        workspace.0.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['crates/*']\n");
        workspace.0.copy("Cargo.lock", "Cargo.lock");
        workspace.add_member("api", &source, "[features]\ndefault = []\nextra = []\n");
        workspace
            .0
            .write("counting-cargo", format!("#!/bin/sh\necho >> \"$0.calls\"\nexec {:?} \"$@\"\n", env!("CARGO")));
        std::fs::set_permissions(workspace.0.path("counting-cargo"), PermissionsExt::from_mode(0o755)).unwrap();
        workspace
    }

    fn add_member(&self, name: &str, source: &str, more_manifest: &str) {
        let manifest = Project::new_crate(name, "").read("Cargo.toml") + more_manifest;
        self.0
            .write(&format!("crates/{name}/Cargo.toml"), manifest)
            .write(&format!("crates/{name}/src/lib.rs"), source);
    }

    fn generate(&self, flags: &str) -> Finished {
        let mut command = crdsmith(self.0.root());
        command.env("CARGO", self.0.path("counting-cargo")).env_remove("CARGO_TARGET_DIR");
        command.args(["generate", "--only", "crds"]).args(flags.split_whitespace()).run()
    }

    /// Generates until cargo is no longer asked.
    fn warm(&self) -> &Self {
        let is_cached = |_| {
            self.0.write("counting-cargo.calls", "");
            self.generate("").succeeds();
            self.0.read("counting-cargo.calls").is_empty()
        };
        assert!((0..4).any(is_cached), "cargo's answer is never cached");
        self
    }
}

#[test]
fn the_cache_follows_features_manifests_and_members() {
    let workspace = Workspace::new();
    workspace.warm().generate("").never_says("v1 Gadget");
    workspace.generate("--features extra").succeeds().says("v1 Gadget");
    workspace.generate("--all-features").succeeds().says("v1 Gadget");

    workspace.warm().0.edit("crates/api/Cargo.toml", "default = []", "default = ['extra']");
    workspace.generate("").succeeds().says("v1 Gadget");
    workspace.generate("--no-default-features").succeeds().never_says("v1 Gadget");

    workspace.warm().add_member("more", &kind("Sprocket"), "");
    workspace.generate("").succeeds().says("v1 Sprocket");

    workspace.warm().0.write("crates/more/src/bin/tool.rs", kind("Cog") + "fn main() {}");
    workspace.generate("").succeeds().says("v1 Cog");

    workspace.warm().0.write("Cargo.lock", "not a lock file");
    workspace.generate("").exits(2).says("lock file");
}

#[test]
fn a_damaged_cache_is_the_same_as_none() {
    let workspace = Workspace::new();
    let damages: [fn(String) -> String; 3] = [
        |entry| entry[..entry.len() / 2].to_owned(),
        |entry| entry.replace(r#""features":["default"]"#, r#""features":["extra"]"#),
        |_| "\0\0".to_owned(),
    ];
    for damage in damages {
        for (name, entry) in workspace.warm().0.files("target/crdsmith") {
            workspace.0.write(&format!("target/crdsmith/{name}"), damage(String::from_utf8(entry).unwrap()));
        }
        workspace.generate("").succeeds().says("v1 Widget").never_says("v1 Gadget");
    }
}

#[test]
fn a_changed_lock_file_is_asked_about_again() {
    let workspace = Workspace::new();
    workspace.warm().0.edit("Cargo.lock", "name = \"api\"\nversion = \"0.1.0\"", "name = \"api\"\nversion = \"0.0.9\"");
    workspace.generate("").succeeds();
    assert!(!workspace.0.read("Cargo.lock").contains("0.0.9"), "the cache answered in place of cargo");
}

#[test]
fn runs_that_fill_the_cache_at_the_same_time_each_get_their_own_answer() {
    let workspace = &Workspace::new();
    std::fs::remove_dir_all(workspace.warm().0.path("target")).unwrap();
    // The first round races to write the entries, and the second reads what came of that.
    for _ in 0..2 {
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| workspace.generate("--out plain").succeeds().says("v1 Widget").never_says("v1 Gadget"));
                scope.spawn(|| workspace.generate("--out extra --features extra").succeeds().says("v1 Gadget"));
            }
        });
    }
}

#[test]
fn a_package_gets_the_features_that_cargo_would_build_it_with() {
    let workspace = Workspace::new();
    workspace.add_member("user", "", "api = { path = '../api', features = ['extra'] }\n");
    workspace.generate("").succeeds().says("v1 Gadget");
    workspace.generate("-p api").succeeds().says("v1 Widget").never_says("v1 Gadget");
    workspace.generate("-p api -F extra").succeeds().says("v1 Gadget");
    workspace.generate("-p apy").exits(2).says("did you mean `api`?");
}

#[test]
fn a_member_goes_by_the_settings_of_its_workspace() {
    let workspace = Workspace::new();
    workspace.0.write("crdsmith.toml", "out = 'deploy'\noutputs = ['crds']\nfeatures = ['extra']\n");
    crdsmith(workspace.0.path("crates/api/src")).arg("generate").run().succeeds();
    assert!(workspace.0.files("deploy").keys().eq(["crds/acme.io_gadgets.yaml", "crds/acme.io_widgets.yaml"]));
    run(&workspace.0, "check crates/api").succeeds();
}

#[test]
fn check_never_changes_the_lock_file() {
    let project = generated_widget();
    project.append("Cargo.toml", "indoc = '2'\n");
    let before = project.read("Cargo.lock");
    run(&project, "check").exits(2).says("Cargo.lock is out of date");
    run(&project, "generate --locked").exits(2);
    assert_eq!(project.read("Cargo.lock"), before);

    run(&project, "generate").succeeds();
    run(&project, "check").succeeds();
}

/// A crate with a kind for each of the `cfg` options `a`, `b` and `c`, in the folder `project`.
fn with_options() -> Project {
    let kinds = ["a", "b", "c"].map(|option| format!("#[cfg({option})]\n{}", kind(&option.to_uppercase())));
    let plain = Project::new_crate("options", "");
    let outer = Project::empty();
    outer.write("project/Cargo.toml", plain.read("Cargo.toml")).copy("Cargo.lock", "project/Cargo.lock");
    outer.write("project/src/lib.rs", kind("Widget") + &kinds.concat());
    outer
}

#[test]
fn cfg_in_rustflags_counts_as_cargo_counts_it() {
    const LINUX: &str = "[target.x86_64-unknown-linux-gnu]\nrustflags = ['--cfg=b']\n";
    const BUILD: &str = "[build]\nrustflags = ['--cfg', 'a']\n";
    let chained = format!(
        "{BUILD}[target.'cfg(a)']\nrustflags = '--cfg a --cfg c'\n[target.'cfg(windows)']\nrustflags = '--cfg b'"
    );
    let joined = format!("{LINUX}[target.'cfg(unix)']\nrustflags = ['--cfg=c']");
    // The folder above the project, the project's own, and RUSTFLAGS.
    for (above, own, variable, expected) in [
        (BUILD, "", None, "A"),
        (BUILD, "[build]\nrustflags = ['--cfg', 'c']", None, "AC"),
        ("[build]\nrustflags = '--cfg a'", "[build]\nrustflags = '--cfg c'", None, "C"),
        (LINUX, BUILD, None, "B"),
        ("", &joined, None, "BC"),
        ("", &chained, None, "AC"),
        ("", "include = ['more.toml', { path = 'absent.toml', optional = true }]", None, "A"),
        (LINUX, BUILD, Some("--cfg c"), "C"),
    ] {
        let outer = with_options();
        outer
            .write(".cargo/config.toml", above)
            .write("project/.cargo/config.toml", own)
            .write("project/.cargo/more.toml", BUILD);
        outer
            .write("project/judge/Cargo.toml", "[package]\nname = 'judge'\nedition = '2024'\n[workspace]")
            .write("project/judge/src/lib.rs", "");
        let output = |mut command: std::process::Command, arguments: &str| {
            command.env_remove("RUSTFLAGS").envs(variable.map(|flags| ("RUSTFLAGS", flags)));
            command.args(arguments.split(' ')).run().succeeds().output()
        };
        let mut cargo = crdsmith_tests::tool("cargo");
        cargo.current_dir(outer.path("project/judge")).env_remove("CARGO_TARGET_DIR");
        let of_cargo = output(cargo, "rustc --target x86_64-unknown-linux-gnu -- --print cfg");
        let ours = output(crdsmith(outer.path("project")), "generate --only crds");
        for name in ["A", "B", "C"] {
            let is_set = expected.contains(name);
            assert_eq!(of_cargo.lines().any(|line| line == name.to_lowercase()), is_set, "cargo, {name}: {above}{own}");
            assert_eq!(ours.contains(&format!("v1 {name}\n")), is_set, "{name}: {above}{own}");
            assert_eq!(ours.contains(&format!("`{}` is read as not set", name.to_lowercase())), !is_set, "{ours}");
        }
    }
}

#[test]
fn dependencies_follow_the_stated_target_and_the_cache_follows_the_configuration() {
    let workspace = Workspace::new();
    let dependencies =
        "[target.'cfg(any(windows, beta))'.dependencies]\napi = { path = '../api', features = ['extra'] }\n";
    workspace.add_member("user", "", dependencies);
    workspace.0.write(".cargo/config.toml", "include = ['flags.toml']\n[build]\ntarget = 'x86_64-pc-windows-gnu'");
    workspace.0.write(".cargo/flags.toml", "");
    workspace.warm().generate("").succeeds().never_says("v1 Gadget");
    workspace.0.write(".cargo/flags.toml", "[build]\nrustflags = ['--cfg', 'beta']");
    workspace.generate("").succeeds().says("v1 Gadget");
}

#[test]
fn env_of_the_configuration_counts_as_in_a_build() {
    let fields = "#[serde(default = \"tier\")] pub tier: String, pub pod: k8s_openapi::api::core::v1::PodSpec,";
    let source =
        kind("Widget").replace("pub size: i32,", fields) + "fn tier() -> String { env!(\"WIDGET_TIER\").into() }";
    let project = Project::new_crate("widgets", &source);
    project.edit("Cargo.toml", "\"v1_34\", ", "");
    let crd = |env: &str, inherited: Option<&str>| {
        project.write(".cargo/config.toml", format!("[env]\n{env}"));
        let mut command = crdsmith(project.root());
        command.env_remove("K8S_OPENAPI_ENABLED_VERSION").envs(inherited.map(|tier| ("WIDGET_TIER", tier)));
        command.args(["generate", "--only", "crds"]).run().succeeds().never_says("core-release-unknown");
        project.read(super::WIDGET_CRD)
    };
    // `hostnameOverride` came with Kubernetes 1.34.
    let (old, new) = ("K8S_OPENAPI_ENABLED_VERSION = '1.33'\n", "K8S_OPENAPI_ENABLED_VERSION = '1.34'\n");
    let plain = crd(&format!("{old}WIDGET_TIER = 'gold'"), None);
    assert!(plain.contains("default: gold") && !plain.contains("hostnameOverride"));
    let overridden = crd(&format!("{new}WIDGET_TIER = 'gold'"), Some("tin"));
    assert!(overridden.contains("default: tin") && overridden.contains("hostnameOverride"));
    assert!(
        crd(&format!("{old}WIDGET_TIER = {{ value = 'gold', force = true }}"), Some("tin")).contains("default: gold")
    );
}
