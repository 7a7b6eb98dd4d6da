//! What generation says of a broken `mirrors` or `converts_from`.

use crdsmith_tests::{Project, Run};

use crate::crdsmith;

fn line_of(project: &Project, file: &str, text: &str) -> usize {
    project.read(file).lines().position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn taking_tolerations_out_of_either_mirror_fails_and_names_both_places() {
    const FILE: &str = "src/etcd/v1alpha2.rs";
    let project = Project::examples();
    let original = project.read(FILE);
    for (mirror, source) in [("ObservedSpec", "EtcdClusterSpec"), ("EtcdMemberSpec", "ObservedSpec")] {
        let (before, after) = original.split_at(original.find(&format!("pub struct {mirror}")).unwrap());
        project.write(FILE, before.to_owned() + &after.replacen("pub tolerations:", "pub taints:", 1));
        let marker = line_of(&project, FILE, &format!("mirrors({source}"));
        let failed = crdsmith(project.root()).arg("generate").run().exits(2);
        failed
            .says(&format!("`{mirror}` mirrors `{source}`, but has no field `tolerations`"))
            .says(&format!("{FILE}:{marker}:"))
            .says("pub tolerations: Option<Vec<Toleration>>")
            .says(&format!("`{source}` has it here"));
        assert!(!project.path("generated").exists());
    }
}

/// Each `//~` comment in the fixture is part of an error that points at its line, and there is no other error.
#[test]
fn every_mistake_is_reported_in_one_run() {
    let project = Project::fixture("rust/relations");
    let failed = crdsmith(project.root()).args(["generate", "--format", "github"]).run().exits(2);
    let output = failed.output();
    let errors: Vec<_> = output.lines().filter(|line| line.starts_with("::error")).collect();
    let source = project.read("src/lib.rs");
    let expected: Vec<_> =
        (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once(" //~ ")?.1))).collect();
    for (line, words) in &expected {
        let is_it = |error: &&str| error.contains(&format!("line={line},")) && error.contains(words);
        assert!(errors.iter().any(is_it), "line {line}: {words}\n{output}");
    }
    assert_eq!(errors.len(), expected.len(), "{output}");
}

#[test]
fn a_mirror_of_fields_that_generated_code_cannot_see_is_an_error() {
    let project = Project::examples();
    project.edit("src/etcd/v1alpha2.rs", "pub cluster_name", "cluster_name");
    let failed = crdsmith(project.root()).arg("generate").run().exits(2);
    failed.says("uses the fields of `EtcdMemberSpec`, and that code cannot see them").says("`pub(crate)`");
}

#[test]
fn from_and_dropped_take_every_spelling_of_a_path() {
    let generated = |from: &str, dropped: &str| {
        let source = indoc::formatdoc! {r#"
            use crdsmith::Api;
            use serde::{{Deserialize, Serialize}};
            #[derive(Api, Clone, Debug, Default, Deserialize, Serialize)]
            pub struct Tls {{
                #[serde(rename = "ca.names")] pub names: Option<Vec<String>>,
                #[serde(rename = "ca.crt")] pub certificate: Option<String>,
            }}
            #[derive(Api, Clone, Debug, Deserialize, Serialize)]
            pub struct Old {{ pub tls: Tls }}
            #[derive(Api, Clone, Debug, Deserialize, kube::CustomResource, Serialize)]
            #[kube(group = "example.com", version = "v1", kind = "Thing")]
            #[crd(converts_from(Old, dropped("{dropped}")))]
            pub struct New {{ #[crd(from = "{from}")] pub names: Option<Vec<String>> }}
        "#};
        let project = Project::new_crate("paths", &source);
        let run = crdsmith(project.root()).args(["generate", "--only", "rust"]).run();
        (run, project)
    };
    for prefix in ["tls", ".tls", "tls[]", "tls[*]"] {
        let (run, project) = generated(&format!("{prefix}.ca.names"), &format!("{prefix}.ca.crt"));
        run.succeeds();
        assert!(project.read("generated/rust/paths.rs").contains("names: old.tls.names.as_ref()"), "{prefix}");
    }
    generated("tls.ca.names[]", "tls.ca.crt").0.exits(2).says("the path ends at `names[*]`, which is not a field");
}
