//! The section of a page on one kind: its names, and each version with its example.

use crdsmith_schemas::Crd;
use crdsmith_schemas::Published;
use serde::Serialize;

use super::Site;
use super::changes::{self, ChangeTable};
use super::headings::{Heading, Headings};
use super::objects::{Objects, Table};
use super::versions::Versions;
use crate::emit::text::markdown::{self, code};
use crate::emit::text::words::{self, Fact};
use crate::emit::text::yaml;
use crate::model::{Kind, Resource, terraform_names};

/// The headings of a kind and of its versions.
pub struct Titles {
    kind: Heading,
    pub versions: Vec<Heading>,
}

pub fn titles(versions: &Versions<'_>, headings: &mut Headings) -> Titles {
    let (name, group) = (&versions.resource().names.kind, [versions.group_name().to_owned()]);
    let kind = headings.claim(name, &group);
    let versions =
        versions.all().iter().map(|kind| headings.claim(&format!("{name} {}", kind.resource.version), &group));
    Titles { kind, versions: versions.collect() }
}

#[derive(Serialize)]
pub struct KindSection {
    heading: String,
    pub anchor: String,
    docs: String,
    facts: Vec<String>,
    versions: Vec<VersionSection>,
}

#[derive(Serialize)]
struct VersionSection {
    heading: String,
    /// The notice that this version is deprecated or not served.
    warning: Option<String>,
    /// The version's description; empty if it equals the kind's.
    docs: String,
    facts: Vec<String>,
    example: Option<String>,
    /// The errors for which the API server would reject the example.
    objections: Vec<String>,
    table: Table,
    changes: Vec<ChangeTable>,
}

impl Site<'_> {
    pub fn kind(&self, versions: &Versions<'_>, titles: &Titles, objects: &Objects<'_>) -> KindSection {
        let resource = versions.resource();
        let scope = if resource.is_namespaced() { "namespaced" } else { "cluster-scoped" };
        let name = [&resource.names.plural, &resource.group].map(String::as_str).join(".");
        let origin = if resource.builtin { ", built into Kubernetes" } else { "" };
        let links: Vec<String> = titles.versions.iter().map(Heading::link).collect();
        let facts = [
            Fact("Resource", format!("{}, {scope}{origin}", code(name.trim_end_matches('.')))),
            Fact("Short names", words::code_list(&resource.names.short_names)),
            Fact("Categories", words::code_list(&resource.names.categories)),
            Fact("Versions", if links.len() > 1 { links.join(", ") } else { String::new() }),
        ];
        let sections = versions.all().iter().zip(&titles.versions);
        KindSection {
            heading: titles.kind.text.clone(),
            anchor: titles.kind.anchor.clone(),
            docs: markdown::blocks(versions.docs()),
            facts: words::fact_lines(facts),
            versions: sections.map(|(kind, heading)| self.version(kind, heading, versions, objects)).collect(),
        }
    }

    /// Looks the version up in the CRD, since the source need not mark a storage version.
    fn is_storage_version(&self, resource: &Resource) -> bool {
        let defines_kind = |crd: &&Crd| crd.spec.group == resource.group && crd.spec.names.kind == resource.names.kind;
        self.context
            .build
            .crds
            .iter()
            .find(defines_kind)
            .and_then(|crd| crd.version(&resource.version))
            .is_some_and(|version| version.storage)
    }

    fn version(
        &self,
        kind: &Kind,
        heading: &Heading,
        versions: &Versions<'_>,
        objects: &Objects<'_>,
    ) -> VersionSection {
        let resource = &kind.resource;
        let terraform = self.provider.as_ref().and_then(|provider| terraform_names::resource_name(provider, resource));
        let is_storage_version =
            versions.all().len() > 1 && resource.published().is_none() && self.is_storage_version(resource);
        let stored = if is_storage_version { ", in which objects are stored" } else { "" };
        let selectable = resource.selectable_fields.iter().map(|field| field_of(&field.json_path));
        let facts = [
            Fact("API version", format!("{}{stored}", code(&resource.api_version()))),
            words::gate(resource.gate.as_ref()),
            Fact("Verbs", words::code_list(resource.published().into_iter().flat_map(Published::verbs))),
            Fact("Subresources", subresources(resource)),
            Fact("Columns of `kubectl get`", columns(resource)),
            Fact("Field selectors", words::code_list(selectable)),
            Fact("Terraform resource and data source", words::code_list(terraform)),
        ];
        let example = resource.served.then(|| self.examples.of(kind));
        VersionSection {
            heading: heading.text.clone(),
            warning: warning(resource),
            docs: if resource.docs == versions.docs() { String::new() } else { markdown::blocks(&resource.docs) },
            facts: words::fact_lines(facts),
            objections: example.iter().flat_map(|example| &example.objections).map(|text| code(text)).collect(),
            example: example.map(|example| markdown::fenced("yaml", &yaml::to_string(&example.object))),
            table: objects.root_table(kind),
            changes: changes::tables(self.context.build, resource),
        }
    }
}

fn warning(resource: &Resource) -> Option<String> {
    match (resource.served, resource.deprecated, &resource.deprecation_warning) {
        (false, ..) => Some("**Not served.** The API server neither takes nor returns objects in this version.".into()),
        (true, true, Some(warning)) => Some(format!("**Deprecated.** {}", markdown::text(warning))),
        (true, true, None) => Some("**Deprecated.**".into()),
        (true, false, _) => None,
    }
}

fn subresources(resource: &Resource) -> String {
    let status = resource.subresources.status.as_ref().map(|_| code("status"));
    let scale = resource.subresources.scale.as_ref();
    let scale = scale.map(|scale| format!("`scale`, which sets {}", code(field_of(&scale.spec_replicas_path))));
    let scale = scale.or(resource.published().filter(|it| it.has(Published::SCALE)).map(|_| code("scale")));
    status.into_iter().chain(scale).collect::<Vec<_>>().join(" and ")
}

fn columns(resource: &Resource) -> String {
    let columns = resource.columns.iter().map(|column| {
        let wide = if column.priority.is_some_and(|priority| priority > 0) { ", with `-o wide`" } else { "" };
        format!("{} ({}{wide})", markdown::text(&column.name), code(field_of(&column.json_path)))
    });
    columns.collect::<Vec<_>>().join(", ")
}

fn field_of(json_path: &str) -> &str {
    json_path.trim_start_matches('.')
}
