//! Constraints as `#[crd]` markers.

use std::collections::HashSet;

use crdsmith_schemas::{AdditionalProperties, ExternalDocs, JsonType, Keyword, Rule, Schema};
use serde_json::{Value, json};

use super::syntax::{Code, flag, optional_setting};
use crate::model::{Bound, Constraints, Scalar, Shape, Type, lay_over};
use crate::passes::controller_gen::integer_or_string;

/// What the markers of a node depend on, apart from its constraints.
#[derive(Default)]
pub struct MarkerContext<'a> {
    /// The format that the Rust type implies.
    pub implied_format: Option<&'a str>,
    /// The Rust names of a list's key fields, if its items are a struct of this crate.
    pub key_fields: Option<Vec<String>>,
    /// A description that no doc comment gives.
    pub description: Option<&'a str>,
}

/// Returns the markers for one node, without `nullable` and `each`.
pub fn of_node(ty: &Type, context: MarkerContext) -> Vec<Code> {
    let Constraints {
        minimum,
        maximum,
        multiple_of,
        patterns,
        format,
        list_type,
        list_keys,
        map_type,
        preserve_unknown_fields,
        embedded_resource,
        title,
        example,
        external_docs,
        deprecations: _,
        rules,
        // `plain_values`, `count_bound`, `nullable` and `raw_keywords` read these.
        values: _,
        min_length: _,
        max_length: _,
        min_items: _,
        max_items: _,
        min_properties: _,
        max_properties: _,
        nullable: _,
        default: _,
        junctors: _,
        // The marker `controller_gen` on the kind stands for this.
        exact: _,
        // Lifting sets none of these, and origins are not written.
        int_or_percent: _,
        key_rule: _,
        immutable: _,
        keeps_null: _,
        hide_descriptions: _,
        origins: _,
    } = &ty.constraints;
    let bound = |bound: &Option<Bound>, inclusive: Keyword, exclusive: Keyword| {
        let bound = bound.as_ref()?;
        assignment(ty, if bound.exclusive { exclusive } else { inclusive }, Code::number(&bound.value))
    };
    let flag_for = |keyword: Keyword, is_on: bool| flag(keyword.field_name(), is_on && has_marker(ty, keyword));

    let mut markers = vec![
        plain_values(ty).map(|values| Code::call(Keyword::Enum.field_name(), values.iter().map(Code::json))),
        bound(minimum, Keyword::Minimum, Keyword::ExclusiveMinimum),
        bound(maximum, Keyword::Maximum, Keyword::ExclusiveMaximum),
        multiple_of.as_ref().and_then(|step| assignment(ty, Keyword::MultipleOf, Code::number(step))),
    ];
    for keyword in Keyword::COUNT_BOUNDS.into_iter().flat_map(<[Keyword; 2]>::from) {
        let count = ty.constraints.count_bound(keyword);
        markers.push(count.and_then(|count| assignment(ty, keyword, Code::number(&count.into()))));
    }
    // A quantity's type implies its pattern.
    if !matches!(ty.shape, Shape::Scalar(Scalar::Quantity)) {
        markers.extend(patterns.iter().map(|pattern| assignment(ty, Keyword::Pattern, Code::string(pattern))));
    }
    let format = format.as_deref().unwrap_or_default();
    if format != context.implied_format.unwrap_or_default() {
        markers.push(assignment(ty, Keyword::Format, Code::string(format)));
    }
    if list_keys.is_empty() {
        markers.push(list_type.and_then(|list_type| assignment(ty, Keyword::ListType, Code::json(&json!(list_type)))));
    } else if has_marker(ty, Keyword::ListMapKeys) {
        let keys: Vec<_> = match context.key_fields {
            Some(fields) => fields.iter().map(Code::text).collect(),
            None => list_keys.iter().map(|key| Code::string(key)).collect(),
        };
        markers.push(Some(Code::call(Keyword::ListMapKeys.field_name(), keys)));
    }
    markers.extend([
        map_type.and_then(|map_type| assignment(ty, Keyword::MapType, Code::json(&json!(map_type)))),
        flag_for(Keyword::PreserveUnknownFields, *preserve_unknown_fields),
        flag_for(Keyword::EmbeddedResource, *embedded_resource),
        title.as_ref().and_then(|title| assignment(ty, Keyword::Title, Code::string(title))),
        example.as_ref().and_then(|example| assignment(ty, Keyword::Example, Code::json(example))),
        external_docs.as_ref().map(external_docs_marker),
    ]);
    markers.extend(rules.iter().map(|gated| Some(rule_marker(&gated.rule))));
    markers.push(raw_keywords(ty, context.description));
    markers.into_iter().flatten().collect()
}

/// Returns `marker = value` for the marker of `keyword`, if `ty` takes that marker.
fn assignment(ty: &Type, keyword: Keyword, value: Code) -> Option<Code> {
    has_marker(ty, keyword).then(|| value.named(keyword.field_name()))
}

/// Returns whether the marker for `keyword` is allowed on `ty`.
///
/// A CRD can have a keyword where it has no effect, such as a `format` on a list. Markers refuse that.
fn has_marker(ty: &Type, keyword: Keyword) -> bool {
    match (&ty.shape, ty.json_type()) {
        (_, Some(json_type)) => keyword.fits(json_type),
        (Shape::Scalar(Scalar::IntOrString), None) => keyword.fits(JsonType::Integer) || keyword.fits(JsonType::String),
        (Shape::Scalar(_), None) => keyword.fits(JsonType::String),
        (_, None) => keyword == Keyword::Format || JsonType::ALL.into_iter().all(|json_type| keyword.fits(json_type)),
    }
}

/// Returns the `schema` marker with the whole schema, for lists and maps of free-form values.
pub fn schema(ty: &Type) -> Code {
    Code::json(&json!(inline_schema(ty))).named("schema")
}

fn inline_schema(ty: &Type) -> Schema {
    let description = Some(ty.docs.clone()).filter(|docs| !docs.is_empty());
    let mut node = Schema { description, nullable: ty.optional, ..ty.keywords() };
    match &ty.shape {
        Shape::List(items) => node.items = Some(Box::new(inline_schema(items))),
        Shape::Map(values) => {
            node.additional_properties = Some(AdditionalProperties::Schema(Box::new(inline_schema(values))))
        }
        _ => {}
    }
    for raw in ty.junctors() {
        lay_over(&mut node, raw);
    }
    node
}

pub fn nullable(ty: &Type) -> Option<Code> {
    flag("nullable = true", ty.optional)
}

/// Returns the allowed values, if the `values` marker can list them.
fn plain_values(ty: &Type) -> Option<&[Value]> {
    let fits: fn(&Value) -> bool = match ty.shape {
        Shape::Scalar(Scalar::String) => Value::is_string,
        Shape::Scalar(Scalar::Integer(_)) => Value::is_i64,
        _ => return None,
    };
    let values = ty.constraints.values.as_deref()?;
    let is_distinct = values.iter().collect::<HashSet<_>>().len() == values.len();
    (!values.is_empty() && is_distinct && values.iter().all(fits) && !ty.optional).then_some(values)
}

fn external_docs_marker(docs: &ExternalDocs) -> Code {
    let options = [optional_setting("url", &docs.url), optional_setting("description", &docs.description)];
    Code::call(Keyword::ExternalDocs.field_name(), options.into_iter().flatten())
}

fn rule_marker(rule: &Rule) -> Code {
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

/// Returns the `keywords` marker, for all that has no marker of its own.
fn raw_keywords(ty: &Type, description: Option<&str>) -> Option<Code> {
    let mut written = ty.constraints.clone().into_schema(ty.origin);
    let mut raw = Schema { description: description.map(str::to_owned), ..Schema::default() };
    for keyword in Keyword::ALL {
        let is_raw = match keyword {
            Keyword::Default => true,
            Keyword::Enum => plain_values(ty).is_none(),
            _ => !has_marker(ty, keyword),
        };
        if is_raw {
            written.move_keyword(keyword, &mut raw);
        }
    }
    for more in &ty.constraints.junctors {
        lay_over(&mut raw, more.clone());
    }
    // An int-or-string gets its usual `anyOf` only if it has no raw keywords.
    if ty.is_int_or_string() && raw.same_as(&integer_or_string()) {
        return None;
    }
    raw.int_or_string = ty.is_int_or_string();
    (!raw.is_empty()).then(|| Code::json(&json!(raw)).named("keywords"))
}
