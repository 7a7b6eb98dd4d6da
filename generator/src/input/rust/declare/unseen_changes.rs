//! Warns where a build can change a type in a way that the reader does not see.

use super::item_source::ItemSource;
use super::reporter::Reporter;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::syntax::last_name;

/// The attribute macros that the reader models, or that do not change serialization.
const KNOWN_MACROS: [&str; 6] =
    ["skip_serializing_none", "serde_as", "serde_inline_default", "skip", "derive", "non_exhaustive"];

/// Warns of each unknown attribute macro before the derives, since it can rewrite the item in any way.
pub fn warn_of_attribute_macros(ItemSource { types, def, adt, .. }: &ItemSource<'_>, reporter: &Reporter<'_>) {
    let is_before_derives = |attr: &&syn::Attribute| !attr.path().is_ident("derive");
    for attr in adt.attrs.iter().take_while(is_before_derives) {
        let name = last_name(attr.path());
        let is_macro = attr.path().segments.len() > 1 || types.program.import_of(def.module, &name).is_some();
        if is_macro && !KNOWN_MACROS.contains(&name.as_str()) && !types.config.ignore_macros.contains(&name) {
            let message = format!("`{}` is read as it is written, but the macro `{name}` may change it", def.name);
            let help =
                format!("if it changes nothing on the wire, put `ignore-macros = [\"{name}\"]` in crdsmith.toml");
            reporter.report(
                Diagnostic::of(Code::AttributeMacro, message).at(types.program.files.origin(attr.path())).help(help),
            );
        }
    }
}
