//! A Terraform provider in Go.
//!
//! The behaviour is in the fixed runtime of `crdsmith-templates`. What is generated is a description of each named
//! type, one line a field, and of each kind.

mod catalog;
mod checks;
mod descriptors;
mod examples;
mod fit;
mod go;
mod hcl;
mod names;
mod options;
mod packages;
mod pages;

use crdsmith_templates::terraform as fixed;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
pub use names::{attribute_name, attribute_type, forces_replacement, provider_name, resource_name};
pub use options::apply_options;
use serde::Serialize;

use self::catalog::Catalog;
use super::Input;
use crate::diagnostics::Diagnostics;
use crate::files::{Folder, HEADER};

pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &input.config.terraform;
    checks::settings(input.config, diagnostics);
    let catalog = Catalog::new(fit::to_terraform(input, diagnostics));
    let mut output = Output::new(input);
    checks::names(&catalog, (!config.models_only).then_some(output.provider.as_str()), diagnostics);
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
        let examples = examples::write(input, &catalog, &mut output);
        pages::write(&catalog, &examples, &mut output);
    }
    vec![output.folder]
}

/// The folder that is being filled, and the names that all its files share.
struct Output {
    folder: Folder,
    templates: Environment<'static>,
    provider: String,
    import_path: String,
    /// The folder of the Go packages, with its slash: a hand-written provider has chosen its own.
    packages_dir: &'static str,
}

impl Output {
    fn new(input: &Input<'_>) -> Self {
        let config = &input.config.terraform;
        let provider = provider_name(input.name, input.config);
        let import_path = config.import_path.clone().unwrap_or_else(|| format!("terraform-provider-{provider}"));
        let packages_dir = if config.models_only { "" } else { "internal/" };

        let mut templates = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
        templates.set_syntax(syntax.expect("the delimiters are the usual ones"));
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_filter("go", go::string);
        templates.add_global("header", HEADER);
        templates.add_global("provider", provider.clone());
        templates.add_global("source", config.source.clone().unwrap_or_else(|| format!("local/{provider}")));
        templates.add_global("prefix", format!("{import_path}/{packages_dir}").trim_end_matches('/').to_owned());
        for (name, text) in fixed::TEMPLATES {
            templates.add_template(name.trim_end_matches(".j2"), text).expect("the template is well-formed");
        }
        let folder = Folder::new(input.dir(config.dir.as_deref(), "terraform"));
        Self { folder, templates, provider, import_path, packages_dir }
    }

    fn render(&self, template: &str, context: impl Serialize) -> String {
        let template = self.templates.get_template(template).expect("it was added");
        template.render(Serde(context)).expect("the template fits its context")
    }

    /// Renders the Go file of this name in a package.
    fn go_file(&mut self, package: &str, name: &str, context: impl Serialize) {
        self.folder.add(format!("{}{package}/{name}", self.packages_dir), self.render(name, context));
    }

    fn module(&mut self) {
        self.folder.add("main.go", self.render("main.go", serde_json::json!({})));
        self.folder.seed("go.mod", fixed::GO_MOD.replace(fixed::GO_MODULE, &self.import_path));
        self.folder.seed("go.sum", fixed::GO_SUM.to_owned());
        self.folder.seed("terraform-registry-manifest.json", fixed::REGISTRY_MANIFEST.to_owned());
    }

    fn runtime(&mut self, wanted: impl Fn(&str) -> bool) {
        let fixed_prefix = format!("{}/internal/", fixed::GO_MODULE);
        let prefix = format!("{}/{}", self.import_path, self.packages_dir);
        for (path, text) in fixed::RUNTIME.iter().filter(|(path, _)| wanted(path)) {
            let text = format!("// {HEADER}\n\n{}", text.replace(&fixed_prefix, &prefix));
            self.folder.add(format!("{}{path}", self.packages_dir), text);
        }
    }
}
