//! Structs and enums, with their fields and variants.

use std::collections::BTreeMap;

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{ConvertsFrom, CrateId, FieldSource, Markers, Mirror, OneOf, Shape, Type};
use crate::model::{Gate, TerraformOptions};

/// A struct or an enum.
#[derive(Clone, Debug)]
pub struct Item {
    /// The identifier, without generic arguments.
    pub name: String,
    /// The crate and the modules that define the item.
    pub module: Vec<String>,
    /// The generic arguments of this use.
    pub arguments: Vec<Type>,
    /// The defining crate, if it is one of [`super::Declarations::crates`].
    pub defined_in: Option<CrateId>,
    /// The path by which each crate's generated code names the item. A crate that cannot has no entry.
    pub spellings: BTreeMap<CrateId, Spelling>,
    /// A core type's name in Kubernetes' OpenAPI, such as `io.k8s.api.core.v1.Affinity`.
    pub core: Option<String>,
    /// Markdown, with rustdoc's links as plain text and no hidden doctest lines.
    pub docs: String,
    pub body: Body,
    /// Properties with a fixed string that serde writes, though they are no field and may be missing: the `apiVersion`
    /// and `kind` of a core resource, or the tag of a struct.
    pub constants: Vec<(String, String)>,
    /// The type that is on the wire instead of the body: under `from`, `try_from` or `into`, or a hand-written schema.
    pub wire_as: Option<Type>,
    pub denies_unknown_fields: bool,
    pub markers: Markers,
    pub one_ofs: Vec<OneOf>,
    pub mirrors: Vec<Mirror>,
    pub converts_from: Vec<ConvertsFrom>,
    /// The last segments of the traits that the item derives or implements, such as `Clone` and `Default`.
    pub traits: Vec<String>,
    pub origin: Origin,
}

impl Item {
    /// Returns the Rust path of the definition, such as `lamps::v1::LampSpec`.
    pub(crate) fn path(&self) -> String {
        format!("{}::{}", self.module.join("::"), self.name)
    }

    /// Lists every field of a struct. An enum has none.
    pub fn struct_fields(&self) -> &[Field] {
        match &self.body {
            Body::Struct(body) => &body.fields,
            Body::Enum { .. } => &[],
        }
    }

    /// Lists the variants of an enum. A struct has none.
    pub(crate) fn variants(&self) -> &[Variant] {
        match &self.body {
            Body::Struct(_) => &[],
            Body::Enum { variants, .. } => variants,
        }
    }

    /// Returns whether serde converts the item to and from another type, so that its fields are not on the wire.
    pub(crate) fn has_serde_stand_in(&self) -> bool {
        self.wire_as.as_ref().is_some_and(|ty| !matches!(ty.shape, Shape::Described(_)))
    }

    /// Returns how an enum is tagged; `None` for a struct.
    pub(crate) fn tagging(&self) -> Option<&Tagging> {
        match &self.body {
            Body::Struct(_) => None,
            Body::Enum { tagging, .. } => Some(tagging),
        }
    }

    /// Returns the fields of the variant at an index, or of the struct.
    pub(crate) fn body_at(&self, variant: usize) -> &Fields {
        match &self.body {
            Body::Struct(body) => body,
            Body::Enum { variants, .. } => &variants[variant].fields,
        }
    }

    /// Lists the fields of a struct that serde does not skip.
    pub fn serialized_fields(&self) -> impl Iterator<Item = &Field> {
        self.struct_fields().iter().filter(|field| field.wire != Wire::Skipped)
    }

    /// Lists the fields of a struct, or of all the variants of an enum.
    pub fn all_fields(&self) -> impl Iterator<Item = &Field> {
        let bodies = match &self.body {
            Body::Struct(body) => vec![body],
            Body::Enum { variants, .. } => variants.iter().map(|variant| &variant.fields).collect(),
        };
        bodies.into_iter().flat_map(|body| &body.fields)
    }

    pub fn all_fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        let bodies = match &mut self.body {
            Body::Struct(body) => vec![body],
            Body::Enum { variants, .. } => variants.iter_mut().map(|variant| &mut variant.fields).collect(),
        };
        bodies.into_iter().flat_map(|body| &mut body.fields)
    }

    pub fn implements(&self, trait_name: &str) -> bool {
        self.traits.iter().any(|known| known == trait_name)
    }
}

/// The path of a type, as seen from the module where a crate includes its generated code.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// The path without generic arguments, such as `crate::redis::RedisSpec`. It is valid in a type and in a pattern.
    pub path: String,
    /// The generic arguments as they follow `path`, such as `<'static, ::uuid::Uuid, 3>`. Empty if there are none.
    pub arguments: String,
    /// All the fields are visible, and the type is not a foreign `#[non_exhaustive]` type.
    pub transparent: bool,
}

#[derive(Clone, Debug)]
pub enum Body {
    Struct(Fields),
    Enum { tagging: Tagging, variants: Vec<Variant> },
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

#[derive(Clone, Debug)]
pub struct Fields {
    pub style: Style,
    /// Every field, also those that serde skips.
    pub fields: Vec<Field>,
}

impl Fields {
    /// Returns the index of the field whose value is the whole of the struct or variant on the wire: that of a
    /// newtype, or a flattened map that has no field beside it.
    pub(crate) fn transparent_field(&self) -> Option<usize> {
        let mut written = self.fields.iter().enumerate().filter(|(_, field)| field.wire != Wire::Skipped);
        let (index, only) = written.next().filter(|_| written.next().is_none())?;
        let is_flattened_map =
            only.wire == Wire::Flattened && matches!(only.ty.shape, Shape::Map { .. } | Shape::AnyObject);
        (self.style == Style::Newtype || (self.style == Style::Named && is_flattened_map)).then_some(index)
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Style {
    Named,
    /// The value on the wire is the only field that is not skipped, as in a tuple of one, or under `#[serde(transparent)]`.
    Newtype,
    Tuple,
    Unit,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// The name as Rust writes it after a dot: `storage_class`, `r#type` or `0`.
    pub member: String,
    pub wire: Wire,
    /// The doc comment, as Markdown.
    pub docs: String,
    pub ty: Type,
    pub missing: Missing,
    /// A marker makes the field required, whatever serde does when it is missing.
    pub required: bool,
    /// The field has `skip_serializing_if` or `skip_serializing`.
    pub may_be_omitted: bool,
    pub markers: Markers,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    /// The `from` marker.
    pub source: Option<FieldSource>,
    pub origin: Origin,
}

impl Field {
    /// Returns the name as markers spell it, without `r#`.
    pub fn rust_name(&self) -> &str {
        self.member.trim_start_matches("r#")
    }

    /// Returns whether serde writes null when the field is `None`.
    pub(crate) fn writes_null(&self) -> bool {
        !self.may_be_omitted && self.ty.is_option()
    }

    pub fn wire_name(&self) -> Option<&str> {
        match &self.wire {
            Wire::Named(name) => Some(name),
            Wire::Envelope => Some("metadata"),
            Wire::Flattened | Wire::Skipped => None,
        }
    }
}

/// How a field appears on the wire.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Wire {
    /// The field has this wire name; in a tuple, its index.
    Named(String),
    Flattened,
    Skipped,
    /// The `metadata` of a kind, which the server describes itself.
    Envelope,
}

/// What serde does when a field is missing.
#[derive(Clone, Debug)]
pub enum Missing {
    /// serde fails: the field is required.
    Fails,
    /// serde fills in `None`, or a default that is null or that `skip_serializing_if` leaves out.
    Unset,
    /// serde fills in this value, here without null members.
    Default(Value),
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub ident: String,
    /// The wire name. `None` if serde skips the variant.
    pub wire: Option<String>,
    /// The doc comment, as Markdown.
    pub docs: String,
    pub fields: Fields,
    /// The variant has `#[serde(other)]`. The schema lists it as any other, so that the server refuses a misspelt name.
    pub other: bool,
    /// `#[serde(untagged)]` on this variant alone.
    pub untagged: bool,
    pub gate: Option<Gate>,
    pub origin: Origin,
}

impl Variant {
    /// Returns whether two variants have the same name and form on the wire, whatever their fields are.
    pub(crate) fn is_written_like(&self, other: &Self) -> bool {
        (&self.wire, self.untagged, self.fields.style) == (&other.wire, other.untagged, other.fields.style)
    }

    /// Returns whether this is a unit variant, or one that holds `()`.
    pub(crate) fn is_empty(&self) -> bool {
        let is_unit = |field: &Field| matches!(&field.ty.shape, Shape::Tuple(members) if members.is_empty());
        match self.fields.style {
            Style::Unit => true,
            Style::Newtype => self.fields.fields.iter().all(is_unit),
            Style::Named | Style::Tuple => false,
        }
    }

    /// Returns the name of the property that holds the variant's fields; `None` if they are in the enum's own object.
    pub(crate) fn payload_property<'a>(&'a self, tagging: &'a Tagging) -> Option<&'a str> {
        match tagging {
            _ if self.untagged => None,
            Tagging::External => self.wire.as_deref(),
            Tagging::Adjacent { content, .. } => Some(content),
            Tagging::Internal { .. } | Tagging::Untagged => None,
        }
    }
}
