use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crdsmith_tests::{Finished, Project, Run, tool};

use super::{WIDGET_CRD, add_field, generated_widget, kind, run};
use crate::crdsmith;

/// Runs `generate` from a shell, after `prefix`.
fn generate_in_shell(project: &Project, prefix: &str) -> Finished {
    let script = format!("{prefix} \"$0\" generate --offline");
    Command::new("sh").args(["-c", &script]).arg(crdsmith(".").get_program()).current_dir(project.root()).run()
}

/// No file can grow past 1 KiB. `signal` is `env`'s option for the signal that says so.
fn generate_with_little_room(project: &Project, signal: &str) -> Finished {
    generate_in_shell(project, &format!("ulimit -c 0; ulimit -f 2; exec env {signal}=XFSZ"))
}

/// A project with a changed source. Cargo's answer is cached, so the first write is one of the output.
fn stale_widget() -> Project {
    let project = generated_widget();
    generate_in_shell(&project, "exec env").succeeds();
    add_field(&project);
    project
}

#[test]
fn a_full_disk_leaves_the_old_output_and_nothing_else() {
    let project = stale_widget();
    let before = project.files("generated");
    generate_with_little_room(&project, "--ignore-signal").exits(2).says("cannot write");
    assert_eq!(project.files("generated"), before);
}

#[test]
fn a_run_killed_while_it_writes_leaves_the_old_output_and_the_next_run_mends_it() {
    let project = stale_widget();
    let before = project.files("generated");
    assert_eq!(generate_with_little_room(&project, "--default-signal").code, None);
    let after = project.files("generated");
    assert!(after.len() > before.len(), "the run was not killed in mid-write");
    assert!(before.iter().all(|(name, text)| after[name] == *text));

    run(&project, "generate").succeeds();
    assert!(project.files("generated").keys().eq(before.keys()));
    run(&project, "check").succeeds();
}

/// Permissions do not bind root, so that user runs crdsmith as another, from a copy that anyone can reach.
#[test]
fn a_read_only_folder_stops_the_run_before_any_change_and_check_still_works() {
    let project = Project::empty();
    project
        .write("input.yaml", generated_widget().read(WIDGET_CRD))
        .write("crdsmith.toml", "crd-files = ['input.yaml']");
    run(&project, "generate").succeeds();
    project.edit("input.yaml", "size", "weight").edit("input.yaml", "size", "weight");
    let before = project.files("generated");

    let shell = |script: &str| {
        tool("sh").args(["-ec", script]).arg(crdsmith(".").get_program()).current_dir(project.root()).run().succeeds()
    };
    shell(r#"cp "$0" crdsmith; chmod -R a+rwX .; chmod -R a-w generated/terraform"#);
    let unprivileged = |command: &str| {
        let mut crdsmith = Command::new(project.path("crdsmith"));
        if project.root().metadata().unwrap().uid() == 0 {
            crdsmith.uid(u16::MAX.into());
        }
        crdsmith.arg(command).current_dir(project.root()).run()
    };
    unprivileged("generate").exits(2).says("cannot write generated/terraform/");
    unprivileged("check").exits(1).says("is stale");
    assert_eq!(project.files("generated"), before);

    shell("chmod -R a+w generated");
    unprivileged("generate").succeeds();
    unprivileged("check").succeeds();
}

#[test]
fn a_folder_that_cannot_be_made_stops_the_run_before_any_change() {
    let project = generated_widget();
    std::fs::remove_dir_all(project.path("generated/terraform")).unwrap();
    project.write("generated/terraform", "a file");
    add_field(&project);
    let before = project.files("generated");
    run(&project, "generate").exits(2).says("generated/terraform");
    assert_eq!(project.files("generated"), before);
}

#[test]
fn no_link_in_the_output_leads_a_write_outside() {
    for link in ["generated/crds", "generated/terraform/internal"] {
        let (project, outside) = (generated_widget(), Project::empty());
        std::fs::remove_dir_all(project.path(link)).unwrap();
        symlink(outside.root(), project.path(link)).unwrap();
        run(&project, "generate --force").exits(2).says("is a symbolic link");
        assert!(outside.files("").is_empty());
    }
}

#[test]
fn a_link_in_place_of_a_file_is_replaced_and_not_followed() {
    let (project, outside) = (generated_widget(), Project::empty());
    outside.write("kept.yaml", project.read(WIDGET_CRD));
    let before = outside.files("");
    std::fs::remove_file(project.path(WIDGET_CRD)).unwrap();
    symlink(outside.path("kept.yaml"), project.path(WIDGET_CRD)).unwrap();
    symlink(outside.root(), project.path("generated/crds-Linked")).unwrap();
    add_field(&project);

    run(&project, "generate").exits(2).says("--force");
    run(&project, "generate --force").succeeds();
    assert_eq!(outside.files(""), before);
}

#[test]
fn no_name_from_the_input_leads_a_write_outside() {
    let project = Project::new_crate("widgets", &kind("Widget").replace("namespaced", r#"plural = "../../../x""#));
    run(&project, "generate").exits(2);
    project.write("src/lib.rs", kind("Widget"));
    for config in
        ["[docs]\nfile = '../../x.md'", "[feature-sets]\n'../../x' = []", "[[crds.destinations]]\nbundle = '../x'"]
    {
        project.write("crdsmith.toml", config);
        run(&project, "generate").exits(2);
    }
    assert!(project.files("").keys().eq(["Cargo.lock", "Cargo.toml", "crdsmith.toml", "src/lib.rs"]));
}

#[test]
fn runs_at_the_same_time_all_succeed_and_agree() {
    let project = generated_widget();
    let expected = project.files("generated");
    std::fs::remove_dir_all(project.path("generated")).unwrap();
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| run(&project, "generate").succeeds()))));
    assert_eq!(project.files("generated"), expected);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = crdsmith(".").arg("config-schema").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_names_of_a_builtin_kind_are_no_paths() {
    let builtin = super::kind("Widget").replace("pub struct", "#[crd(builtin)]\npub struct");
    for (old, new, complaint) in [
        ("acme.io", "../x", r#"the group "../x""#),
        ("v1", "v1/x", r#"the version "v1/x""#),
        ("namespaced", r#"plural = "a/b""#, r#"the plural "a/b""#),
    ] {
        let project = Project::new_crate("widgets", &builtin.replace(old, new));
        run(&project, "generate").exits(2).says(complaint).says("--> src/lib.rs:2:");
        assert!(!project.path("generated").exists());
    }
}
