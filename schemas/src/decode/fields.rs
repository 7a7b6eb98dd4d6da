//! Reading a Go struct's fields as the server's strict JSON decoder does: null is absent, and names are exact.

use std::cell::RefCell;

use crdsmith_markers::suggest;
use indexmap::IndexMap;
use serde_json::Number;

use crate::finding_names::{TOO_MANY_FINDINGS, UNDECODABLE, UNKNOWN_FIELD, UNSUPPORTED_VALUE};
use crate::manifest::{Data, Node};
use crate::{Finding, KeywordOrigins, Origin};

/// How many findings one decoding reports.
const MAX_FINDINGS: usize = 1000;

/// The findings of one decoding.
#[derive(Debug, Default)]
pub struct Sink(RefCell<Vec<Finding>>);

impl Sink {
    pub fn push(&self, finding: Finding) {
        let mut findings = self.0.borrow_mut();
        if findings.len() < MAX_FINDINGS {
            findings.push(finding);
        } else if findings.len() == MAX_FINDINGS {
            let message = format!("there are more than {MAX_FINDINGS} findings, so the rest are left out");
            findings
                .push(Finding::error(TOO_MANY_FINDINGS, finding.origin, message).help("fix the findings above first"));
        }
    }

    fn is_full(&self) -> bool {
        self.0.borrow().len() > MAX_FINDINGS
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.0.into_inner()
    }

    pub fn mismatch(&self, node: &Node, what: &str, expected: &str) {
        let message = format!("{what} must be {expected}, not {}", node.describe());
        let finding = Finding::error(UNDECODABLE, node.value_origin(), message);
        self.push(match node.data {
            Data::Bool(_) | Data::Number(_) if expected == "a string" => finding.help("put it in quotes"),
            Data::Number(_) if what.starts_with("`exclusiveM") => {
                finding.help("put the number in `minimum` or `maximum`, and `true` here")
            }
            _ => finding,
        });
    }

    pub fn string(&self, node: &Node, what: &str) -> String {
        if node.as_str().is_none() && !node.is_null() {
            self.mismatch(node, what, "a string");
        }
        node.as_str().unwrap_or_default().to_owned()
    }
}

/// Reads the fields of one map. Each getter reports a value of the wrong type, and treats it as absent.
pub struct Fields<'a> {
    pub node: &'a Node,
    pub sink: &'a Sink,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(node: &'a Node, what: &str, sink: &'a Sink) -> Self {
        if !matches!(node.data, Data::Map(_) | Data::Null) {
            sink.mismatch(node, what, "a map");
        }
        Self { node, sink, asked: Vec::new() }
    }

    pub fn get(&mut self, key: &'static str) -> Option<&'a Node> {
        self.asked.push(key);
        self.node.get(key).filter(|node| !node.is_null())
    }

    fn typed<T>(&mut self, key: &'static str, expected: &str, read: impl Fn(&'a Data) -> Option<T>) -> Option<T> {
        let node = self.get(key)?;
        let value = read(&node.data);
        if value.is_none() {
            self.sink.mismatch(node, &format!("`{key}`"), expected);
        }
        value
    }

    /// Reads a string for which empty differs from absent.
    pub fn given_string(&mut self, key: &'static str) -> Option<String> {
        self.typed(key, "a string", |data| if let Data::String(text) = data { Some(text.clone()) } else { None })
    }

    pub fn optional_string(&mut self, key: &'static str) -> Option<String> {
        self.given_string(key).filter(|text| !text.is_empty())
    }

    pub fn string(&mut self, key: &'static str) -> String {
        self.given_string(key).unwrap_or_default()
    }

    pub fn given_flag(&mut self, key: &'static str) -> Option<bool> {
        self.typed(key, "a boolean", |data| if let Data::Bool(flag) = data { Some(*flag) } else { None })
    }

    pub fn flag(&mut self, key: &'static str) -> bool {
        self.given_flag(key).unwrap_or_default()
    }

    pub fn number(&mut self, key: &'static str) -> Option<Number> {
        self.typed(key, "a number", |data| if let Data::Number(number) = data { Some(number.clone()) } else { None })
    }

    pub fn integer<T: TryFrom<i64>>(&mut self, key: &'static str) -> Option<T> {
        let integer = self.number(key)?.as_i64().and_then(|integer| integer.try_into().ok());
        if integer.is_none() {
            let message = format!("`{key}` must be a whole number that fits {} bits", 8 * size_of::<T>());
            self.sink.push(Finding::error(UNDECODABLE, self.origin_of(key), message));
        }
        integer
    }

    pub fn given_list(&mut self, key: &'static str) -> Option<&'a [Node]> {
        self.typed(key, "a list", |data| if let Data::List(items) = data { Some(items.as_slice()) } else { None })
    }

    pub fn list<T>(&mut self, key: &'static str, read: impl FnMut(&'a Node) -> T) -> Vec<T> {
        self.given_list(key).unwrap_or_default().iter().map(read).collect()
    }

    pub fn strings(&mut self, key: &'static str) -> Vec<String> {
        let sink = self.sink;
        self.list(key, |item| sink.string(item, &format!("an item of `{key}`")))
    }

    pub fn entries(&mut self, key: &'static str) -> impl Iterator<Item = (&'a String, &'a Node)> + use<'a> {
        self.typed(key, "a map", |data| if let Data::Map(map) = data { Some(map) } else { None })
            .map(IndexMap::iter)
            .unwrap_or_default()
    }

    /// Reads a string that must be one of `choices`.
    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let word = self.given_string(key)?;
        let choice = choices.iter().find(|(name, _)| *name == word);
        if choice.is_none() {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
            let finding = Finding::error(UNSUPPORTED_VALUE, self.origin_of(key), format!("`{key}` cannot be `{word}`"));
            self.sink.push(finding.help(format!("use one of {}", names.join(", "))));
        }
        choice.map(|(_, value)| *value)
    }

    /// Reads the struct under `key`.
    pub fn nested<T>(&mut self, key: &'static str, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let node = self.get(key)?;
        Some(Self::new(node, &format!("`{key}`"), self.sink).read(read))
    }

    /// Reads each struct of the list under `key`.
    pub fn each<T>(&mut self, key: &'static str, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let sink = self.sink;
        self.list(key, |item| Self::new(item, &format!("an item of `{key}`"), sink).read(&read))
    }

    /// Runs `read`, and refuses the fields that it did not ask for.
    pub fn read<T>(mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let value = read(&mut self);
        for finding in self.unknown() {
            self.sink.push(finding);
        }
        value
    }

    /// Returns an error for each field that no getter asked for.
    pub fn unknown(&self) -> impl Iterator<Item = Finding> {
        let map = if let Data::Map(map) = &self.node.data { Some(map) } else { None };
        let map = map.filter(|_| !self.sink.is_full());
        map.into_iter().flatten().filter(|(key, _)| !self.asked.contains(&key.as_str())).take(MAX_FINDINGS + 1).map(
            |(key, node)| {
                let help = suggest::did_you_mean(key, self.asked.iter().copied()).unwrap_or("remove it".into());
                Finding::error(UNKNOWN_FIELD, node.label(), format!("unknown field `{key}`")).help(help)
            },
        )
    }

    pub fn origin_of(&self, key: &str) -> Origin {
        self.node.get(key).map_or(self.node.label(), Node::value_origin)
    }

    /// Returns the origins of the fields that were asked for so far.
    pub fn origins(&self) -> KeywordOrigins {
        self.asked.iter().filter_map(|key| Some((*key, self.node.get(key)?.value_origin()))).collect()
    }
}
