//! Changes one use of a shared object, and no other.

use crdsmith_schemas::Origin;
use heck::ToUpperCamelCase;

use super::{Api, FieldPath, ObjectId, Property, Shape, Type};
use crate::diagnostics::{Code, Diagnostic};

/// The objects that were copied along a path, and the property that the path names.
pub(crate) struct CopiedPath {
    /// Each object on the path, and its copy.
    pub copies: Vec<(ObjectId, ObjectId)>,
    /// The last copy.
    pub object: ObjectId,
    /// The index of the property in `object`.
    pub index: usize,
}

impl Api {
    /// Returns the property at a field path below `ty`, which gets its own copies of the objects on the way.
    ///
    /// A path leads through lists and maps, with or without `[*]` after their names. The copies get the PascalCase
    /// `owner` as their first qualifier. `origin` is where the path was written.
    pub fn narrow(
        &mut self,
        ty: &mut Type,
        path: &str,
        owner: &str,
        origin: Origin,
    ) -> Result<&mut Property, Diagnostic> {
        let copied = self.copy_along(ty, &FieldPath::parse(path), owner).map_err(|error| error.at(origin))?;
        Ok(&mut self[copied.object].properties[copied.index])
    }

    /// Makes the copies for [`Self::narrow`].
    pub(crate) fn copy_along(
        &mut self,
        ty: &mut Type,
        path: &FieldPath,
        owner: &str,
    ) -> Result<CopiedPath, Diagnostic> {
        let steps = self.steps_of(ty, path)?;
        let (outermost, mut index) = steps[0];
        let mut object = self.copy(outermost, &[owner.to_owned()]);
        ty.innermost_mut().shape = Shape::Object(object);
        let mut copies = vec![(outermost, object)];
        for &(shared, next) in &steps[1..] {
            let qualifiers = [owner.to_owned(), self[object].properties[index].name.to_upper_camel_case()];
            let copy = self.copy(shared, &qualifiers);
            self[object].properties[index].ty.innermost_mut().shape = Shape::Object(copy);
            copies.push((shared, copy));
            (object, index) = (copy, next);
        }
        Ok(CopiedPath { copies, object, index })
    }

    /// Adds a copy of an object. The `qualifiers` tell it from the original.
    pub fn copy(&mut self, id: ObjectId, qualifiers: &[String]) -> ObjectId {
        let mut copy = self[id].clone();
        copy.qualifiers.retain(|known| !qualifiers.contains(known));
        copy.qualifiers.splice(..0, qualifiers.iter().cloned());
        self.add(copy)
    }

    /// Lists each object on `path`, with the index of the property that the path takes. There is at least one.
    fn steps_of(&self, ty: &Type, path: &FieldPath) -> Result<Vec<(ObjectId, usize)>, Diagnostic> {
        let unknown = |reason: String| Diagnostic::of(Code::UnknownPath, format!("there is no `{path}`: {reason}"));
        let mut id = ty.object().ok_or_else(|| unknown("this value has no fields".into()))?;
        let (mut rest, mut steps) = (path.clone(), Vec::new());
        loop {
            let object = &self[id];
            let names = || object.properties.iter().map(|property| property.name.as_str());
            let Some((index, after)) = rest.split_first(names().zip(0..)) else {
                let word = rest.first_word();
                let error = unknown(format!("`{}` has no field `{word}`", object.name)).suggest(word, names());
                return Err(error.help("a path is made of wire names, as in `spec.containers.imagePullPolicy`"));
            };
            steps.push((id, index));
            if !after.has_field() {
                return Ok(steps);
            }
            let property = &object.properties[index];
            id = property.ty.object().ok_or_else(|| unknown(format!("`{}` has no fields", property.name)))?;
            rest = after;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Object, Scalar};

    /// Returns a type with `members`, a list of objects with `ca.names` and `mode`.
    fn cluster(api: &mut Api) -> Type {
        let ty = |shape| Type::new(shape, Origin::default());
        let mut object = |properties| ty(Shape::Object(api.add(Object { properties, ..Object::default() })));
        let member =
            object(["ca.names", "mode"].map(|name| Property::new(name, ty(Shape::Scalar(Scalar::String)))).into());
        object(vec![Property::new("members", ty(Shape::List(Box::new(member))))])
    }

    #[test]
    fn every_spelling_of_a_path_changes_only_this_use() {
        for path in ["members.ca.names", "members[].ca.names", ".members[*].ca.names"] {
            let mut api = Api::default();
            let original = cluster(&mut api);
            let mut narrowed = original.clone();
            api.narrow(&mut narrowed, path, "Use", Origin::default()).unwrap().required = true;
            let required = |ty: &Type| {
                let member = api[ty.object().unwrap()].properties[0].ty.object().unwrap();
                Vec::from_iter(api[member].properties.iter().map(|property| property.required))
            };
            assert_eq!((required(&original), required(&narrowed)), (vec![false, false], vec![true, false]), "{path}");
        }
    }

    #[test]
    fn an_unknown_path_is_shown_in_one_spelling() {
        let mut api = Api::default();
        let mut ty = cluster(&mut api);
        let error = api.narrow(&mut ty, "members[].mode.x", "Use", Origin::default()).unwrap_err();
        assert_eq!(error.message, "there is no `members[*].mode.x`: `mode` has no fields");
    }
}
