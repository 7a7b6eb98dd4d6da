//! Types as they are used.

use std::collections::HashSet;

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{Constraints, Gate, ObjectId, Scalar};

/// A type at one place of use.
#[derive(Clone, Debug)]
pub struct Type {
    pub shape: Shape,
    /// The value may be null, as in an `Option`. `constraints.nullable` overrides what the CRD says of it.
    pub optional: bool,
    /// Those written on the type's definition and on this use, merged. [`Scalar::implied`] holds beside them.
    pub constraints: Constraints,
    /// Markdown: the docs of the enum or newtype that this is. An object has its own.
    pub docs: String,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Scalar),
    /// A string out of a fixed set.
    Enum(Enum),
    List(Box<Type>),
    /// String keys, and values of this type.
    Map(Box<Type>),
    Object(ObjectId),
    /// Any JSON value, kept whole.
    AnyValue,
    /// Any JSON object, kept whole.
    AnyObject,
}

#[derive(Clone, Debug)]
pub struct Enum {
    /// PascalCase, such as `TopologyMode`.
    pub name: String,
    /// Only those that this use allows, in declared order.
    pub choices: Vec<Choice>,
    /// Other strings are allowed too, as under `#[serde(other)]`.
    pub open: bool,
    /// Where the set is declared.
    pub origin: Origin,
}

impl Enum {
    /// Takes out the choices that are not among `values`.
    pub fn keep_only(&mut self, values: &[Value]) {
        let kept: HashSet<_> = values.iter().filter_map(Value::as_str).collect();
        self.choices.retain(|choice| kept.contains(choice.value.as_str()));
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub value: String,
    /// Markdown.
    pub docs: String,
    pub gate: Option<Gate>,
}

impl Type {
    pub fn new(shape: Shape, origin: Origin) -> Self {
        Self { shape, optional: false, constraints: Constraints::default(), docs: String::new(), origin }
    }

    /// The type of a list's items or a map's values.
    pub fn element(&self) -> Option<&Type> {
        match &self.shape {
            Shape::List(element) | Shape::Map(element) => Some(element),
            _ => None,
        }
    }

    /// This type, its element, the element of that, and so on.
    pub fn layers(&self) -> impl Iterator<Item = &Type> {
        std::iter::successors(Some(self), |ty| ty.element())
    }

    /// What is inside all lists and maps.
    pub fn innermost(&self) -> &Type {
        self.element().map_or(self, Type::innermost)
    }

    pub fn element_mut(&mut self) -> Option<&mut Type> {
        match &mut self.shape {
            Shape::List(element) | Shape::Map(element) => Some(element),
            _ => None,
        }
    }

    pub fn innermost_mut(&mut self) -> &mut Type {
        match self.shape {
            Shape::List(ref mut element) | Shape::Map(ref mut element) => element.innermost_mut(),
            _ => self,
        }
    }

    /// The object that this is, or holds in its lists and maps.
    pub fn object(&self) -> Option<ObjectId> {
        match self.innermost().shape {
            Shape::Object(id) => Some(id),
            _ => None,
        }
    }

    /// Whether there are [`Self::allowed_values`].
    pub fn lists_its_values(&self) -> bool {
        matches!(self.shape, Shape::Enum(Enum { open: false, .. })) || self.constraints.values.is_some()
    }

    /// The only values that this use allows, if it has such a list.
    pub fn allowed_values(&self) -> Option<Vec<Value>> {
        match &self.shape {
            Shape::Enum(Enum { choices, open: false, .. }) => {
                Some(choices.iter().map(|choice| choice.value.as_str().into()).collect())
            }
            _ => self.constraints.values.clone(),
        }
    }

    /// The written constraints together with those that a scalar implies.
    pub fn all_constraints(&self) -> Constraints {
        match self.shape {
            Shape::Scalar(scalar) if !self.constraints.exact => scalar.implied().merged(&self.constraints),
            _ => self.constraints.clone(),
        }
    }
}
