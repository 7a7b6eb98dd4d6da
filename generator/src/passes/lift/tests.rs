use crdsmith_schemas::core_types::{CoreShape, table};
use serde_json::{Value, json};

use crate::diagnostics::Diagnostics;
use crate::model::{Api, Object, QUANTITY_PATTERN, Scalar, Shape, Type};

/// Returns the kind `Widget` with this spec.
pub fn lifted(spec: Value) -> Api {
    let root = json!({"type": "object", "properties": {"spec": spec}});
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
    let crd = json!({"spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": [version]}});
    let mut api = Api::default();
    super::add_kinds(&mut api, &[serde_json::from_value(crd).unwrap()], &Diagnostics::default());
    crate::passes::idioms::recognise(&mut api, 0);
    api
}

pub fn spec_of(api: &Api) -> &Type {
    &api[api.kinds[0].root.object().unwrap()].properties[0].ty
}

pub fn with_rules(mut schema: Value, rules: &[&str]) -> Value {
    schema["x-kubernetes-validations"] = rules.iter().map(|rule| json!({"rule": rule})).collect();
    schema
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn holding(name: &str) -> Value {
    object(json!({name: {"type": "string"}}))
}

/// The objects below the spec.
fn objects(api: &Api) -> Vec<&Object> {
    api.reachable(spec_of(api).object()).into_iter().skip(1).map(|id| &api[id]).collect()
}

fn names(spec: Value) -> String {
    objects(&lifted(object(spec))).iter().map(|object| object.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_belongs_to_a_use_does_not_keep_objects_apart() {
    let mut described = with_rules(holding("name"), &["self.name != ''"]);
    described["description"] = "The client's key.".into();
    described["default"] = json!({});
    assert_eq!(names(json!({"clientSecretRef": described, "serverSecretRefs": list(holding("name"))})), "SecretRef");
}

#[test]
fn a_difference_inside_keeps_objects_apart() {
    let mut limited = holding("name");
    limited["properties"]["name"]["maxLength"] = 8.into();
    assert_eq!(names(json!({"first": holding("name"), "second": limited})), "First Second");
}

#[test]
fn names_come_from_the_field_or_from_gos_comment() {
    let mut commented = holding("a");
    commented["description"] = "RetryRule describes when to try again.".into();
    let spec = json!({
        "retries": list(commented),
        "hostPolicies": list(holding("b")),
        "backup": object(json!({"config": holding("c")})),
        "3d": holding("d"),
    });
    assert_eq!(names(spec), "RetryRule HostPolicy Backup BackupConfig Widget3d");
}

#[test]
fn objects_of_one_name_are_qualified_by_their_owners() {
    let owner = |leaf| object(json!({"tls": holding(leaf)}));
    let api = lifted(object(json!({"peer": owner("a"), "admin": owner("b")})));
    let named_tls = objects(&api).into_iter().filter(|object| object.name == "Tls");
    assert_eq!(
        named_tls.map(|object| object.qualifiers[..2].join(" ")).collect::<Vec<_>>(),
        ["Peer Widget", "Admin Widget"]
    );
}

#[test]
fn a_tree_that_doubles_at_each_level_has_one_object_a_level() {
    let tree = (0..10).fold(holding("leaf"), |below, _| object(json!({"left": below, "right": below})));
    assert_eq!(objects(&lifted(tree)).len(), 10);
}

/// A core type as a CRD without descriptions has it.
fn core(name: &str) -> Value {
    fn of(shape: &CoreShape) -> Value {
        match shape {
            CoreShape::Object(name) => core(name),
            CoreShape::List(items) => list(of(items)),
            CoreShape::Map(values) => json!({"type": "object", "additionalProperties": of(values)}),
            CoreShape::Quantity => json!({"x-kubernetes-int-or-string": true, "pattern": QUANTITY_PATTERN}),
            CoreShape::Int32 | CoreShape::Int64 => json!({"type": "integer"}),
            _ => json!({"type": "string"}),
        }
    }
    object(table().types[name].properties.iter().map(|(name, property)| (name, of(&property.shape))).collect())
}

#[test]
fn core_types_are_known_with_their_parts_also_from_other_releases() {
    let mut affinity = core("io.k8s.api.core.v1.Affinity");
    affinity["properties"]["nodeAffinity"]["properties"]["fromTheFuture"] = json!({"type": "string"});
    let found = names(json!({"placement": affinity}));
    assert!(found.starts_with("Affinity NodeAffinity PreferredSchedulingTerm NodeSelectorTerm"), "{found}");
    assert!(found.contains("PodAffinityTerm LabelSelector"), "{found}");

    let mut resources = core("io.k8s.api.core.v1.ResourceRequirements");
    resources["properties"].as_object_mut().unwrap().remove("claims");
    let api = lifted(object(json!({"budget": resources, "bears": list(core("io.k8s.api.core.v1.Toleration"))})));
    let [resources, toleration] = objects(&api)[..] else { panic!() };
    assert_eq!(resources.core.as_deref(), Some("io.k8s.api.core.v1.ResourceRequirements"));
    assert_eq!(toleration.name, "Toleration");
    assert!(matches!(resources.properties[0].ty.innermost().shape, Shape::Scalar(Scalar::Quantity)));
}

#[test]
fn a_small_lookalike_is_no_core_type() {
    let mut toleration = core("io.k8s.api.core.v1.Toleration");
    toleration["properties"]["key"]["type"] = "integer".into();
    let api = lifted(object(json!({"a": core("io.k8s.api.core.v1.Sysctl"), "b": holding("name"), "c": toleration})));
    assert!(objects(&api).iter().all(|object| object.core.is_none()));
}
