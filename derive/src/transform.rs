//! Turns markers into the expressions that apply them to a schema at run time.

use crdsmith_markers::{
    AppliesTo, Count, Json, Keyword, ListType, MapType, Marker, Meaning, Rule, Takes, Webhook, Word,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, ExprLit, Lit, Type};

use crate::wire_names::WireField;

/// What the markers are written on.
#[derive(Default)]
pub struct Subject<'a> {
    /// Declares `__Leaf`, the type at the bottom of the value, where it can be named.
    pub leaf: Option<TokenStream>,
    /// The fields, if the subject is a struct.
    pub fields: &'a [WireField],
    /// Whether the subject is a field with a key of its own in an object.
    pub is_property: bool,
}

/// How a marker relates to the schema of its Rust type.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum SchemaAccess {
    Replaces,
    /// The marker needs to see the value's elements, fields or variants.
    ReadsInside,
    /// The marker changes at most the outermost node.
    Outermost,
}

impl SchemaAccess {
    pub fn is_among(self, markers: &[Marker]) -> bool {
        markers.iter().any(|marker| Self::of(&marker.meaning) == self)
    }

    fn of(meaning: &Meaning) -> Self {
        match meaning {
            Meaning::Schema(_) | Meaning::Schemaless => Self::Replaces,
            Meaning::Variants { .. } | Meaning::Each(_) | Meaning::At(..) | Meaning::ListKeys(_) => Self::ReadsInside,
            Meaning::Values(_)
            | Meaning::Keyword(..)
            | Meaning::Root(_)
            | Meaning::IntOrPercent
            | Meaning::Required
            | Meaning::ListType(_)
            | Meaning::MapType(_)
            | Meaning::Immutable { .. }
            | Meaning::OneOf(..)
            | Meaning::Rule(_)
            | Meaning::PreserveUnknownFields
            | Meaning::EmbeddedResource
            | Meaning::Nullable(_)
            | Meaning::Example(_)
            | Meaning::ExternalDocs(_)
            | Meaning::Descriptions(_)
            | Meaning::Default(_)
            | Meaning::Keywords(_)
            | Meaning::Mirrors(_)
            | Meaning::ConvertsFrom(_)
            | Meaning::From(_)
            | Meaning::Gate(_)
            | Meaning::Terraform(_)
            | Meaning::Builtin
            | Meaning::OptionalSpec
            | Meaning::ListKind(_)
            | Meaning::MetadataSchema(_)
            | Meaning::StatusSubresource(_)
            | Meaning::ControllerGen
            | Meaning::ConversionWebhook(_) => Self::Outermost,
        }
    }
}

/// Returns expressions of the runtime's type `Marker`. A replaced schema comes first, as the other markers add to it.
pub fn markers(markers: &[Marker], subject: &Subject<'_>) -> Vec<TokenStream> {
    let (replacing, rest): (Vec<_>, Vec<_>) =
        markers.iter().partition(|marker| SchemaAccess::of(&marker.meaning) == SchemaAccess::Replaces);
    let expression =
        |Marker { name, meaning, .. }: &Marker| Some(marker(name, meaning.applies_to(), &step(meaning, subject)?));
    replacing.into_iter().chain(rest).filter_map(expression).collect()
}

pub fn marker(name: &str, applies_to: Option<AppliesTo>, step: &TokenStream) -> TokenStream {
    let applies_to = optional(applies_to.map(self::applies_to));
    quote!(::crdsmith::__private::Marker { name: #name, applies_to: #applies_to, step: #step })
}

pub fn applies_to(applies_to: AppliesTo) -> TokenStream {
    let variant = format_ident!("{}", format!("{applies_to:?}"));
    quote!(::crdsmith::__private::AppliesTo::#variant)
}

pub fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

/// Returns an expression of the type `Step`; `None` if there is nothing to apply and nothing for rustc to resolve.
fn step(meaning: &Meaning, subject: &Subject<'_>) -> Option<TokenStream> {
    Some(match meaning {
        Meaning::Variants { keep_listed, listed } => variants(*keep_listed, listed, subject),
        Meaning::Values(values) => {
            let values = values.iter().map(value);
            quote!(__Step::Values(::std::vec![#(::crdsmith::__private::json!(#values)),*]))
        }
        Meaning::Keyword(keyword, expr) => self::keyword(*keyword, expr),
        Meaning::Each(inner) => {
            let inner = markers(inner, subject);
            quote!(__Step::Each(::std::vec![#(#inner),*]))
        }
        Meaning::At(path, inner) => {
            let inner = markers(inner, &Subject::default());
            quote!(__Step::At(#path, ::std::vec![#(#inner),*]))
        }
        Meaning::IntOrPercent => quote!(__Step::IntOrPercent),
        Meaning::ListType(ListType::Atomic) => set("x-kubernetes-list-type", "atomic"),
        Meaning::ListType(ListType::Set) => set("x-kubernetes-list-type", "set"),
        Meaning::ListType(ListType::Map) => set("x-kubernetes-list-type", "map"),
        Meaning::ListKeys(keys) => list_keys(keys, subject),
        Meaning::MapType(MapType::Atomic) => set("x-kubernetes-map-type", "atomic"),
        Meaning::MapType(MapType::Granular) => set("x-kubernetes-map-type", "granular"),
        Meaning::Immutable { .. } => quote!(__Step::Immutable),
        Meaning::OneOf(count, members) => one_of(*count, members, subject.fields),
        Meaning::Rule(rule) => self::rule(rule),
        Meaning::PreserveUnknownFields => set("x-kubernetes-preserve-unknown-fields", true),
        Meaning::EmbeddedResource => quote!(__Step::EmbeddedResource),
        Meaning::Schemaless => keywords(quote!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true})),
        Meaning::Nullable(nullable) => quote!(__Step::Nullable(#nullable)),
        Meaning::Example(example) => set("example", json(example)),
        Meaning::ExternalDocs(docs) => {
            set("externalDocs", texts([("url", &docs.url), ("description", &docs.description)]))
        }
        Meaning::Descriptions(false) => quote!(__Step::NoDescriptions),
        Meaning::Default(default) => {
            let default = json(default);
            quote!(__Step::Default(::crdsmith::__private::json!(#default)))
        }
        Meaning::Schema(schema) | Meaning::Keywords(schema) => keywords(json(schema)),
        Meaning::Required if subject.is_property => quote!(__Step::Required),
        // A value without a key is never absent, and descriptions are kept unless a marker says otherwise.
        Meaning::Required | Meaning::Descriptions(true) => return None,

        // The rest are about other types, other outputs, or the root of a kind, whose schema kube writes.
        Meaning::Mirrors(mirrors) => resolve_only(&fields_exist(&mirrors.source, &mirrors.except)),
        Meaning::ConvertsFrom(conversion) => {
            let source = &conversion.source;
            let functions = conversion.with.iter().chain(&conversion.back);
            resolve_only(&quote!(let _: &#source; #(let _ = #functions;)*))
        }
        Meaning::Root(inner) => {
            let inner = markers(inner, &Subject::default());
            resolve_only(&quote!(#(let _ = #inner;)*))
        }
        Meaning::MetadataSchema(schema) => {
            let step = keywords(json(schema));
            resolve_only(&quote!(let _ = #step;))
        }
        Meaning::ConversionWebhook(webhook) => {
            let Webhook { service, url, ca_bundle, review_versions: _ } = &**webhook;
            let service = service.iter().flat_map(|service| {
                [&service.namespace, &service.name].into_iter().chain(&service.path).chain(&service.port)
            });
            let expressions = service.chain(url).chain(ca_bundle);
            resolve_only(&quote!(#(let _ = &#expressions;)*))
        }
        Meaning::From(_)
        | Meaning::Gate(_)
        | Meaning::Terraform(_)
        | Meaning::Builtin
        | Meaning::OptionalSpec
        | Meaning::ListKind(_)
        | Meaning::StatusSubresource(_)
        | Meaning::ControllerGen => return None,
    })
}

/// Has rustc resolve the names in a marker that only the generator acts on.
fn resolve_only(statements: &TokenStream) -> TokenStream {
    quote!({ let _ = || { #statements }; __Step::GeneratorOnly })
}

fn fields_exist(owner: &Type, names: &[Word]) -> TokenStream {
    let names = names.iter().filter_map(Word::ident);
    quote!(let _ = |_value: &#owner| { #(let _ = &_value.#names;)* };)
}

fn variants(keep_listed: bool, listed: &[Word], subject: &Subject<'_>) -> TokenStream {
    let names = listed.iter().map(|word| &word.text);
    let idents: Option<Vec<_>> = listed.iter().map(Word::ident).collect();
    let position = optional(subject.leaf.as_ref().zip(idents).map(|(leaf, idents)| {
        let patterns = idents.iter().map(|ident| quote_spanned!(ident.span()=> __Matched::#ident { .. }));
        quote!(|wire| {
            #leaf
            ::crdsmith::__variants!(__Leaf, [#(#idents)*] => __Named, __Matched);
            let matched = |variant: __Matched| [#(::core::matches!(variant, #patterns)),*].iter().position(|is| *is);
            ::crdsmith::__private::position(wire, &[#(__Named::#idents),*], matched)
        })
    }));
    quote!(__Step::Variants(::crdsmith::__private::VariantFilter {
        keep_listed: #keep_listed,
        listed: &[#(#names),*],
        position: #position,
    }))
}

fn list_keys(keys: &[Word], subject: &Subject<'_>) -> TokenStream {
    let names = keys.iter().map(|key| &key.text);
    let renames = subject.leaf.as_ref().map_or(quote!(&[]), |leaf| {
        let fields_exist = fields_exist(&syn::parse_quote!(__Leaf), keys);
        quote!({ #leaf #fields_exist ::crdsmith::__private::Probe::<__Leaf>::RENAMES })
    });
    quote!(__Step::ListKeys { keys: &[#(#names),*], renames: #renames })
}

fn one_of(count: Count, members: &[Word], fields: &[WireField]) -> TokenStream {
    // The caller reports a member that is not a property.
    let names = members.iter().filter_map(|member| WireField::find(fields, &member.text)?.key.as_ref());
    let (at_least_one, at_most_one) = match count {
        Count::ExactlyOne => (true, true),
        Count::AtMostOne => (false, true),
        Count::AtLeastOne => (true, false),
    };
    quote!(__Step::OneOf { members: &[#(#names),*], at_least_one: #at_least_one, at_most_one: #at_most_one })
}

fn keyword(keyword: Keyword, expr: &Expr) -> TokenStream {
    let value = match keyword.takes() {
        Takes::Text => text(expr),
        Takes::Number | Takes::Count => value(expr),
    };
    let name = keyword.name();
    quote!(__Step::Keyword(#name, ::crdsmith::__private::json!(#value)))
}

fn rule(rule: &Rule) -> TokenStream {
    let members = texts([
        ("rule", &Some(rule.rule.clone())),
        ("message", &rule.message),
        ("messageExpression", &rule.message_expression),
        ("reason", &rule.reason),
        ("fieldPath", &rule.field_path),
    ]);
    let optional_old_self = rule.optional_old_self;
    quote!(__Step::Rule { rule: ::crdsmith::__private::json!(#members), optional_old_self: #optional_old_self })
}

fn set(keyword: &str, json: impl ToTokens) -> TokenStream {
    keywords(quote!({ #keyword: #json }))
}

fn keywords(json: TokenStream) -> TokenStream {
    quote!(__Step::Keywords(::crdsmith::__private::json!(#json)))
}

fn texts<const N: usize>(members: [(&str, &Option<Expr>); N]) -> TokenStream {
    let members = members.into_iter().filter_map(|(key, expr)| {
        let text = text(expr.as_ref()?);
        Some(quote!(#key: #text))
    });
    quote!({ #(#members),* })
}

/// Uses a method call, which also works on a `Regex` inside a `LazyLock`.
fn text(expr: &Expr) -> TokenStream {
    quote!((#expr).to_string())
}

fn json(json: &Json) -> TokenStream {
    match json {
        Json::Null => quote!(null),
        Json::Array(items) => {
            let items = items.iter().map(self::json);
            quote!([#(#items),*])
        }
        Json::Object(members) => {
            let (keys, values): (Vec<_>, Vec<_>) = members.iter().map(|(key, value)| (key, self::json(value))).unzip();
            quote!({ #(#keys: #values),* })
        }
        Json::Expr(expr) => value(expr),
    }
}

/// Without a type, rustc would make `8 * 1024 * 1024 * 1024` an `i32`.
fn value(expr: &Expr) -> TokenStream {
    if is_untyped_integer(expr) { quote!((::core::convert::identity::<i128>(#expr))) } else { quote!((#expr)) }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any other expression has a type of its own")]
fn is_untyped_integer(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(literal), .. }) => literal.suffix().is_empty(),
        Expr::Binary(binary) => is_untyped_integer(&binary.left) && is_untyped_integer(&binary.right),
        Expr::Unary(unary) => is_untyped_integer(&unary.expr),
        Expr::Paren(paren) => is_untyped_integer(&paren.expr),
        Expr::Group(group) => is_untyped_integer(&group.expr),
        _ => false,
    }
}
