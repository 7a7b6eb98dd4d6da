//! Declares the library types that schema functions build field by field. They are evaluated as the user's types are.
//!
//! In this source, a name that is not declared is that of a library type, such as `Json` for `serde_json::Value`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::input::rust::names::LibraryPath;

pub const KUBE_TYPES: [&str; 7] =
    ["Rule", "Message", "Reason", "ListMerge", "MapMerge", "StructMerge", "MergeStrategy"];
const SCHEMARS_TYPES: &str = "Schema RootSchema SchemaObject Metadata SubschemaValidation NumberValidation \
                              StringValidation ArrayValidation ObjectValidation InstanceType SingleOrVec";

/// The stand-ins of one library.
#[derive(Clone, Copy)]
pub enum StandIns {
    Kube,
    Schemars,
}

impl StandIns {
    /// Returns whether a library type has a stand-in of the same name.
    pub fn cover(path: &LibraryPath) -> bool {
        match path.library {
            "kube" => KUBE_TYPES.contains(&path.name()),
            "schemars" => path.parent().name() == "schema" && SCHEMARS_TYPES.split(' ').any(|name| name == path.name()),
            _ => false,
        }
    }

    pub fn holding(name: &str) -> Self {
        if KUBE_TYPES.contains(&name) { Self::Kube } else { Self::Schemars }
    }

    pub fn source(self) -> TokenStream {
        let items = match self {
            Self::Kube => kube(),
            Self::Schemars => [schemars_0_8(), schema_settings()].into_iter().collect(),
        };
        quote!(mod stand_ins { #items })
    }
}

/// No setting changes the schema that ends up in a CRD, where every type is inlined and null is `nullable`.
fn schema_settings() -> TokenStream {
    quote! {
        #[derive(Clone, Default)]
        struct SchemaSettings<G> {
            inline_subschemas: bool,
            meta_schema: Option<String>,
            definitions_path: String,
            option_nullable: bool,
            option_add_null_type: bool,
            generator: G,
        }
        impl<G> SchemaSettings<G> {
            fn openapi3() -> Self { Self::default() }
            fn draft07() -> Self { Self::default() }
            fn draft2019_09() -> Self { Self::default() }
            fn draft2020_12() -> Self { Self::default() }
            fn with(mut self, configure: impl FnOnce(&mut Self)) -> Self { configure(&mut self); self }
            fn with_transform(self, _: Rewriter) -> Self { self }
            fn with_visitor(self, _: Rewriter) -> Self { self }
            fn for_deserialize(self) -> Self { self }
            fn into_generator(self) -> G { self.generator }
        }
    }
}

fn kube() -> TokenStream {
    quote! {
        #[skip_serializing_none]
        #[derive(Clone, Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Rule {
            rule: String,
            #[serde(flatten)]
            message: Option<Message>,
            field_path: Option<String>,
            reason: Option<Reason>,
            optional_old_self: Option<bool>,
        }
        impl Rule {
            fn new(text: impl Into<String>) -> Rule { Rule { rule: text.into(), ..Rule::default() } }
            fn message(self, it: impl Into<Message>) -> Rule { Rule { message: Some(it.into()), ..self } }
            fn reason(self, it: impl Into<Reason>) -> Rule { Rule { reason: Some(it.into()), ..self } }
            fn field_path(self, it: impl Into<String>) -> Rule { Rule { field_path: Some(it.into()), ..self } }
            fn optional_old_self(self, it: bool) -> Rule { Rule { optional_old_self: Some(it), ..self } }
        }
        impl From<&str> for Rule { fn from(text: &str) -> Rule { Rule::new(text) } }
        impl From<(&str, &str)> for Rule { fn from(it: (&str, &str)) -> Rule { Rule::new(it.0).message(it.1) } }

        #[derive(Clone, Serialize)]
        enum Message {
            #[serde(rename = "message")] Message(String),
            #[serde(rename = "messageExpression")] Expression(String),
        }
        impl From<&str> for Message { fn from(text: &str) -> Message { Message::Message(text.into()) } }

        #[derive(Clone, Default, Serialize)]
        enum Reason { #[default] FieldValueInvalid, FieldValueForbidden, FieldValueRequired, FieldValueDuplicate }

        #[derive(Clone, Serialize)]
        #[serde(tag = "x-kubernetes-list-type", content = "x-kubernetes-list-map-keys", rename_all = "lowercase")]
        enum ListMerge { Atomic, Set, Map(Vec<String>) }
        #[derive(Clone, Serialize)]
        #[serde(tag = "x-kubernetes-map-type", rename_all = "lowercase")]
        enum MapMerge { Atomic, Granular }
        #[derive(Clone, Serialize)]
        #[serde(tag = "x-kubernetes-map-type", rename_all = "lowercase")]
        enum StructMerge { Atomic, Granular }
        #[derive(Clone, From, Serialize)]
        #[serde(untagged)]
        enum MergeStrategy { ListType(ListMerge), MapType(MapMerge), StructType(StructMerge) }
    }
}

fn schemars_0_8() -> TokenStream {
    let keywords = quote! {
        #[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
        #[serde(default, rename_all = "camelCase")]
    };
    quote! {
        type Map<V> = std::collections::BTreeMap<String, V>;
        type Child = Option<Box<Schema>>;

        #[derive(Clone, Deserialize, From, PartialEq, Serialize)]
        #[serde(untagged)]
        enum Schema { Bool(bool), Object(SchemaObject) }
        impl Schema {
            fn into_object(self) -> SchemaObject {
                match self { Schema::Object(object) => object, Schema::Bool(true) => SchemaObject::default() }
            }
        }
        impl From<Schema> for SchemaObject { fn from(schema: Schema) -> SchemaObject { schema.into_object() } }

        #[derive(Clone, Serialize)]
        struct RootSchema { #[serde(flatten)] schema: SchemaObject }

        #keywords
        struct SchemaObject {
            #[serde(flatten)] metadata: Option<Box<Metadata>>,
            #[serde(rename = "type")] instance_type: Option<SingleOrVec<InstanceType>>,
            format: Option<String>,
            #[serde(rename = "enum")] enum_values: Option<Vec<Json>>,
            #[serde(rename = "const")] const_value: Option<Json>,
            #[serde(flatten)] subschemas: Option<Box<SubschemaValidation>>,
            #[serde(flatten)] number: Option<Box<NumberValidation>>,
            #[serde(flatten)] string: Option<Box<StringValidation>>,
            #[serde(flatten)] array: Option<Box<ArrayValidation>>,
            #[serde(flatten)] object: Option<Box<ObjectValidation>>,
            #[serde(rename = "$ref")] reference: Option<String>,
            #[serde(flatten)] extensions: Map<Json>,
        }
        impl SchemaObject {
            fn metadata(&mut self) -> &mut Metadata { self.metadata.get_or_insert_default() }
            fn subschemas(&mut self) -> &mut SubschemaValidation { self.subschemas.get_or_insert_default() }
            fn number(&mut self) -> &mut NumberValidation { self.number.get_or_insert_default() }
            fn string(&mut self) -> &mut StringValidation { self.string.get_or_insert_default() }
            fn array(&mut self) -> &mut ArrayValidation { self.array.get_or_insert_default() }
            fn object(&mut self) -> &mut ObjectValidation { self.object.get_or_insert_default() }
        }

        #keywords
        struct Metadata {
            #[serde(rename = "$id")] id: Option<String>,
            title: Option<String>, description: Option<String>, default: Option<Json>,
            deprecated: bool, read_only: bool, write_only: bool, examples: Vec<Json>,
        }
        #keywords
        struct SubschemaValidation {
            all_of: Option<Vec<Schema>>, any_of: Option<Vec<Schema>>, one_of: Option<Vec<Schema>>, not: Child,
            #[serde(rename = "if")] if_schema: Child,
            #[serde(rename = "then")] then_schema: Child,
            #[serde(rename = "else")] else_schema: Child,
        }
        #keywords
        struct NumberValidation {
            multiple_of: Option<f64>, maximum: Option<f64>, exclusive_maximum: Option<f64>,
            minimum: Option<f64>, exclusive_minimum: Option<f64>,
        }
        #keywords
        struct StringValidation { max_length: Option<u32>, min_length: Option<u32>, pattern: Option<String> }
        #keywords
        struct ArrayValidation {
            items: Option<SingleOrVec<Schema>>, additional_items: Child, max_items: Option<u32>,
            min_items: Option<u32>, unique_items: Option<bool>, contains: Child,
        }
        #keywords
        struct ObjectValidation {
            max_properties: Option<u32>, min_properties: Option<u32>, required: std::collections::BTreeSet<String>,
            properties: Map<Schema>, pattern_properties: Map<Schema>, additional_properties: Child,
            property_names: Child,
        }

        #[derive(Clone, Deserialize, PartialEq, Serialize)]
        #[serde(rename_all = "lowercase")]
        enum InstanceType { Null, Boolean, Object, Array, Number, String, Integer }

        #[derive(Clone, Deserialize, PartialEq, Serialize)]
        #[serde(untagged)]
        enum SingleOrVec<T> { Single(Box<T>), Vec(Vec<T>) }
        impl<T> From<T> for SingleOrVec<T> { fn from(one: T) -> Self { Self::Single(Box::new(one)) } }
        impl<T> From<Vec<T>> for SingleOrVec<T> { fn from(all: Vec<T>) -> Self { Self::Vec(all) } }
    }
}
