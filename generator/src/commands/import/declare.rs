//! The model's types as Rust types, with the items that they need.

use std::collections::HashMap;

use crdsmith_schemas::Keyword;
use serde_json::Value;

use super::items::{Body, Enum, FieldRole, Item, ItemId, Module, RustField, RustType, Struct, VALUE};
use super::markers::{self, MarkerContext};
use super::rust_types::{keeps_unknown, scalar_type};
use super::syntax::{Code, flag};
use super::{comments, core, enums, idents};
use crate::model::{self, Api, Object, ObjectId, Property, Shape, Type};
use crate::passes::lift::names;

/// Builds the structs, enums and newtypes of one version's module. Equal types share an item.
pub struct ModuleBuilder<'a> {
    pub api: &'a Api,
    pub module: Module,
    /// For each object, the markers that all its uses have, if they have the same. Those go on the struct.
    common_markers: HashMap<ObjectId, Option<Vec<Code>>>,
    enums: enums::SharedEnums,
    known: HashMap<ItemKey, ItemId>,
}

/// Two uses with the same key share an item.
#[derive(Eq, Hash, PartialEq)]
enum ItemKey {
    Struct { object: ObjectId, keeps_unknown: bool },
    Enum { name: String, docs: String, values: Vec<String> },
    Newtype { inner: RustType, docs: String, markers: Vec<Code> },
}

/// Where a type is used.
#[derive(Clone, Copy)]
struct TypeUse<'a> {
    /// The name of the struct, and its qualifiers.
    owner: &'a [String],
    property: &'a Property,
    /// The type is an item of a list or a value of a map, so only its Rust type can hold its description.
    is_element: bool,
    /// The server keeps properties here that the schema does not name.
    keeps_unknown: bool,
}

impl<'a> ModuleBuilder<'a> {
    pub fn new(api: &'a Api) -> Self {
        let (mut common_markers, mut enums) = (HashMap::new(), enums::SharedEnums::default());
        let objects = api.reachable(api.kinds.iter().filter_map(|kind| kind.root.object()));
        for ty in objects.iter().flat_map(|id| &api[*id].properties).map(|property| property.ty.innermost()) {
            enums.add(ty);
            let Shape::Object(id) = ty.shape else { continue };
            let own = Some(markers::of_node(ty, MarkerContext::default()));
            let common = common_markers.entry(id).or_insert_with(|| own.clone());
            if *common != own {
                *common = None;
            }
        }
        Self { api, module: Module::default(), common_markers, enums, known: HashMap::new() }
    }

    /// Returns a struct for `properties`, which are those of `ty`. `owner` is the struct's name and its qualifiers.
    pub fn fields<'p>(
        &mut self,
        ty: &Type,
        properties: impl IntoIterator<Item = &'p Property>,
        owner: &[String],
        mut scope: idents::IdentScope,
    ) -> Struct {
        let mut field = |property: &Property| {
            let keeps_unknown = ty.constraints.embedded_resource && property.name == "metadata";
            self.field(scope.field(&property.name), TypeUse { owner, property, is_element: false, keeps_unknown })
        };
        let mut fields: Vec<RustField> = properties.into_iter().map(&mut field).collect();
        if keeps_unknown(ty) {
            fields.push(unknown_fields(scope.field("other")));
        }
        let has_default = fields.iter().all(|field| field.default().is_some() || self.module.has_default(&field.ty));
        Struct { fields, has_default }
    }

    fn field(&mut self, ident: String, usage: TypeUse) -> RustField {
        let Property { name, docs, required, default, ty, .. } = usage.property;
        let (mut rust, mut markers) = self.ty(ty, usage);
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
        let role = FieldRole::Property { wire: name.clone(), required: *required, default: default.clone() };
        RustField { ident, role, docs: docs.clone(), ty: rust, markers }
    }

    /// Returns the Rust type without its `Option`, and the markers that this use of it needs.
    fn ty(&mut self, ty: &Type, usage: TypeUse) -> (RustType, Vec<Code>) {
        let description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
        // Without the marker, `Kind::crd()` has a schema that the server refuses, or that prunes the value.
        let free_form = |rust| {
            let own = markers::of_node(ty, MarkerContext { description, ..MarkerContext::default() });
            (rust, [Code::text(Keyword::PreserveUnknownFields.field_name())].into_iter().chain(own).collect())
        };
        let (rust, mut markers) = match &ty.shape {
            Shape::Scalar(_) => self.scalar(ty, usage),
            Shape::Enum(set) => self.enumeration(set, ty, usage),
            Shape::List(_) | Shape::Map(_) => self.collection(ty, usage),
            Shape::Object(id) => self.object(*id, ty, usage),
            Shape::AnyValue => free_form(RustType::library(VALUE)),
            Shape::AnyObject => free_form(RustType::JsonObject),
        };
        markers.splice(..0, markers::nullable(ty));
        (rust, markers)
    }

    /// An element with a description becomes a newtype, because only that can have a doc comment.
    fn scalar(&mut self, ty: &Type, usage: TypeUse) -> (RustType, Vec<Code>) {
        let (inner, implied_format) = scalar_type(ty);
        let mut context = MarkerContext { implied_format, ..MarkerContext::default() };
        if ty.docs.is_empty() || ty.constraints.values.is_some() {
            context.description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
            return (inner, markers::of_node(ty, context));
        }
        let markers = markers::of_node(ty, context);
        let key = ItemKey::Newtype { inner: inner.clone(), docs: ty.docs.clone(), markers: markers.clone() };
        let id = self.known.entry(key).or_insert_with(|| {
            let name = names::name_at(&usage.owner[0], &usage.property.name, &usage.property.ty);
            let qualifiers = usage.owner.to_vec();
            self.module.add(Item { name, qualifiers, docs: ty.docs.clone(), markers, body: Body::Newtype(inner) })
        });
        (RustType::Item(*id), Vec::new())
    }

    /// A field shares the enum of the same name that has all its values, and lists those that it allows.
    fn enumeration(&mut self, set: &model::Enum, ty: &Type, usage: TypeUse) -> (RustType, Vec<Code>) {
        let own = enums::values(set);
        let values = self.enums.widest(&set.name, &own).to_vec();
        let key = ItemKey::Enum { name: set.name.clone(), docs: ty.docs.clone(), values: values.clone() };
        let id = *self.known.entry(key).or_insert_with(|| {
            let (qualifiers, docs) = (usage.owner.to_vec(), comments::summary(&usage.property.docs));
            let body = Body::Enum(enums::declare(values));
            self.module.add(Item { name: set.name.clone(), qualifiers, docs, markers: Vec::new(), body })
        });
        let Body::Enum(declared) = &self.module[id].body else { unreachable!("only an enum has this key") };
        let filter = enums::filter(declared, &own);
        self.document(id, &ty.docs, usage);
        (RustType::Item(id), filter.into_iter().chain(markers::of_node(ty, MarkerContext::default())).collect())
    }

    fn collection(&mut self, ty: &Type, usage: TypeUse) -> (RustType, Vec<Code>) {
        let is_list = matches!(ty.shape, Shape::List(_));
        let element = ty.element().expect("a collection has elements");
        let keeps_unknown = is_list && (usage.keeps_unknown || ty.constraints.preserve_unknown_fields);
        let (inner, each) = self.ty(element, TypeUse { is_element: true, keeps_unknown, ..usage });
        let key_fields = if let RustType::Item(id) = inner { self.key_fields(id, ty) } else { None };
        let description = Some(ty.docs.as_str()).filter(|docs| !docs.is_empty());
        let mut markers = markers::of_node(ty, MarkerContext { key_fields, description, implied_format: None });
        if !each.is_empty() {
            markers.push(Code::call("each", each));
        }
        let inner = Box::new(if element.optional { inner.optional() } else { inner });
        (if is_list { RustType::Vec(inner) } else { RustType::Map(inner) }, markers)
    }

    fn key_fields(&self, items: ItemId, list: &Type) -> Option<Vec<String>> {
        let field = |key: &String| self.module[items].fields().iter().find(|field| field.wire() == Some(key));
        list.constraints.list_keys.iter().map(|key| Some(field(key)?.ident.clone())).collect()
    }

    fn object(&mut self, id: ObjectId, ty: &Type, usage: TypeUse) -> (RustType, Vec<Code>) {
        let keeps_unknown = usage.keeps_unknown || keeps_unknown(ty);
        let own_description = if usage.is_element { &ty.docs } else { &usage.property.docs };
        if !keeps_unknown && let Some(core) = core::library_type(self.api, ty, own_description, usage.is_element) {
            return core;
        }
        let (object, common) = (&self.api[id], self.common_markers.get(&id).cloned().flatten());
        let key = ItemKey::Struct { object: id, keeps_unknown };
        let item = self.known.get(&key).copied().unwrap_or_else(|| {
            let docs = comments::summary(if object.docs.is_empty() { own_description } else { &object.docs });
            let markers = common.clone().unwrap_or_default();
            let item = self.shared_struct(object, ty, keeps_unknown);
            let item = self.module.add(Item { docs, markers, ..item });
            *self.known.entry(key).or_insert(item)
        });
        self.document(item, &object.docs, usage);
        let description = Some(ty.docs.as_str()).filter(|docs| usage.is_element && *docs != object.docs);
        let unmarked = Type::new(Shape::Object(id), ty.origin);
        let rest = if common.is_some() { &unmarked } else { ty };
        (RustType::Item(item), markers::of_node(rest, MarkerContext { description, ..MarkerContext::default() }))
    }

    fn shared_struct(&mut self, object: &Object, ty: &Type, keeps_unknown: bool) -> Item {
        let owner: Vec<_> = [&object.name].into_iter().chain(&object.qualifiers).cloned().collect();
        let mut ty = ty.clone();
        ty.constraints.preserve_unknown_fields = keeps_unknown;
        let body = Body::Struct(self.fields(&ty, &object.properties, &owner, idents::IdentScope::default()));
        let (name, qualifiers) = (object.name.clone(), object.qualifiers.clone());
        Item { name, qualifiers, docs: String::new(), markers: Vec::new(), body }
    }

    /// Gives an item its full docs in place of a summary, if this use has no doc comment and so shows them in the CRD.
    fn document(&mut self, id: ItemId, exact: &str, usage: TypeUse) {
        if usage.is_element || usage.property.docs.is_empty() {
            self.module[id].docs = exact.to_owned();
        }
    }
}

/// Such a map needs the `schema` marker: in Rust, it would stand for an object that preserves unknown fields.
fn holds_map_of_any_value(ty: &Type) -> bool {
    match &ty.shape {
        Shape::Map(values) if matches!(values.shape, Shape::AnyValue) => true,
        _ => ty.element().is_some_and(holds_map_of_any_value),
    }
}

fn unknown_fields(ident: String) -> RustField {
    let docs = "The properties that the schema does not name, which the server keeps.".to_owned();
    RustField { ident, role: FieldRole::Unknown, docs, ty: RustType::JsonObject, markers: Vec::new() }
}
