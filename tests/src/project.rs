use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::process::forbid_in_fast_run;
use crate::{repository, target_dir, tool};

/// A throwaway folder outside the repository.
pub struct Project {
    dir: TempDir,
}

impl Project {
    pub fn empty() -> Self {
        Self { dir: tempfile::Builder::new().prefix("crdsmith-project-").tempdir().unwrap() }
    }

    /// A kube-rs crate called `name`, with the repository's versions of its dependencies and this `src/lib.rs`.
    ///
    /// The manifest ends in `[dependencies]`, so a test can [`append`](Self::append) more of them.
    pub fn new_crate(name: &str, lib: &str) -> Self {
        let manifest = indoc::formatdoc! {r#"
            [package]
            name = "{name}"
            version = "0.1.0"
            edition = "2024"

            [dependencies]
            crdsmith = {{ path = {runtime:?} }}
            k8s-openapi = {{ version = "0.29", features = ["v1_34", "schemars"] }}
            kube = {{ version = "5.3", default-features = false, features = ["derive"] }}
            schemars = "1"
            serde = {{ version = "1", features = ["derive"] }}
            serde_json = "1"
        "#, runtime = repository().join("runtime")};
        let project = Self::empty();
        project.write("Cargo.toml", &manifest).write("src/lib.rs", lib).copy("Cargo.lock", "Cargo.lock");
        project
    }

    /// A crate as from [`new_crate`](Self::new_crate), with the files of `tests/fixtures/<name>` laid over it.
    pub fn fixture(name: &str) -> Self {
        let project = Self::new_crate(&name.replace('/', "-"), "");
        project.copy(&format!("tests/fixtures/{name}"), "");
        project
    }

    /// The example APIs with their settings, as a crate of its own.
    pub fn examples() -> Self {
        let project = Self::new_crate("example-api", "");
        project.copy("examples/src", "src").copy("crdsmith.toml", "crdsmith.toml");
        project.write("src/lib.rs", project.read("src/lib.rs").replace("../../generated", "../generated"));
        project
    }

    /// Turns on the feature `webhook` of `crdsmith`, in a crate from [`new_crate`](Self::new_crate).
    pub fn with_webhook_feature(&self) -> &Self {
        let (plain, with_feature) = ("crdsmith = { path", r#"crdsmith = { features = ["webhook"], path"#);
        self.write("Cargo.toml", self.read("Cargo.toml").replace(plain, with_feature))
    }

    pub fn root(&self) -> &Path {
        self.dir.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces the first `old` in a file.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replacen(old, new, 1))
    }

    /// Copies in a file or a folder of the repository.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = repository().join(from);
        if from.is_file() {
            return self.write(to, std::fs::read(from).unwrap());
        }
        for (path, contents) in files_below(&from) {
            self.write(Path::new(to).join(path).to_str().unwrap(), contents);
        }
        self
    }

    /// Every file below a folder, by its path inside it. Cargo's `target` is left out.
    pub fn files(&self, dir: &str) -> BTreeMap<String, Vec<u8>> {
        files_below(&self.path(dir))
    }

    /// Returns a cargo command in this folder. All projects build in one target folder, so each dependency is compiled once.
    pub fn cargo(&self) -> Command {
        forbid_in_fast_run("cargo to build a crate");
        let mut cargo = tool("cargo");
        cargo.current_dir(self.root()).env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_TARGET_DIR", target_dir());
        // Cargo sets these for the test itself, and ring's build script runs again whenever they change.
        for (variable, _) in std::env::vars_os() {
            if variable
                .to_str()
                .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
            {
                cargo.env_remove(variable);
            }
        }
        cargo
    }
}

fn files_below(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries =
        WalkDir::new(dir).into_iter().filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "target");
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let inside = |path: &Path| path.strip_prefix(dir).unwrap().to_str().unwrap().to_owned();
    files.map(|file| (inside(file.path()), std::fs::read(file.path()).unwrap())).collect()
}
