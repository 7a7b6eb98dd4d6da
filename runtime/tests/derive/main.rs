//! What each marker puts into a type's schema. The end-to-end tests install such schemas on a real server.
#![cfg(feature = "derive")]

mod misfits;
mod reach;

use std::collections::{BTreeMap, BTreeSet};

use crdsmith::Api;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

fn schema<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Returns every `enum` value at or below a node, sorted.
fn words(node: &Value) -> Vec<String> {
    let mut found: Vec<String> = match node {
        Value::Object(keywords) => keywords.values().flat_map(words).collect(),
        Value::Array(branches) => branches.iter().flat_map(words).collect(),
        _ => return Vec::new(),
    };
    found.extend(node["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from));
    found.sort();
    found
}

#[derive(Api, Clone, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    /// Documented.
    #[default]
    HighlyAvailable,
    Single,
    #[serde(rename = "elsewhere")]
    External,
}

/// An enum that does not derive `Api`.
#[derive(Deserialize, JsonSchema, Serialize)]
enum Medium {
    #[serde(rename = "")]
    Disk,
    Memory,
}

type Modes = BTreeMap<String, Vec<Box<Mode>>>;

#[test]
fn each_field_allows_its_own_variants() {
    #[derive(Api, Deserialize, Serialize)]
    struct Wrapped(Vec<Mode>);

    #[derive(Api, Deserialize, Serialize)]
    struct Fields<T> {
        any: Mode,
        #[crd(except(External))]
        plain: Mode,
        #[crd(only(Single, External))]
        optional: Option<Mode>,
        #[crd(only(HighlyAvailable))]
        aliased: Option<Modes>,
        #[crd(each(except(Single)))]
        set: BTreeSet<Mode>,
        #[crd(except(Disk))]
        foreign: Option<Medium>,
        #[crd(only(Single))]
        generic: Vec<T>,
        #[crd(only("Single"))]
        wrapped: Wrapped,
    }

    let fields = &schema::<Fields<Mode>>()["properties"];
    assert_eq!(words(&fields["any"]), ["elsewhere", "highly-available", "single"]);
    assert_eq!(words(&fields["plain"]), ["highly-available", "single"]);
    assert_eq!(words(&fields["optional"]), ["elsewhere", "single"]);
    assert_eq!(words(&fields["aliased"]), ["highly-available"]);
    assert_eq!(words(&fields["set"]), ["elsewhere", "highly-available"]);
    assert_eq!(words(&fields["foreign"]), ["Memory"]);
    assert_eq!(words(&fields["generic"]), ["single"]);
    assert_eq!(words(&fields["wrapped"]), ["single"]);
}

#[test]
fn variants_with_data_are_narrowed_whatever_their_enum_derives() {
    macro_rules! properties_left {
        ($derive:ident) => {{
            #[derive($derive, Deserialize, Serialize)]
            #[serde(rename_all = "camelCase")]
            enum Source {
                GitRepository { url: String },
                Inline(String),
                Volume(String),
            }

            #[derive(Api, Deserialize, Serialize)]
            struct Fields {
                #[crd(except(GitRepository, Inline))]
                source: Source,
            }
            schema::<Fields>()["properties"]["source"]["oneOf"].take()
        }};
    }
    for branches in [properties_left!(Api), properties_left!(JsonSchema)] {
        assert_eq!((branches.as_array().unwrap().len(), &branches[0]["required"]), (1, &json!(["volume"])));
    }
}

#[test]
fn the_tighter_bound_wins_and_both_patterns_hold() {
    const LONGEST: usize = 63;

    #[derive(Api, Deserialize, Serialize)]
    #[crd(pattern = "^[a-z]+$", min_length = 2, max_length = LONGEST)]
    struct Label(String);

    #[derive(Api, Deserialize, Serialize)]
    struct Fields {
        #[crd(pattern = "^a", min_length = 1, max_length = 10)]
        label: Label,
        #[crd(minimum = -5, exclusive_maximum = 8 * 1024 * 1024 * 1024, format = "")]
        bytes: u64,
    }

    let fields = &schema::<Fields>()["properties"];
    assert_eq!(
        fields["label"],
        json!({"type": "string", "pattern": "^[a-z]+$", "allOf": [{"pattern": "^a"}], "minLength": 2, "maxLength": 10})
    );
    assert_eq!(
        fields["bytes"],
        json!({"type": "integer", "minimum": 0, "maximum": 8_u64 << 30, "exclusiveMaximum": true})
    );
}

#[test]
fn keys_and_required_fields_get_their_wire_names() {
    #[derive(Api, Deserialize, Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Port {
        host_name: String,
        #[serde(rename = "type")]
        kind: String,
        #[crd(required, nullable = false)]
        port_number: Option<u16>,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Fields {
        #[crd(list_keys(host_name, kind, "portNumber"))]
        ports: Option<Vec<Port>>,
    }

    let ports = &schema::<Fields>()["properties"]["ports"];
    assert_eq!(ports["x-kubernetes-list-map-keys"], json!(["hostName", "type", "portNumber"]));
    assert_eq!(ports["items"]["required"], json!(["hostName", "type", "portNumber"]));
    assert_eq!(ports["items"]["properties"]["portNumber"]["nullable"], false);
}

#[test]
fn a_given_schema_needs_nothing_of_the_rust_type() {
    #[derive(Deserialize, Serialize)]
    struct NoSchema;

    #[derive(Api, Deserialize, Serialize)]
    struct Tree {
        #[crd(max_length = 3, schema = {"type": "string"}, default = "a")]
        given: NoSchema,
        #[crd(schemaless)]
        child: Option<Box<Tree>>,
    }

    let tree = schema::<Tree>();
    assert_eq!(tree["required"], json!(["given"]));
    assert_eq!(tree["properties"]["given"], json!({"type": "string", "maxLength": 3, "default": "a"}));
    assert_eq!(tree["properties"]["child"], json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true}));
}

#[test]
fn markers_reach_into_other_types_and_leave_their_other_uses_alone() {
    #[derive(Deserialize, JsonSchema, Serialize)]
    struct Pod {
        /// Described.
        names: Vec<String>,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Fields {
        /// Kept.
        #[crd(descriptions = false, at("names", max_items = 2), at("names[*]", values("a", "b")))]
        narrowed: Vec<Pod>,
        whole: Pod,
    }

    let fields = &schema::<Fields>()["properties"];
    let names = json!({"type": "array", "maxItems": 2, "items": {"type": "string", "enum": ["a", "b"]}});
    assert_eq!(fields["narrowed"]["items"]["properties"]["names"], names);
    assert_eq!(fields["narrowed"]["description"], "Kept.");
    assert_eq!(
        fields["whole"],
        json!({"type": "object", "required": ["names"], "properties": schema::<Pod>()["properties"]})
    );
}

#[test]
fn a_type_without_markers_has_the_schema_that_schemars_gives_it() {
    #[derive(Deserialize, JsonSchema, Serialize)]
    enum Source {
        Nowhere,
        Git(String),
    }

    /// Also documented.
    #[derive(Deserialize, JsonSchema, Serialize)]
    #[serde(deny_unknown_fields)]
    struct Window {
        start: u8,
    }

    macro_rules! declare {
        ($derive:ident) => {{
            /// Docs.
            #[derive($derive, Default, Deserialize, Serialize)]
            #[serde(default, rename_all = "camelCase")]
            struct Same<T: Default> {
                #[validate(length(min = 1))]
                first_name: String,
                #[schemars(range(max = 9), extend("x-mine" = true))]
                count: u8,
                generic: T,
                #[serde(flatten)]
                source: Option<Source>,
                #[serde(flatten)]
                #[schemars(required)]
                window: Option<Window>,
                #[serde(flatten)]
                rest: Value,
            }
            schema::<Same<Mode>>()
        }};
    }
    assert_eq!(declare!(Api), declare!(JsonSchema));
}

#[test]
fn a_tag_with_a_dot_is_narrowed() {
    #[derive(Api, Deserialize, Serialize)]
    #[serde(tag = "example.com/type")]
    enum Storage {
        Disk { size: i32 },
        Tape { size: i32 },
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Fields {
        #[crd(except(Tape))]
        storage: Storage,
    }

    assert_eq!(words(&schema::<Fields>()["properties"]["storage"]["properties"]), ["Disk"]);
}

#[test]
fn an_option_from_a_macro_argument_is_optional() {
    macro_rules! required_with {
        ($ty:ty) => {{
            #[derive(Api, Deserialize, Serialize)]
            struct Fields {
                #[crd(schemaless)]
                value: $ty,
            }
            schema::<Fields>()["required"].take()
        }};
    }
    assert_eq!(required_with!(std::option::Option<u8>), Value::Null);
    assert_eq!(required_with!(Vec<Option<u8>>), json!(["value"]));
}
