use super::fields::{Fields, Sink};
use crate::manifest::{Data, Node};
use crate::{AdditionalProperties, ExternalDocs, Finding, JsonType, ListType, MapType, Rule, Schema, Severity};

/// Keywords of JSON Schema that the server knows and refuses, each with a way out.
const FORBIDDEN: [(&str, &str); 7] = [
    ("$ref", "write the schema that it refers to in its place"),
    ("$schema", "remove it"),
    ("id", "remove it"),
    ("definitions", "write each definition where it is used"),
    ("dependencies", "use a CEL rule such as `!has(self.a) || has(self.b)`"),
    ("patternProperties", "use `additionalProperties`, and a CEL rule on the keys"),
    ("additionalItems", "give all items one schema"),
];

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
        self.annotations(&mut fields, &mut schema);
        bounds(&mut fields, &mut schema);
        self.extensions(&mut fields, &mut schema);
        self.children(&mut fields, &mut schema);
        schema.keyword_origins = fields.origins();
        self.forbidden_keywords(&mut fields);
        self.report_unknown(&fields);
        schema
    }

    fn annotations(self, fields: &mut Fields<'a>, schema: &mut Schema) {
        schema.title = fields.optional_string("title");
        schema.description = fields.optional_string("description");
        schema.ty = self.ty(fields);
        schema.format = fields.optional_string("format");
        schema.nullable = fields.flag("nullable");
        schema.default = fields.get("default").map(Node::to_json);
        schema.example = fields.get("example").map(Node::to_json);
        schema.external_docs = fields.get("externalDocs").map(|node| {
            let mut fields = Fields::new(node, "`externalDocs`", self.sink);
            let docs =
                ExternalDocs { description: fields.optional_string("description"), url: fields.optional_string("url") };
            self.report_unknown(&fields);
            docs
        });
    }

    fn ty(self, fields: &mut Fields<'a>) -> Option<JsonType> {
        let node = fields.get("type")?;
        if matches!(node.data, Data::List(_)) || node.as_str() == Some("null") {
            let finding = Finding::error("undecodable", node.place(), "`type` must be one type other than null");
            self.sink.push(finding.help("to allow null, add `nullable: true`"));
            return None;
        }
        if node.as_str() == Some("") {
            return None;
        }
        fields.choice("type", &JsonType::ALL.map(|ty| (ty.name(), ty)))
    }

    fn extensions(self, fields: &mut Fields<'a>, schema: &mut Schema) {
        const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
        match fields.given_flag(PRESERVE) {
            Some(false) => self.forbid(fields, PRESERVE, "cannot be false", "remove it"),
            preserve => schema.preserve_unknown_fields = preserve.is_some(),
        }
        schema.int_or_string = fields.flag("x-kubernetes-int-or-string");
        schema.embedded_resource = fields.flag("x-kubernetes-embedded-resource");
        let list_types = [("atomic", ListType::Atomic), ("set", ListType::Set), ("map", ListType::Map)];
        schema.list_type = fields.choice("x-kubernetes-list-type", &list_types);
        schema.list_keys = fields.strings("x-kubernetes-list-map-keys");
        let map_types = [("atomic", MapType::Atomic), ("granular", MapType::Granular)];
        schema.map_type = fields.choice("x-kubernetes-map-type", &map_types);
        schema.rules = fields.list("x-kubernetes-validations", |node| self.rule(node));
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

    fn children(self, fields: &mut Fields<'a>, schema: &mut Schema) {
        let lenient = Self { unknown_keywords: Severity::Warning, ..self };
        schema.properties =
            fields.entries("properties").map(|(name, node)| (name.clone(), self.schema(node))).collect();
        schema.additional_properties = fields.get("additionalProperties").map(|node| match node.data {
            Data::Bool(allowed) => AdditionalProperties::Allowed(allowed),
            _ => AdditionalProperties::Schema(Box::new(lenient.schema(node))),
        });
        match fields.get("items").map(|node| (node, &node.data)) {
            Some((node, Data::Map(_))) => schema.items = Some(Box::new(lenient.schema(node))),
            Some((_, Data::List(tuple))) if !tuple.is_empty() => {
                self.forbid(fields, "items", "cannot be a list", "give all items one schema");
            }
            // The server takes any other value as no schema.
            _ => {}
        }
        schema.all_of = fields.list("allOf", |node| self.schema(node));
        schema.any_of = fields.list("anyOf", |node| self.schema(node));
        schema.one_of = fields.list("oneOf", |node| self.schema(node));
        schema.not = fields.get("not").map(|node| Box::new(self.schema(node)));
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
        self.sink.push(Finding::error("forbidden-keyword", fields.origin_of(keyword), message).help(help));
    }

    fn report_unknown(self, fields: &Fields) {
        for finding in fields.unknown() {
            self.sink.push(match self.unknown_keywords {
                Severity::Error => finding,
                Severity::Warning => Finding {
                    name: "dropped-keyword",
                    severity: Severity::Warning,
                    message: format!("{}: the server drops it, and server-side apply refuses it", finding.message),
                    ..finding
                },
            });
        }
    }
}

fn bounds(fields: &mut Fields, schema: &mut Schema) {
    schema.values = fields.given_list("enum").map(|values| values.iter().map(Node::to_json).collect());
    schema.minimum = fields.number("minimum");
    schema.exclusive_minimum = fields.flag("exclusiveMinimum");
    schema.maximum = fields.number("maximum");
    schema.exclusive_maximum = fields.flag("exclusiveMaximum");
    schema.multiple_of = fields.number("multipleOf");
    schema.min_length = fields.integer("minLength");
    schema.max_length = fields.integer("maxLength");
    schema.pattern = fields.optional_string("pattern");
    schema.min_items = fields.integer("minItems");
    schema.max_items = fields.integer("maxItems");
    schema.min_properties = fields.integer("minProperties");
    schema.max_properties = fields.integer("maxProperties");
    schema.required = fields.strings("required");
}
