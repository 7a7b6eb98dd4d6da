//! Builds nodes from the parser's events, and resolves scalars, aliases and merge keys.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_saphyr::granit_parser::Event;

use super::events::{Events, ParseError};
use super::{Data, MAX_DEPTH, Node, Quota, scalar};
use crate::finding_names::{DUPLICATE_KEY, TOO_DEEP, YAML_SYNTAX};
use crate::{Finding, Origin};

pub struct Builder<'a, 'text> {
    events: Events<'text>,
    /// The origin of the parsed text.
    whole: Origin,
    anchors: HashMap<usize, Node>,
    quota: &'a Quota,
    warnings: &'a mut Vec<Finding>,
}

type Built<T> = Result<T, Box<Finding>>;

impl<'a, 'text> Builder<'a, 'text> {
    pub fn new(events: Events<'text>, whole: Origin, quota: &'a Quota, warnings: &'a mut Vec<Finding>) -> Self {
        Self { events, whole, anchors: HashMap::new(), quota, warnings }
    }

    /// Builds the one document of the text. An empty document is null.
    pub fn document(mut self) -> Built<Node> {
        let mut document = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(document.unwrap_or_default()),
                (event, origin) if event.is_node() && document.is_some() => {
                    let finding = syntax(origin, "kubectl ignores this, because the document has ended");
                    return Err(finding.help("start each document with a line that holds only `---`").into());
                }
                (event, origin) if event.is_node() => document = Some(self.node(event, origin, 0)?),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Built<(Event<'text>, Origin)> {
        let Some((event, bytes)) = self.events.next() else { return Ok((Event::stream_end(), self.whole)) };
        let whole = self.whole.bytes();
        let origin = Origin::new(self.whole.source, whole.start + bytes.start..whole.end.min(whole.start + bytes.end));
        match event {
            Ok(event) => Ok((event, origin)),
            Err(ParseError::TooDeep) => Err(too_deep(origin).into()),
            Err(ParseError::Syntax(message)) => Err(syntax(origin, message).into()),
        }
    }

    fn value(&mut self, event: Event<'text>, origin: Origin, depth: usize) -> Built<Node> {
        self.quota.count_values(1, origin)?;
        self.node(event, origin, depth)
    }

    /// Builds a key or a value.
    fn node(&mut self, event: Event<'text>, origin: Origin, depth: usize) -> Built<Node> {
        if depth >= MAX_DEPTH {
            return Err(too_deep(origin).into());
        }
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let tag = tag.as_ref().map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default());
                let data = scalar::resolve(&value, style.is_plain(), tag.as_deref());
                Node::new(data.map_err(|message| syntax(origin, message).help("quote it to make it a string"))?, origin)
            }
            Event::SequenceStart { .. } => self.list(origin, depth)?,
            Event::MappingStart { .. } => self.map(origin, depth)?,
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let anchored = anchored.ok_or_else(|| syntax(origin, "this alias is inside its own anchor"))?;
                Node { origin, ..copy(anchored, depth, self.quota, origin)? }
            }
            _ => return Err(syntax(origin, "this is not valid YAML: expected a value").into()),
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, copy(&node, depth, self.quota, origin)?);
        }
        Ok(node)
    }

    fn list(&mut self, origin: Origin, depth: usize) -> Built<Node> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => break,
                (event, origin) => items.push(self.value(event, origin, depth + 1)?),
            }
        }
        items.shrink_to_fit();
        Ok(Node::new(Data::List(items), origin))
    }

    fn map(&mut self, origin: Origin, depth: usize) -> Built<Node> {
        let mut map = IndexMap::<String, Node>::new();
        let mut merged = HashSet::new();
        let mut first_key = None;
        loop {
            let (event, key_origin) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                map.shrink_to_fit();
                return Ok(Node::new(Data::Map(map), first_key.unwrap_or(origin)));
            }
            first_key.get_or_insert(key_origin);
            let is_merge = event.scalar().is_some_and(|(text, style)| text == "<<" && style.is_plain());
            let key = key_text(self.node(event, key_origin, depth + 1)?)?;
            let (event, origin) = self.next()?;
            let value = Node { key: key_origin, ..self.value(event, origin, depth + 1)? };
            if is_merge {
                // Unlike the YAML standard, kubectl lets a merge replace the keys above it.
                let entries = merged_entries(value)?;
                merged.extend(entries.keys().cloned());
                map.extend(entries);
                continue;
            }
            if !merged.remove(&key) && map.contains_key(&key) {
                self.quota.count_finding(key_origin)?;
                let message = format!("`{key}` is set twice, and kubectl keeps only this value");
                self.warnings.push(Finding::warning(DUPLICATE_KEY, key_origin, message).help("remove one of the two"));
            }
            map.insert(key, value);
        }
    }
}

fn key_text(key: Node) -> Built<String> {
    match key.data {
        Data::String(text) => Ok(text),
        Data::Bool(flag) => Ok(flag.to_string()),
        Data::Number(number) => Ok(number.to_string()),
        _ => Err(syntax(key.origin, format!("{} cannot be a key", key.describe())).help("quote the key").into()),
    }
}

/// Returns the entries that `<<` adds: those of a map, or of a list of maps in which the first wins.
fn merged_entries(value: Node) -> Built<IndexMap<String, Node>> {
    let maps = match value.data {
        Data::List(items) => items,
        _ => vec![value],
    };
    let mut entries = IndexMap::new();
    for node in maps.into_iter().rev() {
        match node.data {
            Data::Map(map) => entries.extend(map),
            _ => return Err(syntax(node.origin, "`<<` takes a map or a list of maps").into()),
        }
    }
    Ok(entries)
}

/// Copies `node` for use at `depth`, if that stays within the limits.
fn copy(node: &Node, depth: usize, quota: &Quota, at: Origin) -> Built<Node> {
    let (mut pending, mut copies) = (vec![(node, depth)], 0);
    while let Some((node, depth)) = pending.pop() {
        let mut text = 0;
        match &node.data {
            _ if depth >= MAX_DEPTH => return Err(too_deep(at).into()),
            Data::String(string) => text = string.len(),
            Data::List(items) => pending.extend(items.iter().map(|item| (item, depth + 1))),
            Data::Map(map) => {
                text = map.keys().map(String::len).sum();
                pending.extend(map.values().map(|value| (value, depth + 1)));
            }
            _ => {}
        }
        // A long text counts as the values that would take as much memory.
        copies += 1 + text / size_of::<Node>();
    }
    quota.count_copies(copies, at)?;
    Ok(node.clone())
}

pub fn syntax(origin: Origin, message: impl Into<String>) -> Finding {
    Finding::error(YAML_SYNTAX, origin, message)
}

fn too_deep(origin: Origin) -> Finding {
    Finding::error(TOO_DEEP, origin, format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
        .help("flatten the document")
}
