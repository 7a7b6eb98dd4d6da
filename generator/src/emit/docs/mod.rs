//! Reference docs in Markdown: an index and a page for each kind, or all of it in one file.

mod headings;
mod kinds;
mod objects;
pub(super) mod unions;
pub(super) mod words;

use std::collections::BTreeMap;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::Value;

use self::headings::Headings;
use self::kinds::{KindSection, Versions};
use self::objects::{Catalogue, ObjectSection};
use super::example::Examples;
use super::{Input, markdown, terraform, yaml};
use crate::config::Output;
use crate::diagnostics::Diagnostics;
use crate::files::{Folder, HEADER};

const INDEX: &str = "index.md";

pub fn emit(input: &Input<'_>, _diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &input.config.docs;
    let has_terraform = input.config.outputs.as_ref().is_none_or(|outputs| outputs.contains(&Output::Terraform));
    let provider =
        config.terraform_names.unwrap_or(has_terraform).then(|| terraform::provider_name(input.name, input.config));
    let site = Site { input, examples: Examples::new(input), provider, templates: templates() };
    let title = config.title.as_deref().unwrap_or("API reference");
    let kinds = kinds::by_name(input.api);

    let mut folder = Folder::new(input.dir(config.dir.as_deref(), "docs"));
    if let Some(file) = &config.file {
        let mut page = site.describe(&kinds, Some(title));
        page.groups = groups(kinds.iter().zip(page.kinds.iter().map(|kind| format!("#{}", kind.anchor))));
        folder.add(file, site.render(title, page));
    } else if !kinds.is_empty() {
        for kind in kinds.chunks(1) {
            folder.add(kind[0].page_name(), site.render(&kind[0].resource().names.kind, site.describe(kind, None)));
        }
        let groups = groups(kinds.iter().map(|kind| (kind, kind.page_name())));
        folder.add(INDEX, site.render(title, Page { groups, ..site.describe(&[], Some(title)) }));
    }
    vec![folder]
}

struct Site<'a> {
    input: &'a Input<'a>,
    examples: Examples<'a>,
    /// `None` if the docs leave Terraform out.
    provider: Option<String>,
    templates: Environment<'static>,
}

/// What the template is given. Every string in it is finished Markdown.
#[derive(Serialize)]
struct Page {
    /// That of the index, if this page has it.
    title: Option<String>,
    groups: Vec<Group>,
    kinds: Vec<KindSection>,
    own_types: Vec<ObjectSection>,
    core_types: Vec<ObjectSection>,
}

#[derive(Serialize)]
struct Group {
    name: String,
    kinds: Vec<IndexRow>,
}

#[derive(Serialize)]
struct IndexRow {
    link: String,
    versions: String,
    scope: &'static str,
    summary: String,
}

impl Site<'_> {
    fn describe(&self, kinds: &[Versions<'_>], title: Option<&str>) -> Page {
        let mut headings = Headings::new(title, kinds);
        let titles: Vec<_> = kinds.iter().map(|kind| kinds::titles(kind, &mut headings)).collect();
        let roots = kinds.iter().zip(&titles).flat_map(|(kind, titles)| kind.0.iter().copied().zip(&titles.versions));
        let catalogue = Catalogue::new(self.input.api, roots.collect(), self.provider.is_some(), &mut headings);
        let (core_types, own_types) = catalogue.sections().partition(|section| section.is_core);
        let kinds = kinds.iter().zip(&titles).map(|(kind, titles)| self.kind(kind, titles, &catalogue)).collect();
        Page { title: title.map(markdown::text), groups: Vec::new(), kinds, own_types, core_types }
    }

    fn render(&self, title: &str, page: Page) -> String {
        let template = self.templates.get_template("page").expect("it was added");
        let body = template.render(Serde(page)).expect("the template fits the page");
        let front_matter = &self.input.config.docs.front_matter;
        if front_matter.is_empty() {
            return format!("<!-- {HEADER} -->\n{body}");
        }
        let front_matter = with_title(front_matter.clone().into_iter().collect(), title);
        format!("---\n# {HEADER}\n{}---\n{body}", yaml::to_string(&front_matter))
    }
}

fn templates() -> Environment<'static> {
    let mut templates = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    templates.set_syntax(syntax.expect("the delimiters are the usual ones"));
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_filter("cell", markdown::cell);
    templates.add_template("page", crdsmith_templates::DOCS_PAGE).expect("the template is well-formed");
    templates
}

/// Takes each kind with the target of a link to it.
fn groups<'a>(kinds: impl Iterator<Item = (&'a Versions<'a>, String)>) -> Vec<Group> {
    let mut groups = BTreeMap::<&str, Vec<IndexRow>>::new();
    for (kind, target) in kinds {
        let resource = kind.resource();
        groups.entry(kind.group_name()).or_default().push(IndexRow {
            link: format!("[{}]({target})", markdown::text(&resource.names.kind)),
            versions: kind
                .0
                .iter()
                .map(|version| kinds::version_label(&version.resource))
                .collect::<Vec<_>>()
                .join(", "),
            scope: if resource.is_namespaced() { "Namespaced" } else { "Cluster" },
            summary: markdown::summary(kind.docs()),
        });
    }
    groups.into_iter().map(|(name, kinds)| Group { name: markdown::text(name), kinds }).collect()
}

fn with_title(value: Value, title: &str) -> Value {
    match value {
        Value::String(text) => text.replace("{title}", title).into(),
        Value::Array(items) => items.into_iter().map(|item| with_title(item, title)).collect(),
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, with_title(member, title))).collect(),
        other => other,
    }
}
