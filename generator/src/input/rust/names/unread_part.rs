//! A part of the source that is not read for certain.

use std::cell::Cell;
use std::collections::BTreeSet;

use crdsmith_schemas::Origin;

use crate::diagnostics::Diagnostic;
use crate::input::rust::kube::mentions_kinds;

/// A file or an item that cannot be read, or an item whose `cfg` cannot be decided.
pub struct UnreadPart {
    pub error: Diagnostic,
    pub may_hide_kinds: bool,
    /// Its identifiers, as far as they can be the name of an item, the type of an `impl` or a macro that it calls.
    pub words: BTreeSet<String>,
    /// Where the item is, if the part is one that does not parse.
    pub extent: Origin,
    /// It may define or import a name that is not among its words, as a glob import does.
    pub(super) may_bind_any_name: bool,
    pub(super) is_looked_into: Cell<bool>,
}

impl UnreadPart {
    /// Makes a part of which nothing is known to matter.
    pub(super) fn new(error: Diagnostic) -> Self {
        Self {
            error,
            may_hide_kinds: false,
            words: BTreeSet::new(),
            extent: Origin::default(),
            may_bind_any_name: false,
            is_looked_into: Cell::new(false),
        }
    }

    /// Makes a part that may hold anything.
    pub(super) fn of_anything(error: Diagnostic) -> Self {
        Self { may_hide_kinds: true, ..Self::of_text(error, "") }
    }

    /// Makes the part for a file that has no tokens.
    pub(super) fn of_text(error: Diagnostic, text: &str) -> Self {
        let words: BTreeSet<&str> =
            text.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
        Self {
            may_hide_kinds: may_lead_to_kinds(text),
            words: words.into_iter().map(str::to_owned).collect(),
            may_bind_any_name: true,
            ..Self::new(error)
        }
    }

    /// Records that `name` was looked for where this part is.
    pub(super) fn note_lookup(&self, name: &str) {
        if self.may_bind_any_name || self.words.contains(name) {
            self.is_looked_into.set(true);
        }
    }
}

/// Returns whether an unreadable text may declare a kind, a macro that does, or a file that does. In doubt, it may.
pub fn may_lead_to_kinds(text: &str) -> bool {
    let declares_module = |after: &str| after.chars().find(|next| ";{".contains(*next)) == Some(';');
    mentions_kinds(text)
        || text.contains("include!")
        || text.contains("macro_rules")
        || text.split("mod ").skip(1).any(declares_module)
}
