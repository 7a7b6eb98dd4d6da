//! `crdsmith explain`, and the manual's index of findings.

use std::fmt::Write;

use crdsmith_tests::{Finished, Project, Run, repository};
use serde_json::Value;
use snapbox::{Data, IntoData, assert_data_eq};

use super::table;
use crate::crdsmith;

const INTRODUCTION: &str = "\
<!-- Generated from generator/src/diagnostics/table.rs: SNAPSHOTS=overwrite cargo test --workspace --test e2e findings::explain -->

# Findings

Every error, warning and note has a stable name, which its message shows in brackets and `--format json` gives as `name`.
`crdsmith explain NAME` prints its row of this page.

An error fails the command. A warning fails it only with `--deny-warnings`, and a note never does. Warnings and notes can
be [allowed](commands.md#allowing-a-warning) by name, kind and path. Checks run in stages, so one error can hide the
findings of later stages.

See also [limits](limits.md), [CEL](cel.md) and [breaking changes](breaking-changes.md).
";

fn run(arguments: &str) -> Finished {
    crdsmith(Project::empty().root()).args(arguments.split(' ')).run()
}

#[test]
fn the_index_in_the_manual_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for rows in table().chunk_by(|row, next| row.area == next.area) {
        write!(page, "\n## {}\n\n| Name | Level | Meaning | Way out |\n|---|---|---|---|\n", rows[0].area).unwrap();
        for row in rows {
            let others = row.other_levels.iter().map(|other| format!("; {} {}", other.level, other.when));
            let levels = row.level.clone() + &others.collect::<String>();
            let cells = [&format!("`{}`", row.name), &levels, &row.explanation, &row.help];
            writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | ")).unwrap();
        }
    }
    assert_data_eq!(page.raw(), Data::read_from(&repository().join("docs/reference/findings.md"), None).raw());
}

#[test]
fn a_name_gives_its_row_alone() {
    let row = table().into_iter().find(|row| row.name == "column-path").unwrap();
    let printed = run("explain column-path").succeeds().never_says("column-type").stdout;
    for part in ["column-path: warning", &row.explanation, &row.other_levels[0].when, &row.help, "[[allow]]"] {
        assert!(printed.contains(part), "{part:?} is not in:\n{printed}");
    }
    run("explain yaml-syntax").succeeds().says("yaml-syntax: error").never_says("[[allow]]");

    let report: Value = serde_json::from_str(&run("explain column-path --format json").succeeds().stdout).unwrap();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!((&report["outcome"], &report["findings"][0]["name"]), (&"ok".into(), &"column-path".into()));
}

#[test]
fn no_name_lists_all_and_the_shell_completes_them() {
    let (listed, completions) = (run("explain").succeeds().stdout, run("completions zsh").succeeds().stdout);
    for row in table() {
        assert!(listed.contains(&format!("\n  {} ", row.name)), "{} is not listed", row.name);
        assert!(completions.contains(&row.name), "{} is not completed", row.name);
    }
    run("explain --help").succeeds().never_says("yaml-syntax");
}

#[test]
fn an_unknown_name_fails_with_a_suggestion() {
    run("explain colum-path").exits(2).says("did you mean `column-path`?");
    let report: Value = serde_json::from_str(&run("explain colum-path --format json").exits(2).stdout).unwrap();
    assert_eq!(report["outcome"], "failed");
}
