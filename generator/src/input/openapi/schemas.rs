//! Turns a schema with references into one that is inlined, as a CRD's is.

use std::cell::RefCell;

use crdsmith_schemas::manifest::{Data, MAX_DEPTH, Node};
use crdsmith_schemas::{JsonType, Schema, WorkCounter, decode, json_size};
use serde_json::{Value, json};

use super::keywords::{self, Dialect, Keywords};
use super::{entries, items};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};

/// The memory that the inlined schemas of one document may take. A few references can stand for a great many nodes.
const MAX_BYTES: usize = 512 << 20;
const BYTES_PER_NODE: usize = 1024;

/// Returns whether a named schema has the marks of one that is generated from a Go struct: it refers to each object
/// that it holds, and keeps no unknown fields.
pub fn looks_generated_from_go(schema: &Node) -> bool {
    fn has_inline_object(node: &Node) -> bool {
        let elements = ["items", "additionalProperties"].into_iter().filter_map(|key| node.get(key));
        node.get("properties").is_some() || elements.into_iter().any(has_inline_object)
    }
    !keywords::is_open(schema) && !entries(schema.get("properties")).any(|(_, property)| has_inline_object(property))
}

pub struct SchemaReader<'a> {
    document: &'a Node,
    diagnostics: &'a Diagnostics,
    bytes: WorkCounter,
    /// The schemas that are being read, with the outermost first.
    open: RefCell<Vec<&'a Node>>,
}

impl<'a> SchemaReader<'a> {
    pub fn new(document: &'a Node, diagnostics: &'a Diagnostics) -> Self {
        Self { document, diagnostics, bytes: WorkCounter::new(MAX_BYTES), open: RefCell::default() }
    }

    /// Reads the schema of a kind. Its `metadata` is the server's, whatever the schema says.
    pub fn root(&self, schema: &'a Node, is_go_type: bool) -> Option<Schema> {
        let mut root = self.read(schema, if is_go_type { Dialect::Go } else { Dialect::Structural })?;
        if let Some(metadata) = root.properties.get_mut("metadata") {
            *metadata = Schema { ty: Some(JsonType::Object), origin: metadata.origin, ..Schema::default() };
        }
        Some(Schema { ty: Some(JsonType::Object), ..root })
    }

    pub fn read(&self, schema: &'a Node, dialect: Dialect) -> Option<Schema> {
        let inlined = self.inline(schema, dialect);
        if self.bytes.is_exhausted() {
            let message = format!("with references inlined, this document's schemas take over {} MiB", MAX_BYTES >> 20);
            let error = Diagnostic::of(Code::SchemaTooLarge, message).at(self.document.origin);
            self.diagnostics.push(error.help("save each version of each group in a document of its own"));
            return None;
        }
        let decoded = decode::schema(&inlined);
        self.diagnostics.extend(decoded.findings);
        let mut schema = decoded.value?;
        remove_incomplete_defaults(&mut schema);
        Some(schema)
    }

    /// Inlines the schema of a value.
    fn inline(&self, schema: &'a Node, dialect: Dialect) -> Node {
        self.rewritten(schema, dialect, keywords::make_structural)
    }

    /// `finish` gets the keywords, and the dialect of those that say what the value is.
    fn rewritten(&self, schema: &'a Node, dialect: Dialect, finish: fn(&mut Keywords, Dialect)) -> Node {
        if !matches!(schema.data, Data::Map(_) | Data::Bool(_)) {
            return schema.clone();
        }
        let (mut keywords, dialect) = self.keywords(schema, dialect);
        finish(&mut keywords, dialect);
        Node { origin: schema.origin, key: schema.key, data: Data::Map(keywords.into_map()) }
    }

    /// Returns the keywords of `schema`, over those of what it refers to.
    fn keywords(&self, schema: &'a Node, dialect: Dialect) -> (Keywords, Dialect) {
        let mut keywords = Keywords::new(schema.label());
        let is_recursive = self.open.borrow().iter().any(|outer| std::ptr::eq(*outer, schema));
        if is_recursive || !self.bytes.spend(BYTES_PER_NODE) || !self.is_within_depth(schema) {
            return (keywords, Dialect::JsonSchema);
        }
        if matches!(schema.data, Data::Bool(false)) {
            keywords.set("not", &json!({}));
        }
        self.open.borrow_mut().push(schema);
        let (base, replaced) = self.base(schema, dialect, &mut keywords);
        for (key, value) in entries(Some(schema)).filter(|(key, _)| !replaced.contains(&key.as_str())) {
            self.add(key, value, [dialect, base], &mut keywords);
        }
        self.open.borrow_mut().pop();
        (keywords, base)
    }

    fn is_within_depth(&self, schema: &Node) -> bool {
        let is_within = self.open.borrow().len() < MAX_DEPTH;
        if !is_within {
            let message = format!("with references inlined, this schema is over {MAX_DEPTH} levels deep");
            self.diagnostics.push(Diagnostic::of(Code::SchemaTooLarge, message).at(schema.label()));
        }
        is_within
    }

    /// Fills in the keywords of the one schema that `schema` stands for, if there is one: a reference, a lone member of
    /// `allOf`, or the alternative to null. Returns its dialect, and the keywords that it replaces.
    fn base(&self, schema: &'a Node, dialect: Dialect, keywords: &mut Keywords) -> (Dialect, Vec<&'static str>) {
        let is_null = |member: &Node| member.text("type") == "null";
        let lone = ["allOf", "anyOf", "oneOf"].into_iter().find_map(|key| match items(schema.get(key)) {
            [only] if key == "allOf" => Some((key, only, false)),
            [null, other] | [other, null] if key != "allOf" && is_null(null) => Some((key, other, true)),
            _ => None,
        });
        let (mut base, mut replaced) = (dialect, vec!["$ref"]);
        if let Some(target) = schema.get("$ref").and_then(|reference| self.target(reference)) {
            let is_from_go = dialect != Dialect::JsonSchema && looks_generated_from_go(target);
            let own = if dialect == Dialect::JsonSchema { dialect } else { Dialect::Structural };
            (*keywords, base) = self.keywords(target, if is_from_go { Dialect::Go } else { own });
            let repeats = |(_, member, _): &(_, &Node, _)| member.text("$ref") == schema.text("$ref");
            replaced.extend(lone.filter(repeats).map(|(key, ..)| key));
        } else if let Some((key, member, is_nullable)) = lone {
            (*keywords, base) = self.keywords(member, dialect);
            if is_nullable {
                keywords.set("nullable", &json!(true));
            }
            replaced.push(key);
        }
        (base, replaced)
    }

    fn target(&self, reference: &Node) -> Option<&'a Node> {
        let text = reference.as_str().unwrap_or_default();
        let step = |node: &'a Node, name: &str| {
            let name = name.replace("~1", "/").replace("~0", "~");
            node.get(&name).or_else(|| items(Some(node)).get(name.parse::<usize>().ok()?))
        };
        let pointer = text.strip_prefix('#').filter(|pointer| pointer.is_empty() || pointer.starts_with('/'));
        let target = pointer.and_then(|pointer| pointer.split('/').skip(1).try_fold(self.document, step));
        if target.is_none() {
            let error = Diagnostic::of(Code::Openapi, format!("`{text}` refers to nothing in this file"));
            let help = "copy the schema into this file, and refer to it with a JSON pointer that starts with `#/`";
            self.diagnostics.push(error.at(reference.value_origin()).help(help));
        }
        target
    }

    /// Adds one keyword. `dialects` has that of its own schema, and that of the schema that this stands for.
    fn add(&self, key: &str, value: &'a Node, dialects @ [dialect, _]: [Dialect; 2], keywords: &mut Keywords) {
        let with = |data| Node { origin: value.origin, key: value.key, data };
        let member = |member: &'a Node| self.rewritten(member, dialect, |_, _| {});
        match (key, &value.data) {
            ("properties", Data::Map(properties)) => {
                let inlined = properties.iter().map(|(name, schema)| (name.clone(), self.inline(schema, dialect)));
                keywords.add_properties(with(Data::Map(inlined.collect())));
            }
            ("items" | "additionalProperties", Data::Map(_)) => keywords.insert(key, self.inline(value, dialect)),
            ("allOf" | "anyOf" | "oneOf", Data::List(members)) => {
                keywords.insert(key, with(Data::List(members.iter().map(member).collect())));
            }
            ("not", _) => keywords.insert(key, member(value)),
            _ if keywords::is_annotation(key) || !self.bytes.spend(json_size(value)) => {}
            _ => self.diagnostics.extend(keywords.translate(key, value, dialects).err()),
        }
    }
}

/// No server checks these defaults, and a `default: {}` often lacks required fields. Filling it in would refuse every
/// object that leaves the field out.
fn remove_incomplete_defaults(schema: &mut Schema) {
    for (_, child) in schema.children_mut() {
        remove_incomplete_defaults(child);
    }
    let lacks = |default: &Value, name: &String| {
        default.get(name).is_none() && schema.properties.get(name).is_none_or(|field| field.default.is_none())
    };
    if schema.default.as_ref().is_some_and(|default| schema.required.iter().any(|name| lacks(default, name))) {
        schema.default = None;
    }
}
