//! Each file in `tests/fixtures/reading/cases` is a project that says in its comments what must come of it.
//!
//! - `//= PATH JSON`: the CRD has at least this there. A null member is one that it must not have.
//! - `//= kinds A B`: these are all the kinds.
//! - `//= spelled NAME PATH`: generated Rust names the type so; `PATH` ends in `?` if it cannot see the fields.
//! - `//~ level[name] «token» words`: a message at that token of this line has those words. There are no others.

use crdsmith_generator::declared::CrateId;
use crdsmith_tests::repository;
use serde_json::Value;

use super::project::{Message, Reading, read};

#[test]
fn every_case_holds() {
    assert_none(&failures(str::to_owned));
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    assert_none(&failures(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))));
}

fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn failures(saved_as: impl Fn(&str) -> String) -> Vec<String> {
    let files = walkdir::WalkDir::new(repository().join("tests/fixtures/reading/cases")).min_depth(1);
    let per_case = files.sort_by_file_name().into_iter().map(Result::unwrap).flat_map(|file| {
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert!(text.contains("//= ") || text.contains("//~ "), "{file:?} expects nothing");
        let reading = read(&saved_as(&text));
        let unmet = text.lines().filter_map(|line| unmet(&reading, line.split_once("//= ")?.1));
        let all: Vec<_> = unmet.chain(wrong_messages(&reading, &text)).collect();
        all.into_iter().map(move |failure| format!("{}: {failure}", file.file_name().display()))
    });
    per_case.collect()
}

fn unmet(reading: &Reading, expectation: &str) -> Option<String> {
    let (subject, wanted) = expectation.split_once(' ').unwrap_or((expectation, ""));
    let declarations = &reading.declarations;
    let (holds, found) = match subject {
        "kinds" => {
            let mut kinds: Vec<_> = declarations.kinds.iter().map(|kind| kind.resource.names.kind.as_str()).collect();
            kinds.sort_unstable();
            (kinds.join(" ") == wanted, kinds.join(" "))
        }
        "spelled" => {
            let (name, wanted) = wanted.split_once(' ').unwrap();
            let items = declarations.items.iter().filter(|item| item.name == name);
            let spellings = items.map(|item| match item.spellings.get(&CrateId(0)) {
                Some(it) => format!("{}{}{}", it.path, it.arguments, if it.transparent { "" } else { "?" }),
                None => "nothing".to_owned(),
            });
            let spellings: Vec<_> = spellings.collect();
            (spellings.iter().any(|spelling| spelling == wanted), spellings.join(" or "))
        }
        path => (includes(reading.at(path), &serde_json::from_str(wanted).unwrap()), reading.at(path).to_string()),
    };
    (!holds).then(|| format!("expected {expectation}\n    found {found:.600}"))
}

fn includes(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(_), Value::Object(members)) => members.iter().all(|(key, value)| match key.as_str() {
            "default" => found[key] == *value,
            _ => includes(&found[key], value),
        }),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| includes(found, wanted))
        }
        _ => found == wanted,
    }
}

fn wrong_messages(reading: &Reading, text: &str) -> Vec<String> {
    let expectation = |line: &str| line.split_once("//~ ").map(|(_, expectation)| expectation.to_owned());
    let is_expected = |message: &&Message| {
        expectation(&message.line).is_some_and(|expectation| {
            let (head, rest) = expectation.split_once(" «").unwrap();
            let (token, words) = rest.split_once('»').unwrap();
            message.text.starts_with(head) && message.token == token && message.text.contains(words.trim())
        })
    };
    let (expected, unexpected): (Vec<_>, Vec<_>) = reading.messages.iter().partition(is_expected);
    let missing = text.lines().filter(|line| expectation(line).is_some() && expected.iter().all(|it| it.line != *line));
    let unexpected = unexpected.iter().map(|message| format!("unexpected {message:?}"));
    missing.map(|line| format!("no such message: {line}")).chain(unexpected).collect()
}
