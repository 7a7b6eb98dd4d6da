//! Plans as the generator writes them, applied to the objects that only server-side apply or an old client sends.

use serde_json::{Value, json};

use super::{Converter, KindConversion};

/// In v2, `size` is `capacity`, and ports and `tls` have more fields. `limit` is new.
fn converter() -> Converter {
    let nested = |name: &str, via: Value| json!({"from": [name], "to": [name], "via": via});
    let direction = |from: &str, to: &str, fills: Value| {
        let spec = json!({
            "copies": ["cpu"],
            "moves": [
                {"from": [from], "to": [to]},
                nested("ports", json!({"items": {"mapping": 2}})),
                nested("hosts", json!({"items": {"mapping": 2}})),
                nested("tls", json!({"mapping": 2})),
            ],
            "fills": fills,
        });
        json!([
            {"struct": {"moves": [nested("spec", json!({"mapping": 1}))]}},
            {"struct": spec},
            {"struct": {"copies": ["name", "number"]}},
        ])
    };
    let plan = json!({
        "upgrade": direction("size", "capacity", json!([{"at": ["limit"], "value": 7}])),
        "downgrade": direction("capacity", "size", json!([])),
    });
    let spec = json!({"properties": {"limit": {"default": 7}, "ports": {"x-kubernetes-list-map-keys": ["name"]}}});
    let versions = json!([{"name": "v2", "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}}]);
    Converter::default()
        .with(KindConversion::new("Store", "a.io/v1", "a.io/v2", serde_json::from_value(plan).unwrap()))
        .described_by_manifest(json!({"spec": {"group": "a.io", "names": {"kind": "Store"}, "versions": versions}}))
}

fn store(version: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("a.io/{version}"), "kind": "Store", "metadata": {"name": "a", "uid": "1"}, "spec": spec})
}

fn convert(object: &Value, version: &str) -> Value {
    let request = json!({"request": {"desiredAPIVersion": format!("a.io/{version}"), "objects": [object]}});
    converter().review(&request)["response"]["convertedObjects"][0].take()
}

/// Returns the v2 spec after a v1 client has edited it.
fn edited_in_v1(spec: Value, edit: impl FnOnce(&mut Value)) -> Value {
    let mut seen = convert(&store("v2", spec), "v1");
    edit(&mut seen["spec"]);
    convert(&seen, "v2")["spec"].take()
}

#[test]
fn copied_and_moved_values_are_not_decoded() {
    let converted = convert(&store("v1", json!({"cpu": 1, "size": {"two": {}, "cases": {}}})), "v2");
    assert_eq!(converted, store("v2", json!({"cpu": 1, "capacity": {"two": {}, "cases": {}}, "limit": 7})));
}

#[test]
fn what_an_apply_leaves_of_an_object_gets_no_default() {
    let remainder = json!({"apiVersion": "a.io/v1", "kind": "Store", "metadata": {"name": "a"}, "spec": {"size": 1}});
    let request = json!({"request": {"desiredAPIVersion": "a.io/v2", "objects": [remainder]}});
    let spec = |converter: Converter| converter.review(&request)["response"]["convertedObjects"][0]["spec"].take();
    assert_eq!(spec(converter().behind_api_server()), json!({"capacity": 1}));
    assert_eq!(spec(converter()), json!({"capacity": 1, "limit": 7}));
}

#[test]
fn an_empty_object_is_restored() {
    let spec = json!({"limit": 7, "mode": {"selfSigned": {}}});
    assert_eq!(edited_in_v1(spec.clone(), |_| {}), spec);
}

#[test]
fn a_deleted_object_is_not_made_again_for_its_dropped_fields() {
    let spec = json!({"limit": 9, "tls": {"name": "a", "version": 3}});
    assert_eq!(edited_in_v1(spec, |spec| *spec = json!({})), json!({"limit": 9}));
}

#[test]
fn items_are_recognised_by_their_keys_or_else_by_their_content() {
    let items = json!([{"name": "a", "number": 1, "new": "x"}, {"name": "b", "number": 2, "new": "y"}]);
    let edited = json!([{"name": "b", "number": 2}, {"name": "a", "number": 9}]);
    let spec =
        edited_in_v1(json!({"ports": items, "hosts": items}), |spec| *spec = json!({"ports": edited, "hosts": edited}));
    assert_eq!(spec["ports"], json!([items[1], {"name": "a", "number": 9, "new": "x"}]));
    assert_eq!(spec["hosts"], json!([items[1], edited[1]]));
}

#[test]
fn the_annotation_cannot_change_what_the_client_wrote() {
    let mut object = store("v1", json!({"size": 1}));
    let forged =
        json!({"a.io/v2": {"was": {"spec": {"capacity": 2, "zone": "a"}}, "became": {"spec": {"capacity": 1}}}});
    object["metadata"]["annotations"] = json!({"a.io/dropped-fields": forged.to_string()});
    assert_eq!(convert(&object, "v2"), store("v2", json!({"capacity": 1, "limit": 7, "zone": "a"})));
}

#[test]
fn on_an_applied_object_a_value_goes_with_its_marker() {
    let mut object = store("v2", json!({"limit": 9, "zone": "a", "rack": null}));
    object["metadata"]["managedFields"] = json!([{"operation": "Apply", "apiVersion": "a.io/v2"}]);
    let mut seen = convert(&object, "v1");
    assert_eq!(convert(&seen, "v2"), object);
    seen["metadata"]["annotations"].as_object_mut().unwrap().retain(|_, path| path != ".spec.limit");
    assert_eq!(convert(&seen, "v2")["spec"], json!({"zone": "a", "rack": null}));
}
