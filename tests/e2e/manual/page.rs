//! A page of the manual, and the crate that its Rust snippets make.

use std::path::{Path, PathBuf};

use crdsmith_tests::{Project, repository};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use walkdir::WalkDir;

/// The imports of a page that shows none.
const PRELUDE: &str = "#![allow(unused_imports)]
use prelude::*;
mod prelude {
    pub use crdsmith::Api;
    pub use kube::CustomResource;
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use std::collections::BTreeMap;
}
";

pub struct Page {
    /// The path is relative to the root of the repository.
    pub path: PathBuf,
    text: String,
}

pub struct Snippet {
    pub language: String,
    pub text: String,
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        Self { text: std::fs::read_to_string(repository().join(&path)).unwrap(), path }
    }

    pub fn all() -> Vec<Self> {
        let docs = files_in("docs", "md").map(|path| Self::read(path.strip_prefix(repository()).unwrap()));
        docs.chain([Self::read("README.md")]).collect()
    }

    pub fn snippets(&self) -> Vec<Snippet> {
        let snippet = |(tag, text)| match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Some(Snippet { language: info.split([' ', ',']).next()?.to_owned(), text })
            }
            _ => None,
        };
        self.elements(|tag| matches!(tag, Tag::CodeBlock(_))).into_iter().filter_map(snippet).collect()
    }

    pub fn snippets_in(&self, language: &str) -> Vec<String> {
        self.snippets().into_iter().filter(|snippet| snippet.language == language).map(|snippet| snippet.text).collect()
    }

    pub fn anchors(&self) -> Vec<String> {
        let slug = |(_, heading): (Tag<'_>, String)| {
            let kept = heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
            kept.replace(' ', "-")
        };
        self.elements(|tag| matches!(tag, Tag::Heading { .. })).into_iter().map(slug).collect()
    }

    /// Returns the links to files of the repository.
    pub fn links(&self) -> impl Iterator<Item = String> {
        self.events().filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => Some(dest_url.into_string()),
            _ => None,
        })
    }

    /// The page's Rust snippets as one crate, without those that quote code which is compiled elsewhere.
    pub fn as_crate(&self) -> Option<Project> {
        let without_layout = |text: &str| text.replace(char::is_whitespace, "");
        let sources = ["examples/src", "tests/e2e"].into_iter().flat_map(|dir| files_in(dir, "rs"));
        let compiled: String = sources.map(|path| without_layout(&std::fs::read_to_string(path).unwrap())).collect();

        let own: String = self
            .snippets_in("rust")
            .into_iter()
            .filter(|snippet| !compiled.contains(&without_layout(snippet)))
            .collect();
        let prelude = if own.contains("use crdsmith::") { "" } else { PRELUDE };
        let project = (!own.is_empty()).then(|| Project::new_crate("my-operator", &format!("{prelude}{own}")))?;
        if own.contains("Webhook::new") {
            project.with_webhook_feature();
        }
        Some(project)
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    /// Each element that `is_wanted`, with the text inside it.
    fn elements(&self, is_wanted: impl Fn(&Tag<'_>) -> bool) -> Vec<(Tag<'_>, String)> {
        let (mut elements, mut end) = (Vec::<(Tag<'_>, String)>::new(), None);
        for event in self.events() {
            match event {
                Event::Start(tag) if is_wanted(&tag) => {
                    end = Some(tag.to_end());
                    elements.push((tag, String::new()));
                }
                Event::Text(text) | Event::Code(text) if end.is_some() => elements.last_mut().unwrap().1 += &text,
                Event::End(tag) if end == Some(tag) => end = None,
                _ => {}
            }
        }
        elements
    }
}

fn files_in(dir: &str, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let paths =
        WalkDir::new(repository().join(dir)).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(move |path| path.extension().is_some_and(|found| found == extension))
}
