//! How one file names types, and the `use` lines that this needs.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::items::{ItemId, Module, RustType, VALUE};

/// Writes the names of types, and records the imports that they need.
pub struct FileImports<'a> {
    pub module: &'a Module,
    /// The library types whose short names are free.
    importable: &'a BTreeSet<String>,
    /// The items of this file. All others are in `common`.
    own: &'a IndexSet<ItemId>,
    paths: BTreeSet<String>,
}

impl<'a> FileImports<'a> {
    pub fn new(module: &'a Module, importable: &'a BTreeSet<String>, own: &'a IndexSet<ItemId>) -> Self {
        Self { module, importable, own, paths: BTreeSet::new() }
    }

    pub fn ty(&mut self, ty: &RustType) -> String {
        match ty {
            RustType::Primitive(name) => (*name).to_owned(),
            RustType::String => "String".to_owned(),
            RustType::Library { path, .. } => self.library(path).to_owned(),
            RustType::Item(id) => self.item(*id).to_owned(),
            RustType::Option(inner) => format!("Option<{}>", self.ty(inner)),
            RustType::Vec(inner) => format!("Vec<{}>", self.ty(inner)),
            RustType::Map(inner) => {
                format!("{}<String, {}>", self.import("std::collections::BTreeMap"), self.ty(inner))
            }
            RustType::JsonObject => format!("serde_json::Map<String, {}>", self.library(VALUE)),
        }
    }

    pub fn item(&mut self, id: ItemId) -> &'a str {
        let name = &self.module[id].name;
        if !self.own.contains(&id) {
            self.import(&format!("super::common::{name}"));
        }
        name
    }

    pub fn library<'p>(&mut self, path: &'p str) -> &'p str {
        if self.importable.contains(path) { self.import(path) } else { path }
    }

    pub fn import<'p>(&mut self, path: &'p str) -> &'p str {
        self.paths.insert(path.to_owned());
        last_segment(path)
    }

    /// Returns the `use` lines in three blocks: the standard library, other crates, and this one.
    pub fn use_lines(&self) -> String {
        let mut by_parent: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (parent, name) in self.paths.iter().filter_map(|path| path.rsplit_once("::")) {
            by_parent.entry(parent).or_default().push(name);
        }
        let mut blocks = [const { String::new() }; 3];
        for (parent, names) in by_parent {
            let block = match parent.split("::").next() {
                Some("std") => 0,
                Some("super") => 2,
                _ => 1,
            };
            blocks[block] += &match names[..] {
                [name] => format!("use {parent}::{name};\n"),
                _ => format!("use {parent}::{{{}}};\n", names.join(", ")),
            };
        }
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
