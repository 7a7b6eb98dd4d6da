//! `only`, `except` and `values`: removing variants from the schema of an enum.

use crdsmith_markers::ValueType;
use crdsmith_markers::suggest::did_you_mean;
use serde_json::{Value, json};

use super::{Node, inlining, keywords, lookup};

const NO_VALUE_LEFT: &str = "this leaves no value that the field could have";

/// The arguments of `only` or `except`.
pub struct VariantFilter {
    pub keep_listed: bool,
    pub listed: &'static [&'static str],
    /// Finds the listed variant that has a wire name. `None` if rustc could not resolve the variants.
    pub position: Option<fn(&Value) -> Option<usize>>,
}

/// How a schema identifies a variant.
#[derive(Clone, PartialEq)]
enum VariantName {
    /// The string of a unit variant, or the tag of a variant with data.
    Wire(Value),
    /// An untagged variant has a title only in a second build.
    Untagged { title: Option<String>, is_string: bool },
}

impl VariantName {
    fn text(&self) -> String {
        match self {
            Self::Wire(value) => value.as_str().map_or_else(|| value.to_string(), String::from),
            Self::Untagged { title, .. } => title.clone().unwrap_or_default(),
        }
    }

    fn wire(&self) -> Option<&Value> {
        match self {
            Self::Wire(value) => Some(value),
            Self::Untagged { .. } => None,
        }
    }
}

impl VariantFilter {
    /// Narrows the enum at the bottom of `node`'s lists and maps.
    pub(super) fn apply(&self, node: &mut Node, marker: &str) -> Result<(), String> {
        let node = keywords::without_null(node);
        let variants = variants_of(node);
        if !variants.is_empty() {
            return self.narrow(node, &variants);
        }
        if lookup::is_collection(node) || keywords::is_reference(node) {
            return lookup::elements(node)?.into_iter().try_for_each(|element| self.apply(element, marker));
        }
        match lookup::value_type(node) {
            // The enums of core types are plain strings in k8s-openapi.
            Some(ValueType::String) if self.position.is_none() => {
                let listed: Vec<_> = self.listed.iter().map(|name| json!(name)).collect();
                if self.keep_listed {
                    to_values(node, &listed)?
                } else {
                    forbid(node, &listed)
                }
                Ok(())
            }
            ty => {
                let noun = ty.map_or("a value of any type", ValueType::noun);
                Err(format!("`{marker}` is for enums, also in options, lists and maps, and this is {noun}"))
            }
        }
    }

    fn narrow(&self, node: &mut Node, variants: &[VariantName]) -> Result<(), String> {
        if !inlining::is_active() && variants.iter().any(|variant| variant.wire().is_none()) {
            return Err("the schema does not name its untagged variants".into());
        }
        let listed = self.find_listed(variants)?;
        let is_kept = |variant: &VariantName| listed.contains(&variant) == self.keep_listed;
        let (kept, removed): (Vec<_>, Vec<_>) = variants.iter().partition(|variant| is_kept(variant));
        if kept.is_empty() {
            return Err(NO_VALUE_LEFT.into());
        }
        retain_variants(node, &mut |variant| is_kept(&variant));
        // A variant that takes any string would take the removed strings too.
        if kept.iter().any(|variant| matches!(variant, VariantName::Untagged { is_string: true, .. })) {
            forbid(node, &removed.into_iter().filter_map(VariantName::wire).cloned().collect::<Vec<_>>());
        }
        Ok(())
    }

    fn find_listed<'a>(&self, variants: &'a [VariantName]) -> Result<Vec<&'a VariantName>, String> {
        let names: Vec<_> = variants.iter().map(VariantName::text).collect();
        let positions: Vec<_> = variants.iter().map(|variant| self.position?(variant.wire()?)).collect();
        let mut found = Vec::new();
        for (position, name) in self.listed.iter().enumerate() {
            let mut indexes: Vec<_> = (0..variants.len()).filter(|at| positions[*at] == Some(position)).collect();
            if indexes.is_empty() {
                indexes = lookup::matching(name, &names);
            }
            if indexes.is_empty() {
                let help = did_you_mean(name, &names).unwrap_or_else(|| {
                    format!("it has `{}`. To find a renamed variant, derive `Api` on the enum", names.join("`, `"))
                });
                return Err(format!("the enum has no variant `{name}`\nhelp: {help}"));
            }
            found.extend(indexes.into_iter().map(|index| &variants[index]));
        }
        Ok(found)
    }
}

/// Allows only `values`.
pub fn to_values(node: &mut Node, values: &[Value]) -> Result<(), String> {
    let variants = variants_of(node);
    if variants.is_empty() || variants.iter().any(|variant| variant.wire().is_none()) {
        node.insert("enum".into(), values.into());
        // The server refuses null in an enum that is nullable, and prunes it from one that is not.
        keywords::remove_null_type(node);
        return Ok(());
    }
    // kube would add the variants of an enum to any `enum` beside them.
    retain_variants(node, &mut |variant| variant.wire().is_some_and(|wire| values.contains(wire)));
    if variants_of(node).is_empty() { Err(NO_VALUE_LEFT.into()) } else { Ok(()) }
}

fn forbid(node: &mut Node, values: &[Value]) {
    if !values.is_empty() {
        keywords::merge(node, json!({"allOf": [{"not": {"enum": values}}]}));
    }
}

fn variants_of(node: &mut Node) -> Vec<VariantName> {
    let mut variants = Vec::new();
    retain_variants(node, &mut |variant| {
        variants.push(variant);
        true
    });
    variants
}

fn retain_variants(node: &mut Node, keep: &mut dyn FnMut(VariantName) -> bool) {
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| value.is_null() || keep(VariantName::Wire(value.clone())));
    }
    for junctor in ["oneOf", "anyOf"] {
        if let Some(Value::Array(branches)) = node.get_mut(junctor) {
            branches.retain_mut(|branch| retain_branch(branch, junctor == "anyOf", keep));
        }
    }
    // The form that `merge_variants` writes.
    let Some(Value::Array(cases)) = node.get_mut("allOf").and_then(|all| all.pointer_mut("/0/anyOf")) else { return };
    let Some(tags) = cases.first().and_then(|case| case.pointer("/allOf/0/properties")?.as_object()) else { return };
    match tags.keys().next().cloned() {
        Some(tag) if cases.iter().all(|case| case["allOf"][0]["properties"].get(&tag).is_some()) => {
            for property in lookup::properties_named(node, &tag) {
                retain_variants(property, keep);
            }
        }
        Some(_) | None => cases.retain_mut(|case| {
            let tag = case["allOf"][0]["properties"].as_object().and_then(|tags| tags.values().next());
            keep(tag.map_or_else(|| untagged(case), |tag| VariantName::Wire(tag["enum"][0].clone())))
        }),
    }
}

/// Returns whether a branch of `oneOf` or `anyOf` stays. schemars uses `anyOf` if a variant is untagged.
fn retain_branch(branch: &mut Value, can_be_untagged: bool, keep: &mut dyn FnMut(VariantName) -> bool) -> bool {
    if can_be_untagged && inlining::is_active() && branch["title"].is_string() {
        return keep(untagged(branch));
    }
    if let Some(wire) = tag_of(branch) {
        return keep(VariantName::Wire(wire.clone()));
    }
    let has_variants = ["enum", "oneOf"].iter().any(|keyword| branch[keyword].is_array());
    match branch.as_object_mut() {
        Some(inner) if has_variants => {
            retain_variants(inner, keep);
            !variants_of(inner).is_empty()
        }
        // An empty schema stands for a flattened `None`.
        Some(inner) if !inner.is_empty() => keep(untagged(branch)),
        Some(_) | None => true,
    }
}

fn untagged(branch: &Value) -> VariantName {
    let is_string = branch["type"] == "string" && branch["enum"].is_null();
    VariantName::Untagged { title: branch["title"].as_str().map(String::from), is_string }
}

/// Returns the string of a unit variant, an internal tag, or the only property of an externally tagged variant.
fn tag_of(branch: &Value) -> Option<&Value> {
    let Some(properties) = branch["properties"].as_object() else { return branch.get("const") };
    let internal = properties.values().find_map(|property| property.get("const"));
    internal.or_else(|| branch["required"].get(0).filter(|_| properties.len() == 1))
}
