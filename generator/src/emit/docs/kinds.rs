//! The part of a page on one kind: its names, and each version with its example.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crdsmith_schemas::Crd;
use serde::Serialize;

use super::Site;
use super::headings::{Heading, Headings};
use super::objects::{Catalogue, Table};
use super::words::{self, Fact};
use crate::emit::markdown::{self, code};
use crate::emit::{terraform, yaml};
use crate::model::{Api, Kind, Resource};

/// All versions of one kind, the one that users should choose first.
pub struct Versions<'a>(pub Vec<&'a Kind>);

pub fn by_name(api: &Api) -> Vec<Versions<'_>> {
    let mut kinds = BTreeMap::<_, Vec<&Kind>>::new();
    for kind in &api.kinds {
        kinds.entry((&kind.resource.group, &kind.resource.names.kind)).or_default().push(kind);
    }
    for versions in kinds.values_mut() {
        versions.sort_by_key(|Kind { resource, .. }| (!resource.served, resource.deprecated, rank(&resource.version)));
    }
    kinds.into_values().map(Versions).collect()
}

/// Kubernetes' order: stable before beta before alpha before any other name, and within each the newest first.
fn rank(version: &str) -> impl Ord {
    let parse = || {
        let numbers = version.strip_prefix('v')?;
        let (maturity, (major, minor)) = match (numbers.split_once("alpha"), numbers.split_once("beta")) {
            (Some(alpha), _) => (0, alpha),
            (_, Some(beta)) => (1, beta),
            _ => (2, (numbers, "0")),
        };
        Some((maturity, major.parse::<u32>().ok()?, minor.parse::<u32>().ok()?))
    };
    (Reverse(parse()), version)
}

impl Versions<'_> {
    pub fn resource(&self) -> &Resource {
        &self.0[0].resource
    }

    pub fn docs(&self) -> &str {
        self.0.iter().map(|kind| kind.resource.docs.as_str()).find(|docs| !docs.is_empty()).unwrap_or_default()
    }

    pub fn group_name(&self) -> &str {
        if self.resource().group.is_empty() { "core" } else { &self.resource().group }
    }

    pub fn page_name(&self) -> String {
        format!("{}_{}.md", self.group_name(), self.resource().names.plural)
    }
}

pub struct Titles {
    kind: Heading,
    pub versions: Vec<Heading>,
}

pub fn titles(versions: &Versions<'_>, headings: &mut Headings) -> Titles {
    let (name, group) = (&versions.resource().names.kind, [versions.group_name().to_owned()]);
    let kind = headings.claim(name, &group);
    let versions = versions.0.iter().map(|kind| headings.claim(&format!("{name} {}", kind.resource.version), &group));
    Titles { kind, versions: versions.collect() }
}

pub fn version_label(resource: &Resource) -> String {
    let state = if !resource.served {
        " (not served)"
    } else if resource.deprecated {
        " (deprecated)"
    } else {
        ""
    };
    format!("{}{state}", code(&resource.version))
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
    /// Why not to use this version.
    warning: Option<String>,
    /// Only where they are not the kind's.
    docs: String,
    facts: Vec<String>,
    example: Option<String>,
    objections: Vec<String>,
    table: Table,
}

impl Site<'_> {
    pub(super) fn kind(&self, versions: &Versions<'_>, titles: &Titles, catalogue: &Catalogue<'_>) -> KindSection {
        let resource = versions.resource();
        let scope = if resource.is_namespaced() { "namespaced" } else { "cluster-scoped" };
        let name = [&resource.names.plural, &resource.group].map(String::as_str).join(".");
        let origin = if resource.builtin { ", built into Kubernetes" } else { "" };
        let links: Vec<String> = titles.versions.iter().map(Heading::link).collect();
        let facts = [
            Fact("Resource", format!("{}, {scope}{origin}", code(name.trim_end_matches('.')))),
            Fact("Short names", words::codes(&resource.names.short_names)),
            Fact("Categories", words::codes(&resource.names.categories)),
            Fact("Versions", if links.len() > 1 { links.join(", ") } else { String::new() }),
        ];
        let sections = versions.0.iter().zip(&titles.versions);
        KindSection {
            heading: titles.kind.text.clone(),
            anchor: titles.kind.anchor.clone(),
            docs: markdown::blocks(versions.docs()),
            facts: words::stated(facts),
            versions: sections.map(|(kind, heading)| self.version(kind, heading, versions, catalogue)).collect(),
        }
    }

    /// The source need not say so: the CRD does.
    fn is_stored(&self, resource: &Resource) -> bool {
        let is_own = |crd: &&Crd| crd.spec.group == resource.group && crd.spec.names.kind == resource.names.kind;
        self.input.crds.iter().find(is_own).and_then(|crd| crd.version(&resource.version)).is_some_and(|it| it.storage)
    }

    fn version(&self, kind: &Kind, heading: &Heading, all: &Versions<'_>, catalogue: &Catalogue<'_>) -> VersionSection {
        let resource = &kind.resource;
        let terraform = self.provider.as_ref().and_then(|provider| terraform::resource_name(provider, resource));
        let is_stored = all.0.len() > 1 && self.is_stored(resource);
        let stored = if is_stored { ", in which objects are stored" } else { "" };
        let facts = [
            Fact("API version", format!("{}{stored}", code(&resource.api_version()))),
            words::gate(resource.gate.as_ref()),
            Fact("Subresources", subresources(resource)),
            Fact("Columns of `kubectl get`", columns(resource)),
            Fact(
                "Field selectors",
                words::codes(resource.selectable_fields.iter().map(|field| field_of(&field.json_path))),
            ),
            Fact("Terraform resource and data source", words::codes(terraform)),
        ];
        let example = resource.served.then(|| self.examples.of(kind));
        VersionSection {
            heading: heading.text.clone(),
            warning: warning(resource),
            docs: if resource.docs == all.docs() { String::new() } else { markdown::blocks(&resource.docs) },
            facts: words::stated(facts),
            objections: example
                .iter()
                .flat_map(|example| &example.objections)
                .map(|text| markdown::code(text))
                .collect(),
            example: example.map(|example| markdown::fenced("yaml", &yaml::to_string(&example.object))),
            table: catalogue.root_table(kind),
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
