//! Reads back which kinds and feature sets a generated file describes.
//!
//! The files are crdsmith's own, so the layout of their lines is known, even where they are Helm templates.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::model::{GroupKind, is_generated};

/// The text of a file that has crdsmith's header.
pub struct GeneratedText {
    extension: String,
    text: String,
}

impl GeneratedText {
    pub fn read(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_owned();
        let text = std::fs::read_to_string(path).ok().filter(|text| is_generated(text))?;
        Some(Self { extension, text })
    }

    /// Returns the kinds that the file describes. Many files, such as the provider's runtime, name none.
    pub fn kinds(&self) -> BTreeSet<GroupKind> {
        match self.extension.as_str() {
            "go" => self.pairs("\t\tGroup: ", "\t\tKind: "),
            "rs" => self.pairs("    \"group\": ", "      \"kind\": "),
            "md" => self.kind_of_page().map_or_else(|| self.kinds_of_index(), |kind| [kind].into()),
            _ => self.kind_of_json_schema().map_or_else(|| self.pairs("  group: ", "    kind: "), |kind| [kind].into()),
        }
    }

    /// Returns the names in the `FEATURE_SETS` of generated Rust.
    pub fn feature_sets(&self) -> impl Iterator<Item = String> {
        let constant = self.text.split_once("pub const FEATURE_SETS:").and_then(|(_, rest)| rest.split_once(';'));
        constant.into_iter().flat_map(|(value, _)| value.split('"').skip(1).step_by(2)).map(str::to_owned)
    }

    /// Pairs each line that starts with `group_key` with the next that starts with `kind_key`.
    fn pairs(&self, group_key: &str, kind_key: &str) -> BTreeSet<GroupKind> {
        let mut lines = self.text.lines();
        let mut next = |key: &str| {
            let value = lines.find_map(|line| line.strip_prefix(key))?;
            Some(value.trim_matches([' ', '"', '\'', ',']).to_owned())
        };
        std::iter::from_fn(|| Some((next(group_key)?, next(kind_key)?))).collect()
    }

    fn kind_of_json_schema(&self) -> Option<GroupKind> {
        let schema: Value = serde_json::from_str(&self.text).ok()?;
        let constant = |name: &str| schema["properties"][name]["const"].as_str();
        Some((constant("apiVersion")?.split_once('/')?.0.to_owned(), constant("kind")?.to_owned()))
    }

    fn kind_of_page(&self) -> Option<GroupKind> {
        if self.text.contains(INDEX_COLUMNS) {
            return None;
        }
        let body = self.text.lines().filter(|line| !is_generated(line));
        let kind = body.clone().find_map(|line| line.strip_prefix("# "))?;
        let resource = body.clone().find_map(|line| line.strip_prefix("- **Resource:** `")?.split('`').next())?;
        Some((resource.split_once('.').unwrap_or_default().1.to_owned(), kind.to_owned()))
    }

    fn kinds_of_index(&self) -> BTreeSet<GroupKind> {
        let mut kinds = BTreeSet::new();
        for section in self.text.split("\n## ").filter(|section| section.contains(INDEX_COLUMNS)) {
            let group = section.lines().next().filter(|group| *group != "core").unwrap_or_default();
            let names = section.lines().filter_map(|row| row.strip_prefix("| [")?.split(']').next());
            kinds.extend(names.map(|kind| (group.to_owned(), kind.to_owned())));
        }
        kinds
    }
}

/// The head of a group's table in the index of the docs.
const INDEX_COLUMNS: &str = "| Kind | Versions | Scope |";
