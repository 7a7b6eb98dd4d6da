//! Seeded CRDs that the server accepts, from all that the schema language allows, each with an object.

use crdsmith_generator::model::QUANTITY_PATTERN;
use fastrand::Rng;
use serde_json::{Map, Value, json};

const NAMES: &[&str] = &[
    "name",
    "type",
    "self",
    "podIPs",
    "HTTPProxy",
    "snake_case",
    "x-dashed",
    "a.b",
    "3d",
    "$ref",
    "größe",
    "Type",
    "other",
    "items",
    "policies",
    "string",
    "option",
    "status",
    "value",
    "default",
    "time",
    "with space",
    "quo\"te",
];

const DESCRIPTIONS: &[&str] = &[
    "Plain text.",
    "# A heading\nand text.",
    "Entry describes an entry.\nIt has two lines.",
    "One of:\n- a, which\ngoes on\n  * b\n\n\tindented code\n> quoted\nlazily",
    "Matches [a-z], see [Widget], [`Widget`] and [the manual](https://example.com).\n\n[Widget]: https://example.com",
    "```\n# a comment\nkey: value\n```",
    "Quotes \" and \\ and */ and ${x} and <tags> and \\[escapes\\].",
    "/ starts with a slash,\r\nhas a zero\u{200b}width space",
    "Matches *.a.io or b-*.c.io in __host__.\n---\n- <name>, or\n`*`",
];

const WORDS: &[&str] = &["On", "off", "OFF", "", "1.2", "Self", "a-b", "a_b", "*", "!=", "TLSv1", "None", "é"];

/// A schema, and a value that fits it.
#[derive(Clone)]
struct Node {
    schema: Value,
    value: Value,
}

/// `count` CRDs, and an object for each.
pub fn crds(seed: u64, count: usize) -> (Vec<Value>, Vec<Value>) {
    let mut maker = Maker { random: Rng::with_seed(seed), earlier: Vec::new() };
    (0..count).map(|number| maker.crd(&format!("Random{number}"))).unzip()
}

struct Maker {
    random: Rng,
    /// Objects to use again.
    earlier: Vec<Node>,
}

impl Maker {
    fn crd(&mut self, kind: &str) -> (Value, Value) {
        let names: &[&str] =
            self.pick(&[&["spec", "status"][..], &["spec", "status"], &["spec"], &["data", "status"], &[]]);
        let parts =
            names.iter().map(|name| (*name, if self.one_in(6) { self.node(2) } else { self.object(3) })).collect();
        let Node { schema: mut root, value: mut object } = self.holding(parts);
        self.sometimes(&mut root, "x-kubernetes-preserve-unknown-fields", json!(true));
        if root.get("x-kubernetes-preserve-unknown-fields").is_some() {
            object["unnamed"] = json!({"kept": [1]});
        }
        self.annotate(&mut root);
        let mut version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
        if !root["required"].as_array().unwrap().contains(&json!("status")) && self.random.bool() {
            version["subresources"] = json!({"status": {}});
        }
        let (group, plural) = ("random.lift.example.com", kind.to_lowercase() + "s");
        let envelope = json!({"apiVersion": format!("{group}/v1"), "kind": kind, "metadata": {"name": "sample"}});
        object.as_object_mut().unwrap().extend(envelope.as_object().unwrap().clone());
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {"group": group, "names": {"kind": kind, "plural": plural}, "scope": "Cluster", "versions": [version]},
        });
        (crd, object)
    }

    fn node(&mut self, depth: usize) -> Node {
        let mut node = match self.random.usize(..if depth == 0 { 7 } else { 13 }) {
            0 | 1 => self.string(),
            2 => self.choice(),
            3 | 4 => self.number(),
            5 => self.int_or_string(),
            6 => self.free_form(),
            7 | 8 => self.list(depth - 1),
            9 => self.map(depth - 1),
            10 if !self.earlier.is_empty() => self.earlier[self.random.usize(..self.earlier.len())].clone(),
            _ => self.object(depth - 1),
        };
        self.annotate(&mut node.schema);
        self.sometimes(&mut node.schema, "nullable", json!(true));
        self.sometimes(&mut node.schema, "example", node.value.clone());
        if !node.schema.to_string().contains("embedded-resource") {
            self.sometimes(&mut node.schema, "default", node.value.clone());
        }
        node
    }

    fn annotate(&mut self, schema: &mut Value) {
        if self.random.bool() {
            schema["description"] = self.pick(DESCRIPTIONS).into();
        }
        self.sometimes(schema, "title", json!("A \"title\""));
        self.sometimes(schema, "externalDocs", json!({"url": "https://example.com"}));
    }

    fn string(&mut self) -> Node {
        self.any_of(json!([
            [{"type": "string"}, "text"],
            [{"type": "string", "minLength": 1, "maxLength": 9, "pattern": "^\\w+\"?#?$"}, "word"],
            [{"type": "string", "format": "date-time"}, "2024-01-15T14:30:00Z"],
            [{"type": "string", "format": "datetime", "maxLength": 40}, "2024-01-15T14:30:00Z"],
            [{"type": "string", "format": "byte"}, "AAEC"],
            [{"type": "string", "format": "duration"}, "1h"],
            [{"type": "string", "anyOf": [{"format": "ipv4"}, {"format": "ipv6"}], "not": {"enum": ["::"]}}, "10.0.0.1"],
            [{"type": "string", "enum": ["twice", "twice"]}, "twice"],
            [{"type": "string", "minimum": 1, "maxItems": 2, "minProperties": 1}, "misfits"],
            [{"type": "boolean"}, false],
            [{"type": "boolean", "enum": [true]}, true],
        ]))
    }

    fn choice(&mut self) -> Node {
        let count = self.random.usize(1..5);
        let values = self.random.choose_multiple(WORDS, count);
        Node { value: json!(values[0]), schema: json!({"type": "string", "enum": values}) }
    }

    fn number(&mut self) -> Node {
        self.any_of(json!([
            [{"type": "integer"}, 0],
            [{"type": "integer", "format": "int32", "minimum": -5, "maximum": 10, "exclusiveMaximum": true}, -5],
            [{"type": "integer", "format": "int32", "maximum": 4_294_967_295_u32}, 4_000_000_000_u32],
            [{"type": "integer", "format": "int64", "multipleOf": 2}, 5_000_000_000_u64],
            [{"type": "integer", "format": "uint8", "enum": [1, 2]}, 2],
            [{"type": "number", "minimum": 0.5, "exclusiveMinimum": true}, 1.5],
            [{"type": "number", "format": "double", "maximum": 1e15}, 2],
            [{"type": "number", "format": "float", "enum": [0.5, 1]}, 0.5],
        ]))
    }

    fn int_or_string(&mut self) -> Node {
        let either = json!([{"type": "integer"}, {"type": "string"}]);
        let mut node = self.any_of(json!([
            [{}, 1],
            [{"anyOf": either}, "50%"],
            [{"anyOf": either, "minimum": 0, "pattern": "^(100|[1-9]?[0-9])%$"}, 0],
            [{"allOf": [{"anyOf": either}, {"not": {"enum": [0]}}]}, "http"],
            [{"anyOf": either, "pattern": QUANTITY_PATTERN}, "1Gi"],
            [{"pattern": QUANTITY_PATTERN}, 2],
        ]));
        node.schema["x-kubernetes-int-or-string"] = true.into();
        node
    }

    fn free_form(&mut self) -> Node {
        let keeps = "x-kubernetes-preserve-unknown-fields";
        self.any_of(json!([
            [{keeps: true}, [1, {"a": "b"}]],
            [{keeps: true, "properties": {"a": {"type": "string"}}, "required": ["a"]}, {"a": "b", "c": 1}],
            [{keeps: true, "type": "object"}, {"a": {"b": 1}}],
            [{keeps: true, "type": "object", "x-kubernetes-embedded-resource": true}, {"apiVersion": "v1", "kind": "Pod"}],
            [{"type": "object", "additionalProperties": true}, {"a": 1}],
            [{"type": "object"}, {}],
        ]))
    }

    fn list(&mut self, depth: usize) -> Node {
        let is_keyed = self.one_in(4);
        let item = if is_keyed { self.keyed(depth) } else { self.node(depth) };
        let mut schema = json!({"type": "array", "items": item.schema, "maxItems": 4});
        self.sometimes(&mut schema, "format", json!("ip"));
        if is_keyed {
            schema["x-kubernetes-list-type"] = "map".into();
            schema["x-kubernetes-list-map-keys"] = item.schema["required"].clone();
        } else {
            let can_be_set = item.schema["type"] == "string" && item.schema.get("nullable").is_none();
            self.sometimes(&mut schema, "x-kubernetes-list-type", json!(if can_be_set { "set" } else { "atomic" }));
        }
        Node { schema, value: json!([item.value]) }
    }

    fn keyed(&mut self, depth: usize) -> Node {
        let (key, Node { schema, value }) = (self.pick(NAMES), self.node(depth));
        let properties = json!({key: {"type": "string"}, "payload": schema});
        Node {
            schema: json!({"type": "object", "required": [key], "properties": properties}),
            value: json!({key: "k", "payload": value}),
        }
    }

    fn map(&mut self, depth: usize) -> Node {
        let Node { schema, value } = self.node(depth);
        let mut schema = json!({"type": "object", "additionalProperties": schema, "maxProperties": 4});
        self.sometimes(&mut schema, "x-kubernetes-map-type", json!("atomic"));
        self.sometimes(&mut schema, "required", json!(["key"]));
        Node { schema, value: json!({"key": value}) }
    }

    fn object(&mut self, depth: usize) -> Node {
        let count = self.random.usize(1..5);
        let names = self.random.choose_multiple(NAMES.iter().copied(), count);
        let parts = names.iter().map(|name| (*name, self.node(depth))).collect();
        let mut node = self.holding(parts);
        let rule = json!({"rule": "1 < 2 &&\n\"a\" != 'b'", "message": "no", "messageExpression": "'no'", "reason": "FieldValueForbidden"});
        let (keywords, members) = self.pick(&[
            (json!({}), json!({})),
            (json!({"x-kubernetes-map-type": "granular", "minProperties": 0}), json!({})),
            (json!({"x-kubernetes-validations": [rule, {"rule": "true"}]}), json!({})),
            (json!({"x-kubernetes-preserve-unknown-fields": true}), json!({"unnamed": {"a": 1}})),
            (json!({"additionalProperties": true}), json!({"unnamed": 1})),
            (
                json!({"x-kubernetes-embedded-resource": true}),
                json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}),
            ),
            (json!({"anyOf": [{"required": [names[0]]}, {"not": {"required": [names[0]]}}]}), json!({})),
        ]);
        node.schema.as_object_mut().unwrap().extend(keywords.as_object().unwrap().clone());
        node.value.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        if depth == 0 {
            self.earlier.push(node.clone());
        }
        node
    }

    /// As in a stored object, the value has every property with a default.
    fn holding(&mut self, parts: Vec<(&str, Node)>) -> Node {
        let (mut properties, mut required, mut members) = (Map::new(), Vec::new(), Map::new());
        for (name, Node { schema, value }) in parts {
            let is_required = self.one_in(3);
            if is_required || schema.get("default").is_some() || !self.one_in(4) {
                members.insert(name.into(), value);
            }
            required.extend(is_required.then_some(name));
            properties.insert(name.into(), schema);
        }
        Node {
            schema: json!({"type": "object", "required": required, "properties": properties}),
            value: members.into(),
        }
    }

    /// One of the pairs of a schema and a value.
    fn any_of(&mut self, pairs: Value) -> Node {
        let pair = self.pick(pairs.as_array().unwrap());
        Node { schema: pair[0].clone(), value: pair[1].clone() }
    }

    fn sometimes(&mut self, schema: &mut Value, keyword: &str, value: Value) {
        if self.one_in(6) {
            schema[keyword] = value;
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.random.usize(..times) == 0
    }
}
