//! The schemas of schemars and the rules of kube. Each is a map of JSON keywords, also where the library has a struct.
//!
//! The schema of a type is not built here. It is a map that names the type and is *open*: it has keywords that cannot
//! be seen, so more can be added, but none can be read.

use std::rc::Rc;

use heck::ToLowerCamelCase;
use json_patch::jsonptr::Pointer;
use serde_json::Value as Json;
use syn::Expr;

use super::value::{Entries, Pending};
use super::{Evaluation, Frame, Outcome, Value, cannot, returned};
use crate::input::rust::types::{Scope, Ty};

/// Holds an index into [`Evaluation::splices`].
pub const SPLICE_KEY: &str = "$crdsmith:type";
/// Marks a part of a type's schema: `true` for a schema, `false` for its `properties`.
pub const OPEN_KEY: &str = "$crdsmith:open";

/// The fields of schemars 0.8's `SchemaObject` whose contents stand in the schema itself, and kube's `Rule::message`.
const GROUPS: [&str; 9] =
    ["schema", "metadata", "subschemas", "number", "string", "array", "object", "extensions", "message"];

pub(super) fn constant(owner: (&str, &str), name: &str) -> Option<Value> {
    let word = Value::text(name.to_lowercase());
    Some(match (owner, name) {
        (("schemars", "InstanceType"), _) => word,
        (("kube", "Reason"), _) if name.starts_with("FieldValue") => Value::text(name),
        (("kube", "ListMerge"), "Atomic" | "Set") => Value::object([("x-kubernetes-list-type", word)]),
        (("kube", "MapMerge" | "StructMerge"), "Atomic" | "Granular") => {
            Value::object([("x-kubernetes-map-type", word)])
        }
        _ => return None,
    })
}

fn keyword(field: &str) -> Value {
    Value::text(match field {
        "instance_type" => "type".to_owned(),
        "enum_values" => "enum".to_owned(),
        "const_value" => "const".to_owned(),
        "reference" => "$ref".to_owned(),
        other => other.trim_end_matches("_schema").to_lower_camel_case(),
    })
}

/// Whether an open map is a schema, or else the properties of one. `None` if the map is not open.
fn openness(entries: &Entries) -> Option<bool> {
    entries.borrow().iter().find_map(|(key, value)| match key.as_string()?.as_str() {
        SPLICE_KEY => Some(true),
        OPEN_KEY => value.boolean().ok(),
        _ => None,
    })
}

impl Evaluation<'_> {
    pub fn splice(&mut self, ty: &Ty) -> Value {
        self.splices.push(ty.clone());
        Value::object([(SPLICE_KEY, Value::Int(self.splices.len() as i128 - 1))])
    }

    /// A stand-in for the schema that a `transform` is given.
    pub fn open_schema() -> Value {
        Value::object([(OPEN_KEY, Value::Bool(true))])
    }

    /// Applies a function, or a value with an `impl Transform`, to a schema.
    pub fn transform(&mut self, transform: &Expr, schema: &Value, scope: &Scope) -> Outcome<()> {
        let applied = self.value(transform, scope).and_then(|value| match value {
            Value::Function(_) => self.call(&value, vec![schema.clone()]),
            _ => self.method(value, "transform", &[], vec![schema.clone()]),
        });
        applied.map(drop).map_err(|error| self.placed(error, transform))
    }

    /// An expression of `#[x_kube]` or `#[kube(validation)]`: a rule, or the keywords of a merge strategy.
    pub fn kube_keywords(&mut self, expr: &Expr, scope: &Scope) -> Outcome<Json> {
        let value = returned(self.expr(expr, &mut Frame { sees_kube: true, ..Frame::new(scope) }));
        let json = value.and_then(|value| self.rule(&value)).and_then(|rule| self.serialize(rule, &Ty::Unknown));
        json.map_err(|error| self.placed(error, expr))
    }

    fn rule(&mut self, source: &Value) -> Outcome {
        match source.plain() {
            Value::Map(_) => Ok(source.plain().clone()),
            Value::Text(_) => Ok(Value::object([("rule", source.clone())])),
            Value::List(pair) if let [rule, message] = pair.borrow().as_slice() => {
                Ok(Value::object([("rule", rule.clone()), ("message", message.clone())]))
            }
            other => Err(cannot(format_args!("{} as a rule", other.noun()))),
        }
    }

    pub(super) fn add_rule(&mut self, schema: &Entries, rule: &Value) -> Outcome {
        let key = Value::text("x-kubernetes-validations");
        let mut rules = self.get(schema, &key)?.map_or(Ok(Vec::new()), |rules| self.items(&rules))?;
        rules.push(self.rule(rule)?);
        self.insert(schema, key, Value::list(rules))?;
        Ok(Value::ok(Value::Null))
    }

    pub(super) fn call_schema_function(
        &mut self,
        owner: &Ty,
        name: &str,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        Ok(Some(match (owner.library_name(), name, arguments) {
            (_, "json_schema", [_]) => self.splice(owner),
            (Some(("schemars", "Schema" | "SingleOrVec")), "Object" | "Bool" | "Single" | "Vec", [value]) => {
                self.settle(value.clone(), owner)?
            }
            (Some(("kube", "Rule")), "new" | "from", [rule]) => self.rule(rule)?,
            (Some(("kube", "Message")), "Message", [text]) => Value::object([("message", text.clone())]),
            (Some(("kube", "Message")), "Expression", [text]) => Value::object([("messageExpression", text.clone())]),
            (Some(("kube", "MergeStrategy")), _, [strategy]) => strategy.clone(),
            (Some(("kube", "ListMerge")), "Map", [keys]) => Value::object([
                ("x-kubernetes-list-type", Value::text("map")),
                ("x-kubernetes-list-map-keys", keys.clone()),
            ]),
            _ => return Ok(None),
        }))
    }

    pub(super) fn schema_method(
        &mut self,
        entries: &Entries,
        name: &str,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        let schema = Value::Map(Rc::clone(entries));
        Ok(Some(match (name, arguments) {
            ("as_object" | "as_object_mut", []) => Value::Some(schema.into()),
            ("ensure_object" | "into_object" | "to_value" | "as_value", []) => schema,
            (_, []) if GROUPS.contains(&name) => schema,
            ("message" | "reason" | "field_path" | "optional_old_self", [value]) => {
                self.set_schema_field(entries, name, value.clone())?;
                schema
            }
            ("pointer" | "pointer_mut", [pointer]) if let Some(pointer) = pointer.as_string() => {
                let Ok(pointer) = Pointer::parse(&pointer) else { return Ok(Some(Value::Null)) };
                let mut keys = pointer.tokens().map(|key| Value::text(key.decoded()));
                Value::option(keys.try_fold(Some(schema), |node, key| match node {
                    Some(Value::Map(entries)) => self.get_visible(&entries, &key),
                    _ => Ok(None),
                })?)
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn schema_field(&mut self, entries: &Entries, field: &str) -> Outcome {
        let schema = Value::Map(Rc::clone(entries));
        let empty = match field {
            "schema" | "extensions" => return Ok(schema),
            _ if GROUPS.contains(&field) => return Ok(Value::Some(schema.into())),
            "properties" => Value::map(Vec::new()),
            "required" | "examples" => Value::list(Vec::new()),
            _ => return Ok(Value::option(self.get_visible(entries, &keyword(field))?)),
        };
        let present = if field == "properties" {
            self.get_visible(entries, &keyword(field))?
        } else {
            self.get(entries, &keyword(field))?
        };
        let value = present.unwrap_or(empty);
        self.insert(entries, keyword(field), value.clone())?;
        Ok(value)
    }

    pub(super) fn set_schema_field(&mut self, entries: &Entries, field: &str, value: Value) -> Outcome<()> {
        let value = match value.plain() {
            Value::Some(inner) => inner.plain().clone(),
            other => other.clone(),
        };
        match &value {
            Value::Pending(pending) if matches!(**pending, Pending::Default) => Ok(()),
            Value::Null if GROUPS.contains(&field) => Ok(()),
            Value::Null => self.remove_visible(entries, &keyword(field)).map(drop),
            Value::Map(_) | Value::List(_) if GROUPS.contains(&field) => self.extend(entries, &value),
            _ => {
                let value = if field.ends_with("properties") { self.convert(value, &Ty::AnyObject)? } else { value };
                self.insert(entries, keyword(field), value).map(drop)
            }
        }
    }

    /// Looks a key up. In an open schema, the way down to a part leads to an open part.
    pub(super) fn get_visible(&mut self, entries: &Entries, key: &Value) -> Outcome<Option<Value>> {
        let (None, Some(is_schema)) = (self.get(entries, key)?, openness(entries)) else {
            return self.get(entries, key);
        };
        let part_is_schema = match key.as_string().unwrap_or_default().as_str() {
            _ if !is_schema => true,
            "items" | "additionalProperties" => true,
            "properties" => false,
            extension if extension.starts_with("x-") => return Ok(None),
            hidden => return Err(cannot(format_args!("the `{hidden}` of a derived schema"))),
        };
        let part = Value::object([(OPEN_KEY, Value::Bool(part_is_schema))]);
        self.insert(entries, key.clone(), part.clone())?;
        Ok(Some(part))
    }

    pub(super) fn remove_visible(&mut self, entries: &Entries, key: &Value) -> Outcome<Option<Value>> {
        match (openness(entries), key.as_string().unwrap_or_default().as_str()) {
            (None, _) | (Some(true), "$schema" | "$defs" | "uniqueItems" | "title") => self.remove(entries, key),
            (Some(true), "format" | "description") => self.insert(entries, key.clone(), Value::text("")),
            (Some(true), "nullable") => self.insert(entries, key.clone(), Value::Bool(false)),
            (_, hidden) => Err(cannot(format_args!("the removal of `{hidden}` from a derived schema"))),
        }
    }

    pub(super) fn require_closed(&self, entries: &Entries) -> Outcome<()> {
        openness(entries).map_or(Ok(()), |_| Err(cannot("a walk over a derived schema")))
    }
}
