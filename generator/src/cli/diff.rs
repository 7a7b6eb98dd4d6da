use std::path::PathBuf;

use super::session::{Session, count};
use crate::commands::diff::{self, Change, Verdict};
use crate::diagnostics::Failed;
use crate::input::cargo::Flags;

/// List the changes that break stored objects, API clients or Terraform users
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  crdsmith diff --against origin/main              Compare the source with that of a commit
  crdsmith diff --against v1.2.0:deploy/crds       Compare it with the CRDs of a release
  crdsmith diff new.yaml --against old.yaml        Compare two CRD files
  crdsmith diff --against main --markdown          Print a report for a pull request")]
pub struct Args {
    /// A Cargo package or workspace, or CRD files and folders [default: the project around this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The old API: a git ref, a path, or REF:PATH
    #[arg(long, value_name = "GIT_REF_OR_PATH")]
    against: String,
    /// Print a report in Markdown on standard output
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let project = session.open(&args.paths, &args.cargo)?.keeping_lock_file();
    let changes = diff::run(&project, &args.against, &args.cargo, sources, diagnostics)?;

    let summary = summary(&changes);
    session.record("changes", Vec::from_iter(changes.iter().map(|(change, verdict)| change.to_json(verdict))));
    session.say(format!("Against {}: {}", args.against, summary.to_lowercase()));
    if args.markdown {
        session.print(&diff::markdown(&changes, &args.against, &summary, sources))?;
    }
    Ok(())
}

fn summary(changes: &[(Change, Verdict)]) -> String {
    let number = |wanted: &Verdict| changes.iter().filter(|(_, verdict)| verdict == wanted).count();
    let (breaking, warnings) = (number(&Verdict::Breaking), number(&Verdict::Warning));
    let accepted = changes.len() - breaking - warnings;
    let parts = [
        Some(if breaking == 0 { "No breaking changes".to_owned() } else { count(breaking, "breaking change") }),
        (warnings > 0).then(|| count(warnings, "warning")),
        (accepted > 0).then(|| format!("{accepted} accepted")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
