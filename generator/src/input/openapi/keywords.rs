//! Says what OpenAPI and JSON Schema say, in the keywords of a CRD.

use crdsmith_schemas::manifest::{Data, Node};
use crdsmith_schemas::{Keyword, Origin, go_regex};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{entries, items};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::QUANTITY_PATTERN;

const PRESERVE: &str = Keyword::PreserveUnknownFields.name();

/// Where a schema was written, which decides what it leaves unsaid.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Dialect {
    /// As in a CRD.
    Structural,
    /// A default is often the zero value, and an object without properties holds anything.
    Go,
    /// An object without properties holds anything.
    JsonSchema,
}

/// Returns whether a keyword says nothing on which values are valid.
pub fn is_annotation(key: &str) -> bool {
    const ANNOTATIONS: &str = "$anchor $comment $defs $id $schema contentEncoding contentMediaType definitions \
                               deprecated discriminator examples id readOnly writeOnly xml";
    (key.starts_with("x-") && Keyword::named(key).is_none()) || ANNOTATIONS.split(' ').any(|known| known == key)
}

/// Returns whether a schema says that it keeps fields that it does not list.
pub fn is_open(schema: &Node) -> bool {
    [PRESERVE, "additionalProperties"].iter().any(|key| is_true(schema.get(key)))
}

fn is_true(node: Option<&Node>) -> bool {
    node.is_some_and(|node| matches!(node.data, Data::Bool(true)))
}

/// The keywords of one schema.
pub struct Keywords {
    map: IndexMap<String, Node>,
    /// The origin of the keywords that are implied.
    origin: Origin,
}

impl Keywords {
    pub fn new(origin: Origin) -> Self {
        Self { map: IndexMap::new(), origin }
    }

    pub fn into_map(self) -> IndexMap<String, Node> {
        self.map
    }

    pub fn insert(&mut self, key: &str, value: Node) {
        self.map.insert(key.to_owned(), value);
    }

    pub fn set(&mut self, key: &str, value: &Value) {
        self.insert(key, Node::from_json(value, self.origin));
    }

    pub fn add_properties(&mut self, properties: Node) {
        match (self.map.get_mut("properties").map(|known| &mut known.data), properties.data) {
            (Some(Data::Map(known)), Data::Map(more)) => known.extend(more),
            (_, data) => self.insert("properties", Node { data, ..properties }),
        }
    }

    fn get(&self, key: &str) -> Option<&Node> {
        self.map.get(key)
    }

    fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Node::as_str).unwrap_or_default()
    }

    fn remove(&mut self, key: &str) {
        self.map.shift_remove(key);
    }

    /// Adds a keyword that holds no schema. The error is a warning that it is left out.
    pub fn translate(&mut self, key: &str, value: &Node, [own, base]: [Dialect; 2]) -> Result<(), Diagnostic> {
        let left_out = |why: String| {
            let warning = Diagnostic::of(Code::KeywordNotModelled, format!("{why}, so nothing is checked against it"));
            Err(warning.at(value.label()))
        };
        match (key, &value.data) {
            ("default", _) if own == Dialect::Go && is_zero(&value.to_json()) => {}
            // A struct has this wherever it is held, and so does not show whose schema that is.
            ("default", Data::Map(map)) if base == Dialect::Go && map.is_empty() => {}
            ("const", _) => self.insert("enum", Node { data: Data::List(vec![value.clone()]), ..value.clone() }),
            ("type", Data::List(types)) => self.types(types),
            ("type", Data::String(name)) if name == "null" => self.types(std::slice::from_ref(value)),
            ("exclusiveMinimum" | "exclusiveMaximum", Data::Number(_)) => {
                self.insert(&key["exclusive".len()..].to_lowercase(), value.clone());
                self.set(key, &json!(true));
            }
            ("uniqueItems" | PRESERVE, Data::Bool(false)) | ("items", Data::Bool(true)) => {}
            ("uniqueItems", _) if self.get(Keyword::ListType.name()).is_some() => {}
            ("uniqueItems", _) => self.set(Keyword::ListType.name(), &json!("set")),
            ("items", _) => return left_out("crdsmith does not model `items` that is not one schema".into()),
            ("pattern", Data::String(pattern)) if let Err(error) = go_regex::check(pattern) => {
                return left_out(format!("Go's RE2 refuses this pattern ({error})"));
            }
            _ if Keyword::named(key).is_some() => self.insert(key, value.clone()),
            _ => return left_out(format!("crdsmith does not model `{key}`")),
        }
        Ok(())
    }

    fn types(&mut self, types: &[Node]) {
        let (null, others): (Vec<&Node>, Vec<_>) = types.iter().partition(|ty| ty.as_str() == Some("null"));
        if !null.is_empty() {
            self.set("nullable", &json!(true));
        }
        match others[..] {
            [] => self.set("not", &json!({})),
            [only] => self.insert("type", only.clone()),
            _ => self.set("anyOf", &others.iter().map(|ty| json!({"type": ty})).collect()),
        }
    }

    /// Returns the junctor whose members are just these two types.
    fn junctor_of_types(&self, wanted: [&str; 2]) -> Option<&'static str> {
        ["oneOf", "anyOf"].into_iter().find(|key| {
            let members = items(self.get(key));
            let has = |ty: &&str| members.iter().any(|it| it.text("type") == *ty && entries(Some(it)).count() == 1);
            members.len() == 2 && wanted.iter().all(has)
        })
    }
}

fn is_zero(default: &Value) -> bool {
    [json!(""), json!(0), json!(false), json!({})].contains(default)
}

/// Adds what a CRD's schema must say outright: that a value has two types, or holds more than is listed.
pub fn make_structural(keywords: &mut Keywords, dialect: Dialect) {
    let int_or_string = Keyword::IntOrString.name();
    let quantity = keywords.junctor_of_types(["string", "number"]).filter(|_| dialect == Dialect::Go);
    let junctor = quantity.or(keywords.junctor_of_types(["string", "integer"]));
    if !is_true(keywords.get(int_or_string)) && (junctor.is_some() || keywords.text("format") == "int-or-string") {
        for key in junctor.into_iter().chain(["type", "format"]) {
            keywords.remove(key);
        }
        keywords.set(int_or_string, &json!(true));
        if quantity.is_some() {
            keywords.set("pattern", &json!(QUANTITY_PATTERN));
        }
    }
    if is_true(keywords.get(int_or_string)) {
        return;
    }
    if keywords.get("type").is_none() && keywords.get("properties").is_some() {
        keywords.set("type", &json!("object"));
    }
    let keeps_unknown_fields = match keywords.text("type") {
        "" => true,
        "object" => is_object_open(keywords, dialect),
        "array" if keywords.get("items").is_none() => return keywords.set("items", &json!({PRESERVE: true})),
        _ => false,
    };
    if keywords.get("additionalProperties").is_some_and(|node| matches!(node.data, Data::Bool(_))) {
        keywords.remove("additionalProperties");
    }
    if keeps_unknown_fields {
        keywords.set(PRESERVE, &json!(true));
    }
}

fn is_object_open(keywords: &Keywords, dialect: Dialect) -> bool {
    let (properties, additional) = (keywords.get("properties"), keywords.get("additionalProperties"));
    let members = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| items(keywords.get(key)));
    let mut in_junctors = members.flat_map(|member| entries(member.get("properties")));
    is_true(additional)
        || (additional.is_none() && entries(properties).next().is_none() && dialect != Dialect::Structural)
        || in_junctors.any(|(name, _)| properties.is_none_or(|listed| listed.get(name).is_none()))
}
