//! The Rust items of one version's module, before they are written.

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use serde_json::Value;

use super::syntax::Code;

#[derive(Debug, Default)]
pub struct Module {
    pub kinds: Vec<Kind>,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct ItemId(usize);

/// The attributes of a kind, which go on the item that derives `CustomResource`.
#[derive(Debug)]
pub struct Kind {
    /// The name of the struct that kube writes.
    pub name: String,
    pub deriving_item: ItemId,
    pub layout: KindLayout,
    pub status: Option<ItemId>,
    /// The keys that say which kind it is, and come before `status`.
    pub identity: Vec<Code>,
    /// The other keys of `#[kube]`, in lists that each get an attribute.
    pub details: Vec<Vec<Code>>,
    pub markers: Vec<Code>,
}

/// What the struct that derives `CustomResource` stands for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum KindLayout {
    /// The spec. With `is_filled_in`, an object without a spec is read as one with the default spec.
    Spec { is_optional: bool, is_filled_in: bool },
    /// The root, whose only field is an optional spec.
    WrappedSpec,
    /// The fields beside `metadata`.
    RootFields,
}

#[derive(Debug)]
pub struct Item {
    pub name: String,
    /// Words that distinguish items of one name, the most specific first.
    pub qualifiers: Vec<String>,
    pub docs: String,
    pub markers: Vec<Code>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Struct(Struct),
    Enum(Enum),
    Newtype(RustType),
}

#[derive(Debug)]
pub struct Struct {
    pub fields: Vec<RustField>,
    pub has_default: bool,
}

#[derive(Debug)]
pub struct Enum {
    /// The wire value and the name of each variant.
    pub variants: Vec<(String, String)>,
    /// The value of the `#[default]` variant.
    pub default: Option<String>,
}

#[derive(Debug)]
pub struct RustField {
    pub ident: String,
    pub role: FieldRole,
    pub docs: String,
    pub ty: RustType,
    pub markers: Vec<Code>,
}

#[derive(Debug)]
pub enum FieldRole {
    Property {
        wire: String,
        required: bool,
        default: Option<Value>,
    },
    /// The field holds the unknown properties, which the server keeps though the schema does not name them.
    Unknown,
    /// The field takes a root's `apiVersion` and `kind`, which would otherwise count as unknown and be written twice.
    TypeMeta,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum RustType {
    /// `bool`, `i32`, `i64` or `f64`.
    Primitive(&'static str),
    String,
    /// A type of a dependency, by its path.
    Library {
        path: String,
        has_default: bool,
    },
    Item(ItemId),
    Option(Box<RustType>),
    Vec(Box<RustType>),
    Map(Box<RustType>),
    JsonObject,
}

pub const INT_OR_STRING: &str = "k8s_openapi::apimachinery::pkg::util::intstr::IntOrString";
pub const QUANTITY: &str = "k8s_openapi::apimachinery::pkg::api::resource::Quantity";
pub const TIME: &str = "k8s_openapi::apimachinery::pkg::apis::meta::v1::Time";
pub const TYPE_META: &str = "kube::core::TypeMeta";
pub const VALUE: &str = "serde_json::Value";

impl RustType {
    pub fn library(path: &str) -> Self {
        Self::Library { path: path.into(), has_default: path != TIME }
    }

    pub fn optional(self) -> Self {
        Self::Option(Box::new(self))
    }

    /// Returns whether clippy's `type_complexity` would object. It scores each name in a type by ten times its depth.
    pub fn is_complex(&self) -> bool {
        fn score(ty: &RustType, depth: usize) -> usize {
            let argument = 10 * (depth + 1);
            10 * depth
                + match ty {
                    RustType::Option(inner) | RustType::Vec(inner) => score(inner, depth + 1),
                    RustType::Map(values) => argument + score(values, depth + 1),
                    RustType::JsonObject => 2 * argument,
                    _ => 0,
                }
        }
        score(self, 1) > 250
    }

    /// Returns the type inside all options, lists and maps.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Option(inner) | Self::Vec(inner) | Self::Map(inner) => inner.innermost(),
            _ => self,
        }
    }
}

impl Item {
    pub fn fields(&self) -> &[RustField] {
        match &self.body {
            Body::Struct(body) => &body.fields,
            Body::Enum(_) | Body::Newtype(_) => &[],
        }
    }

    /// Returns the innermost type of each field.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &RustType> {
        let wrapped = if let Body::Newtype(ty) = &self.body { Some(ty) } else { None };
        self.fields().iter().map(|field| &field.ty).chain(wrapped).map(RustType::innermost)
    }
}

impl RustField {
    pub fn wire(&self) -> Option<&str> {
        if let FieldRole::Property { wire, .. } = &self.role { Some(wire) } else { None }
    }

    pub fn default(&self) -> Option<&Value> {
        if let FieldRole::Property { default, .. } = &self.role { default.as_ref() } else { None }
    }

    /// Returns whether `None` is left out, rather than written as the null that the server stores.
    pub fn omits_none(&self) -> bool {
        matches!(
            (&self.ty, &self.role),
            (RustType::Option(_), FieldRole::Property { required: false, default: None, .. })
        )
    }
}

impl Module {
    pub fn add(&mut self, item: Item) -> ItemId {
        self.items.push(item);
        ItemId(self.items.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    /// Returns whether the type has a default that needs no choice of a variant or a time.
    pub fn has_default(&self, ty: &RustType) -> bool {
        match ty {
            RustType::Library { has_default, .. } => *has_default,
            RustType::Item(id) => matches!(self[*id].body, Body::Struct(Struct { has_default: true, .. })),
            _ => true,
        }
    }

    /// Returns the items that a kind uses, depth first.
    pub fn used_by(&self, kind: &Kind) -> IndexSet<ItemId> {
        let mut pending: Vec<ItemId> = kind.status.into_iter().chain([kind.deriving_item]).collect();
        let mut seen = IndexSet::new();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let item = |ty: &RustType| if let RustType::Item(id) = ty { Some(*id) } else { None };
                pending.extend(self[id].parts().rev().filter_map(item));
            }
        }
        seen
    }
}

impl Index<ItemId> for Module {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}

impl IndexMut<ItemId> for Module {
    fn index_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.0]
    }
}
