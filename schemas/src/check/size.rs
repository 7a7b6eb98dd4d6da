//! Whether a CRD fits, and what makes it large.

use std::io;

use serde::Serialize;

use super::place::Place;
use crate::field_error::child;
use crate::object_meta::MAX_ANNOTATION_BYTES;
use crate::validation::MAX_STORED_BYTES;
use crate::{Crd, Finding, Schema};

const MAX_REQUEST_BYTES: usize = 3 << 20;
/// Client-side apply keeps a copy of the manifest under this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// All of that copy but the metadata and the spec.
const ENVELOPE: &str = concat!(
    r#"{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","#,
    r#""metadata":"annotations":{},,"spec":}"#,
    "\n",
);
const HEAVIEST_SHOWN: usize = 4;

/// The bytes of a value as compact JSON from Go, which takes six for each of `<`, `>` and `&`.
pub fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len() + 5 * bytes.iter().filter(|byte| matches!(byte, b'<' | b'>' | b'&')).count();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}

pub fn check(crd: &Crd) -> Option<Finding> {
    let sent = ENVELOPE.len() + json_size(&crd.metadata) + json_size(&crd.spec);
    let annotations: usize = crd.metadata.annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if sent + LAST_APPLIED.len() + annotations <= MAX_ANNOTATION_BYTES {
        return None;
    }
    let roots: Vec<_> = crd.spec.versions.iter().filter_map(|version| version.root()).collect();
    let largest = roots.iter().copied().max_by_key(json_size)?;
    // A schema that all versions share is stored once.
    let is_shared = super::versions::all_equal(roots.iter());
    let stored = if is_shared { sent - (roots.len() - 1) * json_size(largest) } else { sent };

    let message = |limit: usize, what: &str| {
        format!("the CRD takes {} KiB, over the {} KiB that {what}", sent >> 10, limit >> 10)
    };
    let (finding, way_out) = if sent > MAX_REQUEST_BYTES {
        (Finding::error("too-big-for-etcd", crd.origin, message(MAX_REQUEST_BYTES, "a request may have")), "")
    } else if stored > MAX_STORED_BYTES {
        (Finding::error("too-big-for-etcd", crd.origin, message(MAX_STORED_BYTES, "etcd stores")), "")
    } else {
        let message = message(MAX_ANNOTATION_BYTES, "client-side `kubectl apply` allows");
        (
            Finding::warning("too-big-for-apply", crd.origin, message),
            ", or install it with `kubectl apply --server-side`",
        )
    };
    let descriptions: usize =
        Place::all(largest).iter().filter_map(|place| place.schema.description.as_ref()).map(json_size).sum();
    Some(finding.help(format!(
        "the heaviest parts are {}; descriptions take {} KiB\n\
         trim them with `max-description-length` under `[crds]` or `#[crd(descriptions = false)]` on a field{way_out}",
        heaviest(largest),
        descriptions >> 10,
    )))
}

/// The largest fields, each taken apart while one of its own fields holds most of it.
fn heaviest(root: &Schema) -> String {
    let mut parts: Vec<_> = fields(root, "").into_iter().flat_map(|(_, path, part)| fields(part, &path)).collect();
    parts.sort_by_key(|(size, ..)| std::cmp::Reverse(*size));
    let describe = |(mut size, mut path, mut schema): (usize, String, &Schema)| {
        while let Some(inner) = fields(schema, &path).into_iter().find(|(inner, ..)| inner * 10 > size * 9) {
            (size, path, schema) = inner;
        }
        format!("`{path}` ({} KiB)", size >> 10)
    };
    parts.into_iter().take(HEAVIEST_SHOWN).map(describe).collect::<Vec<_>>().join(", ")
}

/// The size, path and schema of each field, through lists and maps.
fn fields<'a>(schema: &'a Schema, path: &str) -> Vec<(usize, String, &'a Schema)> {
    match schema.items.as_deref().or(schema.map_values()) {
        Some(element) => fields(element, &child(path, "[*]")),
        None => schema.properties.iter().map(|(name, field)| (json_size(field), child(path, name), field)).collect(),
    }
}
