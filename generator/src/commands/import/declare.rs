//! The model's types as Rust types, with the items that they need.

use std::collections::HashMap;

use serde_json::Value;

use super::items::{
    Body, Enum, Field, INT_OR_STRING, Item, ItemId, Module, QUANTITY, Role, RustType, Struct, TIME, VALUE,
};
use super::markers::{self, MarkerContext};
use super::syntax::{Code, flag};
use super::{comments, core, enums, idents};
use crate::model::{self, Api, Object, ObjectId, Property, Scalar, Shape, Type};
use crate::passes::lift::names;

pub struct Declarer<'a> {
    pub api: &'a Api,
    pub module: Module,
    /// For each object, the markers that all its uses have, if they have the same. Those go on the struct.
    common_markers: HashMap<ObjectId, Option<Vec<Code>>>,
    enums: enums::Namesakes,
    known: HashMap<Identity, ItemId>,
}

/// What makes two uses share an item.
#[derive(Eq, Hash, PartialEq)]
enum Identity {
    Struct { object: ObjectId, keeps_unknown: bool },
    Enum { name: String, docs: String, values: Vec<String> },
    Newtype { inner: RustType, docs: String, markers: Vec<Code> },
}

/// Where a type is used.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The name of the struct, and its qualifiers.
    owner: &'a [String],
    property: &'a Property,
    /// It is an item of a list or a value of a map, so only its Rust type can hold its description.
    is_element: bool,
    /// The server keeps properties here that the schema does not name.
    keeps_unknown: bool,
}

impl<'a> Declarer<'a> {
    pub fn new(api: &'a Api) -> Self {
        let (mut common_markers, mut enums) = (HashMap::new(), enums::Namesakes::default());
        let objects = api.reachable(api.kinds.iter().filter_map(|kind| kind.root.object()));
        for ty in objects.iter().flat_map(|id| &api[*id].properties).map(|property| property.ty.innermost()) {
            enums.note(ty);
            let Shape::Object(id) = ty.shape else { continue };
            let own = Some(markers::of_node(ty, MarkerContext::default()));
            let common = common_markers.entry(id).or_insert_with(|| own.clone());
            if *common != own {
                *common = None;
            }
        }
        Self { api, module: Module::default(), common_markers, enums, known: HashMap::new() }
    }

    /// The fields for `properties`, which are those of `ty`. `owner` is the struct's name and its qualifiers.
    pub fn fields<'p>(
        &mut self,
        ty: &Type,
        properties: impl IntoIterator<Item = &'p Property>,
        owner: &[String],
        mut scope: idents::Scope,
    ) -> Struct {
        let mut field = |property: &Property| {
            let keeps_unknown = ty.constraints.embedded_resource && property.name == "metadata";
            self.field(scope.field(&property.name), Place { owner, property, is_element: false, keeps_unknown })
        };
        let mut fields: Vec<Field> = properties.into_iter().map(&mut field).collect();
        if keeps_unknown(ty) {
            fields.push(unknown_fields(scope.field("other")));
        }
        let has_default = fields.iter().all(|field| field.default().is_some() || self.module.has_default(&field.ty));
        Struct { fields, has_default }
    }

    fn field(&mut self, ident: String, place: Place) -> Field {
        let Property { name, docs, required, default, ty, .. } = place.property;
        let (mut rust, mut markers) = self.ty(ty, place);
        if holds_map_of_any_value(ty) {
            markers = vec![markers::schema(ty)];
        }
        if let (RustType::Item(id), Some(Value::String(value))) = (&rust, default)
            && let Body::Enum(Enum { default, .. }) = &mut self.module[*id].body
        {
            default.get_or_insert_with(|| value.clone());
        }
        if ty.optional || (!required && default.is_none()) {
            rust = rust.optional();
        }
        markers.splice(..0, flag("required", *required && (ty.optional || default.is_some())));
        let role = Role::Property { wire: name.clone(), required: *required, default: default.clone() };
        Field { ident, role, docs: docs.clone(), ty: rust, markers }
    }

    /// The Rust type without its `Option`, and the markers that this use of it needs.
    fn ty(&mut self, ty: &Type, place: Place) -> (RustType, Vec<Code>) {
        let description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
        let plain = |rust| (rust, markers::of_node(ty, MarkerContext { description, ..MarkerContext::default() }));
        let (rust, mut markers) = match &ty.shape {
            Shape::Scalar(_) => self.scalar(ty, place),
            Shape::Enum(it) => self.enumeration(it, ty, place),
            Shape::List(_) | Shape::Map(_) => self.collection(ty, place),
            Shape::Object(id) => self.object(*id, ty, place),
            Shape::AnyValue => plain(RustType::library(VALUE)),
            Shape::AnyObject => plain(RustType::JsonObject),
        };
        markers.splice(..0, markers::nullable(ty));
        (rust, markers)
    }

    /// An element with a description becomes a newtype, which is where a doc comment can stand.
    fn scalar(&mut self, ty: &Type, place: Place) -> (RustType, Vec<Code>) {
        let (inner, implied_format) = scalar_type(ty);
        let mut context = MarkerContext { implied_format, ..MarkerContext::default() };
        if ty.docs.is_empty() || ty.constraints.values.is_some() {
            context.description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
            return (inner, markers::of_node(ty, context));
        }
        let markers = markers::of_node(ty, context);
        let identity = Identity::Newtype { inner: inner.clone(), docs: ty.docs.clone(), markers: markers.clone() };
        let id = self.known.entry(identity).or_insert_with(|| {
            let name = names::name_at(&place.owner[0], &place.property.name, &place.property.ty);
            let qualifiers = place.owner.to_vec();
            self.module.add(Item { name, qualifiers, docs: ty.docs.clone(), markers, body: Body::Newtype(inner) })
        });
        (RustType::Item(*id), Vec::new())
    }

    /// Fields that allow some of a namesake's values share its enum.
    fn enumeration(&mut self, it: &model::Enum, ty: &Type, place: Place) -> (RustType, Vec<Code>) {
        let own = enums::values(it);
        let values = self.enums.widest(&it.name, &own).to_vec();
        let identity = Identity::Enum { name: it.name.clone(), docs: ty.docs.clone(), values: values.clone() };
        let id = *self.known.entry(identity).or_insert_with(|| {
            let (qualifiers, docs) = (place.owner.to_vec(), comments::summary(&place.property.docs));
            let body = Body::Enum(enums::declare(values));
            self.module.add(Item { name: it.name.clone(), qualifiers, docs, markers: Vec::new(), body })
        });
        let Body::Enum(declared) = &self.module[id].body else { unreachable!("this identity is an enum's") };
        let filter = enums::filter(declared, &own);
        self.document(id, &ty.docs, place);
        (RustType::Item(id), filter.into_iter().chain(markers::of_node(ty, MarkerContext::default())).collect())
    }

    fn collection(&mut self, ty: &Type, place: Place) -> (RustType, Vec<Code>) {
        let is_list = matches!(ty.shape, Shape::List(_));
        let element = ty.element().expect("a collection has elements");
        let keeps_unknown = is_list && (place.keeps_unknown || ty.constraints.preserve_unknown_fields);
        let (inner, each) = self.ty(element, Place { is_element: true, keeps_unknown, ..place });
        let key_fields = if let RustType::Item(id) = inner { self.key_fields(id, ty) } else { None };
        let description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
        let mut markers = markers::of_node(ty, MarkerContext { key_fields, description, implied_format: None });
        markers.extend((!each.is_empty()).then(|| Code::call("each", each)));
        let inner = Box::new(if element.optional { inner.optional() } else { inner });
        (if is_list { RustType::Vec(inner) } else { RustType::Map(inner) }, markers)
    }

    fn key_fields(&self, items: ItemId, list: &Type) -> Option<Vec<String>> {
        let field = |key: &String| self.module[items].fields().iter().find(|field| field.wire() == Some(key));
        list.constraints.list_keys.iter().map(|key| Some(field(key)?.ident.clone())).collect()
    }

    fn object(&mut self, id: ObjectId, ty: &Type, place: Place) -> (RustType, Vec<Code>) {
        let keeps_unknown = place.keeps_unknown || keeps_unknown(ty);
        let own_description = if place.is_element { &ty.docs } else { &place.property.docs };
        if !keeps_unknown && let Some(core) = core::fitting(self.api, ty, own_description, place.is_element) {
            return core;
        }
        let (object, common) = (&self.api[id], self.common_markers.get(&id).cloned().flatten());
        let identity = Identity::Struct { object: id, keeps_unknown };
        let item = self.known.get(&identity).copied().unwrap_or_else(|| {
            let docs = comments::summary(if object.docs.is_empty() { own_description } else { &object.docs });
            let markers = common.clone().unwrap_or_default();
            let item = self.shared_struct(object, ty, keeps_unknown);
            let item = self.module.add(Item { docs, markers, ..item });
            *self.known.entry(identity).or_insert(item)
        });
        self.document(item, &object.docs, place);
        let description = Some(ty.docs.as_str()).filter(|docs| place.is_element && *docs != object.docs);
        let unmarked = Type::new(Shape::Object(id), ty.origin);
        let rest = if common.is_some() { &unmarked } else { ty };
        (RustType::Item(item), markers::of_node(rest, MarkerContext { description, ..MarkerContext::default() }))
    }

    fn shared_struct(&mut self, object: &Object, ty: &Type, keeps_unknown: bool) -> Item {
        let owner: Vec<_> = [&object.name].into_iter().chain(&object.qualifiers).cloned().collect();
        let mut ty = ty.clone();
        ty.constraints.preserve_unknown_fields = keeps_unknown;
        let body = Body::Struct(self.fields(&ty, &object.properties, &owner, idents::Scope::default()));
        let (name, qualifiers) = (object.name.clone(), object.qualifiers.clone());
        Item { name, qualifiers, docs: String::new(), markers: Vec::new(), body }
    }

    /// An item has a summary as its docs, until a use shows them in the CRD for want of a doc comment of its own.
    fn document(&mut self, id: ItemId, exact: &str, place: Place) {
        if place.is_element || place.property.docs.is_empty() {
            self.module[id].docs = exact.to_owned();
        }
    }
}

/// The Rust type, and the format that it has by itself.
pub fn scalar_type(ty: &Type) -> (RustType, Option<&'static str>) {
    let it = &ty.constraints;
    let format = it.format.as_deref();
    let bounds = [&it.minimum, &it.maximum].into_iter().flatten().map(|bound| Value::from(bound.value.clone()));
    let mut numbers = bounds.chain(it.values.iter().flatten().cloned());
    let is_narrow = numbers.all(|number| number.as_i64().is_some_and(|number| i32::try_from(number).is_ok()));
    match ty.shape {
        Shape::Scalar(Scalar::Boolean) => (RustType::Primitive("bool"), None),
        Shape::Scalar(Scalar::Integer(_)) if format == Some("int32") && is_narrow => {
            (RustType::Primitive("i32"), Some("int32"))
        }
        Shape::Scalar(Scalar::Integer(_)) => (RustType::Primitive("i64"), Some("int64")),
        Shape::Scalar(Scalar::Number(_)) => (RustType::Primitive("f64"), Some("double")),
        Shape::Scalar(Scalar::IntOrString) => (RustType::library(INT_OR_STRING), None),
        Shape::Scalar(Scalar::Quantity) => (RustType::library(QUANTITY), None),
        Shape::Scalar(Scalar::Timestamp) => (RustType::library(TIME), Some("date-time")),
        _ => (RustType::String, None),
    }
}

/// Whether the server keeps properties of this object that the schema does not name.
pub fn keeps_unknown(ty: &Type) -> bool {
    let it = &ty.constraints;
    let allows_more = it.junctors.iter().any(|rest| rest.additional_properties.is_some());
    it.preserve_unknown_fields || it.embedded_resource || allows_more || matches!(ty.shape, Shape::AnyObject)
}

/// In Rust such a map stands for an object that keeps everything, which has another schema.
fn holds_map_of_any_value(ty: &Type) -> bool {
    match &ty.shape {
        Shape::Map(values) if matches!(values.shape, Shape::AnyValue) => true,
        _ => ty.element().is_some_and(holds_map_of_any_value),
    }
}

fn unknown_fields(ident: String) -> Field {
    let docs = "The properties that the schema does not name, which the server keeps.".to_owned();
    Field { ident, role: Role::Unknown, docs, ty: RustType::JsonObject, markers: Vec::new() }
}
