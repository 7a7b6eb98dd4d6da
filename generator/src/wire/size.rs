//! A CRD spells out a type at every use, so a few lines of Rust can mean a schema that no machine can hold.

use super::{Outcome, Wiring};
use crate::declared::Item;
use crate::diagnostics::Diagnostic;
use crate::model::{Shape, Type};

/// Levels of objects, lists and maps in one schema. A `PodTemplateSpec` has 13.
pub const MAX_DEPTH: usize = 100;
/// Nodes in one schema. A `PodTemplateSpec` has about 1,300, and etcd cannot store this many.
pub const MAX_NODES: usize = 100_000;
/// Nodes in the schemas of all kinds together.
pub const MAX_NODES_IN_ALL: usize = 2_000_000;
/// Names, descriptions, rules and values in one schema.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    nodes: usize,
    text: usize,
    depth: usize,
}

impl Size {
    fn beside(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            text: self.text.saturating_add(other.text),
            depth: self.depth.max(other.depth),
        }
    }
}

impl Wiring<'_> {
    /// Every item is checked before it is used, so the innermost that is too large is the one that is reported.
    pub(super) fn check_size(&mut self, item: &Item, ty: &Type) -> Outcome<()> {
        let size = self.size(ty);
        if size.depth > MAX_DEPTH {
            return self.too_deep(item);
        }
        let excess = match size {
            Size { nodes, .. } if nodes > MAX_NODES => format!("{nodes} nodes, and the limit is {MAX_NODES}"),
            Size { text, .. } if text > MAX_TEXT_BYTES => format!("more than {} MiB of text", MAX_TEXT_BYTES >> 20),
            _ => return Ok(()),
        };
        self.too_large(item, format!("the schema of `{}` is too large: it has {excess}", item.name))
    }

    pub(super) fn too_deep<T>(&self, item: &Item) -> Outcome<T> {
        self.too_large(item, format!("types are nested more than {MAX_DEPTH} deep at `{}`", item.name))
    }

    fn too_large<T>(&self, item: &Item, message: String) -> Outcome<T> {
        let help = "a CRD spells out a type at every use: put `#[crd(schemaless)]` on some of its fields";
        self.fail(Diagnostic::error("schema-too-large", message).at(item.origin).help(help))
    }

    pub(super) fn check_total_size(&mut self) {
        let mut nodes = 0;
        for kind in self.api.kinds.clone() {
            nodes += self.size(&kind.root).nodes;
            if nodes > MAX_NODES_IN_ALL {
                let message = format!("with this kind, the schemas have more than {MAX_NODES_IN_ALL} nodes in all");
                let help = "generate for fewer kinds at a time, with `groups` or `kinds` in crdsmith.toml";
                let error = Diagnostic::error("schema-too-large", message).at(kind.resource.origin);
                return self.diagnostics.push(error.help(help));
            }
        }
    }

    fn size(&mut self, ty: &Type) -> Size {
        let rules = ty.constraints.rules.iter().map(|gated| gated.rule.rule.len());
        let own = ty.docs.len() + rules.chain(ty.constraints.patterns.iter().map(String::len)).sum::<usize>();
        let below = match &ty.shape {
            Shape::List(element) | Shape::Map(element) => self.size(element),
            Shape::Enum(set) => {
                Size { text: set.choices.iter().map(|it| it.value.len() + it.docs.len()).sum(), ..Size::default() }
            }
            Shape::Object(id) => self.known.sizes.get(id).copied().unwrap_or_else(|| {
                let properties = std::mem::take(&mut self.api[*id].properties);
                let mut size = Size { text: self.api[*id].docs.len(), ..Size::default() };
                for property in &properties {
                    let default = property.default.as_ref().map_or(0, |default| default.to_string().len());
                    size.text = size.text.saturating_add(property.name.len() + property.docs.len() + default);
                    size = size.beside(self.size(&property.ty));
                }
                self.api[*id].properties = properties;
                self.known.sizes.insert(*id, size);
                size
            }),
            Shape::Scalar(_) | Shape::AnyValue | Shape::AnyObject => Size::default(),
        };
        Size { nodes: 1, text: own, depth: below.depth + 1 }.beside(below)
    }
}
