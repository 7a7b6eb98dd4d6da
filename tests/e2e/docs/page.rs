//! A Markdown page as a renderer sees it.

use std::collections::BTreeMap;

use crdsmith_tests::Project;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    pub headings: Vec<String>,
    pub links: Vec<String>,
    /// The text of each row's cells, with a line end for each `<br />`.
    pub rows: Vec<Vec<String>>,
    pub code_blocks: Vec<String>,
    /// The HTML on the page, other than `<br />`.
    pub html: Vec<String>,
    pub text: String,
}

impl Page {
    pub fn parse(markdown: &str) -> Self {
        let (mut page, mut start) = (Self::default(), 0);
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS) {
            let since_start = || page.text[start..].to_owned();
            match event {
                Event::Start(Tag::Heading { .. } | Tag::TableCell | Tag::CodeBlock(_)) => start = page.text.len(),
                Event::Start(Tag::TableHead | Tag::TableRow) => page.rows.push(Vec::new()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::End(TagEnd::Heading(_)) => page.headings.push(since_start()),
                Event::End(TagEnd::CodeBlock) => page.code_blocks.push(since_start()),
                Event::End(TagEnd::TableCell) => page.rows.last_mut().unwrap().push(since_start()),
                Event::Text(text) | Event::Code(text) => page.text += &text,
                Event::InlineHtml(html) if &*html == "<br />" => page.text.push('\n'),
                Event::Html(html) | Event::InlineHtml(html) => page.html.push(html.trim().to_owned()),
                _ => {}
            }
        }
        page
    }

    /// Returns the first row of the field `name`, with ` | ` between its cells.
    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        let row = self.rows.iter().find(|row| row[0].lines().next() == Some(name));
        row.unwrap_or_else(|| panic!("no row for {name} in\n{}", self.text)).join(" | ")
    }

    /// Counts the headings that a renderer gives this anchor, before it numbers them.
    fn targets(&self, anchor: &str) -> usize {
        let slug = |heading: &String| {
            heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        self.headings.iter().filter(|heading| slug(heading) == anchor).count()
    }
}

/// Reads the pages of a folder, and asserts that each link among them has one target and that none holds HTML.
#[track_caller]
pub fn sound_pages(project: &Project, dir: &str) -> BTreeMap<String, Page> {
    let parse = |(name, bytes)| (name, Page::parse(&String::from_utf8(bytes).unwrap()));
    let pages: BTreeMap<String, Page> = project.files(dir).into_iter().map(parse).collect();
    assert!(!pages.is_empty());
    for (name, page) in &pages {
        assert!(page.html.iter().all(|html| html.contains("DO NOT EDIT")), "{name} has {:?}", page.html);
        for link in page.links.iter().filter(|link| !link.starts_with("http") && !link.starts_with("mailto:")) {
            let resolves = link.strip_prefix('#').map_or(pages.contains_key(link), |anchor| page.targets(anchor) == 1);
            assert!(resolves, "{name} links to {link}");
        }
    }
    pages
}
