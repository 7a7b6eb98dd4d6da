//! `crdsmith init`: writes a commented `crdsmith.toml`.

use std::path::{Path, PathBuf};

use crate::config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed};
use crate::input::manifests;
use crate::model::{Folder, is_generated};
use crate::output::Plan;
use crate::paths::{absolute, shown};

pub struct Initialized {
    pub path: PathBuf,
    /// A CRD file that suggests that the API is in use, so that `conventions` was left off.
    pub shipped_crd: Option<PathBuf>,
}

pub fn run(dir: &Path, force: bool, diagnostics: &Diagnostics) -> Result<Initialized, Failed> {
    let path = dir.join(config::FILE_NAME);
    if path.exists() && !force {
        let error = Diagnostic::of(Code::ForeignFile, format!("{} already exists", shown(&path))).in_file(&path);
        return Err(diagnostics.fail(error.help("pass `--force` to overwrite it")));
    }
    let shipped_crd = shipped_crd(dir);
    let text = include_str!("crdsmith.toml.in")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@KUBERNETES@", &crdsmith_schemas::Release::default().to_string())
        .replace("@CONVENTIONS@", &shipped_crd.is_none().to_string());
    let mut folder = Folder::new(dir);
    folder.add(config::FILE_NAME, text);
    let folders = [folder];
    let plan = Plan::new(&folders, &[], &absolute(dir), diagnostics);
    diagnostics.stop_on_error()?;
    plan.carry_out(force, diagnostics)?;
    Ok(Initialized { path, shipped_crd })
}

/// Finds a manifest of a CRD that another tool or a person wrote.
fn shipped_crd(dir: &Path) -> Option<PathBuf> {
    let is_crd = |text: String| text.contains("openAPIV3Schema") && !is_generated(&text);
    let files = manifests::files(dir, manifests::EXTENSIONS, &Diagnostics::default());
    files.into_iter().find(|file| std::fs::read_to_string(file).is_ok_and(is_crd))
}
