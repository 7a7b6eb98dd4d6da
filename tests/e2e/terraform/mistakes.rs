//! What crdsmith says of an API or a setting that Terraform could not take, and what it does to the owner's files.

use crdsmith_tests::{Finished, Project, Run};
use serde_json::{Value, json};

use crate::crdsmith;

/// A CRD with these properties at its root.
fn crd(kind: &str, group: &str, properties: Value) -> Value {
    let mut crd = crate::crds::crd(group, kind, Value::Null);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] = properties;
    crd
}

fn project(crds: &[Value], settings: &str) -> Project {
    let project = Project::empty();
    let documents: Vec<String> = crds.iter().map(|crd| serde_yaml::to_string(crd).unwrap()).collect();
    project.write("crds.yaml", documents.join("---\n"));
    project.write("crdsmith.toml", format!("crd-files = [\"crds.yaml\"]\noutputs = [\"terraform\"]\n{settings}\n"));
    project
}

fn generate(project: &Project) -> Finished {
    crdsmith(project.root()).arg("generate").run()
}

fn thing(properties: Value) -> Value {
    crd("Thing", "a.example.com", properties)
}

#[test]
fn names_that_clash_are_errors_at_both_definitions() {
    let text = json!({"type": "string"});
    let crds = [
        thing(json!({"podIP": text, "podIp": text, "count": text})),
        crd("Thing", "b.example.com", json!({"wait": text})),
    ];
    let project = project(&crds, "[terraform]\nprovider = \"p\"");
    (generate(&project).exits(2))
        .says("`podIP` and `podIp` would both be `pod_ip` in Terraform")
        .says("the other `pod_ip`")
        .says("`count` would be `count`, which Terraform resources reserve")
        .says("`wait` would be `wait`")
        .says("`Thing.a.example.com` and `Thing.b.example.com` would both be `p_thing_v1`")
        .says("--> crds.yaml:");
    assert!(!project.path("generated").exists());

    let ways_out = indoc::indoc! {r#"
        options = [
            { kind = "Thing.a.example.com", path = "podIp", skip = true },
            { kind = "Thing.a.example.com", path = "count", name = "amount" },
            { kind = "Thing.b.example.com", skip = true },
        ]
    "#};
    generate(project.append("crdsmith.toml", ways_out)).succeeds();
    assert_eq!(project.files("generated/terraform/docs/resources").len(), 1);
}

#[test]
fn a_wrong_setting_is_an_error_at_its_line() {
    let crds = [thing(json!({"spec": {"type": "object", "properties": {"size": {"type": "string"}}}}))];
    let models = "models-only = true\nimport-path = \"example.com/m\"";
    for (settings, message) in [
        ("provider = \"my_operator\"".to_owned(), "a provider's name"),
        ("provider = \"terraform-provider-a\"".to_owned(), "cannot start with `terraform-`"),
        ("source = \"acme\"".to_owned(), "`namespace/name`"),
        ("import-path = \"a b\"".to_owned(), "not a Go import path"),
        ("models-only = true".to_owned(), "needs the folder's Go import path"),
        ("types = [\"Thing\"]".to_owned(), "needs `models-only`"),
        (format!("types = [\"Thng\"]\n{models}"), "did you mean `Thing`?"),
        (format!("types = [\"Thing.spec.size\"]\n{models}"), "is not an object"),
        ("options = [{ kind = \"Thng\" }]".to_owned(), "did you mean `Thing`?"),
        ("options = [{ kind = \"Thing\", version = \"v2\" }]".to_owned(), "has no version `v2`"),
        ("options = [{ kind = \"Thing\", path = \"spec.sise\" }]".to_owned(), "did you mean `size`?"),
        ("options = [{ kind = \"Thing\", path = \"spec\", name = \"mySpec\" }]".to_owned(), "try `my_spec`"),
    ] {
        generate(&project(&crds, &format!("[terraform]\n{settings}"))).exits(2).says(message).says("crdsmith.toml:4:");
    }
}

#[test]
fn go_mod_is_the_owners_once_it_exists() {
    let project = project(&[thing(json!({}))], "[terraform]\nimport-path = \"example.com/acme/provider\"");
    generate(&project).succeeds();
    project.edit(
        "generated/terraform/go.mod",
        "module example.com/acme/provider",
        "// Mine.\nmodule example.com/acme/provider",
    );
    crdsmith(project.root()).arg("check").run().succeeds();
    generate(&project).succeeds();
    assert!(project.read("generated/terraform/go.mod").starts_with("// Mine."));
}

#[test]
fn go_grows_with_distinct_types_and_not_with_their_uses() {
    let lines = |uses: usize| {
        let fields: Value = (0..50).map(|index| (format!("field{index}"), json!({"type": "string"}))).collect();
        let big = json!({"type": "object", "properties": fields});
        let project = project(&[thing((0..uses).map(|index| (format!("use{index}"), big.clone())).collect())], "");
        generate(&project).succeeds();
        let files = project.files("generated/terraform/internal/apis").into_values();
        files.map(|bytes| String::from_utf8(bytes).unwrap().lines().count()).sum::<usize>()
    };
    // A use is a line in the model and a line in its description.
    assert_eq!(lines(21) - lines(1), 40);
}

#[test]
fn a_page_stays_within_the_registrys_limit() {
    let prose = format!("The gist.\n\n{}", "More words. ".repeat(100));
    let field = |index| (format!("field{index}"), json!({"type": "string", "description": prose}));
    let project = project(
        &[thing(json!({"spec": {"type": "object", "properties": (0..500).map(field).collect::<Value>()}}))],
        "",
    );
    generate(&project).succeeds();
    let page = project.read("generated/terraform/docs/resources/thing_v1.md");
    assert!(page.len() < 500_000 && page.contains("`field499` (string, optional) The gist."));
}

#[test]
fn a_name_from_the_schema_is_no_shell_code() {
    let name = json!({"type": "string", "enum": ["a; echo $(b)"]});
    let project = project(&[thing(json!({"metadata": {"type": "object", "properties": {"name": name}}}))], "");
    generate(&project).succeeds();
    let script = project.read("generated/terraform/examples/resources/a_thing_v1/import.sh");
    assert!(script.ends_with("terraform import a_thing_v1.example default/example\n"), "{script}");
}

#[test]
fn a_page_with_too_many_types_leaves_out_the_last_and_links_to_none_of_them() {
    let long = "x".repeat(1000);
    let field = |index| {
        (
            format!("field{index}"),
            json!({"type": "object", "properties": {format!("{long}{index}"): {"type": "string"}}}),
        )
    };
    let project = project(&[thing((0..600).map(field).collect())], "");
    generate(&project).succeeds();
    let page = project.read("generated/terraform/docs/resources/thing_v1.md");
    assert!(page.len() < 500_000 && page.contains("more types are left out"));
    assert!(page.contains("`field0` ([Field0](#") && page.contains("`field599` (object, optional)"));
}
