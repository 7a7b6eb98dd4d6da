//! serde's side of the fixture: its `codec` program, built by rustc.

use std::path::PathBuf;

use crdsmith_tests::{Project, Run};
use serde_json::Value;

pub struct Codec {
    program: PathBuf,
}

impl Codec {
    /// Builds the program and copies it into `project`, since the next build replaces it in the shared target folder.
    pub fn build(project: &Project) -> Self {
        let build = project
            .cargo()
            .args(["build", "--quiet", "--example", "codec", "--message-format", "json-render-diagnostics"])
            .run();
        let mut messages = build
            .succeeds()
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .collect::<Vec<_>>();
        messages.retain(|message| message["executable"].is_string());
        let program = project.path("codec");
        std::fs::copy(messages[0]["executable"].as_str().unwrap(), &program).unwrap();
        Self { program }
    }

    /// Each spec as serde writes it after reading it, or why it cannot read it.
    pub fn round_trips<'a>(
        &self,
        kind: &str,
        specs: impl IntoIterator<Item = &'a Value>,
    ) -> Vec<Result<Value, String>> {
        let input: String = specs.into_iter().map(|spec| format!("{kind} {spec}\n")).collect();
        let output = std::process::Command::new(&self.program).run_with_input(&input).succeeds().stdout;
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
