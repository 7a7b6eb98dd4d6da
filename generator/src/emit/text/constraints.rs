//! Describes constraints and CEL rules in English. Every result is one line of Markdown.

use crdsmith_schemas::{ExternalDocs, ListType, MapType, Rule, Schema};

use super::markdown::{self, BREAK, code};
use super::words::{Fact, and_list, code_list, fact_lines, gate_note, literal};
use crate::model::{Bound, Constraints, GatedRule, Immutability, PERCENT_PATTERN, Shape, Type};

pub const KEEPS_UNKNOWN: &str = "Fields that are not listed are kept.";

/// Describes the constraints on a value and on its elements. The rules in `described_elsewhere` are left out.
pub fn lines(ty: &Type, described_elsewhere: &[&GatedRule]) -> Vec<String> {
    let Constraints {
        values,
        key_rule,
        list_type,
        list_keys,
        map_type,
        immutable,
        rules,
        preserve_unknown_fields,
        embedded_resource,
        example,
        external_docs,
        deprecations: _,
        // These are read from `notable` below, which combines them with those that the scalar implies.
        exact: _,
        minimum: _,
        maximum: _,
        multiple_of: _,
        min_length: _,
        max_length: _,
        patterns: _,
        format: _,
        min_items: _,
        max_items: _,
        min_properties: _,
        max_properties: _,
        int_or_percent: _,
        // The caller shows a field's default. The reference docs show the title if there is no description.
        default: _,
        title: _,
        // Raw keywords have no wording, and the pages do not tell null from an absent value.
        junctors: _,
        nullable: _,
        keeps_null: _,
        // These do not constrain the value.
        hide_descriptions: _,
        origins: _,
    } = &ty.constraints;
    let notable = notable_constraints(ty);
    let is_open = matches!(&ty.shape, Shape::Enum(set) if set.open && values.is_none());
    let mut facts = vec![
        Fact(if is_open { "Any string. Known values" } else { "Allowed values" }, allowed_values(ty)),
        Fact("Limits", limits(&notable)),
        Fact("Pattern", and_list(&notable.patterns)),
        Fact("Format", code_list(&notable.format)),
        Fact("Merging", merging(*list_type, list_keys, *map_type)),
        Fact("Immutable", immutable.map_or("", |immutable| immutability(immutable.when)).to_owned()),
    ];
    for gated in rules {
        if ty.element().is_some() || !described_elsewhere.iter().any(|other| other.rule.rule == gated.rule.rule) {
            facts.push(Fact("Rule", rule(gated)));
        }
    }
    if let Some(key_rule) = key_rule {
        facts.push(Fact("Keys", ungated_rule(key_rule)));
    }

    let mut lines = fact_lines(facts);
    if *preserve_unknown_fields && matches!(ty.shape, Shape::Object(_)) {
        lines.push(KEEPS_UNKNOWN.to_owned());
    }
    if *embedded_resource {
        lines.push("A whole object, with `apiVersion` and `kind`.".to_owned());
    }
    lines.extend(fact_lines([
        Fact("Example", example.as_ref().map(literal).unwrap_or_default()),
        Fact("See also", external_docs.as_ref().and_then(external_link).unwrap_or_default()),
    ]));
    if let Some(element) = ty.element() {
        let each = if matches!(ty.shape, Shape::List(_)) { "Each item" } else { "Each value" };
        lines.extend(self::lines(element, described_elsewhere).into_iter().map(|line| format!("{each}: {line}")));
    }
    lines
}

fn allowed_values(ty: &Type) -> String {
    let Shape::Enum(set) = &ty.shape else {
        let values = ty.constraints.values.iter().flatten().filter(|value| !value.is_null());
        return values.map(literal).collect::<Vec<_>>().join(", ");
    };
    let names =
        set.choices.iter().map(|choice| literal(&choice.value.as_str().into()) + &gate_note(choice.gate.as_ref()));
    if set.choices.iter().all(|choice| choice.docs.is_empty()) {
        return names.collect::<Vec<_>>().join(", ");
    }
    let meanings = set.choices.iter().map(|choice| markdown::line(&choice.docs).replace(BREAK, " "));
    let line = |(name, meaning): (String, String)| match meaning.as_str() {
        "" => format!("{BREAK}• {name}"),
        _ => format!("{BREAK}• {name}: {meaning}"),
    };
    names.zip(meanings).map(line).collect()
}

/// Returns a type's constraints, less those that its name implies and the bounds of its integer type.
fn notable_constraints(ty: &Type) -> Constraints {
    let mut all = ty.all_constraints();
    if let Shape::Scalar(scalar) = ty.shape {
        let implied = scalar.implied();
        let is_percent = |pattern: &str| all.int_or_percent && pattern == PERCENT_PATTERN;
        all.patterns.retain(|pattern| !implied.patterns.contains(pattern) && !is_percent(pattern));
        all.format.take_if(|format| implied.format.as_ref() == Some(format));
    }
    all.format.take_if(|format| ["", "int32", "int64", "float", "double"].contains(&format.as_str()));
    let type_bounds = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()].map(Some::<i64>);
    for bound in [&mut all.minimum, &mut all.maximum] {
        bound.take_if(|bound| {
            type_bounds.contains(&bound.value.as_i64()) || all.int_or_percent && bound.value == 0.into()
        });
    }
    all
}

fn limits(constraints: &Constraints) -> String {
    let (minimum, maximum) = (&constraints.minimum, &constraints.maximum);
    let bound = |bound: &Option<Bound>, exclusive: &str, inclusive: &str| {
        bound.as_ref().map(|bound| format!("{} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value))
    };
    let mut limits = match (minimum, maximum) {
        (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
            vec![Some(format!("{} to {}", min.value, max.value))]
        }
        _ => vec![bound(minimum, "more than", "at least"), bound(maximum, "less than", "at most")],
    };
    limits.extend([
        constraints.int_or_percent.then(|| "a whole number from 0, or `0%` to `100%`".to_owned()),
        constraints.multiple_of.as_ref().map(|step| format!("a multiple of {step}")),
        size(constraints.min_length, constraints.max_length, "character", "characters"),
        size(constraints.min_items, constraints.max_items, "item", "items"),
        size(constraints.min_properties, constraints.max_properties, "entry", "entries"),
    ]);
    limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn size(min: Option<u64>, max: Option<u64>, one: &str, many: &str) -> Option<String> {
    let amount = match (min.filter(|min| *min > 0), max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => return None,
    };
    Some(format!("{amount} {}", if max.or(min) == Some(1) { one } else { many }))
}

fn merging(list_type: Option<ListType>, list_keys: &[String], map_type: Option<MapType>) -> String {
    match (list_type, map_type) {
        _ if !list_keys.is_empty() => {
            format!("items are keyed by {}, and no two have the same key", and_list(list_keys))
        }
        (Some(ListType::Set), _) => "a set, with no duplicates".to_owned(),
        (Some(ListType::Atomic), _) | (_, Some(MapType::Atomic)) => "atomic, replaced as a whole".to_owned(),
        _ => String::new(),
    }
}

fn immutability(when: Immutability) -> &'static str {
    match when {
        Immutability::WhileSet => "its value cannot change",
        Immutability::OnceSet => "once it is set, it cannot change",
        Immutability::Always => "fixed when the object is created",
    }
}

fn external_link(docs: &ExternalDocs) -> Option<String> {
    let label = markdown::text(docs.description.as_ref().or(docs.url.as_ref())?);
    let url = docs.url.as_deref().and_then(markdown::web_address);
    Some(url.map(|url| format!("[{label}]({url})")).unwrap_or(label))
}

/// Describes a CEL rule, and names its feature gate.
pub fn rule(gated: &GatedRule) -> String {
    ungated_rule(&gated.rule) + &gate_note(gated.gate.as_ref())
}

/// Describes a rule by its message, or else by its expression.
fn ungated_rule(rule: &Rule) -> String {
    let when = if rule.rule.contains("oldSelf") && rule.optional_old_self != Some(true) { " (on update)" } else { "" };
    let expression = rule.rule.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match rule.message.as_deref().map(str::trim) {
        Some(message) if !message.is_empty() => format!("{}{when}", markdown::text(message)),
        _ if expression.replace(' ', "") == "self==oldSelf" => "its value cannot change".to_owned(),
        _ => format!("{} must hold{when}", code(&expression)),
    }
}

/// Describes the constraints of a CRD's `metadata` schema, one line for each field.
pub fn metadata(schema: &Schema) -> Vec<String> {
    let sentence = |(name, field): (&String, &Schema)| {
        let length = |length: Option<i64>| length.and_then(|length| length.try_into().ok());
        let values = field.values.as_ref().map(|values| values.iter().map(literal).collect::<Vec<_>>().join(" or "));
        let pattern = field.pattern.as_ref().map(|pattern| format!("matches {}", code(pattern)));
        let size = size(length(field.min_length), length(field.max_length), "character", "characters");
        let parts: Vec<String> =
            [values, size, pattern].into_iter().flatten().chain(field.rules.iter().map(ungated_rule)).collect();
        (!parts.is_empty()).then(|| format!("{}: {}", code(&format!("metadata.{name}")), parts.join("; ")))
    };
    schema.properties.iter().filter_map(sentence).collect()
}
