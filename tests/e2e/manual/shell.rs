//! A reader's terminal.

use crdsmith_tests::{Finished, Project, Run, Server, repository, tool};

/// The starts of the lines that a test does not run.
const NOT_RUN: [&str; 3] = [
    // `.ci/install` installs from git and from the packaged crates.
    "cargo install ",
    // `make test` installs these tools, and runs these tests in the examples' provider.
    "micromamba create ",
    r#"PATH="$PWD/tools/bin:$PATH" TF_ACC=1 go test "#,
];

/// A shell that has `crdsmith` on its PATH, and a scratch folder in place of `~`.
pub struct Shell {
    home: Project,
}

impl Shell {
    pub fn new(server: &Server) -> Self {
        let home = Project::empty();
        home.write(".kube/config", std::fs::read(server.kubeconfig()).unwrap());
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_crdsmith-under-test"), home.path("crdsmith")).unwrap();
        Self { home }
    }

    /// Fills in what the manual leaves to its reader.
    pub fn fill_in(&self, text: &str) -> String {
        text.replace("~/", &format!("{}/", self.home.root().display()))
            .replace("path/to/crdsmith", repository().to_str().unwrap())
            .replace("path/to/your-operator", ".")
    }

    /// Runs a script in the project, and fails at the first command that does.
    #[track_caller]
    pub fn run(&self, project: &Project, script: &str) -> Finished {
        let lines = script.lines().filter(|line| !NOT_RUN.iter().any(|start| line.starts_with(start)));
        // The manual's `make` is always that of this repository, whose targets would run these tests again.
        let setup = r#"PATH=~/:$PATH; make() { command make --dry-run --directory=path/to/crdsmith "$@"; }"#;
        let script = self.fill_in(&Vec::from_iter([setup].into_iter().chain(lines)).join("\n"));

        let mut bash = tool("bash");
        bash.current_dir(project.root()).args(["-euxo", "pipefail", "-c", &script]);
        bash.env("KUBECONFIG", self.home.path(".kube/config")).env("KUBECACHEDIR", self.home.path(".kube/cache"));
        bash.env("GITHUB_BASE_REF", "main").env("GITHUB_STEP_SUMMARY", self.home.path("summary.md"));
        bash.env("TF_CLI_ARGS", "-no-color").env("TF_CLI_ARGS_apply", "-auto-approve").env("CHECKPOINT_DISABLE", "1");
        bash.env("CARGO_NET_OFFLINE", "true").env("NO_COLOR", "1").run().succeeds()
    }
}
