//! The fields of two versions of a struct: which go together, and what becomes of the others.

use std::collections::{HashMap, HashSet};

use super::{Link, Pair};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Field, Item};
use crate::model::words::listed;
use crate::passes::relations::carry::{Carry, has_default, is_required};
use crate::passes::relations::coverage::{Path, resolve, unaccounted};
use crate::passes::relations::types::{describe, qualified, wire_path};

/// More names than this in one message are counted, not listed.
const LISTED: usize = 8;

impl Link<'_> {
    /// Whether the old version can lack the value.
    pub fn old_is_optional(&self) -> bool {
        self.old.iter().any(|field| field.ty.optional().is_some())
    }
}

impl<'a> Pair<'a, '_> {
    pub(super) fn link_fields(&self) -> Vec<Link<'a>> {
        let (dropped, mut errors) = self.dropped();
        let namesakes = Namesakes::new(self.old, &dropped);
        let mut links = Vec::new();
        for new in self.new.serialized_fields() {
            let moved = new.source.as_ref().and_then(|source| resolve(self.declarations, self.old, source).ok());
            let Some(old) = moved.or_else(|| Some(vec![namesakes.of(new)?])) else { continue };
            match self.link(new, old) {
                Ok(link) => links.push(link),
                Err(_) if self.functions().is_some() && new.source.is_none() => {}
                Err(error) => errors.push(error),
            }
        }
        // A broken link would also show as a field that is lost and one that is not filled.
        if errors.is_empty() {
            errors.extend(self.lost(&links, &dropped));
            errors.extend(self.unfilled_in_new(&links));
            errors.extend(self.unfilled_in_old(&links));
            errors.extend(links.iter().filter_map(|link| self.unbuildable_parent(link)));
        }
        self.diagnostics.extend(errors);
        links
    }

    pub(super) fn dropped(&self) -> (Vec<Path<'a>>, Vec<Diagnostic>) {
        let (mut paths, mut errors) = (Vec::new(), Vec::new());
        for name in self.marker.dropped.iter().filter(|_| !self.are_kinds) {
            match resolve(self.declarations, self.old, name) {
                Ok(path) => paths.push(path),
                Err(error) => errors.push(error),
            }
        }
        (paths, errors)
    }

    fn link(&self, new: &'a Field, old: Path<'a>) -> Result<Link<'a>, Diagnostic> {
        let source = old[old.len() - 1];
        match Carry::between(self.declarations, source.ty.without_option(), new.ty.without_option()) {
            Some(carry) => Ok(Link { new, old, carry }),
            None => {
                let [was, is] = [source, new].map(|field| describe(self.declarations, &field.ty));
                Err(self
                    .error(format!("`{}` was `{was}`, and nothing converts that to `{is}`", new.rust_name()))
                    .at(new.origin)
                    .related(source.origin, "the old field")
                    .help(self.convert_or_handle()))
            }
        }
    }

    fn lost(&self, links: &[Link<'a>], dropped: &[Path<'a>]) -> Option<Diagnostic> {
        if self.functions().is_some() || self.are_kinds {
            return None;
        }
        let accounted: Vec<_> = links.iter().map(|link| &link.old).chain(dropped).collect();
        let lost = unaccounted(self.declarations, self.old, &[], &accounted);
        let name =
            |path: &Path<'_>| Some(wire_path(path)).filter(|it| !it.is_empty()).unwrap_or(path[0].member.clone());
        let names: Vec<_> = lost.iter().map(name).collect();
        let (first, names) = (names.first()?, listed(&names, LISTED));
        let error = self
            .error(format!("the conversion from `{}` neither carries nor drops {names}", qualified(self.old)))
            .help(format!("put `#[crd(from = {first:?})]` on the field that takes its place"))
            .help(format!("or declare it, or an object around it, as in `dropped({first:?})`"))
            .help("or convert it in functions given as `with` and `back`");
        let fields = lost.iter().take(LISTED).filter_map(|path| path.last());
        Some(fields.fold(error, |error, field| error.related(field.origin, "this would be lost")))
    }

    fn unfilled_in_new(&self, links: &[Link<'_>]) -> Vec<Diagnostic> {
        let filled: HashSet<_> = links.iter().filter(|link| !link.old_is_optional()).map(|it| &it.new.member).collect();
        let others = self.new.serialized_fields().filter(|field| !filled.contains(&field.member));
        others.filter_map(|field| self.unfilled(field, "old", self.functions().is_some())).collect()
    }

    fn unfilled_in_old(&self, links: &[Link<'_>]) -> Vec<Diagnostic> {
        // Backwards, so that the first link of a field is the one that stays.
        let whole_fields = links.iter().rev().filter(|link| link.old.len() == 1);
        let carried_to: HashMap<_, _> = whole_fields.map(|link| (&link.old[0].member, link.new)).collect();
        let unfilled = |field: &Field| match carried_to.get(&field.member) {
            Some(new) if new.ty.optional().is_none() => None,
            Some(_) => self.unfilled(field, "new", self.functions().is_some()),
            // It is declared dropped, so nobody expects its value back.
            None => self.unfilled(field, "new", true),
        };
        self.old.serialized_fields().filter_map(unfilled).collect()
    }

    /// A field for which the `other` version may have no value. `may_guess` lets it start as its type's default.
    fn unfilled(&self, field: &Field, other: &str, may_guess: bool) -> Option<Diagnostic> {
        if !is_required(field) || (may_guess && has_default(self.declarations, &field.ty)) {
            return None;
        }
        let message = format!("`{}` is required, but the {other} version may have no value for it", field.rust_name());
        let way_out = if may_guess {
            format!("or implement `Default` for `{}`", describe(self.declarations, &field.ty))
        } else {
            "or set it in functions given as `with` and `back`".into()
        };
        let error = self.error(message).at(field.origin).related(self.marker.origin, "for this conversion");
        Some(error.help("give it a `#[serde(default)]`, or make it an `Option`").help(way_out))
    }

    /// The way back builds the objects around a moved field.
    fn unbuildable_parent(&self, link: &Link<'_>) -> Option<Diagnostic> {
        let mut parents = link.old[..link.old.len() - 1].iter().filter_map(|field| field.ty.optional());
        let parent = parents.find(|ty| !has_default(self.declarations, ty))?;
        let name = describe(self.declarations, parent);
        let message = format!("converting back has to make an empty `{name}` to hold `{}`", wire_path(&link.old));
        Some(self.error(message).at(link.new.origin).help(format!("implement `Default` for `{name}`")))
    }
}

/// The fields of the old version, by the names that a new one can share with them.
struct Namesakes<'a> {
    by_wire_name: HashMap<&'a str, &'a Field>,
    by_member: HashMap<&'a str, &'a Field>,
    dropped: HashSet<&'a str>,
}

impl<'a> Namesakes<'a> {
    fn new(old: &'a Item, dropped: &[Path<'a>]) -> Self {
        Self {
            by_wire_name: old.serialized_fields().filter_map(|field| Some((field.wire_name()?, field))).collect(),
            by_member: old.serialized_fields().map(|field| (field.member.as_str(), field)).collect(),
            dropped: dropped.iter().filter(|path| path.len() == 1).map(|path| path[0].member.as_str()).collect(),
        }
    }

    /// One that is declared dropped is not carried: its meaning has changed.
    fn of(&self, new: &Field) -> Option<&'a Field> {
        let on_the_wire = new.wire_name().and_then(|name| self.by_wire_name.get(name));
        let namesake = on_the_wire.or(self.by_member.get(new.member.as_str()))?;
        (!self.dropped.contains(namesake.member.as_str())).then_some(namesake)
    }
}
