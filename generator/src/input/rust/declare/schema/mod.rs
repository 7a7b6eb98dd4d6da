//! Decodes hand-written schemas: from the JSON Schema of schemars to the OpenAPI schema of a CRD.

mod openapi;
mod structural;

use crdsmith_schemas::{Keyword, Origin, Schema};
use json_patch::jsonptr::Token;
pub use openapi::{EXCLUSIVE_BOUNDS, to_openapi};
use serde::Deserialize;
use serde_json::{Value as Json, json};
pub use structural::make_structural;

use super::reporter::Reporter;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::eval::{OPEN_KEY, SPLICE_KEY, WITHOUT_KEY};

/// The annotations of JSON Schema that have no effect on the server. They are dropped without a warning.
const ANNOTATIONS: [&str; 9] =
    ["$schema", "$id", "$comment", "id", "deprecated", "readOnly", "writeOnly", "contentEncoding", OPEN_KEY];

/// The JSON pointer of a node that refers to a type's schema, and the index of that type. The pointer of a keyword
/// that is taken out of such a schema has no index.
pub type Splice = (String, Option<usize>);

/// Decodes a schema that may not refer to the schema of a type.
pub fn decode(json: Json, origin: Origin, reporter: &Reporter<'_>) -> Result<Schema, Diagnostic> {
    match decode_with_splices(json, origin, reporter)? {
        (schema, splices) if splices.is_empty() => Ok(schema),
        _ => Err(Diagnostic::of(Code::CannotEvaluate, "cannot evaluate the schema of a type inside a `transform`")
            .at(origin)
            .help("use `schema_with`, or `#[crd(schema = ..)]`")),
    }
}

pub fn decode_with_splices(
    mut json: Json,
    origin: Origin,
    reporter: &Reporter<'_>,
) -> Result<(Schema, Vec<Splice>), Diagnostic> {
    let mut removed = RemovedKeys::default();
    removed.normalize(&mut json, "");
    for keyword in removed.unknown {
        let mut warning =
            Diagnostic::of(Code::UnknownKeyword, format!("a CRD has no keyword `{keyword}`, so it is left out"));
        if keyword == "uniqueItems" {
            warning = warning.help("use `#[crd(list_type = \"set\")]`");
        }
        reporter.report(warning.at(origin).suggest(&keyword, Keyword::ALL.map(Keyword::name)));
    }
    let invalid = |error| {
        Diagnostic::of(Code::InvalidSchema, format!("this is not a valid schema: {error}"))
            .at(origin)
            .help("correct the keyword that has this value, as in the `openAPIV3Schema` of a CRD")
    };
    let mut schema = Schema::deserialize(json).map_err(invalid)?;
    set_origins(&mut schema, origin);
    Ok((schema, removed.splices))
}

/// The keys that were taken out of a schema because they are not keywords of a CRD.
#[derive(Default)]
struct RemovedKeys {
    splices: Vec<Splice>,
    unknown: Vec<String>,
}

impl RemovedKeys {
    /// Converts the schema at `pointer` to OpenAPI, and removes all other keys from it.
    fn normalize(&mut self, json: &mut Json, pointer: &str) {
        if *json == json!(true) {
            *json = json!({Keyword::PreserveUnknownFields.name(): true, Keyword::Nullable.name(): true});
        }
        let Json::Object(node) = json else { return };
        to_openapi(node);
        if let Some(index) = node.shift_remove(SPLICE_KEY).and_then(|index| index.as_u64()) {
            self.splices.push((pointer.to_owned(), Some(index as usize)));
        }
        if let Some(Json::Array(keywords)) = node.shift_remove(WITHOUT_KEY) {
            let keywords = keywords.iter().filter_map(Json::as_str);
            self.splices.extend(keywords.map(|keyword| (format!("{pointer}/{keyword}"), None)));
        }
        node.retain(|key, _| {
            let is_keyword = Keyword::named(key).is_some();
            if !is_keyword && !ANNOTATIONS.contains(&key.as_str()) {
                self.unknown.push(key.clone());
            }
            is_keyword
        });
        for (key, value) in node {
            match (Keyword::named(key), value) {
                (Some(Keyword::Properties), Json::Object(properties)) => {
                    properties.shift_remove(OPEN_KEY);
                    for (name, property) in properties {
                        self.normalize(property, &format!("{pointer}/{key}/{}", Token::new(name).encoded()));
                    }
                }
                (Some(Keyword::AllOf | Keyword::AnyOf | Keyword::OneOf), Json::Array(members)) => {
                    for (index, member) in members.iter_mut().enumerate() {
                        self.normalize(member, &format!("{pointer}/{key}/{index}"));
                    }
                }
                (Some(Keyword::Items | Keyword::Not), child)
                | (Some(Keyword::AdditionalProperties), child @ Json::Object(_)) => {
                    self.normalize(child, &format!("{pointer}/{key}"));
                }
                _ => {}
            }
        }
    }
}

fn set_origins(schema: &mut Schema, origin: Origin) {
    schema.origin = origin;
    for rule in &mut schema.rules {
        rule.origin = origin;
    }
    for (_, child) in schema.children_mut() {
        set_origins(child, origin);
    }
    for alternative in schema.alternatives_mut() {
        set_origins(alternative, origin);
    }
}
