//! The `rename_all` that suits an item, and the wire names that it gives.

use serde_derive_internals::attr::RenameRule;

use super::items::{Enum, RustField};

fn parse(name: Option<&str>) -> RenameRule {
    name.and_then(|name| RenameRule::from_str(name).ok()).unwrap_or(RenameRule::None)
}

pub fn field_wire(field: &RustField, rename_all: Option<&str>) -> String {
    parse(rename_all).apply_to_field(field.ident.trim_start_matches("r#"))
}

pub fn variant_wire(variant: &str, rename_all: Option<&str>) -> String {
    parse(rename_all).apply_to_variant(variant)
}

/// Returns Kubernetes' camelCase, which suits later fields too, unless another rule saves more renames.
pub fn field_rule(fields: &[RustField]) -> Option<&'static str> {
    let renames =
        |name: &Option<&str>| fields.iter().filter(|field| field.wire() != Some(&field_wire(field, *name))).count();
    [Some("camelCase"), None, Some("kebab-case"), Some("PascalCase")].into_iter().min_by_key(renames).flatten()
}

/// Returns the rule that saves the most renames.
pub fn variant_rule(body: &Enum) -> Option<&'static str> {
    const RULES: [&str; 6] =
        ["lowercase", "UPPERCASE", "camelCase", "snake_case", "kebab-case", "SCREAMING_SNAKE_CASE"];
    let renames = |name: &Option<&str>| {
        body.variants.iter().filter(|(wire, variant)| variant_wire(variant, *name) != *wire).count()
    };
    [None].into_iter().chain(RULES.map(Some)).min_by_key(renames).flatten()
}
