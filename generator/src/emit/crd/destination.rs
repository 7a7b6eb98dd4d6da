//! The files of one destination.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crdsmith_schemas::{Crd, Finding, Origin};
use rayon::prelude::*;

use super::edits::Edits;
use super::helm::Actions;
use super::{is_among, json_schema, kustomization};
use crate::config::crds::{Crds, Destination, Format};
use crate::diagnostics::Diagnostics;
use crate::emit::{Context, yaml};
use crate::model::HEADER;

pub struct Writer<'a> {
    pub context: &'a Context<'a>,
    pub destination: &'a Destination,
    /// Its place in `[[crds.destinations]]`.
    pub index: usize,
    pub dir: PathBuf,
    pub diagnostics: &'a Diagnostics,
}

/// File names and their texts.
type Files = Vec<(String, String)>;

impl Writer<'_> {
    pub fn origin(&self, key: &str) -> Origin {
        self.context.config.origin(&["crds", "destinations", &self.index.to_string(), key])
    }

    /// Each file's folder, name and text.
    pub fn files(&self) -> Vec<(PathBuf, String, String)> {
        let Destination { feature_set, format, .. } = self.destination;
        let chosen = self.context.build.feature_sets.iter().find(|(name, _)| Some(name) == feature_set.as_ref());
        let crds = chosen.map_or(&self.context.build.crds, |(_, crds)| crds);
        let mut files = self.render(crds);

        let mut folders = Vec::new();
        // A folder beside a chart's templates could be rendered along with them.
        if feature_set.is_none() && *format != Format::Helm {
            for (name, crds) in &self.context.build.feature_sets {
                folders.push((Crds::feature_set_folder(&self.dir, name), self.differences(crds, &files)));
            }
        }
        if self.destination.kustomization {
            files.push(listing(&files));
        }
        folders.push((self.dir.clone(), files));
        let located =
            |(dir, files): (PathBuf, Files)| files.into_iter().map(move |(name, text)| (dir.clone(), name, text));
        folders.into_iter().flat_map(located).collect()
    }

    /// The files of another feature set that are not among the `default` ones.
    fn differences(&self, crds: &[Crd], default: &Files) -> Files {
        let default: HashMap<&str, &str> = default.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let is_bundled = self.destination.bundle.is_some();
        let mut files = self.render(crds.iter().filter(|crd| is_bundled || !self.context.build.crds.contains(crd)));
        files.retain(|(name, text)| default.get(name.as_str()) != Some(&text.as_str()));
        if !self.destination.kustomization {
            return files;
        }
        if is_bundled && !files.is_empty() {
            files.push(listing(&files));
            return files;
        }
        let kept: HashSet<&str> = crds.iter().map(|crd| crd.metadata.name.as_str()).collect();
        let removed: Vec<&Crd> =
            self.selected(&self.context.build.crds).filter(|crd| !kept.contains(&*crd.metadata.name)).collect();
        let (changed, added): (Vec<&str>, Vec<&str>) =
            files.iter().map(|(name, _)| name.as_str()).partition(|name| default.contains_key(name));
        let base = self.dir.file_name().unwrap_or_default().to_string_lossy();
        let overlay = kustomization::overlay(&base, &added, &changed, &removed);
        files.push((kustomization::FILE.to_owned(), overlay));
        files
    }

    fn selected<'c>(&self, crds: impl IntoIterator<Item = &'c Crd>) -> impl Iterator<Item = &'c Crd> {
        crds.into_iter().filter(|crd| is_among(&self.destination.kinds, crd))
    }

    fn render<'c>(&self, crds: impl IntoIterator<Item = &'c Crd>) -> Files {
        let mut destination = self.destination.clone();
        let actions = (destination.format == Format::Helm).then(|| Actions::take_from(&mut destination));
        let is_literal = actions.as_ref().is_none_or(Actions::is_empty);
        let crds: Vec<_> = self.selected(crds).map(|crd| self.edited(crd, &destination, is_literal)).collect();
        if destination.format == Format::JsonSchema {
            return crds.iter().flat_map(|crd| self.json_schemas(crd)).collect();
        }

        let manifest = |crd: &Crd| {
            let yaml = format!("---\n{}", yaml::to_string(&crd.to_json()));
            actions.as_ref().map(|actions| actions.template(&yaml)).unwrap_or(yaml)
        };
        let manifests: Vec<String> = crds.par_iter().map(|crd| manifest(crd)).collect();
        match &destination.bundle {
            Some(_) if manifests.is_empty() => Vec::new(),
            Some(name) => vec![(name.clone(), self.framed(&manifests.concat()))],
            None => {
                crds.iter().zip(manifests).map(|(crd, text)| (self.file_name(crd, ""), self.framed(&text))).collect()
            }
        }
    }

    /// What only Helm can fill in cannot be checked: `is_literal` says that there is none of it.
    fn edited<'c>(&self, crd: &'c Crd, destination: &Destination, is_literal: bool) -> Cow<'c, Crd> {
        let Destination { labels, annotations, patches, .. } = destination;
        let edits = Edits { labels, annotations, patches };
        if edits.is_empty() {
            return Cow::Borrowed(crd);
        }
        let mut crd = crd.clone();
        let own_index = self.index.to_string();
        let origin =
            |keys: &[&str]| self.context.config.origin(&[&["crds", "destinations", &own_index], keys].concat());
        self.diagnostics.extend(edits.apply(&mut crd, origin));
        if is_literal {
            let findings = crdsmith_schemas::check::check(&crd, self.context.config.kubernetes);
            self.diagnostics.extend(findings.into_iter().filter(Finding::is_error));
        }
        Cow::Owned(crd)
    }

    fn json_schemas(&self, crd: &Crd) -> Files {
        let served = crd.spec.versions.iter().filter(|version| version.served);
        served.map(|version| (self.file_name(crd, &version.name), json_schema::write(crd, version))).collect()
    }

    fn file_name(&self, crd: &Crd, version: &str) -> String {
        let default = match self.destination.format {
            Format::Yaml | Format::Helm => "{group}_{plural}.yaml",
            Format::JsonSchema => "{group}/{kind}_{version}.json",
        };
        let names = &crd.spec.names;
        let kind = names.kind.to_lowercase();
        (self.destination.file_name.as_deref().unwrap_or(default))
            .replace("{group}", &crd.spec.group)
            .replace("{plural}", &names.plural)
            .replace("{singular}", names.singular.as_ref().unwrap_or(&kind))
            .replace("{kind}", &kind)
            .replace("{Kind}", &names.kind)
            .replace("{version}", version)
    }

    fn framed(&self, body: &str) -> String {
        let lines = |text: &Option<String>| match text.as_deref().map(str::trim_end) {
            None | Some("") => String::new(),
            Some(text) => format!("{}\n", text.replace("\r\n", "\n")),
        };
        let (header, footer) = (lines(&self.destination.header), lines(&self.destination.footer));
        match self.destination.format {
            // As a YAML comment, it would swallow the next line after a header like `{{- if .Values.crds -}}`.
            Format::Helm => format!("{{{{- /* {HEADER} */ -}}}}\n{header}{body}{footer}"),
            _ => format!("# {HEADER}\n{header}{body}{footer}"),
        }
    }
}

fn listing(files: &Files) -> (String, String) {
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    (kustomization::FILE.to_owned(), kustomization::listing(&names))
}
