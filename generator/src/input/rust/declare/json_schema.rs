//! Hand-written schemas: from the JSON Schema that schemars speaks to the OpenAPI of a CRD.

use crdsmith_schemas::{AdditionalProperties, Origin, Schema};
use json_patch::jsonptr::Token;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::Declarer;
use super::keywords::whole_numbers;
use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::{Evaluation, OPEN_KEY, SPLICE_KEY, Value};
use crate::input::rust::types::Ty;
use crate::model::declared::Description;

const KEYWORDS: &str = "title description type format nullable default enum example externalDocs minimum exclusiveMinimum \
    maximum exclusiveMaximum multipleOf minLength maxLength pattern minItems maxItems minProperties maxProperties required \
    properties additionalProperties items allOf anyOf oneOf not x-kubernetes-int-or-string \
    x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource x-kubernetes-list-type x-kubernetes-list-map-keys \
    x-kubernetes-map-type x-kubernetes-validations";

/// They say nothing to the server, so leaving them out loses nothing.
const ANNOTATIONS: [&str; 9] =
    ["$schema", "$id", "$comment", "id", "deprecated", "readOnly", "writeOnly", "contentEncoding", OPEN_KEY];

/// What was found in a schema on the way through it.
#[derive(Default)]
struct Walk {
    splices: Vec<(String, usize)>,
    unknown: Vec<String>,
}

impl Declarer<'_> {
    /// The schema that a function returns. `call` is given the arguments.
    pub(super) fn schema_function(
        &mut self,
        origin: Origin,
        call: impl FnOnce(&mut Evaluation<'_>, Vec<Value>) -> Result<Value, Diagnostic>,
    ) -> Result<Description, Diagnostic> {
        let mut evaluation = Evaluation::new(self.types);
        let json =
            call(&mut evaluation, vec![Value::Handle]).and_then(|schema| evaluation.serialize(schema, &Ty::Unknown));
        let mut json = json.map_err(|error| {
            let help = "write the schema beside it: `#[crd(schema = ..)]`, or `#[crd(schemaless)]`";
            error.needed_at(origin, "it is needed for this schema").help(help)
        })?;
        super::structural::rewrite(&mut json);
        self.description(json, &evaluation.splices, origin)
    }

    /// `spliced` holds the types whose schemas `json` refers to.
    pub(super) fn description(
        &mut self,
        json: Json,
        spliced: &[Ty],
        origin: Origin,
    ) -> Result<Description, Diagnostic> {
        let (schema, splices) = self.decode(json, origin)?;
        let splices =
            splices.into_iter().filter_map(|(pointer, index)| Some((pointer, self.ty(spliced.get(index)?, origin))));
        Ok(Description::Schema { schema: Box::new(schema), splices: splices.collect() })
    }

    pub(super) fn decode_schema(&self, json: Json, origin: Origin) -> Result<Schema, Diagnostic> {
        match self.decode(json, origin)? {
            (schema, splices) if splices.is_empty() => Ok(schema),
            _ => Err(Diagnostic::error("cannot-evaluate", "cannot evaluate the schema of a type inside a `transform`")
                .at(origin)
                .help("use `schema_with`, or `#[crd(schema = ..)]`")),
        }
    }

    fn decode(&self, mut json: Json, origin: Origin) -> Result<(Schema, Vec<(String, usize)>), Diagnostic> {
        let mut walk = Walk::default();
        walk.node(&mut json, "");
        for keyword in walk.unknown {
            let warning =
                Diagnostic::warning("unknown-keyword", format!("a CRD has no keyword `{keyword}`, so it is left out"));
            let warning =
                if keyword == "uniqueItems" { warning.help("use `#[crd(list_type = \"set\")]`") } else { warning };
            self.report(warning.at(origin).suggest(&keyword, KEYWORDS.split_whitespace()));
        }
        let invalid = |error| Diagnostic::error("invalid-schema", format!("this is not a schema: {error}")).at(origin);
        let mut schema = Schema::deserialize(json).map_err(invalid)?;
        place(&mut schema, origin);
        Ok((schema, walk.splices))
    }
}

impl Walk {
    fn node(&mut self, json: &mut Json, pointer: &str) {
        if *json == json!(true) {
            *json = json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true});
        }
        let Json::Object(node) = json else { return };
        to_open_api(node);
        if let Some(index) = node.shift_remove(SPLICE_KEY).and_then(|index| index.as_u64()) {
            self.splices.push((pointer.to_owned(), index as usize));
        }
        node.retain(|keyword, _| {
            let is_known = KEYWORDS.split_whitespace().any(|known| known == keyword);
            self.unknown.extend((!is_known && !ANNOTATIONS.contains(&keyword.as_str())).then(|| keyword.clone()));
            is_known
        });
        for (keyword, value) in node {
            match (keyword.as_str(), value) {
                ("properties", Json::Object(properties)) => {
                    properties.shift_remove(OPEN_KEY);
                    for (name, property) in properties {
                        self.node(property, &format!("{pointer}/properties/{}", Token::new(name).encoded()));
                    }
                }
                ("allOf" | "anyOf" | "oneOf", Json::Array(members)) => {
                    for (index, member) in members.iter_mut().enumerate() {
                        self.node(member, &format!("{pointer}/{keyword}/{index}"));
                    }
                }
                ("items" | "not", child) | ("additionalProperties", child @ Json::Object(_)) => {
                    self.node(child, &format!("{pointer}/{keyword}"));
                }
                _ => {}
            }
        }
    }
}

/// Rewrites the keywords of one node that OpenAPI spells otherwise.
pub(super) fn to_open_api(node: &mut Map<String, Json>) {
    node.retain(|keyword, value| !value.is_null() && (keyword != "uniqueItems" || *value == true));
    take_null_alternative(node);
    if let Some(Json::Array(types)) = node.get("type").cloned() {
        let (nulls, mut types): (Vec<_>, Vec<_>) = types.into_iter().partition(|ty| ty == "null");
        types.sort_by_key(Json::to_string);
        node.shift_remove("type");
        node.extend((!nulls.is_empty()).then(|| ("nullable".into(), true.into())));
        node.extend([match types.as_slice() {
            [only] => ("type".into(), only.clone()),
            [first, second] if first == "integer" && second == "string" => {
                ("x-kubernetes-int-or-string".into(), true.into())
            }
            _ => ("x-kubernetes-preserve-unknown-fields".into(), true.into()),
        }]);
    }
    if let Some(constant) = node.shift_remove("const") {
        node.insert("enum".into(), json!([constant]));
    }
    if let Some(example) = node.shift_remove("examples").and_then(|examples| examples.get(0).cloned()) {
        node.entry("example").or_insert(example);
    }
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(value) = node.get_mut(exclusive).filter(|value| value.is_number()) {
            let value = std::mem::replace(value, true.into());
            node.insert(bound.into(), value);
        }
    }
    for (_, bound) in node.iter_mut().filter(|(keyword, _)| keyword.starts_with('m')) {
        *bound = whole_numbers(bound.take());
    }
}

/// `anyOf: [X, {type: null}]` is how JSON Schema says that X is nullable.
fn take_null_alternative(node: &mut Map<String, Json>) {
    for junctor in ["anyOf", "oneOf"] {
        let Some(Json::Array(members)) = node.get_mut(junctor) else { continue };
        if members.extract_if(.., |member| member.get("type").is_some_and(|ty| ty == "null")).count() == 0 {
            continue;
        }
        if let [Json::Object(only)] = members.as_slice() {
            let only = only.clone();
            node.shift_remove(junctor);
            for (keyword, value) in only {
                node.entry(keyword).or_insert(value);
            }
        }
        node.insert("nullable".into(), true.into());
    }
}

fn place(schema: &mut Schema, origin: Origin) {
    schema.origin = origin;
    schema.rules.iter_mut().for_each(|rule| rule.origin = origin);
    let values = match &mut schema.additional_properties {
        Some(AdditionalProperties::Schema(values)) => Some(values),
        _ => None,
    };
    let boxed = [schema.items.as_mut(), schema.not.as_mut(), values].into_iter().flatten().map(Box::as_mut);
    let listed = [&mut schema.all_of, &mut schema.any_of, &mut schema.one_of].into_iter().flatten();
    schema.properties.values_mut().chain(boxed).chain(listed).for_each(|child| place(child, origin));
}
