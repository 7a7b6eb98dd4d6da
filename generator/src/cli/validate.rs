use std::path::PathBuf;

use crdsmith_schemas::{Crd, Release};

use super::{Session, count};
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::input::cargo::Flags;
use crate::input::manifests::{self, Objects, Request, Tally};
use crate::project::Project;

/// Ask whether the API server would take these objects, without a server
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith validate deploy/ README.md                   Against the project around this folder
  helm template chart | crdsmith validate - --api crds  Standard input, against CRD files
  crdsmith validate new.yaml --old live.yaml            As an update, with transition rules
  crdsmith validate redis.yaml --print                  Show the object with its defaults")]
pub struct Args {
    /// YAML, JSON or Markdown files, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A Cargo package or workspace, or CRD files or folders; repeatable [default: the project around this folder]
    #[arg(long, value_name = "PATH")]
    api: Vec<PathBuf>,
    /// The objects as they are stored now, which makes this an update
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,
    /// Write to this subresource
    #[arg(long, value_name = "NAME", value_parser = ["status"])]
    subresource: Option<String>,
    /// Write each valid object as it would be stored, as JSON
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = session.open(&args.api, &args.cargo)?;
    let crds = project.crds(&session.sources, &session.diagnostics)?;
    let read_old = |path| Objects::read(std::slice::from_ref(path), &crds, &session.sources, &session.diagnostics).own;
    let old = args.old.as_ref().map(read_old);
    session.diagnostics.stop_on_error()?;

    let request = Request { old: old.as_deref(), to_status: args.subresource.is_some(), shows_stored: args.print };
    let tally = validate(&args.files, &crds, project.config.kubernetes, &request, session)?;
    if args.print {
        session.print(&tally.stored)?;
    }
    Ok(())
}

/// Validates the files that `examples` in `crdsmith.toml` names.
pub fn examples(project: &Project, crds: &[Crd], session: &Session) -> Result<(), Failed> {
    let config = &project.config;
    if config.examples.is_empty() || project.is_loose_files {
        return Ok(());
    }
    let paths: Vec<_> = config.examples.iter().map(|path| config.root.join(path)).collect();
    validate(&paths, crds, config.kubernetes, &Request::default(), session).map(drop)
}

fn validate(
    paths: &[PathBuf],
    crds: &[Crd],
    release: Release,
    request: &Request,
    session: &Session,
) -> Result<Tally, Failed> {
    // An unreadable file fails the run, but the objects of the others still get their verdicts.
    let reading = Diagnostics::default();
    let objects = Objects::read(paths, crds, &session.sources, &reading);
    let readable = reading.stop_on_error();
    session.diagnostics.extend(reading.take());
    let tally = manifests::validate(&objects.own, crds, release, request, &session.diagnostics)?;
    readable?;

    if !objects.has_documents && objects.skipped == 0 {
        return Err(session.diagnostics.fail(Diagnostic::error("nothing-validated", "the input holds no document")));
    }
    if objects.own.is_empty() && objects.skipped > 0 {
        let warning = Diagnostic::warning("nothing-validated", "no document is of a kind that the API has");
        session.diagnostics.push(warning.help("name the API of these objects with `--api`"));
    }
    let mut summary = format!("{} valid, {} invalid", count(tally.valid, "object"), tally.invalid);
    if objects.skipped > 0 {
        summary += &format!("; skipped {} of other kinds", count(objects.skipped, "document"));
    }
    session.say(summary);
    session.record("valid", tally.valid);
    session.record("invalid", tally.invalid);
    session.record("skipped", objects.skipped);
    Ok(tally)
}
