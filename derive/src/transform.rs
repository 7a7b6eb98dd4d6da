//! Markers as the run-time steps that put them into a schema.

use crdsmith_markers::{Count, Json, Keyword, ListType, MapType, Marker, Meaning, Rule, Takes, Webhook, Word};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, Field, Fields, Lit, Type};

use crate::attributes;

/// What the markers are on.
#[derive(Default)]
pub struct Subject<'a> {
    /// Declares `__Leaf`, the type at the bottom of the value, where it can be named.
    pub leaf: Option<TokenStream>,
    pub fields: Option<&'a Fields>,
}

/// Expressions of type `Step`. A given schema comes first, as the other steps add to it.
pub fn steps(markers: &[Marker], subject: &Subject<'_>) -> Vec<TokenStream> {
    let (given, rest): (Vec<_>, Vec<_>) =
        markers.iter().partition(|marker| matches!(marker.meaning, Meaning::Schema(_) | Meaning::Schemaless));
    given.into_iter().chain(rest).filter_map(|marker| step(&marker.meaning, subject)).collect()
}

fn step(meaning: &Meaning, subject: &Subject<'_>) -> Option<TokenStream> {
    Some(match meaning {
        Meaning::Variants { keep_listed, listed } => variants(*keep_listed, listed, subject),
        Meaning::Values(values) => {
            let values = values.iter().map(value);
            set("enum", quote!([#(#values),*]))
        }
        Meaning::Keyword(keyword, expr) => self::keyword(*keyword, expr),
        Meaning::Each(markers) => {
            let steps = steps(markers, subject);
            quote!(__Step::Each(::std::vec![#(#steps),*]))
        }
        Meaning::At(path, markers) => {
            let steps = steps(markers, &Subject::default());
            quote!(__Step::At(#path, ::std::vec![#(#steps),*]))
        }
        Meaning::IntOrPercent => quote!(__Step::IntOrPercent),
        Meaning::ListType(ListType::Atomic) => set("x-kubernetes-list-type", "atomic"),
        Meaning::ListType(ListType::Set) => set("x-kubernetes-list-type", "set"),
        Meaning::ListType(ListType::Map) => set("x-kubernetes-list-type", "map"),
        Meaning::ListKeys(keys) => list_keys(keys, subject),
        Meaning::MapType(MapType::Atomic) => set("x-kubernetes-map-type", "atomic"),
        Meaning::MapType(MapType::Granular) => set("x-kubernetes-map-type", "granular"),
        Meaning::Immutable { .. } => quote!(__Step::Immutable),
        Meaning::OneOf(count, members) => one_of(*count, members, subject.fields?),
        Meaning::Rule(rule) => self::rule(rule),
        Meaning::PreserveUnknownFields => set("x-kubernetes-preserve-unknown-fields", true),
        Meaning::EmbeddedResource => set("x-kubernetes-embedded-resource", true),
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
        _ => {
            let names = names_in(meaning)?;
            quote!({ let _ = || { #names }; __Step::Nothing })
        }
    })
}

/// Statements that have rustc resolve the names in a marker that only the generator can act on.
fn names_in(meaning: &Meaning) -> Option<TokenStream> {
    Some(match meaning {
        Meaning::Mirrors(mirrors) => fields_exist(&mirrors.source, &mirrors.except),
        Meaning::ConvertsFrom(conversion) => {
            let source = &conversion.source;
            let functions = conversion.with.iter().chain(&conversion.back);
            quote!(let _: &#source; #(let _ = #functions;)*)
        }
        Meaning::Root(markers) => {
            let steps = steps(markers, &Subject::default());
            quote!(#(let _ = #steps;)*)
        }
        Meaning::MetadataSchema(schema) => {
            let step = keywords(json(schema));
            quote!(let _ = #step;)
        }
        Meaning::ConversionWebhook(webhook) => {
            let Webhook { service, url, ca_bundle, .. } = &**webhook;
            let service =
                service.iter().flat_map(|it| [&it.namespace, &it.name].into_iter().chain(&it.path).chain(&it.port));
            let expressions = service.chain(url).chain(ca_bundle);
            quote!(#(let _ = &#expressions;)*)
        }
        _ => return None,
    })
}

fn fields_exist(owner: &Type, names: &[Word]) -> TokenStream {
    let names = names.iter().filter_map(Word::ident);
    quote!(let _ = |_value: &#owner| { #(let _ = &_value.#names;)* };)
}

fn variants(keep_listed: bool, listed: &[Word], subject: &Subject<'_>) -> TokenStream {
    let names = listed.iter().map(|word| &word.text);
    let idents: Option<Vec<_>> = listed.iter().map(Word::ident).collect();
    let is_listed =
        subject.leaf.as_ref().zip(idents).map_or(quote!(|_| ::core::option::Option::None), |(leaf, idents)| {
            let patterns = idents.iter().map(|ident| quote_spanned!(ident.span()=> __Matched::#ident { .. }));
            quote!(|wire| {
                #leaf
                ::crdsmith::__variants!(__Leaf, [#(#idents)*] => __Named, __Matched);
                let matches = |it: __Matched| ::core::matches!(it, #(#patterns)|*);
                ::crdsmith::__private::is_listed(wire, &[#(__Named::#idents),*], matches)
            })
        });
    quote!(__Step::Variants { keep_listed: #keep_listed, names: &[#(#names),*], is_listed: #is_listed })
}

fn list_keys(keys: &[Word], subject: &Subject<'_>) -> TokenStream {
    let names = keys.iter().map(|key| &key.text);
    let renames = subject.leaf.as_ref().map_or(quote!(&[]), |leaf| {
        let fields_exist = fields_exist(&syn::parse_quote!(__Leaf), keys);
        quote!({ #leaf #fields_exist ::crdsmith::__private::Probe::<__Leaf>::RENAMES })
    });
    quote!(__Step::ListKeys { keys: &[#(#names),*], renames: #renames })
}

fn one_of(count: Count, members: &[Word], fields: &Fields) -> TokenStream {
    let names = members.iter().filter_map(|member| {
        let field = fields.iter().find(|field| field.ident.as_ref().is_some_and(|name| name.unraw() == member.text))?;
        wire_name(field)
    });
    let (at_least_one, at_most_one) = (count != Count::AtMostOne, count != Count::AtLeastOne);
    quote!(__Step::OneOf { members: &[#(#names),*], at_least_one: #at_least_one, at_most_one: #at_most_one })
}

/// A field's wire name, but for case and dashes.
pub fn wire_name(field: &Field) -> Option<String> {
    let renamed = attributes::serde_string(&field.attrs, "rename").map(|name| name.value());
    renamed.or_else(|| Some(field.ident.as_ref()?.unraw().to_string()))
}

fn keyword(keyword: Keyword, expr: &Expr) -> TokenStream {
    let value = if keyword.takes() == Takes::Text { text(expr) } else { value(expr) };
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

/// By a method call, which also reaches a `Regex` inside a `LazyLock`.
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
            let (keys, values): (Vec<_>, Vec<_>) = members.iter().map(|(key, it)| (key, self::json(it))).unzip();
            quote!({ #(#keys: #values),* })
        }
        Json::Expr(expr) => value(expr),
    }
}

/// Left to itself, rustc would make `8 * 1024 * 1024 * 1024` an `i32`.
fn value(expr: &Expr) -> TokenStream {
    if is_untyped_integer(expr) { quote!((::core::convert::identity::<i128>(#expr))) } else { quote!((#expr)) }
}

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
