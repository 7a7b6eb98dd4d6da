//! Writes a formula over an object's fields as CEL or as junctors.

use crdsmith_schemas::Schema;

use crate::model::cel::{has, select, string};
use crate::model::lay_over;
use crate::model::logic::Formula;

/// A formula whose atoms can be written. Its counts are those of [`Formula::count`].
pub(super) type Condition<'a> = Formula<FieldTest<'a>>;

/// A test of one field, which CEL and junctors each spell in their own way.
pub(super) enum FieldTest<'a> {
    /// The field is present and not null.
    Set(Member<'a>),
    /// The field is present, if only as null.
    Present(Member<'a>),
    /// The tag has one of the values, or none of them if `is_negated`. An unset tag fails either way.
    Tag { tag: &'a str, values: Vec<&'a str>, is_negated: bool },
    /// The field is unset, or the condition holds for its own fields.
    Inside(&'a str, Box<Condition<'a>>),
}

/// A field that a union names.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub name: &'a str,
    /// Without this, the server drops a null before it checks anything.
    pub nullable: bool,
}

impl Member<'_> {
    /// Returns whether `required` would wrongly count a null as set. See [`super::attempts::add_junctor`].
    fn needs_null_test(self) -> bool {
        self.nullable && self.name != "metadata"
    }
}

/// Writes `condition` on the fields of `object`; `None` if it must tell null from absent, which CEL cannot.
pub(super) fn to_cel(condition: &Condition<'_>, object: &str) -> Option<String> {
    let operands =
        |parts: &[Condition<'_>]| parts.iter().map(|part| to_cel_operand(part, object)).collect::<Option<Vec<_>>>();
    Some(match condition {
        Formula::Atom(FieldTest::Present(member)) if member.nullable => return None,
        Formula::Atom(FieldTest::Set(member) | FieldTest::Present(member)) => has(object, member.name),
        Formula::Atom(FieldTest::Tag { values, is_negated, .. }) if values.is_empty() => is_negated.to_string(),
        Formula::Atom(FieldTest::Tag { tag, values, is_negated }) => {
            let (relation, operator) = if *is_negated { ("!=", " && ") } else { ("==", " || ") };
            let compare = |value: &&str| format!("{} {relation} {}", select(object, tag), string(value));
            values.iter().map(compare).collect::<Vec<_>>().join(operator)
        }
        Formula::Atom(FieldTest::Inside(name, inner)) => {
            format!("!{} || {}", has(object, name), to_cel_operand(inner, &select(object, name))?)
        }
        Formula::Not(operand) if is_presence(operand) => format!("!{}", to_cel(operand, object)?),
        Formula::Not(operand) => format!("!({})", to_cel(operand, object)?),
        Formula::All(parts) if parts.is_empty() => "true".into(),
        Formula::All(parts) => operands(parts)?.join(" && "),
        Formula::Count(range, parts) if *range.end() > 1 => operands(parts)?.join(" || "),
        Formula::Count(range, parts) => {
            let ones: Vec<_> = operands(parts)?.iter().map(|operand| format!("({operand} ? 1 : 0)")).collect();
            format!("{} {} 1", ones.join(" + "), if range.contains(&0) { "<=" } else { "==" })
        }
    })
}

/// Writes `condition` as [`to_cel`] does, in parentheses unless it is a single test.
pub(super) fn to_cel_operand(condition: &Condition<'_>, object: &str) -> Option<String> {
    match condition {
        Formula::All(parts) if parts.len() == 1 => to_cel_operand(&parts[0], object),
        Formula::Count(range, parts) if parts.len() == 1 && *range.end() > 1 => to_cel_operand(&parts[0], object),
        Formula::Atom(FieldTest::Set(_) | FieldTest::Present(_)) | Formula::Not(_) => to_cel(condition, object),
        Formula::Atom(FieldTest::Tag { values, .. }) if values.len() == 1 => to_cel(condition, object),
        _ => Some(format!("({})", to_cel(condition, object)?)),
    }
}

fn is_presence(condition: &Condition<'_>) -> bool {
    matches!(condition, Formula::Atom(FieldTest::Set(_) | FieldTest::Present(_)))
}

/// Writes `condition` as a schema that only has what a junctor may have.
pub(super) fn to_junctor(condition: &Condition<'_>) -> Schema {
    let each = |parts: &[Condition<'_>]| parts.iter().map(to_junctor).collect::<Vec<_>>();
    match condition {
        Formula::Atom(FieldTest::Set(member)) if member.needs_null_test() => not(unset(member.name)),
        Formula::Atom(FieldTest::Set(member) | FieldTest::Present(member)) => {
            Schema { required: vec![member.name.into()], ..Schema::default() }
        }
        Formula::Atom(FieldTest::Tag { tag, values, is_negated }) => {
            let listed =
                Schema { values: Some(values.iter().map(|&value| value.into()).collect()), ..Schema::default() };
            let test = match is_negated {
                false => listed,
                true if values.is_empty() => Schema::default(),
                true => not(listed),
            };
            Schema { required: vec![(*tag).into()], ..property(tag, test) }
        }
        Formula::Atom(FieldTest::Inside(name, inner)) => property(name, to_junctor(inner)),
        Formula::Not(operand) => match **operand {
            Formula::Atom(FieldTest::Set(member)) if member.needs_null_test() => unset(member.name),
            _ => not(to_junctor(operand)),
        },
        Formula::All(parts) => {
            let mut all = Schema::default();
            for part in each(parts) {
                if part.properties.keys().any(|name| all.properties.contains_key(name)) {
                    all.all_of.push(part);
                } else {
                    lay_over(&mut all, part);
                }
            }
            all
        }
        Formula::Count(range, parts) if *range.end() > 1 => Schema { any_of: each(parts), ..Schema::default() },
        Formula::Count(range, parts) => {
            let mut one_of = each(parts);
            if range.contains(&0) {
                one_of.push(not(Schema { any_of: each(parts), ..Schema::default() }));
            }
            Schema { one_of, ..Schema::default() }
        }
    }
}

fn not(schema: Schema) -> Schema {
    Schema { not: Some(Box::new(schema)), ..Schema::default() }
}

fn property(name: &str, schema: Schema) -> Schema {
    Schema { properties: [(name.to_owned(), schema)].into(), ..Schema::default() }
}

/// Requires the field to be absent or null: nothing passes `not: {}`, but the server runs no junctor on a null.
fn unset(name: &str) -> Schema {
    property(name, not(Schema::default()))
}

#[cfg(test)]
mod tests {
    use crdsmith_schemas::Rule;

    use super::*;
    use crate::model::Count;
    use crate::model::logic::{Solver, read_rule, read_subschema};

    #[test]
    fn the_rule_and_the_junctor_read_back_as_equivalent() {
        let set = |name| Formula::Atom(FieldTest::Set(Member { name, nullable: true }));
        let members = || [set("a"), set("b-c"), Formula::All(vec![!set("d"), set("e")])];
        let conditions = [
            Formula::count(Count::ExactlyOne, members()),
            Formula::count(Count::AtMostOne, members()),
            Formula::count(Count::AtLeastOne, members()),
            !Formula::any(members()),
            Formula::Atom(FieldTest::Inside("o", Box::new(Formula::count(Count::ExactlyOne, members())))),
        ];
        for (index, condition) in conditions.iter().enumerate() {
            let rule = Rule { rule: to_cel(condition, "self").unwrap(), ..Rule::default() };
            for (other_index, other) in conditions.iter().enumerate() {
                let junctor = read_subschema(&to_junctor(other));
                let are_equivalent = Solver::new(usize::MAX).are_equivalent(&read_rule(&rule), &junctor);
                assert_eq!(are_equivalent, index == other_index, "{}", rule.rule);
            }
        }
    }
}
