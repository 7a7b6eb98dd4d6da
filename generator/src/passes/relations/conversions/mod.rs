//! `converts_from(Old)`: where each field of the new version comes from, and that nothing is lost unannounced.

mod structs;
mod variants;

use std::collections::HashMap;

use crdsmith_schemas::Origin;

use super::carry::Carry;
use super::coverage::{Path, resolve};
use super::types::qualified;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::declared::{Body, ConvertsFrom, Declarations, Field, Item, ItemId, Kind, Variant};

pub struct Conversion<'a> {
    pub old: ItemId,
    pub new: ItemId,
    pub links: Links<'a>,
    /// The paths of the functions that finish each direction.
    pub functions: Option<[&'a str; 2]>,
    /// Fields of the old version that are declared dropped.
    dropped: Vec<Path<'a>>,
    /// The two versions, if this converts a whole kind.
    pub kinds: Option<[&'a Kind; 2]>,
    pub origin: Origin,
}

impl Conversion<'_> {
    /// Whether `field` belongs to the old version, and only the functions can carry it.
    pub fn hands_over(&self, old: &Item, field: &Field) -> bool {
        let Links::Fields(links) = &self.links else { return false };
        let mut accounted = links.iter().map(|link| &link.old).chain(&self.dropped);
        old.struct_fields().iter().any(|it| std::ptr::eq(it, field))
            && !accounted.any(|path| std::ptr::eq(path[0], field))
    }
}

pub enum Links<'a> {
    Fields(Vec<Link<'a>>),
    Variants(Vec<VariantLink<'a>>),
}

/// A field of the new version, and where the old one has its value.
pub struct Link<'a> {
    pub new: &'a Field,
    pub old: Path<'a>,
    /// Between the two types without their outer `Option`s.
    pub carry: Carry,
}

pub struct VariantLink<'a> {
    pub old: &'a Variant,
    pub new: &'a Variant,
    /// One for each field of `new`.
    pub carries: Vec<Carry>,
}

/// What is needed to link two types.
struct Pair<'a, 'd> {
    declarations: &'a Declarations,
    diagnostics: &'d Diagnostics,
    old: &'a Item,
    new: &'a Item,
    marker: &'a ConvertsFrom,
    /// They are the structs that kube derives, which nobody can mark.
    are_kinds: bool,
}

pub fn conversions<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Conversion<'a>> {
    let mut conversions = Vec::new();
    for id in declarations.ids() {
        let new = &declarations[id];
        diagnostics.extend(new.struct_fields().iter().filter_map(|field| stray_source(declarations, new, field)));
        for marker in &new.converts_from {
            let pair =
                Pair { declarations, diagnostics, old: &declarations[marker.source], new, marker, are_kinds: false };
            conversions.extend(pair.convert(marker.source, id, None));
        }
    }
    conversions.extend(of_kinds(declarations, diagnostics));
    conversions
}

/// A kind converts from every other version of it whose spec its own spec converts from.
fn of_kinds<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Conversion<'a>> {
    let spec = |kind: &Kind| {
        declarations[kind.root]
            .struct_fields()
            .iter()
            .find(|field| field.member == "spec")
            .and_then(|it| it.ty.item_inside())
    };
    let identity = |kind: &'a Kind, spec| (&kind.resource.group, &kind.resource.names.kind, spec);
    let by_spec: HashMap<_, _> = declarations.kinds.iter().map(|kind| (identity(kind, spec(kind)), kind)).collect();
    let mut conversions = Vec::new();
    for kind in &declarations.kinds {
        for marker in spec(kind).iter().flat_map(|spec| &declarations[*spec].converts_from) {
            let Some(&older) = by_spec.get(&identity(kind, Some(marker.source))) else { continue };
            let (old, new) = (&declarations[older.root], &declarations[kind.root]);
            let pair = Pair { declarations, diagnostics, old, new, marker, are_kinds: true };
            conversions.extend(pair.convert(older.root, kind.root, Some([older, kind])));
        }
    }
    conversions
}

/// A `from` must lead somewhere in at least one of the older versions.
fn stray_source(declarations: &Declarations, owner: &Item, field: &Field) -> Option<Diagnostic> {
    let source = field.source.as_ref()?;
    let attempts = owner.converts_from.iter().map(|marker| resolve(declarations, &declarations[marker.source], source));
    match attempts.reduce(|first, next| if next.is_ok() { next } else { first }) {
        Some(outcome) => outcome.err(),
        None => {
            let message = format!("`{}` has `from`, but `{}` converts from nothing", field.rust_name(), owner.name);
            let help = format!("put `#[crd(converts_from(..))]` on `{}`", owner.name);
            Some(Diagnostic::error("conversion", message).at(source.origin).help(help))
        }
    }
}

impl<'a> Pair<'a, '_> {
    fn convert(&self, old: ItemId, new: ItemId, kinds: Option<[&'a Kind; 2]>) -> Option<Conversion<'a>> {
        let links = self.links().map_err(|error| self.diagnostics.push(error)).ok()?;
        Some(Conversion {
            old,
            new,
            links,
            functions: self.functions(),
            dropped: self.dropped().0,
            kinds,
            origin: self.marker.origin,
        })
    }

    fn links(&self) -> Result<Links<'a>, Diagnostic> {
        if !self.are_kinds {
            self.check_marker()?;
        }
        match (&self.old.body, &self.new.body) {
            (Body::Struct(_), Body::Struct(_)) => Ok(Links::Fields(self.link_fields())),
            (Body::Enum { variants: old, .. }, Body::Enum { variants: new, .. }) => {
                Ok(Links::Variants(self.link_variants(old, new)))
            }
            _ => Err(self
                .error("a struct converts only from a struct, and an enum from an enum".into())
                .help("convert this field in the functions that its parent gives as `with` and `back`")),
        }
    }

    fn check_marker(&self) -> Result<(), Diagnostic> {
        let first = self.new.converts_from.iter().find(|other| other.source == self.marker.source);
        if std::ptr::eq(self.old, self.new) {
            Err(self.error(format!("`{}` converts from itself", self.new.name)).help("name the older version's type"))
        } else if first.is_some_and(|first| !std::ptr::eq(first, self.marker)) {
            Err(self
                .error(format!("`{}` converts from `{}` twice", self.new.name, qualified(self.old)))
                .help("keep one"))
        } else if self.marker.with.is_some() != self.marker.back.is_some() {
            Err(self
                .error("`with` and `back` go together, because the server converts in both directions".into())
                .help("give `with = fn(&Old, &mut New)` and `back = fn(&New, &mut Old)` by their paths"))
        } else {
            Ok(())
        }
    }

    fn functions(&self) -> Option<[&'a str; 2]> {
        let (with, back) = self.marker.with.as_ref().zip(self.marker.back.as_ref()).filter(|_| !self.are_kinds)?;
        Some([&with.text, &back.text])
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error("conversion", message).at(self.marker.origin)
    }

    /// The way out of a difference between two types.
    fn convert_or_handle(&self) -> &'static str {
        if self.are_kinds {
            "use one type in both versions, or put `#[crd(converts_from(..))]` on the new one"
        } else {
            "put `#[crd(converts_from(..))]` on the new type, or convert the value in functions given as `with` and `back`"
        }
    }
}
