//! The `[terraform]` table.

use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, KindSelector, terraform_names as names};

pub(super) fn check_table(config: &Config, diagnostics: &Diagnostics) {
    let terraform = &config.terraform;
    let fail = |key: &str, message: &str, example: &str| {
        let error = Diagnostic::of(Code::TerraformSetting, message).help(format!("for example: {example}"));
        diagnostics.push(error.at(config.origin(&["terraform", key])));
    };
    if let Some(message) = terraform.provider.as_deref().and_then(provider_name_error) {
        fail("provider", message, r#"provider = "my-operator""#);
    }
    if terraform.source.as_deref().is_some_and(|source| !is_address(source)) {
        fail("source", "a provider's address is `namespace/name` or `host/namespace/name`", r#"source = "acme/redis""#);
    }
    let example = r#"import-path = "github.com/acme/terraform-provider-acme/internal/api""#;
    match &terraform.import_path {
        Some(path) if !is_path(path, ".-_~") => fail("import-path", "this is not a Go import path", example),
        None if terraform.models_only => {
            fail("models-only", "`models-only` needs the folder's Go import path", example)
        }
        _ => {}
    }
    if !terraform.types.is_empty() && !terraform.models_only {
        let message = "`types` chooses models for a hand-written provider, so it needs `models-only`";
        fail("types", message, "models-only = true");
    }
}

/// Every entry of `[[terraform.options]]` must name a kind, and a version that the kind has.
pub fn check_options(config: &Config, api: &Api, diagnostics: &Diagnostics) {
    for (index, options) in config.terraform.options.iter().enumerate() {
        let origin = |key: &str| config.origin(&["terraform", "options", &index.to_string(), key]);
        let kind = &options.kind;
        let versions =
            KindSelector::parse(kind).versions_in(api).map(|index| api.kinds[index].resource.version.as_str());
        let versions: Vec<&str> = versions.collect();
        if versions.is_empty() {
            let error = Diagnostic::of(Code::UnknownKind, format!("there is no kind `{kind}` among those selected"));
            let known = api.kinds.iter().map(|kind| kind.resource.names.kind.as_str());
            diagnostics.push(error.at(origin("kind")).suggest(kind, known));
        } else if let Some(version) = options.version.as_deref().filter(|version| !versions.contains(version)) {
            let error = Diagnostic::of(Code::UnknownVersion, format!("`{kind}` has no version `{version}`"));
            diagnostics.push(error.at(origin("version")).suggest(version, versions));
        }
    }
}

fn provider_name_error(name: &str) -> Option<&'static str> {
    if !names::is_valid(&name.replace('-', "_")) || name.contains('_') || name.split('-').any(str::is_empty) {
        return Some(
            "a provider's name starts with a letter, and has only lower-case letters, digits and single dashes",
        );
    }
    name.starts_with(names::RESERVED_PREFIX).then_some("a provider's name cannot start with `terraform-`")
}

fn is_address(source: &str) -> bool {
    is_path(source, ".-:") && matches!(source.split('/').count(), 2 | 3)
}

/// Returns whether the parts between the slashes have only letters, digits and these symbols.
fn is_path(text: &str, symbols: &str) -> bool {
    let is_part = |part: &str| part.chars().all(|char| char.is_ascii_alphanumeric() || symbols.contains(char));
    text.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && is_part(part))
}
