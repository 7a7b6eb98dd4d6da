//! `crdsmith import`: checks CRD files, and writes a Rust crate that declares the same API.

mod comments;
mod core;
mod crate_files;
mod declare;
mod defaults;
mod enums;
mod file_imports;
mod idents;
mod items;
mod kinds;
mod markers;
mod package;
mod renames;
mod rust_types;
mod rustfmt;
mod source;
mod syntax;
mod type_names;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdsmith_schemas::{Crd, Release, Releases};

pub use self::crate_files::crate_files;
pub use self::kinds::OptionalSpec;
pub use self::package::{Files, Package};
pub use self::rustfmt::format;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Failed, Level};
use crate::model::Folder;
use crate::output::Plan;
use crate::passes::lift;
use crate::passes::server_checks::{self, Objection};
use crate::paths::{absolute, shown};

/// What the user chooses about the new crate.
pub struct NewCrate<'a> {
    /// The absolute folder of the crate.
    pub out: &'a Path,
    pub name: Option<&'a str>,
    /// The git URL or the folder of the `crdsmith` crate.
    pub runtime: Option<&'a str>,
    pub optional_spec: OptionalSpec,
    pub force: bool,
}

pub struct Imported {
    pub package: String,
    pub written: Vec<PathBuf>,
}

pub fn run(crds: &[Crd], new: &NewCrate<'_>, diagnostics: &Diagnostics) -> Result<Imported, Failed> {
    if let Some(crd) = crds.iter().find(|crd| crd.published().is_some()) {
        let message = format!("`{}` comes from an OpenAPI document, and `import` takes only CRDs", crd.spec.names.kind);
        let help = "for docs and a Terraform provider, name the document in `crd-files` of crdsmith.toml";
        return Err(diagnostics.fail(Diagnostic::of(Code::Usage, message).at(crd.origin).help(help)));
    }
    let flaws = check_as_server(crds, diagnostics)?;
    diagnostics.extend(crds.iter().flat_map(lift::unkept_parts));
    let groups: BTreeSet<&str> = crds.iter().map(|crd| crd.spec.group.as_str()).collect();
    let name = new.name.map_or_else(|| Package::name_for(&groups), str::to_owned);
    let package = Package { name, runtime: runtime(new.runtime, new.out, diagnostics), flaws };
    let mut files = crate_files(crds, &package, new.optional_spec, diagnostics);
    diagnostics.stop_on_error()?;

    format(&mut files, new.out, diagnostics);
    let mut folder = Folder::new(new.out);
    for (path, text) in files {
        folder.add(path, text);
    }
    let plan = Plan::new(std::slice::from_ref(&folder), &[], new.out, diagnostics);
    let written: Vec<PathBuf> = plan.changes.iter().map(|change| change.path.clone()).collect();
    if !new.force {
        diagnostics
            .extend(written.iter().filter(|path| path.symlink_metadata().is_ok()).map(|path| already_exists(path)));
    }
    diagnostics.stop_on_error()?;
    plan.carry_out(new.force, diagnostics)?;
    Ok(Imported { package: package.name, written })
}

/// Refuses what the server would refuse. Returns what it would accept and then break on.
fn check_as_server(crds: &[Crd], diagnostics: &Diagnostics) -> Result<Vec<Diagnostic>, Failed> {
    let crds: Vec<&Crd> = crds.iter().collect();
    let mut breakages = Vec::new();
    for Objection { diagnostic, breaks, .. } in server_checks::objections(&crds, Releases::since(Release::default())) {
        if breaks {
            breakages.push(diagnostic.clone());
        }
        diagnostics.push(diagnostic);
    }
    diagnostics.extend(server_checks::conflicts(&crds).map(|conflict| conflict.diagnostic.level(Level::Error)));
    diagnostics.stop_on_error().map(|()| breakages)
}

/// Returns where the manifest in `out` finds the `crdsmith` crate. That is on no registry, so by default it is taken
/// from beside this program's own source.
fn runtime(given: Option<&str>, out: &Path, diagnostics: &Diagnostics) -> String {
    let dir = match given {
        Some(url) if url.contains("://") => return url.to_owned(),
        Some(dir) => absolute(dir.as_ref()),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("runtime"),
    };
    let help = "change that dependency in Cargo.toml, or import again with `--force --runtime <git URL or folder>`";
    if !dir.join("Cargo.toml").is_file() {
        let message = format!("the `crdsmith` crate is not in {}", dir.display());
        diagnostics.push(Diagnostic::of(Code::NoRuntime, message).help(help));
    } else if given.is_none() {
        let message = format!("the crate takes `crdsmith` from {}, which other machines lack", dir.display());
        diagnostics.push(Diagnostic::of(Code::LocalRuntime, message).help(help));
    }
    let is_relative = given.is_some_and(|dir| Path::new(dir).is_relative());
    pathdiff::diff_paths(&dir, out).filter(|_| is_relative).unwrap_or(dir).display().to_string()
}

fn already_exists(path: &Path) -> Diagnostic {
    Diagnostic::of(Code::ForeignFile, format!("{} already exists", shown(path)))
        .in_file(path)
        .help("choose another `--out`, or pass `--force` to overwrite it")
}
