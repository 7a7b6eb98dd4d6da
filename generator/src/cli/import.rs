use std::collections::BTreeSet;

use std::path::{Path, PathBuf};

use crdsmith_schemas::{Crd, Finding, Release, check};

use super::{Session, count};
use crate::commands::import::{self, OptionalSpec, Package};
use crate::diagnostics::{Diagnostic, Diagnostics, Failed, Level};
use crate::input::manifests;
use crate::model::Folder;
use crate::output::Plan;
use crate::paths::{absolute, shown};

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

    let out = absolute(&args.out);
    let groups = crds.iter().map(|crd| crd.spec.group.as_str()).collect();
    let name = args.name.clone().unwrap_or_else(|| Package::name_for(&groups));
    let package = Package { name, runtime: runtime(args.runtime.as_deref(), &out, diagnostics), flaws };
    let optional_spec = if args.plain_spec { OptionalSpec::Plain } else { OptionalSpec::Wrapped };
    let mut files = import::crate_files(&crds, &package, optional_spec, diagnostics);
    diagnostics.stop_on_error()?;

    import::format(&mut files, &out, diagnostics);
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

/// Where the manifest in `out` finds the `crdsmith` crate. It is on no registry, so by default it is taken from beside
/// this program's own source.
fn runtime(given: Option<&str>, out: &Path, diagnostics: &Diagnostics) -> String {
    let dir = match given {
        Some(url) if url.contains("://") => return url.to_owned(),
        Some(dir) => absolute(dir.as_ref()),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("runtime"),
    };
    let help = "change that dependency in Cargo.toml, or import again with `--force --runtime <git URL or folder>`";
    if !dir.join("Cargo.toml").is_file() {
        let message = format!("the `crdsmith` crate is not in {}", dir.display());
        diagnostics.push(Diagnostic::warning("no-runtime", message).help(help));
    } else if given.is_none() {
        let message = format!("the crate takes `crdsmith` from {}, which other machines lack", dir.display());
        diagnostics.push(Diagnostic::note("local-runtime", message).help(help));
    }
    let is_relative = given.is_some_and(|dir| Path::new(dir).is_relative());
    pathdiff::diff_paths(&dir, out).filter(|_| is_relative).unwrap_or(dir).display().to_string()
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
