//! The table against the source that reports its findings.

use std::collections::BTreeSet;

use crdsmith_tests::repository;
use regex::Regex;
use walkdir::WalkDir;

use super::table;

/// Returns the source at `path`, without tests, comments and the table itself.
fn source(path: &str) -> String {
    let entries = WalkDir::new(repository().join(path)).into_iter();
    let entries = entries.filter_entry(|entry| entry.path().file_stem().is_none_or(|stem| stem != "tests"));
    let mut source = String::new();
    for file in entries.map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_some_and(|extension| extension == "rs") && !file.ends_with("diagnostics/table.rs") {
            let text = std::fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            source.extend(code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")));
        }
    }
    source
}

fn matches(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Returns the names that are written as text. The compiler checks those that are written as a `Code`.
fn literal_names() -> BTreeSet<String> {
    let constructor = r#"(?:Diagnostic|Finding)::(?:error|warning|note|new|with_name)\(\s*(?:[\w:]+,\s*)?"([^"]*)""#;
    let both_crates = source("generator/src") + &source("schemas/src");
    &matches(constructor, &both_crates) | &matches(r#": &str = "([^"]*)";"#, &source("schemas/src/finding_names.rs"))
}

#[test]
fn every_name_in_the_source_is_in_the_table() {
    let listed = table().into_iter().map(|row| row.name).collect();
    let unlisted = &literal_names() - &listed;
    assert!(unlisted.is_empty(), "generator/src/diagnostics/table.rs lacks {unlisted:?}");
}

#[test]
fn every_row_of_the_table_is_reported_somewhere() {
    let generator =
        Regex::new(r"(\.is\(|== |!= )Code::\w+").unwrap().replace_all(&source("generator/src"), "").into_owned();
    let rules = matches(r"Rule::(\w+)", &source("generator/src/commands/diff"));
    let codes = &matches(r"Code::(\w+)", &generator) | &rules;
    let names = &literal_names() | &matches(r#""([a-z]+(?:-[a-z]+)+)""#, &generator);

    let folded = |name: &String| name.replace('-', "").to_lowercase();
    let reported: BTreeSet<String> = codes.iter().chain(&names).map(folded).collect();
    let unreported: Vec<_> =
        table().into_iter().map(|row| row.name).filter(|name| !reported.contains(&folded(name))).collect();
    assert!(unreported.is_empty(), "nothing reports {unreported:?}");
}
