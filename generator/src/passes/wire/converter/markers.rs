//! Applies markers to one use of a type. An object that they reach into is copied, so other uses stay as they are.
//!
//! Throughout, `qualifier` is the PascalCase name of the use, which tells the copies from their originals.

use crdsmith_schemas::Origin;

use super::Converter;
use crate::diagnostics::Failed;
use crate::model::declared::{ItemId, Markers, VariantFilter};
use crate::model::{FieldPath, Shape, Size, Type};
use crate::passes::wire::constrain::constrain;
use crate::passes::wire::report::try_all;
use crate::passes::wire::{defaults, filter, fit, list_keys, maps};

impl Converter<'_, '_> {
    pub(super) fn mark(&mut self, ty: &mut Type, markers: &Markers, qualifier: &str) -> Result<(), Failed> {
        let Markers { constraints, variants, list_keys, each, at } = markers;
        let results = [
            variants.as_ref().map_or(Ok(()), |filter| self.filter(ty, filter, qualifier)),
            constrain(self.report, ty, constraints),
            each.as_ref().map_or(Ok(()), |each| self.mark_each(ty, each, qualifier)),
            try_all(at.iter().map(|(path, markers)| {
                self.mark_at(ty, &FieldPath::parse(&path.text), path.origin, markers, qualifier)
            }))
            .map(drop),
            list_keys::apply(self.declarations, self.objects, self.report, ty, list_keys, qualifier),
        ];
        if let Some(immutable) = constraints.immutable
            && let Some(warning) = self.rewrites.check(self.declarations, self.objects, ty, immutable.origin)
        {
            self.report.warn(warning);
        }
        results.into_iter().collect()
    }

    fn mark_each(&mut self, ty: &mut Type, each: &Markers, qualifier: &str) -> Result<(), Failed> {
        if matches!(ty.shape, Shape::AnyObject) {
            ty.shape = Shape::Map(Box::new(Type { optional: true, ..Type::new(Shape::AnyValue, ty.origin) }));
        }
        self.with_elements(ty, qualifier, |this, element| this.mark(element, each, qualifier)).unwrap_or_else(|| {
            let origin = each.constraints.origins.values().min().copied().unwrap_or(ty.origin);
            self.report.fail(fit::each_error(ty, origin))
        })
    }

    fn mark_at(
        &mut self,
        ty: &mut Type,
        path: &FieldPath,
        origin: Origin,
        markers: &Markers,
        qualifier: &str,
    ) -> Result<(), Failed> {
        if let Some(collection) = path.collection() {
            let each = Markers { each: Some(Box::new(markers.clone())), ..Markers::default() };
            return self.mark_at(ty, &collection, origin, &each, qualifier);
        }
        self.objects.spend(Size::default())?;
        let (object, index) = self.report.check(self.objects.narrow(ty, path, qualifier, origin))?;
        let mut property = self.objects[object].properties[index].clone();
        // A problem with these markers is shown where they are written, and not in the type that they reach into.
        property.ty.origin = origin;
        let marked = self.mark(&mut property.ty, markers, qualifier);
        self.recover(marked, |_| ())?;
        defaults::resolve(self.objects.api(), self.report, &mut property)?;
        self.objects.properties_mut(object)[index] = property;
        Ok(())
    }

    /// Changes the type of a list's items or a map's values. Returns `None` if `ty` has neither.
    fn with_elements(
        &mut self,
        ty: &mut Type,
        qualifier: &str,
        mut change: impl FnMut(&mut Self, &mut Type) -> Result<(), Failed>,
    ) -> Option<Result<(), Failed>> {
        let Shape::Object(shared) = ty.shape else { return ty.element_mut().map(|element| change(self, element)) };
        if !self.objects.decoding(shared).is_keyed_map {
            return None;
        }
        let mut values = self.objects[shared].properties.first()?.ty.clone();
        let changed = change(self, &mut values);
        let copy = maps::with_values(self.objects, shared, values, qualifier);
        Some(copy.map(|copy| ty.shape = Shape::Object(copy)).and(changed))
    }

    /// Applies `only(..)` or `except(..)`.
    fn filter(&mut self, ty: &mut Type, filter: &VariantFilter, qualifier: &str) -> Result<(), Failed> {
        if let Some(result) = self.with_elements(ty, qualifier, |this, element| this.filter(element, filter, qualifier))
        {
            return result;
        }
        let Some((id, allowed)) = ty.object().and_then(|object| self.objects.decoding(object).variants.clone()) else {
            return filter::filter_strings(self.report, self.variant_names, ty, filter);
        };
        let kept = filter::kept_variants(self.report, &self.declarations[id], &allowed, filter)?;
        let (before, after) = (self.filtered_enum(id, allowed)?, self.filtered_enum(id, kept)?);
        filter::drop_rules_of_removed_variants(ty, &before, &after);
        ty.shape = match after.shape {
            Shape::Object(object) => Shape::Object(self.objects.copy_with_decoding(object, qualifier)),
            shape => shape,
        };
        self.objects.spend(Size::default())
    }

    /// The result is cached: variants can hold filtered enums too, so the work would double at every level.
    fn filtered_enum(&mut self, id: ItemId, allowed: Vec<usize>) -> Result<Type, Failed> {
        if let Some(cached) = self.items.filtered(id, &allowed) {
            return cached;
        }
        let ty = self.enumeration(id, allowed.clone());
        self.items.add_filtered(id, allowed, ty.clone());
        ty
    }
}
