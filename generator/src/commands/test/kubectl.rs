//! Requests to a cluster, made by kubectl so that every way of logging in works.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::diagnostics::{Code, Diagnostic};

pub struct Kubectl {
    pub kubeconfig: PathBuf,
}

pub struct Reply {
    pub is_success: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Kubectl {
    pub fn run(&self, arguments: &[&str], input: Option<&Value>) -> Result<Reply, Diagnostic> {
        let run = || {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(input.map(Value::to_string).unwrap_or_default().as_bytes())?;
            stdin.rewind()?;
            let mut command = Command::new("kubectl");
            command.arg("--kubeconfig").arg(&self.kubeconfig).arg("--request-timeout=60s").args(arguments);
            command.args(input.map(|_| "--filename=-")).stdin(stdin).output()
        };
        let output = run().map_err(|error| {
            Diagnostic::of(Code::Cluster, format!("cannot run kubectl: {error}"))
                .help("`--kubeconfig` needs kubectl on PATH")
        })?;
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(Reply { is_success: output.status.success(), stdout: output.stdout, stderr })
    }

    /// Makes a request that has to succeed.
    pub fn require(&self, arguments: &[&str], input: Option<&Value>) -> Result<(), Diagnostic> {
        let reply = self.run(arguments, input)?;
        if reply.is_success { Ok(()) } else { Err(reply.failure()) }
    }
}

impl Reply {
    /// Returns what kubectl printed, without the server's warnings.
    fn error_text(&self) -> String {
        self.stderr.lines().filter(|line| !line.starts_with("Warning: ")).collect::<Vec<_>>().join("\n")
    }

    pub fn failure(&self) -> Diagnostic {
        Diagnostic::of(Code::Cluster, format!("kubectl failed: {}", self.error_text()))
            .help("the kubeconfig must name a cluster in which you may create and delete CRDs")
    }

    /// Returns the reasons for which the server refused an object, as it gave them before kubectl laid them out.
    pub fn refusal(&self) -> Option<String> {
        let error_text = self.error_text();
        if let Some((_, reasons)) = error_text.strip_prefix("The ").and_then(|rest| rest.split_once(" is invalid: ")) {
            let list = reasons.strip_prefix("\n* ").map(|list| format!("[{}]", list.replace("\n* ", ", ")));
            return Some(list.unwrap_or_else(|| reasons.to_owned()));
        }
        error_text.strip_prefix("Error from server (BadRequest): ").map(str::to_owned)
    }
}
