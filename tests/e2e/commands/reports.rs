use crdsmith_tests::{Project, Run, tool};
use serde_json::{Value, json};

use super::{WIDGET_CRD, add_field, generated_widget, kind, run};
use crate::crdsmith;

fn broken() -> Project {
    Project::new_crate("widgets", &kind("Widget").replace("i32", "Missing"))
}

#[test]
fn json_gives_the_outcome_and_every_place() {
    let report: Value = serde_json::from_str(&run(&broken(), "generate --format json").exits(2).stdout).unwrap();
    let error = &report["diagnostics"][0];
    assert_eq!(report["outcome"], "failed");
    assert_eq!(
        json!([error["level"], error["file"], error["line"], error["column"]]),
        json!(["error", "src/lib.rs", 4, 15])
    );

    let project = generated_widget();
    add_field(&project);
    let report: Value =
        serde_json::from_str(&run(&project, "check --only crds --format json").exits(1).stdout).unwrap();
    assert_eq!(report["diagnostics"][0]["file"], WIDGET_CRD);
    assert!(report["diagnostics"][0]["diff"].as_str().unwrap().contains("colour:"));
}

#[test]
fn github_gets_one_line_for_each_finding_with_a_path_from_the_checkout() {
    let project = broken();
    let mut command = crdsmith(project.path("src"));
    command.env("GITHUB_WORKSPACE", project.root().canonicalize().unwrap()).args(["generate", "--format", "github"]);
    let annotations = command.run().exits(2).stdout;
    assert!(annotations.starts_with("::error file=src/lib.rs,line=4,col=15,title="), "{annotations}");
    assert_eq!(annotations.lines().count(), 1);
}

#[test]
fn colour_is_for_terminals_and_those_who_force_it() {
    let project = broken();
    let is_coloured = |variables: &[&str]| {
        let mut command = crdsmith(project.root());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        command.arg("generate").run().stderr.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let project = Project::empty();
    let completions = run(&project, "completions bash").succeeds().stdout;
    for command in ["generate", "check", "lint", "validate", "test", "diff", "import", "init"] {
        run(&project, &format!("{command} --help")).succeeds().says("Example");
        assert!(completions.contains(&format!("crdsmith,{command})")), "{command}");
    }
}

#[test]
fn a_folder_without_a_project_says_what_to_name() {
    run(&Project::empty(), "generate").exits(2).says("no Cargo.toml or crdsmith.toml");
    run(&Project::empty(), "generate nowhere").exits(2).says("nowhere");
    run(&broken(), "generate src/lib.rs").exits(2).says("name the folder of its Cargo.toml");
}

#[test]
fn a_missing_import_is_one_message_that_names_it() {
    let source = kind("Widget").replace("pub size: i32", "#[serde(default)] pub sizes: BTreeMap<String, i32>");
    let output = run(&Project::new_crate("widgets", &source), "generate").exits(2).output();
    assert!(output.matches("error[").count() == 1 && output.contains("`use std::collections::BTreeMap;`"), "{output}");
}

#[test]
fn of_a_very_long_line_only_the_place_is_shown() {
    let source = format!("/*{}*/{}", " ".repeat(5000), kind("Widget").replace('\n', " ").replace("i32", "Missing"));
    let place = format!("src/lib.rs:1:{}", source.find("Missing").unwrap() + 1);
    run(&Project::new_crate("widgets", &source), "generate").exits(2).says(&place).never_says("pub size");
}

#[test]
fn a_terminal_is_told_what_a_slow_run_waits_for() {
    let project = Project::empty();
    project.write("crdsmith.toml", "crd-command = ['sleep', '3']");
    let mut terminal = tool("script");
    terminal.env("CRDSMITH", crdsmith(".").get_program()).env("TERM", "xterm").env_remove("NO_COLOR");
    terminal.args(["--quiet", "--command", r#""$CRDSMITH" generate"#, "/dev/null"]).current_dir(project.root());
    std::thread::scope(|scope| {
        scope.spawn(|| run(&project, "generate").says("printed no CRD").never_says("Waiting"));
        terminal.run().says("Waiting for `crd-command`...").says("\x1b[");
    });
}
