//! From `allOf`, `anyOf`, `oneOf` and `not` to their logic.

use crdsmith_schemas::Schema;
use serde_json::json;

use super::logic::{Demand, Fact, Logic, Selector};
use super::values::normalized;

/// A node's junctors, without the parts that are compared as its type, enum, patterns and format.
pub(super) fn of_node(node: &Schema) -> Vec<(&'static str, Demand)> {
    let here = Selector::default();
    let is_int_or_string = |members: &[Schema]| members.iter().any(|member| member.ty.is_some());
    // Beside a format, this only keeps out what is not a string.
    let is_own = |not: &Schema| node.format.is_none() || json!(not) != json!({ "maxLength": 0 });
    let mut found = Vec::new();
    for member in node.all_of.iter().filter(|member| !is_int_or_string(&member.any_of)) {
        let not = member.not.clone().filter(|not| is_own(not));
        found.push(("allOf", fulfils(&Schema { values: None, pattern: None, not, ..member.clone() }, &here)));
    }
    let each = |members: &[Schema]| members.iter().map(|member| fulfils(member, &here)).collect::<Vec<_>>();
    if !node.any_of.is_empty() && !is_int_or_string(&node.any_of) {
        found.push(("anyOf", Logic::any(each(&node.any_of))));
    }
    if !node.one_of.is_empty() {
        found.push(("oneOf", Logic::Count(1..=1, each(&node.one_of))));
    }
    found.extend(node.not.as_deref().filter(|not| is_own(not)).map(|not| ("not", !fulfils(not, &here))));
    found
}

/// That a value that is not null fulfils a member of a junctor.
fn fulfils(member: &Schema, selector: &Selector) -> Demand {
    let Schema { values, required, properties, all_of, any_of, one_of, not, .. } = member;
    let field = |name: &String| Selector {
        steps: [&selector.steps[..], std::slice::from_ref(name)].concat(),
        ..Selector::default()
    };
    let each = |members: &[Schema]| members.iter().map(|member| fulfils(member, selector)).collect::<Vec<_>>();
    let equals = |value| Logic::Atom(Fact::Equals(selector.clone(), normalized(value)));

    let mut parts = each(all_of);
    parts.extend(values.as_ref().map(|values| Logic::any(values.iter().map(equals))));
    parts.extend(required.iter().map(|name| Logic::Atom(Fact::Present(field(name)))));
    parts.extend(properties.iter().map(|(name, property)| {
        // The server holds a null to nothing but an enum.
        let null = Logic::Atom(Fact::Null(field(name)));
        let passes = Logic::choice(null, Logic::constant(property.values.is_none()), fulfils(property, &field(name)));
        Logic::any([!Logic::Atom(Fact::Present(field(name))), passes])
    }));
    parts.extend((!any_of.is_empty()).then(|| Logic::any(each(any_of))));
    parts.extend((!one_of.is_empty()).then(|| Logic::Count(1..=1, each(one_of))));
    parts.extend(not.as_ref().map(|not| !fulfils(not, selector)));

    let keywords = json!(member).as_object().cloned().unwrap_or_default().into_iter();
    let read = ["enum", "required", "properties", "allOf", "anyOf", "oneOf", "not"];
    let unread = keywords.filter(|(keyword, _)| !read.contains(&keyword.as_str()));
    parts.extend(
        unread.map(|(keyword, value)| Logic::Atom(Fact::Other(format!("{:?} {keyword} {value}", selector.steps)))),
    );
    Logic::all(parts)
}
