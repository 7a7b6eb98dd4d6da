//! Finds one type for the variants of an untagged enum that are not objects.

use std::collections::HashSet;

use crdsmith_schemas::{JsonType, Schema};

use super::compare::{same_values, validation_keywords};
use crate::model::{Constraints, Enum, Float, Integer, Scalar, Shape, Type, lay_over};

/// Returns the type that allows the values of all `types`; `None` if a CRD has no such type.
pub(super) fn join(types: &[Type]) -> Option<Type> {
    let (numbers, others): (Vec<_>, Vec<_>) =
        types.iter().partition(|ty| matches!(ty.json_type(), Some(JsonType::Integer | JsonType::Number)));
    match (numbers.is_empty(), others.is_empty()) {
        (false, false) => int_or_string(&join_alike(&numbers)?, &join_alike(&others)?),
        (true, _) => join_alike(&others),
        (_, true) => join_alike(&numbers),
    }
}

/// Joins types that are all numbers, or of which none is.
fn join_alike(types: &[&Type]) -> Option<Type> {
    let first = *types.first()?;
    if types.iter().all(|ty| same_values(first, ty)) {
        return Some(first.clone());
    }
    if types.iter().any(|ty| needs_own_node(&ty.constraints)) {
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
    let any_of: Vec<_> = types.iter().map(|ty| junctor_member(ty)).collect();
    let takes_all = any_of.iter().any(Schema::is_empty);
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

/// Returns the keywords of a scalar, as a member of a junctor may have them.
fn junctor_member(ty: &Type) -> Schema {
    let mut member = Schema { ty: None, ..validation_keywords(ty) };
    if ty.json_type() != Some(JsonType::String) {
        member.format = None;
    }
    for junctor in ty.junctors() {
        lay_over(&mut member, junctor);
    }
    member
}

/// Returns whether a scalar has constraints that cannot be limited to one of several alternatives.
fn needs_own_node(constraints: &Constraints) -> bool {
    let Constraints {
        rules,
        immutable,
        // A member of a junctor can have these.
        exact: _,
        values: _,
        minimum: _,
        maximum: _,
        multiple_of: _,
        min_length: _,
        max_length: _,
        patterns: _,
        format: _,
        int_or_percent: _,
        junctors: _,
        // These do not constrain the value, and a variant has no default.
        default: _,
        nullable: _,
        keeps_null: _,
        title: _,
        example: _,
        external_docs: _,
        deprecations: _,
        hide_descriptions: _,
        origins: _,
        // These do not apply to scalars.
        min_items: _,
        max_items: _,
        min_properties: _,
        max_properties: _,
        key_rule: _,
        list_type: _,
        list_keys: _,
        map_type: _,
        preserve_unknown_fields: _,
        embedded_resource: _,
    } = constraints;
    !rules.is_empty() || immutable.is_some()
}

/// The server applies bounds only to the integers of such a value, and lengths and patterns only to its strings.
fn int_or_string(number: &Type, text: &Type) -> Option<Type> {
    if (number.json_type(), text.json_type()) != (Some(JsonType::Integer), Some(JsonType::String)) {
        return None;
    }
    let (mut of_number, mut of_text) = (number.all_constraints(), text.all_constraints());
    (of_number.format, of_text.values) = (None, None);
    // These would hold for both the integers and the strings.
    let is_separable = |side: &Constraints| side.format.is_none() && side.values.is_none() && side.rules.is_empty();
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
