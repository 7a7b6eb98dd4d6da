//! Warns where serde reads something else than it writes. A schema has one name and one form for both directions.

use crdsmith_schemas::Origin;
use syn::Attribute;

use super::forms::Form;
use super::item_source::ItemSource;
use super::reporter::Reporter;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::syntax::entries;
use crate::input::rust::types::WireNames;
use crate::model::declared::{Item, Shape, Style, Tagging, Wire};

/// Warns if serde serializes a field or a variant under a name that it does not deserialize.
pub fn warn_of_two_names(names: &WireNames, origin: Origin, reporter: &Reporter<'_>) {
    if names.serialized != names.wire {
        let message =
            format!("serde reads `{}` but writes `{}`, which the server does not accept", names.wire, names.serialized);
        let help = format!("use one name, or add `#[serde(alias = \"{}\")]`", names.serialized);
        reporter.report(Diagnostic::of(Code::TwoWireNames, message).at(origin).help(help));
    }
}

/// Warns if the schema, which has the form that is `read`, does not take what is `written`.
pub fn warn_of_two_forms(subject: &str, written: &Form, read: &Form, origin: Origin, reporter: &Reporter<'_>) {
    if let Some((written, read)) = written.conflict_with(read) {
        let message = format!(
            "serde writes {subject} as {written} but reads {read}, so the server does not store what is written"
        );
        let help = "give both directions one form: `from` or `try_from` beside `into`, or one adapter for both";
        reporter.report(Diagnostic::of(Code::TwoWireForms, message).at(origin).help(help));
    }
}

/// Warns if `from`, `try_from` or `into` gives a type another form in one direction than it has in the other.
pub fn warn_of_conversions(source: &ItemSource<'_>, reporter: &Reporter<'_>) {
    let ItemSource { types, def, adt, scope, .. } = *source;
    let (into, from) = (adt.serialized_into.as_ref(), adt.deserialized_from.as_ref());
    if let Some(proxy) = into.or(from)
        && into != from
        && adt.derives_any(&["Serialize"])
        && adt.derives_any(&["Deserialize"])
    {
        let [written, read] = [into, from].map(|proxy| match proxy {
            Some(proxy) => Form::of(&types.resolve(proxy, scope), types),
            None => Form::of_body(adt, scope, types),
        });
        warn_of_two_forms(&format!("`{}`", def.name), &written, &read, source.values().origin(proxy), reporter);
    }
}

/// Warns of each alias in `item` that the server does not let through.
pub fn warn_of_aliases(source: &ItemSource<'_>, item: &Item, reporter: &Reporter<'_>) {
    let warn = |attrs: &[Attribute], names: &WireNames, fate: &str, noun: &str| {
        for entry in entries(attrs, "serde").unwrap_or_default().iter().filter(|entry| entry.key == "alias") {
            if let Some(alias) = entry.string().ok().filter(|alias| alias.value() != names.wire) {
                let message =
                    format!("the server {fate} `{}` before serde can read it as `{}`", alias.value(), names.wire);
                let help = format!("remove the alias, or declare a {noun} of that name if manifests still use it");
                let origin = source.values().origin(alias);
                reporter.report(Diagnostic::of(Code::UnreachableAlias, message).at(origin).help(help));
            }
        }
    };
    let variants = &source.adt.variants;
    let has_only_tags = source.adt.tagging.as_ref().is_some_and(|tagging| *tagging != Tagging::Untagged)
        && variants.iter().all(|variant| !variant.is_untagged);
    for (index, variant) in variants.iter().enumerate().filter(|(_, variant)| !variant.is_skipped) {
        if has_only_tags {
            warn(&variant.attrs, &variant.names, "refuses", "variant");
        }
        let keeps_unknown_fields = item.markers.constraints.preserve_unknown_fields
            || item.body_at(index).fields.iter().any(|field| {
                field.wire == Wire::Flattened
                    && matches!(field.ty.on_wire(), Shape::Map { .. } | Shape::AnyObject | Shape::AnyValue)
            });
        if variant.style == Style::Named && !keeps_unknown_fields {
            for field in variant.fields.iter().filter(|field| !field.is_skipped) {
                warn(&field.attrs, &field.names, "prunes", "field");
            }
        }
    }
}
