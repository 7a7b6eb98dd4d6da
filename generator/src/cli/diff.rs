use std::path::{Path, PathBuf};

use super::session::{Session, count};
use crate::commands::diff::{self, Change, Verdict};
use crate::diagnostics::{Code, Diagnostic, Failed};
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
    pub paths: Vec<PathBuf>,
    /// The old API: a git ref, a path, or REF:PATH
    #[arg(long, value_name = "GIT_REF_OR_PATH")]
    against: String,
    /// Print a report in Markdown on standard output
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    pub cargo: Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    if let Some(error) = glob_after_against(args) {
        return Err(diagnostics.fail(error));
    }
    let project = session.open(&args.paths, &args.cargo)?.keeping_lock_file();
    let comparison = diff::run(&project, &args.against, &args.cargo, sources, diagnostics)?;

    let summary = summary(&comparison.changes);
    session.record("changes", comparison.to_json());
    session.say(format!("Against {}: {}", args.against, summary.to_lowercase()));
    if args.markdown {
        session.print(&comparison.to_markdown(&args.against, &summary, sources))?;
    }
    Ok(())
}

/// Refuses `new --against old/*.yaml`, of which the shell makes one old file and several more new ones.
fn glob_after_against(args: &Args) -> Option<Diagnostic> {
    let first = Path::new(&args.against);
    let mut words = std::env::args_os().skip_while(|word| word != "--against");
    let next = PathBuf::from(words.nth(2)?);
    let is_beside = |path: &PathBuf| path.parent() == first.parent();
    let is_glob =
        first.is_file() && args.paths.contains(&next) && is_beside(&next) && !args.paths.iter().all(is_beside);
    is_glob.then(|| {
        let message = format!("`--against` takes one path, so {} would count as new", next.display());
        Diagnostic::of(Code::PartialBaseline, message)
            .help("name the folder of the old files; or if that file is new, name it before `--against`")
    })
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
