use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use crate::{repository, target_dir};

/// The programs that `make test-fast` does without.
const SLOW_TOOLS: [&str; 8] = ["etcd", "kube-apiserver", "kubectl", "tofu", "terraform", "helm", "go", "gofmt"];

fn is_fast_run() -> bool {
    std::env::var_os("CRDSMITH_TEST_FAST").is_some()
}

/// Fails the test under `make test-fast`, which must leave out every test that needs `what`.
pub(crate) fn forbid_in_fast_run(what: &str) {
    assert!(!is_fast_run(), "this test needs {what}, so list it in tests/e2e/slow.txt");
}

/// Returns a folder in which each slow tool is a program that fails, for the tests that start one through a script.
fn failing_tools() -> PathBuf {
    static DIR: LazyLock<PathBuf> = LazyLock::new(|| {
        let dir = target_dir().join("failing-tools");
        std::fs::create_dir_all(&dir).unwrap();
        for link in SLOW_TOOLS.map(|name| dir.join(name)) {
            let linked = std::os::unix::fs::symlink("/usr/bin/false", &link);
            assert!(link.exists(), "cannot create {}: {linked:?}", link.display());
        }
        dir
    });
    DIR.clone()
}

/// Returns PATH, and after it the folder that `make tools` fills.
fn search_path() -> OsString {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let dirs = std::env::split_paths(&path).chain([repository().join(".tools/bin")]);
    std::env::join_paths(is_fast_run().then(failing_tools).into_iter().chain(dirs)).unwrap()
}

fn locate(name: &str) -> PathBuf {
    if SLOW_TOOLS.contains(&name) {
        forbid_in_fast_run(name);
    }
    std::env::split_paths(&search_path())
        .map(|dir| dir.join(name))
        .find(|candidate| candidate.is_file())
        .unwrap_or_else(|| panic!("`{name}` is not on PATH; `make tools` installs it"))
}

/// A command for a program that the tests need. It never sees the user's cluster.
pub fn tool(name: &str) -> Command {
    let mut command = Command::new(locate(name));
    command.env("PATH", search_path()).env("KUBECONFIG", "/dev/null");
    for (variable, _) in std::env::vars_os() {
        if variable.to_str().is_some_and(|name| name.starts_with("KUBE_") || name.starts_with("KUBERNETES_")) {
            command.env_remove(variable);
        }
    }
    command
}

/// Starts a program that lives until the child's standard input closes, which it does however this process ends.
/// Then `scratch` is removed.
pub(crate) fn start_until_dropped(name: &str, arguments: &[String], log: &std::fs::File, scratch: &Path) -> Child {
    const SUPERVISOR: &str =
        r#"scratch=$1; shift; trap '' INT; "$@" </dev/null & read -r _; kill -9 $!; wait; rm -rf "$scratch""#;
    Command::new("sh")
        .args(["-c", SUPERVISOR, "sh"])
        .arg(scratch)
        .arg(locate(name))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(log.try_clone().unwrap())
        .stderr(log.try_clone().unwrap())
        .spawn()
        .unwrap()
}

pub trait Run {
    /// Runs the command to its end, with `input` on its standard input.
    fn run_with_input(&mut self, input: &str) -> Finished;

    fn run(&mut self) -> Finished {
        self.run_with_input("")
    }
}

impl Run for Command {
    fn run_with_input(&mut self, input: &str) -> Finished {
        let command = format!("{:?} {:?}", self.get_program(), self.get_args().collect::<Vec<_>>());
        let spawned = self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot start {command}: {error}"));
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Finished { command, code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

#[derive(Debug)]
pub struct Finished {
    command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Returns standard output followed by standard error.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "exit code of {}, which printed:\n{}", self.command, self.output());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.output().contains(text), "{} did not print {text:?}:\n{}", self.command, self.output());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.output().contains(text), "{} printed {text:?}:\n{}", self.command, self.output());
        self
    }
}
