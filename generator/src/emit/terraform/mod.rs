//! A Terraform provider in Go.
//!
//! The behaviour is in the fixed runtime of `crdsmith-templates`. What is generated is a description of each named
//! type, one line a field, and of each kind.

mod catalog;
mod checks;
mod descriptors;
mod examples;
mod go;
mod hcl;
mod layout;
mod output;
mod packages;
mod pages;
mod prepare;
mod test_crds;

#[doc(hidden)]
pub use crate::compat::lead::emit_terraform::*;

use self::catalog::Catalog;
use self::output::Output;
use super::Context;
use crate::diagnostics::Diagnostics;
use crate::model::{Folder, terraform_names as names};

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &context.config.terraform;
    let catalog = Catalog::new(prepare::api(context));
    let mut output = Output::new(context);
    checks::attributes(&catalog, diagnostics);
    if !config.models_only {
        checks::resources(&catalog, &output.provider, diagnostics);
    }
    if diagnostics.has_errors() {
        return Vec::new();
    }

    if config.models_only {
        output.runtime(|path| path.starts_with("tfconv/"));
        packages::models(&catalog, &mut output);
    } else if !catalog.api.kinds.is_empty() {
        output.module();
        output.runtime(|_| true);
        packages::models(&catalog, &mut output);
        packages::provider(&catalog, &mut output);
        test_crds::write(context, &mut output);
        let examples = examples::write(context, &catalog, &mut output);
        pages::write(&catalog, &examples, &mut output);
    }
    vec![output.folder]
}
