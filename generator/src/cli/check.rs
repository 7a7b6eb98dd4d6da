use super::generate::Selection;
use super::session::{Session, count};
use super::validate;
use crate::commands::generate::Generation;
use crate::commands::validate::FileValidator;
use crate::diagnostics::Failed;

/// Fail if the committed outputs differ from what `generate` would write
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  crdsmith check                    List stale, missing and orphaned files, with diffs
  crdsmith check --format github    The same, with annotations on the pull request")]
pub struct Args {
    #[command(flatten)]
    pub selection: Selection,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let Session { sources, diagnostics, .. } = session;
    let project = args.selection.project(session)?.keeping_lock_file();
    let generation = Generation::new(&project, &args.selection.only, sources, diagnostics)?;
    let plan = generation.plan(diagnostics)?;

    let fix = generate_command(&args.selection);
    diagnostics.extend(plan.drift(&fix));
    session.say(match plan.changes.len() + plan.orphans.len() {
        0 => format!("Up to date: {}", count(plan.unchanged, "file")),
        drifted => format!("Out of date: {}. Run `{fix}` and commit the result.", count(drifted, "file")),
    });
    if let Some(examples) = FileValidator::new(&project, &generation.build, sources, diagnostics).examples()? {
        validate::report(&examples, session);
    }
    Ok(())
}

/// Spells out the `generate` command that works on the same input and output as this `check`.
fn generate_command(selection: &Selection) -> String {
    let mut words: Vec<String> = vec!["crdsmith".into(), "generate".into()];
    words.extend(selection.paths.iter().map(|path| path.display().to_string()));
    let options = [
        ("--out", selection.out.iter().map(|out| out.display().to_string()).collect()),
        ("--only", selection.only.iter().map(|output| output.name().to_owned()).collect()),
        ("-p", selection.cargo.packages.clone()),
        ("--features", selection.cargo.features.clone()),
    ];
    for (option, values) in options {
        words.extend(values.into_iter().flat_map(|value| [option.to_owned(), value]));
    }
    for (is_set, flag) in [
        (selection.cargo.all_features, "--all-features"),
        (selection.cargo.no_default_features, "--no-default-features"),
    ] {
        if is_set {
            words.push(flag.to_owned());
        }
    }
    // Only a NUL byte cannot be quoted, and no argument holds one.
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
