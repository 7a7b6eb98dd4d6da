//! From a build to the files of its outputs, and the places where earlier runs left theirs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Build, Project};
use crate::config::Output;
use crate::config::crds::Crds;
use crate::diagnostics::{Diagnostics, Failed};
use crate::emit;
use crate::model::Folder;
use crate::output::Territory;
use crate::paths::absolute;

#[derive(Debug, Default)]
pub struct Outputs {
    pub folders: Vec<Folder>,
    pub territories: Vec<Territory>,
}

impl Project {
    /// Makes the outputs in `only`, or if that is empty, those that `crdsmith.toml` asks for.
    pub fn outputs(&self, build: &Build, only: &[Output], diagnostics: &Diagnostics) -> Result<Outputs, Failed> {
        let context = emit::Context { build, config: &self.config, out: &self.out };
        let wanted = if only.is_empty() { self.config.outputs.as_deref().unwrap_or(&Output::ALL) } else { only };
        let mut outputs = Outputs::default();
        for output in Output::ALL {
            let is_written = wanted.contains(&output) && (output != Output::Rust || self.cargo.is_some());
            let folders = match output {
                _ if !is_written => Vec::new(),
                Output::Crds => emit::crd::files(&context, diagnostics),
                Output::Docs => emit::docs::files(&context, diagnostics),
                Output::Rust => emit::rust::files(&context, diagnostics),
                Output::Terraform => emit::terraform::files(&context, diagnostics),
            };
            let dirs = self.territories_of(output).into_iter();
            outputs.territories.extend(dirs.map(|dir| territory(output, dir, &folders, is_written)));
            outputs.folders.extend(folders);
        }
        diagnostics.stop_on_error().map(|()| outputs)
    }

    /// The folders that an output writes to, and those of feature sets that are gone.
    pub(super) fn territories_of(&self, output: Output) -> BTreeSet<PathBuf> {
        let mut dirs = BTreeSet::from([self.dir_of(output)]);
        if output == Output::Crds {
            dirs.extend(Crds::folders(&self.config, &self.out).iter().map(|dir| absolute(dir)));
            let siblings = self.out.read_dir().into_iter().flatten().flatten();
            dirs.extend(
                siblings.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"crds-")).map(|it| it.path()),
            );
        }
        dirs
    }
}

fn territory(output: Output, dir: PathBuf, folders: &[Folder], is_written: bool) -> Territory {
    let (usual_extensions, usual_depth): (&[&str], usize) = match output {
        Output::Crds => (&["yaml", "yml", "json"], 1),
        Output::Docs => (&["md"], 1),
        Output::Rust => (&["rs"], 1),
        Output::Terraform => (&["go", "md", "tf", "sh", "yaml"], usize::MAX),
    };
    let names = folders.iter().filter(|folder| absolute(&folder.dir) == dir).flat_map(|folder| folder.files.keys());
    let mut extensions: BTreeSet<String> = usual_extensions.iter().map(|&extension| extension.to_owned()).collect();
    extensions.extend(names.clone().filter_map(|name| Some(Path::new(name).extension()?.to_str()?.to_owned())));
    let depth = names.map(|name| name.split('/').count()).fold(usual_depth, usize::max);
    Territory { dir, depth, extensions, is_written }
}
