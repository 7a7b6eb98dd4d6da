//! The user's rustfmt lays out the crate, so that `cargo fmt --check` passes on it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::package::Files;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};

/// Formats the files. `out` is where the crate will be. Without rustfmt, they stay as they are, with a warning.
pub fn format(files: &mut Files, out: &Path, diagnostics: &Diagnostics) {
    for (_, text) in files.iter_mut().filter(|(path, _)| path.ends_with(".rs")) {
        match rustfmt(text, out) {
            Ok(formatted) => *text = formatted,
            Err(error) => {
                let warning = Diagnostic::of(Code::NoRustfmt, format!("the crate is not formatted: {error}"));
                return diagnostics.push(warning.help("run `rustup component add rustfmt`, then `cargo fmt`"));
            }
        }
    }
}

/// Runs rustfmt where the crate will be, so that it reads the `rustfmt.toml` there.
fn rustfmt(text: &str, out: &Path) -> std::io::Result<String> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", "2024"]).current_dir(out.ancestors().find(|dir| dir.is_dir()).unwrap_or(out));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    // rustfmt reads all its input before it writes, so the pipes cannot block each other.
    child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(text.as_bytes()))?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(std::io::Error::other(format!("rustfmt ended with {}", output.status)));
    }
    String::from_utf8(output.stdout).map_err(std::io::Error::other)
}
