//! Changing one use of a shared object, and no other.

use crdsmith_schemas::Origin;
use heck::ToUpperCamelCase;

use super::{Api, Object, ObjectId, Property, Shape, Type};
use crate::diagnostics::Diagnostic;

impl Api {
    /// The property at a dotted wire path below `ty`, which is given its own copies of the objects on the way.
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
        let (outermost, route) = self.route(ty, path).map_err(|error| error.at(origin))?;
        let mut id = self.copy(outermost, &[owner.to_owned()]);
        ty.innermost_mut().shape = Shape::Object(id);
        let mut index = route[0];
        for &next in &route[1..] {
            let property = &self[id].properties[index];
            let shared = property.ty.object().expect("a route leads through objects");
            let copy = self.copy(shared, &[owner.to_owned(), property.name.to_upper_camel_case()]);
            self[id].properties[index].ty.innermost_mut().shape = Shape::Object(copy);
            (id, index) = (copy, next);
        }
        Ok(&mut self[id].properties[index])
    }

    /// A copy of an object, told from it by more qualifiers.
    pub fn copy(&mut self, id: ObjectId, qualifiers: &[String]) -> ObjectId {
        let mut copy = self[id].clone();
        copy.qualifiers.retain(|known| !qualifiers.contains(known));
        copy.qualifiers.splice(..0, qualifiers.iter().cloned());
        self.add(copy)
    }

    /// The object in `ty`, and the index of the property that each step of `path` names. There is at least one.
    fn route(&self, ty: &Type, path: &str) -> Result<(ObjectId, Vec<usize>), Diagnostic> {
        let unknown = |reason: String| Diagnostic::error("unknown-path", format!("there is no `{path}`: {reason}"));
        let first = ty.object().ok_or_else(|| unknown("this value has no fields".into()))?;
        let (mut object, mut rest, mut route) = (&self[first], path.strip_prefix('.').unwrap_or(path), Vec::new());
        loop {
            let Some((index, after)) = step(object, rest) else {
                let word = rest.split(['.', '[']).next().unwrap_or(rest);
                let names = object.properties.iter().map(|property| property.name.as_str());
                let error = unknown(format!("`{}` has no field `{word}`", object.name)).suggest(word, names);
                return Err(error.help("a path is made of wire names, as in `spec.containers.imagePullPolicy`"));
            };
            route.push(index);
            let Some(after) = after.strip_prefix('.') else { return Ok((first, route)) };
            let property = &object.properties[index];
            let id = property.ty.object().ok_or_else(|| unknown(format!("`{}` has no fields", property.name)))?;
            (object, rest) = (&self[id], after);
        }
    }
}

/// The property that `path` starts with, and the rest. A name can hold dots, so the longest one wins.
fn step<'a>(object: &Object, path: &'a str) -> Option<(usize, &'a str)> {
    let matches = object.properties.iter().enumerate().filter_map(|(index, property)| {
        let rest = path.strip_prefix(&property.name)?.trim_start_matches("[*]").trim_start_matches("[]");
        (rest.is_empty() || rest.starts_with('.')).then_some((index, rest))
    });
    matches.min_by_key(|(_, rest)| rest.len())
}
