//! Resolves the markers that name a struct's fields, or other types.

use crdsmith_markers::{self as written, Marker, MarkerTarget, Meaning, Word};
use proc_macro2::Span;

use super::crates::KindCrates;
use super::queue::ItemQueue;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::values::Values;
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::names::{Def, Namespace, Resolved, SimplePath};
use crate::input::rust::syntax::{ItemKind, path_text};
use crate::input::rust::types::{Ty, Types};
use crate::model::Count;
use crate::model::declared::{ConvertsFrom, CrateId, Item, ItemId, Mirror, Name, OneOf, Shape};

/// A marker that is resolved once the fields of its type are declared.
pub enum Relation {
    OneOf(written::Count, Vec<Word>, Span),
    Mirrors(Box<written::Mirrors>, Span),
    ConvertsFrom(Box<written::ConvertsFrom>, Span),
}

impl Relation {
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub fn of(marker: &Marker) -> Option<Self> {
        match &marker.meaning {
            Meaning::OneOf(count, fields) => Some(Self::OneOf(*count, fields.clone(), marker.span)),
            Meaning::Mirrors(mirror) => Some(Self::Mirrors(mirror.clone(), marker.span)),
            Meaning::ConvertsFrom(conversion) => Some(Self::ConvertsFrom(conversion.clone(), marker.span)),
            Meaning::Variants { .. }
            | Meaning::Values(_)
            | Meaning::Keyword(..)
            | Meaning::Each(_)
            | Meaning::At(..)
            | Meaning::IntOrPercent
            | Meaning::Required
            | Meaning::ListType(_)
            | Meaning::ListKeys(_)
            | Meaning::MapType(_)
            | Meaning::Immutable { .. }
            | Meaning::Rule(_)
            | Meaning::PreserveUnknownFields
            | Meaning::EmbeddedResource
            | Meaning::Schemaless
            | Meaning::Nullable(_)
            | Meaning::Example(_)
            | Meaning::ExternalDocs(_)
            | Meaning::Descriptions(_)
            | Meaning::Default(_)
            | Meaning::Schema(_)
            | Meaning::Keywords(_)
            | Meaning::From(_)
            | Meaning::Gate(_)
            | Meaning::Terraform(_)
            | Meaning::Root(_)
            | Meaning::Builtin
            | Meaning::OptionalSpec
            | Meaning::ListKind(_)
            | Meaning::MetadataSchema(_)
            | Meaning::StatusSubresource(_)
            | Meaning::ControllerGen
            | Meaning::ConversionWebhook(_) => None,
        }
    }

    pub fn add_to(
        &self,
        item: &mut Item,
        values: Values<'_>,
        crates: &KindCrates<'_>,
        reporter: &Reporter<'_>,
        shapes: &mut Shapes<'_>,
    ) {
        match self {
            Self::OneOf(count, fields, span) => {
                let count = match count {
                    written::Count::ExactlyOne => Count::ExactlyOne,
                    written::Count::AtMostOne => Count::AtMostOne,
                    written::Count::AtLeastOne => Count::AtLeastOne,
                };
                item.one_ofs.push(OneOf { count, fields: values.names(fields), origin: values.origin(span) });
            }
            Self::Mirrors(mirror, span) => {
                let written::Mirrors { source, except } = &**mirror;
                if let Some(source) = source_item(source, values, reporter, shapes) {
                    item.mirrors.push(Mirror { source, except: values.names(except), origin: values.origin(span) });
                }
            }
            Self::ConvertsFrom(conversion, span) => {
                let written::ConvertsFrom { source, dropped, with, back } = &**conversion;
                let source = source_item(source, values, reporter, shapes);
                let caller = item.defined_in.unwrap_or(CrateId(0));
                let [with, back] =
                    [with, back].map(|path| reporter.ok(function_path(path.as_ref()?, caller, values, crates)));
                if let Some(source) = source {
                    let (dropped, origin) = (values.names(dropped), values.origin(span));
                    item.converts_from.push(ConvertsFrom { source, dropped, with, back, origin });
                }
            }
        }
    }
}

/// Queues a struct that no kind uses, such as a controller's snapshot, if it mirrors a type that a kind does use.
pub fn queue_unused_mirror(
    def: &Def,
    types: &Types<'_>,
    crates: &KindCrates<'_>,
    reporter: &Reporter<'_>,
    queue: &mut ItemQueue,
) {
    let ty = types.resolve_item(def);
    let Ok((adt, scope)) = types.definition(&ty) else { return };
    if queue.contains(&ty) {
        return;
    }
    let origin = types.program.origin(def);
    reporter.start_at(origin);
    let mirrors_the_api = |relation: Relation| match relation {
        Relation::Mirrors(mirror, _) => queue.contains(types.resolve(&mirror.source, &scope).underlying()),
        Relation::OneOf(..) | Relation::ConvertsFrom(..) => false,
    };
    let (markers, _) = written::parse(&adt.attrs, MarkerTarget::of_struct(&adt.attrs));
    if !markers.iter().filter_map(Relation::of).any(mirrors_the_api) {
        return;
    }
    if crates.id_of(def.module).is_some() && adt.generics.params.is_empty() {
        queue.id_of(&ty, &reporter.site());
    } else {
        let message = format!("`{}` gets no code for `mirrors`, because no kind holds it", def.name);
        let help = "declare it without generic parameters, in a crate that has a kind";
        reporter.report(Diagnostic::of(Code::IgnoredAttribute, message).at(origin).help(help));
    }
}

/// Declares the type that `mirrors` or `converts_from` names.
fn source_item(
    written: &syn::Type,
    values: Values<'_>,
    reporter: &Reporter<'_>,
    shapes: &mut Shapes<'_>,
) -> Option<ItemId> {
    let (ty, origin) = (values.types.resolve(written, values.scope), values.origin(written));
    if let Shape::Item(id) = shapes.declare(ty.underlying(), origin).shape {
        return Some(id);
    }
    if !matches!(ty, Ty::Unreadable(_)) {
        reporter.report(Diagnostic::of(Code::Marker, "expected a struct or an enum").at(origin));
    }
    None
}

/// Returns the path by which the generated code of the crate `caller` calls a function.
fn function_path(
    path: &syn::Path,
    caller: CrateId,
    values: Values<'_>,
    crates: &KindCrates<'_>,
) -> Result<Name, Diagnostic> {
    let Values { types, scope } = values;
    let (simple, origin) = (SimplePath::of(path), values.origin(path));
    let resolved = match (simple.segments.as_slice(), scope.generic("Self")) {
        ([owner, name], Some(Ty::Adt(def, _))) if owner == "Self" => Ok(Resolved::Member(def.clone(), name.clone())),
        _ => types.program.resolve(scope.module, &simple, Namespace::Values),
    };
    let text = match resolved.map_err(|unresolved| types.not_found(path, &unresolved))? {
        Resolved::Item(def) if def.raw.kind == ItemKind::Fn => crates.path_from(caller, &def),
        Resolved::Member(def, name) => crates.path_from(caller, &def).map(|owner| format!("{owner}::{name}")),
        _ => return Err(Diagnostic::of(Code::Marker, format!("`{}` is not a function", path_text(path))).at(origin)),
    };
    let private = || {
        let message = format!("the generated code cannot call `{}`", path_text(path));
        Diagnostic::of(Code::PrivateFunction, message).at(origin).help("make it and its modules `pub(crate)`")
    };
    Ok(Name { text: text.ok_or_else(private)?, origin })
}
