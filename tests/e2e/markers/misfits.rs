//! Markers that do not fit their types, judged by rustc.

use crdsmith_tests::{Project, Run};
use serde_json::Value;

const SOURCE: &str = include_str!("../../fixtures/markers/misfits.rs");

#[test]
fn rustc_refuses_each_at_its_token() {
    let project = Project::new_crate("misfits", SOURCE);
    let built = project.cargo().args(["build", "--offline", "--message-format", "json"]).run().exits(101);
    let messages = built.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take());
    let mut errors: Vec<_> =
        messages.filter(|message| message["level"] == "error").filter_map(|error| located(&error)).collect();
    errors.sort();
    let expected: Vec<_> = (1..)
        .zip(SOURCE.lines())
        .filter_map(|(line, text)| Some((line, text.split_once(" //~ ")?.1.to_owned())))
        .collect();
    assert_eq!(errors, expected, "{}", built.stderr);
}

/// Returns an error's line, and its token and message as the fixture writes them.
fn located(error: &Value) -> Option<(usize, String)> {
    let mut span = error["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    // rustc shows an error inside `panic!` where that macro is called.
    while span["file_name"] != "src/lib.rs" && span["expansion"].is_object() {
        span = &span["expansion"]["span"];
    }
    let number = |key: &str| usize::try_from(span[key].as_u64().unwrap()).unwrap();
    let token = &SOURCE[number("byte_start")..number("byte_end")];
    let message = error["message"].as_str()?.trim_start_matches("evaluation panicked: ");
    Some((number("line_start"), format!("«{token}» {}", message.split_whitespace().collect::<Vec<_>>().join(" "))))
}
