//! Reference docs in Markdown: an index and a page for each kind, or all of it in one file.

mod changes;
mod headings;
mod index;
mod kinds;
mod objects;
mod versions;

use std::collections::HashMap;

use minijinja::Environment;
use serde::Serialize;
use serde_json::Value;

use self::headings::Headings;
use self::index::{Group, groups};
use self::kinds::KindSection;
use self::objects::{ObjectSection, Objects};
use self::versions::Versions;
use super::Context;
use super::example::Examples;
use super::text::{markdown, yaml};
#[doc(hidden)]
pub use crate::compat::emit_docs::*;
use crate::config::Output;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Folder, HEADER};

const INDEX: &str = "index.md";

pub(crate) fn files(context: &Context<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
    let config = &context.config.docs;
    let has_terraform = context.config.wanted_outputs().contains(&Output::Terraform);
    let provider = config
        .terraform_names
        .unwrap_or(has_terraform)
        .then(|| context.config.terraform.provider_name(&context.build.name));
    let mut templates = crdsmith_templates::environment(crdsmith_templates::DOCS);
    templates.add_filter("cell", markdown::cell);
    let examples = Examples::for_api(&context.build.api, context.build.all_crds(), context.config);
    let site = Site { context, examples, provider, templates };
    let title = config.title.as_deref().unwrap_or("API reference");
    let kinds = versions::by_name(&context.build.api);

    let mut folder = Folder::new(context.dir_of(Output::Docs));
    if let Some(file) = &config.file {
        let mut page = site.page(&kinds, Some(title));
        page.groups = groups(kinds.iter().zip(page.kinds.iter().map(|kind| format!("#{}", kind.anchor))));
        folder.add(file, site.render(title, page));
    } else if !kinds.is_empty() {
        check_page_names(&kinds, diagnostics);
        for kind in &kinds {
            let page = site.page(std::slice::from_ref(kind), None);
            folder.add(kind.page_name(), site.render(&kind.resource().names.kind, page));
        }
        let groups = groups(kinds.iter().map(|kind| (kind, kind.page_name())));
        folder.add(INDEX, site.render(title, ReferencePage { groups, ..site.page(&[], Some(title)) }));
    }
    vec![folder]
}

/// The state that all pages share.
struct Site<'a> {
    context: &'a Context<'a>,
    examples: Examples<'a>,
    /// The provider's name; `None` if the docs leave Terraform out.
    provider: Option<String>,
    templates: Environment<'static>,
}

/// The context of the page template. Every string in it is escaped Markdown.
#[derive(Serialize)]
struct ReferencePage {
    /// The title of the index, if this page holds the index.
    title: Option<String>,
    groups: Vec<Group>,
    kinds: Vec<KindSection>,
    own_types: Vec<ObjectSection>,
    core_types: Vec<ObjectSection>,
}

impl Site<'_> {
    fn page(&self, kinds: &[Versions<'_>], title: Option<&str>) -> ReferencePage {
        let mut headings = Headings::new(title, kinds);
        let titles: Vec<_> = kinds.iter().map(|kind| kinds::titles(kind, &mut headings)).collect();
        let versions =
            kinds.iter().zip(&titles).flat_map(|(kind, titles)| kind.all().iter().copied().zip(&titles.versions));
        let objects =
            Objects::new(&self.context.build.api, &Vec::from_iter(versions), self.provider.is_some(), &mut headings);
        let (core_types, own_types) = objects.sections().partition(|section| section.is_core);
        let kinds = kinds.iter().zip(&titles).map(|(kind, titles)| self.kind(kind, titles, &objects)).collect();
        ReferencePage { title: title.map(markdown::text), groups: Vec::new(), kinds, own_types, core_types }
    }

    fn render(&self, title: &str, page: ReferencePage) -> String {
        let body = crdsmith_templates::render(&self.templates, "page.md", page);
        let front_matter = &self.context.config.docs.front_matter;
        if front_matter.is_empty() {
            return format!("<!-- {HEADER} -->\n{body}");
        }
        let front_matter = with_title(front_matter.clone().into_iter().collect(), title);
        format!("---\n# {HEADER}\n{}---\n{body}", yaml::to_string(&front_matter))
    }
}

/// Reports kinds that would share a page. Kinds of different feature sets can have the same group and plural.
fn check_page_names(kinds: &[Versions<'_>], diagnostics: &Diagnostics) {
    let mut seen = HashMap::new();
    for kind in kinds {
        let (page, second) = (kind.page_name(), kind.resource());
        if let Some(first) = seen.insert(page.to_lowercase(), second) {
            let message =
                format!("`{}` and `{}` would both be described in {page}", first.names.kind, second.names.kind);
            let error = Diagnostic::of(Code::OutputClash, message).at(second.origin);
            diagnostics.push(error.related(first.origin, "the other kind").help("give one of them another plural"));
        }
    }
}

/// Fills in `{title}` in every string.
fn with_title(value: Value, title: &str) -> Value {
    match value {
        Value::String(text) => text.replace("{title}", title).into(),
        Value::Array(items) => items.into_iter().map(|item| with_title(item, title)).collect(),
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, with_title(member, title))).collect(),
        other => other,
    }
}
