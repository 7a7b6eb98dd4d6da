//! Reads a crate's modules: the names that each one defines or imports, and the paths that it spells.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Spacing, Span, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ImplItem, Item, ItemMod, ItemUse, Meta, UseTree, Visibility};

/// The segments of a Rust path. A module's path starts below the crate root, whose own path is empty.
pub type Segments = Vec<String>;
pub type Modules = BTreeMap<Segments, Module>;

/// These macros print their arguments as another crate's code.
const QUOTING_MACROS: [&str; 4] = ["quote", "quote_spanned", "parse_quote", "parse_quote_spanned"];

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub names: Vec<Name>,
    pub mentions: Vec<Mention>,
    /// A lone identifier that is in this set is taken for the variable, and not for an item.
    pub variables: BTreeSet<String>,
}

pub struct Name {
    /// The identifier, or `*` for a glob import.
    pub ident: String,
    pub is_private: bool,
    pub binding: Binding,
}

pub enum Binding {
    Item,
    Module,
    Import(Segments),
}

pub struct Mention {
    pub path: Segments,
    pub line: usize,
    /// The path is that of a `#[doc(hidden)] pub use`.
    pub is_hidden_alias: bool,
}

/// Reads the crate whose root is `file`, without its `#[cfg(test)]` code.
pub fn read_crate(file: &Path) -> Modules {
    let mut modules = Modules::new();
    let dir = file.parent().unwrap().to_owned();
    ModuleReader { modules: &mut modules, path: Vec::new(), file: file.to_owned(), dir }.read_file();
    modules
}

struct ModuleReader<'a> {
    modules: &'a mut Modules,
    path: Segments,
    file: PathBuf,
    /// The folder that holds the files of child modules.
    dir: PathBuf,
}

impl ModuleReader<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.path.clone()).or_insert_with(|| Module { file: self.file.clone(), ..Module::default() })
    }

    fn read_file(&mut self) {
        let fail = |error: &dyn std::fmt::Display| -> ! { panic!("cannot read {}: {error}", self.file.display()) };
        let text = std::fs::read_to_string(&self.file).unwrap_or_else(|error| fail(&error));
        let file = syn::parse_file(&text).unwrap_or_else(|error| fail(&error));
        self.read_items(if is_for_tests(&file.attrs) { &[] } else { &file.items });
    }

    fn read_items(&mut self, items: &[Item]) {
        self.module();
        for item in items {
            self.visit_item(item);
        }
    }

    fn read_child(&mut self, child: &ItemMod) {
        let name = child.ident.to_string();
        self.bind(&name, &child.vis, Binding::Module);
        let (path, dir) = ([self.path.as_slice(), std::slice::from_ref(&name)].concat(), self.dir.join(&name));
        if let Some((_, items)) = &child.content {
            return ModuleReader { modules: self.modules, path, file: self.file.clone(), dir }.read_items(items);
        }
        let (file, dir) = match path_attribute(&child.attrs) {
            Some(relative) => {
                let file = self.file.with_file_name(relative);
                (file.clone(), file.parent().unwrap().to_owned())
            }
            None if dir.join("mod.rs").exists() => (dir.join("mod.rs"), dir),
            None => (dir.with_extension("rs"), dir),
        };
        ModuleReader { modules: self.modules, path, file, dir }.read_file();
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree, item: &ItemUse) {
        let below = |ident: &Ident| match ident == "self" && !prefix.is_empty() {
            true => prefix.to_vec(),
            false => [prefix, &[ident.to_string()]].concat(),
        };
        let (path, ident, span) = match tree {
            UseTree::Path(step) => return self.read_use(&below(&step.ident), &step.tree, item),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(prefix, tree, item);
                }
                return;
            }
            UseTree::Name(name) => (below(&name.ident), below(&name.ident).pop().unwrap(), name.ident.span()),
            UseTree::Rename(rename) => (below(&rename.ident), rename.rename.to_string(), rename.ident.span()),
            UseTree::Glob(glob) => (prefix.to_vec(), "*".to_owned(), glob.star_token.span),
        };
        self.bind(&ident, &item.vis, Binding::Import(path.clone()));
        let is_hidden_alias = matches!(item.vis, Visibility::Public(_)) && has_attribute(&item.attrs, "doc", "hidden");
        self.module().mentions.push(Mention { path, line: span.start().line, is_hidden_alias });
    }

    fn read_macro_item(&mut self, item: &syn::ItemMacro) {
        let is_exported = item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export"));
        if let Some(ident) = &item.ident {
            self.bind(&ident.to_string(), &Visibility::Inherited, Binding::Item);
            if is_exported {
                // The macro is named from the crate root, and its body becomes the code of whoever calls it.
                let binding = Binding::Import([self.path.as_slice(), &[ident.to_string()]].concat());
                let root = self.modules.get_mut(&Vec::new()).unwrap();
                return root.names.push(Name { ident: ident.to_string(), is_private: false, binding });
            }
        }
        self.bind_items_among(item.mac.tokens.clone());
        self.visit_macro(&item.mac);
    }

    /// Binds the items that a macro spells out, such as `pub struct Limits`.
    fn bind_items_among(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (token, tokens.get(index + 1)) {
                (TokenTree::Group(group), _) => self.bind_items_among(group.stream()),
                (TokenTree::Ident(keyword), Some(TokenTree::Ident(ident)))
                    if ["struct", "enum", "trait", "const", "static"].iter().any(|item| keyword == item) =>
                {
                    self.bind(&ident.to_string(), &Visibility::Public(Default::default()), Binding::Item);
                }
                _ => {}
            }
        }
    }

    /// Finds the paths in the arguments of a macro or an attribute, which need not be Rust syntax.
    fn read_tokens(&mut self, tokens: TokenStream, strings_are_paths: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let punct = |index: usize| match tokens.get(index) {
            Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
            _ => None,
        };
        let is_separator = |index| punct(index) == Some((':', Spacing::Joint)) && punct(index + 1).is_some();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            index += 1;
            match token {
                TokenTree::Group(group) => self.read_tokens(group.stream(), strings_are_paths),
                TokenTree::Ident(first) if QUOTING_MACROS.iter().any(|name| first == name) => index += 2,
                TokenTree::Ident(first) => {
                    let mut path = vec![first.to_string()];
                    while let (true, Some(TokenTree::Ident(next))) = (is_separator(index), tokens.get(index + 2)) {
                        path.push(next.to_string());
                        index += 3;
                    }
                    // A lone identifier here is as likely a field or a keyword, and its import counts anyway.
                    if path.len() > 1 {
                        self.mention(path, first.span());
                    }
                }
                TokenTree::Literal(literal) if strings_are_paths => {
                    let text = literal.to_string();
                    let path: Segments = text.trim_matches('"').split("::").map(str::to_owned).collect();
                    if path.len() > 1 {
                        self.mention(path, literal.span());
                    }
                }
                TokenTree::Literal(_) | TokenTree::Punct(_) => {}
            }
        }
    }

    fn bind(&mut self, ident: &str, visibility: &Visibility, binding: Binding) {
        let is_private = matches!(visibility, Visibility::Inherited);
        self.module().names.push(Name { ident: ident.to_owned(), is_private, binding });
    }

    fn mention(&mut self, path: Segments, span: Span) {
        self.module().mentions.push(Mention { path, line: span.start().line, is_hidden_alias: false });
    }
}

impl Visit<'_> for ModuleReader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, defined) = match item {
            Item::Const(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Enum(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Fn(item) => (&item.attrs, Some((&item.sig.ident, &item.vis))),
            Item::Static(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Struct(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Trait(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Type(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Union(item) => (&item.attrs, Some((&item.ident, &item.vis))),
            Item::Impl(item) => (&item.attrs, None),
            Item::Macro(item) => (&item.attrs, None),
            Item::Mod(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if is_for_tests(attributes) {
            return;
        }
        if let Some((ident, visibility)) = defined {
            self.bind(&ident.to_string(), visibility, Binding::Item);
        }
        match item {
            Item::Macro(item) => self.read_macro_item(item),
            Item::Mod(child) => self.read_child(child),
            Item::Use(item) => self.read_use(&[], &item.tree, item),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string());
        self.mention(segments.collect(), path.segments[0].ident.span());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        if !QUOTING_MACROS.iter().any(|name| call.path.segments.last().unwrap().ident == name) {
            self.read_tokens(call.tokens.clone(), false);
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let Meta::List(list) = &attribute.meta {
            self.read_tokens(list.tokens.clone(), true);
        }
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.module().variables.insert(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    /// `pub(in crate::input)` uses nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    has_attribute(attributes, "cfg", "test")
}

fn has_attribute(attributes: &[Attribute], name: &str, argument: &str) -> bool {
    let matches = |list: &syn::MetaList| list.path.is_ident(name) && list.tokens.to_string() == argument;
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(matches))
}

fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
