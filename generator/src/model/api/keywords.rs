//! The keywords that a type puts on its own schema node, without the nodes below it.

use crdsmith_schemas::{JsonType, Schema};

use super::{Shape, Type};
use crate::model::Scalar;

impl Type {
    /// Returns the `type` keyword; `None` for a value that can have several types.
    pub fn json_type(&self) -> Option<JsonType> {
        match self.shape {
            Shape::Scalar(scalar) => scalar.json_type(),
            Shape::Enum(_) => Some(JsonType::String),
            Shape::List(_) => Some(JsonType::Array),
            Shape::Map(_) | Shape::Object(_) | Shape::AnyObject => Some(JsonType::Object),
            Shape::AnyValue => None,
        }
    }

    pub fn is_int_or_string(&self) -> bool {
        matches!(self.shape, Shape::Scalar(scalar) if scalar.json_type().is_none())
    }

    /// Returns the type and its constraints as keywords.
    ///
    /// Lowering adds the rest: [`Self::junctors`], the children, and what depends on the position, such as `nullable`.
    pub fn keywords(&self) -> Schema {
        let mut node = self.all_constraints().into_schema(self.origin);
        node.ty = self.json_type();
        node.int_or_string = self.is_int_or_string();
        node.values = self.allowed_values();
        node.preserve_unknown_fields |= matches!(self.shape, Shape::AnyValue | Shape::AnyObject);
        node
    }

    /// Returns the raw keywords in `constraints.junctors`, and those that the scalar implies.
    pub fn junctors(&self) -> Vec<Schema> {
        match self.shape {
            Shape::Scalar(Scalar::Integer(_)) => self.all_constraints().junctors,
            _ => self.constraints.junctors.clone(),
        }
    }
}
