//! The one way in which settings name a kind.

use crdsmith_schemas::Crd;

use super::Api;

/// An API group, and the name of a kind in it.
pub type GroupKind = (String, String);

/// A kind by its name alone, `Redis`, or with its group, `Redis.apps.example.com`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct KindSelector<'a> {
    pub kind: &'a str,
    /// `None` matches every group.
    pub group: Option<&'a str>,
}

impl<'a> KindSelector<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.split_once('.') {
            Some((kind, group)) => Self { kind, group: Some(group) },
            None => Self { kind: text, group: None },
        }
    }

    pub fn matches(self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group.is_none_or(|own| own == group)
    }

    /// Returns the index in `api.kinds` of each version of the kind.
    pub fn versions_in(self, api: &Api) -> impl Iterator<Item = usize> {
        let resources = api.kinds.iter().map(|kind| &kind.resource).enumerate();
        resources
            .filter(move |(_, resource)| self.matches(&resource.group, &resource.names.kind))
            .map(|(index, _)| index)
    }

    /// Returns whether a `kinds` setting takes in the kind of a CRD.
    pub fn list_includes_crd(selectors: &[String], crd: &Crd) -> bool {
        Self::list_includes(selectors, &crd.spec.group, &crd.spec.names.kind)
    }

    /// Returns whether a `kinds` setting takes in a kind. An empty list takes in every kind.
    pub fn list_includes(selectors: &[String], group: &str, kind: &str) -> bool {
        selectors.is_empty() || selectors.iter().any(|text| KindSelector::parse(text).matches(group, kind))
    }
}
