//! Constraints as `#[crd]` markers.

use crdsmith_schemas::{AdditionalProperties, ExternalDocs, JsonType, Rule, Schema};
use serde_json::{Value, json};

use super::syntax::{Code, flag, optional_setting, setting};
use crate::model::{Bound, Constraints, Scalar, Shape, Type, is_blank, lay_over};

/// What the Rust type and the item around it leave for the markers to say, beside the constraints themselves.
#[derive(Default)]
pub struct Context<'a> {
    /// The format that the Rust type has by itself.
    pub implied_format: Option<&'a str>,
    /// The names of a list's keys, where they are not the wire names.
    pub key_fields: Option<Vec<String>>,
    /// A description that no doc comment gives.
    pub description: Option<&'a str>,
}

/// The markers for one node, without `nullable` and `each`.
pub fn of_node(ty: &Type, context: Context) -> Vec<Code> {
    let (it, misfits) = &split_misfits(ty);
    let mut markers =
        Vec::from_iter(plain_values(ty).map(|values| Code::call("values", values.iter().map(Code::json))));
    markers.extend(bounds(it));
    let patterns = it.patterns.iter().filter(|_| !matches!(ty.shape, Shape::Scalar(Scalar::Quantity)));
    markers.extend(patterns.map(|pattern| setting("pattern", pattern)));
    let format = it.format.as_deref().unwrap_or_default();
    markers.extend((format != context.implied_format.unwrap_or_default()).then(|| setting("format", format)));
    markers.extend(topology(it, context.key_fields));
    markers.extend(flag("preserve_unknown_fields", it.preserve_unknown_fields));
    markers.extend(flag("embedded_resource", it.embedded_resource));
    markers.extend(optional_setting("title", &it.title));
    markers.extend(it.example.as_ref().map(|example| Code::json(example).named("example")));
    markers.extend(it.external_docs.as_ref().map(external_docs));
    markers.extend(it.rules.iter().map(|gated| rule(&gated.rule)));
    markers.extend(keywords(ty, misfits.clone(), context.description));
    markers
}

/// Takes out the keywords that mean nothing on this type, such as a `format` on a list, because markers refuse them.
fn split_misfits(ty: &Type) -> (Constraints, Schema) {
    let (mut it, mut odd) = (ty.constraints.clone(), Constraints::default());
    let is = |json_type| ty.json_type() == Some(json_type);
    if !(is(JsonType::Integer) || is(JsonType::Number) || matches!(ty.shape, Shape::Scalar(Scalar::IntOrString))) {
        (odd.minimum, odd.maximum, odd.multiple_of) = (it.minimum.take(), it.maximum.take(), it.multiple_of.take());
    }
    if !(is(JsonType::String) || ty.is_int_or_string()) {
        (odd.min_length, odd.max_length) = (it.min_length.take(), it.max_length.take());
        odd.patterns = std::mem::take(&mut it.patterns);
    }
    if is(JsonType::Array) || is(JsonType::Object) {
        odd.format = it.format.take();
    }
    if !is(JsonType::Array) {
        (odd.min_items, odd.max_items) = (it.min_items.take(), it.max_items.take());
    }
    if !is(JsonType::Object) {
        (odd.min_properties, odd.max_properties) = (it.min_properties.take(), it.max_properties.take());
    }
    let holder = Type { constraints: odd, ..Type::new(Shape::Scalar(Scalar::String), ty.origin) };
    (it, Schema { ty: None, ..holder.keywords() })
}

/// The whole schema, for lists and maps of free-form values.
pub fn schema(ty: &Type) -> Code {
    Code::json(&json!(spelt_out(ty))).named("schema")
}

fn spelt_out(ty: &Type) -> Schema {
    let description = Some(ty.docs.clone()).filter(|docs| !docs.is_empty());
    let mut node = Schema { description, nullable: ty.optional, ..ty.keywords() };
    match &ty.shape {
        Shape::List(items) => node.items = Some(Box::new(spelt_out(items))),
        Shape::Map(values) => {
            node.additional_properties = Some(AdditionalProperties::Schema(Box::new(spelt_out(values))))
        }
        _ => {}
    }
    ty.junctors().into_iter().for_each(|more| lay_over(&mut node, more));
    node
}

pub fn nullable(ty: &Type) -> Option<Code> {
    flag("nullable = true", ty.optional)
}

/// The allowed values, if the `values` marker can list them.
fn plain_values(ty: &Type) -> Option<&[Value]> {
    let fits: fn(&Value) -> bool = match ty.shape {
        Shape::Scalar(Scalar::String) => Value::is_string,
        Shape::Scalar(Scalar::Integer(_)) => Value::is_i64,
        _ => return None,
    };
    let values = ty.constraints.values.as_deref()?;
    let is_distinct = values.iter().collect::<std::collections::HashSet<_>>().len() == values.len();
    (!values.is_empty() && is_distinct && values.iter().all(fits) && !ty.optional).then_some(values)
}

fn bounds(it: &Constraints) -> impl Iterator<Item = Code> {
    let bound = |name: &str, bound: &Option<Bound>| {
        let Bound { value, exclusive } = bound.as_ref()?;
        Some(Code::number(value).named(name).after(if *exclusive { "exclusive_" } else { "" }))
    };
    let count = |name: &str, count: Option<u64>| Some(Code::number(&count?.into()).named(name));
    let all = [
        bound("minimum", &it.minimum),
        bound("maximum", &it.maximum),
        it.multiple_of.as_ref().map(|step| Code::number(step).named("multiple_of")),
        count("min_length", it.min_length),
        count("max_length", it.max_length),
        count("min_items", it.min_items),
        count("max_items", it.max_items),
        count("min_properties", it.min_properties),
        count("max_properties", it.max_properties),
    ];
    all.into_iter().flatten()
}

fn topology(it: &Constraints, key_fields: Option<Vec<String>>) -> impl Iterator<Item = Code> {
    let list = match key_fields {
        _ if it.list_keys.is_empty() => it.list_type.map(|ty| Code::json(&json!(ty)).named("list_type")),
        Some(fields) => Some(Code::call("list_keys", fields.iter().map(Code::text))),
        None => Some(Code::call("list_keys", it.list_keys.iter().map(|key| Code::string(key)))),
    };
    list.into_iter().chain(it.map_type.map(|ty| Code::json(&json!(ty)).named("map_type")))
}

fn external_docs(docs: &ExternalDocs) -> Code {
    let options = [optional_setting("url", &docs.url), optional_setting("description", &docs.description)];
    Code::call("external_docs", options.into_iter().flatten())
}

fn rule(rule: &Rule) -> Code {
    let arguments = [
        Some(Code::string(&rule.rule)),
        optional_setting("message", &rule.message),
        optional_setting("message_expression", &rule.message_expression),
        optional_setting("reason", &rule.reason),
        optional_setting("field_path", &rule.field_path),
        rule.optional_old_self.map(|on| Code::text(if on { "optional_old_self" } else { "optional_old_self = false" })),
    ];
    Code::call("rule", arguments.into_iter().flatten())
}

/// All that has no marker of its own.
fn keywords(ty: &Type, misfits: Schema, description: Option<&str>) -> Option<Code> {
    let mut rest = Schema {
        description: description.map(str::to_owned),
        values: ty.constraints.values.clone().filter(|_| plain_values(ty).is_none()),
        ..misfits
    };
    ty.constraints.junctors.iter().for_each(|more| lay_over(&mut rest, more.clone()));
    // An int-or-string gets its usual `anyOf` just when it has no keywords of its own.
    if ty.is_int_or_string() && json!(rest) == json!(crate::passes::controller_gen::integer_or_string()) {
        return None;
    }
    rest.int_or_string = ty.is_int_or_string();
    (!is_blank(&rest)).then(|| Code::json(&json!(rest)).named("keywords"))
}
