//! Gives Rust code objects that lack fields.
//!
//! Server-side apply takes a manager's fields out of an object and has the rest converted, to learn what is left. A
//! Rust type cannot hold that rest. So it is converted twice, with different placeholders for what is missing, and
//! whatever differs between the two results came from a placeholder and is removed.

use serde_json::{Value, json};

#[derive(Clone, Copy)]
struct Placeholders {
    /// Which of the two conversions this is: 1 or 2.
    round: u8,
    /// Also fill fields with defaults, which serde would make look as if they had been set.
    defaults: bool,
}

pub fn convert(
    convert: impl Fn(&Value) -> serde_json::Result<Value>,
    schema: &Value,
    object: &Value,
) -> serde_json::Result<Value> {
    let attempt = |defaults| {
        let [first, second] = [1, 2].map(|round| Placeholders { round, defaults }.filled(schema, object));
        let mut converted = convert(&first)?;
        if first != second {
            keep_shared(&mut converted, &convert(&second)?);
            if converted.is_null() && object.is_object() {
                converted = json!({});
            }
        }
        Ok(converted)
    };
    // The type may refuse a placeholder where it would take its own default.
    attempt(true).or_else(|_: serde_json::Error| attempt(false))
}

/// Returns `object` with a placeholder for each required field that it lacks.
pub fn with_required_fields(schema: &Value, object: &Value) -> Value {
    Placeholders { round: 1, defaults: false }.filled(schema, object)
}

/// Lists each member of a union that holds several cases, as an object of its own.
pub fn single_cases(union: &Value) -> impl Iterator<Item = Value> {
    let cases = union.as_object().filter(|cases| cases.len() > 1).into_iter().flatten();
    cases.map(|(name, content)| json!({name: content}))
}

/// Returns whether the server has taken all members out of an object.
pub fn is_emptied(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|members| members.values().all(is_emptied))
}

impl Placeholders {
    fn filled(self, schema: &Value, object: &Value) -> Value {
        let mut filled = object.clone();
        self.fill(schema, &mut filled);
        filled
    }

    fn fill(self, schema: &Value, value: &mut Value) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.fill(&schema["items"], item);
                }
            }
            Value::Object(members) => {
                let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
                for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                    if required.iter().any(|required| required == name)
                        || (self.defaults && !property["default"].is_null())
                    {
                        let member = members.entry(name).or_insert_with(|| self.placeholder(property));
                        // The server leaves null where it has taken all the members out of an object or a list.
                        if member.is_null() && property["nullable"] != true {
                            *member = self.placeholder(property);
                        }
                    }
                }
                for (name, member) in members {
                    self.fill(schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]), member);
                }
            }
            _ => {}
        }
    }

    fn placeholder(self, schema: &Value) -> Value {
        let round = self.round;
        if let Some([first, .., last] | [first @ last]) = schema["enum"].as_array().map(Vec::as_slice) {
            return if round == 1 { first } else { last }.clone();
        }
        match (schema["type"].as_str().unwrap_or_default(), schema["format"].as_str().unwrap_or_default()) {
            ("object", _) => json!({}),
            ("array", _) => {
                (0..schema["minItems"].as_u64().unwrap_or(0)).map(|_| self.placeholder(&schema["items"])).collect()
            }
            ("boolean", _) => json!(round == 1),
            ("integer" | "number", _) => json!(round),
            (_, "date-time") => json!(format!("200{round}-01-01T00:00:00Z")),
            (_, "date") => json!(format!("200{round}-01-01")),
            (_, "uuid") => json!(format!("00000000-0000-4000-8000-00000000000{round}")),
            (_, "uri") => json!(format!("https://example.com/{round}")),
            (_, "ipv4") => json!(format!("192.0.2.{round}")),
            (_, "ipv6") => json!(format!("2001:db8::{round}")),
            // This string also decodes as a quantity, and as Base64.
            _ => json!(format!("100{round}")),
        }
    }
}

fn keep_shared(one: &mut Value, other: &Value) {
    match (&mut *one, other) {
        (one, other) if one == other => {}
        (Value::Object(members), _) => {
            members.retain(|name, member| {
                let was_null = member.is_null();
                keep_shared(member, &other[name]);
                was_null || !member.is_null()
            });
            if members.is_empty() {
                *one = Value::Null;
            }
        }
        (Value::Array(items), Value::Array(others)) => {
            for (item, other) in items.iter_mut().zip(others) {
                keep_shared(item, other);
            }
            items.retain(|item| !item.is_null());
        }
        _ => *one = Value::Null,
    }
}
