//! Checks the schemas inside `allOf`, `anyOf`, `oneOf` and `not`.

use super::node::SchemaNode;
use super::structure;
use crate::finding_names::{KEYWORD_IN_JUNCTOR, UNDECLARED_IN_JUNCTOR};
use crate::release::{Server, changes};
use crate::{AdditionalProperties, Finding, JsonType, Keyword, Schema};

/// The keywords that say what a value is, rather than which values are valid.
const OUTSIDE_ONLY: [Keyword; 6] = [
    Keyword::Type,
    Keyword::Title,
    Keyword::Description,
    Keyword::Nullable,
    Keyword::Default,
    Keyword::AdditionalProperties,
];

pub fn check(node: &SchemaNode, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    // The `anyOf` of an int-or-string is on the node, or in the first member of its `allOf`.
    let holders = [schema].into_iter().chain(schema.all_of.first());
    let exempt: Vec<_> = holders.map(|holder| &holder.any_of).filter(|pair| is_int_or_string(pair)).flatten().collect();
    for alternative in schema.alternatives() {
        nested(node, alternative, &exempt, findings);
        if node.is_root {
            declared_outside(node, alternative, schema, findings);
        }
    }
}

/// Recognises the only `anyOf` that may name types.
fn is_int_or_string(any_of: &[Schema]) -> bool {
    let is_only = |schema: &Schema, ty| schema.ty == Some(ty) && schema.structural_keywords().eq([Keyword::Type]);
    matches!(any_of, [integer, string] if is_only(integer, JsonType::Integer) && is_only(string, JsonType::String))
}

/// Returns the keywords that count inside a junctor, where the server ignores `additionalProperties: false`.
fn keywords(schema: &Schema, server: &Server) -> impl Iterator<Item = Keyword> {
    let is_closed = matches!(schema.additional_properties, Some(AdditionalProperties::Allowed(false)))
        && server.has(changes::CLOSED_JUNCTORS);
    schema.structural_keywords().filter(move |keyword| !(is_closed && *keyword == Keyword::AdditionalProperties))
}

fn nested(node: &SchemaNode, schema: &Schema, exempt: &[&Schema], findings: &mut Vec<Finding>) {
    if exempt.iter().any(|exempt| std::ptr::eq(*exempt, schema)) {
        return;
    }
    let forbidden =
        keywords(schema, node.server).filter(|keyword| OUTSIDE_ONLY.contains(keyword) || keyword.is_extension());
    let metadata =
        schema.properties.get("metadata").map(|field| ("a field called `metadata`".to_owned(), field.origin));
    for (what, origin) in
        forbidden.map(|keyword| (format!("`{keyword}`"), schema.keyword_origin(keyword))).chain(metadata)
    {
        let finding =
            node.error(KEYWORD_IN_JUNCTOR, None, format_args!("has {what} inside `allOf`, `anyOf`, `oneOf` or `not`"));
        findings.push(
            finding
                .declared_at(origin)
                .help("only value constraints are allowed there: move it outside, or use a CEL rule"),
        );
    }
    structure::keywords(node, schema, findings);
    for child in schema.alternatives().chain(schema.properties.values()).chain(schema.items.as_deref()) {
        nested(node, child, exempt, findings);
    }
}

/// Checks that each field in a junctor is also declared outside it. The server requires this only on the root.
fn declared_outside(node: &SchemaNode, inside: &Schema, outside: &Schema, findings: &mut Vec<Finding>) {
    let fields = inside.properties.iter().map(|(name, field)| (name.as_str(), field, outside.properties.get(name)));
    let items = inside.items.as_deref().map(|items| ("items", items, outside.items.as_deref()));
    for (name, inside, outside) in fields.chain(items) {
        match outside {
            Some(outside) => declared_outside(node, inside, outside, findings),
            None => {
                let finding = node.error(
                    UNDECLARED_IN_JUNCTOR,
                    None,
                    format_args!("constrains `{name}` in `allOf`, `anyOf`, `oneOf` or `not`, but does not declare it"),
                );
                findings.push(finding.declared_at(inside.origin).help("declare it in the enclosing schema too"));
            }
        }
    }
    for alternative in inside.alternatives() {
        declared_outside(node, alternative, outside, findings);
    }
}
