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
