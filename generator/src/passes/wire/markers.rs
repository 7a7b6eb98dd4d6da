//! Markers narrow one use of a type. An object that they reach into is copied, so other uses stay as they are.

use crdsmith_schemas::{JsonType, Origin};

use super::{Known, Outcome, Wiring, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Markers, Name};
use crate::model::{Bound, Constraints, ObjectId, Property, Shape, Size, Type};

impl Wiring<'_> {
    /// `place` is PascalCase, and tells the copies from their originals.
    pub(super) fn mark(&mut self, ty: &mut Type, markers: &Markers, place: &str) -> Outcome<()> {
        let outcomes = [
            markers.variants.as_ref().map_or(Ok(()), |filter| self.filter(ty, filter, place)),
            self.constrain(ty, &markers.constraints),
            markers.each.as_ref().map_or(Ok(()), |each| self.mark_each(ty, each, place)),
            try_all(markers.at.iter().map(|(path, markers)| self.mark_at(ty, path, markers, place))).map(drop),
            self.key_list(ty, &markers.list_keys, place),
        ];
        if let Some(immutable) = markers.constraints.immutable {
            self.warn_of_rewrites(ty, immutable.origin);
        }
        try_all(outcomes).map(drop)
    }

    fn constrain(&mut self, ty: &mut Type, constraints: &Constraints) -> Outcome<()> {
        self.check_fit(ty, constraints)?;
        let mut constraints = Constraints { keeps_null: constraints.nullable == Some(true), ..constraints.clone() };
        if ty.json_type() != Some(JsonType::Number) {
            // No integer that the server can store is beyond these, and such a bound makes it refuse them all.
            let can_bind = |bound: &Bound| bound.value.as_f64().is_some_and(|value| value.abs() < 2_f64.powi(63));
            constraints.maximum = constraints.maximum.filter(can_bind);
            constraints.minimum = constraints.minimum.filter(can_bind);
        }
        let values_at = constraints.values.is_some().then(|| constraints.origin_of("enum", ty.origin));
        if let Shape::Enum(set) = &mut ty.shape
            && let Some(values) = constraints.values.take_if(|_| !set.open)
        {
            set.keep_only(&values);
        }
        ty.constraints = std::mem::take(&mut ty.constraints).merged(&constraints);
        values_at.map_or(Ok(()), |origin| self.check_some_value_is_left(ty, origin))
    }

    pub(super) fn check_some_value_is_left(&self, ty: &Type, origin: Origin) -> Outcome<()> {
        if ty.allowed_values().is_none_or(|values| !values.is_empty()) {
            return Ok(());
        }
        self.no_value_left(origin)
    }

    pub(super) fn no_value_left<T>(&self, origin: Origin) -> Outcome<T> {
        let error = Diagnostic::error("no-values", "this leaves no value that the field could have");
        self.fail(error.at(origin).help("allow at least one, or remove the field"))
    }

    fn mark_each(&mut self, ty: &mut Type, each: &Markers, place: &str) -> Outcome<()> {
        if matches!(ty.shape, Shape::AnyObject) {
            ty.shape = Shape::Map(Box::new(Type { optional: true, ..Type::new(Shape::AnyValue, ty.origin) }));
        }
        self.with_elements(ty, place, |this, element| this.mark(element, each, place)).unwrap_or_else(|| {
            let origin = each.constraints.origins.values().min().copied().unwrap_or(ty.origin);
            self.misfit("each", "lists and maps", ty, origin)
        })
    }

    /// Changes the type of a list's items or a map's values. `None` if `ty` has none.
    pub(super) fn with_elements(
        &mut self,
        ty: &mut Type,
        place: &str,
        mut change: impl FnMut(&mut Self, &mut Type) -> Outcome<()>,
    ) -> Option<Outcome<()>> {
        let Shape::Object(shared) = ty.shape else { return ty.element_mut().map(|element| change(self, element)) };
        if !self.known.keyed_maps.contains(&shared) {
            return None;
        }
        let mut element = self.api[shared].properties.first()?.ty.clone();
        let outcome = change(self, &mut element);
        if let Err(failed) = self.spend(Size::of_type(&element).times(self.api[shared].properties.len())) {
            return Some(Err(failed));
        }
        let id = self.copy(shared, place);
        self.api[id].properties.iter_mut().for_each(|property| property.ty = element.clone());
        ty.shape = Shape::Object(id);
        Some(outcome)
    }

    fn mark_at(&mut self, ty: &mut Type, path: &Name, markers: &Markers, place: &str) -> Outcome<()> {
        if let Some(list) = path.text.strip_suffix("[*]").or(path.text.strip_suffix("[]")) {
            let each = Markers { each: Some(Box::new(markers.clone())), ..Markers::default() };
            return self.mark_at(ty, &Name { text: list.into(), origin: path.origin }, &each, place);
        }
        let mut property = self.narrow(ty, &path.text, place, path.origin)?.clone();
        // Problems with these markers are best shown where they are written, not in a type of someone else's.
        property.ty.origin = path.origin;
        self.mark(&mut property.ty, markers, place)?;
        self.check_default(&mut property)?;
        *self.narrow(ty, &path.text, place, path.origin)? = property;
        Ok(())
    }

    /// [`Api::narrow`](crate::model::Api::narrow), within the budget.
    pub(super) fn narrow(&mut self, ty: &mut Type, path: &str, place: &str, origin: Origin) -> Outcome<&mut Property> {
        self.spend(Size::default())?;
        self.api.narrow(ty, path, place, origin).map_err(|error| self.diagnostics.fail(error))
    }

    /// A copy of an object for one place, which stands for the same in Rust.
    pub(super) fn copy(&mut self, id: ObjectId, place: &str) -> ObjectId {
        let copy = self.api.copy(id, &[place.into()]);
        let Known { enums, keyed_maps, closed, .. } = &mut self.known;
        enums.extend(enums.get(&id).cloned().map(|variants| (copy, variants)));
        keyed_maps.extend(keyed_maps.contains(&id).then_some(copy));
        closed.extend(closed.contains(&id).then_some(copy));
        copy
    }
}
