//! Converts maps, by the type of their keys. JSON's keys are strings, and a schema says nothing of them.

use crdsmith_schemas::{Origin, Rule};

use super::objects::{Decoding, Objects};
use super::report::{Report, no_structural_form};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::cel::string;
use crate::model::{Bound, Enum, Integer, Object, ObjectId, Property, Scalar, Shape, Size, Type};

/// `value_name` spells the type of the values, for a map that becomes an object.
pub(super) fn map(
    objects: &mut Objects,
    report: &mut Report<'_>,
    (keys, key_origin): (Type, Origin),
    values: Type,
    value_name: impl FnOnce() -> String,
    origin: Origin,
) -> Result<Type, Failed> {
    let key_test = match &keys.shape {
        _ if keys.optional => return report.fail(key_error(key_origin)),
        Shape::Enum(set) if !set.open => {
            let name = format!("{}By{}", value_name(), set.name);
            return keyed_by_enum(objects, set, values, Object { name, origin, ..Object::default() });
        }
        Shape::Scalar(Scalar::Integer(integer)) => Some(integer_keys(&keys, *integer)),
        Shape::Scalar(Scalar::Boolean) => Some(("k in ['true', 'false']".into(), "true or false".into())),
        Shape::Scalar(Scalar::Number(_))
        | Shape::List(_)
        | Shape::Map(_)
        | Shape::Object(_)
        | Shape::AnyValue
        | Shape::AnyObject => return report.fail(key_error(key_origin)),
        Shape::Scalar(_) | Shape::Enum(_) => string_keys(&keys),
    };
    if !keys.constraints.rules.is_empty() || (key_test.is_none() && keys.all_constraints().format.is_some()) {
        let message = "the rules and the format of a type are not checked where it is the key of a map";
        let help =
            "use lengths, patterns or values, which are checked, or put a rule on the map, such as `self.all(k, ..)`";
        report.warn(Diagnostic::of(Code::UncheckedMapKeys, message).at(origin).help(help));
    }
    let is_free_form = matches!(values.shape, Shape::AnyValue) && values.constraints.rules.is_empty();
    let mut map = Type::new(if is_free_form { Shape::AnyObject } else { Shape::Map(Box::new(values)) }, origin);
    map.constraints.key_rule = key_test.map(|(test, noun)| Rule {
        origin: key_origin.or(origin),
        rule: format!("self.all(k, {test})"),
        message: Some(format!("every key must be {noun}")),
        ..Rule::default()
    });
    Ok(map)
}

fn key_error(origin: Origin) -> Diagnostic {
    let help = "use strings, integers or a unit enum as keys, or a list of structs in place of the map";
    no_structural_form(origin, "the keys of this map are not strings in JSON", help)
}

/// Fills `object` with a property for each variant.
fn keyed_by_enum(objects: &mut Objects, keys: &Enum, values: Type, object: Object) -> Result<Type, Failed> {
    let (origin, values) = (object.origin, as_property_type(values));
    objects.spend(Size::of_type(&values).times(keys.choices.len()))?;
    let members = keys.choices.iter().map(|choice| {
        let (docs, gate) = (choice.docs.clone(), choice.gate.clone());
        Property { docs, gate, ..Property::new(&choice.value, values.clone()) }.into()
    });
    let decoding = Decoding { is_closed: true, is_keyed_map: true, variants: None };
    Ok(Type::new(Shape::Object(objects.add(object, members.collect(), decoding)), origin))
}

/// Copies the object of a map whose keys are an enum, with another type for the values.
pub(super) fn with_values(
    objects: &mut Objects,
    map: ObjectId,
    values: Type,
    qualifier: &str,
) -> Result<ObjectId, Failed> {
    let values = as_property_type(values);
    objects.spend(Size::of_type(&values).times(objects[map].properties.len()))?;
    let copy = objects.copy_with_decoding(map, qualifier);
    for property in objects.properties_mut(copy) {
        property.ty = values.clone();
    }
    Ok(copy)
}

/// In a map, a key with null differs from an absent key, and a default must not add the keys that are absent.
fn as_property_type(mut values: Type) -> Type {
    (values.constraints.keeps_null, values.constraints.default) = (true, None);
    values
}

/// Returns a CEL test of the key `k`, and a noun for what passes it. A conversion fails on what does not fit 64 bits.
fn integer_keys(keys: &Type, integer: Integer) -> (String, String) {
    let bounds = keys.all_constraints();
    let (signed, non_zero) = match integer {
        Integer::Sized { signed, non_zero, .. } => (signed, non_zero),
        Integer::Unsized => (true, false),
    };
    let digits = if signed { "-?[1-9][0-9]*" } else { "[1-9][0-9]*" };
    let pattern = if non_zero { format!("^{digits}$") } else { format!("^(0|{digits})$") };
    let (convert, suffix) = if signed { ("int", "") } else { ("uint", "u") };
    let whole = |bound: Option<Bound>, inward: i128| {
        bound.and_then(|bound| Some(bound.value.as_i128()? + if bound.exclusive { inward } else { 0 }))
    };
    let (least, most) = (whole(bounds.minimum, 1), whole(bounds.maximum, -1));
    let mut tests = vec![format!("k.matches({})", string(&pattern))];
    if let Some(least) = least.filter(|least| signed || *least > i128::from(non_zero)) {
        tests.push(format!("{convert}(k) >= {least}{suffix}"));
    }
    let widest = if signed { i128::from(i64::MAX) } else { i128::from(u64::MAX) };
    tests.push(format!("{convert}(k) <= {}{suffix}", most.unwrap_or(widest)));
    let noun = match (least, most) {
        (Some(least), Some(most)) => format!("a whole number from {least} to {most}"),
        (Some(least), None) => format!("a whole number from {least}"),
        (None, _) => "a whole number".into(),
    };
    (tests.join(" && "), noun)
}

/// Returns the test and its noun for keys that are strings, if their type has constraints.
fn string_keys(keys: &Type) -> Option<(String, String)> {
    let all = keys.all_constraints();
    let patterns = all.patterns.iter().map(|pattern| format!("k.matches({})", string(pattern)));
    let lengths = [(">=", all.min_length), ("<=", all.max_length)];
    let lengths = lengths.into_iter().filter_map(|(relation, bound)| Some(format!("size(k) {relation} {}", bound?)));
    let values = all.values.iter().map(|values| {
        let words: Vec<_> = values.iter().filter_map(|value| value.as_str()).map(string).collect();
        format!("k in [{}]", words.join(", "))
    });
    let tests: Vec<_> = patterns.chain(lengths).chain(values).collect();
    (!tests.is_empty()).then(|| (tests.join(" && "), "valid for its type".into()))
}
