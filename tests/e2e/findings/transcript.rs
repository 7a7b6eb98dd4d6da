//! Runs a transcript: a text file of inputs, shell commands and what those print.
//!
//! | Line | Meaning |
//! |---|---|
//! | `=== title` | Starts a case in a clean folder. The files above the first case are in every case |
//! | `-- path --` | The lines below it are a file. One that starts with `#!` is executable, and `bin/` is on `PATH` |
//! | `$ command` | The lines below it are the command's output and exit status, which `SNAPSHOTS=overwrite` rewrites |
//!
//! In a file, `<<crd Widget>>` stands for a CRD up to its `openAPIV3Schema:`, `<<kind Widget>>` for the attributes of
//! a kind in Rust, and `<<repeat 3 text>>` for three copies of a text, in which `#` is a counter and `\n` a new line.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::LazyLock;

use crdsmith_tests::{Project, Run, repository, tool};
use regex::{Captures, Regex};

/// What a case leaves for the next, so that cargo resolves the project only once.
const KEPT: [&str; 2] = ["Cargo.lock", "target"];

/// Runs transcripts one after another in the same folder.
pub struct TranscriptRunner {
    project: Project,
    /// The files that every case starts with.
    base_files: Vec<(String, String)>,
    /// A folder in which the binary is called `crdsmith`.
    bin: Project,
}

impl TranscriptRunner {
    pub fn without_crate() -> Self {
        Self::new(Project::empty(), Vec::new())
    }

    pub fn with_crate() -> Self {
        let project = Project::new_crate("api", "");
        let base_files = ["Cargo.toml", "src/lib.rs"].map(|path| (path.to_owned(), project.read(path)));
        Self::new(project, base_files.into())
    }

    fn new(project: Project, base_files: Vec<(String, String)>) -> Self {
        let bin = Project::empty();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_crdsmith-under-test"), bin.path("crdsmith")).unwrap();
        Self { project, base_files, bin }
    }

    /// Returns the transcript with the output that its commands give.
    pub fn replay(&self, transcript: &str) -> String {
        let (mut replayed, mut shared_files, mut is_in_case) = (String::new(), self.base_files.clone(), false);
        for (heading, mut body) in sections(transcript) {
            if heading.starts_with("=== ") {
                is_in_case = true;
                self.start_case(&shared_files);
            } else if let Some(path) = file_name(heading) {
                let text = expand(body.trim_end()) + "\n";
                if is_in_case { self.write(path, &text) } else { shared_files.push((path.to_owned(), text)) }
            } else if let Some(command) = heading.strip_prefix("$ ") {
                body = self.run(command);
            }
            replayed += &format!("{heading}\n{body}");
        }
        replayed.trim_end().to_owned() + "\n"
    }

    fn start_case(&self, files: &[(String, String)]) {
        let has_crate = !self.base_files.is_empty();
        for entry in self.project.root().read_dir().unwrap().map(Result::unwrap) {
            if has_crate && KEPT.iter().any(|name| entry.file_name() == *name) {
                continue;
            }
            match entry.file_type().unwrap().is_dir() {
                true => std::fs::remove_dir_all(entry.path()).unwrap(),
                false => std::fs::remove_file(entry.path()).unwrap(),
            }
        }
        for (path, text) in files {
            self.write(path, text);
        }
    }

    fn write(&self, path: &str, text: &str) {
        self.project.write(path, text);
        if text.starts_with("#!") {
            std::fs::set_permissions(self.project.path(path), PermissionsExt::from_mode(0o755)).unwrap();
        }
    }

    fn run(&self, command: &str) -> String {
        let mut shell = tool("sh");
        shell.arg("-c").arg(format!("exec 2>&1; PATH=\"$PWD/bin:$1:$PATH\"; {command}")).arg("sh").arg(self.bin.root());
        shell.current_dir(self.project.root()).env("NO_COLOR", "1").env("CARGO_NET_OFFLINE", "true");
        // Cargo sets these for a test, and they would hide the programs in `bin/`.
        let finished = shell.env_remove("CARGO").env_remove("RUSTC").env_remove("RUSTFMT").run();

        let mut output = finished.stdout.replace(concat!("is ", env!("CARGO_PKG_VERSION")), "is [VERSION]");
        for (dir, placeholder) in [(self.project.root(), "[PROJECT]"), (repository(), "[REPOSITORY]")] {
            output = without_dir(&output, dir, placeholder);
        }
        let lines: String = output.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect();
        format!("{lines}[exit {}]\n\n", finished.code.expect("no signal ends a command"))
    }
}

fn without_dir(text: &str, dir: &Path, placeholder: &str) -> String {
    let real = dir.canonicalize().unwrap();
    text.replace(real.to_str().unwrap(), placeholder).replace(dir.to_str().unwrap(), placeholder)
}

fn file_name(line: &str) -> Option<&str> {
    line.strip_prefix("-- ")?.strip_suffix(" --")
}

/// Splits a transcript into headings, each with the lines below it. The first line counts as a heading.
fn sections(transcript: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in transcript.lines() {
        let is_heading = line.starts_with("=== ") || line.starts_with("$ ") || file_name(line).is_some();
        match sections.last_mut() {
            Some((_, body)) if !is_heading => *body += &format!("{line}\n"),
            _ => sections.push((line, String::new())),
        }
    }
    sections
}

/// Replaces each `<<..>>` in a file.
pub fn expand(text: &str) -> String {
    static SHORTHAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<<(\w+) (\w+) ?(.*?)>>").unwrap());
    let expanded = SHORTHAND.replace_all(text, |found: &Captures| match (&found[1], &found[2], &found[3]) {
        ("crd", kind, "") => indoc::formatdoc! {"
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {{name: {plural}.acme.io}}
            spec:
              group: acme.io
              names: {{kind: {kind}, plural: {plural}}}
              scope: Namespaced
              versions:
              - name: v1
                served: true
                storage: true
                schema:
                  openAPIV3Schema:", plural = kind.to_lowercase() + "s"},
        ("kind", kind, "") => indoc::formatdoc! {r#"
            #[derive(kube::CustomResource, serde::Deserialize, serde::Serialize, crdsmith::Api)]
            #[kube(group = "acme.io", version = "v1", kind = "{kind}", namespaced)]"#},
        ("repeat", count, unit) => {
            let (count, unit) = (count.parse().unwrap(), unit.replace("\\n", "\n"));
            match unit.contains('#') {
                true => (0..count).map(|number: usize| unit.replace('#', &number.to_string())).collect(),
                false => unit.repeat(count),
            }
        }
        _ => panic!("unknown shorthand {}", &found[0]),
    });
    expanded.into_owned()
}
