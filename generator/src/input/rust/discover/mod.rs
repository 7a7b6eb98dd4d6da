//! Finds the kinds of the selected packages, and reports those that cannot be read.

mod crd_command;
mod hand_written;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crdsmith_schemas::Origin;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use super::kube::{attribute_tokens, derives_kind, group_and_kind, kube_attributes, mentions_kinds};
use super::names::{Def, ModuleId, ModuleTable, Program, UnreadPart};
use super::syntax::{self, ItemKind, RawItem, all_tokens, is_punct, is_word, last_name, named};
use super::unread::SearchedPart;
use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Level};
use crate::input::cargo::PackageId;
use crate::model::{GroupKind, KindSelector};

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
    /// The kinds whose CRDs only a build can make. An unknown group is empty.
    pub hidden: Vec<GroupKind>,
    pub unread: Vec<SearchedPart>,
}

struct KindFinder<'a> {
    program: &'a Program<'a>,
    config: &'a Config,
    /// The kinds of `crd-files` and `crd-command`.
    given: &'a [GroupKind],
    diagnostics: &'a Diagnostics,
    found: Discovered,
    pending: Vec<ModuleId>,
    /// The kinds found so far. A library and a binary can share a file, and must not both declare its kinds. The calls
    /// of a macro can put several kinds at one origin, so the text of their attributes counts too.
    known_kinds: HashSet<(Origin, String)>,
    unexpanded: Vec<Def>,
    /// The `macro_rules!` that other macros define, which are expanded only in their own modules.
    generated_macros: Vec<Def>,
    /// Caches, for each package, the help line with its `crd-command`.
    command_help: HashMap<PackageId, String>,
    /// Caches, for each source file, whether it mentions kinds.
    mentions: HashMap<u32, bool>,
}

pub fn discover<'a>(
    program: &'a Program<'a>,
    config: &'a Config,
    given: &'a [GroupKind],
    diagnostics: &'a Diagnostics,
) -> Discovered {
    let mut finder = KindFinder::new(program, config, given, diagnostics);
    for &id in &program.workspace.selected {
        let package = &program.workspace.packages[id];
        let targets = package.library.iter().chain(&package.binaries).filter(|target| !target.is_proc_macro);
        finder.found.roots.extend(targets.map(|target| program.root(id, target)));
    }
    let roots = &finder.found.roots;
    let mut searched: Vec<_> =
        roots.iter().copied().filter(|&root| has_kube(program, program.krate(root).package)).collect();
    if searched.is_empty() {
        // The user may not have added kube yet: a crate can be read even if it does not build.
        searched.clone_from(roots);
    }
    finder.search(&searched);
    for call in std::mem::take(&mut finder.unexpanded) {
        finder.check_call(&call);
    }
    finder.found
}

/// Returns the kinds of the packages that the selected ones depend on, each with the name of its package.
pub fn kinds_in_dependencies<'a>(program: &'a Program<'a>, config: &'a Config) -> Vec<(String, GroupKind)> {
    let workspace = program.workspace;
    let reached: BTreeSet<PackageId> =
        workspace.selected.iter().flat_map(|&id| program.with_dependencies(id)).collect();
    let (ignored, mut kinds) = (Diagnostics::default(), Vec::new());
    for id in reached.into_iter().filter(|id| !workspace.selected.contains(id) && has_kube(program, *id)) {
        let package = &workspace.packages[id];
        if let Some(library) = package.library.as_ref().filter(|library| !library.is_proc_macro) {
            let mut finder = KindFinder::new(program, config, &[], &ignored);
            finder.search(&[program.root(id, library)]);
            kinds.extend(finder.found.seen.into_iter().map(|kind| (package.name.clone(), kind)));
        }
    }
    kinds
}

fn has_kube(program: &Program<'_>, package: PackageId) -> bool {
    program.with_dependencies(package).iter().any(|&id| program.workspace.packages[id].name == "kube-derive")
}

impl<'a> KindFinder<'a> {
    fn new(program: &'a Program<'a>, config: &'a Config, given: &'a [GroupKind], diagnostics: &'a Diagnostics) -> Self {
        Self {
            program,
            config,
            given,
            diagnostics,
            found: Discovered::default(),
            pending: Vec::new(),
            known_kinds: HashSet::new(),
            unexpanded: Vec::new(),
            generated_macros: Vec::new(),
            command_help: HashMap::new(),
            mentions: HashMap::new(),
        }
    }

    fn search(&mut self, roots: &[ModuleId]) {
        self.pending.extend(roots.iter().rev());
        while let Some(module) = self.pending.pop() {
            for table in [self.program.table(module), self.program.expanded_table(module)] {
                self.visit(module, &table);
            }
        }
    }

    fn visit(&mut self, module: ModuleId, table: &ModuleTable) {
        if table.includes_output {
            self.found.sites.entry(self.program.krate(module).root).or_insert(module);
        }
        for part in &table.unread {
            let may_hide_kinds = part.may_hide_kinds || self.may_call_for_kinds(module, part);
            self.found.unread.push(SearchedPart { part: Rc::clone(part), may_hide_kinds });
        }
        self.unexpanded.extend_from_slice(&table.unexpanded);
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
                ItemKind::Impl => {
                    self.check_impl(item);
                    self.queue_blocks(item);
                }
                ItemKind::Fn | ItemKind::Const | ItemKind::Trait | ItemKind::Other => self.queue_blocks(item),
                ItemKind::MacroRules if item.generated_by.is_some() => self.generated_macros.push(item.clone()),
                _ => {}
            }
        }
    }

    fn add_kind(&mut self, root: &Def) {
        let (group, kind) = group_and_kind(kube_attributes(attribute_tokens(&root.raw)));
        if !self.known_kinds.insert((self.program.origin(root), attribute_tokens(&root.raw).to_string())) {
            return;
        }
        if let (Some(group), Some(kind)) = (&group, &kind) {
            self.found.seen.push((group.clone(), kind.clone()));
        }
        let (group, kind) = (group.as_deref(), kind.as_deref());
        let is_left_to_settings = |call: &Def| self.ignores(&call.name) || self.is_given(group, kind);
        if self.may_select(group, kind) && !root.generated_by.as_ref().is_some_and(is_left_to_settings) {
            self.found.kinds.push(root.clone());
        }
    }

    fn ignores(&self, macro_name: &str) -> bool {
        self.config.ignore_macros.iter().any(|ignored| ignored.trim_end_matches('!') == macro_name)
    }

    /// Returns whether `crd-files` or `crd-command` has the CRD of a kind.
    fn is_given(&self, group: Option<&str>, kind: Option<&str>) -> bool {
        kind.is_some_and(|kind| self.given.iter().any(|given| KindSelector { kind, group }.matches(&given.0, &given.1)))
    }

    /// Records a kind whose CRD only a build can make, and returns whether the project lacks it though it is wanted.
    fn add_hidden(&mut self, group: Option<&str>, kind: Option<&str>) -> bool {
        if let Some(kind) = kind {
            self.found.hidden.push((group.unwrap_or_default().to_owned(), kind.to_owned()));
        }
        self.may_select(group, kind) && !self.is_given(group, kind)
    }

    /// Returns whether the configuration may select a kind whose group or name may be unknown.
    fn may_select(&self, group: Option<&str>, kind: Option<&str>) -> bool {
        let config = self.config;
        match (group, kind) {
            (Some(group), Some(kind)) => config.selects(group, kind),
            (Some(group), None) => config.groups.is_empty() || config.groups.iter().any(|selected| selected == group),
            (None, Some(kind)) => {
                let names_it =
                    |selectors: &[String]| selectors.iter().any(|text| KindSelector::parse(text).kind == kind);
                (config.kinds.is_empty() || names_it(&config.kinds)) && !names_it(&config.exclude_kinds)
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
                let is_outermost = self.program.module(item.module).name.is_some();
                if is_outermost
                    && syntax::mistake_in(&item.raw).is_none()
                    && let Err(error) = syntax::parse::<syn::Item>(item.raw.tokens())
                {
                    return self.diagnostics.push(self.program.files.syntax_error(&error));
                }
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
        let mut names = item.raw.attrs.iter().map(|attr| last_name(attr.path()));
        let attribute_macro =
            names.find(|name| !["derive", "serde", "schemars", "cfg", "allow", "crd"].contains(&name.as_str()));
        match (attribute_macro, &item.generated_by) {
            (Some(name), call) => {
                // Stackable's macro names a kind after its spec.
                let after_spec = item.name.strip_suffix("Spec").filter(|_| name == "versioned");
                let (place, name) = call.as_ref().map_or((item, &name), |call| (call, &call.name));
                self.report_hidden(place, name, group.as_deref(), kind.as_deref().or(after_spec));
            }
            (None, Some(call)) if self.ignores(&call.name) => {}
            (None, _) => self.diagnostics.push(
                Diagnostic::of(
                    Code::KubeAttribute,
                    format!("`{}` derives `CustomResource` without `#[kube]`", item.name),
                )
                .at(self.program.origin(item))
                .help("write `#[kube(group = \"..\", version = \"..\", kind = \"..\")]`"),
            ),
        }
    }

    /// Reports a hand-written `CustomResourceExt`.
    fn check_impl(&mut self, item: &Def) {
        let Some((group, kind)) = hand_written::kind_of(self.program, item) else { return };
        let is_ignored = item.generated_by.as_ref().is_some_and(|call| self.ignores(&call.name));
        if self.add_hidden(group.as_deref(), Some(&kind)) && !is_ignored {
            let message = format!("`{kind}` implements `CustomResourceExt` by hand, so its CRD is not generated");
            self.diagnostics.record_unread_input();
            self.diagnostics.push(
                Diagnostic::of(Code::HandWrittenKind, message)
                    .at(self.program.origin(item))
                    .of_kind(&kind)
                    .help("take its CRD from `crd-files` or `crd-command` in crdsmith.toml")
                    .help(format!("to leave the kind out, put `exclude-kinds = [\"{kind}\"]` in crdsmith.toml")),
            );
        }
    }

    /// Reports an unexpanded macro call that has a kind in its input, or in a macro that it calls.
    fn check_call(&mut self, call: &Def) {
        let generated = self.generated_macros.iter().filter(|rules| rules.name == call.name).cloned();
        let attributes = self
            .kube_attributes_behind(generated.chain([call.clone()]).chain(self.program.macro_of_call(call)).collect());
        if !attributes.is_empty() {
            let (group, kind) = group_and_kind(attributes);
            let call = call.generated_by.as_ref().unwrap_or(call);
            self.report_hidden(call, &call.name, group.as_deref(), kind.as_deref());
        }
    }

    /// Returns whether an unread part names a macro that declares a kind.
    fn may_call_for_kinds(&self, module: ModuleId, part: &UnreadPart) -> bool {
        let macros = part.words.iter().filter_map(|word| self.program.find_macro(module, std::slice::from_ref(word)));
        !self.kube_attributes_behind(macros.collect()).is_empty()
    }

    /// Returns the `#[kube]` attributes in macro calls and definitions, and in the macros that those call.
    fn kube_attributes_behind(&self, mut pending: Vec<Def>) -> Vec<TokenStream> {
        let (mut attributes, mut seen) = (Vec::new(), HashSet::new());
        while let Some(def) = pending.pop().filter(|_| !self.program.budget.is_exhausted()) {
            let Some(body) = def.raw.body().filter(|_| seen.insert(def.clone())) else { continue };
            attributes.extend(kube_attributes(body.stream()));
            let tokens: Vec<_> = all_tokens(body.stream()).collect();
            self.program.budget.spend(tokens.len(), || self.program.origin(&def));
            let called = tokens.windows(2).filter(|pair| is_punct(pair.get(1), '!'));
            let called = called.filter(|pair| matches!(pair[0], TokenTree::Ident(_)));
            pending.extend(called.filter_map(|pair| self.program.find_macro(def.module, &[pair[0].to_string()])));
        }
        attributes
    }

    fn report_hidden(&mut self, item: &Def, macro_name: &str, group: Option<&str>, kind: Option<&str>) {
        if !self.add_hidden(group, kind) || self.ignores(macro_name) {
            return;
        }
        let has_other_source = !self.config.crd_files.is_empty() || !self.config.crd_command.is_empty();
        let what = kind.map_or("a kind".to_owned(), |kind| format!("the kind `{kind}`"));
        let message = format!("the macro `{macro_name}` declares {what}, which only a build can make");
        let mut finding = Diagnostic::of(Code::KindInMacro, message)
            .level(if has_other_source { Level::Warning } else { Level::Error })
            .at(self.program.origin(item));
        if self.config.crd_command.is_empty() {
            let package = self.program.krate(item.module).package;
            let help = self.command_help.entry(package).or_insert_with(|| crd_command::help(self.program, package));
            finding = finding.help(help.clone()).help("or name its CRD under `crd-files`");
        }
        self.diagnostics.record_unread_input();
        self.diagnostics.push(
            finding.help(format!("to ignore the macro, put `ignore-macros = [\"{macro_name}\"]` in crdsmith.toml")),
        );
    }

    /// Reports a type that would be a kind if a Cargo feature were on.
    fn note_feature(&self, module: ModuleId, item: &RawItem) {
        let mut compiled = item.clone();
        let is_kind = self.program.krate(module).cfg.decide(&mut compiled.attrs).holds && derives_kind(&compiled);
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
