//! Plausible scalars that satisfy a field's bounds and patterns, the most natural first.

use std::cell::RefCell;
use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use crdsmith_schemas::go_regex::GoRegex;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{hints, numbers, pattern};
use crate::model::{Constraints, FieldPath, Scalar};

/// The longest string that is made to meet a `minLength`.
const MAX_LENGTH: u64 = 4096;

const URL: &str = "https://example.com";
const HOST: &str = "example.com";
const IPV4: &str = "192.0.2.1";
const IPV6: &str = "2001:db8::1";
const CIDR: &str = "192.0.2.0/24";
const TIMESTAMP: &str = "2025-01-01T00:00:00Z";
const UUID: &str = "3f2c8a1e-7b4d-4e6f-9a0b-1c2d3e4f5a6b";
const BASE64: &str = "ZXhhbXBsZQ==";

const GENERIC: [&str; 10] = ["example", "1.2.3", HOST, URL, IPV4, CIDR, "1h", "1Gi", "/example", "Example"];

/// Sample strings by the suffix of a field's name, in lower case.
const BY_NAME: [(&str, &str); 12] = [
    ("version", "1.2.3"),
    ("url", URL),
    ("uri", URL),
    ("host", HOST),
    ("hostname", HOST),
    ("domain", HOST),
    ("cidr", CIDR),
    ("image", "registry.example.com/app:1.2.3"),
    ("path", "/example"),
    ("schedule", "0 3 * * *"),
    ("timeout", "30s"),
    ("topologykey", "topology.kubernetes.io/zone"),
];

/// Generates sample scalars, and caches the compiled patterns.
#[derive(Default)]
pub struct Samples {
    patterns: RefCell<HashMap<String, Option<GoRegex>>>,
}

impl Samples {
    /// Returns the samples for the scalar at `path`. `hints` come from the rules that apply to it.
    pub fn of(&self, scalar: Scalar, constraints: &Constraints, path: &FieldPath, hints: &[String]) -> Vec<Value> {
        let typical: &[&str] = match scalar {
            Scalar::Boolean => return vec![json!(true), json!(false)],
            Scalar::Integer(_) | Scalar::Number(_) => {
                let is_integer = matches!(scalar, Scalar::Integer(_));
                return numbers::samples(&scalar.implied().merged(constraints), is_integer, path);
            }
            Scalar::IntOrString | Scalar::AnyIntOrString => {
                let mut samples = numbers::samples(constraints, true, path);
                samples.extend(self.strings(["50%", "example"].map(String::from).into(), constraints));
                return samples;
            }
            Scalar::String => return self.strings(texts(constraints, path, hints), constraints),
            Scalar::Bytes => {
                // Rules see the decoded bytes.
                let hinted = hints::texts(hints).map(|text| BASE64_STANDARD.encode(text));
                return self.strings([BASE64.to_owned()].into_iter().chain(hinted).collect(), constraints);
            }
            Scalar::Quantity | Scalar::StringQuantity if path.as_str().ends_with("cpu") => &["500m", "1", "2"],
            Scalar::Quantity | Scalar::StringQuantity => &["1Gi", "10Gi", "1", "500m"],
            Scalar::Char => &["a", "b", "c"],
            Scalar::Timestamp => &[TIMESTAMP, "2026-01-01T00:00:00Z"],
            Scalar::Date => &["2025-01-01", "2026-01-01"],
            Scalar::LocalDateTime => &["2025-01-01T00:00:00", "2026-01-01T00:00:00"],
            Scalar::TimeOfDay => &["03:00:00", "15:00:00"],
            Scalar::Duration => &["30s", "5m", "1h"],
            Scalar::Uuid => &[UUID],
            Scalar::Url => &[URL],
            Scalar::Ip | Scalar::Ipv4 => &[IPV4, "192.0.2.2"],
            Scalar::Ipv6 => &[IPV6, "2001:db8::2"],
            Scalar::SocketAddress => &["192.0.2.1:8080"],
        };
        self.strings(typical.iter().map(|&text| text.into()).collect(), constraints)
    }

    /// Returns the `texts` that satisfy `constraints`, followed by generated strings that do.
    fn strings(&self, texts: Vec<String>, constraints: &Constraints) -> Vec<Value> {
        let (min, max) = (constraints.min_length.unwrap_or(0), constraints.max_length.unwrap_or(u64::MAX));
        let min_length = min.min(MAX_LENGTH) as usize;
        let from_patterns = constraints.patterns.iter().flat_map(|pattern| pattern::samples(pattern, min_length));
        let padded = "example".chars().cycle().take(min_length.max(max.min(7) as usize)).collect();
        let is_free_form = constraints.format.is_none() && constraints.patterns.is_empty();
        let numbered = (2..5).map(|number| format!("example-{number}")).filter(|_| is_free_form);
        let all: IndexSet<String> = texts.into_iter().chain(from_patterns).chain([padded]).chain(numbered).collect();
        let fits = |text: &String| {
            (min..=max).contains(&(text.chars().count() as u64))
                && constraints.patterns.iter().all(|pattern| self.matches(pattern, text))
        };
        all.into_iter().filter(fits).map(Value::from).collect()
    }

    fn matches(&self, pattern: &str, text: &str) -> bool {
        let mut patterns = self.patterns.borrow_mut();
        let regex = patterns.entry(pattern.to_owned()).or_insert_with(|| GoRegex::new(pattern).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

/// Returns whether a value is worth showing in an example: it is neither null nor empty.
pub fn is_informative(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        Value::Bool(_) | Value::Number(_) => true,
    }
}

fn texts(constraints: &Constraints, path: &FieldPath, hints: &[String]) -> Vec<String> {
    let name = path.as_str().to_lowercase();
    let by_name = BY_NAME.iter().filter(|(end, _)| name.ends_with(end)).map(|(_, text)| *text);
    let by_format = constraints.format.as_deref().and_then(of_format);
    by_format.into_iter().chain(by_name).chain(GENERIC).map(String::from).chain(hints::texts(hints)).collect()
}

fn of_format(format: &str) -> Option<&'static str> {
    Some(match format.replace('-', "").as_str() {
        "uri" => URL,
        "hostname" => HOST,
        "email" => "admin@example.com",
        "ipv4" => IPV4,
        "ipv6" => IPV6,
        "cidr" => CIDR,
        "mac" => "00:00:5e:00:53:01",
        "uuid" | "uuid4" => UUID,
        "uuid3" => "3f2c8a1e-7b4d-3e6f-9a0b-1c2d3e4f5a6b",
        "uuid5" => "3f2c8a1e-7b4d-5e6f-9a0b-1c2d3e4f5a6b",
        "byte" => BASE64,
        "date" => "2025-01-01",
        "datetime" => TIMESTAMP,
        "duration" => "30s",
        "hexcolor" => "#336699",
        "rgbcolor" => "rgb(51,102,153)",
        "bsonobjectid" => "0123456789abcdef01234567",
        "isbn" | "isbn10" => "0000000000",
        "isbn13" => "9780000000002",
        "creditcard" => "4111111111111111",
        "ssn" => "000-00-0000",
        _ => return None,
    })
}
