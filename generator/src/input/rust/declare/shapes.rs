//! From a resolved type to a declared one.

use crdsmith_schemas::Origin;

use super::Declarer;
use super::library::{known_schema, stands_for};
use crate::diagnostics::Diagnostic;
use crate::input::rust::limits::{self, MAX_GENERIC_USES};
use crate::input::rust::types::{Ty, give_schema};
use crate::model::declared::{Described, Description, Shape, Type};

impl Declarer<'_> {
    pub(super) fn ty(&mut self, ty: &Ty, origin: Origin) -> Type {
        let shape = self.shape(ty, origin).unwrap_or_else(|error| {
            self.report(error.or_at(origin));
            Shape::Opaque
        });
        Type { shape, origin }
    }

    /// A type that the program holds as `rust`, and that has another schema.
    pub(super) fn described(&mut self, rust: &Ty, wire: Description, origin: Origin) -> Type {
        let rust = self.held_if(true, |this| this.ty(rust, origin));
        Type { shape: Shape::Described(Box::new(Described { rust, wire })), origin }
    }

    fn shape(&mut self, ty: &Ty, origin: Origin) -> Result<Shape, Diagnostic> {
        let mut boxed = |inner: &Ty| Box::new(self.ty(inner, origin));
        Ok(match ty {
            Ty::Scalar(scalar) => Shape::Scalar(*scalar),
            Ty::Option(inner) => Shape::Option(boxed(inner)),
            Ty::Pointer(pointer, inner) => Shape::Pointer(*pointer, boxed(inner)),
            Ty::Sequence(sequence, item) => Shape::Sequence(*sequence, boxed(item)),
            Ty::Map(key, value) => Shape::Map { key: boxed(key), value: boxed(value) },
            Ty::Tuple(parts) => Shape::Tuple(parts.iter().map(|part| self.ty(part, origin)).collect()),
            Ty::AnyValue => Shape::AnyValue,
            Ty::AnyObject => Shape::AnyObject,
            Ty::Named(_, _, meaning) => self.shape(&meaning.0, origin)?,
            Ty::Adt(def, _) if let Some(leaf) = self.types.core_leaf(def) => self.shape(&leaf, origin)?,
            Ty::Adt(def, arguments) => {
                self.generic_uses += usize::from(!arguments.is_empty() && !self.ids.contains(ty));
                if !arguments.is_empty() && self.generic_uses > MAX_GENERIC_USES {
                    let message = format!("generic types are used with more than {MAX_GENERIC_USES} sets of arguments");
                    return Err(limits::exceeded(message).at(self.program.origin(def)));
                }
                let is_serde = || self.types.adt(def).is_ok_and(|adt| adt.derives_any(&["Serialize", "Deserialize"]));
                if self.cause.is_merely_held && !is_serde() { Shape::Opaque } else { Shape::Item(self.id_of(ty)) }
            }
            Ty::Configured(key, rust) => {
                let config = self.types.config;
                let wire =
                    self.description(config.schemas[key].clone(), &[], config.origin(&["schemas", key]).or(origin))?;
                self.described(rust, wire, origin).shape
            }
            Ty::Library(path, arguments) => {
                let wire = match (stands_for(path, arguments), known_schema(path)) {
                    (Some(like), _) => Description::Like(self.ty(&like, origin)),
                    (_, Some(schema)) => self.description(schema, &[], origin)?,
                    _ => {
                        let message = format!("the schema of `{path}` is not known");
                        return Err(Diagnostic::error("unreadable-type", message).help(give_schema(&path.to_string())));
                    }
                };
                self.described(&Ty::Unknown, wire, origin).shape
            }
            Ty::Unreadable(error) => return Err(error.clone()),
            Ty::Const(_) | Ty::Parameter(_) | Ty::Unknown => {
                return Err(Diagnostic::error("unreadable-type", "a generic argument of this type is missing"));
            }
        })
    }
}
