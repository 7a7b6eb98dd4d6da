//! What `--against` takes.

use crdsmith_tests::{Project, Run, tool, yaml};
use indoc::{formatdoc, indoc};

use super::{changes, diff, listed};
use crate::crds::crd;
use crate::crdsmith;

fn git(project: &Project, arguments: &[&str]) -> String {
    let mut git = tool("git");
    git.current_dir(project.root()).env("GIT_CONFIG_GLOBAL", "/dev/null");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]);
    git.args(arguments).run().succeeds().stdout
}

fn commit(project: &Project, tag: &str) {
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-q", "-m", tag], &["tag", tag]] {
        git(project, arguments);
    }
}

fn cat(fields: &str) -> String {
    format!("{:#}", crd("pets.test", "Cat", yaml(&format!("{{type: object, properties: {{{fields}}}}}"))))
}

fn library(name: &str, project: &Project, dir: &str) {
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nserde = {{ version = '1', features = ['derive'] }}\nschemars = '1'"
    );
    let derive = "#[derive(Clone, Debug, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]";
    project.write(&format!("{dir}Cargo.toml"), manifest);
    project.write(
        &format!("{dir}src/lib.rs"),
        format!("{derive}\npub struct Part {{\n    pub size: u8,\n    pub old: bool,\n}}\n"),
    );
}

#[test]
fn a_commit_is_read_with_its_path_dependencies_and_nothing_is_touched() {
    let (outside, submodule) = (Project::empty(), Project::empty());
    library("outside", &outside, "");
    library("module", &submodule, "");
    commit(&submodule, "first");
    let project = Project::new_crate(
        "api",
        indoc! {r#"
            #[derive(Clone, Debug, kube::CustomResource, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
            #[kube(group = "git.diff.test", version = "v1", kind = "Cat")]
            pub struct CatSpec { pub inside: inside::Part, pub outside: outside::Part, pub module: module::Part }
        "#},
    );
    library("inside", &project, "inside/");
    let beside = outside.root().file_name().unwrap().display();
    let dependencies = formatdoc! {"
        inside = {{ path = 'inside' }}
        outside = {{ path = '../{beside}' }}
        module = {{ path = 'module' }}
    "};
    project.append("Cargo.toml", &dependencies);
    project.write(".gitignore", "target\nCargo.lock\n").write(".gitattributes", "src export-ignore\n");
    project.write("crdsmith.toml", "required-version = '=0.0.1'");
    git(&project, &["init", "-q"]);
    git(&project, &["submodule", "-q", "add", submodule.root().to_str().unwrap(), "module"]);
    commit(&project, "v1");
    project
        .write("crdsmith.toml", "")
        .cargo()
        .args(["metadata", "--offline", "--format-version", "1"])
        .run()
        .succeeds();
    diff(&project, &["--against", "v1", "--locked"]).succeeds().says("no breaking changes");

    project.edit("inside/src/lib.rs", "pub old: bool,", "").edit("module/src/lib.rs", "u8", "String");
    git(&project, &["add", "inside"]);
    let before = project.files("");
    let found = changes(&project, &["--against", "HEAD"]);
    assert_eq!(listed(&found), ["field-removed spec.inside.old", "type-changed spec.module.size"]);
    diff(&project, &["--against", "v1"]).exits(1).says("v1:inside/src/lib.rs:4:").never_says("crdsmith-diff-");
    assert!(project.files("") == before);
}

#[test]
fn source_is_compared_with_the_crds_that_were_shipped() {
    let project = Project::new_crate(
        "api",
        indoc! {r#"
            #[derive(Clone, Debug, kube::CustomResource, serde::Deserialize, serde::Serialize, crdsmith::Api)]
            #[kube(group = "pets.test", version = "v1", kind = "Cat", namespaced)]
            #[crd(optional_spec)]
            pub struct CatSpec { #[crd(terraform(name = "years"))] pub age: Option<u32> }
        "#},
    );
    let foreign = crd("other.test", "Dog", yaml("{type: object}"));
    project.write("deploy/cat.json", cat("age: {type: integer, format: uint32, minimum: 0, nullable: true}"));
    project.write("deploy/dog.json", foreign.to_string()).write("crdsmith.toml", "groups = ['pets.test']");
    project.cargo().args(["metadata", "--offline", "--format-version", "1"]).run().succeeds();
    assert_eq!(listed(&changes(&project, &["--against", "deploy"])), [""; 0]);
    project.edit("src/lib.rs", "u32", "u8");
    assert_eq!(
        listed(&changes(&project, &["--against", "deploy"])),
        ["bound-tightened spec.age", "format-changed spec.age"]
    );
}

#[test]
fn crd_files_are_compared_with_their_former_selves() {
    let project = Project::empty();
    project.write("README", "");
    commit(&project, "empty");
    project.write("api/crds/cat.json", cat("a: {type: string}"));
    commit(&project, "v1");
    project.write("api/crds/cat.json", cat(""));

    for arguments in [["api/crds", "--against", "v1"], ["api/crds/cat.json", "--against", "v1:api/crds"]] {
        assert_eq!(listed(&changes(&project, &arguments)), ["field-removed spec.a"]);
    }
    for against in ["v1", "v1:./crds", "v1:api"] {
        crdsmith(project.path("api")).args(["diff", "crds", "--against", against]).run().exits(1);
    }
    diff(&project, &["api/crds", "--against", "empty"]).succeeds().says("did not exist in `empty`");
    project.write("api/crdsmith.toml", "crd-files = ['crds']");
    diff(&project, &["api", "--against", "empty"]).succeeds().says("did not exist in `empty`");
    commit(&project, "v2");
    project.write("api/crds/cat.json", cat("").replace("Namespaced", "Cluster"));
    assert_eq!(listed(&changes(&project, &["api", "--against", "v2"])), ["scope-changed"]);
}

#[test]
fn an_unusable_baseline_is_not_a_finding() {
    let project = Project::empty();
    project.write("cat.json", "{ broken");
    diff(&project, &["cat.json", "--against", "main"]).exits(2).says("there is no path `main`");
    commit(&project, "v1");
    project.write("cat.json", cat("")).write("v1/cat.json", cat(""));
    for (against, message) in [
        ("v9", "git has no commit `v9`"),
        ("v1", "both a path and a git ref"),
        ("v1:nowhere", "has no `nowhere`"),
        ("v1^0", "in the old API"),
        ("v1^0", "v1^0:cat.json:1:"),
    ] {
        diff(&project, &["cat.json", "--against", against]).exits(2).says(message);
    }
    diff(&project, &["cat.json", "--against", "./v1"]).succeeds();
}

#[test]
fn a_file_that_a_glob_no_longer_matches_is_still_compared() {
    let dog = |fields| cat(fields).replace("Cat", "Dog").replace("cats", "dogs");
    let project = Project::empty();
    project.write("crds/cat.json", cat("a: {type: string}")).write("crds/dog.json", dog("a: {type: string}"));
    project.write("examples/old/dog.json", dog("b: {type: string}"));
    commit(&project, "v1");
    let found = |files: &[&str]| listed(&changes(&project, &[files, &["--against", "HEAD"]].concat()));
    assert_eq!(found(&["crds/cat.json"]), [""; 0]);

    git(&project, &["mv", "crds/dog.json", "crds/hound.json"]);
    assert_eq!(found(&["crds/cat.json", "crds/hound.json"]), [""; 0]);
    assert_eq!(found(&["crds/cat.json"]), [""; 0]);
    project.write("crds/hound.json", dog(""));
    assert_eq!(found(&["crds/cat.json", "crds/hound.json"]), ["field-removed spec.a"]);
    assert_eq!(found(&["crds/hound.json"]), ["field-removed spec.a"]);

    git(&project, &["rm", "-qf", "crds/hound.json"]);
    assert_eq!(found(&["crds/cat.json"]), ["kind-removed"]);
    project.write("crds/cat.json", cat("a: {type: string}") + &dog("a: {type: string}"));
    assert_eq!(found(&["crds/cat.json"]), [""; 0]);
}

#[test]
fn a_glob_after_against_is_refused() {
    let project = Project::empty();
    project
        .write("old/a.json", cat(""))
        .write("old/b.json", cat("").replace("pets", "farm"))
        .write("new/a.json", cat(""));
    diff(&project, &["new", "--against", "old/a.json", "old/b.json"]).exits(2).says("takes one path");
}

#[test]
fn a_submodule_without_its_old_commit_is_no_baseline() {
    let kind = |fields| {
        format!(
            "#[derive(kube::CustomResource, serde::Deserialize)] #[kube(group = \"pets.test\", version = \"v1\", kind = \"Cat\")] struct CatSpec {{ {fields} }}"
        )
    };
    let submodule = Project::empty();
    submodule.write("mod.rs", kind("a: u8")).write("cat.json", cat("a: {type: string}"));
    commit(&submodule, "first");
    let origin = Project::new_crate("api", &format!("mod cats;\n{}", kind("").replace("Cat", "Dog")));
    origin.write("crds/dog.json", cat("").replace("Cat", "Dog").replace("cats", "dogs"));
    origin.cargo().args(["metadata", "--offline", "--format-version", "1"]).run().succeeds();
    git(&origin, &["init", "-q"]);
    let url = format!("file://{}", submodule.root().display());
    for path in ["src/cats", "crds/cats"] {
        git(&origin, &["submodule", "-q", "add", "--name", &path.replace('/', "-"), &url, path]);
    }
    commit(&origin, "v1");
    submodule.write("mod.rs", kind("")).write("cat.json", cat(""));
    commit(&submodule, "second");
    git(&submodule, &["tag", "--delete", "first"]);
    git(&origin, &["submodule", "-q", "update", "--remote"]);
    commit(&origin, "v2");

    let clone = Project::empty();
    git(&clone, &["clone", "-q", "--recurse-submodules", "--shallow-submodules", origin.root().to_str().unwrap(), "."]);
    for path in [".", "crds"] {
        diff(&clone, &[path, "--against", "v1"]).exits(2).says("git lacks the commit").says("--unshallow");
    }
    git(&clone, &["submodule", "-q", "foreach", "git fetch -q --unshallow"]);
    for path in [".", "crds"] {
        assert_eq!(listed(&changes(&clone, &[path, "--against", "v1"])), ["field-removed spec.a"]);
    }
}
