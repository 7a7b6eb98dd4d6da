//! Picks the junctors of a node that are compared by their logic.

use crdsmith_schemas::{Keyword, Schema};

use crate::model::logic::{Fact, Formula, empty_string_or_array, read_junctors, read_subschema};

/// Returns the conditions of a node's junctors, without the parts that are compared as its type, enum, patterns and
/// format.
pub(super) fn conditions(node: &Schema) -> Vec<(Keyword, Formula<Fact>)> {
    // The server allows `type` in no other junctor.
    let is_int_or_string = |schema: &Schema| schema.any_of.iter().any(|member| member.ty.is_some());
    let belongs_to_format = |negated: &Schema| node.format.is_some() && negated.same_as(&empty_string_or_array());
    let mut conditions = Vec::new();
    for member in node.all_of.iter().filter(|member| !is_int_or_string(member)) {
        let not = member.not.clone().filter(|negated| !belongs_to_format(negated));
        conditions
            .push((Keyword::AllOf, read_subschema(&Schema { values: None, pattern: None, not, ..member.clone() })));
    }
    conditions.extend(read_junctors(node).filter(|(keyword, _)| match keyword {
        Keyword::AnyOf => !is_int_or_string(node),
        Keyword::Not => !node.not.as_deref().is_some_and(belongs_to_format),
        _ => true,
    }));
    conditions
}
