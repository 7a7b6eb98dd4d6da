//! Types as they are used.

use std::collections::HashSet;

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::ObjectId;
use crate::model::{Constraints, Gate, Scalar};

/// One use of a type, such as the type of one field.
#[derive(Clone, Debug)]
pub struct Type {
    pub shape: Shape,
    /// The value may be null, as in an `Option`. `constraints.nullable` overrides this in the CRD.
    pub optional: bool,
    /// The constraints of the type's definition and of this use, merged. [`Scalar::implied`] applies as well.
    pub constraints: Constraints,
    /// The description of the enum or newtype, in Markdown. An object keeps its own in `Object::docs`.
    pub docs: String,
    pub origin: Origin,
}

/// The structure of a value, without its constraints.
#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Scalar),
    /// A string out of a fixed set.
    Enum(Enum),
    List(Box<Type>),
    /// A map with string keys and values of this type.
    Map(Box<Type>),
    Object(ObjectId),
    /// Any JSON value, which the server does not prune.
    AnyValue,
    /// Any JSON object, which the server does not prune.
    AnyObject,
}

/// A named set of strings.
#[derive(Clone, Debug)]
pub struct Enum {
    /// The name in PascalCase, such as `TopologyMode`.
    pub name: String,
    /// The values that this use allows, in declared order.
    pub choices: Vec<Choice>,
    /// Other strings are allowed too, as under `#[serde(other)]`.
    pub open: bool,
    /// Where the set is declared.
    pub origin: Origin,
}

impl Enum {
    /// Removes the choices that are not among `values`.
    pub fn keep_only(&mut self, values: &[Value]) {
        let kept: HashSet<_> = values.iter().filter_map(Value::as_str).collect();
        self.choices.retain(|choice| kept.contains(choice.value.as_str()));
    }
}

/// One value of an [`Enum`].
#[derive(Clone, Debug)]
pub struct Choice {
    pub value: String,
    /// The description, in Markdown.
    pub docs: String,
    pub gate: Option<Gate>,
}

impl Type {
    pub fn new(shape: Shape, origin: Origin) -> Self {
        Self { shape, optional: false, constraints: Constraints::default(), docs: String::new(), origin }
    }

    /// Returns the type of a list's items or a map's values.
    pub fn element(&self) -> Option<&Type> {
        match &self.shape {
            Shape::List(element) | Shape::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Returns this type, its element, the element of that, and so on.
    pub fn layers(&self) -> impl Iterator<Item = &Type> {
        std::iter::successors(Some(self), |ty| ty.element())
    }

    /// Returns the type inside all lists and maps.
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

    /// Returns the object that the type is, or holds in its lists and maps.
    pub fn object(&self) -> Option<ObjectId> {
        match self.innermost().shape {
            Shape::Object(id) => Some(id),
            _ => None,
        }
    }

    /// Returns whether the type has [`Self::allowed_values`].
    pub fn lists_its_values(&self) -> bool {
        matches!(self.shape, Shape::Enum(Enum { open: false, .. })) || self.constraints.values.is_some()
    }

    /// Returns the values of the `enum` keyword, if this use has one.
    pub fn allowed_values(&self) -> Option<Vec<Value>> {
        match &self.shape {
            Shape::Enum(Enum { choices, open: false, .. }) => {
                Some(choices.iter().map(|choice| choice.value.as_str().into()).collect())
            }
            _ => self.constraints.values.clone(),
        }
    }

    /// Returns each value of an enum that this use allows and that is deprecated, with its sentence.
    pub(crate) fn deprecated_values(&self) -> impl Iterator<Item = (&String, &String)> {
        let choices = if let Shape::Enum(set) = &self.shape { &set.choices[..] } else { &[] };
        choices.iter().filter_map(|choice| self.constraints.deprecations.values.get_key_value(&choice.value))
    }

    /// Returns the written constraints together with those that a scalar implies.
    pub fn all_constraints(&self) -> Constraints {
        match self.shape {
            Shape::Scalar(scalar) if !self.constraints.exact => scalar.implied().merged(&self.constraints),
            _ => self.constraints.clone(),
        }
    }
}
