//! Converts objects that lack fields.
//!
//! Server-side apply takes a manager's fields out of an object and has the rest converted, to learn what is left. A
//! Rust type cannot hold that rest. So it is converted twice, with different placeholders for what is missing, and
//! whatever differs between the two results came from a placeholder and is removed.

use serde_json::{Value, json};

use super::step::{Convert, RoundTrip};

#[derive(Clone, Copy)]
struct Placeholders {
    /// Which of the two conversions this is: 1 or 2.
    round: u8,
    /// Also fill fields with defaults, which serde would make look as if they had been set.
    defaults: bool,
}

pub fn convert(convert: Convert, schema: &Value, object: &Value) -> serde_json::Result<RoundTrip> {
    let attempt = |defaults| {
        let [first, second] = [1, 2].map(|round| {
            let mut filled = object.clone();
            Placeholders { round, defaults }.fill(schema, &mut filled);
            filled
        });
        let mut trip = convert(&first)?;
        if first != second {
            let other = convert(&second)?;
            keep_shared(&mut trip.original, &other.original);
            keep_shared(&mut trip.converted, &other.converted);
            keep_shared(&mut trip.returned, &other.returned);
        }
        Ok(trip)
    };
    // The type may refuse a placeholder where it would take its own default.
    attempt(true).or_else(|_: serde_json::Error| attempt(false))
}

impl Placeholders {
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
                        members.entry(name).or_insert_with(|| self.placeholder(property));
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
