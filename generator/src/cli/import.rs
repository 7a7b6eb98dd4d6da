use std::collections::BTreeSet;
use std::path::PathBuf;

use super::session::{Session, count};
use crate::commands::import::{self, Imported, NewCrate, OptionalSpec};
use crate::diagnostics::Failed;
use crate::input::manifests;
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
    pub paths: Vec<PathBuf>,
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
    let crds = manifests::read_crds(&args.paths, &session.sources, &session.diagnostics);
    session.diagnostics.stop_on_error()?;
    let new = NewCrate {
        out: &absolute(&args.out),
        name: args.name.as_deref(),
        runtime: args.runtime.as_deref(),
        optional_spec: if args.plain_spec { OptionalSpec::Plain } else { OptionalSpec::Wrapped },
        force: args.force,
    };
    let Imported { package, written } = import::run(&crds, &new, &session.diagnostics)?;

    let kinds: BTreeSet<_> = crds.iter().map(|crd| format!("{}.{}", crd.spec.names.kind, crd.spec.group)).collect();
    for kind in &kinds {
        session.say(format!("Imported {kind}"));
    }
    session.say(format!("Wrote {} of the crate `{package}` in {}", count(written.len(), "file"), shown(new.out)));
    session.record("kinds", Vec::from_iter(kinds));
    session.record("written", Vec::from_iter(written.iter().map(|path| shown(path))));
    Ok(())
}

fn package_name(name: &str) -> Result<String, &'static str> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    is_valid.then(|| name.to_owned()).ok_or("a package's name is a letter, and then letters, digits, `-` and `_`")
}
