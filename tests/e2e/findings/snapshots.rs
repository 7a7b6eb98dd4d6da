//! Every finding as a user sees it. The transcripts in `tests/fixtures/findings/` hold the inputs and the messages.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crdsmith_tests::repository;
use regex::Regex;
use snapbox::{Data, IntoData, assert_data_eq};

use super::table;
use super::transcript::TranscriptRunner;

fn transcripts(folder: &str) -> Vec<PathBuf> {
    let entries = repository().join("tests/fixtures/findings").join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn replay_all(folder: &str, runner: &TranscriptRunner) {
    for path in transcripts(folder) {
        let replayed = runner.replay(&std::fs::read_to_string(&path).unwrap());
        assert_data_eq!(replayed.raw(), Data::read_from(&path, None).raw());
    }
}

#[test]
fn the_messages_on_files_match_their_snapshots() {
    replay_all("files", &TranscriptRunner::without_crate());
}

#[test]
fn the_messages_on_rust_match_their_snapshots() {
    replay_all("rust", &TranscriptRunner::with_crate());
}

#[test]
fn the_snapshots_show_every_finding_and_only_at_levels_of_the_table() {
    let title = Regex::new(r"(?m)^(error|warning|note)\[[\w-]+\]").unwrap();
    let mut shown = BTreeSet::new();
    for path in [transcripts("files"), transcripts("rust")].concat() {
        let text = std::fs::read_to_string(path).unwrap();
        shown.extend(title.find_iter(&text).map(|found| found.as_str().to_owned()));
    }
    let (mut usual, mut others) = (BTreeSet::new(), BTreeSet::new());
    for row in table() {
        usual.insert(format!("{}[{}]", row.level, row.name));
        others.extend(row.other_levels.iter().map(|other| format!("{}[{}]", other.level, row.name)));
    }
    let (unshown, unlisted) = (&usual - &shown, &(&shown - &usual) - &others);
    assert!(unshown.is_empty(), "add a case to tests/fixtures/findings/ for {unshown:?}");
    assert!(unlisted.is_empty(), "generator/src/diagnostics/table.rs lacks {unlisted:?}");
}
