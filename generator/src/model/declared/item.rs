use std::collections::BTreeMap;

use crdsmith_schemas::Origin;
use serde_json::Value;

use super::{ConvertsFrom, CrateId, FieldSource, Markers, Mirror, OneOf, Type};
use crate::model::{Gate, TerraformOptions};

/// A struct or an enum.
#[derive(Clone, Debug)]
pub struct Item {
    /// The identifier, without generic arguments.
    pub name: String,
    /// The crate and the modules that it is defined in.
    pub module: Vec<String>,
    /// The generic arguments of this use.
    pub arguments: Vec<Type>,
    /// Set if one of [`super::Declarations::crates`] defines it.
    pub defined_in: Option<CrateId>,
    /// How each crate's generated code names it. A crate that cannot has no entry.
    pub spellings: BTreeMap<CrateId, Spelling>,
    /// Its name in Kubernetes' OpenAPI, such as `io.k8s.api.core.v1.Affinity`.
    pub core: Option<String>,
    /// Markdown, with rustdoc's links as plain text and no hidden doctest lines.
    pub docs: String,
    pub body: Body,
    /// Properties with a fixed string that serde writes, though they are no field and may be missing: the `apiVersion`
    /// and `kind` of a core resource, or the tag of a struct.
    pub constants: Vec<(String, String)>,
    /// What is on the wire in place of the body: under `from`, `try_from` or `into`, or a hand-written schema.
    pub wire_as: Option<Type>,
    pub denies_unknown_fields: bool,
    pub markers: Markers,
    pub one_ofs: Vec<OneOf>,
    pub mirrors: Vec<Mirror>,
    pub converts_from: Vec<ConvertsFrom>,
    /// The last segments of the traits that it derives or implements, such as `Clone` and `Default`.
    pub traits: Vec<String>,
    pub origin: Origin,
}

impl Item {
    /// Every field of a struct. An enum has none.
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

    /// The fields of a struct that are part of the API.
    pub fn serialized_fields(&self) -> impl Iterator<Item = &Field> {
        self.struct_fields().iter().filter(|field| field.wire != Wire::Skipped)
    }

    /// The fields of a struct, or of all the variants of an enum.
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

/// A type as seen from where a crate includes its generated code.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// Valid as a type and as a pattern's path, without generic arguments: `crate::redis::RedisSpec`.
    pub path: String,
    /// Its generic arguments as they follow `path`, such as `<'static, ::uuid::Uuid, 3>`. Empty if it has none.
    pub arguments: String,
    /// All its fields are visible, and it is not a foreign `#[non_exhaustive]` type.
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

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Style {
    Named,
    /// On the wire it is its only field that is not skipped: a tuple of one, or `#[serde(transparent)]`.
    Newtype,
    Tuple,
    Unit,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As it is written after a dot: `storage_class`, `r#type` or `0`.
    pub member: String,
    pub wire: Wire,
    /// Markdown.
    pub docs: String,
    pub ty: Type,
    pub missing: Missing,
    /// A marker makes it required, whatever serde does when it is missing.
    pub required: bool,
    /// It has `skip_serializing_if` or `skip_serializing`.
    pub may_be_omitted: bool,
    pub markers: Markers,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    /// The `from` marker.
    pub source: Option<FieldSource>,
    pub origin: Origin,
}

impl Field {
    /// As markers spell it.
    pub fn rust_name(&self) -> &str {
        self.member.trim_start_matches("r#")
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
    /// Under this name; in a tuple, its index.
    Named(String),
    Flattened,
    Skipped,
    /// The `metadata` of a kind, which the server describes itself.
    Envelope,
}

/// What serde does when a field is not there.
#[derive(Clone, Debug)]
pub enum Missing {
    /// It fails: the field is required.
    Fails,
    /// It fills in `None`, or a default that is null or that `skip_serializing_if` leaves out.
    Unset,
    /// It fills in this value, here without null members.
    Default(Value),
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub ident: String,
    /// The wire name. `None` if serde skips the variant.
    pub wire: Option<String>,
    /// Markdown.
    pub docs: String,
    pub fields: Fields,
    /// `#[serde(other)]`.
    pub other: bool,
    /// `#[serde(untagged)]` on this variant alone.
    pub untagged: bool,
    pub gate: Option<Gate>,
    pub origin: Origin,
}
