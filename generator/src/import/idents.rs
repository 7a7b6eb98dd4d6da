//! Rust identifiers for wire names, each unique in its scope.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::items::{ItemId, Module, RustType};
use crate::words;

/// Names that the written code, or the code that its derives write, uses for something else.
const RESERVED_TYPES: &[&str] = &[
    "Api",
    "BTreeMap",
    "Box",
    "Clone",
    "Copy",
    "CustomResource",
    "Debug",
    "Default",
    "Deserialize",
    "Eq",
    "Err",
    "From",
    "Hash",
    "Into",
    "None",
    "Ok",
    "Option",
    "PartialEq",
    "Repr",
    "Result",
    "S",
    "Self",
    "Serialize",
    "Some",
    "String",
    "Vec",
];

/// Modules that would hide a crate, or be taken for another file.
const RESERVED_MODULES: [&str; 12] = [
    "common",
    "core",
    "crdsmith",
    "k8s_openapi",
    "kube",
    "lib",
    "main",
    "mod",
    "schemars",
    "serde",
    "serde_json",
    "std",
];

/// The names that are in use in one scope.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    /// `name`, or else `name` with the first number that makes it free.
    pub fn claim(&mut self, name: String) -> String {
        let stem = name.trim_start_matches("r#");
        let gap = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let numbered = (2..).map(|number| format!("{stem}{gap}{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|it| !self.0.contains(it)).unwrap_or_default();
        self.0.insert(free.clone());
        free
    }

    pub fn holds(&self, name: &str) -> bool {
        self.0.contains(name)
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

    /// Values that differ only in case, such as `Keep` and `keep`, are told apart by saying so.
    pub fn variant(&mut self, value: &str) -> String {
        let name = variant(value);
        let case = match value {
            _ if !self.0.contains(&name) => "",
            _ if value == value.to_lowercase() => "Lowercase",
            _ if value == value.to_uppercase() => "Uppercase",
            _ => "",
        };
        self.claim(name + case)
    }

    /// The name of the struct that kube writes for a kind.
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
        if word.starts_with(is_digit) {
            // `1.10` must not read as `11.0`.
            name += if name.is_empty() {
                "V"
            } else if name.ends_with(is_digit) {
                "_"
            } else {
                ""
            };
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

/// Gives each item a name of its own, in a scope that holds the kinds. Returns the library types that can be imported
/// under their short names.
pub fn name_items(module: &mut Module, mut scope: Scope) -> BTreeSet<String> {
    scope.0.extend(RESERVED_TYPES.iter().map(|name| name.to_string()));
    let of_kinds = module.kinds.iter().flat_map(|kind| [Some(kind.carrier), kind.status]).flatten();
    let of_kinds: indexmap::IndexSet<ItemId> = of_kinds.collect();
    for &id in &of_kinds {
        module[id].name = scope.claim(std::mem::take(&mut module[id].name));
    }
    let mut imported: BTreeSet<String> = (module.items.iter().flat_map(|item| item.parts()))
        .filter_map(|ty| if let RustType::Library { path, .. } = ty { Some(path.clone()) } else { None })
        .collect();
    imported.retain(|path| scope.0.insert(last_segment(path).to_owned()));

    let mut namesakes: IndexMap<String, Vec<ItemId>> = IndexMap::new();
    for id in module.ids().filter(|id| !of_kinds.contains(id)) {
        namesakes.entry(module[id].name.clone()).or_default().push(id);
    }
    namesakes.retain(|name, ids| !(ids.len() == 1 && scope.0.insert(name.clone())));
    namesakes.values().for_each(|ids| tell_apart(module, ids, &mut scope));
    imported
}

/// Each namesake takes the first of its qualifiers that none of the others has.
fn tell_apart(module: &mut Module, ids: &[ItemId], scope: &mut Scope) {
    let candidates = |id: &ItemId| -> indexmap::IndexSet<String> {
        module[*id].qualifiers.iter().map(|qualifier| words::join(qualifier, &module[*id].name)).collect()
    };
    let all: Vec<_> = ids.iter().map(candidates).collect();
    let mut counts: HashMap<&String, usize> = HashMap::new();
    all.iter().flatten().for_each(|name| *counts.entry(name).or_default() += 1);
    for (&id, own) in ids.iter().zip(&all) {
        let free = || own.iter().filter(|name| !scope.0.contains(*name));
        let best = free().find(|name| counts[name] == 1).or_else(|| free().next()).or(own.first());
        module[id].name = scope.claim(best.unwrap_or(&module[id].name).clone());
    }
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_property_gets_a_field() {
        let mut scope = Scope::default();
        let wires = ["podIPs", "type", "Type", "self", "gen", "3scale", "$ref", "a-b", "a.b", "é", ""];
        let fields = wires.map(|wire| scope.field(wire)).join(" ");
        assert_eq!(fields, "pod_ips r#type type2 self_ r#gen field_3scale r#ref a_b a_b2 field field2");
    }

    #[test]
    fn any_value_gets_a_variant() {
        let mut scope = Scope::default();
        let values = ["OpenShiftSDN", "AWS", "Keep", "keep", "v4.11", "1.2", "rsa-sha256", "", "!=", "Self"];
        let variants = values.map(|value| scope.variant(value)).join(" ");
        assert_eq!(variants, "OpenShiftSDN Aws Keep KeepLowercase V4_11 V1_2 RsaSha256 Empty NotEqual Itself");
    }
}
