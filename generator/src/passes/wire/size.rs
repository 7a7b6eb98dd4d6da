//! The limits on the size of one type, and on all that the conversion builds.

use crdsmith_schemas::WorkCounter;

use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::Size;
use crate::model::declared::Item;

/// The most levels of objects, lists and maps in one schema. A `PodTemplateSpec` has 13.
pub(super) const MAX_DEPTH: usize = 100;

/// A type is measured when it is complete. This bounds what is built before then.
const MAX_BUILT: Size = Size { nodes: 500_000, text: 256 << 20 };

/// Counts the types and copies that are built.
pub(super) struct SizeBudget {
    nodes: WorkCounter,
    text: WorkCounter,
    is_reported: bool,
}

impl Default for SizeBudget {
    fn default() -> Self {
        Self { nodes: WorkCounter::new(MAX_BUILT.nodes), text: WorkCounter::new(MAX_BUILT.text), is_reported: false }
    }
}

impl SizeBudget {
    /// Fails without a message, which [`Self::take_error`] then gives.
    pub fn spend(&self, size: Size) -> Result<(), Failed> {
        self.check()?;
        self.nodes.spend(size.nodes);
        self.text.spend(size.text);
        self.check()
    }

    pub fn check(&self) -> Result<(), Failed> {
        if self.nodes.is_exhausted() || self.text.is_exhausted() { Err(Failed) } else { Ok(()) }
    }

    /// Returns the error for an exhausted budget, the first time only, and blames `item`.
    pub fn take_error(&mut self, item: &Item) -> Option<Diagnostic> {
        let used = Size { nodes: self.nodes.used(), text: self.text.used() };
        let excess = used.excess(MAX_BUILT).filter(|_| !self.is_reported)?;
        self.is_reported = true;
        Some(too_large(item, format!("with `{}`, the types and their copies have {excess}", item.name)))
    }
}

/// Checks an item's schema. Each is checked before it is used, so the innermost that is too large is reported.
pub(super) fn check_item(item: &Item, size: Size, depth: usize) -> Result<(), Diagnostic> {
    if depth > MAX_DEPTH {
        return Err(too_deep(item));
    }
    let Some(excess) = size.excess(Size::MAX_OF_SCHEMA) else { return Ok(()) };
    Err(too_large(item, format!("the schema of `{}` is too large: it has {excess}", item.name)))
}

pub(super) fn too_deep(item: &Item) -> Diagnostic {
    too_large(item, format!("types are nested more than {MAX_DEPTH} deep at `{}`", item.name))
}

fn too_large(item: &Item, message: String) -> Diagnostic {
    let help = "a CRD repeats a type's schema at every use: put `#[crd(schemaless)]` on some of its fields";
    Diagnostic::of(Code::SchemaTooLarge, message).at(item.origin).help(help)
}
