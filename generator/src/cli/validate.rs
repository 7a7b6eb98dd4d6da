use std::path::PathBuf;

use serde_json::Map;

use super::release::ReleaseFlag;
use super::session::{Session, count};
use crate::commands::validate::{FileValidator, Options, Validation};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;
use crate::input::manifests::Exclusions;
use crate::input::project::Project;
use crate::pipeline;

/// Ask whether the API server would take these objects, without a server
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith validate deploy/ README.md                   Against the project around this folder
  helm template chart | crdsmith validate - --api crds  Standard input, against CRD files
  helm template chart | crdsmith validate - --builtin   A whole chart, with its own CRDs
  crdsmith validate . --builtin --strict                A whole repository
  crdsmith validate new.yaml --old live.yaml            As an update, with transition rules
  crdsmith validate redis.yaml --print                  Show the object with its defaults")]
pub struct Args {
    /// YAML, JSON or Markdown files, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// A Cargo package or workspace, CRD files, OpenAPI documents or folders; repeatable [default: the project around this folder]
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
    /// Also check Deployments, Roles and Kubernetes' other kinds against their schemas, and use the input's own CRDs
    ///
    /// The server's hand-written checks of those kinds are not modelled, so it can still refuse what passes here.
    #[arg(long, conflicts_with_all = ["print", "subresource"])]
    builtin: bool,
    /// Fail on an object of a kind that no API has, and use the input's own CRDs
    #[arg(long)]
    strict: bool,
    /// Leave out what this pattern matches in folders, as a line of .gitignore would; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    #[command(flatten)]
    release: ReleaseFlag,
    #[command(flatten)]
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let options = Options {
        old: args.old.clone(),
        to_status: args.subresource.is_some(),
        shows_stored: args.print,
        has_builtin: args.builtin,
        is_strict: args.strict,
        exclusions: Exclusions::new(&args.exclude).map_err(|error| diagnostics.fail(error))?,
    };
    // Without `--api`, the input may bring its own CRDs.
    let outside = args.api.is_empty().then(Project::outside_any).flatten();
    let project = args.release.apply_to(outside.map_or_else(|| session.open(&args.api, &args.cargo), Ok)?);
    let build = match args.api.is_empty() && !project.is_loose_files {
        true => pipeline::build_or_empty(&project, &[], sources, diagnostics)?,
        false => pipeline::build_or_load(&project, sources, diagnostics)?,
    };
    let validation = FileValidator::new(&project, &build, sources, diagnostics).files(&args.files, &options)?;

    report(&validation, session);
    if args.print {
        session.print(&validation.tally.stored)?;
    }
    Ok(())
}

pub fn report(Validation { tally, skipped, skipped_files }: &Validation, session: &Session) {
    let mut summary = format!("{} valid, {} invalid", count(tally.valid, "object"), tally.invalid);
    if *skipped > 0 {
        summary += &format!("; skipped {} of other kinds", count(*skipped, "document"));
    }
    session.say(summary);
    let (mut parts, mut by_key) = (Vec::new(), Map::new());
    for (reason, &files) in skipped_files {
        let [key, one, several] = reason.words();
        parts.push(format!("{files} {}", if files == 1 { one } else { several }));
        by_key.insert(key.to_owned(), files.into());
    }
    if !parts.is_empty() {
        session.say(format!("Skipped {}", parts.join(", ")));
    }
    session.record("valid", tally.valid);
    session.record("invalid", tally.invalid);
    session.record("skipped", *skipped);
    session.record("skippedFiles", by_key);
}
