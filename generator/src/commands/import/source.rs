//! Items as the text of one Rust file.

use std::collections::HashSet;

use super::comments::Comment;
use super::defaults;
use super::file_imports::FileImports;
use super::idents::IdentScope;
use super::items::{Body, Enum, FieldRole, Item, ItemId, Kind, KindLayout, RustField, RustType, Struct};
use super::renames::{field_rule, field_wire, variant_rule, variant_wire};
use super::syntax::{Code, WIDTH, flag, setting};
use crate::model::words;

/// Returns the `use` lines and the items. `kind` is the one that the file declares.
pub fn file(imports: FileImports, items: impl IntoIterator<Item = ItemId>, kind: Option<&Kind>) -> String {
    let mut writer = FileWriter { imports, functions: IdentScope::default(), text: String::new() };
    for id in items {
        writer.item(id, kind.filter(|kind| kind.deriving_item == id));
    }
    writer.imports.use_lines() + &writer.text
}

struct FileWriter<'a> {
    imports: FileImports<'a>,
    functions: IdentScope,
    text: String,
}

impl FileWriter<'_> {
    fn item(&mut self, id: ItemId, kind: Option<&Kind>) {
        let module = self.imports.module;
        let item = &module[id];
        let (derives_default, rename_all) = match &item.body {
            Body::Struct(body) => {
                let is_derived =
                    body.has_default && body.fields.iter().all(|field| self.default_function(field).is_none());
                (is_derived, field_rule(&body.fields))
            }
            Body::Enum(body) => (body.default.is_some(), variant_rule(body)),
            Body::Newtype(_) => (false, None),
        };
        let mut derives = vec!["Clone", "Debug", "PartialEq"];
        if derives_default {
            derives.push("Default");
        }
        if matches!(item.body, Body::Enum(_)) {
            derives.extend(["Copy", "Eq", "Hash"]);
        }
        for path in ["crdsmith::Api", "serde::Deserialize", "serde::Serialize"] {
            derives.push(self.imports.import(path));
        }
        if kind.is_some() {
            derives.push(self.imports.import("kube::CustomResource"));
        }
        derives.sort_unstable();

        self.text.push('\n');
        let description = self.doc_comment(0, &item.docs);
        self.attribute(0, "derive", derives.into_iter().map(Code::text));
        if let Some(kind) = kind {
            self.kind(kind);
        }
        self.attribute(0, "serde", rename_all.map(|rule| setting("rename_all", rule)));
        self.attribute(0, "schemars", description);
        self.markers(0, &item.markers);
        match &item.body {
            Body::Struct(body) => self.structure(item, body, rename_all, body.has_default && !derives_default),
            Body::Enum(body) => self.enumeration(item, body, rename_all),
            Body::Newtype(inner) => {
                let inner = self.imports.ty(inner);
                self.line(0, &format!("pub struct {}(pub {inner});", item.name));
            }
        }
    }

    fn kind(&mut self, kind: &Kind) {
        let status = kind.status.map(|id| setting("status", self.imports.item(id)));
        self.attribute(0, "kube", kind.identity.iter().cloned().chain(status).chain([setting("derive", "PartialEq")]));
        for keys in &kind.details {
            self.attribute(0, "kube", keys.clone());
        }
        let (remark, keys) = match kind.layout {
            KindLayout::Spec { is_filled_in: false, .. } => return self.markers(0, &kind.markers),
            KindLayout::Spec { .. } => (
                "An object that has no spec is read as having the default one.",
                vec![
                    setting("derive", "Default"),
                    setting("attr", "cfg_attr(true, serde(default), schemars(!default))"),
                ],
            ),
            KindLayout::WrappedSpec => {
                ("The spec is optional, and kube's own is no `Option`.", vec![Code::text("no_spec")])
            }
            KindLayout::RootFields => ("These fields stand beside `metadata`.", vec![Code::text("no_spec")]),
        };
        self.line(0, &format!("// {remark}"));
        self.attribute(0, "kube", keys);
        self.markers(0, &kind.markers);
    }

    fn structure(&mut self, item: &Item, body: &Struct, rename_all: Option<&str>, implements_default: bool) {
        let functions: Vec<_> = body.fields.iter().map(|field| self.claim_function(item, field)).collect();
        self.line(0, &format!("pub struct {} {{", item.name));
        for (index, (field, function)) in body.fields.iter().zip(&functions).enumerate() {
            self.text += if index > 0 { "\n" } else { "" };
            self.field(field, function.as_deref(), rename_all);
        }
        self.line(0, "}");
        if implements_default {
            self.default_impl(item, &functions);
        }
        for (field, function) in body.fields.iter().zip(functions) {
            let Some((function, default)) = function.zip(field.default()) else { continue };
            let ty = self.imports.ty(&field.ty);
            let body = defaults::expression(&mut self.imports, &field.ty, default).layout(4);
            self.text.push('\n');
            self.allow_complexity(0, &field.ty);
            self.line(0, &format!("fn {function}() -> {ty} {{\n    {body}\n}}"));
        }
    }

    /// `functions` give the defaults of the fields that have one.
    fn default_impl(&mut self, item: &Item, functions: &[Option<String>]) {
        self.line(0, &format!("\nimpl Default for {} {{\n    fn default() -> Self {{\n        Self {{", item.name));
        for (field, function) in item.fields().iter().zip(functions) {
            let otherwise = if field.omits_none() { "None" } else { "Default::default()" };
            let value = function.as_ref().map_or(otherwise.to_owned(), |function| format!("{function}()"));
            self.line(12, &format!("{}: {value},", field.ident));
        }
        self.line(0, "        }\n    }\n}");
    }

    /// Returns the preferred name of the function for a field's default, if it needs one.
    fn default_function(&self, field: &RustField) -> Option<String> {
        let is_implicit = defaults::is_implicit(self.imports.module, &field.ty, field.default()?);
        (!is_implicit).then(|| words::snake_case(field.ident.trim_start_matches("r#"), "field"))
    }

    fn claim_function(&mut self, item: &Item, field: &RustField) -> Option<String> {
        let name = self.default_function(field)?;
        let owner = item.name.strip_suffix("Spec").unwrap_or(&item.name);
        let (short, long) = (format!("default_{name}"), format!("default_{}_{name}", words::snake_case(owner, "spec")));
        Some(self.functions.claim(if self.functions.is_taken(&short) { long } else { short }))
    }

    fn field(&mut self, field: &RustField, function: Option<&str>, rename_all: Option<&str>) {
        let mut schemars = Vec::from_iter(self.doc_comment(4, &field.docs));
        let mut markers = field.markers.clone();
        let mut serde = Vec::new();
        match &field.role {
            FieldRole::Property { wire, default, .. } => {
                if field_wire(field, rename_all) != *wire {
                    serde.push(setting("rename", wire));
                }
                serde.extend(
                    function.map(|function| setting("default", function)).or(flag("default", default.is_some())),
                );
                if field.omits_none() {
                    serde.push(setting("skip_serializing_if", "Option::is_none"));
                }
                let restated =
                    default.as_ref().filter(|value| !defaults::is_read_back(self.imports.module, &field.ty, value));
                markers.splice(..0, restated.map(|default| Code::json(default).named("default")));
            }
            FieldRole::Unknown | FieldRole::TypeMeta => {
                serde.push(Code::text("flatten"));
                serde.extend(flag("skip_serializing", matches!(field.role, FieldRole::TypeMeta)));
                schemars.push(Code::text("skip"));
            }
        }
        self.attribute(4, "serde", serde);
        self.attribute(4, "schemars", schemars);
        self.markers(4, &markers);
        self.allow_complexity(4, &field.ty);
        let ty = self.imports.ty(&field.ty);
        self.line(4, &format!("pub {}: {ty},", field.ident));
    }

    fn enumeration(&mut self, item: &Item, body: &Enum, rename_all: Option<&str>) {
        self.line(0, &format!("pub enum {} {{", item.name));
        for (wire, name) in &body.variants {
            if body.default.as_ref() == Some(wire) {
                self.line(4, "#[default]");
            }
            let rename = (variant_wire(name, rename_all) != *wire).then(|| setting("rename", wire));
            self.attribute(4, "serde", rename);
            self.line(4, &format!("{name},"));
        }
        self.line(0, "}");
    }

    /// Writes a doc comment. Returns a key for `#[schemars]` as well if the comment does not give `description` back.
    fn doc_comment(&mut self, indent: usize, description: &str) -> Option<Code> {
        let comment = Comment::of(description);
        for line in comment.text.lines() {
            self.line(indent, format!("/// {line}").trim_end());
        }
        (!comment.is_verbatim).then(|| setting("description", description))
    }

    /// Short markers share an attribute, and a long one has its own. Clippy takes two rules with the same message
    /// for a mistake.
    fn markers(&mut self, indent: usize, markers: &[Code]) {
        let mut seen = HashSet::new();
        if !markers.iter().flat_map(Code::leaves).all(|leaf| leaf.starts_with("rule(reason") || seen.insert(leaf)) {
            self.line(indent, "#[allow(clippy::duplicated_attributes)]");
        }
        let is_short = |marker: &Code| marker.layout(0).len() < WIDTH / 3;
        for run in markers.chunk_by(|first, second| is_short(first) && is_short(second)) {
            self.attribute(indent, "crd", run.to_vec());
        }
    }

    fn allow_complexity(&mut self, indent: usize, ty: &RustType) {
        self.attribute(indent, "allow", flag("clippy::type_complexity", ty.is_complex()));
    }

    fn attribute(&mut self, indent: usize, name: &str, keys: impl IntoIterator<Item = Code>) {
        let keys: Vec<_> = keys.into_iter().collect();
        let open = format!("#[{name}(");
        let attribute = match &keys[..] {
            [] => return,
            [only @ Code::Group { .. }] => only.clone().after(&open).before(")]"),
            _ => Code::group(&open, keys, ")]"),
        };
        self.line(indent, &attribute.layout(indent));
    }

    fn line(&mut self, indent: usize, line: &str) {
        self.text += &format!("{:indent$}{line}\n", "");
    }
}
