//! Reads `allOf`, `anyOf`, `oneOf` and `not` as formulas.

use crdsmith_schemas::{Keyword, Schema, whole_as_integer};

use super::fact::{Fact, FieldRef};
use super::formula::Formula;
use crate::model::Count;

/// Returns the schema `{maxLength: 0}`. Lowering puts it under `not` beside a format, which alone lets any array pass.
pub(crate) fn empty_string_or_array() -> Schema {
    Schema { max_length: Some(0), ..Schema::default() }
}

/// Returns the condition of each `anyOf`, `oneOf` and `not` that `node` has. The members of `allOf` are independent,
/// so callers go through those themselves.
pub(crate) fn read_junctors(node: &Schema) -> impl Iterator<Item = (Keyword, Formula<Fact>)> {
    let present = [Keyword::AnyOf, Keyword::OneOf, Keyword::Not].into_iter().filter(|keyword| node.has(*keyword));
    present.map(|keyword| (keyword, passes_keyword(node, keyword, &FieldRef::default())))
}

/// Returns the condition under which a value that is not null passes a member of a junctor.
pub(crate) fn read_subschema(schema: &Schema) -> Formula<Fact> {
    passes(schema, &FieldRef::default())
}

fn passes(schema: &Schema, field: &FieldRef) -> Formula<Fact> {
    Formula::all(schema.keywords().map(|keyword| passes_keyword(schema, keyword, field)))
}

fn passes_keyword(schema: &Schema, keyword: Keyword, field: &FieldRef) -> Formula<Fact> {
    let each = |members: &[Schema]| members.iter().map(|member| passes(member, field)).collect::<Vec<_>>();
    match keyword {
        Keyword::AllOf => Formula::all(each(&schema.all_of)),
        Keyword::AnyOf => Formula::any(each(&schema.any_of)),
        Keyword::OneOf => Formula::count(Count::ExactlyOne, each(&schema.one_of)),
        Keyword::Not => Formula::all(schema.not.as_ref().map(|negated| !passes(negated, field))),
        Keyword::Enum => {
            let values = schema.values.iter().flatten().cloned().map(whole_as_integer);
            Formula::any(values.map(|value| Formula::Atom(Fact::Equals(field.clone(), value))))
        }
        Keyword::Required => {
            Formula::all(schema.required.iter().map(|name| Formula::Atom(Fact::Present(field.child(name)))))
        }
        Keyword::Properties => {
            let constrained = schema.properties.iter().filter(|(_, property)| !property.is_empty());
            Formula::all(constrained.map(|(name, property)| passes_property(property, &field.child(name))))
        }
        _ => {
            let text = format!("{:?} {keyword} {}", field.path, schema.keyword_json(keyword).unwrap_or_default());
            Formula::Atom(Fact::Opaque { text: text.into(), result: true })
        }
    }
}

fn passes_property(property: &Schema, field: &FieldRef) -> Formula<Fact> {
    // The server checks a null against `enum` alone, which refuses it.
    let null_passes = Formula::constant(property.values.is_none());
    let value_passes = Formula::if_else(Formula::Atom(Fact::Null(field.clone())), null_passes, passes(property, field));
    Formula::Atom(Fact::Present(field.clone())).implies(value_passes)
}
