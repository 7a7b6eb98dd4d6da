//! Rust identifiers for wire names, each unique in its scope.

use crate::model::{NameScope, words};

/// Names that the written code, or the code that its derives write, uses for something else.
#[rustfmt::skip]
const RESERVED_TYPES: &[&str] = &[
    "Api", "BTreeMap", "Box", "Clone", "Copy", "CustomResource", "Debug", "Default", "Deserialize", "Eq", "Err", "From",
    "Hash", "Into", "None", "Ok", "Option", "PartialEq", "Repr", "Result", "S", "Self", "Serialize", "Some", "String",
    "Vec",
];

/// Modules that would hide a crate, or be taken for another file.
#[rustfmt::skip]
const RESERVED_MODULES: &[&str] = &[
    "common", "core", "crdsmith", "k8s_openapi", "kube", "lib", "main", "mod", "schemars", "serde", "serde_json", "std",
];

/// The Rust identifiers that are in use in one scope.
#[derive(Default)]
pub struct IdentScope(NameScope);

impl IdentScope {
    /// Takes and returns `name`, or else `name` with the first number that makes it free.
    pub fn claim(&mut self, name: String) -> String {
        let stem = name.trim_start_matches("r#");
        let separator = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        self.0.claim([name.clone()], |number| format!("{stem}{separator}{number}"))
    }

    /// Takes `name` if it is free, and returns whether it was.
    pub fn try_claim(&mut self, name: &str) -> bool {
        self.0.try_claim(name)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        !self.0.is_free(name)
    }

    pub fn reserve_types(&mut self) {
        for name in RESERVED_TYPES {
            self.0.reserve(*name);
        }
    }

    pub fn field(&mut self, wire: &str) -> String {
        let name = words::snake_case(wire, "field");
        self.claim(match name.as_str() {
            "crate" | "self" | "super" => name + "_",
            _ if is_keyword(&name) => format!("r#{name}"),
            _ => name,
        })
    }

    pub fn module(&mut self, wire: &str) -> String {
        let name = words::snake_case(wire, "api");
        self.claim(if is_keyword(&name) || RESERVED_MODULES.contains(&name.as_str()) { name + "_api" } else { name })
    }

    /// Values that differ only in case, such as `Keep` and `keep`, get their case as a suffix.
    pub fn variant(&mut self, value: &str) -> String {
        let name = variant(value);
        let case = match value {
            _ if !self.is_taken(&name) => "",
            _ if value == value.to_lowercase() => "Lowercase",
            _ if value == value.to_uppercase() => "Uppercase",
            _ => "",
        };
        self.claim(name + case)
    }

    /// Returns the name of the struct that kube writes for a kind.
    pub fn kind(&mut self, kind: &str) -> String {
        let name = words::type_name(kind);
        self.claim(if RESERVED_TYPES.contains(&name.as_str()) { name + "Resource" } else { name })
    }
}

fn is_keyword(name: &str) -> bool {
    // syn does not know the keyword that edition 2024 added.
    name == "gen" || syn::parse_str::<syn::Ident>(name).is_err()
}

fn variant(value: &str) -> String {
    let is_pascal = value.starts_with(|c: char| c.is_ascii_uppercase())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && value.bytes().any(|byte| byte.is_ascii_lowercase());
    let mut name = String::new();
    for word in words::split(value) {
        let is_digit = |c: char| c.is_ascii_digit();
        if word.starts_with(is_digit) && name.is_empty() {
            name.push('V');
        } else if word.starts_with(is_digit) && name.ends_with(is_digit) {
            // `1.10` must not read as `11.0`.
            name.push('_');
        }
        name += &if is_pascal { word.to_owned() } else { words::pascal_case(word) };
    }
    match name.as_str() {
        "" => symbol(value).to_owned(),
        "Self" => "Itself".to_owned(),
        _ => name,
    }
}

fn symbol(value: &str) -> &str {
    match value {
        "" => "Empty",
        "*" => "Wildcard",
        "=" | "==" => "Equal",
        "!=" => "NotEqual",
        "=~" => "Matches",
        "!~" => "DoesNotMatch",
        "<" => "Less",
        "<=" => "LessOrEqual",
        ">" => "Greater",
        ">=" => "GreaterOrEqual",
        _ => "Symbol",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_property_gets_a_field() {
        let mut scope = IdentScope::default();
        let wires = ["podIPs", "type", "Type", "self", "gen", "3scale", "$ref", "a-b", "a.b", "é", ""];
        let fields = wires.map(|wire| scope.field(wire)).join(" ");
        assert_eq!(fields, "pod_ips r#type type2 self_ r#gen field_3scale r#ref a_b a_b2 field field2");
    }

    #[test]
    fn any_value_gets_a_variant() {
        let mut scope = IdentScope::default();
        let values = ["OpenShiftSDN", "AWS", "Keep", "keep", "v4.11", "1.2", "rsa-sha256", "", "!=", "Self"];
        let variants = values.map(|value| scope.variant(value)).join(" ");
        assert_eq!(variants, "OpenShiftSDN Aws Keep KeepLowercase V4_11 V1_2 RsaSha256 Empty NotEqual Itself");
    }
}
