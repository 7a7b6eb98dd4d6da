use std::path::{Path, PathBuf};

use super::Session;
use crate::config;
use crate::diagnostics::{Diagnostic, Diagnostics, Failed};
use crate::input::manifests;
use crate::model::{Folder, is_generated};
use crate::output::Plan;
use crate::paths::{absolute, shown};
use crate::project::project_around;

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
    let path = dir.join(config::FILE_NAME);
    if path.exists() && !args.force {
        let error = Diagnostic::error("foreign-file", format!("{} already exists", shown(&path))).in_file(&path);
        return Err(session.diagnostics.fail(error.help("pass `--force` to overwrite it")));
    }
    let shipped = shipped_crd(dir);
    let text = include_str!("crdsmith.toml.in")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@KUBERNETES@", &crdsmith_schemas::Release::default().to_string())
        .replace("@CONVENTIONS@", &shipped.is_none().to_string());
    let mut folder = Folder::new(dir);
    folder.add(config::FILE_NAME, text);
    let folders = [folder];
    let plan = Plan::new(&folders, &[], &absolute(dir), &session.diagnostics);
    session.diagnostics.stop_on_error()?;
    plan.carry_out(args.force, &session.diagnostics)?;

    session.say(format!("Wrote {}.", shown(&path)));
    session.say(match shipped {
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

/// A manifest of a CRD that another tool or a person wrote.
fn shipped_crd(dir: &Path) -> Option<PathBuf> {
    let is_crd = |text: String| text.contains("openAPIV3Schema") && !is_generated(&text);
    let files = manifests::files(dir, manifests::EXTENSIONS, &Diagnostics::default());
    files.into_iter().find(|file| std::fs::read_to_string(file).is_ok_and(is_crd))
}
