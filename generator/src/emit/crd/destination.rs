//! The files of one destination.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crdsmith_schemas::Crd;
use rayon::prelude::*;

use super::{helm, json_schema, kustomization};
use crate::config::crds::{self as settings, Crds, Format};
use crate::config::helm::TemplateValues;
use crate::emit::Context;
use crate::emit::text::yaml;
use crate::model::{AllCrds, Destination, DestinationSet, HEADER};

pub struct DestinationWriter<'a> {
    all_crds: AllCrds<'a>,
    destination: &'a Destination,
    settings: settings::Destination,
    template_values: TemplateValues,
}

/// File names and their texts.
type Files = Vec<(String, String)>;

impl<'a> DestinationWriter<'a> {
    pub fn new(context: &Context<'a>, destination: &'a Destination) -> Self {
        let entry = destination.entry.and_then(|index| context.config.crds.destinations.get(index));
        let (settings, template_values) = entry.map(TemplateValues::split_off).unwrap_or_default();
        Self { all_crds: context.build.all_crds(), destination, settings, template_values }
    }

    /// Returns the files of the destination's own folder, and of each feature set's folder beside it.
    pub fn folders(&self) -> Vec<(PathBuf, Files)> {
        let Some((own_set, other_sets)) = self.destination.sets.split_first() else { return Vec::new() };
        let own_crds = self.written(own_set);
        let mut own_files = self.render(&own_crds);
        let mut folders = Vec::new();
        for set in other_sets {
            let dir = Crds::feature_set_folder(&self.destination.dir, &set.name);
            folders.push((dir, self.differences(&self.written(set), &own_crds, &own_files)));
        }
        if self.settings.kustomization {
            own_files.push(listing(&own_files));
        }
        folders.push((self.destination.dir.clone(), own_files));
        folders
    }

    /// A kind that is never installed has no manifest.
    fn written(&self, set: &'a DestinationSet) -> Vec<&'a Crd> {
        let mut crds = self.all_crds.written(set);
        crds.retain(|crd| crd.published().is_none() || !self.destination.has_manifests);
        crds
    }

    /// Returns the files for the `crds` of another feature set that differ from those of the default set.
    fn differences(&self, crds: &[&Crd], default_crds: &[&Crd], default_files: &Files) -> Files {
        let default: HashMap<&str, &str> =
            default_files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let is_bundled = self.settings.bundle.is_some();
        let candidates: Vec<&Crd> =
            crds.iter().copied().filter(|crd| is_bundled || !default_crds.contains(crd)).collect();
        let mut files = self.render(&candidates);
        files.retain(|(name, text)| default.get(name.as_str()) != Some(&text.as_str()));
        if !self.settings.kustomization {
            return files;
        }
        if is_bundled && !files.is_empty() {
            files.push(listing(&files));
            return files;
        }
        let kept: HashSet<&str> = crds.iter().map(|crd| crd.metadata.name.as_str()).collect();
        let removed: Vec<&Crd> =
            default_crds.iter().copied().filter(|crd| !kept.contains(&*crd.metadata.name)).collect();
        let (changed, added): (Vec<&str>, Vec<&str>) =
            files.iter().map(|(name, _)| name.as_str()).partition(|name| default.contains_key(name));
        let base = self.destination.dir.file_name().unwrap_or_default().to_string_lossy();
        let overlay = kustomization::overlay(&base, &added, &changed, &removed);
        files.push((kustomization::FILE.to_owned(), overlay));
        files
    }

    fn render(&self, crds: &[&Crd]) -> Files {
        if self.settings.format == Format::JsonSchema {
            return crds.iter().flat_map(|crd| self.json_schemas(crd)).collect();
        }
        let (is_helm, template_values) = (self.settings.format == Format::Helm, &self.template_values);
        let manifest = |crd: &&Crd| {
            let yaml = format!("---\n{}", yaml::to_string(&crd.to_json()));
            if is_helm { helm::template(&yaml, template_values) } else { yaml }
        };
        let manifests: Vec<String> = crds.par_iter().map(manifest).collect();
        match &self.settings.bundle {
            Some(_) if manifests.is_empty() => Vec::new(),
            Some(name) => vec![(name.clone(), self.framed(&manifests.concat()))],
            None => {
                crds.iter().zip(manifests).map(|(crd, text)| (self.file_name(crd, ""), self.framed(&text))).collect()
            }
        }
    }

    fn json_schemas(&self, crd: &Crd) -> Files {
        let served = crd.spec.versions.iter().filter(|version| version.served);
        served.map(|version| (self.file_name(crd, &version.name), json_schema::write(crd, version))).collect()
    }

    fn file_name(&self, crd: &Crd, version: &str) -> String {
        let default = match self.settings.format {
            Format::Yaml | Format::Helm => "{group}_{plural}.yaml",
            Format::JsonSchema => "{group}/{kind}_{version}.json",
        };
        let names = &crd.spec.names;
        let kind = names.kind.to_lowercase();
        (self.settings.file_name.as_deref().unwrap_or(default))
            .replace("{group}", if crd.spec.group.is_empty() { "core" } else { &crd.spec.group })
            .replace("{plural}", &names.plural)
            .replace("{singular}", names.singular.as_ref().unwrap_or(&kind))
            .replace("{kind}", &kind)
            .replace("{Kind}", &names.kind)
            .replace("{version}", version)
    }

    /// Puts the header that marks a generated file, and the destination's own header and footer, around `body`.
    fn framed(&self, body: &str) -> String {
        let lines = |text: &Option<String>| match text.as_deref().map(str::trim_end) {
            None | Some("") => String::new(),
            Some(text) => format!("{}\n", text.replace("\r\n", "\n")),
        };
        let (header, footer) = (lines(&self.settings.header), lines(&self.settings.footer));
        match self.settings.format {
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
