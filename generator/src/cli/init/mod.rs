use std::path::PathBuf;

use super::session::Session;
use crate::commands::init::{self, Initialized};
use crate::diagnostics::Failed;
use crate::input::project::project_around;
use crate::paths::{absolute, shown};

/// Write a commented crdsmith.toml, and print what to add to a Makefile and to CI
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdsmith init        In the folder of a Cargo.toml, or of a repository of CRD files
  crdsmith init api    In another folder")]
pub struct Args {
    /// The project's folder [default: that of the project around this folder, or else this one]
    dir: Option<PathBuf>,
    /// Overwrite an existing crdsmith.toml
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<(), Failed> {
    let here = absolute(".".as_ref());
    let dir = args.dir.as_deref().or(project_around(&here)).unwrap_or(&here);
    let Initialized { path, shipped_crd } = init::run(dir, args.force, &session.diagnostics)?;

    session.say(format!("Wrote {}.", shown(&path)));
    session.say(match shipped_crd {
        Some(file) => format!("`conventions` is off, because {} suggests that this API is in use.", shown(&file)),
        None => "`conventions` is on, as for a new API. Turn it off if clusters already hold your objects.".to_owned(),
    });
    if !dir.join("Cargo.toml").exists() {
        session.say("There is no Cargo.toml here, so name your CRD files in `crd-files`.");
    }
    session.say(format!("\nFor your Makefile:\n\n{}", include_str!("Makefile.in")));
    session.say(format!("For .github/workflows/crdsmith.yaml:\n\n{}", include_str!("workflow.yaml").trim_end()));
    Ok(())
}
