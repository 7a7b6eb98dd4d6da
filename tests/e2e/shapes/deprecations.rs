//! `#[deprecated]` reaches the CRD, the docs and `validate`, in every place that a field or a variant can have.

use crdsmith_tests::Run;
use serde_json::{Value, json};

use super::Snippets;
use crate::crds::spec_of;
use crate::crdsmith;
use crate::docs::Page;

const FIELDS: &str = r#"
    /// The size.
    #[deprecated(since = "0.4", note = "use *.size or <b>")] old: Option<u8>,
    #[deprecated] part: Option<Part>, modes: BTreeMap<String, Mode>, external: External, internal: Internal"#;
const ITEMS: &str = r#"
    /// A part.
    @type struct Part {}
    @type #[serde(rename_all = "lowercase")] enum Mode { New, #[deprecated = "too slow"] Old }
    @type enum External { New(u8), #[deprecated] Old(u8) }
    @type #[serde(tag = "type")] enum Internal { New {}, #[deprecated] Old { #[deprecated] size: u8 } }"#;

#[test]
fn readers_are_told() {
    let snippets = Snippets::new();
    let crd = snippets.crd(&Snippets::kind(FIELDS, ITEMS));
    let fields = &spec_of(&crd)["properties"];
    assert_eq!(fields["part"]["description"], "A part.\n\nDeprecated.");
    assert_eq!(fields["modes"]["additionalProperties"]["description"], "- `new`\n- `old`: Deprecated: too slow");
    assert_eq!(fields["external"]["properties"]["Old"]["description"], "Deprecated.");

    crdsmith(snippets.project.root()).args(["generate", "--only", "docs"]).run().succeeds();
    let page = Page::parse(&snippets.project.read("generated/docs/example.com_things.md"));
    assert!(page.field("old").contains("Deprecated since 0.4: use *.size or <b>"), "{}", page.field("old"));

    let warned = |spec: Value| {
        let object = json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
        snippets.project.write("thing.json", object.to_string());
        let run =
            crdsmith(snippets.project.root()).args(["validate", "thing.json", "--format", "json"]).run().succeeds();
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let mut paths = Vec::from_iter(
            report["diagnostics"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().to_owned()),
        );
        paths.sort();
        paths
    };
    assert_eq!(
        warned(json!({"old": null, "modes": {"a": "new"}, "external": {"New": 1}, "internal": {"type": "New"}})),
        [""; 0]
    );
    assert_eq!(
        warned(
            json!({"old": 1, "part": {}, "modes": {"a": "old"}, "external": {"Old": 1}, "internal": {"type": "Old", "size": 1}})
        ),
        ["external.Old", "internal.size", "internal.type", "modes[*]", "old", "part"]
            .map(|path| format!("spec.{path}"))
    );
}
