//! Headings that a link can reach: no two on a page have the same anchor.

use super::versions::Versions;
use crate::emit::text::markdown;
use crate::model::NameScope;

/// The headings that the template writes itself.
const FIXED: [&str; 4] = ["Example", "Fields", "Types", "Kubernetes types"];

#[derive(Clone)]
pub struct Heading {
    /// The heading as escaped Markdown.
    pub text: String,
    pub anchor: String,
}

impl Heading {
    pub fn link(&self) -> String {
        format!("[{}](#{})", self.text, self.anchor)
    }
}

/// The headings of one page.
pub struct Headings(NameScope);

impl Headings {
    /// Reserves the template's own headings. A page with a `title` holds the index, which has a heading for each group.
    pub fn new(title: Option<&str>, kinds: &[Versions<'_>]) -> Self {
        let index = title.into_iter().flat_map(|title| kinds.iter().map(Versions::group_name).chain([title]));
        let mut scope = NameScope::new(|text| vec![anchor(text)]);
        for text in FIXED.into_iter().chain(index) {
            scope.reserve(anchor(text));
        }
        Self(scope)
    }

    /// Returns a unique heading: `name`, or else `name` with as few `qualifiers` as it needs, or else with a number.
    pub fn claim(&mut self, name: &str, qualifiers: &[String]) -> Heading {
        let qualified = (1..=qualifiers.len()).map(|count| format!("{name} ({})", qualifiers[..count].join(" ")));
        let text = self.0.claim([name.to_owned()].into_iter().chain(qualified), |number| format!("{name} ({number})"));
        Heading { anchor: anchor(&text), text: markdown::text(&text) }
    }
}

/// Derives a heading's anchor as GitHub, MkDocs, Hugo and Docusaurus do.
fn anchor(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || ['-', '_'].contains(character);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
