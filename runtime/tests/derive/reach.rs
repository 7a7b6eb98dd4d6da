//! Valid markers that have to reach through references, flattened fields and enums.

use std::collections::{BTreeMap, HashMap};

use crdsmith::Api;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Mode, schema, words};

#[derive(Api, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Member {
    host_name: String,
    #[serde(rename = "role")]
    mode: Mode,
}

#[derive(Api, Deserialize, Serialize)]
struct Cluster {
    members: Option<Vec<Member>>,
}

#[test]
fn every_spelling_of_a_path_names_the_same_field() {
    macro_rules! with_path {
        ($path:literal) => {{
            #[derive(Api, Deserialize, Serialize)]
            struct Spec {
                #[crd(at($path, max_length = 9))]
                cluster: Option<Box<Cluster>>,
            }
            schema::<Spec>()["properties"]["cluster"]["properties"]["members"]["items"]["properties"]["hostName"].take()
        }};
    }
    let marked = [
        with_path!("members.hostName"),
        with_path!("members[].hostName"),
        with_path!("members[*].hostName"),
        with_path!(".members.hostName"),
    ];
    assert_eq!(marked, [(); 4].map(|()| json!({"type": "string", "maxLength": 9})));
}

#[test]
fn a_wire_name_can_hold_a_dot() {
    #[derive(Api, Deserialize, Serialize)]
    struct Tls {
        ca: String,
        #[serde(rename = "ca.names")]
        names: Vec<String>,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        #[crd(at("ca.names", max_items = 2), at("ca.names[]", min_length = 3), at("ca", min_length = 4))]
        tls: Tls,
    }

    let names = json!({"type": "array", "maxItems": 2, "items": {"type": "string", "minLength": 3}});
    let ca = json!({"type": "string", "minLength": 4});
    assert_eq!(schema::<Spec>()["properties"]["tls"]["properties"], json!({"ca": ca, "ca.names": names}));
}

#[test]
fn a_path_leads_through_references_and_leaves_the_definition_alone() {
    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        /// Kept.
        #[crd(at("members.hostName", max_length = 9))]
        narrowed: Option<Cluster>,
        #[crd(list_keys(host_name))]
        keyed: Vec<Member>,
    }

    let root = schemars::schema_for!(Spec).to_value();
    let narrowed = &root["properties"]["narrowed"];
    assert_eq!(narrowed["properties"]["members"]["items"]["properties"]["hostName"]["maxLength"], 9);
    assert_eq!((&narrowed["description"], &narrowed["type"]), (&json!("Kept."), &json!(["object", "null"])));
    assert_eq!(root["properties"]["keyed"]["x-kubernetes-list-map-keys"], json!(["hostName"]));
    assert_eq!(root["$defs"]["Member"]["properties"]["hostName"], json!({"type": "string"}));
}

#[test]
fn a_recursive_type_takes_markers_that_stop_short_of_the_recursion() {
    #[derive(Api, Deserialize, Serialize)]
    struct Tree {
        name: String,
        #[crd(max_items = 2, list_keys(name))]
        children: Vec<Tree>,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        #[crd(at("name", min_length = 1))]
        tree: Tree,
    }

    let tree = &schema::<Spec>()["properties"]["tree"]["properties"];
    assert_eq!((&tree["name"]["minLength"], &tree["children"]["maxItems"]), (&json!(1), &json!(2)));
}

#[test]
fn rust_names_inside_at_find_renamed_fields_and_variants() {
    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        #[crd(at("members", list_keys(mode)), at("members.role", except(External)))]
        cluster: Cluster,
    }

    let members = &schema::<Spec>()["properties"]["cluster"]["properties"]["members"];
    assert_eq!(members["x-kubernetes-list-map-keys"], json!(["role"]));
    assert_eq!(words(members), ["highly-available", "single"]);
}

#[test]
fn each_reaches_the_values_of_every_kind_of_map() {
    #[derive(Deserialize, Eq, JsonSchema, Ord, PartialEq, PartialOrd, Serialize)]
    enum Zone {
        East,
        West,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        #[crd(each(max_length = 1))]
        by_zone: BTreeMap<Zone, String>,
        #[crd(each(max_length = 2))]
        by_port: HashMap<u16, String>,
        #[crd(each(max_length = 3))]
        free: Map<String, Value>,
        #[serde(flatten)]
        #[crd(each(max_length = 4))]
        zones: BTreeMap<Zone, String>,
    }

    let fields = &schema::<Spec>()["properties"];
    let marked = [
        &fields["by_zone"]["properties"]["West"],
        &fields["by_port"]["patternProperties"][r"^\d+$"],
        &fields["free"]["additionalProperties"],
        &fields["East"],
    ];
    assert_eq!(marked.map(|value| value["maxLength"].as_u64()), [1, 2, 3, 4].map(Some));
}

#[test]
fn a_path_leads_to_the_fields_of_flattened_structs_and_of_variants() {
    #[derive(Api, Deserialize, Serialize)]
    enum External {
        Git { url: String },
    }

    #[derive(Api, Deserialize, Serialize)]
    #[serde(tag = "type", content = "with")]
    enum Adjacent {
        Disk { size: u8 },
        Tape { label: String },
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Outer<T> {
        #[serde(flatten)]
        #[crd(at("hostName", min_length = 1))]
        inner: T,
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Spec {
        #[crd(at("hostName", max_length = 2))]
        flattened: Outer<Member>,
        #[crd(at("Git.url", max_length = 3))]
        external: External,
        #[crd(at("with.label", max_length = 4))]
        adjacent: Option<Adjacent>,
    }

    let fields = &schema::<Spec>()["properties"];
    assert_eq!(
        fields["flattened"]["properties"]["hostName"],
        json!({"type": "string", "minLength": 1, "maxLength": 2})
    );
    assert_eq!(fields["external"]["oneOf"][0]["properties"]["Git"]["properties"]["url"]["maxLength"], 3);
    assert_eq!(fields["adjacent"]["anyOf"][0]["properties"]["with"]["properties"]["label"]["maxLength"], 4);
}

#[test]
fn a_flattened_type_gives_its_parent_its_rules_and_not_its_default() {
    #[derive(Api, Deserialize, Serialize)]
    #[crd(default = {"attempts": 3}, immutable, rule("self.attempts < 9"))]
    struct Retry {
        attempts: i64,
    }

    #[derive(Api, Deserialize, Serialize)]
    #[crd(rule("self.__in__ != ''"))]
    struct Window {
        r#in: String,
    }

    fn written(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "properties": {"note": {"type": "string"}}})
    }

    #[derive(Api, Deserialize, Serialize)]
    struct Backup {
        #[serde(flatten)]
        retry: Retry,
        #[serde(flatten)]
        window: Option<Window>,
        #[serde(flatten)]
        #[schemars(schema_with = "written")]
        #[crd(at("note", max_length = 1))]
        rest: Value,
    }

    let immutable = json!([{"rule": "[self] == [oldSelf]", "message": "is immutable"}]);
    let expected = json!({
        "type": "object",
        "required": ["attempts"],
        "properties": {
            "attempts": {"type": "integer", "format": "int64", "x-kubernetes-validations": immutable},
            "in": {"type": "string"},
            "note": {"type": "string", "maxLength": 1},
        },
        "x-kubernetes-validations": [{"rule": "self.attempts < 9"}, {"rule": "!(has(self.__in__)) || (self.__in__ != '')"}],
    });
    assert_eq!(Backup::json_schema(&mut schemars::SchemaGenerator::default()).to_value(), expected);
}

#[test]
fn a_field_of_a_variant_can_be_required() {
    #[derive(Api, Deserialize, Serialize)]
    #[serde(rename_all_fields = "camelCase")]
    enum Source {
        Git {
            #[crd(required)]
            branch_name: Option<String>,
        },
    }

    let git = json!({
        "type": "object",
        "required": ["branchName"],
        "properties": {"branchName": {"type": "string", "nullable": true}},
    });
    assert_eq!(schema::<Source>()["oneOf"][0]["properties"]["Git"], git);
}

#[test]
fn untagged_variants_are_narrowed_whatever_their_enum_derives() {
    macro_rules! narrowed {
        ($derive:ident) => {{
            #[derive($derive, Deserialize, Serialize)]
            #[serde(untagged)]
            enum Target {
                Name(String),
                Port(bool),
                Many(Vec<String>),
            }

            #[derive(Api, Deserialize, Serialize)]
            struct Spec {
                #[crd(except(Port, Many))]
                target: Target,
            }
            schema::<Spec>()["properties"]["target"].take()
        }};
    }
    assert_eq!([narrowed!(Api), narrowed!(JsonSchema)], [(); 2].map(|()| json!({"anyOf": [{"type": "string"}]})));
}

#[test]
fn a_tagged_enum_keeps_unknown_fields_if_one_of_its_variants_does() {
    #[derive(Api, Deserialize, Serialize)]
    #[serde(tag = "type")]
    enum Plugin {
        Off,
        Custom(#[crd(preserve_unknown_fields)] Member),
    }

    assert_eq!(schema::<Plugin>()["x-kubernetes-preserve-unknown-fields"], true);
}

#[test]
fn a_flattened_type_can_come_from_a_macro() {
    macro_rules! declare {
        () => {
            #[derive(Api, Deserialize, Serialize)]
            struct Spec {
                #[serde(flatten)]
                member: $crate::reach::Member,
            }
        };
    }
    declare!();

    assert_eq!(schema::<Spec>()["required"], json!(["hostName", "role"]));
}
