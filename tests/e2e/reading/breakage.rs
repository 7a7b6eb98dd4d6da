//! Breaks the example APIs at one token. The result is the same CRDs or an error, unless the text is still valid Rust.

use std::ops::Range;

use crdsmith_tests::{Project, Run, repository};
use fastrand::Rng;
use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value;

use super::project::read;
use crate::crdsmith;

/// What an editor, a merge or an unfinished thought leaves before a token.
const INSERTIONS: [&str; 6] =
    ["; ", "pub ", "\n<<<<<<< HEAD\n", "\npub strcut\n", "\nconst LIMIT: u8 = 3\n", "\nuse std::\n"];

struct Breakage {
    /// The file, below `examples/src`.
    path: String,
    bytes: Range<usize>,
    replacement: &'static str,
}

struct Examples {
    /// The paths below `examples/src`, with their texts.
    files: Vec<(String, String)>,
}

impl Examples {
    fn load() -> Self {
        let root = repository().join("examples/src");
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let file = |entry: walkdir::DirEntry| {
            let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
            (path, std::fs::read_to_string(entry.path()).unwrap().replace("../../generated", "../generated"))
        };
        Self { files: entries.filter(|entry| entry.file_type().is_file()).map(file).collect() }
    }

    /// Returns two for each token: its removal, and one of the insertions before it.
    fn breakages(&self) -> Vec<Breakage> {
        let (mut all, mut rng) = (Vec::new(), Rng::with_seed(13));
        for (path, text) in &self.files {
            for token in token_ranges(text, text.parse().unwrap()) {
                let insertion = rng.choice(INSERTIONS).unwrap();
                all.push(Breakage { path: path.clone(), bytes: token.start..token.start, replacement: insertion });
                // The loss of a doc comment leaves valid Rust.
                if !text[token.clone()].starts_with("//") {
                    all.push(Breakage { path: path.clone(), bytes: token, replacement: " " });
                }
            }
        }
        all
    }

    fn broken_file(&self, breakage: &Breakage) -> String {
        let mut text = self.files.iter().find(|(path, _)| *path == breakage.path).unwrap().1.clone();
        text.replace_range(breakage.bytes.clone(), breakage.replacement);
        text
    }

    /// Returns the CRDs of the API that a file belongs to, with `text` in that file; `None` after an error.
    fn crds_with(&self, changed: &str, text: &str) -> Option<Vec<Value>> {
        let api = changed.split(['/', '.']).next().unwrap();
        let mut project = String::new();
        for (path, original) in &self.files {
            let is_in_api = api == "lib" || path == "lib.rs" || path.starts_with(api);
            let text = if path == changed {
                text
            } else if is_in_api {
                original
            } else {
                ""
            };
            project += &format!("\n//- src/{path}\n{text}");
        }
        let reading = read(&project);
        let errors: Vec<_> = reading.messages.iter().filter(|message| message.text.starts_with("error")).collect();
        errors.is_empty().then(|| reading.crds.clone())
    }

    /// Returns the breakages that change the CRDs with no error.
    fn silent_changes<'b>(&self, breakages: &'b [Breakage]) -> Vec<&'b Breakage> {
        let mut changes = Vec::new();
        for (path, text) in &self.files {
            let intact = self.crds_with(path, text).unwrap();
            assert!(!intact.is_empty(), "{path} belongs to no CRD");
            let changes_them = |breakage: &&Breakage| {
                self.crds_with(path, &self.broken_file(breakage)).is_some_and(|crds| crds != intact)
            };
            changes.extend(breakages.iter().filter(|breakage| breakage.path == *path).filter(changes_them));
        }
        changes
    }

    fn describe(&self, breakage: &Breakage) -> String {
        let text = self.broken_file(breakage);
        let line = self.line_of(breakage);
        format!("{}:{line}: {:?}", breakage.path, Vec::from_iter(text.lines().skip(line - 1).take(2)))
    }

    fn line_of(&self, breakage: &Breakage) -> usize {
        1 + self.broken_file(breakage)[..breakage.bytes.start].matches('\n').count()
    }
}

/// Returns whether rustc has an error at the broken line or beside it. One elsewhere, as at a use of a field that now
/// has another name, leaves a type that means what it says.
fn is_refused_there(project: &Project, path: &str, line: usize) -> bool {
    let messages = project.cargo().args(["check", "--message-format=short"]).run().stderr;
    let places = Vec::from_iter((line - 1..=line + 2).map(|near| format!("{path}:{near}:")));
    messages.lines().any(|message| message.contains(": error") && places.iter().any(|at| message.starts_with(at)))
}

/// Returns the bytes of each token. A bracket is a token, and so is a whole doc comment.
fn token_ranges(text: &str, tokens: TokenStream) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for token in tokens {
        let bytes = token.span().byte_range();
        match token {
            TokenTree::Group(group) if !text[bytes.clone()].starts_with("//") => {
                ranges.push(bytes.start..bytes.start + 1);
                ranges.extend(token_ranges(text, group.stream()));
                ranges.push(bytes.end - 1..bytes.end);
            }
            _ => ranges.push(bytes),
        }
    }
    ranges.dedup();
    ranges
}

#[test]
fn a_sample_of_tokens_with_syn_as_the_judge() {
    let examples = Examples::load();
    let sample = Rng::with_seed(1).choose_multiple(examples.breakages(), 150);
    let mut invalid = examples.silent_changes(&sample);
    invalid.retain(|breakage| syn::parse_file(&examples.broken_file(breakage)).is_err());
    assert_eq!(Vec::from_iter(invalid.iter().map(|breakage| examples.describe(breakage))), [""; 0]);
}

#[test]
#[ignore = "make conformance"]
fn every_token_with_rustc_as_the_judge() {
    let examples = Examples::load();
    let breakages = examples.breakages();
    let changes = examples.silent_changes(&breakages);
    println!("{} breakages, of which {} change the CRDs with no error from the reader", breakages.len(), changes.len());

    let project = Project::examples();
    let is_wrong = |breakage: &&Breakage| {
        let path = format!("src/{}", breakage.path);
        let intact = project.read(&path);
        project.write(&path, examples.broken_file(breakage));
        let generates =
            crdsmith(project.root()).args(["generate", "--only", "rust"]).output().unwrap().status.success();
        let is_wrong = generates && is_refused_there(&project, &path, examples.line_of(breakage));
        project.write(&path, intact);
        is_wrong
    };
    crdsmith(project.root()).args(["generate", "--only", "rust"]).run().succeeds();
    project.cargo().arg("check").run().succeeds();
    let wrong: Vec<_> = changes.into_iter().filter(is_wrong).map(|breakage| examples.describe(breakage)).collect();
    assert!(wrong.is_empty(), "rustc refuses these, and they give other CRDs:\n{}", wrong.join("\n"));
}

#[test]
fn slips_that_parse_are_errors() {
    let examples = Examples::load();
    let redis = &examples.files.iter().find(|(path, _)| path == "redis.rs").unwrap().1;
    for (old, new) in [
        ("#[serde(rename_all = \"lowercase\")]", "#[sedre(rename_all = \"lowercase\")]"),
        ("#[crd(immutable)]", "#[crds(immutable)]"),
        ("    Small,\n", "    Small,\n    pub Large\n"),
        ("watched by Sentinel.\n", "watched by Sentinel.\n;"),
    ] {
        assert!(redis.contains(old) && examples.crds_with("redis.rs", &redis.replacen(old, new, 1)).is_none(), "{new}");
    }
}
