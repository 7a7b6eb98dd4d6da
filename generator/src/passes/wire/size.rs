//! The limits on what one type, and the conversion as a whole, may come to.

use super::{Outcome, Wiring};
use crate::diagnostics::{Diagnostic, Failed};
use crate::model::declared::Item;
use crate::model::{Measurer, Size, Type};

/// Levels of objects, lists and maps in one schema. A `PodTemplateSpec` has 13.
pub(super) const MAX_DEPTH: usize = 100;

/// A type is measured when it is whole. This bounds what is built before then.
const MAX_BUILT: Size = Size { nodes: 500_000, text: 256 << 20 };

#[derive(Default)]
pub(super) struct Meter {
    measurer: Measurer,
    built: Size,
    /// How many of the API's objects are in `built`.
    counted_objects: usize,
}

impl Wiring<'_> {
    /// Every item is checked before it is used, so the innermost that is too large is the one that is reported.
    pub(super) fn check_size(&mut self, item: &Item, ty: &Type) -> Outcome<()> {
        let (size, depth) = self.meter.measurer.measure(&self.api, ty);
        if depth > MAX_DEPTH {
            return self.too_deep(item);
        }
        let Some(excess) = size.excess(Size::MAX_OF_SCHEMA) else { return Ok(()) };
        self.too_large(item, format!("the schema of `{}` is too large: it has {excess}", item.name))
    }

    /// Accounts for something that is about to be copied, and for the objects that were added since the last call.
    pub(super) fn spend(&mut self, size: Size) -> Outcome<()> {
        self.check_budget()?;
        let added = &self.api.objects()[self.meter.counted_objects..];
        self.meter.built += size + added.iter().map(Size::of_object).sum();
        self.meter.counted_objects += added.len();
        let Some(excess) = self.meter.built.excess(MAX_BUILT) else { return Ok(()) };
        let (id, _) = self.known.open.last().expect("all that is built is part of an item");
        let item = &self.declarations[*id];
        self.too_large(item, format!("with `{}`, the types and their copies have {excess}", item.name))
    }

    /// Fails in silence once the budget is spent, since [`Self::spend`] has said so.
    pub(super) fn check_budget(&self) -> Outcome<()> {
        self.meter.built.excess(MAX_BUILT).map_or(Ok(()), |_| Err(Failed))
    }

    pub(super) fn too_deep<T>(&self, item: &Item) -> Outcome<T> {
        self.too_large(item, format!("types are nested more than {MAX_DEPTH} deep at `{}`", item.name))
    }

    fn too_large<T>(&self, item: &Item, message: String) -> Outcome<T> {
        let help = "a CRD spells out a type at every use: put `#[crd(schemaless)]` on some of its fields";
        self.fail(Diagnostic::error("schema-too-large", message).at(item.origin).help(help))
    }
}
