//! Two versions of a type, with the marker that relates them.

use crate::diagnostics::{Code, Diagnostic};
use crate::model::declared::{ConvertsFrom, Declarations, Item, ItemId};
use crate::passes::relations::types::qualified;

pub(super) struct VersionPair<'a> {
    pub declarations: &'a Declarations,
    pub old: ItemId,
    pub new: ItemId,
    pub marker: &'a ConvertsFrom,
    /// The indexes of the two kinds, if these are the structs that kube derives. The marker is then their spec's.
    pub kinds: Option<[usize; 2]>,
}

impl<'a> VersionPair<'a> {
    pub fn old_item(&self) -> &'a Item {
        &self.declarations[self.old]
    }

    pub fn new_item(&self) -> &'a Item {
        &self.declarations[self.new]
    }

    pub fn are_kinds(&self) -> bool {
        self.kinds.is_some()
    }

    pub fn check_marker(&self) -> Result<(), Diagnostic> {
        let name = &self.new_item().name;
        let first = self.new_item().converts_from.iter().find(|other| other.source == self.marker.source);
        if self.are_kinds() {
            Ok(())
        } else if self.old == self.new {
            Err(self.error(format!("`{name}` converts from itself")).help("name the older version's type"))
        } else if first.is_some_and(|first| !std::ptr::eq(first, self.marker)) {
            Err(self.error(format!("`{name}` converts from `{}` twice", qualified(self.old_item()))).help("keep one"))
        } else if self.marker.with.is_some() != self.marker.back.is_some() {
            Err(self
                .error("`with` and `back` go together, because the server converts in both directions".into())
                .help("give `with = fn(&Old, &mut New)` and `back = fn(&New, &mut Old)` by their paths"))
        } else {
            Ok(())
        }
    }

    /// Returns the paths of the `with` and `back` functions.
    pub fn functions(&self) -> Option<[&'a str; 2]> {
        let (with, back) = self.marker.with.as_ref().zip(self.marker.back.as_ref()).filter(|_| !self.are_kinds())?;
        Some([&with.text, &back.text])
    }

    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic::of(Code::Conversion, message).at(self.marker.origin)
    }

    /// Returns the help for two fields whose types do not convert.
    pub fn help_for_different_types(&self) -> &'static str {
        if self.are_kinds() {
            "use one type in both versions, or put `#[crd(converts_from(..))]` on the new one"
        } else {
            "put `#[crd(converts_from(..))]` on the new type, or convert the value in functions given as `with` and `back`"
        }
    }
}
