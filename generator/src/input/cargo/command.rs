//! Runs cargo.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diagnostics::{Code, Diagnostic};

/// The lines with which cargo shows that it waits for the network.
const PROGRESS: [&str; 3] = ["Downloaded", "Downloading", "Updating"];

/// Returns the root of the workspace that the package in `dir` belongs to.
pub fn workspace_root(dir: &Path) -> Result<PathBuf, Diagnostic> {
    let manifest = output(cargo(dir).args(["locate-project", "--workspace", "--message-format", "plain"]))?;
    Ok(Path::new(manifest.trim_end()).parent().unwrap_or(dir).to_owned())
}

/// Cargo reads its configuration, and rustup its toolchain, from the folder that it runs in.
pub(super) fn cargo(dir: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(dir).args(["--color", "never"]);
    cargo
}

/// Runs a command for its standard output, and lets its progress through.
pub(super) fn output(command: &mut Command) -> Result<String, Diagnostic> {
    let program = command.get_program().display().to_string();
    let unable = |error: std::io::Error| {
        Diagnostic::of(Code::Cargo, format!("cannot run `{program}`: {error}"))
            .help("reading Rust source needs a Rust toolchain on PATH; CRD files do not")
    };
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(unable)?;
    let stderr = child.stderr.take();
    let (finished, error_text) = std::thread::scope(|scope| {
        let relay = scope.spawn(|| stderr.map(|stderr| relay_progress(BufReader::new(stderr))));
        (child.wait_with_output(), relay.join().ok().flatten().unwrap_or_default())
    });
    let finished = finished.map_err(unable)?;
    if !finished.status.success() {
        let error_text = error_text.trim().trim_start_matches("error: ");
        return Err(Diagnostic::of(Code::Cargo, format!("cargo cannot resolve the project: {error_text}")));
    }
    Ok(String::from_utf8_lossy(&finished.stdout).into_owned())
}

/// Prints cargo's progress lines, and returns the others.
fn relay_progress(stderr: impl BufRead) -> String {
    let mut rest = String::new();
    for line in stderr.lines().map_while(Result::ok) {
        if line.split_whitespace().next().is_some_and(|verb| PROGRESS.contains(&verb)) {
            let _ = writeln!(std::io::stderr(), "{line}");
        } else if !line.trim_start().starts_with("Blocking") {
            rest += &line;
            rest.push('\n');
        }
    }
    rest
}
