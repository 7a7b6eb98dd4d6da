//! Schemas in, model out: the way back from [`crate::lower`].

use crdsmith_schemas::{Crd, Schema};

use crate::diagnostics::Diagnostics;
use crate::model::{Api, Shape, Type};

/// Adds every version of the CRDs to `api`.
pub fn add_crds(_api: &mut Api, _crds: &[Crd], _diagnostics: &Diagnostics) {} // SKELETON

/// The type that lowers to `schema`. Its objects are added to `api`, the outermost under the PascalCase `name`.
pub fn add_schema(_api: &mut Api, schema: &Schema, _name: &str, _diagnostics: &Diagnostics) -> Type {
    Type::new(Shape::AnyValue, schema.origin) // SKELETON
}
