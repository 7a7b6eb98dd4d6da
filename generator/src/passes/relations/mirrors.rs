//! `mirrors(Source)`: checks that a struct has a field of the same name and type for each field of another.

use std::collections::{HashMap, HashSet};

use super::types::{describe, same};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::declared::{Body, Declarations, Field, FieldId, Item, Mirror, MirroredField, Mirroring, Style};

pub(crate) fn resolve(declarations: &Declarations, diagnostics: &Diagnostics) -> Vec<Mirroring> {
    let marked = declarations.ids().flat_map(|id| declarations[id].mirrors.iter().map(move |marker| (id, marker)));
    let mut resolved = Vec::new();
    for (id, marker) in marked {
        let (mirror, source) = (&declarations[id], &declarations[marker.source]);
        if let Err(error) = check_marker(mirror, source, marker) {
            diagnostics.push(error);
            continue;
        }
        diagnostics.extend(unknown_exceptions(source, marker));
        let excepted: HashSet<_> = marker.except.iter().map(|name| name.text.as_str()).collect();
        let by_name: HashMap<_, _> = mirror.serialized_fields().map(|field| (field.rust_name(), field)).collect();
        let mut fields = Vec::new();
        for (field_id, field) in declarations.serialized_fields(marker.source) {
            if !excepted.contains(field.rust_name()) {
                match mirrored(declarations, mirror, marker, field_id, by_name.get(field.rust_name()).copied()) {
                    Ok(field) => fields.push(field),
                    Err(error) => diagnostics.push(error),
                }
            }
        }
        resolved.push(Mirroring { mirror: id, source: marker.source, fields, origin: marker.origin });
    }
    resolved
}

fn check_marker(mirror: &Item, source: &Item, marker: &Mirror) -> Result<(), Diagnostic> {
    let error = |message: String| Diagnostic::of(Code::Mirror, message).at(marker.origin);
    if !matches!(&source.body, Body::Struct(body) if body.style != Style::Tuple) {
        let message = format!("`{}` is not a struct with named fields, so it cannot be mirrored", source.name);
        return Err(error(message).related(source.origin, "it is declared here").help("hold it in a field instead"));
    }
    match mirror.mirrors.iter().find(|other| other.source == marker.source) {
        Some(first) if !std::ptr::eq(first, marker) => {
            Err(error(format!("`{}` mirrors `{}` twice", mirror.name, source.name)).help("keep one"))
        }
        _ => Ok(()),
    }
}

fn unknown_exceptions(source: &Item, marker: &Mirror) -> Vec<Diagnostic> {
    let names = || source.struct_fields().iter().map(Field::rust_name);
    let unknown = marker.except.iter().filter(|name| !names().any(|known| known == name.text));
    unknown
        .map(|name| {
            Diagnostic::of(Code::Mirror, format!("`{}` has no field `{}`", source.name, name.text))
                .at(name.origin)
                .suggest(&name.text, names())
                .help("`except` takes the Rust names of fields")
        })
        .collect()
}

fn mirrored(
    declarations: &Declarations,
    mirror: &Item,
    marker: &Mirror,
    id: FieldId,
    counterpart: Option<&Field>,
) -> Result<MirroredField, Diagnostic> {
    let field = &declarations[id];
    let (name, source) = (field.rust_name(), &declarations[marker.source].name);
    let ty = describe(declarations, &field.ty);
    let original = format!("`{source}` has it here");
    let Some(counterpart) = counterpart else {
        let message = format!("`{}` mirrors `{source}`, but has no field `{name}`", mirror.name);
        let help = format!("add `{}: {ty}` to `{}`, or list it in `except(..)`", field.member, mirror.name);
        return Err(Diagnostic::of(Code::Mirror, message).at(marker.origin).related(field.origin, original).help(help));
    };
    let wrapped = counterpart.ty.optional().is_some_and(|inner| same(inner, &field.ty));
    if wrapped || same(&counterpart.ty, &field.ty) {
        return Ok(MirroredField { source: id, wrapped });
    }
    let found = describe(declarations, &counterpart.ty);
    Err(Diagnostic::of(Code::Mirror, format!("`{name}` is `{found}` in `{}`, but `{ty}` in `{source}`", mirror.name))
        .at(counterpart.origin)
        .related(field.origin, original)
        .help("give it the same type or its `Option`, or list it in `except(..)`"))
}
