//! One type for the variants of an untagged enum that are no objects.

use std::collections::HashSet;

use crdsmith_schemas::{JsonType, Schema};

use super::merge::same;
use crate::model::{Constraints, Enum, Float, Integer, Scalar, Shape, Type, is_blank, lay_over};

/// The type that allows the values of all of these. `None` if a CRD has no such type.
pub(super) fn join(types: &[Type]) -> Option<Type> {
    let (numbers, others): (Vec<_>, Vec<_>) =
        types.iter().partition(|ty| matches!(ty.json_type(), Some(JsonType::Integer | JsonType::Number)));
    match (numbers.is_empty(), others.is_empty()) {
        (false, false) => int_or_string(&join_alike(&numbers)?, &join_alike(&others)?),
        (true, _) => join_alike(&others),
        (_, true) => join_alike(&numbers),
    }
}

/// One type for the values of several, which are all numbers or all not.
fn join_alike(types: &[&Type]) -> Option<Type> {
    let first = *types.first()?;
    if types.iter().all(|ty| same(first, ty)) {
        return Some(first.clone());
    }
    if types.iter().any(|ty| !ty.constraints.rules.is_empty() || ty.constraints.immutable.is_some()) {
        return None;
    }
    let all_are = |json_type| types.iter().all(|ty| ty.json_type() == Some(json_type));
    let scalar = match first.json_type()? {
        JsonType::String if all_are(JsonType::String) => Scalar::String,
        JsonType::Integer if all_are(JsonType::Integer) => Scalar::Integer(Integer::Unsized),
        JsonType::Integer | JsonType::Number => Scalar::Number(Float::Unsized),
        _ => return None,
    };
    let mut joined = Type::new(Shape::Scalar(scalar), first.origin);
    let any_of: Vec<_> = types.iter().map(|ty| demands(ty)).collect();
    let takes_all = any_of.iter().any(is_blank);
    let sets: Vec<_> =
        types.iter().filter_map(|ty| if let Shape::Enum(set) = &ty.shape { Some(set) } else { None }).collect();
    if !sets.is_empty() && (takes_all || sets.len() == types.len()) {
        let mut choices: Vec<_> = sets.iter().flat_map(|set| set.choices.iter().cloned()).collect();
        let mut seen = HashSet::new();
        choices.retain(|choice| seen.insert(choice.value.clone()));
        joined.shape = Shape::Enum(Enum { name: String::new(), choices, open: takes_all, origin: first.origin });
    } else if !takes_all {
        joined.constraints.junctors.push(Schema { any_of, ..Schema::default() });
    }
    Some(joined)
}

/// What a scalar demands, in the keywords that a junctor may hold.
fn demands(ty: &Type) -> Schema {
    let mut demands = Schema { ty: None, title: None, example: None, external_docs: None, ..ty.keywords() };
    if ty.json_type() != Some(JsonType::String) {
        demands.format = None;
    }
    ty.junctors().into_iter().for_each(|junctor| lay_over(&mut demands, junctor));
    demands
}

/// The server applies bounds only to the integers of such a value, and lengths and patterns only to its strings.
fn int_or_string(number: &Type, text: &Type) -> Option<Type> {
    if (number.json_type(), text.json_type()) != (Some(JsonType::Integer), Some(JsonType::String)) {
        return None;
    }
    let of_number = Constraints { format: None, ..number.all_constraints() };
    let mut of_text = Constraints { values: None, ..text.all_constraints() };
    let is_separable = |it: &Constraints| it.format.is_none() && it.values.is_none() && it.rules.is_empty();
    if !is_separable(&of_number) || !is_separable(&of_text) {
        return None;
    }
    if let Some(values) = text.allowed_values() {
        let words: Vec<_> = values.iter().filter_map(|value| value.as_str()).map(regex_syntax::escape).collect();
        of_text.patterns.push(format!("^({})$", words.join("|")));
    }
    let has_32_bits =
        matches!(number.shape, Shape::Scalar(Scalar::Integer(Integer::Sized { bits: 32, signed: true, .. })));
    let scalar = if has_32_bits { Scalar::IntOrString } else { Scalar::AnyIntOrString };
    Some(Type { constraints: of_number.merged(&of_text), ..Type::new(Shape::Scalar(scalar), number.origin) })
}
