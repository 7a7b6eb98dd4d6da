//! `generate` removes only what its own project wrote, and only after it has read everything.

use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt, symlink};

use crdsmith_tests::Project;

use super::{crd_of, run, with_kinds};

const CAT: &str = "generated/crds/pets.test_cats.yaml";
const DOG: &str = "generated/crds/pets.test_dogs.yaml";

/// A project with this `crdsmith.toml`, and its output.
fn generated(selectors: &[&str], settings: &str) -> Project {
    let project = with_kinds(selectors);
    project.write("crdsmith.toml", format!("crd-files = ['in']\n{settings}"));
    run(&project, "generate").succeeds();
    project
}

fn remove(project: &Project, path: &str) {
    std::fs::remove_file(project.path(path)).unwrap();
}

#[test]
fn the_files_of_a_kind_that_is_gone_are_removed() {
    for (gone, settings) in [
        ("Dog.pets.test", "outputs = ['crds']"),
        ("Dog.pets.test", ""),
        ("Cow.farm.test", "outputs = ['crds', 'docs']"),
    ] {
        let project = generated(&["Cat.pets.test", gone], settings);
        remove(&project, &format!("in/{gone}.json"));
        run(&project, "check").exits(1);
        run(&project, "generate").succeeds().never_says("kept-file");
        let fresh = generated(&["Cat.pets.test"], settings);
        assert!(project.files("generated/crds") == fresh.files("generated/crds"), "{gone}");
        assert_eq!(project.files("generated").len(), fresh.files("generated").len(), "{gone}");
    }
}

#[test]
fn the_crd_of_a_kind_that_is_left_out_or_has_changed_its_group_is_removed() {
    let project = generated(&["Cat.pets.test", "Cow.farm.test"], "outputs = ['crds']");
    project.append("crdsmith.toml", "\ngroups = ['pets.test']");
    run(&project, "generate").succeeds();
    assert!(project.files("generated/crds").keys().eq(["pets.test_cats.yaml"]));

    project.write("in/Cat.pets.test.json", crd_of("Cat.home.test")).edit("crdsmith.toml", "pets.test", "home.test");
    run(&project, "generate").succeeds();
    assert!(project.files("generated/crds").keys().eq(["home.test_cats.yaml"]));
}

#[test]
fn an_input_is_never_removed_or_replaced() {
    let source = generated(&["Cat.pets.test", "Dog.pets.test"], "outputs = ['crds']");
    for (input, arguments) in [
        ("generated/crds-upstream", "generated/crds-upstream"),
        ("out/crds-v1", "out/crds-v1/cat.yaml out/crds-v1/dog.yaml --out out"),
        ("generated/crds", "generated/crds"),
        ("generated/crds", "generated/crds/cat.yaml"),
        ("generated/crds", "link"),
    ] {
        let project = Project::empty();
        project
            .write(&format!("{input}/cat.yaml"), source.read(CAT))
            .write(&format!("{input}/dog.yaml"), source.read(DOG));
        symlink(input, project.path("link")).unwrap();
        let before = project.files(input);
        run(&project, &format!("generate {arguments} --only crds")).succeeds();
        let after = project.files(input);
        assert!(before.iter().all(|(name, text)| after.get(name) == Some(text)), "{arguments}");
    }

    let edited = source.read(CAT) + "# The only copy of this note.\n";
    source.write(CAT, &edited);
    run(&source, &format!("generate {CAT} --force")).exits(2).says("is an input");
    assert_eq!(source.read(CAT), edited);
}

#[test]
fn another_projects_output_stays() {
    let (project, other) = (generated(&["Cat.pets.test"], ""), generated(&["Cow.farm.test"], ""));
    let cow = other.read("generated/crds/farm.test_cows.yaml");
    project.write("generated/crds-farm/cows.yaml", &cow).write("generated/crds-backup/cats.yaml", project.read(CAT));
    project.write("generated/crds/vendored.yaml", &cow);
    let before = project.files("generated");
    run(&project, "generate").succeeds().says("kept generated/crds/vendored.yaml").never_says("crds-farm");
    run(&project, "check").succeeds();
    assert!(project.files("generated") == before);
}

#[test]
fn two_projects_of_one_group_can_write_to_one_folder() {
    for (settings, arguments) in [("out = '../deploy'", ""), ("", " --out deploy")] {
        let root = Project::empty();
        for kind in ["Cat", "Dog"] {
            root.write(&format!("{kind}/crd.json"), crd_of(&format!("{kind}.pets.test")));
            root.write(
                &format!("{kind}/crdsmith.toml"),
                format!("crd-files = ['crd.json']\noutputs = ['crds']\n{settings}"),
            );
        }
        for kind in ["Cat", "Dog", "Cat"] {
            run(&root, &format!("generate {kind}{arguments}")).succeeds();
        }
        assert_eq!(root.files("deploy/crds").len(), 2, "{settings}{arguments}");
    }
}

#[test]
fn a_run_that_has_not_read_everything_removes_nothing() {
    let project = generated(&["Cat.pets.test", "Dog.pets.test"], "outputs = ['crds']");
    run(&project, "generate in/Cat.pets.test.json").succeeds().says("kept-file");
    remove(&project, "in/Dog.pets.test.json");
    symlink("../unmounted", project.path("in/dogs")).unwrap();
    run(&project, "generate").succeeds().says("in/dogs leads nowhere").says("kept-file");
    assert!(project.path(DOG).exists());

    let kind = |name| {
        format!(
            "#[derive(kube::CustomResource, serde::Deserialize)] #[kube(group = \"pets.test\", version = \"v1\", kind = \"{name}\")] struct {name}Spec {{}}"
        )
    };
    let project = Project::new_crate("pets", &(kind("Cat") + &kind("Dog")));
    run(&project, "generate --only crds").succeeds();
    for rest in [
        "include!(concat!(env!(\"OUT_DIR\"), \"/dog.rs\"));",
        "const LEGS: u8 = 4\nfn bark() {}",
        &format!("#[cfg(has_dogs)] {}", kind("Dog")),
        "struct Dog; impl kube::CustomResourceExt for Dog {}",
    ] {
        project.write("src/lib.rs", kind("Cat") + rest);
        run(&project, "generate --only crds").succeeds().says("kept-file");
        assert!(project.path(DOG).exists(), "{rest}");
    }
}

#[test]
fn a_rewritten_file_keeps_its_mode() {
    let project = generated(&["Cat.pets.test"], "outputs = ['crds']");
    for mode in [0o600, 0o444, 0o775] {
        project.append(CAT, "# stale\n");
        std::fs::set_permissions(project.path(CAT), Permissions::from_mode(mode)).unwrap();
        run(&project, "generate").succeeds();
        assert!(!project.read(CAT).contains("stale"));
        assert_eq!(project.path(CAT).metadata().unwrap().permissions().mode() & 0o777, mode);
        std::fs::set_permissions(project.path(CAT), Permissions::from_mode(0o644)).unwrap();
    }
}
