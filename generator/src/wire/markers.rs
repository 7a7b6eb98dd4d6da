//! Markers narrow one use of a type. An object that they reach into is copied, so other uses stay as they are.

use crdsmith_schemas::{ListType, Origin};

use super::{Outcome, Wiring, all};
use crate::declared::{Markers, Name};
use crate::diagnostics::Diagnostic;
use crate::model::{Bound, Constraints, ObjectId, Shape, Type};

impl Wiring<'_> {
    /// `place` is PascalCase, and tells the copies from their originals.
    pub(super) fn mark(&mut self, ty: &mut Type, markers: &Markers, place: &str) -> Outcome<()> {
        let outcomes = [
            markers.variants.as_ref().map_or(Ok(()), |filter| self.filter(ty, filter, place)),
            self.constrain(ty, &markers.constraints),
            markers.each.as_ref().map_or(Ok(()), |each| self.mark_each(ty, each, place)),
            all(markers.at.iter().map(|(path, markers)| self.mark_at(ty, path, markers, place))).map(drop),
            self.key_list(ty, &markers.list_keys, place),
        ];
        if let Some(immutable) = markers.constraints.immutable {
            self.warn_of_rewrites(ty, immutable.origin);
        }
        all(outcomes).map(drop)
    }

    fn constrain(&mut self, ty: &mut Type, constraints: &Constraints) -> Outcome<()> {
        self.check_fit(ty, constraints)?;
        let mut constraints = Constraints { keeps_null: constraints.nullable == Some(true), ..constraints.clone() };
        if ty.json_type() != Some(crdsmith_schemas::JsonType::Number) {
            // No integer that the server can store is beyond these, and such a bound makes it refuse them all.
            let can_bind = |bound: &Bound| bound.value.as_f64().is_some_and(|value| value.abs() < 2_f64.powi(63));
            constraints.maximum = constraints.maximum.filter(can_bind);
            constraints.minimum = constraints.minimum.filter(can_bind);
        }
        let values_at = constraints.values.is_some().then(|| constraints.origin_of("enum", ty.origin));
        if let Shape::Enum(set) = &mut ty.shape
            && let Some(values) = constraints.values.take_if(|_| !set.open)
        {
            set.choices.retain(|choice| values.iter().any(|value| *value == *choice.value));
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
        let id = self.api.copy(shared, &[place.into()]);
        self.api[id].properties.iter_mut().for_each(|property| property.ty = element.clone());
        self.known.keyed_maps.insert(id);
        ty.shape = Shape::Object(id);
        Some(outcome)
    }

    fn mark_at(&mut self, ty: &mut Type, path: &Name, markers: &Markers, place: &str) -> Outcome<()> {
        if let Some(list) = path.text.strip_suffix("[*]").or(path.text.strip_suffix("[]")) {
            let each = Markers { each: Some(Box::new(markers.clone())), ..Markers::default() };
            return self.mark_at(ty, &Name { text: list.into(), origin: path.origin }, &each, place);
        }
        let diagnostics = self.diagnostics;
        let found = self.api.narrow(ty, &path.text, place, path.origin).map_err(|error| diagnostics.fail(error))?;
        let mut property = found.clone();
        // Problems with these markers are best shown where they are written, not in a type of someone else's.
        property.ty.origin = path.origin;
        self.mark(&mut property.ty, markers, place)?;
        self.check_default(&mut property)?;
        *self.api.narrow(ty, &path.text, place, path.origin).map_err(|error| diagnostics.fail(error))? = property;
        Ok(())
    }

    fn key_list(&mut self, ty: &mut Type, keys: &[Name], place: &str) -> Outcome<()> {
        let Some(first) = keys.first() else { return Ok(()) };
        let item = match &ty.shape {
            Shape::List(item) if matches!(item.shape, Shape::Object(_)) => item.object(),
            _ => None,
        };
        let Some(item) = item else { return self.misfit("list_keys", "lists of objects", ty, first.origin) };
        let names = all(keys.iter().map(|key| self.key(item, key)))?;
        for (name, key) in names.iter().zip(keys) {
            self.require_key(ty, name, key.origin, place)?;
        }
        let constraints = &mut ty.constraints;
        (constraints.list_type, constraints.list_keys) = (Some(ListType::Map), names);
        constraints.origins.insert("x-kubernetes-list-map-keys", first.origin);
        constraints.origins.entry("x-kubernetes-list-type").or_insert(first.origin);
        Ok(())
    }

    /// The wire name of a list's key.
    fn key(&self, item: ObjectId, key: &Name) -> Outcome<String> {
        let (object, word) = (&self.api[item], key.text.trim_start_matches("r#"));
        let on_the_wire = |wire: &&str| object.property(wire).is_some();
        let own = self.known.names.get(&object.name).into_iter().flatten();
        let mut by_rust_name = own.clone().filter(|(rust, _)| rust == word).filter_map(|(_, wire)| wire.as_deref());
        // The fields of a flattened struct are known under that struct's name.
        let flattened = || {
            let all = self.known.names.values().flatten().filter(|(rust, _)| rust == word);
            all.filter_map(|(_, wire)| wire.as_deref()).filter(on_the_wire).min()
        };
        if let Some(wire) = by_rust_name.find(on_the_wire).or(Some(word).filter(on_the_wire)).or_else(flattened) {
            return Ok(wire.into());
        }
        let candidates = own.map(|(rust, _)| rust.as_str()).chain(object.properties.iter().map(|it| it.name.as_str()));
        let error = Diagnostic::error("unknown-field", format!("there is no field `{word}` in `{}`", object.name));
        self.fail(error.at(key.origin).suggest(word, candidates))
    }

    /// The server wants every item to have its keys. A core type's author cannot be asked to see to that.
    fn require_key(&mut self, list: &mut Type, name: &str, origin: Origin, place: &str) -> Outcome<()> {
        let Some(item) = list.object().map(|id| &self.api[id]) else { return Ok(()) };
        let Some(key) = item.property(name).filter(|key| !key.required && key.default.is_none()) else { return Ok(()) };
        if item.core.is_none() {
            let error = Diagnostic::error(
                "optional-list-key",
                format!("the list key `{name}` is neither required nor defaulted"),
            );
            let help = "the server needs it in every item: take it out of its `Option`, or give it a default";
            return self.fail(error.at(origin).related(key.origin, "it is optional here").help(help));
        }
        let diagnostics = self.diagnostics;
        self.api.narrow(list, name, place, origin).map_err(|error| diagnostics.fail(error))?.required = true;
        Ok(())
    }
}
