//! The provider's pages in the Terraform registry. A page has one linked section for each named type.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use super::catalog::{Attribute, Catalog, Mode};
use super::examples::HclExample;
use super::hcl::Expression;
use super::{ProviderWriter, layout, names, packages, prepare};
use crate::emit::text::markdown::{self, BREAK, code};
use crate::emit::text::{constraints, unions, words, yaml};
use crate::model::words::terraform_case;
use crate::model::{Immutability, Kind, ObjectId, Scalar, Shape, Type};

/// The registry truncates a page at this size.
const MAX_PAGE_BYTES: usize = 500_000;

pub fn write(catalog: &Catalog, examples: &[HclExample], writer: &mut ProviderWriter) {
    let (mut index, mut sections) = (Vec::new(), SectionCache::new());
    for (kind, example) in catalog.api.kinds.iter().zip(examples) {
        let resource = &kind.resource;
        let file = format!("{}_{}.md", names::kind_name(resource), names::version_name(resource));
        for (dir, is_resource) in [("resources", true), ("data-sources", false)] {
            let text =
                RegistryPage::new(catalog, kind, example, is_resource).render_within_limit(writer, &mut sections);
            writer.folder.add(format!("docs/{dir}/{file}"), text);
        }
        index.push(json!({
            "kind": markdown::text(&resource.names.kind),
            "api_version": resource.api_version(),
            "type_name": example.type_name,
            "page": file,
        }));
    }
    let context = json!({"kinds": index, "example": writer.render("provider.tf", json!({}))});
    writer.folder.add("docs/index.md", writer.render("index.md", context));
}

/// The sections that unshortened pages share, keyed by type and by whether it is configurable.
type SectionCache = HashMap<(ObjectId, bool), minijinja::Value>;

#[derive(Serialize)]
struct PageContext {
    #[serde(flatten)]
    page: Value,
    sections: Vec<minijinja::Value>,
}

struct RegistryPage<'a> {
    catalog: &'a Catalog,
    kind: &'a Kind,
    example: &'a HclExample,
    is_resource: bool,
    /// The types below the root that have a section.
    objects: IndexSet<ObjectId>,
    /// The types that a configuration can set.
    configurable: HashSet<ObjectId>,
    /// Renders a doc comment: in full, as a summary or not at all.
    render_docs: fn(&str) -> String,
    /// The number of types that were left out to fit the size limit.
    omitted: usize,
}

impl<'a> RegistryPage<'a> {
    fn new(catalog: &'a Catalog, kind: &'a Kind, example: &'a HclExample, is_resource: bool) -> Self {
        let root = prepare::root_of(kind);
        let configurable = catalog.configurable([kind]).into_iter().chain([root]).filter(|_| is_resource).collect();
        let objects = catalog.api.reachable([root]).into_iter().skip(1).collect();
        Self { catalog, kind, example, is_resource, objects, configurable, render_docs: markdown::line, omitted: 0 }
    }

    /// Renders the page. If it is too long, descriptions are summarized, then dropped, and then the last types are.
    fn render_within_limit(mut self, writer: &ProviderWriter, sections: &mut SectionCache) -> String {
        let mut shorter = [markdown::summary, |_: &str| String::new()].into_iter();
        let mut text = self.render(writer, sections);
        while text.len() >= MAX_PAGE_BYTES && !self.objects.is_empty() {
            if let Some(render_docs) = shorter.next() {
                self.render_docs = render_docs;
            } else {
                let kept = self.sections_that_fit().min(self.objects.len() * 3 / 4);
                self.omitted += self.objects.drain(kept..).len();
            }
            text = self.render(writer, &mut SectionCache::new());
        }
        text
    }

    /// Estimates how many sections fit on the page, from their size as JSON.
    fn sections_that_fit(&self) -> usize {
        let mut bytes = 0;
        let fits = |id: &&ObjectId| {
            bytes += self.section(**id).to_string().len();
            bytes < MAX_PAGE_BYTES
        };
        self.objects.iter().take_while(fits).count()
    }

    fn render(&self, writer: &ProviderWriter, cache: &mut SectionCache) -> String {
        let section = |&id: &ObjectId| {
            let entry = cache.entry((id, self.configurable.contains(&id)));
            entry.or_insert_with(|| Serde(self.section(id)).into()).clone()
        };
        let sections: Vec<minijinja::Value> = self.objects.iter().map(section).collect();
        writer.render("page.md", PageContext { page: self.context(&writer.provider), sections })
    }

    fn context(&self, provider: &str) -> Value {
        let (resource, HclExample { type_name, import_id, .. }) = (&self.kind.resource, self.example);
        let (noun, example) = match self.is_resource {
            true => ("Resource", &self.example.resource),
            false => ("Data Source", &self.example.data_source),
        };
        let front_matter = json!({
            "page_title": format!("{type_name} {noun} - {provider}"),
            "subcategory": resource.group,
            "description": markdown::summary(&resource.docs),
        });
        let replaces = self.is_resource && names::forces_replacement(&self.kind.root);
        let introduction = [
            packages::deprecation(resource).map(|warning| format!("!> {}", markdown::text(&warning))),
            Some(markdown::blocks(&resource.docs).trim_end().to_owned()).filter(|docs| !docs.is_empty()),
            resource.gate.as_ref().map(|gate| format!("Needs the feature gate {}.", code(&gate.name))),
            replaces.then(|| "Any change beside the metadata replaces the object.".to_owned()),
        ];
        json!({
            "front_matter": yaml::to_string(&front_matter),
            "type_name": type_name,
            "import_id": import_id,
            "is_resource": self.is_resource,
            "namespaced": resource.is_namespaced(),
            "kind": markdown::text(&resource.names.kind),
            "api_version": resource.api_version(),
            "introduction": introduction.into_iter().flatten().collect::<Vec<_>>(),
            "example": markdown::fenced("terraform", example.trim_end()),
            "root": self.section(prepare::root_of(self.kind)),
            "omitted": self.omitted,
        })
    }

    fn section(&self, id: ObjectId) -> Value {
        let (model, configurable) = (&self.catalog.models[&id], self.configurable.contains(&id));
        let attributes = model.attributes.iter().map(|attribute| self.attribute(attribute, configurable));
        let checked_unions = model.unions.iter().filter(|_| configurable);
        json!({
            "name": model.name,
            "anchor": self.anchor(id),
            "docs": markdown::paragraph(&(self.render_docs)(&self.catalog.api[id].docs)),
            "attributes": attributes.collect::<Vec<_>>(),
            "unions": checked_unions.flat_map(unions::sentences).collect::<Vec<_>>(),
        })
    }

    fn anchor(&self, id: ObjectId) -> String {
        let model = &self.catalog.models[&id];
        format!("{}--{}", layout::package_name(&model.package), terraform_case(&model.name))
    }

    fn attribute(&self, attribute: &Attribute, configurable: bool) -> String {
        let property = &attribute.property;
        let mode = if configurable { attribute.mode } else { Mode::ReadOnly };
        let sensitive = if property.terraform.sensitive { ", sensitive" } else { "" };
        let own_docs = if property.docs.is_empty() { &property.ty.docs } else { &property.docs };
        let head = format!("`{}` ({}, {}{sensitive})", attribute.name, self.type_name(&property.ty), mode_name(mode));
        let default = attribute.default().filter(|_| !property.terraform.sensitive);
        let default = default.map(|value| code(&Expression::of(self.catalog, &property.ty, value).on_one_line()));

        // In Terraform, changing an immutable value replaces the object, so the page says that instead.
        let mut ty = property.ty.clone();
        let immutable = ty.constraints.immutable.take().filter(|_| mode != Mode::ReadOnly);
        let mut lines = vec![format!("{head} {}", (self.render_docs)(own_docs)).trim_end().to_owned()];
        lines.extend(words::fact_lines([words::Fact("Default", default.unwrap_or_default())]));
        lines.extend(constraints::lines(&ty, &[]));
        lines.extend(words::fact_lines([
            words::Fact(
                "Replaces the object",
                immutable.map_or("", |immutable| replacement_trigger(immutable.when)).to_owned(),
            ),
            words::gate(property.gate.as_ref()),
            words::Fact("Wire name", words::code_list((property.name != attribute.name).then_some(&property.name))),
        ]));
        lines.join(BREAK)
    }

    fn type_name(&self, ty: &Type) -> String {
        match &ty.shape {
            Shape::Scalar(Scalar::Boolean) => "bool".to_owned(),
            Shape::Scalar(Scalar::Integer(_)) => "whole number".to_owned(),
            Shape::Scalar(Scalar::Number(_)) => "number".to_owned(),
            Shape::Scalar(Scalar::String) | Shape::Enum(_) => "string".to_owned(),
            Shape::Scalar(scalar) => format!("string: {}", words::scalar(*scalar, &ty.constraints)),
            Shape::AnyValue | Shape::AnyObject => "string: JSON, from `jsonencode`".to_owned(),
            Shape::List(item) => format!("list of {}", self.type_name(item)),
            Shape::Map(value) => format!("map of {}", self.type_name(value)),
            Shape::Object(id) if !self.objects.contains(id) => "object".to_owned(),
            Shape::Object(id) => format!("[{}](#{})", self.catalog.models[id].name, self.anchor(*id)),
        }
    }
}

fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Required => "required",
        Mode::Optional | Mode::Gated => "optional",
        Mode::Computed => "optional, or filled in by the cluster",
        Mode::ReadOnly => "read-only",
    }
}

fn replacement_trigger(when: Immutability) -> &'static str {
    match when {
        Immutability::Always => "setting, changing or removing it",
        Immutability::OnceSet => "changing or removing it",
        Immutability::WhileSet => "changing it",
    }
}
