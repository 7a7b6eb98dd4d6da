use super::generate::Job;
use super::{Session, count};
use crate::diagnostics::Failed;
use crate::output::Plan;

/// Fail if the committed outputs differ from what `generate` would write
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  crdsmith check                    List stale, missing and orphaned files, with diffs
  crdsmith check --format github    The same, with annotations on the pull request")]
pub struct Args {
    #[command(flatten)]
    job: Job,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let project = args.job.project(session)?.keeping_lock_file();
    let (build, outputs) = args.job.make(&project, session)?;
    let plan = Plan::new(&outputs.folders, &outputs.territories, &project.out, &session.diagnostics);
    session.diagnostics.stop_on_error()?;

    let fix = generate_command(&args.job);
    session.diagnostics.extend(plan.drift(&fix));
    session.say(match plan.changes.len() + plan.orphans.len() {
        0 => format!("Up to date: {}", count(plan.unchanged, "file")),
        drifted => format!("Out of date: {}. Run `{fix}` and commit the result.", count(drifted, "file")),
    });
    super::validate::examples(&project, &build.crds, session)
}

/// The `generate` that works on the same input and output as this `check`.
fn generate_command(job: &Job) -> String {
    let mut words: Vec<String> = vec!["crdsmith".into(), "generate".into()];
    words.extend(job.paths.iter().map(|path| path.display().to_string()));
    let options = [
        ("--out", job.out.iter().map(|out| out.display().to_string()).collect()),
        ("--only", job.only.iter().map(|output| output.name().to_owned()).collect()),
        ("-p", job.cargo.packages.clone()),
        ("--features", job.cargo.features.clone()),
    ];
    for (option, values) in options {
        words.extend(values.into_iter().flat_map(|value| [option.to_owned(), value]));
    }
    words.extend(job.cargo.all_features.then(|| "--all-features".to_owned()));
    words.extend(job.cargo.no_default_features.then(|| "--no-default-features".to_owned()));
    // Only a NUL byte cannot be quoted, and no argument holds one.
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
