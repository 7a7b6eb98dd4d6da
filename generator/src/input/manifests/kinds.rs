//! Which documents are objects of an API.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::manifest::Node;
use crdsmith_schemas::{Crd, split_api_version};

use crate::diagnostics::{Code, Diagnostic, Level};

/// How many typos a group may have and still be taken for one of the API's.
const MAX_TYPOS: usize = 2;

/// The kinds of an API, for looking up many documents.
#[derive(Default)]
pub struct Kinds<'a> {
    /// Each group, with the [`letters`] of a kind.
    types: HashSet<(&'a str, String)>,
    kinds_of_group: HashMap<&'a str, Vec<&'a str>>,
    groups_of_kind: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Kinds<'a> {
    pub fn new(crds: &[&'a Crd]) -> Self {
        let mut kinds = Self::default();
        for crd in crds {
            let (group, kind) = (crd.spec.group.as_str(), crd.spec.names.kind.as_str());
            kinds.types.insert((group, letters(kind)));
            kinds.kinds_of_group.entry(group).or_default().push(kind);
            kinds.groups_of_kind.entry(kind).or_default().push(group);
        }
        kinds
    }

    /// Returns whether `text` has the start of an `apiVersion` of this API.
    pub fn is_named_in(&self, text: &str) -> bool {
        self.kinds_of_group.keys().any(|group| match *group {
            "" => text.contains("apiVersion: v1"),
            _ => text.contains(&format!("{group}/")),
        })
    }

    /// An object that lacks one half of its type counts by the other half, so that it is refused and not skipped.
    pub fn owns(&self, object: &Node) -> bool {
        match (group_of(object), object.text("kind")) {
            ("", kind) if object.text("apiVersion").is_empty() => {
                self.groups_of_kind.contains_key(kind) && object.get("metadata").is_some()
            }
            (group, "") => self.kinds_of_group.contains_key(group),
            _ => self.types.contains(&type_of(object)),
        }
    }

    /// Warns of an object that is not the API's, but looks as if it were meant to be.
    pub fn near_miss(&self, object: &Node) -> Option<Diagnostic> {
        let (group, kind) = (group_of(object), object.text("kind"));
        let skipped = |what: String, key: &str| {
            let message = format!("the API has no {what}, so this is skipped");
            Some(Diagnostic::of(Code::UnknownKind, message).level(Level::Warning).at(object.get(key)?.value_origin()))
        };
        if let Some(kinds) = self.kinds_of_group.get(group).filter(|_| !group.is_empty()) {
            return Some(skipped(format!("kind `{kind}` in `{group}`"), "kind")?.suggest(kind, kinds.iter().copied()));
        }
        let is_close = |known: &&&str| {
            known.len().abs_diff(group.len()) <= MAX_TYPOS && strsim::osa_distance(group, known) <= MAX_TYPOS
        };
        let meant = self.groups_of_kind.get(kind)?.iter().find(is_close)?;
        Some(skipped(format!("group `{group}`"), "apiVersion")?.help(format!("did you mean `{meant}`?")))
    }
}

/// Returns the CRDs of the kinds of `objects`.
pub fn used_by<'a>(crds: &[&'a Crd], objects: &[Node]) -> Vec<&'a Crd> {
    let types: HashSet<_> = objects.iter().map(type_of).collect();
    crds.iter()
        .copied()
        .filter(|crd| types.contains(&(crd.spec.group.as_str(), letters(&crd.spec.names.kind))))
        .collect()
}

pub fn group_of(object: &Node) -> &str {
    split_api_version(object.text("apiVersion")).0
}

fn type_of(object: &Node) -> (&str, String) {
    (group_of(object), letters(object.text("kind")))
}

/// A kind in the wrong case, or with stray punctuation, is taken as the one that it means, to be refused as such.
fn letters(kind: &str) -> String {
    kind.to_lowercase().replace(|char: char| !char.is_alphanumeric(), "")
}
