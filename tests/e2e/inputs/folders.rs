//! Every CRD in the input is read, or a message says that it is not.

use std::os::unix::fs::symlink;

use crdsmith_tests::{Project, Run};
use indoc::indoc;

use super::{crd_of, run, with_kinds};
use crate::crdsmith;

fn output_of(project: &Project, arguments: &str) -> Vec<(String, Vec<u8>)> {
    _ = std::fs::remove_dir_all(project.path("generated"));
    run(project, &format!("generate {arguments}")).succeeds();
    project.files("generated").into_iter().collect()
}

#[test]
fn linked_folders_are_read_and_each_file_only_once() {
    let project = with_kinds(&["Cat.pets.test"]);
    project.write("vendor/dog.json", crd_of("Dog.pets.test"));
    let expected = output_of(&project, "in vendor");
    for (target, link) in [("../vendor", "in/linked"), ("../vendor/dog.json", "in/again.json"), (".", "in/loop")] {
        symlink(target, project.path(link)).unwrap();
        assert!(output_of(&project, "in") == expected, "{link}");
    }
    assert!(output_of(&project, "in in/Cat.pets.test.json vendor") == expected);
    symlink("absent.yaml", project.path("in/broken.yaml")).unwrap();
    run(&project, "lint in").exits(2).says("in/broken.yaml");
}

#[test]
fn the_order_of_arguments_changes_no_byte() {
    let project = with_kinds(&["Cat.pets.test", "Dog.pets.test", "Cow.farm.test"]);
    let mut files = Vec::from_iter(project.files("in").into_keys().map(|name| format!("in/{name}")));
    let expected = output_of(&project, &files.join(" "));
    for _ in 0..2 {
        files.rotate_left(1);
        assert!(output_of(&project, &files.join(" ")) == expected, "{files:?}");
        project.write("crdsmith.toml", format!("crd-files = {files:?}"));
        assert!(output_of(&project, ".") == expected, "{files:?}");
    }
}

#[test]
fn a_document_that_is_nearly_a_crd_is_an_error() {
    let (project, dog) = (with_kinds(&["Cat.pets.test"]), crd_of("Dog.pets.test"));
    let kind = r#""kind": "CustomResourceDefinition","#;
    for text in [
        dog.replace(kind, r#""Kind": "CustomResourceDefinition","#),
        dog.replace(kind, r#""kind": "CustomResourceDefintion","#),
        dog.replace(kind, r#""kind": "customresourcedefinition","#),
        dog.replace(kind, r#""kind": "CRD","#),
        dog.replace(kind, ""),
        dog.replace("apiVersion", "apiversion"),
        dog.replace("apiextensions.k8s.io", "apiextension.k8s.io"),
        format!("[{dog}]"),
    ] {
        project.write("in/dog.json", &text);
        run(&project, "generate in").exits(2).says("in/dog.json:");
    }
    project.write(
        "in/dog.json",
        dog.replace("apiextensions.k8s.io", "apiextensions.crossplane.io").replace("CustomRes", "CompositeRes"),
    );
    run(&project, "generate in").succeeds();
}

#[test]
fn kubebuilders_folder_is_read_without_its_patches() {
    let project = Project::empty();
    project.write("config/crd/bases/pets.test_cats.yaml", crd_of("Cat.pets.test"));
    let expected = output_of(&project, "config/crd");
    let patch = indoc! {"
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: cats.pets.test
    "};
    project
        .write(
            "config/crd/kustomization.yaml",
            "resources:\n- bases/pets.test_cats.yaml\npatches:\n#- path: patches/webhook.yaml",
        )
        .write(
            "config/crd/kustomizeconfig.yaml",
            "nameReference:\n- kind: Service\n  fieldSpecs: [{kind: CustomResourceDefinition}]",
        )
        .write("config/crd/patches/webhook.yaml", format!("{patch}spec:\n  conversion: {{strategy: Webhook}}"))
        .write("config/crd/patches/ca.yaml", format!("{patch}  annotations: {{inject-ca-from: $(NAMESPACE)/$(NAME)}}"))
        .write("config/crd/patches/served.yaml", "- {op: replace, path: /spec/versions/0/served, value: true}");
    assert!(output_of(&project, "config/crd") == expected);
    run(&project, "lint config/crd --deny-warnings").succeeds().says("skipped 2 CRD patches and 3 kustomize files");
    run(&project, "diff config/crd --against config/crd/bases").succeeds().says("no breaking changes");

    project.edit("config/crd/bases/pets.test_cats.yaml", r#""scope": "Namespaced","#, "");
    run(&project, "lint config/crd").exits(1).says("scope");
}

#[test]
fn utf_16_is_read_after_a_byte_order_mark() {
    let project = with_kinds(&["Cat.pets.test"]);
    let expected = output_of(&project, "in");
    let as_yaml = project.read("generated/crds/pets.test_cats.yaml").replace('\n', "\r\n");
    for text in [crd_of("Cat.pets.test"), as_yaml] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
            project.write("cat.yaml", &bytes);
            assert!(output_of(&project, "cat.yaml") == expected);
            let input = std::fs::File::open(project.path("cat.yaml")).unwrap();
            assert!(crdsmith(project.root()).args(["lint", "-"]).stdin(input).output().unwrap().status.success());

            project.write("cat.yaml", &bytes[..bytes.len() - 1]);
            crdsmith(project.root()).args(["lint", "cat.yaml"]).run().exits(2).says("UTF-16");
        }
    }
}
