//! The Markdown reference, read by a Markdown parser. Its examples go to the real server.

mod examples;
mod page;

use crdsmith_tests::{Project, Run, yaml};
use indoc::indoc;
use serde_json::json;

pub use self::page::Page;
use self::page::sound_pages;
use crate::crds::{crd, project_of};
use crate::crdsmith;

fn generate(project: &Project) -> &Project {
    crdsmith(project.root()).args(["generate", "--only", "crds,docs"]).run().succeeds();
    project
}

fn committed() -> Project {
    let project = Project::empty();
    project.copy("generated/docs", "docs");
    project
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}

#[test]
fn each_field_lists_its_own_values() {
    let pages = sound_pages(&committed(), "docs");
    let page = &pages["config.example.com_infrastructures.md"];
    assert_says(
        &page.field("controlPlaneTopology"),
        &["Default: HighlyAvailable", "• External: ", "control_plane_topology"],
    );
    assert_says(&page.field("infrastructureTopology"), &["• HighlyAvailable: ", "• SingleReplica: "]);
    assert!(!page.field("infrastructureTopology").contains("External"));
}

#[test]
fn the_index_links_every_page_and_a_shared_type_is_described_once() {
    let pages = sound_pages(&committed(), "docs");
    assert!(pages.keys().all(|name| name == "index.md" || pages["index.md"].links.contains(name)));
    let redis = &pages["apps.example.com_redises.md"];
    assert_eq!(redis.headings.iter().filter(|heading| *heading == "Affinity").count(), 1);
    assert_says(&redis.field("sentinel"), &["| Affinity |", "podAntiAffinity", "atomic"]);
    assert_says(
        &pages["policy_poddisruptionbudgets.md"].text,
        &["built into Kubernetes", "example_pod_disruption_budget_v1"],
    );
}

#[test]
fn every_marker_is_put_into_words() {
    let project = Project::fixture("docs/markers");
    let pages = sound_pages(generate(&project), "generated/docs");
    let page = &pages["markers.docs.test_backups.md"];
    for (field, parts) in [
        ("name", &["required | string", "3 to 20 characters", "Pattern: ^[a-z]+(-[a-z]+|[0-9])$", "fixed when"][..]),
        ("copies", &["optional | integer", "Default: 2", "1 to 255", "Rule: must be even"]),
        ("ratio", &["more than 0, at most 1"]),
        ("tags", &["list of string", "at most 1 item", "Each item: Limits: at most 5 characters"]),
        ("ports", &["list of Port", "keyed by number"]),
        ("spare", &["integer or percentage", "0% to 100%"]),
        ("owner", &["once it is set", "Example: team-a", "Terraform: owned_by, sensitive"]),
        ("mode", &["Full: Everything.", "Delta (feature gate Delta)"]),
        ("extra", &["any value", "Feature gate: Extra", "Terraform: not available"]),
    ] {
        assert_says(&page.field(field), parts);
    }
    assert!(!page.field("name").contains("optional") && !page.field("ratio").contains("double"));
    assert_says(
        &page.text,
        &[
            "Set at most one of daily and weekly.",
            "When type is S3, set bucket, and leave out path.",
            "self.number != 22 must hold",
            "Short names: bk",
            "markers.docs.test/v2, in which objects are stored",
            "Deprecated. use v2",
            "Copies (spec.copies)",
        ],
    );
    let position =
        |heading: &str| page.headings.iter().position(|text| text == heading).unwrap_or_else(|| panic!("{heading}"));
    assert!(position("Backup v2") < position("Backup v1") && position("Spec (v2)") < position("Spec (v1)"));
    assert_eq!(examples::accepted_by_the_server(&project), 2);
}

#[test]
fn a_description_cannot_break_its_page() {
    let text = "a | b\n\n# Heading\n<script>x</script> <!--\n```\nopen | fence\n\n[dead](nowhere.md) ![i](i.png)";
    let inner = json!({"type": "object", "description": text, "properties": {"a|b`c\nd": {"type": "string", "enum": ["|", "`"]}}});
    let spec = json!({"type": "object", "description": text, "properties": {"types": inner, "text": {"type": "string", "description": text}, "last": {"type": "string"}}});
    let project = project_of(&[crd("hostile.docs.test", "Example", spec)], "");
    let pages = sound_pages(generate(&project), "generated/docs");
    let page = &pages["hostile.docs.test_examples.md"];
    assert_says(&page.field("text"), &["a | b\n# Heading <script>x</script>", "open | fence", "Terraform: text"]);
    assert_says(&page.field("a|b`c d"), &["\"|\", \"`\""]);
    assert_says(&page.field("last"), &["string"]);
    assert!(!page.headings.contains(&"Heading".to_owned()));
}

#[test]
fn one_file_holds_every_kind_under_front_matter() {
    let spec = yaml("{type: object, properties: {shared: {type: object, properties: {a: {type: string}}}}}");
    let crds = [crd("a.test", "Cat", spec.clone()), crd("b.test", "Cat", spec.clone()), crd("b.test", "Dog", spec)];
    let settings = indoc! {r#"
        [docs]
        dir = "site"
        file = "api.md"
        title = "Pets: the API"
        front-matter = { title = "{title}", weight = 3 }
        terraform-names = false
    "#};
    let project = project_of(&crds, settings);
    let pages = sound_pages(generate(&project), "site");
    let [(name, page)]: [(&String, &Page); 1] = Vec::from_iter(&pages).try_into().ok().unwrap();
    assert_eq!(name, "api.md");
    let text = project.read("site/api.md");
    assert_eq!(
        yaml(text.strip_prefix("---\n").unwrap().split("---\n").next().unwrap()),
        json!({"title": "Pets: the API", "weight": 3})
    );
    assert_eq!(page.code_blocks.len(), 3);
    assert_eq!(page.rows.iter().filter(|row| row[0].starts_with("a\n")).count(), 1);
    assert!(!text.contains("Terraform"));

    project.edit("crdsmith.toml", "file = \"api.md\"", "");
    assert_eq!(
        Vec::from_iter(sound_pages(generate(&project), "site").keys()),
        ["a.test_cats.md", "b.test_cats.md", "b.test_dogs.md", "index.md"]
    );
    assert_says(&project.read("site/b.test_dogs.md"), &["\ntitle: Dog\n"]);
}

#[test]
fn two_kinds_never_share_a_page() {
    let kind = |name: &str| {
        indoc::formatdoc! {r#"
            #[derive(crdsmith::Api, Clone, Debug, kube::CustomResource, serde::Deserialize, serde::Serialize)]
            #[kube(group = "policy", version = "v1", kind = "{name}", plural = "things")]
            #[crd(builtin)]
            pub struct {name}Spec {{}}
        "#}
    };
    let project = Project::new_crate("clash", &(kind("One") + &kind("Other")));
    (crdsmith(project.root()).args(["generate", "--only", "docs"]).run().exits(2))
        .says("`One` and `Other` would both be described in policy_things.md")
        .says("--> src/lib.rs:");
}
