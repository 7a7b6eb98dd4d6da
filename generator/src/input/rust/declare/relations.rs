//! The markers that name a struct's fields, or other types.

use crdsmith_markers::{self as written, Marker, Meaning, Place};

use super::{Cause, Declarer};
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::{self, Def, Namespace, SimplePath};
use crate::input::rust::syntax::{Keyword, path_text};
use crate::input::rust::types::{Scope, Ty};
use crate::model::Count;
use crate::model::declared::{ConvertsFrom, Item, ItemId, Mirror, Name, OneOf, Shape};

impl Declarer<'_> {
    pub(super) fn relation(&mut self, item: &mut Item, marker: &Marker, scope: &Scope) {
        let origin = self.origin(&marker.span);
        match &marker.meaning {
            Meaning::OneOf(count, fields) => {
                let count = match count {
                    written::Count::ExactlyOne => Count::ExactlyOne,
                    written::Count::AtMostOne => Count::AtMostOne,
                    written::Count::AtLeastOne => Count::AtLeastOne,
                };
                item.one_ofs.push(OneOf { count, fields: self.names(fields), origin });
            }
            Meaning::Mirrors(mirror) => {
                let source = self.source(&mirror.source, scope);
                item.mirrors.extend(source.map(|source| Mirror { source, except: self.names(&mirror.except), origin }));
            }
            Meaning::ConvertsFrom(conversion) => {
                let source = self.source(&conversion.source, scope);
                let function = |path: &Option<syn::Path>| self.or_report(self.function(path.as_ref()?, item, scope));
                let (with, back) = (function(&conversion.with), function(&conversion.back));
                let dropped = self.names(&conversion.dropped);
                item.converts_from.extend(source.map(|source| ConvertsFrom { source, dropped, with, back, origin }));
            }
            _ => {}
        }
    }

    /// Queues a struct that no kind holds, such as a controller's snapshot, if it mirrors a type that one does hold.
    pub(super) fn add_loose_mirror(&mut self, def: &Def) {
        let ty = self.types.resolve_item(def);
        let Ok((adt, scope)) = self.types.open(&ty) else { return };
        if self.ids.contains(&ty) {
            return;
        }
        let origin = self.program.origin(def);
        self.cause = Cause { used_at: origin, ..Cause::default() };
        let mirrors_the_api = |marker: &Marker| match &marker.meaning {
            Meaning::Mirrors(mirror) => self.ids.contains(self.types.resolve(&mirror.source, &scope).held()),
            _ => false,
        };
        if !written::parse(&adt.attrs, Place::of_struct(&adt.attrs)).0.iter().any(mirrors_the_api) {
            return;
        }
        if self.crate_id(def.module).is_some() && adt.generics.params.is_empty() {
            self.id_of(&ty);
        } else {
            let message = format!("`{}` gets no code for `mirrors`, because no kind holds it", def.name);
            let help = "declare it without generic parameters, in a crate that has a kind";
            self.report(Diagnostic::warning("ignored-attribute", message).at(origin).help(help));
        }
    }

    fn source(&mut self, written: &syn::Type, scope: &Scope) -> Option<ItemId> {
        let (ty, origin) = (self.types.resolve(written, scope), self.origin(written));
        match self.ty(ty.held(), origin).shape {
            Shape::Item(id) => return Some(id),
            _ if matches!(ty, Ty::Unreadable(_)) => {}
            _ => self.report(Diagnostic::error("marker", "expected a struct or an enum").at(origin)),
        }
        None
    }

    /// A function by the path with which the generated code of the item's crate calls it.
    fn function(&self, path: &syn::Path, item: &Item, scope: &Scope) -> Result<Name, Diagnostic> {
        let (simple, origin) = (SimplePath::of(path), self.origin(path));
        let meaning = match (simple.segments.as_slice(), scope.generic("Self")) {
            ([owner, name], Some(Ty::Adt(def, _))) if owner == "Self" => {
                Ok(names::Meaning::Member(def.clone(), name.clone()))
            }
            _ => self.program.resolve(scope.module, &simple, Namespace::Values),
        };
        let speller = &self.spellers.get(item.defined_in.map_or(0, |id| id.0));
        let text = match meaning.map_err(|unresolved| self.types.not_found(path, &unresolved))? {
            names::Meaning::Item(def) if def.raw.keyword == Keyword::Fn => {
                speller.and_then(|speller| speller.spell(&def))
            }
            names::Meaning::Member(def, name) => {
                speller.and_then(|speller| Some(format!("{}::{name}", speller.spell(&def)?)))
            }
            _ => return Err(Diagnostic::error("marker", format!("`{}` is not a function", path_text(path))).at(origin)),
        };
        let hidden = || {
            let message = format!("the generated code cannot call `{}`", path_text(path));
            Diagnostic::error("private-function", message).at(origin).help("make it and its modules `pub(crate)`")
        };
        Ok(Name { text: text.ok_or_else(hidden)?, origin })
    }
}
