//! CRD manifests, and the JSON Schemas made from them.

mod descriptions;
mod destination;
mod edits;
mod helm;
mod json_schema;
mod kustomization;
mod settings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crdsmith_schemas::Crd;

use self::destination::Writer;
use self::edits::Edits;
use super::Context;
#[doc(hidden)]
pub use crate::compat::lead::emit_crd::*;
use crate::config::crds::{Destination, Format, includes};
use crate::config::{Config, Output};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Folder;
use crate::paths::absolute;

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    settings::check(context, diagnostics);
    let main = context.dir_of(Output::Crds);
    let plain = Destination::default();
    let mut writers: Vec<Writer<'_>> = (context.config.crds.destinations.iter().enumerate())
        .map(|(index, destination)| {
            let dir =
                destination.dir.as_ref().map_or_else(|| main.clone(), |dir| absolute(&context.config.root.join(dir)));
            Writer { context, destination, index, dir, diagnostics }
        })
        .collect();
    if !writers.iter().any(|writer| writer.dir == main && writer.destination.format != Format::JsonSchema) {
        writers.insert(0, Writer { context, destination: &plain, index: writers.len(), dir: main, diagnostics });
    }

    let mut folders = BTreeMap::<PathBuf, Folder>::new();
    for writer in &writers {
        for (path, name, text) in writer.files() {
            let folder = folders.entry(path).or_insert_with_key(|dir| Folder::new(dir));
            if folder.files.contains_key(&name) {
                let message = format!("two CRD files would be called `{name}`");
                let help = "put `{group}` and `{plural}` in `file-name`, or give each destination a `dir` of its own";
                diagnostics
                    .push(Diagnostic::error("crd-file-clash", message).at(writer.origin("file-name")).help(help));
            }
            folder.add(name, text);
        }
    }
    folders.into_values().collect()
}

/// Applies what `[crds]` adds to and takes from lowered CRDs.
pub fn finish(crds: &mut [Crd], config: &Config, diagnostics: &Diagnostics) {
    let table = &config.crds;
    let origin = |keys: &[&str]| config.origin(&[&["crds"], keys].concat());
    let edits = Edits { labels: &table.labels, annotations: &table.annotations, patches: &table.patches };
    for crd in crds {
        descriptions::trim(crd, table);
        diagnostics.extend(edits.apply(crd, origin));
    }
}

fn is_among(kinds: &[String], crd: &Crd) -> bool {
    includes(kinds, &crd.spec.group, &crd.spec.names.kind)
}
