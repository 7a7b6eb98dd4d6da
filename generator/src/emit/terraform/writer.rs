//! The provider's folder, its templates and its fixed files.

use crdsmith_templates::terraform as fixed;
use minijinja::Environment;
use serde::Serialize;

use super::go;
use crate::config::Output;
use crate::emit::Context;
use crate::model::{Folder, HEADER};

/// Fills the provider's folder, and holds the names that all its files share.
pub struct ProviderWriter {
    pub folder: Folder,
    templates: Environment<'static>,
    /// The provider's name.
    pub provider: String,
    import_path: String,
    /// The folder of the Go packages, with its slash. It is empty under `models-only`, where the user picks the folder.
    packages_dir: &'static str,
}

impl ProviderWriter {
    pub fn new(context: &Context<'_>) -> Self {
        let config = &context.config.terraform;
        let provider = config.provider_name(&context.build.name);
        let import_path = config.import_path.clone().unwrap_or_else(|| format!("terraform-provider-{provider}"));
        let packages_dir = if config.models_only { "" } else { "internal/" };

        let mut templates = crdsmith_templates::environment(fixed::TEMPLATES);
        templates.add_filter("go", go::string);
        templates.add_global("header", HEADER);
        templates.add_global("provider", provider.clone());
        templates.add_global("source", config.source.clone().unwrap_or_else(|| format!("local/{provider}")));
        templates.add_global("prefix", format!("{import_path}/{packages_dir}").trim_end_matches('/').to_owned());
        let folder = Folder::new(context.dir_of(Output::Terraform));
        Self { folder, templates, provider, import_path, packages_dir }
    }

    pub fn render(&self, template: &str, context: impl Serialize) -> String {
        crdsmith_templates::render(&self.templates, template, context)
    }

    /// Renders the Go file of this name in a package.
    pub fn go_file(&mut self, package: &str, name: &str, context: impl Serialize) {
        self.folder.add(format!("{}{package}/{name}", self.packages_dir), self.render(name, context));
    }

    /// Adds the files at the root of the Go module.
    pub fn module_files(&mut self) {
        self.folder.add("main.go", self.render("main.go", serde_json::json!({})));
        let go_mod = fixed::GO_MOD.replace(fixed::GO_MODULE, &self.import_path);
        self.folder.seed_requiring("go.mod", go_mod, format!("module {}", self.import_path));
        self.folder.seed("go.sum", fixed::GO_SUM.to_owned());
        self.folder.seed("terraform-registry-manifest.json", fixed::REGISTRY_MANIFEST.to_owned());
    }

    /// Copies the fixed Go files whose paths are `wanted`.
    pub fn copy_runtime(&mut self, wanted: impl Fn(&str) -> bool) {
        let fixed_prefix = format!("{}/internal/", fixed::GO_MODULE);
        let prefix = format!("{}/{}", self.import_path, self.packages_dir);
        for (path, text) in fixed::RUNTIME.iter().filter(|(path, _)| wanted(path)) {
            let text = format!("// {HEADER}\n\n{}", text.replace(&fixed_prefix, &prefix));
            self.folder.add(format!("{}{path}", self.packages_dir), text);
        }
    }
}
