//! Finds the kinds of the selected packages, and reports those that cannot be read.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;
use proc_macro2::TokenTree;
use quote::ToTokens;

use super::kube::{attribute_tokens, derives_kind, group_and_kind, kube_attributes, mentions_kinds};
use super::names::{Def, Gap, ModuleId, Program, Table};
use super::syntax::{Keyword, RawItem, all_tokens, is_punct, is_word, last_name, named};
use crate::config::Config;
use crate::diagnostics::{Diagnostic, Diagnostics, Level};

#[derive(Default)]
pub struct Found {
    /// The crates of the selected packages.
    pub roots: Vec<ModuleId>,
    /// The root struct of each selected kind.
    pub kinds: Vec<Def>,
    /// The structs with a `mirrors` marker. No kind need hold them.
    pub mirrors: Vec<Def>,
    pub seen: Vec<(String, String)>,
    /// Where each crate, by its root, includes generated Rust.
    pub sites: HashMap<ModuleId, ModuleId>,
}

struct Search<'a> {
    program: &'a Program<'a>,
    config: &'a Config,
    diagnostics: &'a Diagnostics,
    found: Found,
    pending: Vec<ModuleId>,
    /// A library and a binary can share a file, and so a kind.
    places: HashSet<Origin>,
    /// Whether each source file mentions kinds.
    mentions: HashMap<u32, bool>,
}

pub fn discover<'a>(program: &'a Program<'a>, config: &'a Config, diagnostics: &'a Diagnostics) -> Found {
    let mut search = Search {
        program,
        config,
        diagnostics,
        found: Found::default(),
        pending: Vec::new(),
        places: HashSet::new(),
        mentions: HashMap::new(),
    };
    for &id in &program.workspace.selected {
        let package = &program.workspace.packages[id];
        let targets = package.library.iter().chain(&package.binaries).filter(|target| !target.is_proc_macro);
        search.found.roots.extend(targets.map(|target| program.root(id, target)));
    }
    let has_kube = |root: &&ModuleId| {
        let closure = program.closure(program.krate(**root).package);
        closure.iter().any(|&id| program.workspace.packages[id].name == "kube-derive")
    };
    search.pending.extend(search.found.roots.iter().rev().filter(has_kube));
    if search.pending.is_empty() {
        // The dependency may be yet to be added, and a crate need not build.
        search.pending.extend(search.found.roots.iter().rev());
    }
    while let Some(module) = search.pending.pop() {
        for table in [program.table(module), program.expanded_table(module)] {
            search.visit(module, &table);
        }
    }
    search.found
}

impl Search<'_> {
    fn visit(&mut self, module: ModuleId, table: &Table) {
        if table.holds_output {
            self.found.sites.entry(self.program.krate(module).root).or_insert(module);
        }
        table.gaps.iter().for_each(|gap| self.report_gap(gap));
        table.unexpanded.iter().for_each(|call| self.check_call(call));
        table.conditional.iter().for_each(|item| self.note_feature(module, item));
        self.pending.extend(table.children.iter().rev());
        for item in &table.items {
            match item.raw.keyword {
                Keyword::Root => self.add_kind(item),
                Keyword::Struct | Keyword::Enum => {
                    self.check_derive(item);
                    self.found.mirrors.extend(is_mirror(item).then(|| item.clone()));
                }
                Keyword::Fn | Keyword::Impl | Keyword::Const | Keyword::Trait | Keyword::Other => {
                    self.open_blocks(item)
                }
                _ => {}
            }
        }
    }

    fn add_kind(&mut self, root: &Def) {
        let (group, kind) = group_and_kind(kube_attributes(attribute_tokens(&root.raw)));
        if root.made_by.is_none() && !self.places.insert(self.program.origin(root)) {
            return;
        }
        self.found.seen.extend(group.clone().zip(kind.clone()));
        match &root.made_by {
            _ if !self.may_select(group.as_deref(), kind.as_deref()) => {}
            Some(call) => self.report_hidden(call, &call.name, kind.as_deref()),
            None => self.found.kinds.push(root.clone()),
        }
    }

    /// Whether the configuration selects a kind of which only so much is known.
    fn may_select(&self, group: Option<&str>, kind: Option<&str>) -> bool {
        let config = self.config;
        match (group, kind) {
            (Some(group), Some(kind)) => config.selects(group, kind),
            (Some(group), None) => config.groups.is_empty() || config.groups.iter().any(|selected| selected == group),
            (None, Some(kind)) => !config.exclude_kinds.iter().any(|excluded| excluded == kind),
            (None, None) => true,
        }
    }

    /// A kind may be declared inside a function.
    fn open_blocks(&mut self, item: &Def) {
        let Some(source) = self.program.files.source_of(&item.raw.span()) else { return };
        if !*self.mentions.entry(source.number).or_insert_with(|| mentions_kinds(&source.text)) {
            return;
        }
        for token in item.raw.head() {
            if let TokenTree::Group(group) = token
                && kube_attributes(group.stream()).next().is_some()
            {
                let origin = self.program.files.origin(&group.span());
                self.pending.push(self.program.block(item.module, origin, || group.stream()));
            }
        }
    }

    /// `CustomResource` without `#[kube]` compiles only if an attribute macro writes that.
    fn check_derive(&mut self, item: &Def) {
        if !derives_kind(&item.raw) || named(&item.raw.attrs, "kube").next().is_some() {
            return;
        }
        let (group, kind) = group_and_kind([attribute_tokens(&item.raw)]);
        if !self.may_select(group.as_deref(), kind.as_deref()) {
            return;
        }
        let mut names = item.raw.attrs.iter().map(|attr| last_name(attr.path()));
        let culprit =
            names.find(|name| !["derive", "serde", "schemars", "cfg", "allow", "crd"].contains(&name.as_str()));
        match (culprit, &item.made_by) {
            (_, Some(call)) => self.report_hidden(call, &call.name, None),
            (Some(name), None) => self.report_hidden(item, &name, None),
            (None, None) => self.diagnostics.push(
                Diagnostic::error(
                    "kube-attribute",
                    format!("`{}` derives `CustomResource` without `#[kube]`", item.name),
                )
                .at(self.program.origin(item))
                .help("write `#[kube(group = \"..\", version = \"..\", kind = \"..\")]`"),
            ),
        }
    }

    /// A call that was not expanded hides a kind if one is written in its input, or in a macro that it leads to.
    fn check_call(&mut self, call: &Def) {
        let (mut pending, mut seen) = (vec![call.clone()], HashSet::new());
        pending.extend(self.program.macro_of_call(call));
        let mut attributes = Vec::new();
        while let Some(def) = pending.pop().filter(|_| !self.program.effort.is_spent()) {
            let Some(body) = def.raw.body().filter(|_| seen.insert(def.clone())) else { continue };
            attributes.extend(kube_attributes(body.stream()));
            let tokens: Vec<_> = all_tokens(body.stream()).collect();
            self.program.effort.spend(tokens.len(), || self.program.origin(call));
            let called = tokens.windows(2).filter(|pair| is_punct(pair.get(1), '!'));
            let called = called.filter(|pair| matches!(pair[0], TokenTree::Ident(_)));
            pending.extend(called.filter_map(|pair| self.program.find_macro(def.module, &[pair[0].to_string()])));
        }
        let (group, kind) = group_and_kind(attributes.iter().cloned());
        if !attributes.is_empty() && self.may_select(group.as_deref(), kind.as_deref()) {
            let call = call.made_by.as_ref().unwrap_or(call);
            self.report_hidden(call, &call.name, kind.as_deref());
        }
    }

    fn report_hidden(&self, place: &Def, macro_name: &str, kind: Option<&str>) {
        if self.config.ignore_macros.iter().any(|ignored| ignored.trim_end_matches('!') == macro_name) {
            return;
        }
        let has_other_source = !self.config.crd_files.is_empty() || !self.config.crd_command.is_empty();
        let what = kind.map_or("a kind".to_owned(), |kind| format!("the kind `{kind}`"));
        self.diagnostics.push(
            Diagnostic::error(
                "kind-in-macro",
                format!("the macro `{macro_name}` declares {what}, which is not generated"),
            )
            .level(if has_other_source { Level::Warning } else { Level::Error })
            .at(self.program.origin(place))
            .help("write the type out, or take its CRD from `crd-files` or `crd-command` in crdsmith.toml")
            .help(format!("to leave the macro alone, put `ignore-macros = [\"{macro_name}\"]` in crdsmith.toml")),
        );
    }

    fn report_gap(&self, gap: &Gap) {
        let error = gap.error.clone();
        match error.name {
            _ if gap.may_hide_kinds => self.diagnostics.push(error),
            "unread-include" if self.config.ignore_macros.iter().any(|ignored| ignored == "include") => {}
            "unread-include" => self.diagnostics.push(error.level(Level::Note).help(
                "if it declares kinds, take their CRDs from `crd-files` or `crd-command`; \
                 `ignore-macros = [\"include\"]` in crdsmith.toml silences this",
            )),
            _ => self.diagnostics.push(error.level(Level::Warning)),
        }
    }

    /// Says so if only a feature that is off keeps a type from being a kind.
    fn note_feature(&self, module: ModuleId, item: &RawItem) {
        let mut compiled = item.clone();
        let is_kind = self.program.krate(module).cfg.keeps(&mut compiled.attrs) && derives_kind(&compiled);
        let attrs = attribute_tokens(item);
        let mentions = |word| all_tokens(attrs.clone()).any(|token| is_word(Some(&token), word));
        if is_kind || !derives_kind(item) || !mentions("feature") || mentions("test") {
            return;
        }
        let (group, kind) = group_and_kind(kube_attributes(attrs.clone()));
        if self.may_select(group.as_deref(), kind.as_deref()) {
            self.diagnostics.push(
                Diagnostic::note("kind-behind-feature", "this kind is left out by the features that are on")
                    .at(self.program.files.origin(&item.span()))
                    .help("to generate it, use `--features`, or `features` in crdsmith.toml"),
            );
        }
    }
}

fn is_mirror(item: &Def) -> bool {
    let mut markers = named(&item.raw.attrs, "crd").flat_map(|attr| all_tokens(attr.to_token_stream()));
    markers.any(|token| is_word(Some(&token), "mirrors"))
}
