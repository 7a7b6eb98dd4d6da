//! What a schema says that no object's fate shows: descriptions, order, formats and topology.

use crdsmith_tests::Server;
use serde_json::{Value, json};

use super::{FIXTURE, Installed, Snippets};

fn root(crd: &Value) -> &Value {
    &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
}

/// The node at a dotted path below `spec`.
fn node<'a>(crd: &'a Value, path: &str) -> &'a Value {
    let step = |node: &'a Value, step| if step == "*" { &node["items"] } else { &node["properties"][step] };
    path.split('.').fold(&root(crd)["properties"]["spec"], step)
}

fn keys(node: &Value) -> Vec<&str> {
    node["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_description_has_the_fields_docs_and_then_those_of_its_own_values() {
    let all = "The color of the walls.\n\n- `red`: Like a tomato.\n- `green`: Like grass.\n- `blue`";
    assert_eq!(node(&FIXTURE["Variant"], "color")["description"], all);
    assert_eq!(node(&FIXTURE["Choice"], "only")["description"], "A color.\n\n- `red`: Like a tomato.\n- `blue`");
    assert_eq!(node(&FIXTURE["Variant"], "external.git")["description"], "A repository.");
    assert_eq!(
        node(&FIXTURE["Variant"], "untagged.name")["description"],
        "The name over there.\n\nThe name over here."
    );
    assert_eq!(node(&FIXTURE["Scalar"], "newtype")["description"], "A share of a hundred.");
}

#[test]
fn descriptions_can_be_left_out_of_one_use() {
    assert_eq!(node(&FIXTURE["Bound"], "keyed.*.portName")["description"], "What the port is called.");
    assert_eq!(*node(&FIXTURE["Bound"], "quiet.portName"), json!({"type": "string"}));
}

#[test]
fn properties_follow_the_envelope_in_declared_order() {
    assert_eq!(keys(root(&FIXTURE["Relic"])), ["apiVersion", "kind", "metadata", "spec", "status"]);
    assert_eq!(keys(node(&FIXTURE["Merger"], "structs")), ["name", "from", "to", "user", "password"]);
    assert_eq!(keys(node(&FIXTURE["Choice"], "store")), ["type", "path", "sync"]);
    assert_eq!(root(&FIXTURE["Relic"])["required"], json!(["spec"]));
    assert_eq!(root(&FIXTURE["Escape"])["required"], Value::Null);
}

#[test]
fn integers_have_only_formats_that_every_server_knows() {
    let keywords =
        |field| ["format", "minimum", "maximum"].map(|keyword| node(&FIXTURE["Scalar"], field)[keyword].clone());
    assert_eq!(json!(keywords("port")), json!(["int32", 0, 65535]));
    assert_eq!(json!(keywords("unsigned")), json!(["int64", 0, 4_294_967_295_u32]));
    assert_eq!(json!(keywords("long")), json!(["int64", null, null]));
    assert_eq!(json!(keywords("unsignedLong")), json!(["int64", 0, null]));
}

#[test]
fn markers_that_only_describe_reach_the_schema() {
    let host = node(&FIXTURE["Bound"], "host");
    let described = json!([host["title"], host["example"], host["externalDocs"]]);
    assert_eq!(described, json!(["Host", "example.com", {"url": "https://example.com/hosts"}]));
    assert_eq!(node(&FIXTURE["Bound"], "atomic")["x-kubernetes-map-type"], "atomic");
    assert_eq!(node(&FIXTURE["Bound"], "keyed")["x-kubernetes-list-map-keys"], json!(["portName", "color"]));
}

#[test]
fn a_union_is_a_rule_where_that_fits_and_a_junctor_where_not() {
    let (near, deep) =
        (node(&FIXTURE["Choice"], "exactly"), &node(&FIXTURE["Choice"], "deep.*")["additionalProperties"]["items"]);
    let rule = "(has(self.secret__dash__name) ? 1 : 0) + (has(self.__in__) ? 1 : 0) == 1";
    assert_eq!((&near["x-kubernetes-validations"][0]["rule"], &near["oneOf"]), (&json!(rule), &Value::Null));
    assert_eq!(deep["oneOf"][0], json!({"not": {"properties": {"a": {"not": {}}}}}));
}

#[test]
fn unions_that_fit_one_by_one_give_way_when_their_sum_does_not() {
    let fields: String = (0..40).map(|index| format!("list{index}: Vec<Pair>, ")).collect();
    let pair = "@type #[crd(exactly_one_of(a, b))] struct Pair { a: Option<u8>, b: Option<u8> }";
    let crd = Snippets::new().crd(&Snippets::kind(
        &format!("{fields} single: Option<Pair>").replace("Vec<Pair>", "Option<Vec<Pair>>"),
        pair,
    ));
    let api = Installed::new(&crd, "sum");
    api.try_create(&json!({"single": {}})).refused("exactly one of a, b must be set");
    for index in 0..40 {
        api.try_create(&json!({format!("list{index}"): [{}]})).refused(&format!("spec.list{index}[0]"));
    }
}

#[test]
fn a_kind_inside_another_keeps_its_envelope() {
    let inner = r#"@type #[derive(CustomResource)] #[kube(group = "example.com", version = "v1", kind = "Part")] struct PartSpec { size: u8 }"#;
    let api = Installed::new(&Snippets::new().crd(&Snippets::kind("part: Part", inner)), "embedded");
    let mut part =
        json!({"apiVersion": "example.com/v1", "kind": "Part", "metadata": {"name": "a"}, "spec": {"size": 1}});
    assert_eq!(api.try_create(&json!({"part": part})).accepted()["spec"]["part"], part);
    part.as_object_mut().unwrap().remove("metadata");
    api.try_create(&json!({"part": part})).refused("spec.part.metadata: Required value");
}

#[test]
fn names_and_values_stay_text_in_rules() {
    let odd = r#"@type #[serde(tag = "a-b")] enum E { #[serde(rename = "it's \\ \"x\"\n")] A { namespace: u8 }, B }"#;
    let api = Installed::new(&Snippets::new().crd(&Snippets::kind("e: E", odd)), "quoted");
    api.try_create(&json!({"e": {"a-b": "it's \\ \"x\"\n", "namespace": 1}})).accepted();
    api.try_create(&json!({"e": {"a-b": "it's \\ \"x\"\n"}})).refused("namespace must be set");
}

#[test]
fn an_enum_that_is_said_to_be_nullable_takes_null() {
    let fields = r#"#[crd(nullable = true)] marked: Option<E>,
        #[crd(schema = {"type": "string", "nullable": true, "enum": ["A", null]})] written: Option<E>"#;
    let api = Installed::new(&Snippets::new().crd(&Snippets::kind(fields, "@type enum E { A }")), "nullable");
    for spec in [json!({"marked": null, "written": null}), json!({"marked": "A", "written": "A"})] {
        assert_eq!(api.try_create(&spec).accepted()["spec"], spec);
    }
    api.try_create(&json!({"marked": "B"})).refused("Unsupported value");
    api.try_create(&json!({"written": "B"})).refused("Unsupported value");
}

#[test]
fn a_union_at_the_root_of_a_kind_with_a_status_is_a_rule() {
    let source = r#"@kind(version = "v1", no_spec, status = "Status") struct Spec { #[serde(flatten)] e: E }
        @type enum E { A(u8), B(u8) } @type struct Status {}"#;
    let api = Installed::new(&Snippets::new().crd(source), "root");
    let mut object = api.object(&Value::Null);
    object.as_object_mut().unwrap().remove("spec");
    Server::shared().post(&api.path, &object).refused("exactly one of A, B must be set");
    object["A"] = 1.into();
    Server::shared().post(&api.path, &object).accepted();
}

#[test]
fn markers_take_rust_names_from_their_own_type_and_not_from_another_of_its_name() {
    let module = |name: &str, [a, b]: [&str; 2]| {
        format!(
            r#"pub mod {name} {{ use super::*;
            @type pub enum Mode {{ #[serde(rename = "{a}")] A, #[serde(rename = "{b}")] B }}
            @type pub struct Port {{ #[serde(rename = "{a}")] a: u8, #[serde(rename = "{b}")] b: u8 }} }}"#
        )
    };
    let fields = "mode: one::Mode, port: one::Port, #[crd(only(A))] only: other::Mode, #[crd(list_keys(a))] keyed: Vec<other::Port>";
    let crd = Snippets::new().crd(&Snippets::kind(fields, &(module("one", ["x", "y"]) + &module("other", ["y", "x"]))));
    assert_eq!(node(&crd, "only")["enum"], json!(["y"]));
    assert_eq!(node(&crd, "keyed")["x-kubernetes-list-map-keys"], json!(["y"]));
}

#[test]
fn a_variants_rule_runs_on_creation_though_its_text_has_the_word_old_self() {
    let items = r#"@type #[serde(tag = "type")] enum Link { Moved(Moved) }
        @type #[crd(rule("self.oldSelfLink != ''"))] struct Moved { #[serde(rename = "oldSelfLink")] old: String }"#;
    let installed = Installed::new(&Snippets::new().crd(&Snippets::kind("link: Link", items)), "guarded");
    let is_taken =
        |old: &str| installed.try_create(&json!({"link": {"type": "Moved", "oldSelfLink": old}})).is_success();
    assert_eq!((is_taken("/a"), is_taken("")), (true, false));
}
