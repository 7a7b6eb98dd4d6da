//! Headings that a link can reach: no two on a page have the same anchor.

use std::collections::{HashMap, HashSet};
use std::ops::RangeFrom;

use super::versions::Versions;
use crate::emit::markdown;

/// The headings that the template writes itself.
const FIXED: [&str; 4] = ["Example", "Fields", "Types", "Kubernetes types"];

#[derive(Clone)]
pub struct Heading {
    /// Markdown.
    pub text: String,
    pub anchor: String,
}

impl Heading {
    pub fn link(&self) -> String {
        format!("[{}](#{})", self.text, self.anchor)
    }
}

pub struct Headings {
    anchors: HashSet<String>,
    /// By the anchor of a name, the numbers that have not been put after it yet.
    numbers: HashMap<String, RangeFrom<usize>>,
}

impl Headings {
    /// With a `title`, the page holds the index, which has a heading for each group.
    pub fn new(title: Option<&str>, kinds: &[Versions<'_>]) -> Self {
        let index = title.into_iter().flat_map(|title| kinds.iter().map(Versions::group_name).chain([title]));
        Self { anchors: FIXED.into_iter().chain(index).map(anchor).collect(), numbers: HashMap::new() }
    }

    /// `name` if it is free, or else `name` with as many `qualifiers` as it takes, or at last a number.
    pub fn claim(&mut self, name: &str, qualifiers: &[String]) -> Heading {
        let qualified = (1..=qualifiers.len()).map(|count| format!("{name} ({})", qualifiers[..count].join(" ")));
        let numbered = self.numbers.entry(anchor(name)).or_insert(2..).map(|number| format!("{name} ({number})"));
        let mut candidates = [name.to_owned()].into_iter().chain(qualified).chain(numbered);
        let text = candidates.find(|text| self.anchors.insert(anchor(text))).expect("the numbers never run out");
        Heading { anchor: anchor(&text), text: markdown::text(&text) }
    }
}

/// As GitHub, MkDocs, Hugo and Docusaurus make it.
fn anchor(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || ['-', '_'].contains(character);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
