//! Builds a value's schema a second time, to learn what the first build hides from a marker.
//!
//! A schemars transform sees only the finished schema. That schema can hold `$ref`s, has no names for the variants of
//! an untagged enum, and has no Rust names. The second build inlines every type, titles each untagged variant with its
//! name, and collects the renames of the types that derive `Api`.

use std::cell::RefCell;

use schemars::generate::SchemaSettings;
use schemars::transform::{Transform, transform_subschemas};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use super::{Node, keywords};

/// Builds a schema.
pub type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// The Rust name and the wire name of each field or variant for which the two differ.
pub type RenameTable = &'static [(&'static str, &'static str)];

thread_local! {
    /// `Some` during a second build. schemars passes no state of ours to the types that it visits.
    static RENAMES: RefCell<Option<Vec<RenameTable>>> = const { RefCell::new(None) };
}

/// A transform that changes nothing, and reports a type's renames to a second build.
pub struct RustNames(pub RenameTable);

impl Transform for RustNames {
    fn transform(&mut self, _: &mut Schema) {
        RENAMES.with_borrow_mut(|tables| {
            if let Some(tables) = tables {
                tables.push(self.0);
            }
        });
    }
}

/// Returns whether a second build is under way. It needs no third, which would never end for a recursive type.
pub(super) fn is_active() -> bool {
    RENAMES.with_borrow(Option::is_some)
}

/// Returns the wire names that the types seen so far have for `rust_name`.
pub(super) fn wire_names(rust_name: &str) -> Vec<&'static str> {
    RENAMES.with_borrow(|tables| {
        let renames = tables.iter().flatten().copied().flatten();
        renames.filter(|(rust, _)| *rust == rust_name).map(|(_, wire)| *wire).collect()
    })
}

/// Returns a schema without references. It is empty if the type is recursive.
pub(super) fn inlined(generator: &mut SchemaGenerator, build: SchemaFn) -> Node {
    if is_active() {
        return std::mem::take(build(generator).ensure_object());
    }
    let mut node = Node::new();
    with_inlined(&mut node, build, |_| ());
    node
}

/// Completes `node` from a second build, and then calls `apply` on it.
pub(super) fn with_inlined<T>(node: &mut Node, rebuild: SchemaFn, apply: impl FnOnce(&mut Node) -> T) -> T {
    /// Ends the build, also on a panic.
    struct Active;

    impl Drop for Active {
        fn drop(&mut self) {
            RENAMES.set(None);
        }
    }

    RENAMES.set(Some(Vec::new()));
    let _active = Active;
    let settings = SchemaSettings::default().with(|settings| {
        settings.inline_subschemas = true;
        settings.untagged_enum_variant_titles = true;
    });
    let mut generator = settings.into_generator();
    let mut inlined = rebuild(&mut generator);
    // Only a recursive type leaves definitions, and references to those would dangle in the first schema.
    if generator.definitions().is_empty() {
        complete(node, inlined.ensure_object());
    }
    let applied = apply(node);
    keywords::as_schema(node, remove_variant_titles);
    applied
}

/// Adds what `node` lacks. The keywords that it has stay, since they include those of the field's other attributes.
fn complete(node: &mut Node, inlined: &Node) {
    if keywords::is_option(node) && keywords::is_reference(keywords::without_null(node)) {
        node.remove("anyOf");
    } else if keywords::is_reference(node) {
        node.remove("$ref");
    }
    for (key, theirs) in inlined {
        match (node.get_mut(key), theirs) {
            (None, _) => drop(node.insert(key.clone(), theirs.clone())),
            (Some(Value::Object(ours)), Value::Object(theirs)) if key != "default" => complete(ours, theirs),
            (Some(Value::Array(ours)), Value::Array(theirs)) if ours.len() == theirs.len() => {
                for (ours, theirs) in ours.iter_mut().zip(theirs) {
                    if let (Value::Object(ours), Value::Object(theirs)) = (ours, theirs) {
                        ours.remove("title");
                        complete(ours, theirs);
                    }
                }
            }
            (Some(_), _) => {}
        }
    }
}

/// The server refuses a title inside `anyOf`.
fn remove_variant_titles(schema: &mut Schema) {
    if let Some(Value::Array(variants)) = schema.get_mut("anyOf") {
        // The branches of an `Option` are not variants, and kube moves the first one out of `anyOf`.
        if !keywords::are_option_branches(variants) {
            for variant in variants.iter_mut().filter_map(Value::as_object_mut) {
                variant.remove("title");
            }
        }
    }
    transform_subschemas(&mut remove_variant_titles, schema);
}
