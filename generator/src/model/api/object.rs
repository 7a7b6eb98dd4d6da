//! Objects and their properties.

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{Type, Union};
use crate::model::{Gate, TerraformOptions};

/// A named object type. A type that is used twice is one `Object`, so Go code and docs describe it once.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The name in PascalCase, such as `Affinity`. Two objects can share a name.
    pub name: String,
    /// PascalCase words that distinguish objects of one name, the most specific first: modules, or enclosing types.
    pub qualifiers: Vec<String>,
    /// The Kubernetes type that this is, or is a narrowed copy of, such as `io.k8s.api.core.v1.Affinity`.
    pub core: Option<String>,
    /// The description, in Markdown.
    pub docs: String,
    pub properties: Vec<Property>,
    pub unions: Vec<Union>,
    pub origin: Origin,
}

impl Object {
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }
}

/// A field of an object.
#[derive(Clone, Debug)]
pub struct Property {
    /// The wire name.
    pub name: String,
    /// The field's own description, in Markdown, without that of its type.
    pub docs: String,
    pub ty: Type,
    pub required: bool,
    /// The default as it is in the CRD, without the defaults of its children.
    pub default: Option<Value>,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    pub origin: Origin,
}

impl Property {
    /// Returns an optional property with no docs, which has the origin of its type.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            docs: String::new(),
            origin: ty.origin,
            ty,
            required: false,
            default: None,
            gate: None,
            terraform: TerraformOptions::default(),
        }
    }

    /// Returns whether the server keeps a null here. An optional enum loses its null if absence means the same.
    pub fn is_nullable(&self) -> bool {
        let Type { optional, constraints, .. } = &self.ty;
        let must_keep = self.required || self.default.is_some() || constraints.keeps_null;
        constraints.nullable.unwrap_or(*optional && (must_keep || !self.ty.lists_its_values()))
    }
}
