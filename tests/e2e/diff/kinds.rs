//! The rules on names, versions and subresources.

use crdsmith_tests::{Server, serve_webhook, yaml};
use serde_json::{Value, json};

use super::{changes_between, listed};
use crate::crds::crd;

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// With the versions `v1`, which is stored, and `v2`, and the retired `v0`.
fn base(group: &str) -> Value {
    let mut crd = crd(group, "Cat", yaml("{type: object, properties: {name: {type: string}, lives: {type: integer}}}"));
    crd["spec"]["names"]["shortNames"] = json!(["c", "ct"]);
    let v1 = &mut crd["spec"]["versions"][0];
    v1["schema"]["openAPIV3Schema"]["properties"]["status"] =
        yaml("{type: object, properties: {lives: {type: integer}}}");
    let (mut v2, mut v0) = (v1.clone(), v1.clone());
    v1["subresources"] =
        yaml("{status: {}, scale: {specReplicasPath: .spec.lives, statusReplicasPath: .status.lives}}");
    v1["schema"]["openAPIV3Schema"]["description"] = json!("A field selector needs a schema of its own.");
    v1["selectableFields"] = yaml("[jsonPath: .spec.name]");
    (v2["name"], v2["storage"]) = (json!("v2"), json!(false));
    (v0["name"], v0["storage"], v0["served"]) = (json!("v0"), json!(false), json!(false));
    crd["spec"]["versions"].as_array_mut().unwrap().extend([v2, v0]);
    crd
}

/// A pointer, and the YAML to put there. `null` removes.
type Edit = (&'static str, &'static str);

fn edited(mut crd: Value, edits: &[Edit]) -> Value {
    for (pointer, text) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match (crd.pointer_mut(parent).unwrap(), yaml(text)) {
            (Value::Array(items), _) => drop(items.remove(key.parse().unwrap())),
            (Value::Object(members), Value::Null) => drop(members.remove(key)),
            (parent, value) => parent[key] = value,
        }
    }
    crd
}

const WEBHOOK: Edit = (
    "/spec/conversion",
    "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}",
);
const STORE_V2: [Edit; 2] = [("/spec/versions/0/storage", "false"), ("/spec/versions/1/storage", "true")];
const DROP_V1: [Edit; 2] = [("/spec/versions/1/storage", "true"), ("/spec/versions/0", "null")];

#[test]
fn each_change_fires_its_rules_and_no_other() {
    let name_limit = "{type: object, properties: {name: {type: string, maxLength: 9}}}";
    let cases: &[(&[Edit], &[&str])] = &[
        (&[("/spec/group", "other.test"), ("/metadata/name", "cats.other.test")], &["kind-removed"]),
        (&[("/spec/names/kind", "Kitten")], &["name-changed"]),
        (&[("/spec/names/plural", "katzen"), ("/metadata/name", "katzen.pets.test")], &["name-changed"]),
        (&[("/spec/scope", "Cluster")], &["scope-changed"]),
        (&[("/spec/names/shortNames", "[c]")], &["alias-removed"]),
        (&[("/spec/names/singular", "kitty")], &["alias-removed"]),
        (
            &[
                ("/spec/names/shortNames", "[ct, k, c]"),
                ("/spec/names/singular", "cat"),
                ("/spec/names/listKind", "CatList"),
            ],
            &[],
        ),
        (&[("/spec/versions/1", "null")], &["version-removed"]),
        (&[("/spec/versions/2", "null")], &[]),
        (&[("/spec/versions/1/served", "false")], &["version-unserved"]),
        (&[("/spec/versions/2/served", "true"), ("/spec/versions/1/deprecated", "true")], &[]),
        (&STORE_V2, &["storage-version-changed"]),
        (&[("/spec/versions/0/subresources", "null")], &["subresource-removed", "subresource-removed"]),
        (&[("/spec/versions/1/subresources", "{status: {}}")], &["subresource-changed"]),
        (&[("/spec/versions/0/subresources/scale/specReplicasPath", ".spec.name")], &["subresource-changed"]),
        (&[("/spec/versions/0/subresources/scale/labelSelectorPath", ".spec.name")], &[]),
        (&[("/spec/versions/0/selectableFields", "null")], &["selectable-field-removed spec.name"]),
        (&[("/spec/versions/0/selectableFields", "[jsonPath: .spec.lives, jsonPath: .spec.name]")], &[]),
        (
            &[("/spec/versions/0/schema/openAPIV3Schema/properties/metadata", name_limit)],
            &["bound-tightened metadata.name"],
        ),
        (&[("/spec/versions/0/schema/openAPIV3Schema/properties/kind", "{type: string}"), WEBHOOK], &[]),
    ];
    let old = base("pets.test");
    for (edits, expected) in cases {
        assert_eq!(listed(&changes_between(&old, &edited(old.clone(), edits))), *expected, "{edits:?}");
    }
    assert_eq!(listed(&changes_between(&edited(old.clone(), &[WEBHOOK]), &old)), ["conversion-removed"]);
    let with_a_dog =
        json!({"apiVersion": "v1", "kind": "List", "items": [crd("pets.test", "Dog", json!({"type": "object"})), old]});
    assert_eq!(listed(&changes_between(&old, &with_a_dog)), [""; 0]);
}

#[test]
fn the_server_strands_or_loses_the_objects_of_a_changed_kind() {
    const CATS: &str = "/apis/kinds.diff.test/v1/namespaces/default/cats";
    let (server, old) = (Server::shared(), base("kinds.diff.test"));
    let path = format!("{CRDS}/cats.kinds.diff.test");
    server.install(&old);
    server.post(CATS, &yaml("{apiVersion: kinds.diff.test/v1, kind: Cat, metadata: {name: tom}}")).accepted();

    // These cannot be installed while the object's CRD is there...
    for (edits, because) in [
        (&[("/spec/scope", "Cluster")][..], "spec.scope"),
        (&[("/spec/names/kind", "Kitten")], "spec.names.kind"),
        (&DROP_V1, "storedVersions"),
    ] {
        server.merge_patch(&path, &json!({"spec": edited(old.clone(), edits)["spec"]})).refused(because);
    }
    // ...and to remove the CRD is to delete the object.
    server.delete(&path).accepted();
    server.wait_until("the CRD is gone", || server.get(&path).status == 404);
    server.install(&edited(old, &STORE_V2));
    server.wait_until("the kind is served again", || server.get(CATS).is_success());
    assert_eq!(server.get(CATS).accepted()["items"], json!([]));
}

#[test]
fn another_storage_version_loses_the_fields_that_it_lacks() {
    const CATS: &str = "/apis/storage.diff.test/v1/namespaces/default/cats";
    let server = Server::shared();
    let no_lives_in_v2 = ("/spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/lives", "null");
    let old = edited(base("storage.diff.test"), &[no_lives_in_v2]);
    let cat = yaml("{apiVersion: storage.diff.test/v1, kind: Cat, metadata: {generateName: tom}, spec: {lives: 9}}");
    let keeps_lives = || server.post(CATS, &cat).accepted()["spec"]["lives"] == 9;
    server.install(&old);
    assert!(keeps_lives());

    server.install(&edited(old, &STORE_V2));
    server.wait_until("the field is lost", || !keeps_lives());
}

#[test]
fn without_its_webhook_a_stored_object_reads_differently() {
    let cats = |version: &str| format!("/apis/webhook.diff.test/{version}/namespaces/default/cats");
    let (server, new) = (Server::shared(), base("webhook.diff.test"));
    let mut old = edited(new.clone(), &[WEBHOOK]);
    old["spec"]["conversion"]["webhook"]["clientConfig"] = serve_webhook(|mut review| {
        let mut request = review["request"].take();
        let mut objects = request["objects"].take();
        for object in objects.as_array_mut().unwrap() {
            object["apiVersion"] = request["desiredAPIVersion"].clone();
            object["spec"]["lives"] = json!(9);
        }
        review["response"] =
            json!({"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": objects});
        review
    });
    server.install(&old);
    let cat = yaml("{apiVersion: webhook.diff.test/v1, kind: Cat, metadata: {name: tom}, spec: {lives: 1}}");
    server.post(&cats("v1"), &cat).accepted();
    let lives_in_v2 = || server.get(&format!("{}/tom", cats("v2"))).body["spec"]["lives"].clone();
    assert_eq!(lives_in_v2(), 9);

    server.install(&new);
    server.wait_until("the object is no longer converted", || lives_in_v2() == 1);
}
