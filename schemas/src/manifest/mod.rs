//! Reads YAML and JSON manifests as kubectl does, and keeps the origin of every value.

mod advice;
mod builder;
mod dialect;
mod events;
mod lists;
mod node;
mod parts;
mod quota;
mod scalar;

use self::builder::{Builder, syntax};
use self::dialect::Refusal;
use self::events::Events;
pub use self::lists::objects;
pub use self::node::{Data, Node};
use self::parts::Part;
pub use self::quota::{MAX_VALUES, MAX_VALUES_WITH_CRDS, Quota};
use crate::{Finding, Origin};

/// The deepest nesting of lists and maps. Real CRDs stay under 60.
pub const MAX_DEPTH: usize = 200;
/// How many values the anchors and aliases of one file may copy.
pub const MAX_ALIAS_NODES: usize = 1_000_000;

/// The documents of one text, and the findings on its syntax.
#[derive(Debug, Default)]
pub struct Manifest {
    /// The documents that could be read, without the empty ones.
    pub documents: Vec<Node>,
    /// An error for each document that kubectl could not read, and warnings.
    pub findings: Vec<Finding>,
}

impl Manifest {
    /// Reads `text`, whose first byte is at `start`.
    pub fn parse(text: &str, start: Origin) -> Self {
        Self::parse_within(text, start, &Quota::default())
    }

    /// Reads `text` as all or part of the file that has this `quota`.
    pub fn parse_within(text: &str, start: Origin, quota: &Quota) -> Self {
        let mut manifest = Self::default();
        let offset = start.bytes().start;
        for (part, bytes) in parts::split(text).take_while(|_| !quota.is_exceeded()) {
            let whole = Origin::new(start.source, offset + bytes.start..offset + bytes.end);
            match manifest.document(part, &text[bytes], whole, quota) {
                Ok(document) if document.is_null() => {}
                Ok(document) => manifest.documents.push(document),
                Err(error) if quota.is_exceeded() => manifest.findings.push(*error),
                Err(error) => manifest.findings.push(*quota.count_finding(error.origin).err().unwrap_or(error)),
            }
        }
        manifest
    }

    fn document(&mut self, part: Part, text: &str, whole: Origin, quota: &Quota) -> Result<Node, Box<Finding>> {
        quota.count_values(1, whole)?;
        let mut build = |events: Events<'_>| Builder::new(events, whole, quota, &mut self.findings).document();
        let mut document = match part {
            Part::Json => build(events::of_json(text)),
            Part::Yaml => dialect::respell(text)
                .map_err(|Refusal { at, message, help }| {
                    let at = whole.bytes().start + at;
                    syntax(Origin::new(whole.source, at..at), message).help(help).into()
                })
                .and_then(|respelled| build(events::of_yaml(&respelled)))
                .map_err(|error| advice::explain(*error, text, whole).into()),
            Part::BadSeparator => {
                let error = syntax(whole, "kubectl allows only a comment after `---`");
                Err(error.help("move the rest to the next line").into())
            }
        }?;
        lists::type_items(&mut document, quota)?;
        Ok(document)
    }
}
