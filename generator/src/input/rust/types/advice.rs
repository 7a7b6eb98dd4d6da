//! What to tell the author of a type that cannot be read.

use super::Types;
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::{Unresolved, usual_import};
use crate::input::rust::syntax::{RawItem, name_of, path_text};

/// How many unread files, and how many macro calls, are shown as places where a name may be.
const MAX_SUSPECTS: usize = 3;

impl Types<'_> {
    /// Says that a path leads nowhere, and what may be hiding its end.
    pub fn not_found(&self, path: &syn::Path, unresolved: &Unresolved) -> Diagnostic {
        let program = self.program;
        let place = program.module_path(unresolved.module).join("::");
        let message = format!("cannot find `{}`: there is no `{}` in `{place}`", path_text(path), unresolved.name);
        let (table, expanded) = (program.table(unresolved.module), program.expanded_table(unresolved.module));
        let mut error = program.files.error("unresolved-name", path, message);
        if !program.effort.spend(table.items.len() + table.conditional.len(), || error.origin) {
            return error;
        }
        for gap in table.gaps.iter().chain(&expanded.gaps).take(MAX_SUSPECTS) {
            error = error.related(gap.error.origin, gap.error.message.clone());
        }
        for call in expanded.unexpanded.iter().take(MAX_SUSPECTS) {
            error = error.related(program.origin(call), "this macro may define it, but cannot be expanded");
        }
        let is_it = |item: &&RawItem| item.name.as_ref().is_some_and(|name| name_of(name) == unresolved.name);
        if let Some(item) = table.conditional.iter().find(is_it) {
            error = error.related(program.files.origin(&item.span()), "`cfg` leaves this out");
            error = error.help("turn on the feature that it needs: `--features`, or `features` in crdsmith.toml");
        }
        if let Some(import) = usual_import(&path_text(path)) {
            return error.help(format!("import it: `use {import};`"));
        }
        let names = program.names_in(unresolved.module);
        error.suggest(&unresolved.name, names.iter().map(String::as_str).filter(|name| *name != unresolved.name))
    }
}

/// The way out for a type that cannot be read.
pub fn give_schema(path: &str) -> String {
    format!("give its schema in crdsmith.toml: `[schemas]`, then `\"{path}\" = {{ type = \"string\" }}`")
}
