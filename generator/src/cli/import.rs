use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crdsmith_schemas::{Crd, Finding, Release, check};

use super::{Session, count};
use crate::diagnostics::render::shown;
use crate::diagnostics::{Diagnostic, Diagnostics, Failed, Level};
use crate::files::{Folder, Plan, absolute};
use crate::import::{self, Files, OptionalSpec, Package};
use crate::manifests;

/// Write a Rust crate that declares the same API as some CRD files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith import config/crd --out api                     A crate from a folder of CRDs
  crdsmith import crds.yaml --out api --name widget-api    With a package name of your choice")]
pub struct Args {
    /// CRD files and folders
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder of the new crate
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The package's name [default: from the API groups]
    #[arg(long, value_parser = package_name)]
    name: Option<String>,
    /// The git URL or the folder of the `crdsmith` crate [default: the source that this program was built from]
    #[arg(long, value_name = "URL_OR_DIR")]
    runtime: Option<String>,
    /// Make an optional spec kube's ordinary `spec`, and not an `Option`
    #[arg(long)]
    plain_spec: bool,
    /// Overwrite files that are there
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let diagnostics = &session.diagnostics;
    let crds = manifests::read_crds(&args.paths, &session.sources, diagnostics);
    diagnostics.stop_on_error()?;
    let flaws = check_as_server(&crds, diagnostics)?;

    let groups = crds.iter().map(|crd| crd.spec.group.as_str()).collect();
    let name = args.name.clone().unwrap_or_else(|| Package::name_for(&groups));
    let package = Package { name, runtime: runtime(args.runtime.as_deref(), session), flaws };
    let optional_spec = if args.plain_spec { OptionalSpec::Plain } else { OptionalSpec::Wrapped };
    let mut files = import::crate_files(&crds, &package, optional_spec, diagnostics);
    diagnostics.stop_on_error()?;

    let out = absolute(&args.out);
    format(&mut files, &out, session);
    let mut folder = Folder::new(&out);
    files.into_iter().for_each(|(path, text)| folder.add(path, text));
    let plan = Plan::new(std::slice::from_ref(&folder), &[], &out, diagnostics);
    if !args.force {
        let present = plan.changes.iter().map(|change| &change.path).filter(|path| path.symlink_metadata().is_ok());
        diagnostics.extend(present.map(|path| in_the_way(path)));
    }
    diagnostics.stop_on_error()?;
    plan.carry_out(args.force, diagnostics)?;

    let kinds: BTreeSet<_> = crds.iter().map(|crd| format!("{}.{}", crd.spec.names.kind, crd.spec.group)).collect();
    let written: Vec<_> = plan.changes.iter().map(|change| shown(&change.path)).collect();
    kinds.iter().for_each(|kind| session.say(format!("Imported {kind}")));
    session.say(format!("Wrote {} of the crate `{}` in {}", count(written.len(), "file"), package.name, shown(&out)));
    session.record("kinds", Vec::from_iter(kinds));
    session.record("written", written);
    Ok(())
}

/// Refuses what the server would refuse. Returns what it would accept and then break on.
fn check_as_server(crds: &[Crd], diagnostics: &Diagnostics) -> Result<Vec<Diagnostic>, Failed> {
    let report = |crd: &Crd, finding: Finding| Diagnostic::from(finding).of_kind(&crd.spec.names.kind);
    let mut flaws = Vec::new();
    for crd in crds {
        for finding in check::check(crd, Release::default()) {
            flaws.extend(finding.breaks().then(|| report(crd, finding.clone())));
            diagnostics.push(report(crd, finding));
        }
    }
    let conflicts = check::conflicts(crds).into_iter();
    diagnostics.extend(conflicts.map(|(index, finding)| report(&crds[index], finding).level(Level::Error)));
    diagnostics.stop_on_error().map(|()| flaws)
}

/// The crate is on no registry, so by default it is taken from beside this program's own source.
fn runtime(given: Option<&str>, session: &Session) -> String {
    let dir = match given {
        Some(url) if url.contains("://") => return url.to_owned(),
        Some(dir) => absolute(dir.as_ref()),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("runtime"),
    };
    if !dir.join("Cargo.toml").is_file() {
        let warning = Diagnostic::warning("no-runtime", format!("the `crdsmith` crate is not in {}", dir.display()));
        session.diagnostics.push(warning.help("mend that dependency in Cargo.toml, or pass `--runtime` and `--force`"));
    }
    dir.display().to_string()
}

fn format(files: &mut Files, out: &Path, session: &Session) {
    for (_, text) in files.iter_mut().filter(|(path, _)| path.ends_with(".rs")) {
        match rustfmt(text, out) {
            Ok(formatted) => *text = formatted,
            Err(error) => {
                let warning = Diagnostic::warning("no-rustfmt", format!("the crate is not formatted: {error}"));
                return session.diagnostics.push(warning.help("run `rustup component add rustfmt`, then `cargo fmt`"));
            }
        }
    }
}

/// It runs where the crate will be, so that it heeds the `rustfmt.toml` there.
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

fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::error("foreign-file", format!("{} already exists", shown(path)))
        .in_file(path)
        .help("choose another `--out`, or pass `--force` to overwrite it")
}

fn package_name(name: &str) -> Result<String, &'static str> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    is_valid.then(|| name.to_owned()).ok_or("a package's name is a letter, and then letters, digits, `-` and `_`")
}
