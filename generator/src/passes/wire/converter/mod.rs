//! The recursive walk through the declared types: this file for types and items, `fields` for the contents of structs
//! and enums, and `markers` for markers that reach inside a type.

mod fields;
mod markers;

use std::collections::BTreeSet;

use crdsmith_schemas::{Keyword, Origin};

use super::filter::VariantNames;
use super::hand_written::{self, Splice};
use super::items::ItemCache;
use super::objects::Objects;
use super::report::{Report, WarningId, no_structural_form, try_all};
use super::rewrites::RewriteFinder;
use super::{kinds, maps, names, one_of};
use crate::config::schemas::SchemaTarget;
use crate::diagnostics::{Diagnostic, Failed};
use crate::model::declared::{self, Body, Declarations, Described, Description, ItemId, Sequence, Shape as Rust, Wire};
use crate::model::words::type_name;
use crate::model::{Api, Shape, Size, Type};

/// Holds the converted types.
#[derive(Default)]
pub(crate) struct Converted {
    objects: Objects,
    items: ItemCache,
    variant_names: VariantNames,
}

impl Converted {
    pub(super) fn objects(&self) -> &Objects {
        &self.objects
    }

    pub fn into_api(self) -> Api {
        self.objects.into_api()
    }

    /// Prepares for converting more types, from declarations in which the `changed` items differ.
    pub(super) fn reopen(&mut self, changed: &BTreeSet<ItemId>) {
        self.items.invalidate(changed);
        self.objects.renew_budget();
    }
}

pub(super) struct Converter<'a, 'd> {
    declarations: &'a Declarations,
    objects: &'a mut Objects,
    items: &'a mut ItemCache,
    variant_names: &'a mut VariantNames,
    report: &'a mut Report<'d>,
    rewrites: RewriteFinder,
}

impl<'a, 'd> Converter<'a, 'd> {
    /// With a silent report, the converter does not stop at a type that has no schema: see [`Self::recover`].
    pub fn new(declarations: &'a Declarations, converted: &'a mut Converted, report: &'a mut Report<'d>) -> Self {
        let Converted { objects, items, variant_names } = converted;
        Self { declarations, objects, items, variant_names, report, rewrites: RewriteFinder::default() }
    }

    pub fn objects(&self) -> &Objects {
        self.objects
    }

    /// Returns the error for an exhausted size budget, once.
    pub fn take_budget_error(&mut self, id: ItemId) -> Option<Diagnostic> {
        self.objects.budget().take_error(&self.declarations[id])
    }

    /// Adds the kinds and the extra roots to the API. Returns, for each kind, the warnings that no property has taken.
    pub fn convert_roots(&mut self) -> Vec<Vec<WarningId>> {
        let declarations = self.declarations;
        let mut root_warnings = Vec::new();
        for kind in &declarations.kinds {
            self.report.kind = Some(kind.resource.names.kind.clone());
            let start = self.report.checkpoint();
            let root = self.item(kind.root, declarations[kind.root].origin);
            let warnings = self.report.take_since(start);
            if let Ok(kind) =
                root.and_then(|root| self.report.check(kinds::kind(declarations, self.objects, kind, root)))
            {
                self.objects.add_kind(kind);
                root_warnings.push(warnings);
            }
        }
        self.report.kind = None;
        for &id in &declarations.chosen {
            let root = self.item(id, declarations[id].origin);
            if let Ok(object) = root.and_then(|root| self.report.check(kinds::extra_root(&declarations[id], &root))) {
                self.objects.add_extra_root(object);
            }
        }
        root_warnings
    }

    /// Converts a struct or an enum, or takes it from the cache.
    pub fn item(&mut self, id: ItemId, used_at: Origin) -> Result<Type, Failed> {
        if let Some(cached) = self.items.record_use(id) {
            self.report.requeue(&cached.warnings);
            return cached.ty.clone();
        }
        self.report.check(self.items.open(self.declarations, id, used_at))?;
        let start = self.report.checkpoint();
        let item = &self.declarations[id];
        let is_root = item.struct_fields().iter().any(|field| field.wire == Wire::Envelope);
        let target = if is_root { SchemaTarget::Root } else { SchemaTarget::Type }(item.path());
        let mut ty = self.offering(id, target, |this| this.uncached_item(id));
        if !self.report.is_silent()
            && let Some(error) = self.take_budget_error(id)
        {
            ty = self.report.fail(error);
        }
        let warnings = self.report.take_since(start);
        self.report.requeue(&warnings);
        self.items.close(ty.clone(), warnings);
        ty
    }

    /// Runs `work` on a part of the item `id`, so that its errors offer a schema for `target`. Inside a core type, they
    /// offer one for the user's field that holds it.
    fn offering<T>(&mut self, id: ItemId, target: SchemaTarget, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.declarations[id].core.is_some() {
            return work(self);
        }
        let outer = self.report.target.replace(target);
        let result = work(self);
        self.report.target = outer;
        result
    }

    fn uncached_item(&mut self, id: ItemId) -> Result<Type, Failed> {
        let item = &self.declarations[id];
        let body = match (&item.wire_as, &item.body) {
            (Some(stand_in), _) => self.ty(stand_in),
            (None, Body::Struct(_)) => self.payload(id, 0, names::empty_object(self.declarations, item)),
            (None, Body::Enum { variants, .. }) => {
                self.enumeration(id, (0..variants.len()).filter(|index| variants[*index].wire.is_some()).collect())
            }
        };
        let mut ty = self.recover(body, |this| this.outline(id))?;
        let marked = self.mark(&mut ty, &item.markers, &type_name(&item.name));
        self.recover(marked, |_| ())?;
        one_of::add_unions(self.objects, self.report, item, &mut ty)?;
        let is_documented = matches!(ty.shape, Shape::Object(id) if self.objects[id].docs == item.docs);
        if !item.docs.is_empty() && !is_documented {
            ty.docs.clone_from(&item.docs);
        }
        self.report.check(self.objects.check_size(item, &ty))?;
        Ok(ty)
    }

    /// Converts a type as it is written. Options and pointers leave no shape of their own.
    fn ty(&mut self, ty: &declared::Type) -> Result<Type, Failed> {
        let converted = self.shape(&ty.shape, ty.origin);
        let mut converted = self.recover(converted, |this| match ty.shape {
            Rust::Item(id) => this.outline(id),
            _ => Type::new(Shape::AnyValue, ty.origin),
        })?;
        converted.origin = ty.origin.or(converted.origin);
        Ok(converted)
    }

    fn shape(&mut self, shape: &Rust, origin: Origin) -> Result<Type, Failed> {
        match shape {
            Rust::Scalar(scalar) => Ok(Type::new(Shape::Scalar(*scalar), origin)),
            Rust::Option(inner) => Ok(Type { optional: true, ..self.ty(inner)? }),
            Rust::Pointer(_, inner) => self.ty(inner),
            Rust::Sequence(sequence, item) => {
                let mut list = Type::new(Shape::List(Box::new(self.ty(item)?)), origin);
                if let Sequence::Array(length) = *sequence {
                    (list.constraints.min_items, list.constraints.max_items) = (Some(length), Some(length));
                }
                Ok(list)
            }
            Rust::Map { key, value } => {
                let (keys, values) = (self.ty(key), self.ty(value));
                let value_name = || names::word_for(self.declarations, value);
                maps::map(self.objects, self.report, (keys?, key.origin), values?, value_name, origin)
            }
            Rust::Tuple(members) if members.is_empty() => {
                let help = "leave the field out with `#[serde(skip)]`";
                self.report.fail(no_structural_form(origin, "this type is always null", help))
            }
            Rust::Tuple(_) => self.report.fail(tuple_error(origin)),
            Rust::Item(id) => {
                self.objects.budget().check()?;
                let mut converted = self.item(*id, origin)?;
                self.objects.spend(Size::of_type(&converted))?;
                kinds::embed(self.objects, &self.declarations[*id], &mut converted);
                Ok(converted)
            }
            Rust::AnyValue => Ok(Type { optional: true, ..Type::new(Shape::AnyValue, origin) }),
            Rust::AnyObject => Ok(Type::new(Shape::AnyObject, origin)),
            Rust::Described(described) => self.described(described),
            Rust::Opaque => {
                let help = "give it `#[crd(schema = ..)]`";
                self.report.fail(no_structural_form(origin, "this type could not be read", help))
            }
        }
    }

    /// Converts a type whose schema is given and not derived.
    fn described(&mut self, described: &Described) -> Result<Type, Failed> {
        match &described.wire {
            Description::Like(other) => Ok(hand_written::like(&described.rust, other, self.ty(other)?)),
            Description::Schema { schema, splices } => {
                let owner = self.items.innermost_open().map(|id| &self.declarations[id]);
                let name = names::of_hand_written(self.declarations, owner, &described.rust);
                let (removed, types): (Vec<_>, Vec<_>) =
                    splices.iter().partition(|(_, ty)| matches!(ty.shape, Rust::Opaque));
                let splices = try_all(types.into_iter().map(|(pointer, declared)| {
                    let mut ty = self.ty(declared)?;
                    for keyword in removed
                        .iter()
                        .filter_map(|(at, _)| Keyword::named(at.strip_prefix(pointer)?.strip_prefix('/')?))
                    {
                        hand_written::remove_keyword(self.objects, &mut ty, keyword, &name);
                    }
                    Ok(Splice { pointer, ty, origin: declared.origin })
                }))?;
                let mut ty = hand_written::schema(self.objects, self.report, schema, &splices, &name)?;
                // kube makes every optional int-or-string nullable, and an `Option` reads the null.
                ty.optional |= described.rust.is_option() && ty.is_int_or_string();
                Ok(ty)
            }
        }
    }

    /// Replaces a failure with a stand-in, if errors are not reported.
    ///
    /// A type under `schemaless` may be recursive or hold a tuple, and the markers on the rest of it still count.
    fn recover<T>(&mut self, result: Result<T, Failed>, stand_in: impl FnOnce(&mut Self) -> T) -> Result<T, Failed> {
        match result {
            Err(Failed) if self.report.is_silent() => Ok(stand_in(self)),
            result => result,
        }
    }

    fn outline(&mut self, id: ItemId) -> Type {
        super::fields::outline(self.declarations, self.objects, id)
    }
}

fn tuple_error(origin: Origin) -> Diagnostic {
    let help = "give the members names, in a struct, or use an array if they are of one type";
    no_structural_form(origin, "a tuple is a list with a type for each position", help)
}
