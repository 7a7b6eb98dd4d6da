//! Checks a CRD's size, and finds its largest fields.

use crate::finding_names::{TOO_BIG_FOR_APPLY, TOO_BIG_FOR_ETCD};
use crate::object_meta::MAX_ANNOTATION_BYTES;
use crate::path::child;
use crate::size::{MAX_REQUEST_BYTES, MAX_STORED_BYTES, json_size};
use crate::{Crd, Finding, Schema, Version};

/// Client-side apply keeps a copy of the manifest under this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The text of that copy, without the metadata and the spec.
const LAST_APPLIED_FRAME: &str = concat!(
    r#"{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","#,
    r#""metadata":"annotations":{},,"spec":}"#,
    "\n",
);
const LARGEST_SHOWN: usize = 4;

pub struct CrdSize<'a> {
    crd: &'a Crd,
    /// The bytes of the request.
    sent: usize,
}

impl<'a> CrdSize<'a> {
    pub fn of(crd: &'a Crd) -> Self {
        Self { crd, sent: LAST_APPLIED_FRAME.len() + json_size(&crd.metadata) + json_size(&crd.spec) }
    }

    pub fn fits_a_request(&self) -> bool {
        self.sent <= MAX_REQUEST_BYTES
    }

    pub fn finding(&self) -> Option<Finding> {
        let Self { crd, sent } = *self;
        let annotations: usize = crd.metadata.annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
        if sent + LAST_APPLIED.len() + annotations <= MAX_ANNOTATION_BYTES {
            return None;
        }
        let message = |limit: usize, what: &str| {
            format!("the CRD takes {} KiB, over the {} KiB that {what}", sent >> 10, limit >> 10)
        };
        let finding = if !self.fits_a_request() {
            Finding::error(TOO_BIG_FOR_ETCD, crd.origin, message(MAX_REQUEST_BYTES, "a request may have"))
        } else if self.stored() > MAX_STORED_BYTES {
            Finding::error(TOO_BIG_FOR_ETCD, crd.origin, message(MAX_STORED_BYTES, "etcd stores"))
        } else {
            let message = message(MAX_ANNOTATION_BYTES, "client-side `kubectl apply` allows");
            Finding::warning(TOO_BIG_FOR_APPLY, crd.origin, message)
        };
        let alternative = if finding.is_error() { "" } else { ", or install it with `kubectl apply --server-side`" };
        let help = self.roots().max_by_key(json_size).map(|largest| {
            format!(
                "the largest fields are {}; descriptions take {} KiB\n\
                 trim them with `max-description-length` under `[crds]` \
                 or `#[crd(descriptions = false)]` on a field{alternative}",
                largest_fields(largest),
                descriptions(largest) >> 10,
            )
        });
        Some(Finding { help, ..finding })
    }

    fn roots(&self) -> impl Iterator<Item = &'a Schema> {
        self.crd.spec.versions.iter().filter_map(Version::root)
    }

    /// A schema that all versions share is stored once.
    fn stored(&self) -> usize {
        let is_shared = super::versions::share_schema(&self.crd.spec.versions);
        self.sent - if is_shared { self.roots().skip(1).map(json_size).sum() } else { 0 }
    }
}

fn descriptions(schema: &Schema) -> usize {
    schema.description.as_ref().map_or(0, json_size) + schema.children().map(descriptions).sum::<usize>()
}

/// Lists the largest fields. A field is replaced by its child while that child holds most of its size.
fn largest_fields(root: &Schema) -> String {
    let mut parts: Vec<_> = fields(root, "").into_iter().flat_map(|(_, path, part)| fields(part, &path)).collect();
    parts.sort_by_key(|(size, ..)| std::cmp::Reverse(*size));
    let describe = |(mut size, mut path, mut schema): (usize, String, &Schema)| {
        while let Some(inner) = fields(schema, &path).into_iter().find(|(inner, ..)| inner * 10 > size * 9) {
            (size, path, schema) = inner;
        }
        format!("`{path}` ({} KiB)", size >> 10)
    };
    parts.into_iter().take(LARGEST_SHOWN).map(describe).collect::<Vec<_>>().join(", ")
}

/// Returns the size, path and schema of each field, through lists and maps.
fn fields<'a>(schema: &'a Schema, path: &str) -> Vec<(usize, String, &'a Schema)> {
    match schema.items.as_deref().or(schema.map_values()) {
        Some(element) => fields(element, &child(path, "[*]")),
        None => schema.properties.iter().map(|(name, field)| (json_size(field), child(path, name), field)).collect(),
    }
}
