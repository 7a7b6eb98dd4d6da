//! Finds the kinds of the selected packages, and reports those that cannot be read.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;
use proc_macro2::TokenTree;
use quote::ToTokens;

use super::kube::{attribute_tokens, derives_kind, group_and_kind, kube_attributes, mentions_kinds};
use super::names::{Def, ModuleId, ModuleTable, Program, UnreadPart};
use super::syntax::{ItemKind, RawItem, all_tokens, is_punct, is_word, last_name, named};
use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level};
use crate::model::KindSelector;

#[derive(Default)]
pub struct Discovered {
    /// The crates of the selected packages.
    pub roots: Vec<ModuleId>,
    /// The root struct of each selected kind.
    pub kinds: Vec<Def>,
    /// The structs with a `mirrors` marker, whether or not a kind uses them.
    pub mirrors: Vec<Def>,
    /// The group and the name of every kind, selected or not.
    pub seen: Vec<(String, String)>,
    /// Maps each crate's root to the module that includes its generated Rust.
    pub sites: HashMap<ModuleId, ModuleId>,
}

struct KindFinder<'a> {
    program: &'a Program<'a>,
    config: &'a Config,
    diagnostics: &'a Diagnostics,
    found: Discovered,
    pending: Vec<ModuleId>,
    /// The kinds found so far. A library and a binary can share a file, and must not both declare its kinds.
    kind_origins: HashSet<Origin>,
    /// Caches, for each source file, whether it mentions kinds.
    mentions: HashMap<u32, bool>,
}

pub fn discover<'a>(program: &'a Program<'a>, config: &'a Config, diagnostics: &'a Diagnostics) -> Discovered {
    let mut finder = KindFinder {
        program,
        config,
        diagnostics,
        found: Discovered::default(),
        pending: Vec::new(),
        kind_origins: HashSet::new(),
        mentions: HashMap::new(),
    };
    for &id in &program.workspace.selected {
        let package = &program.workspace.packages[id];
        let targets = package.library.iter().chain(&package.binaries).filter(|target| !target.is_proc_macro);
        finder.found.roots.extend(targets.map(|target| program.root(id, target)));
    }
    let has_kube = |root: &&ModuleId| {
        let packages = program.with_dependencies(program.krate(**root).package);
        packages.iter().any(|&id| program.workspace.packages[id].name == "kube-derive")
    };
    finder.pending.extend(finder.found.roots.iter().rev().filter(has_kube));
    if finder.pending.is_empty() {
        // The user may not have added kube yet: a crate can be read even if it does not build.
        finder.pending.extend(finder.found.roots.iter().rev());
    }
    while let Some(module) = finder.pending.pop() {
        for table in [program.table(module), program.expanded_table(module)] {
            finder.visit(module, &table);
        }
    }
    finder.found
}

impl KindFinder<'_> {
    fn visit(&mut self, module: ModuleId, table: &ModuleTable) {
        if table.includes_output {
            self.found.sites.entry(self.program.krate(module).root).or_insert(module);
        }
        for unread_part in &table.unread {
            self.report_unread(unread_part);
        }
        for call in &table.unexpanded {
            self.check_call(call);
        }
        for item in &table.conditional {
            self.note_feature(module, item);
        }
        self.pending.extend(table.children.iter().rev());
        for item in &table.items {
            match item.raw.kind {
                ItemKind::Root => self.add_kind(item),
                ItemKind::Struct | ItemKind::Enum => {
                    self.check_derive(item);
                    if is_mirror(item) {
                        self.found.mirrors.push(item.clone());
                    }
                }
                ItemKind::Fn | ItemKind::Impl | ItemKind::Const | ItemKind::Trait | ItemKind::Other => {
                    self.queue_blocks(item)
                }
                _ => {}
            }
        }
    }

    fn add_kind(&mut self, root: &Def) {
        let (group, kind) = group_and_kind(kube_attributes(attribute_tokens(&root.raw)));
        if root.generated_by.is_none() && !self.kind_origins.insert(self.program.origin(root)) {
            return;
        }
        if let (Some(group), Some(kind)) = (&group, &kind) {
            self.found.seen.push((group.clone(), kind.clone()));
        }
        match &root.generated_by {
            _ if !self.may_select(group.as_deref(), kind.as_deref()) => {}
            Some(call) => self.report_hidden(call, &call.name, kind.as_deref()),
            None => self.found.kinds.push(root.clone()),
        }
    }

    /// Returns whether the configuration may select a kind whose group or name may be unknown.
    fn may_select(&self, group: Option<&str>, kind: Option<&str>) -> bool {
        let config = self.config;
        match (group, kind) {
            (Some(group), Some(kind)) => config.selects(group, kind),
            (Some(group), None) => config.groups.is_empty() || config.groups.iter().any(|selected| selected == group),
            (None, Some(kind)) => {
                let in_every_group = KindSelector { kind, group: None };
                !config.exclude_kinds.iter().any(|excluded| KindSelector::parse(excluded) == in_every_group)
            }
            (None, None) => true,
        }
    }

    /// Queues the blocks of an item that have a `#[kube]` attribute, since a function can declare a kind.
    fn queue_blocks(&mut self, item: &Def) {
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

    /// Reports `CustomResource` without `#[kube]`, which compiles only if an attribute macro adds it.
    fn check_derive(&mut self, item: &Def) {
        if !derives_kind(&item.raw) || named(&item.raw.attrs, "kube").next().is_some() {
            return;
        }
        let (group, kind) = group_and_kind([attribute_tokens(&item.raw)]);
        if !self.may_select(group.as_deref(), kind.as_deref()) {
            return;
        }
        let mut names = item.raw.attrs.iter().map(|attr| last_name(attr.path()));
        let attribute_macro =
            names.find(|name| !["derive", "serde", "schemars", "cfg", "allow", "crd"].contains(&name.as_str()));
        match (attribute_macro, &item.generated_by) {
            (_, Some(call)) => self.report_hidden(call, &call.name, None),
            (Some(name), None) => self.report_hidden(item, &name, None),
            (None, None) => self.diagnostics.push(
                Diagnostic::of(
                    Code::KubeAttribute,
                    format!("`{}` derives `CustomResource` without `#[kube]`", item.name),
                )
                .at(self.program.origin(item))
                .help("write `#[kube(group = \"..\", version = \"..\", kind = \"..\")]`"),
            ),
        }
    }

    /// Reports an unexpanded macro call that has a kind in its input, or in a macro that it calls.
    fn check_call(&mut self, call: &Def) {
        let (mut pending, mut seen) = (vec![call.clone()], HashSet::new());
        pending.extend(self.program.macro_of_call(call));
        let mut attributes = Vec::new();
        while let Some(def) = pending.pop().filter(|_| !self.program.budget.is_exhausted()) {
            let Some(body) = def.raw.body().filter(|_| seen.insert(def.clone())) else { continue };
            attributes.extend(kube_attributes(body.stream()));
            let tokens: Vec<_> = all_tokens(body.stream()).collect();
            self.program.budget.spend(tokens.len(), || self.program.origin(call));
            let called = tokens.windows(2).filter(|pair| is_punct(pair.get(1), '!'));
            let called = called.filter(|pair| matches!(pair[0], TokenTree::Ident(_)));
            pending.extend(called.filter_map(|pair| self.program.find_macro(def.module, &[pair[0].to_string()])));
        }
        let (group, kind) = group_and_kind(attributes.iter().cloned());
        if !attributes.is_empty() && self.may_select(group.as_deref(), kind.as_deref()) {
            let call = call.generated_by.as_ref().unwrap_or(call);
            self.report_hidden(call, &call.name, kind.as_deref());
        }
    }

    fn report_hidden(&self, item: &Def, macro_name: &str, kind: Option<&str>) {
        if self.config.ignore_macros.iter().any(|ignored| ignored.trim_end_matches('!') == macro_name) {
            return;
        }
        let has_other_source = !self.config.crd_files.is_empty() || !self.config.crd_command.is_empty();
        let what = kind.map_or("a kind".to_owned(), |kind| format!("the kind `{kind}`"));
        self.diagnostics.push(
            Diagnostic::of(
                Code::KindInMacro,
                format!("the macro `{macro_name}` declares {what}, which is not generated"),
            )
            .level(if has_other_source { Level::Warning } else { Level::Error })
            .at(self.program.origin(item))
            .help("write the type out, or take its CRD from `crd-files` or `crd-command` in crdsmith.toml")
            .help(format!("to ignore the macro, put `ignore-macros = [\"{macro_name}\"]` in crdsmith.toml")),
        );
    }

    fn report_unread(&self, unread_part: &UnreadPart) {
        let error = unread_part.error.clone();
        match Code::named(error.name) {
            _ if unread_part.may_hide_kinds => self.diagnostics.push(error),
            Some(Code::UnreadInclude) if self.config.ignore_macros.iter().any(|ignored| ignored == "include") => {}
            Some(Code::UnreadInclude) => self.diagnostics.push(error.help(
                "if it declares kinds, take their CRDs from `crd-files` or `crd-command`; \
                 `ignore-macros = [\"include\"]` in crdsmith.toml silences this",
            )),
            _ => self.diagnostics.push(error.level(Level::Warning)),
        }
    }

    /// Reports a type that would be a kind if a Cargo feature were on.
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
                Diagnostic::of(Code::KindBehindFeature, "this kind is left out by the enabled Cargo features")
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
