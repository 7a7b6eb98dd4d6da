//! `mirrors(Source)`: a struct that has a namesake for every field of another.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Origin;

use super::types::{describe, same};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::declared::{Body, Declarations, Field, Item, ItemId, Mirror, Style};

pub struct Mirroring<'a> {
    pub mirror: ItemId,
    pub source: ItemId,
    pub fields: Vec<MirroredField<'a>>,
    pub origin: Origin,
}

pub struct MirroredField<'a> {
    pub source: &'a Field,
    /// The mirror has an `Option` of the source's type.
    pub wrapped: bool,
}

pub fn mirrors<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Mirroring<'a>> {
    let marked = declarations.ids().flat_map(|id| declarations[id].mirrors.iter().map(move |marker| (id, marker)));
    let resolved = marked.filter_map(|(id, marker)| {
        let (mirror, source) = (&declarations[id], &declarations[marker.source]);
        check_marker(mirror, source, marker).map_err(|error| diagnostics.push(error)).ok()?;
        diagnostics.extend(unknown_exceptions(source, marker));
        let excepted: HashSet<_> = marker.except.iter().map(|name| name.text.as_str()).collect();
        let namesakes: HashMap<_, _> = mirror.serialized_fields().map(|field| (field.rust_name(), field)).collect();
        let fields =
            source.serialized_fields().filter(|field| !excepted.contains(field.rust_name())).filter_map(|field| {
                let namesake = namesakes.get(field.rust_name()).copied();
                mirrored(declarations, mirror, marker, field, namesake).map_err(|error| diagnostics.push(error)).ok()
            });
        Some(Mirroring { mirror: id, source: marker.source, fields: fields.collect(), origin: marker.origin })
    });
    resolved.collect()
}

fn check_marker(mirror: &Item, source: &Item, marker: &Mirror) -> Result<(), Diagnostic> {
    let error = |message: String| Diagnostic::error("mirror", message).at(marker.origin);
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
            Diagnostic::error("mirror", format!("`{}` has no field `{}`", source.name, name.text))
                .at(name.origin)
                .suggest(&name.text, names())
                .help("`except` takes the Rust names of fields")
        })
        .collect()
}

fn mirrored<'a>(
    declarations: &Declarations,
    mirror: &Item,
    marker: &Mirror,
    field: &'a Field,
    namesake: Option<&Field>,
) -> Result<MirroredField<'a>, Diagnostic> {
    let (name, source) = (field.rust_name(), &declarations[marker.source].name);
    let ty = describe(declarations, &field.ty);
    let original = format!("`{source}` has it here");
    let Some(namesake) = namesake else {
        let message = format!("`{}` mirrors `{source}`, but has no field `{name}`", mirror.name);
        let help = format!("add `{}: {ty}` to `{}`, or list it in `except(..)`", field.member, mirror.name);
        return Err(Diagnostic::error("mirror", message).at(marker.origin).related(field.origin, original).help(help));
    };
    let wrapped = namesake.ty.optional().is_some_and(|inner| same(inner, &field.ty));
    if wrapped || same(&namesake.ty, &field.ty) {
        return Ok(MirroredField { source: field, wrapped });
    }
    let found = describe(declarations, &namesake.ty);
    Err(Diagnostic::error("mirror", format!("`{name}` is `{found}` in `{}`, but `{ty}` in `{source}`", mirror.name))
        .at(namesake.origin)
        .related(field.origin, original)
        .help("give it the same type or its `Option`, or list it in `except(..)`"))
}
