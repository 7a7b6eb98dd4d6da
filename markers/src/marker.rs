//! Markers as they are written.

use proc_macro2::Span;
use syn::{Expr, Ident, LitStr, Path, Type};

use crate::Json;

#[derive(Clone)]
pub struct Marker {
    /// Its name in the [`crate::TABLE`].
    pub name: &'static str,
    /// Where the name is.
    pub span: Span,
    pub meaning: Meaning,
}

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
    /// The path is dotted wire names, none of them empty.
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
    /// The path is dotted wire names, none of them empty.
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

/// A name in a marker, written as an identifier or a string.
#[derive(Clone, Debug)]
pub struct Word {
    /// Without `r#` or quotes.
    pub text: String,
    /// It is written as a string, so it is a wire name.
    pub quoted: bool,
    pub span: Span,
}

impl Word {
    /// The identifier that it names, if it is written as one.
    pub fn ident(&self) -> Option<Ident> {
        if self.quoted {
            return None;
        }
        let parse = |text: &str| syn::parse_str::<Ident>(text).ok();
        let mut ident = parse(&self.text).or_else(|| parse(&format!("r#{}", self.text)))?;
        ident.set_span(self.span);
        Some(ident)
    }
}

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
    /// An empty format takes away the one that the type implies.
    Format,
    MinItems,
    MaxItems,
    MinProperties,
    MaxProperties,
    Title,
}

impl Keyword {
    /// Its name in JSON Schema.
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

    pub fn takes(self) -> Takes {
        match self {
            Self::Minimum | Self::Maximum | Self::ExclusiveMinimum | Self::ExclusiveMaximum | Self::MultipleOf => {
                Takes::Number
            }
            Self::Pattern | Self::Format | Self::Title => Takes::Text,
            _ => Takes::Count,
        }
    }
}

/// What the expression of a [`Keyword`] must evaluate to.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Takes {
    Number,
    /// A whole number from 0.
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
    /// Rust names of the old type's fields, or dotted wire paths into it.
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

/// It has either a `service` or a `url`.
#[derive(Clone)]
pub struct Webhook {
    pub service: Option<Service>,
    pub url: Option<Expr>,
    pub ca_bundle: Option<Expr>,
    /// Never empty: `v1` where the marker does not say.
    pub review_versions: Vec<Word>,
}

#[derive(Clone)]
pub struct Service {
    pub namespace: Expr,
    pub name: Expr,
    pub path: Option<Expr>,
    pub port: Option<Expr>,
}
