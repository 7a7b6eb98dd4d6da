//! Decodes a schema.

use super::fields::{Fields, Sink};
use crate::finding_names::{DROPPED_KEYWORD, FORBIDDEN_KEYWORD, UNDECODABLE};
use crate::manifest::{Data, Node};
use crate::{
    AdditionalProperties, ExternalDocs, Finding, JsonType, Keyword, ListType, MapType, Rule, Schema, Severity,
};

/// The keywords of JSON Schema that the server knows and refuses, each with a help text.
const FORBIDDEN: [(&str, &str); 7] = [
    ("$ref", "inline the schema that it refers to"),
    ("$schema", "remove it"),
    ("id", "remove it"),
    ("definitions", "inline each definition where it is used"),
    ("dependencies", "use a CEL rule such as `!has(self.a) || has(self.b)`"),
    ("patternProperties", "use `additionalProperties`, and a CEL rule on the keys"),
    ("additionalItems", "give all items one schema"),
];

const LIST_TYPES: [(&str, ListType); 3] =
    [("atomic", ListType::Atomic), ("set", ListType::Set), ("map", ListType::Map)];
const MAP_TYPES: [(&str, MapType); 2] = [("atomic", MapType::Atomic), ("granular", MapType::Granular)];

#[derive(Clone, Copy)]
pub struct SchemaDecoder<'a> {
    sink: &'a Sink,
    /// Below `items` and `additionalProperties` the server's decoder is not strict.
    unknown_keywords: Severity,
}

impl<'a> SchemaDecoder<'a> {
    pub fn new(sink: &'a Sink) -> Self {
        Self { sink, unknown_keywords: Severity::Error }
    }

    pub fn schema(self, node: &'a Node) -> Schema {
        let mut fields = Fields::new(node, "a schema", self.sink);
        let mut schema = Schema { origin: node.label(), ..Schema::default() };
        for keyword in Keyword::ALL {
            self.keyword(keyword, &mut fields, &mut schema);
        }
        schema.keyword_origins = fields.origins();
        self.forbidden_keywords(&mut fields);
        self.report_unknown(&fields);
        schema
    }

    fn keyword(self, keyword: Keyword, fields: &mut Fields<'a>, schema: &mut Schema) {
        let key = keyword.name();
        match keyword {
            Keyword::Title => schema.title = fields.optional_string(key),
            Keyword::Description => schema.description = fields.optional_string(key),
            Keyword::Type => schema.ty = self.ty(fields),
            Keyword::Format => schema.format = fields.optional_string(key),
            Keyword::Nullable => schema.nullable = fields.flag(key),
            Keyword::Default => schema.default = fields.get(key).map(Node::to_json),
            Keyword::Enum => {
                schema.values = fields.given_list(key).map(|list| list.iter().map(Node::to_json).collect())
            }
            Keyword::Example => schema.example = fields.get(key).map(Node::to_json),
            Keyword::ExternalDocs => schema.external_docs = fields.get(key).map(|node| self.external_docs(node)),
            Keyword::Minimum => schema.minimum = fields.number(key),
            Keyword::ExclusiveMinimum => schema.exclusive_minimum = fields.flag(key),
            Keyword::Maximum => schema.maximum = fields.number(key),
            Keyword::ExclusiveMaximum => schema.exclusive_maximum = fields.flag(key),
            Keyword::MultipleOf => schema.multiple_of = fields.number(key),
            Keyword::MinLength => schema.min_length = fields.integer(key),
            Keyword::MaxLength => schema.max_length = fields.integer(key),
            Keyword::Pattern => schema.pattern = fields.optional_string(key),
            Keyword::MinItems => schema.min_items = fields.integer(key),
            Keyword::MaxItems => schema.max_items = fields.integer(key),
            Keyword::MinProperties => schema.min_properties = fields.integer(key),
            Keyword::MaxProperties => schema.max_properties = fields.integer(key),
            Keyword::Required => schema.required = fields.strings(key),
            Keyword::Properties => {
                schema.properties = fields.entries(key).map(|(name, node)| (name.clone(), self.schema(node))).collect();
            }
            Keyword::AdditionalProperties => {
                schema.additional_properties = fields.get(key).map(|node| self.additional_properties(node));
            }
            Keyword::Items => schema.items = self.items(fields),
            Keyword::AllOf => schema.all_of = fields.list(key, |node| self.schema(node)),
            Keyword::AnyOf => schema.any_of = fields.list(key, |node| self.schema(node)),
            Keyword::OneOf => schema.one_of = fields.list(key, |node| self.schema(node)),
            Keyword::Not => schema.not = fields.get(key).map(|node| Box::new(self.schema(node))),
            Keyword::IntOrString => schema.int_or_string = fields.flag(key),
            Keyword::PreserveUnknownFields => match fields.given_flag(key) {
                Some(false) => self.forbid(fields, key, "cannot be false", "remove it"),
                preserve => schema.preserve_unknown_fields = preserve.is_some(),
            },
            Keyword::EmbeddedResource => schema.embedded_resource = fields.flag(key),
            Keyword::ListType => schema.list_type = fields.choice(key, &LIST_TYPES),
            Keyword::ListMapKeys => schema.list_keys = fields.strings(key),
            Keyword::MapType => schema.map_type = fields.choice(key, &MAP_TYPES),
            Keyword::Validations => schema.rules = fields.list(key, |node| self.rule(node)),
        }
    }

    fn external_docs(self, node: &'a Node) -> ExternalDocs {
        let mut fields = Fields::new(node, "`externalDocs`", self.sink);
        let docs =
            ExternalDocs { description: fields.optional_string("description"), url: fields.optional_string("url") };
        self.report_unknown(&fields);
        docs
    }

    fn ty(self, fields: &mut Fields<'a>) -> Option<JsonType> {
        let node = fields.get(Keyword::Type.name())?;
        if matches!(node.data, Data::List(_)) || node.as_str() == Some("null") {
            let finding = Finding::error(UNDECODABLE, node.value_origin(), "`type` must be one type other than null");
            self.sink.push(finding.help("to allow null, add `nullable: true`"));
            return None;
        }
        if node.as_str() == Some("") {
            return None;
        }
        fields.choice(Keyword::Type.name(), &JsonType::ALL.map(|ty| (ty.name(), ty)))
    }

    fn rule(self, node: &'a Node) -> Rule {
        let mut fields = Fields::new(node, "an item of `x-kubernetes-validations`", self.sink);
        let rule = Rule {
            origin: fields.origin_of("rule"),
            rule: fields.string("rule"),
            message: fields.optional_string("message"),
            message_expression: fields.optional_string("messageExpression"),
            reason: fields.given_string("reason"),
            field_path: fields.optional_string("fieldPath"),
            optional_old_self: fields.given_flag("optionalOldSelf"),
        };
        self.report_unknown(&fields);
        rule
    }

    fn lenient(self) -> Self {
        Self { unknown_keywords: Severity::Warning, ..self }
    }

    fn additional_properties(self, node: &'a Node) -> AdditionalProperties {
        match node.data {
            Data::Bool(allowed) => AdditionalProperties::Allowed(allowed),
            _ => AdditionalProperties::Schema(Box::new(self.lenient().schema(node))),
        }
    }

    fn items(self, fields: &mut Fields<'a>) -> Option<Box<Schema>> {
        let key = Keyword::Items.name();
        let node = fields.get(key)?;
        match &node.data {
            Data::Map(_) => return Some(Box::new(self.lenient().schema(node))),
            Data::List(tuple) if !tuple.is_empty() => {
                self.forbid(fields, key, "cannot be a list", "give all items one schema");
            }
            // The server treats any other value as no schema.
            _ => {}
        }
        None
    }

    fn forbidden_keywords(self, fields: &mut Fields<'a>) {
        if fields.flag("uniqueItems") {
            self.forbid(fields, "uniqueItems", "cannot be true", "use `x-kubernetes-list-type: set`");
        }
        for (keyword, help) in FORBIDDEN {
            let is_set = fields.get(keyword).is_some_and(|node| match (keyword, &node.data) {
                ("$schema" | "id", Data::String(text)) => !text.is_empty(),
                ("definitions" | "patternProperties", Data::Map(map)) => !map.is_empty(),
                _ => true,
            });
            if is_set {
                self.forbid(fields, keyword, "is not supported in a CRD", help);
            }
        }
    }

    fn forbid(self, fields: &Fields, keyword: &str, why: &str, help: &str) {
        let message = format!("`{keyword}` {why}");
        self.sink.push(Finding::error(FORBIDDEN_KEYWORD, fields.origin_of(keyword), message).help(help));
    }

    fn report_unknown(self, fields: &Fields) {
        for finding in fields.unknown() {
            self.sink.push(match self.unknown_keywords {
                Severity::Error => finding,
                Severity::Warning => Finding {
                    name: DROPPED_KEYWORD,
                    severity: Severity::Warning,
                    message: format!("{}: the server drops it, and server-side apply refuses it", finding.message),
                    ..finding
                },
            });
        }
    }
}
