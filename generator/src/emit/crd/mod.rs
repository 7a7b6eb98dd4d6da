//! CRD manifests, and the JSON Schemas made from them.

mod destination;
mod helm;
mod json_schema;
mod kustomization;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::destination::DestinationWriter;
use super::Context;
#[doc(hidden)]
pub use crate::compat::emit_crd::*;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Folder;

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let mut folders = BTreeMap::<PathBuf, Folder>::new();
    for destination in &context.build.destinations {
        for (dir, files) in DestinationWriter::new(context, destination).folders() {
            for (name, text) in files {
                let folder = folders.entry(dir.clone()).or_insert_with_key(|dir| Folder::new(dir));
                if folder.files.contains_key(&name) {
                    let error = Diagnostic::of(Code::CrdFileClash, format!("two CRD files would be called `{name}`"))
                        .at(context.config.destination_origin(destination.entry, &["file-name"]))
                        .help(
                            "put `{group}` and `{plural}` in `file-name`, or give each destination a `dir` of its own",
                        );
                    diagnostics.push(error);
                }
                folder.add(name, text);
            }
        }
    }
    folders.into_values().collect()
}
