//! Markers as they are written.

use proc_macro2::Span;
use syn::{Expr, LitStr, Path, Type};

use crate::applies_to::AppliesTo;
use crate::json::Json;
use crate::word::Word;

/// One item of a `#[crd(..)]` attribute.
#[derive(Clone)]
pub struct Marker {
    /// The marker's name in the [`crate::TABLE`].
    pub name: &'static str,
    /// The span of the name.
    pub span: Span,
    pub meaning: Meaning,
}

/// What a marker says, with its arguments.
///
/// Match on this enum without a wildcard, so that a new marker does not compile until every consumer handles it.
#[derive(Clone)]
pub enum Meaning {
    /// `only(..)` or `except(..)`.
    Variants {
        keep_listed: bool,
        listed: Vec<Word>,
    },
    Values(Vec<Expr>),
    /// `minimum = ..` and every other marker that gives one OpenAPI keyword its value.
    Keyword(Keyword, Box<Expr>),
    Each(Vec<Marker>),
    /// The string is a [`FieldPath`](crate::FieldPath) that names a field.
    At(LitStr, Vec<Marker>),
    /// Markers for the whole object of a kind.
    Root(Vec<Marker>),
    IntOrPercent,
    Required,
    ListType(ListType),
    ListKeys(Vec<Word>),
    MapType(MapType),
    Immutable {
        once_set: bool,
    },
    OneOf(Count, Vec<Word>),
    Rule(Box<Rule>),
    PreserveUnknownFields,
    EmbeddedResource,
    Schemaless,
    Nullable(bool),
    Example(Json),
    ExternalDocs(Box<ExternalDocs>),
    Descriptions(bool),
    Default(Json),
    Schema(Json),
    Keywords(Json),
    Mirrors(Box<Mirrors>),
    ConvertsFrom(Box<ConvertsFrom>),
    /// The string is a [`FieldPath`](crate::FieldPath) that names a field.
    From(LitStr),
    Gate(LitStr),
    Terraform(Terraform),
    Builtin,
    OptionalSpec,
    ListKind(LitStr),
    MetadataSchema(Json),
    StatusSubresource(bool),
    ControllerGen,
    ConversionWebhook(Box<Webhook>),
}

impl Meaning {
    /// Returns the types of value that the marker applies to; `None` if the type's JSON form does not decide that.
    pub fn applies_to(&self) -> Option<AppliesTo> {
        match self {
            Self::Keyword(keyword, _) => keyword.applies_to(),
            Self::Values(_) => Some(AppliesTo::Scalars),
            Self::Each(_) => Some(AppliesTo::Collections),
            Self::IntOrPercent => Some(AppliesTo::IntOrString),
            Self::ListType(_) | Self::ListKeys(_) => Some(AppliesTo::Lists),
            Self::MapType(_) | Self::EmbeddedResource => Some(AppliesTo::Objects),
            Self::Variants { .. }
            | Self::At(..)
            | Self::Root(_)
            | Self::Required
            | Self::Immutable { .. }
            | Self::OneOf(..)
            | Self::Rule(_)
            | Self::PreserveUnknownFields
            | Self::Schemaless
            | Self::Nullable(_)
            | Self::Example(_)
            | Self::ExternalDocs(_)
            | Self::Descriptions(_)
            | Self::Default(_)
            | Self::Schema(_)
            | Self::Keywords(_)
            | Self::Mirrors(_)
            | Self::ConvertsFrom(_)
            | Self::From(_)
            | Self::Gate(_)
            | Self::Terraform(_)
            | Self::Builtin
            | Self::OptionalSpec
            | Self::ListKind(_)
            | Self::MetadataSchema(_)
            | Self::StatusSubresource(_)
            | Self::ControllerGen
            | Self::ConversionWebhook(_) => None,
        }
    }
}

/// An OpenAPI keyword that has a marker of its own.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Keyword {
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    Pattern,
    /// An empty format removes the one that the type implies.
    Format,
    MinItems,
    MaxItems,
    MinProperties,
    MaxProperties,
    Title,
}

impl Keyword {
    /// Returns the keyword's name in JSON Schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::Minimum => "minimum",
            Self::Maximum => "maximum",
            Self::ExclusiveMinimum => "exclusiveMinimum",
            Self::ExclusiveMaximum => "exclusiveMaximum",
            Self::MultipleOf => "multipleOf",
            Self::MinLength => "minLength",
            Self::MaxLength => "maxLength",
            Self::Pattern => "pattern",
            Self::Format => "format",
            Self::MinItems => "minItems",
            Self::MaxItems => "maxItems",
            Self::MinProperties => "minProperties",
            Self::MaxProperties => "maxProperties",
            Self::Title => "title",
        }
    }

    /// Returns the type of the keyword's value.
    pub fn takes(self) -> Takes {
        match self {
            Self::Minimum | Self::Maximum | Self::ExclusiveMinimum | Self::ExclusiveMaximum | Self::MultipleOf => {
                Takes::Number
            }
            Self::Pattern | Self::Format | Self::Title => Takes::Text,
            Self::MinLength
            | Self::MaxLength
            | Self::MinItems
            | Self::MaxItems
            | Self::MinProperties
            | Self::MaxProperties => Takes::Count,
        }
    }

    fn applies_to(self) -> Option<AppliesTo> {
        match self {
            Self::Minimum | Self::Maximum | Self::ExclusiveMinimum | Self::ExclusiveMaximum | Self::MultipleOf => {
                Some(AppliesTo::Numbers)
            }
            Self::MinLength | Self::MaxLength | Self::Pattern => Some(AppliesTo::Strings),
            Self::Format => Some(AppliesTo::Scalars),
            Self::MinItems | Self::MaxItems => Some(AppliesTo::Lists),
            Self::MinProperties | Self::MaxProperties => Some(AppliesTo::Objects),
            Self::Title => None,
        }
    }
}

/// What the expression of a [`Keyword`] must evaluate to.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Takes {
    Number,
    /// A non-negative integer.
    Count,
    Text,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ListType {
    Atomic,
    Set,
    Map,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum MapType {
    Atomic,
    Granular,
}

/// How many fields of a one-of can be set.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Count {
    ExactlyOne,
    AtMostOne,
    AtLeastOne,
}

#[derive(Clone)]
pub struct Rule {
    pub rule: Expr,
    pub message: Option<Expr>,
    pub message_expression: Option<Expr>,
    pub reason: Option<Expr>,
    pub field_path: Option<Expr>,
    pub optional_old_self: bool,
    pub gate: Option<LitStr>,
}

#[derive(Clone)]
pub struct ExternalDocs {
    pub url: Option<Expr>,
    pub description: Option<Expr>,
}

#[derive(Clone)]
pub struct Mirrors {
    pub source: Type,
    pub except: Vec<Word>,
}

#[derive(Clone)]
pub struct ConvertsFrom {
    pub source: Type,
    /// Rust names of the old type's fields, or field paths into it.
    pub dropped: Vec<Word>,
    pub with: Option<Path>,
    pub back: Option<Path>,
}

#[derive(Clone)]
pub struct Terraform {
    pub name: Option<LitStr>,
    pub sensitive: bool,
    pub computed: bool,
    pub json: bool,
    pub skip: bool,
}

/// A conversion webhook, which has either a `service` or a `url`.
#[derive(Clone)]
pub struct Webhook {
    pub service: Option<Service>,
    pub url: Option<Expr>,
    pub ca_bundle: Option<Expr>,
    /// The versions of `ConversionReview`. The default is `v1`, so the list is never empty.
    pub review_versions: Vec<Word>,
}

#[derive(Clone)]
pub struct Service {
    pub namespace: Expr,
    pub name: Expr,
    pub path: Option<Expr>,
    pub port: Option<Expr>,
}
