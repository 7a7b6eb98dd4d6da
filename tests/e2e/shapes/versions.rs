//! Types that share a group and a kind become one CRD.

use crdsmith_tests::Server;
use serde_json::json;

use super::{Installed, Snippets, assert_none};

/// Two versions of `Thing`, each with more for its `#[kube]`, more attributes, and its fields.
fn two([kube1, more1, fields1]: [&str; 3], [kube2, more2, fields2]: [&str; 3]) -> String {
    format!(
        "mod v1 {{ use super::*; @kind(version = \"v1\", {kube1}) {more1} Spec {{ {fields1} }} }}\n\
         mod v2 {{ use super::*; @kind(version = \"v2\", {kube2}) {more2} Spec {{ {fields2} }} }}"
    )
}

#[test]
fn each_version_keeps_its_own_schema_and_flags() {
    let crd = Snippets::new().crd(&two(
        [r#"deprecated = "use v2", shortname = "th""#, "struct", "#[crd(maximum = 5)] size: u8"],
        [r#"storage = true, shortname = "th", category = "all""#, "struct", "#[crd(maximum = 9)] size: u8"],
    ));
    let flags = |index: usize| {
        ["name", "served", "storage", "deprecated"].map(|key| crd["spec"]["versions"][index][key].clone())
    };
    assert_eq!(json!([flags(0), flags(1)]), json!([["v1", true, false, true], ["v2", true, true, null]]));
    assert_eq!(
        json!([crd["spec"]["names"]["shortNames"], crd["spec"]["names"]["categories"]]),
        json!([["th"], ["all"]])
    );

    let v1 = Installed::new(&crd, "versions");
    v1.try_create(&json!({"size": 6})).refused("less than or equal to 5");
    assert!(v1.try_create(&json!({"size": 5})).warnings[0].contains("use v2"));
    let name = v1.create(&json!({"size": 5}))["metadata"]["name"].clone();
    let through_v2 = Server::shared().get(&format!("{}/{}", v1.path.replace("/v1/", "/v2/"), name.as_str().unwrap()));
    assert_eq!(through_v2.accepted()["spec"], json!({"size": 5}));
}

#[test]
fn the_fields_that_a_warning_names_are_the_ones_that_the_server_loses() {
    let source =
        two(["", "struct", "kept: u8, old: Option<u8>"], ["storage = true", "struct", "kept: u8, new: Option<u8>"]);
    let snippets = Snippets::new();
    snippets
        .generate(&source)
        .succeeds()
        .says("versions-lose-fields")
        .says("`v2` lacks them: `spec.old`")
        .says("only `v2` has them: `spec.new`")
        .never_says("spec.kept");
    let v1 = Installed::new(&super::crds_in(&snippets.project, "generated/crds")["Thing"], "lossy");
    assert_eq!(v1.create(&json!({"kept": 1, "old": 2}))["spec"], json!({"kept": 1}));
}

#[test]
fn each_thing_that_a_newer_version_lacks_is_one_warning() {
    let fields = "#[crd(immutable)] class: Option<String>, #[crd(minimum = 1, maximum = 5)] size: u8, count: u32";
    let scale = r#"#[kube(scale(spec_replicas_path = ".spec.size", status_replicas_path = ".status.size"))] struct"#;
    let source = two(
        ["storage = true", scale, fields],
        ["", "struct", "class: Option<String>, #[crd(minimum = 2)] size: u8, count: u64"],
    );
    let snippets = Snippets::new();
    snippets.project.write("crdsmith.toml", "[[allow]]\nname = 'scale-path'");
    let run = snippets.generate(&source).succeeds();
    assert_eq!(run.stdout.matches("version-drift").count(), 3, "{}", run.stdout);
    run.says("the `scale` subresource").says("makes `spec.class` immutable").says("the `maximum` of `spec.size`");
}

#[test]
fn nothing_is_lost_through_a_webhook_or_a_version_that_is_not_served() {
    let (snippets, stored) = (Snippets::new(), ["storage = true", "struct", "new: u8"]);
    let unserved = snippets.crd(&two(["served = false", "struct", "old: u8"], stored));
    assert_eq!(unserved["spec"]["versions"][0]["served"], false);

    let webhook = r#"#[crd(conversion_webhook(service(namespace = "a", name = "b", path = "/convert")))] struct"#;
    let converted = snippets.crd(&two(["", webhook, "old: u8"], stored));
    assert_eq!(converted["spec"]["conversion"]["strategy"], "Webhook");
    Server::shared().dry_run_crd(&converted).accepted();
}

#[test]
fn versions_must_agree_on_what_a_crd_has_once() {
    let (snippets, plain, stored) = (Snippets::new(), ["", "struct", ""], ["storage = true", "struct", ""]);
    let refusals = [
        ("storage-version", "no version", two(plain, plain)),
        ("storage-version", "several versions", two(stored, stored)),
        ("versions-disagree", "`plural`", two(stored, [r#"plural = "stuff""#, "struct", ""])),
        ("duplicate-kind", "twice", two(stored, plain).replace("\"v2\"", "\"v1\"")),
    ];
    assert_none(refusals.iter().filter_map(|(name, words, source)| {
        let run = snippets.generate(source);
        let is_right =
            run.code == Some(2) && [name, words, &"src/lib.rs"].iter().all(|text| run.stdout.contains(*text));
        (!is_right).then(|| format!("expected {name} for {source}, got {}", run.output()))
    }));
}
