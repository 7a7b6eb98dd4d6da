//! YAML and JSON manifests as kubectl reads them, with the place of every value.

mod builder;
mod events;
mod node;
mod scalar;

use std::ops::Range;

use serde::de::IgnoredAny;

use self::builder::{Builder, syntax};
pub use self::node::{Data, Node};
use crate::{Finding, Origin};

/// The deepest nesting of lists and maps. Real CRDs stay under 60.
pub const MAX_DEPTH: usize = 200;
/// How many values the anchors and aliases of one file may copy.
pub const MAX_ALIAS_NODES: usize = 1_000_000;

/// What a text holds.
#[derive(Debug, Default)]
pub struct Manifest {
    /// The documents that could be read, less the empty ones.
    pub documents: Vec<Node>,
    /// An error for each document that kubectl could not read, and warnings.
    pub findings: Vec<Finding>,
}

impl Manifest {
    /// Reads `text`, whose first byte stands at `start`.
    pub fn parse(text: &str, start: Origin) -> Self {
        let origin = |bytes: Range<usize>| {
            let offset = start.bytes().start;
            Origin::new(start.source, offset + bytes.start..offset + bytes.end)
        };
        let mut manifest = Self::default();
        let mut copied = 0;
        for (part, bytes) in split(text) {
            let (text, whole) = (&text[bytes.clone()], origin(bytes));
            let mut build = |events| Builder::new(events, whole, &mut copied, &mut manifest.findings).document();
            let document = match part {
                Part::Json => build(events::of_json(text)),
                Part::Yaml => build(events::of_yaml(text)).map_err(|error| explain(*error, text, whole).into()),
                Part::BadSeparator => Err(syntax(whole, "kubectl allows only a comment after `---`")
                    .help("move the rest to the next line")
                    .into()),
            };
            match document {
                Ok(document) if document.is_null() => {}
                Ok(document) => manifest.documents.push(document),
                Err(error) => manifest.findings.push(*error),
            }
            if copied > MAX_ALIAS_NODES {
                break;
            }
        }
        manifest
    }
}

/// The objects that documents stand for: a list, such as the output of `kubectl get -o yaml`, stands for its items.
pub fn objects(documents: Vec<Node>) -> Vec<Node> {
    let mut all = Vec::new();
    for mut document in documents {
        let (api_version, kind) = (document.text("apiVersion").to_owned(), document.text("kind").to_owned());
        let list = match &mut document.data {
            Data::Map(map) => kind.strip_suffix("List").zip(map.get_mut("items")),
            _ => None,
        };
        match list {
            Some((kind, Node { data: Data::List(items), .. })) => {
                // The server leaves the type out of the items of a list of one kind.
                for item in items.iter_mut().filter(|item| item.get("kind").or(item.get("apiVersion")).is_none()) {
                    if let Data::Map(map) = &mut item.data {
                        let typed = [("apiVersion", api_version.as_str()), ("kind", kind)];
                        map.extend(
                            typed.map(|(key, text)| (key.into(), Node::new(Data::String(text.into()), item.origin))),
                        );
                    }
                }
                all.extend(objects(std::mem::take(items)));
            }
            Some((_, Node { data: Data::Null, .. })) => {}
            _ => all.push(document),
        }
    }
    all
}

enum Part {
    Json,
    Yaml,
    BadSeparator,
}

/// kubectl cuts a file into documents before it parses them.
fn split(text: &str) -> Vec<(Part, Range<usize>)> {
    let mut start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let mut parts = Vec::new();

    // JSON objects follow each other without a separator.
    while text[start..].trim_start().starts_with('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { break };
        parts.push((Part::Json, start..start + values.byte_offset()));
        start += values.byte_offset();
    }

    let mut end = start;
    for line in text[start..].split_inclusive('\n') {
        if let Some(rest) = line.strip_prefix("---").map(str::trim) {
            parts.push((Part::Yaml, start..end));
            if !rest.is_empty() && !rest.starts_with('#') {
                parts.push((Part::BadSeparator, end..end + line.trim_end().len()));
            }
            start = end + line.len();
        }
        end += line.len();
    }
    parts.push((Part::Yaml, start..end));
    parts
}

/// Names the cause of a syntax error, where it is one that the parser cannot know.
fn explain(error: Finding, text: &str, whole: Origin) -> Finding {
    let offset = whole.bytes().start;
    match template_action(text, error.origin.bytes().start - offset) {
        _ if error.name != "yaml-syntax" => error,
        Some(at) => Finding::error(
            "template",
            Origin::new(whole.source, offset + at..offset + at + 2),
            "this is a template, not YAML",
        )
        .help("render it first, as with `helm template`, and pass the result"),
        None if text.contains('\u{a0}') => {
            error.help("the document has a no-break space, which YAML does not take for a space")
        }
        None => error,
    }
}

/// Where a `{{` stands on the line that failed, or in place of a key or a value before it.
fn template_action(text: &str, failed_at: usize) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let has_failed = failed_at < start + line.len();
        match line.split_once("{{") {
            Some((before, _)) if has_failed || before.trim().is_empty() || before.trim().ends_with([':', '-']) => {
                return Some(start + before.len());
            }
            _ if has_failed => break,
            _ => start += line.len(),
        }
    }
    None
}
