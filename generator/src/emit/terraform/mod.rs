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
mod names;
mod options;
mod output;
mod packages;
mod pages;
mod prepare;
mod settings;
mod test_crds;

pub use names::{attribute_name, attribute_type, forces_replacement, has_resource, provider_name, resource_name};
pub use options::apply_options;

use self::catalog::Catalog;
use self::output::Output;
use super::Input;
use crate::diagnostics::Diagnostics;
use crate::files::Folder;

pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &input.config.terraform;
    settings::check(input.config, diagnostics);
    let catalog = Catalog::new(prepare::api(input, diagnostics));
    let mut output = Output::new(input);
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
        test_crds::write(input, &mut output);
        let examples = examples::write(input, &catalog, &mut output);
        pages::write(&catalog, &examples, &mut output);
    }
    vec![output.folder]
}
