//! Builds the messages about a type that cannot be read.

use super::Types;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::names::{Unresolved, usual_import};
use crate::input::rust::syntax::{RawItem, name_of, path_text};

/// How many unread files, and how many macro calls, a message lists as possible definitions of a name.
const MAX_CANDIDATES: usize = 3;

impl Types<'_> {
    /// Builds the error for a path that does not resolve, with what may be hiding its definition.
    pub fn not_found(&self, path: &syn::Path, unresolved: &Unresolved) -> Diagnostic {
        let program = self.program;
        let module = program.module_path(unresolved.module).join("::");
        let written = path_text(path);
        let message = if written == unresolved.name {
            format!("cannot find `{written}` in `{module}`")
        } else {
            format!("cannot find `{written}`: there is no `{}` in `{module}`", unresolved.name)
        };
        let (table, expanded) = (program.table(unresolved.module), program.expanded_table(unresolved.module));
        let mut error = program.files.error(Code::UnresolvedName, path, message);
        if !program.budget.spend(table.items.len() + table.conditional.len(), || error.origin) {
            return error;
        }
        for unread_part in table.unread.iter().chain(&expanded.unread).take(MAX_CANDIDATES) {
            error = error.related(unread_part.error.origin, unread_part.error.message.clone());
        }
        for call in expanded.unexpanded.iter().take(MAX_CANDIDATES) {
            error = error.related(program.origin(call), "this macro may define it, but cannot be expanded");
        }
        let has_the_name = |item: &&RawItem| item.name.as_ref().is_some_and(|name| name_of(name) == unresolved.name);
        if let Some(item) = table.conditional.iter().find(has_the_name) {
            error = error.related(program.files.origin(&item.span()), "`cfg` leaves this out");
            error = error.help("turn on the feature that it needs: `--features`, or `features` in crdsmith.toml");
        }
        if let Some(import) = usual_import(&written) {
            return error.help(format!("import it: `use {import};`"));
        }
        let names = program.names_in(unresolved.module);
        error.suggest(&unresolved.name, names.iter().map(String::as_str).filter(|name| *name != unresolved.name))
    }
}
