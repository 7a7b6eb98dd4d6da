//! The README and docs/: their links lead somewhere, and their snippets work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdsmith_generator::config::Config;
use crdsmith_generator::diagnostics::Diagnostics;
use crdsmith_generator::sources::Sources;
use crdsmith_tests::{Project, Run, repository};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use walkdir::WalkDir;

use crate::crdsmith;

/// What the Rust snippets may leave out.
const PRELUDE: &str = "#![allow(dead_code, unused_imports)]
use prelude::*;
mod prelude {
    pub use crdsmith::Api;
    pub use kube::CustomResource;
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use std::collections::BTreeMap;
}
";

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        Self { path: path.to_owned(), text: std::fs::read_to_string(path).unwrap() }
    }

    fn all() -> Vec<Self> {
        let docs =
            WalkDir::new(repository().join("docs")).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
        let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        pages.chain([repository().join("README.md")]).map(|path| Self::read(&path)).collect()
    }

    fn name(&self) -> String {
        self.path.file_stem().unwrap().to_str().unwrap().to_lowercase().replace('-', "_")
    }

    /// The text inside each element that `is_wanted`.
    fn texts(&self, is_wanted: impl Fn(&Tag<'_>) -> bool) -> Vec<String> {
        let (mut texts, mut end) = (Vec::<String>::new(), None);
        for event in Parser::new_ext(&self.text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(tag) if is_wanted(&tag) => {
                    end = Some(tag.to_end());
                    texts.push(String::new());
                }
                Event::Text(text) | Event::Code(text) if end.is_some() => texts.last_mut().unwrap().push_str(&text),
                Event::End(tag) if end == Some(tag) => end = None,
                _ => {}
            }
        }
        texts
    }

    fn fences(&self, language: &str) -> Vec<String> {
        self.texts(|tag| matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.split(',').next() == Some(language)))
    }

    fn anchors(&self) -> Vec<String> {
        let slug = |heading: String| {
            let kept = heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
            kept.replace(' ', "-")
        };
        self.texts(|tag| matches!(tag, Tag::Heading { .. })).into_iter().map(slug).collect()
    }

    fn links(&self) -> impl Iterator<Item = String> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => Some(dest_url.into_string()),
            _ => None,
        })
    }
}

#[test]
fn every_link_resolves_and_the_readme_lists_every_page() {
    let mut dead = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(&target).anchors().iter().any(|it| it == anchor)) {
                dead.push(format!("{}: {link}", page.name()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");

    let readme = Page::read(&repository().join("README.md"));
    let listed: BTreeSet<PathBuf> = readme.links().map(|link| repository().join(link)).collect();
    for page in Page::all() {
        assert!(page.path == readme.path || listed.contains(&page.path), "the README leaves out {}", page.name());
    }
}

#[test]
fn every_toml_snippet_is_valid_configuration() {
    let snippets: Vec<String> = Page::all().iter().flat_map(|page| page.fences("toml")).collect();
    assert!(snippets.len() > 5);
    for snippet in snippets.iter().filter(|snippet| !snippet.contains("dependencies]")) {
        let (project, diagnostics) = (Project::empty(), Diagnostics::default());
        let loaded = Config::load(project.write("crdsmith.toml", snippet).root(), &Sources::default(), &diagnostics);
        assert!(loaded.is_ok(), "{snippet}\n{:#?}", diagnostics.take());
    }
}

#[test]
fn every_command_line_is_one_that_crdsmith_takes() {
    let scripts: String =
        Page::all().iter().flat_map(|page| [page.fences("sh"), page.fences("yaml")]).flatten().collect();
    let command = regex::Regex::new(r"(?m)(?:^|\| |run: )crdsmith ([^#|>&\n]*)").unwrap();
    let scripts = scripts.replace("\\\n", " ");
    let lines: BTreeSet<&str> = command.captures_iter(&scripts).map(|found| found.get(1).unwrap().as_str()).collect();
    assert!(lines.len() > 5);
    for line in lines {
        let project = Project::empty();
        crdsmith(project.root()).args(line.split_whitespace()).run().never_says("try '--help'");
    }
}

#[test]
fn every_object_of_an_example_kind_is_valid() {
    crdsmith(repository()).args(["validate", "README.md", "docs", "generated/docs"]).run().succeeds();
}

#[test]
fn the_ci_page_shows_the_workflow_that_init_prints() {
    let workflow = Page::read(&repository().join("docs/ci.md")).fences("yaml").remove(0);
    crdsmith(Project::empty().root()).arg("init").run().succeeds().says(&workflow);
}

/// A snippet is an excerpt of code that is compiled elsewhere, or else it is compiled and generated from here.
#[test]
fn every_rust_snippet_compiles_and_generates() {
    let without_layout = |text: &str| text.replace(char::is_whitespace, "");
    let files =
        ["examples", "runtime", "tests", "generated/rust"].iter().flat_map(|dir| WalkDir::new(repository().join(dir)));
    let sources =
        files.map(|file| file.unwrap().into_path()).filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let compiled: String = sources.map(|path| without_layout(&std::fs::read_to_string(path).unwrap())).collect();

    let all = Project::new_crate("manual", PRELUDE);
    for page in Page::all() {
        let own: String =
            page.fences("rust").into_iter().filter(|it| !compiled.contains(&without_layout(it))).collect();
        if own.contains("CustomResource") {
            let alone = Project::new_crate("page", &format!("{PRELUDE}{own}"));
            crdsmith(alone.root()).arg("generate").run().succeeds();
        }
        all.append("src/lib.rs", &format!("mod {} {{\nuse crate::prelude::*;\n{own}}}\n", page.name()));
    }
    assert!(all.read("src/lib.rs").contains("except(External)"));
    all.cargo().args(["check", "--offline"]).run().succeeds();
}
