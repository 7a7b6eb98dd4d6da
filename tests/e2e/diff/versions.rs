//! What happens to an object between versions, and the changes to one version that only seem to be harmless or not.

use crdsmith_tests::{Project, Run, Server, yaml};
use serde_json::{Value, json};

use super::{changes_between, diff, listed, text, two_files};
use crate::crds::crd;
use crate::crdsmith;

const BASE: &str = "properties: {rate: {type: integer}, unit: {type: string}}";

/// A CRD with a version for each spec, in which that at `stored` is the storage version.
fn versions(specs: &[&str], stored: usize) -> Value {
    let version = |(index, spec): (usize, &&str)| {
        let mut version = crd("", "Pump", yaml(&format!("{{type: object, {spec}}}")))["spec"]["versions"][0].take();
        (version["name"], version["storage"]) = (format!("v{}", index + 1).into(), (index == stored).into());
        version
    };
    let mut crd = crd("versions.diff.test", "Pump", json!({}));
    crd["spec"]["versions"] = specs.iter().enumerate().map(version).collect();
    crd
}

fn errors(old: &Value, new: &Value) -> Vec<Value> {
    changes_between(old, new).into_iter().filter(|change| change["verdict"] == "breaking").collect()
}

#[test]
fn a_new_version_without_a_webhook_must_keep_every_field_as_it_is() {
    for (spec, expected) in [
        ("properties: {rate: {type: integer}}", "field-removed spec.unit"),
        ("properties: {rate: {type: string}, unit: {type: string}}", "type-changed spec.rate"),
        ("properties: {rate: {type: integer, default: 1}, unit: {type: string}}", "default-changed spec.rate"),
        (&format!("required: [unit], {BASE}"), "required-added spec.unit"),
    ] {
        for stored in [0, 1] {
            let (old, mut new) = (versions(&[BASE], 0), versions(&[BASE, spec], stored));
            let found = errors(&old, &new);
            assert_eq!(listed(&found[..1]), [expected], "{spec}");
            assert!(found[0]["witness"]["object"]["spec"].is_object(), "{}", found[0]);

            let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://pumps.test"}});
            new["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
            assert_eq!(listed(&errors(&old, &new)), [""; 0], "{spec}");
        }
    }
}

#[test]
fn a_loss_is_an_error_only_in_the_change_that_causes_it() {
    const MORE: &str = "properties: {rate: {type: integer}, unit: {type: string}, brand: {type: string}}";
    let (same, more_stored, more_served) =
        (versions(&[BASE, BASE], 1), versions(&[BASE, MORE], 1), versions(&[BASE, MORE], 0));
    assert_eq!(listed(&errors(&same, &more_stored)), [""; 0]);
    assert_eq!(listed(&errors(&versions(&[BASE], 0), &more_stored)), [""; 0]);
    assert_eq!(listed(&errors(&more_served, &more_served)), [""; 0]);
    for old in [&more_stored, &versions(&[BASE, BASE], 0)] {
        let found = errors(old, &more_served);
        assert_eq!(listed(&found), ["field-removed spec.brand"]);
        assert!(text(&found[0], "message").ends_with("of `v2` is lost in the storage version `v1`"));
    }
}

#[test]
fn a_default_that_storage_pruned_and_now_keeps_is_an_error() {
    const MORE: &str = "properties: {rate: {type: integer}, unit: {type: string}, brand: {type: string, default: a}}";
    let pruned = versions(&[BASE, MORE], 0);
    assert_eq!(listed(&errors(&pruned, &versions(&[BASE, MORE], 1))), ["default-changed spec.brand"]);
    assert_eq!(listed(&errors(&pruned, &pruned)), [""; 0]);
    assert_eq!(listed(&errors(&versions(&[BASE, BASE], 0), &versions(&[BASE, MORE], 1))), [""; 0]);
}

#[test]
fn a_removed_format_is_an_error_where_a_rule_reads_the_field() {
    let spec = |format: &str, rule: &str| {
        let fields = format!("key: {{type: string, maxLength: 9{format}}}, name: {{type: string, maxLength: 9}}");
        versions(&[&format!("properties: {{{fields}}}, x-kubernetes-validations: [rule: '{rule}']")], 0)
    };
    let without_format = |rule| errors(&spec(", format: byte", rule), &spec("", rule));
    assert_eq!(listed(&without_format("size(self.key) <= 2")), ["rule-changed spec"]);
    assert_eq!(listed(&without_format("size(self.name) <= 2")), [""; 0]);
}

#[test]
fn the_server_erases_the_field_at_the_next_label() {
    let (server, old, new) =
        (Server::shared(), versions(&[BASE], 0), versions(&[BASE, "properties: {rate: {type: integer}}"], 0));
    let pumps = |version: &str| format!("/apis/versions.diff.test/{version}/namespaces/default/pumps");
    let witness = errors(&old, &new).remove(0)["witness"].take();
    assert_eq!(witness["outcome"], "loses `spec.unit` on an update through `v2`");

    server.install(&old);
    assert!(server.post(&pumps("v1"), &witness["object"]).accepted()["spec"]["unit"].is_string());
    server.install(&new);
    server.wait_until("v2 is served", || server.get(&pumps("v2")).is_success());
    server.kubectl().args(["label", "pumps.v2.versions.diff.test", "example", "seen=yes"]).run().succeeds();
    assert_eq!(server.get(&format!("{}/example", pumps("v1"))).accepted()["spec"], json!({}));
}

#[test]
fn lint_warns_of_losses_and_of_what_a_newer_version_lacks_in_a_crd_file() {
    let immutable = "x-kubernetes-validations: [{rule: self == oldSelf}]";
    let mut crd = versions(
        &[
            &format!(
                "properties: {{rate: {{type: integer, maximum: 9}}, unit: {{type: string, {immutable}}}, old: {{type: string, maxLength: 9}}}}"
            ),
            "properties: {rate: {type: integer, maximum: 2147483647}, unit: {type: string, default: l}}",
        ],
        0,
    );
    crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    crd["spec"]["conversion"] = json!({"strategy": "None"});
    let project = Project::empty();
    project.write("crd.json", format!("{crd:#}"));
    for command in [&["lint", "crd.json"][..], &["generate", "crd.json", "--only", "crds"]] {
        let finished = crdsmith(project.root()).args(command).run().succeeds();
        assert_eq!(finished.output().matches("warning[version-drift]").count(), 3, "{}", finished.output());
        (finished.says("as only `v1` has them: `spec.old`").says("the same default in both versions: `spec.unit`"))
            .says("`v2` lacks the `status` subresource")
            .says("`v2` lacks the `maximum` of `spec.rate`")
            .says("`v2` lacks the rule that makes `spec.unit` immutable");
    }

    let mut old = crd.clone();
    old["spec"]["versions"].as_array_mut().unwrap().pop();
    diff(&two_files(&old, &crd), &["new.json", "--against", "old.json"]).says("warning[version-drift]");
    diff(&two_files(&crd, &crd), &["new.json", "--against", "old.json"]).never_says("version-drift");
}

#[test]
fn a_new_default_is_an_error_where_the_object_can_no_longer_pass() {
    for (constraint, expected) in [
        ("maxProperties: 1", &["bound-tightened spec"][..]),
        ("maxProperties: 2", &[]),
        ("oneOf: [{required: [a]}, {required: [b]}]", &["rule-changed spec"]),
        ("not: {required: [c]}", &[]),
        ("enum: [{a: x}]", &["enum-value-removed spec"]),
        ("x-kubernetes-preserve-unknown-fields: true", &["default-changed spec.b", "type-changed spec.b"]),
    ] {
        let with = |more: &str| versions(&[&format!("{constraint}, properties: {{a: {{type: string}}{more}}}")], 0);
        let found = errors(&with(""), &with(", b: {type: string, default: x}"));
        assert_eq!(listed(&found), expected, "{constraint}");
        assert!(found.iter().all(|change| change["witness"].is_object()), "{found:?}");
    }
}

#[test]
fn a_looser_comparison_and_a_new_tagged_case_are_no_errors() {
    let rule = |rule: &str| {
        let fields = "a: {type: integer}, b: {type: integer}, s: {type: string, maxLength: 20}";
        versions(
            &[&format!("required: [a, b, s], properties: {{{fields}}}, x-kubernetes-validations: [rule: '{rule}']")],
            0,
        )
    };
    for (tight, loose) in [
        ("self.a > 1", "self.a > 0"),
        ("self.a > 1", "1 <= self.a"),
        ("self.a < self.b", "self.b >= self.a"),
        ("size(self.s) <= 3 && self.a >= -1", "size(self.s) < 9 && self.a > -2.5"),
    ] {
        assert_eq!(listed(&errors(&rule(tight), &rule(loose))), [""; 0], "{tight}");
        let found = errors(&rule(loose), &rule(tight));
        assert_eq!(listed(&found), ["rule-changed spec"], "{tight}");
        assert!(found[0]["witness"].is_object(), "{tight}");
    }

    for same in ["self.a >= 2", "self.a > 1 && size(self.s) <= 20 && size(self.s) >= 0"] {
        assert_eq!(listed(&errors(&rule("self.a > 1"), &rule(same))), [""; 0], "{same}");
    }

    let tags = |tags: &[&str]| {
        let cases =
            Vec::from_iter(tags.iter().map(|tag| format!("{{required: [t], properties: {{t: {{enum: [{tag}]}}}}}}")));
        versions(&[&format!("properties: {{t: {{type: string}}}}, oneOf: [{}]", cases.join(", "))], 0)
    };
    assert_eq!(listed(&errors(&tags(&["A", "B"]), &tags(&["A", "B", "C"]))), [""; 0]);
    assert_eq!(listed(&errors(&tags(&["A", "B"]), &tags(&["A", "B", "C, B"]))), ["rule-changed spec"]);
}
