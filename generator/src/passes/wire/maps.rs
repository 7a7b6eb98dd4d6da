//! Maps, by the type of their keys. JSON's keys are strings, and a schema says nothing of them.

use crdsmith_schemas::{Origin, Rule};

use super::part::Part;
use super::{Outcome, Wiring};
use crate::diagnostics::Diagnostic;
use crate::model::cel::string;
use crate::model::{Bound, Enum, Integer, Object, Property, Scalar, Shape, Size, Type, declared};

impl Wiring<'_> {
    pub(super) fn map(&mut self, key: &declared::Type, value: &declared::Type, origin: Origin) -> Outcome<Type> {
        let (keys, values) = (self.ty(key), self.ty(value));
        let (keys, values) = (keys?, values?);
        let demand = match &keys.shape {
            Shape::Enum(set) if !set.open && !keys.optional => {
                let name = format!("{}By{}", self.word_for(value), set.name);
                self.spend(Size::of_type(&values).times(set.choices.len()))?;
                return Ok(self.keyed_by(set, values, Object { name, origin, ..Object::default() }));
            }
            _ if keys.optional => return self.bad_key(key.origin),
            Shape::Scalar(Scalar::Integer(integer)) => Some(integer_keys(&keys, *integer)),
            Shape::Scalar(Scalar::Boolean) => Some(("k in ['true', 'false']".into(), "true or false".into())),
            Shape::Scalar(Scalar::Number(_))
            | Shape::List(_)
            | Shape::Map(_)
            | Shape::Object(_)
            | Shape::AnyValue
            | Shape::AnyObject => return self.bad_key(key.origin),
            Shape::Scalar(_) | Shape::Enum(_) => string_keys(&keys),
        };
        if !keys.constraints.rules.is_empty() || (demand.is_none() && keys.all_constraints().format.is_some()) {
            let message = "the rules and the format of a type are not checked where it is the key of a map";
            let help = "lengths, patterns and values are; or put a rule on the map, such as `self.all(k, ..)`";
            self.warnings.push(Diagnostic::warning("unchecked-map-keys", message).at(origin).help(help));
        }
        let is_free = matches!(values.shape, Shape::AnyValue) && values.constraints.rules.is_empty();
        let mut map = Type::new(if is_free { Shape::AnyObject } else { Shape::Map(Box::new(values)) }, origin);
        map.constraints.key_rule = demand.map(|(test, noun)| Rule {
            origin: key.origin.or(origin),
            rule: format!("self.all(k, {test})"),
            message: Some(format!("every key must be {noun}")),
            ..Rule::default()
        });
        Ok(map)
    }

    fn bad_key<T>(&self, origin: Origin) -> Outcome<T> {
        let reshape = "use strings, integers or a unit enum as keys, or a list of structs in place of the map";
        self.no_form(origin, "the keys of this map are not strings in JSON", reshape)
    }

    /// An object with a property for each variant.
    fn keyed_by(&mut self, keys: &Enum, mut values: Type, object: Object) -> Type {
        values.constraints.keeps_null = true;
        let properties = keys.choices.iter().map(|choice| Property {
            docs: choice.docs.clone(),
            gate: choice.gate.clone(),
            ..Property::new(&choice.value, values.clone())
        });
        let ty = self.finish(Part { properties: properties.collect(), closed: true, ..Part::default() }, object);
        self.known.keyed_maps.extend(ty.object());
        ty
    }
}

/// A CEL test of the key `k`, and what passes it. A conversion fails on what does not fit 64 bits.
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

/// The same for keys that are strings, if their type demands anything of them.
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
