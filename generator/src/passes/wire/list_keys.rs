//! `list_keys(..)`: the fields that tell the items of a list apart.

use crdsmith_schemas::{ListType, Origin};

use super::{Outcome, Wiring, key_of, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::Name;
use crate::model::{ObjectId, Shape, Type};

impl Wiring<'_> {
    pub(super) fn key_list(&mut self, ty: &mut Type, keys: &[Name], place: &str) -> Outcome<()> {
        let Some(first) = keys.first() else { return Ok(()) };
        let item = match &ty.shape {
            Shape::List(item) if matches!(item.shape, Shape::Object(_)) => item.object(),
            _ => None,
        };
        let Some(item) = item else { return self.misfit("list_keys", "lists of objects", ty, first.origin) };
        let names = try_all(keys.iter().map(|key| self.key(item, key)))?;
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
        let rust_name = |property| self.known.field_names.get(&key_of(property)).map(String::as_str);
        let by_rust_name = object.properties.iter().find(|property| rust_name(property) == Some(word));
        if let Some(property) = by_rust_name.or(object.property(word)) {
            return Ok(property.name.clone());
        }
        let wire_names = object.properties.iter().map(|property| property.name.as_str());
        let candidates = object.properties.iter().filter_map(rust_name).chain(wire_names);
        let error = Diagnostic::error("unknown-field", format!("there is no field `{word}` in `{}`", object.name));
        self.fail(error.at(key.origin).suggest(word, candidates))
    }

    /// The server wants every item to have its keys. A core type's author cannot be asked to see to that.
    fn require_key(&mut self, list: &mut Type, name: &str, origin: Origin, place: &str) -> Outcome<()> {
        let Some(item) = list.object().map(|id| &self.api[id]) else { return Ok(()) };
        let Some(key) = item.property(name).filter(|key| !key.required && key.default.is_none()) else { return Ok(()) };
        if item.core.is_none() {
            let message = format!("the list key `{name}` is neither required nor defaulted");
            let error = Diagnostic::error("optional-list-key", message);
            let help = "the server needs it in every item: take it out of its `Option`, or give it a default";
            return self.fail(error.at(origin).related(key.origin, "it is optional here").help(help));
        }
        self.narrow(list, name, place, origin)?.required = true;
        Ok(())
    }
}
