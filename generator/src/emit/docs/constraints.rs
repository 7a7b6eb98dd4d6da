//! Constraints and rules in plain words. Every result is Markdown of one line.

use crdsmith_schemas::{ListType, MapType, Rule, Schema};

use super::words::{Fact, codes, gate_note, literal, series, stated};
use crate::emit::markdown::{self, BREAK, code};
use crate::model::{Bound, Constraints, GatedRule, Immutability, PERCENT_PATTERN, Shape, Type};

pub const KEEPS_UNKNOWN: &str = "Fields that are not listed are kept.";

/// All that a field demands of its value and of that value's elements, but for the rules `said_elsewhere`.
pub fn lines(ty: &Type, said_elsewhere: &[&GatedRule]) -> Vec<String> {
    let (constraints, own) = (&ty.constraints, worth_saying(ty));
    let is_said =
        |rule: &GatedRule| ty.element().is_none() && said_elsewhere.iter().any(|said| said.rule.rule == rule.rule.rule);
    let is_open = matches!(&ty.shape, Shape::Enum(set) if set.open && constraints.values.is_none());
    let is_object = matches!(ty.shape, Shape::Object(_));
    let mut lines = stated([
        Fact(if is_open { "Any string. Known values" } else { "Allowed values" }, allowed_values(ty)),
        Fact("Limits", limits(&own)),
        Fact("Pattern", series(&own.patterns)),
        Fact("Format", codes(&own.format)),
        Fact("Merging", merging(constraints)),
        Fact("Immutable", constraints.immutable.map(|it| immutability(it.when)).unwrap_or_default().to_owned()),
    ]);
    lines.extend(stated(constraints.rules.iter().filter(|it| !is_said(it)).map(|it| Fact("Rule", rule(it)))));
    lines.extend(stated(constraints.key_rule.iter().map(|rule| Fact("Keys", plain_rule(rule)))));
    lines.extend((constraints.preserve_unknown_fields && is_object).then(|| KEEPS_UNKNOWN.to_owned()));
    lines.extend(constraints.embedded_resource.then(|| "A whole object, with `apiVersion` and `kind`.".to_owned()));
    lines.extend(stated([
        Fact("Example", constraints.example.as_ref().map(literal).unwrap_or_default()),
        Fact("See also", external_docs(constraints).unwrap_or_default()),
    ]));
    if let Some(element) = ty.element() {
        let each = if matches!(ty.shape, Shape::List(_)) { "Each item" } else { "Each value" };
        lines.extend(self::lines(element, said_elsewhere).into_iter().map(|line| format!("{each}: {line}")));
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

/// Without what the type's name says already, and without the bounds of 32 and 64 bits, which nobody runs into.
fn worth_saying(ty: &Type) -> Constraints {
    let mut all = ty.all_constraints();
    if let Shape::Scalar(scalar) = ty.shape {
        let implied = scalar.implied();
        let is_percent = |pattern: &str| all.int_or_percent && pattern == PERCENT_PATTERN;
        all.patterns.retain(|pattern| !implied.patterns.contains(pattern) && !is_percent(pattern));
        all.format.take_if(|format| implied.format.as_ref() == Some(format));
    }
    all.format.take_if(|format| ["", "int32", "int64", "float", "double"].contains(&format.as_str()));
    let widths = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()].map(Some::<i64>);
    for bound in [&mut all.minimum, &mut all.maximum] {
        bound.take_if(|bound| widths.contains(&bound.value.as_i64()) || all.int_or_percent && bound.value == 0.into());
    }
    all
}

fn limits(constraints: &Constraints) -> String {
    let Constraints { minimum, maximum, .. } = constraints;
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

fn merging(constraints: &Constraints) -> String {
    match (constraints.list_type, constraints.map_type) {
        _ if !constraints.list_keys.is_empty() => {
            format!("items are keyed by {}, and no two have the same key", series(&constraints.list_keys))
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

fn external_docs(constraints: &Constraints) -> Option<String> {
    let docs = constraints.external_docs.as_ref()?;
    let label = markdown::text(docs.description.as_ref().or(docs.url.as_ref())?);
    let url = docs.url.as_deref().and_then(markdown::web_address);
    Some(url.map(|url| format!("[{label}]({url})")).unwrap_or(label))
}

pub fn rule(gated: &GatedRule) -> String {
    plain_rule(&gated.rule) + &gate_note(gated.gate.as_ref())
}

/// A rule's message is its author's own account of it.
fn plain_rule(rule: &Rule) -> String {
    let when = if rule.rule.contains("oldSelf") && rule.optional_old_self != Some(true) { " (on update)" } else { "" };
    let expression = rule.rule.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match rule.message.as_deref().map(str::trim) {
        Some(message) if !message.is_empty() => format!("{}{when}", markdown::text(message)),
        _ if expression.replace(' ', "") == "self==oldSelf" => "its value cannot change".to_owned(),
        _ => format!("{} must hold{when}", code(&expression)),
    }
}

/// What a CRD demands of an object's name.
pub fn metadata(schema: &Schema) -> Vec<String> {
    let sentence = |(name, field): (&String, &Schema)| {
        let length = |length: Option<i64>| length.and_then(|length| length.try_into().ok());
        let values = field.values.as_ref().map(|values| values.iter().map(literal).collect::<Vec<_>>().join(" or "));
        let pattern = field.pattern.as_ref().map(|pattern| format!("matches {}", code(pattern)));
        let size = size(length(field.min_length), length(field.max_length), "character", "characters");
        let parts: Vec<String> =
            [values, size, pattern].into_iter().flatten().chain(field.rules.iter().map(plain_rule)).collect();
        (!parts.is_empty()).then(|| format!("{}: {}", code(&format!("metadata.{name}")), parts.join("; ")))
    };
    schema.properties.iter().filter_map(sentence).collect()
}
