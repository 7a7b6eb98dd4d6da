//! Reads `#[deprecated]`.

use syn::{Attribute, Expr, ExprLit, Lit, Meta, MetaNameValue};

use crate::input::rust::syntax::{entry, named};

/// Returns the attribute as a sentence on one line, such as "Deprecated since 0.4: use `size`."
pub fn sentence(attrs: &[Attribute]) -> Option<String> {
    let of_key = |key| Some(entry(attrs, "deprecated", key)?.string().ok()?.value());
    let (since, note) = match &named(attrs, "deprecated").next()?.meta {
        Meta::NameValue(MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(note), .. }), .. }) => {
            (None, Some(note.value()))
        }
        Meta::List(_) => (of_key("since"), of_key("note")),
        Meta::Path(_) | Meta::NameValue(_) => (None, None),
    };
    let since = since.map(|since| format!(" since {since}")).unwrap_or_default();
    let note = note.filter(|note| !note.trim().is_empty()).map_or(".".to_owned(), |note| format!(": {note}"));
    Some(format!("Deprecated{since}{note}").split_whitespace().collect::<Vec<_>>().join(" "))
}
