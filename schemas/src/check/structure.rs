//! Checks that a schema is structural.

use super::node::SchemaNode;
use crate::finding_names::{
    DEFAULT_IN_METADATA, INT_OR_STRING_CONFLICT, INVALID_EMBEDDED_RESOURCE, INVALID_PATTERN, INVALID_ROOT,
    META_FIELD_TYPE, MISSING_ITEMS, MISSING_TYPE, PROPERTIES_AND_MAP, ROOT_KEYWORD_WITH_STATUS, ROOT_METADATA,
};
use crate::{AdditionalProperties, Finding, JsonType, Keyword, Schema, go_regex};

/// The keywords that the root cannot have if there is a status subresource.
const NOT_BESIDE_STATUS: &[Keyword] = &[
    Keyword::Default,
    Keyword::Enum,
    Keyword::MinProperties,
    Keyword::MaxProperties,
    Keyword::AllOf,
    Keyword::AnyOf,
    Keyword::OneOf,
    Keyword::Not,
    Keyword::IntOrString,
    Keyword::EmbeddedResource,
    Keyword::MapType,
];

pub fn check(node: &SchemaNode, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    if schema.ty.is_none() && !schema.int_or_string && !schema.preserve_unknown_fields {
        let help = "give it a type; to allow any value, preserve unknown fields";
        findings.push(node.error(MISSING_TYPE, Keyword::Type, "has no type").help(help));
    }
    if schema.ty == Some(JsonType::Array) && schema.items.is_none() {
        findings
            .push(node.error(MISSING_ITEMS, Keyword::Type, "is a list whose items have no schema").help("add `items`"));
    }
    if schema.int_or_string && (schema.preserve_unknown_fields || schema.embedded_resource) {
        let predicate = "is an int-or-string, so it cannot preserve unknown fields or be an embedded resource";
        findings.push(node.error(INT_OR_STRING_CONFLICT, Keyword::IntOrString, predicate).help("keep one of the two"));
    }
    keywords(node, schema, findings);
    if schema.embedded_resource {
        embedded_resource(node, findings);
    }
    if node.is_resource() {
        meta_fields(node, findings);
    }
    if let Some(meta) = node.meta.as_ref().filter(|meta| schema.default.is_some() && (meta.is_of_root || meta.in_map)) {
        let part =
            if meta.is_of_root { "the object's own type and metadata" } else { "the values of a map in metadata" };
        findings.push(
            node.error(DEFAULT_IN_METADATA, Keyword::Default, format_args!("has a default, which {part} cannot have"))
                .help("remove the default"),
        );
    }
}

/// Runs the checks that also apply inside junctors. There, `schema` is a member of a junctor of `node`.
pub fn keywords(node: &SchemaNode, schema: &Schema, findings: &mut Vec<Finding>) {
    let pattern = schema.pattern.as_deref().filter(|pattern| node.budget.spend(go_regex::reading_steps(pattern)));
    if let Some(Err(error)) = pattern.map(go_regex::check) {
        let finding = node.error(INVALID_PATTERN, None, format_args!("has a pattern that Go's RE2 refuses: {error}"));
        findings.push(Finding {
            help: error.help().map(Into::into),
            ..finding.declared_at(schema.keyword_origin(Keyword::Pattern))
        });
    } else if let Some((part, help)) = pattern.and_then(|pattern| go_regex::refused_part(pattern, node.server)) {
        let finding =
            node.error(INVALID_PATTERN, None, format_args!("has a pattern with `{part}`, which Go's RE2 refuses"));
        findings.push(finding.declared_at(schema.keyword_origin(Keyword::Pattern)).help(help));
    }
    if !schema.properties.is_empty()
        && !matches!(schema.additional_properties, None | Some(AdditionalProperties::Allowed(true)))
    {
        let finding = node.error(PROPERTIES_AND_MAP, None, "has both named fields and `additionalProperties`");
        let help = "move the map into a field of its own; unknown fields are refused or pruned anyway";
        findings.push(finding.declared_at(schema.keyword_origin(Keyword::AdditionalProperties)).help(help));
    }
}

fn embedded_resource(node: &SchemaNode, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    let (problem, help) = if node.meta.is_some() {
        ("is inside the metadata of another resource", "remove the marker")
    } else if schema.ty != Some(JsonType::Object) || schema.additional_properties.is_some() {
        ("is not an object with named fields", "give it `type: object` and no `additionalProperties`")
    } else if schema.properties.is_empty() && !schema.preserve_unknown_fields {
        ("has no fields", "declare its fields, or preserve unknown fields")
    } else {
        return;
    };
    let predicate = format!("is an embedded resource, but {problem}");
    findings.push(node.error(INVALID_EMBEDDED_RESOURCE, Keyword::EmbeddedResource, predicate).help(help));
}

fn meta_fields(node: &SchemaNode, findings: &mut Vec<Finding>) {
    for (name, ty) in [("apiVersion", JsonType::String), ("kind", JsonType::String), ("metadata", JsonType::Object)] {
        if let Some(field) = node.schema.properties.get(name).filter(|field| field.ty != Some(ty)) {
            let finding = node.error(
                META_FIELD_TYPE,
                None,
                format_args!("is a resource, so its `{name}` must be of type {}", ty.name()),
            );
            findings.push(
                finding.declared_at(field.keyword_origin(Keyword::Type)).help("rename the field, or change its type"),
            );
        }
    }
}

pub fn root(node: &SchemaNode, has_status: bool, findings: &mut Vec<Finding>) {
    let schema = node.schema;
    let mut refuse = |keyword: Keyword, predicate: &str| {
        findings.push(
            node.error(INVALID_ROOT, keyword, predicate)
                .help("the root must be a plain object; move this to a field such as `spec`"),
        )
    };
    if schema.ty.is_some_and(|ty| ty != JsonType::Object) {
        refuse(Keyword::Type, "must be an object");
    }
    if schema.nullable {
        refuse(Keyword::Nullable, "cannot be nullable");
    }
    if schema.additional_properties.is_some() {
        refuse(Keyword::AdditionalProperties, "cannot be a map");
    }
    for keyword in schema.structural_keywords().filter(|keyword| has_status && NOT_BESIDE_STATUS.contains(keyword)) {
        let finding = node.error(
            ROOT_KEYWORD_WITH_STATUS,
            keyword,
            format_args!("cannot have `{keyword}` if there is a status subresource"),
        );
        findings.push(finding.help("move it into `spec`, or use a CEL rule"));
    }
    findings.extend(schema.properties.get("metadata").into_iter().flat_map(root_metadata));
}

fn root_metadata(metadata: &Schema) -> impl Iterator<Item = Finding> {
    let keywords = metadata
        .structural_keywords()
        .filter(|keyword| ![Keyword::Type, Keyword::Properties, Keyword::Default].contains(keyword));
    let fields = metadata.properties.iter().filter(|(name, _)| !["name", "generateName"].contains(&name.as_str()));
    let extras = keywords
        .map(|keyword| (keyword.name(), metadata.keyword_origin(keyword)))
        .chain(fields.map(|(name, field)| (name.as_str(), field.origin)));
    extras.map(|(extra, origin)| {
        Finding::error(ROOT_METADATA, origin, format!("the schema of `metadata` cannot have `{extra}`"))
            .at("metadata")
            .help("only its fields `name` and `generateName` can be described and constrained")
    })
}
