use std::path::PathBuf;

use super::session::{Session, count};
use crate::commands::validate::{FileValidator, Request, Validation};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::pipeline;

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
    pub files: Vec<PathBuf>,
    /// A Cargo package or workspace, or CRD files or folders; repeatable [default: the project around this folder]
    #[arg(long, value_name = "PATH")]
    pub api: Vec<PathBuf>,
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
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let project = session.open(&args.api, &args.cargo)?;
    let build = pipeline::build_or_load(&project, sources, diagnostics)?;
    let validator = FileValidator::new(&project, &build, sources, diagnostics);
    let old = args.old.as_deref().map(|path| validator.read_old(path)).transpose()?.map(|objects| objects.own);
    let request = Request { old: old.as_deref(), to_status: args.subresource.is_some(), shows_stored: args.print };
    let validation = validator.files(&args.files, &request)?;

    report(&validation, session);
    if args.print {
        session.print(&validation.tally.stored)?;
    }
    Ok(())
}

pub fn report(Validation { tally, skipped }: &Validation, session: &Session) {
    let mut summary = format!("{} valid, {} invalid", count(tally.valid, "object"), tally.invalid);
    if *skipped > 0 {
        summary += &format!("; skipped {} of other kinds", count(*skipped, "document"));
    }
    session.say(summary);
    session.record("valid", tally.valid);
    session.record("invalid", tally.invalid);
    session.record("skipped", *skipped);
}
