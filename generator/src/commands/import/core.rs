//! Finds the type of k8s-openapi that gives back exactly the schema that was read.
//!
//! The type must have the same properties, types and defaults. Where the CRD has more constraints, or another release's
//! descriptions, `at` markers add them.

use crdsmith_schemas::core_types::{CoreShape, CoreType, table, wording};
use serde_json::Value;

use super::items::{INT_OR_STRING, QUANTITY, RustType, TIME};
use super::markers::{self, MarkerContext};
use super::rust_types::{keeps_unknown, scalar_type};
use super::syntax::Code;
use crate::model::{Api, Constraints, FieldPath, ObjectId, Scalar, Shape, Type};
use crate::passes::controller_gen;

/// With more `at` markers than this, a struct of the crate's own is easier to read.
const MAX_AT_MARKERS: usize = 4;

/// Returns the library type for a use of an object, and the markers that the use needs.
pub fn library_type(api: &Api, ty: &Type, description: &str, is_element: bool) -> Option<(RustType, Vec<Code>)> {
    let name = api[ty.object()?].core.as_ref()?;
    let core = CoreShape::Object(name.clone());
    // The type's own description would show on a field that has none.
    let own_description = changed_description(description, table().types[name].wording)?.filter(|_| is_element);
    let mut matcher = CoreTypeMatcher { api, at_markers: Vec::new(), path: FieldPath::default() };
    let mut markers = matcher.node(ty, &core, Constraints::default(), own_description)?;
    markers.append(&mut matcher.at_markers);
    let path = name.replacen("io.k8s", "k8s_openapi", 1).replace('-', "_").replace('.', "::");
    Some((RustType::Library { path, has_default: has_default(&table().types[name]) }, markers))
}

struct CoreTypeMatcher<'a> {
    api: &'a Api,
    at_markers: Vec<Code>,
    /// The path from the library type to the current node.
    path: FieldPath,
}

impl CoreTypeMatcher<'_> {
    /// Returns the markers that `ty` has beyond those of its counterpart; `None` if it lacks some, or is another type.
    fn node(
        &mut self,
        ty: &Type,
        core: &CoreShape,
        mut implied: Constraints,
        description: Option<&str>,
    ) -> Option<Vec<Code>> {
        let mut context = MarkerContext { description, ..MarkerContext::default() };
        let mut each = Vec::new();
        match (core, &ty.shape) {
            _ if ty.optional && !self.path.is_root() => return None,
            (CoreShape::List(core), Shape::List(element)) | (CoreShape::Map(core), Shape::Map(element)) => {
                let library =
                    if let CoreShape::Object(name) = &**core { table().types.get(name)?.wording } else { wording("") };
                each =
                    self.node(element, core, Constraints::default(), changed_description(&element.docs, library)?)?;
            }
            (CoreShape::Object(name), Shape::Object(id)) if !keeps_unknown(ty) => {
                let facts = table().types.get(name)?;
                self.properties(*id, name, facts)?;
                implied.map_type = implied.map_type.or(facts.map_type);
            }
            (_, Shape::Scalar(_) | Shape::Enum(_)) => {
                let (rust, implied_format) = scalar_type(ty);
                if library_scalar(core)? != rust {
                    return None;
                }
                context.implied_format = implied_format;
            }
            _ => return None,
        }
        let plain = without_enum(ty);
        let mut markers = markers::of_node(&plain, context);
        if ty.is_int_or_string() {
            implied.junctors.push(controller_gen::integer_or_string());
        }
        let implied = Type { constraints: implied, ..plain };
        for marker in markers::of_node(&implied, MarkerContext::default()) {
            markers.remove(markers.iter().position(|own| *own == marker)?);
        }
        if !each.is_empty() {
            markers.push(Code::call("each", each));
        }
        Some(markers)
    }

    fn properties(&mut self, id: ObjectId, name: &str, core: &CoreType) -> Option<()> {
        let api = self.api;
        // k8s-openapi keeps no `apiVersion` and `kind` in a type that has `metadata`.
        if api[id].properties.len() != core.properties.len() || core.properties.contains_key("metadata") {
            return None;
        }
        for property in &api[id].properties {
            let facts = core.properties.get(&property.name)?;
            if property.required != facts.required || property.default.as_ref() != controller_gen::default_of(facts) {
                return None;
            }
            let child = self.path.field(&property.name);
            let parent = std::mem::replace(&mut self.path, child);
            let implied = controller_gen::constraints_of(name, &property.name, facts);
            let more =
                self.node(&property.ty, &facts.shape, implied, changed_description(&property.docs, facts.wording)?)?;
            if !more.is_empty() {
                self.at_markers.push(Code::call("at", [Code::string(self.path.as_str())].into_iter().chain(more)));
            }
            self.path = parent;
        }
        (self.at_markers.len() <= MAX_AT_MARKERS).then_some(())
    }
}

/// Returns the description if it differs from the library's. Fails if the CRD has none, which no marker can say.
fn changed_description(description: &str, library: u32) -> Option<Option<&str>> {
    if wording(description) == library { Some(None) } else { (!description.is_empty()).then_some(Some(description)) }
}

fn library_scalar(core: &CoreShape) -> Option<RustType> {
    Some(match core {
        CoreShape::Boolean => RustType::Primitive("bool"),
        CoreShape::Int32 => RustType::Primitive("i32"),
        CoreShape::Int64 => RustType::Primitive("i64"),
        CoreShape::String => RustType::String,
        CoreShape::Time => RustType::library(TIME),
        CoreShape::Quantity => RustType::library(QUANTITY),
        CoreShape::IntOrString => RustType::library(INT_OR_STRING),
        _ => return None,
    })
}

/// k8s-openapi has strings for enums.
fn without_enum(ty: &Type) -> Type {
    let mut plain = ty.clone();
    if let Shape::Enum(set) = &ty.shape {
        plain.constraints.values = Some(set.choices.iter().map(|choice| Value::from(choice.value.as_str())).collect());
        plain.shape = Shape::Scalar(Scalar::String);
    }
    plain
}

/// k8s-openapi derives `Default` unless a time is required.
fn has_default(core: &CoreType) -> bool {
    core.properties.values().filter(|property| property.required).all(|property| match &property.shape {
        CoreShape::Time => false,
        CoreShape::Object(name) => has_default(&table().types[name]),
        _ => true,
    })
}
