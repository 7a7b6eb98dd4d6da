//! Changes to a CRD that are likely to be mistakes.

use serde_json::{Value, json};

use super::dice::Dice;
use super::schemas::merge;
use super::strings::mistyped;
use super::values::anything;

/// Entries to add to a schema, or to its `properties`.
const IN_SCHEMA: &str = r##"[
    {"type": "null"}, {"type": ["string"]}, {"type": ""}, {"type": "int"}, {"type": "array"}, {"type": "object"},
    {"const": 1}, {"$ref": "#/a"}, {"$schema": "a"}, {"id": ""}, {"definitions": {}}, {"dependencies": {}},
    {"patternProperties": {"a": {}}}, {"uniqueItems": true}, {"uniqueItems": false}, {"additionalItems": false},
    {"items": []}, {"items": [{}]}, {"items": true}, {"additionalProperties": false}, {"additionalProperties": true},
    {"additionalProperties": {"type": "string", "default": 1}}, {"nullable": true}, {"description": "a"},
    {"title": "a"}, {"example": 1}, {"externalDocs": {"url": "a"}}, {"enum": []}, {"default": {}}, {"default": "a"},
    {"default": [1, 1]}, {"default": true}, {"default": {"z": 1}}, {"format": "date"}, {"pattern": "(?=a)"},
    {"format": "int64", "default": 1}, {"maxLength": 1.5}, {"maxLength": -1}, {"exclusiveMinimum": 1},
    {"required": ["z"]}, {"minProperties": 1}, {"oneOf": [{"required": ["spec"]}]}, {"not": {"items": {}}},
    {"anyOf": [{"properties": {"z": {}}}]}, {"allOf": [{"properties": {"metadata": {}}}]},
    {"anyOf": [{"type": "string"}, {"type": "integer"}]}, {"allOf": [{"additionalProperties": false}]},
    {"allOf": [{"anyOf": [{"type": "integer"}, {"type": "string"}]}, {}]},
    {"x-kubernetes-preserve-unknown-fields": false}, {"x-kubernetes-preserve-unknown-fields": true},
    {"x-kubernetes-int-or-string": true}, {"x-kubernetes-embedded-resource": true}, {"x-kubernetes-map-type": "atomic"},
    {"x-kubernetes-list-type": "set"}, {"x-kubernetes-list-type": "map"}, {"x-kubernetes-list-type": "bag"},
    {"x-kubernetes-list-map-keys": ["a"]}, {"x-kubernetes-list-map-keys": ["name", "name"]},
    {"kind": {"type": "integer"}}, {"kind": {"type": "string", "default": "A"}},
    {"metadata": {"type": "object", "description": "a"}}, {"metadata": {"type": "object", "example": {}}},
    {"metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 9}}}},
    {"metadata": {"type": "object", "properties": {"name": {"type": "string", "default": "a/b"}}}},
    {"metadata": {"type": "object", "default": {"labels": {"a": "b"}, "z": 1}}}
]"##;

pub fn add_mistake(dice: &mut Dice, crd: &mut Value) {
    let (part, choices) = match dice.below(12) {
        0 => names(dice),
        1 => version(dice),
        2 => conversion(dice),
        3 => pointers(dice),
        4 if dice.one_in(2) => return add_version(dice, &mut crd["spec"]["versions"]),
        _ => return add_schema_mistake(dice, &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]),
    };
    merge(crd.pointer_mut(part).unwrap(), &dice.member(&choices));
}

fn add_schema_mistake(dice: &mut Dice, root: &mut Value) {
    let mistake = dice.member(&serde_json::from_str(IN_SCHEMA).unwrap());
    match (dice.part(root), dice.below(8)) {
        (Value::Object(map), 0) if !map.is_empty() => {
            map.remove(&dice.pick(&map.keys().cloned().collect::<Vec<_>>()));
        }
        (part, 1) => *part = anything(dice),
        (part @ Value::Object(_), _) => merge(part, &mistake),
        _ => {
            let part = dice.pick(&["", "/properties", "/properties/spec/properties", "/properties/spec/properties/a"]);
            merge(root.pointer_mut(part).unwrap(), &mistake);
        }
    }
}

/// A second version, which may share its schema and its selectable fields with the first.
fn add_version(dice: &mut Dice, versions: &mut Value) {
    versions[0]["schema"]["openAPIV3Schema"]["properties"] = json!({"a": {"type": "string"}});
    versions[0]["selectableFields"] = json!([{"jsonPath": ".a"}]);
    let mut second = versions[0].clone();
    merge(&mut second, &json!({"name": dice.pick(&["v2", "v2", "v2", "v1"]), "storage": dice.one_in(8)}));
    second["schema"]["openAPIV3Schema"]["title"] = json!(dice.pick(&["", "Second"]));
    second["selectableFields"] = dice.member(&json!([[], [{"jsonPath": ".a"}]]));
    versions.as_array_mut().unwrap().push(second);
}

/// A JSON pointer into the CRD, and entries of which one is to be added there.
type Choices = (&'static str, Value);

fn names(dice: &mut Dice) -> Choices {
    let name = mistyped(dice, "abc");
    let metadata = json!([
        {"name": name}, {"labels": {&name: name}}, {"annotations": {&name: ""}}, {"namespace": "a"},
        {"finalizers": [name]},
    ]);
    let spec = json!([
        {"scope": "Cluster"}, {"scope": name}, {"group": name}, {"versions": []},
        {"preserveUnknownFields": dice.one_in(2)},
    ]);
    let names = json!([
        {"kind": name}, {"listKind": name}, {"listKind": "Widget"}, {"singular": name}, {"shortNames": [name]},
        {"categories": [name]},
    ]);
    dice.pick(&[("/metadata", metadata), ("/spec", spec), ("/spec/names", names)])
}

fn version(dice: &mut Dice) -> Choices {
    let choices = json!([
        {"name": mistyped(dice, "v1")}, {"storage": false}, {"served": false}, {"schema": {}},
        {"deprecated": !dice.one_in(4), "deprecationWarning": dice.pick(&["a é", "", "a\tb", "a\u{a0}"])},
    ]);
    ("/spec/versions/0", choices)
}

fn conversion(dice: &mut Dice) -> Choices {
    let clients = json!([
        {"url": mistyped(dice, "https://a.invalid/c")},
        {"url": "https://a.invalid", "caBundle": mistyped(dice, "abcd")},
        {"service": {"name": "a", "namespace": "b", "path": mistyped(dice, "/a/b"), "port": dice.pick(&[443, 443, 0])}},
        {},
    ]);
    let reviews = json!([["v1"], ["v1"], ["v1"], ["v1beta1", mistyped(dice, "v2")], ["v1", "v1"], ["v2"], []]);
    let webhook = json!({"clientConfig": dice.member(&clients), "conversionReviewVersions": dice.member(&reviews)});
    let strategy = dice.pick(&["Webhook", "Webhook", "Webhook", "Webhook", "None", ""]);
    ("/spec", json!([{"conversion": {"strategy": strategy, "webhook": webhook}}]))
}

fn pointers(dice: &mut Dice) -> Choices {
    let path =
        dice.pick(&[".spec.a", ".spec.b", ".spec.a.k", ".status.a", ".metadata.name", "a", ".", "", ".spec['a']"]);
    let path = if dice.one_in(4) { mistyped(dice, path) } else { path.to_owned() };
    let (ty, format) = (dice.pick(&["string", "date", "object"]), dice.pick(&["", "int32", "uri"]));
    let choices = json!([
        {"selectableFields": [{"jsonPath": path}]},
        {"selectableFields": [{"jsonPath": path}, {"jsonPath": ".spec.a"}]},
        {"additionalPrinterColumns": [{"name": "A", "type": ty, "format": format, "jsonPath": path}]},
        {"subresources": {"scale": {"specReplicasPath": path, "statusReplicasPath": ".status.a"}}},
        {"subresources": {"scale": {
            "specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a", "labelSelectorPath": path,
        }}},
    ]);
    ("/spec/versions/0", choices)
}
