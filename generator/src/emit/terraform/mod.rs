//! A Terraform provider in Go.
//!
//! The behaviour is in the fixed runtime of `crdsmith-templates`. The generated code only describes each kind and
//! each named type, with one line for each field.

mod catalog;
mod checks;
mod descriptors;
mod examples;
mod go;
mod hcl;
mod layout;
mod packages;
mod pages;
mod prepare;
mod test_crds;
mod writer;

#[doc(hidden)]
pub use crate::compat::emit_terraform::*;

use self::catalog::Catalog;
use self::writer::ProviderWriter;
use super::Context;
use crate::diagnostics::Diagnostics;
use crate::model::{Folder, terraform_names as names};

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &context.config.terraform;
    let catalog = Catalog::new(prepare::api(context));
    let mut writer = ProviderWriter::new(context);
    checks::attributes(&catalog, diagnostics);
    if !config.models_only {
        checks::verbs(&context.build.api, diagnostics);
        checks::resources(&catalog, &writer.provider, diagnostics);
    }
    if diagnostics.has_errors() {
        return Vec::new();
    }

    if config.models_only {
        writer.copy_runtime(|path| path.starts_with("tfconv/"));
        packages::models(&catalog, &mut writer);
    } else if !catalog.api.kinds.is_empty() {
        writer.module_files();
        writer.copy_runtime(|_| true);
        packages::models(&catalog, &mut writer);
        packages::provider(&catalog, &mut writer);
        test_crds::write(context, &mut writer);
        let examples = examples::write(context, &catalog, &mut writer);
        pages::write(&catalog, &examples, &mut writer);
    }
    vec![writer.folder]
}
