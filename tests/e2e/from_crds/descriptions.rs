//! Descriptions in CRD files are plain text, and every output shows their characters.

use crdsmith_tests::{Project, Run};
use serde_json::{Value, json};

use super::imported::Imported;
use super::same::assert_same_crds;
use super::{crds_in, holding};
use crate::crds::crd;
use crate::crdsmith;
use crate::docs::Page;

const TEXTS: [&str; 5] = [
    "Takes *.north.test and edge-*.south.test alike.",
    "Copied to __scheme__, not to _path_.",
    "Mounted at /run/<unit>/<key> &amp; kept.",
    r"Matches ^[a-f]+(x|y)\.\*$ or [this](that).",
    "# of ~~spare~~ **parts**",
];

/// Each text describes a field, an object and a list's items, and the first describes the kind too.
fn described() -> Value {
    let fields = TEXTS.iter().enumerate().flat_map(|(index, text)| {
        let object =
            json!({"type": "object", "description": text, "properties": {format!("in{index}"): {"type": "string"}}});
        [
            (format!("text{index}"), json!({"type": "string", "description": text})),
            (format!("object{index}"), object),
            (format!("list{index}"), json!({"type": "array", "items": {"type": "string", "description": text}})),
        ]
    });
    let mut properties: Value = fields.collect();
    properties["mode"] = json!({"type": "string", "description": "One of:\n* `a*b*`, or\n* `<c>`"});
    let mut crd = crd("text.lift.example.com", "Sign", json!({"type": "object", "properties": properties}));
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = format!("Signs. {}", TEXTS[0]).into();
    crd
}

#[track_caller]
fn assert_shows_all(markdown: &str) {
    let page = Page::parse(markdown);
    for text in TEXTS.into_iter().chain([&*format!("Signs. {}", TEXTS[0])]) {
        assert!(page.text.contains(text), "{text:?} is not in {:?}", page.text);
    }
}

fn assert_outputs_show_all(project: &Project) {
    let reference = project.read("generated/docs/text.lift.example.com_signs.md");
    assert_shows_all(&reference);
    assert_shows_all(&project.read("generated/terraform/docs/resources/sign_v1.md"));
    let page = Page::parse(&reference);
    for (index, text) in TEXTS.into_iter().enumerate() {
        assert!(["text", "object", "list"].iter().all(|name| page.field(&format!("{name}{index}")).contains(text)));
    }
    assert!(page.field("mode").contains("One of:\n• a*b*, or\n• <c>"), "{}", page.field("mode"));

    let go = ["apis/text_lift_example_com_v1/types.go", "provider/provider.go"]
        .map(|file| project.read(&format!("generated/terraform/internal/{file}")))
        .concat();
    let literal = |rest: &str| match rest.strip_prefix('`') {
        Some(raw) => raw.split_once('`').unwrap().0.to_owned(),
        None => serde_json::Deserializer::from_str(rest).into_iter::<String>().next().unwrap().unwrap(),
    };
    assert_shows_all(&go.split("Description: ").skip(1).map(literal).collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn the_docs_and_the_provider_show_every_character() {
    let crds = [described()];
    let project = holding(&crds);
    crdsmith(project.root()).args(["generate", "crds", "--only", "crds,docs,terraform"]).run().succeeds();
    assert_outputs_show_all(&project);
    assert_same_crds(&crds, &crds_in(&project.path("generated/crds")));
}

#[test]
fn so_do_an_imported_crate_and_its_outputs() {
    let crds = [described()];
    let Imported(project) = Imported::new(&holding(&crds).path("crds"), "imported-text");
    let source = project.read("src/v1/sign.rs");
    let comments: Vec<_> = source.lines().map(|line| line.trim().strip_prefix("/// ").unwrap_or_default()).collect();
    let of_kind = source.split("doc = r\"").nth(1).unwrap().split('"').next().unwrap();
    assert_shows_all(&format!("{of_kind}\n\n{}", comments.join("\n")));

    crdsmith(project.root()).args(["generate", "--only", "crds,docs,terraform"]).run().succeeds();
    assert_same_crds(&crds, &crds_in(&project.path("generated/crds")));
    assert_outputs_show_all(&project);
}
