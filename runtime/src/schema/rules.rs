//! CEL rules, and how to move them from a flattened struct or a variant to the object that holds its fields.

use serde_json::{Value, json};

use super::{Node, keywords, lookup};

const KEYWORD: &str = "x-kubernetes-validations";

/// The words that the server escapes when they are the name of a field.
const RESERVED: &str = "true false null in as break const continue else for function if import let loop \
    package namespace return var void while";

pub fn add(node: &mut Node, rule: Value) {
    keywords::merge(node, json!({KEYWORD: [rule]}));
}

/// Compares inside lists, because the server's cost estimate then ignores the size of the values.
pub fn immutable() -> Value {
    json!({"rule": "[self] == [oldSelf]", "message": "is immutable"})
}

/// Removes and returns the rules of `part`, which is about to be merged into a larger object.
///
/// `immutable` moves to the part's own fields instead, since it would freeze the other fields too.
pub fn take(part: &mut Node) -> Vec<Value> {
    let Some(Value::Array(mut rules)) = part.remove(KEYWORD) else { return Vec::new() };
    if rules.contains(&immutable()) {
        rules.retain(|rule| *rule != immutable());
        for name in lookup::property_names(part) {
            for property in lookup::properties_named(part, &name) {
                add(keywords::without_null(property), immutable());
            }
        }
    }
    rules
}

/// Makes `rule` hold only for objects that meet `condition`, which is given the variable to test.
pub fn only_if(mut rule: Value, condition: impl Fn(&str) -> String) -> Value {
    let text = rule["rule"].as_str().unwrap_or_default();
    let mut applies = condition("self");
    if text.contains("oldSelf") && rule["optionalOldSelf"] != true {
        applies = format!("{applies} && {}", condition("oldSelf"));
    }
    let end_of_comment = if text.contains("//") { "\n" } else { "" };
    rule["rule"] = format!("!({applies}) || ({text}{end_of_comment})").into();
    rule
}

/// Returns the condition that `variable` has every field that `object` requires, and its tag if it is a variant.
pub fn is_instance(variable: &str, object: &Value) -> String {
    let mut tests = Vec::new();
    for name in object["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let property = &object["properties"][name];
        // A rule cannot see a field that has no type.
        let has_type = property.as_object().and_then(lookup::value_type).is_some();
        let Some(field) = escape(name).filter(|_| has_type) else { continue };
        tests.push(format!("has({variable}.{field})"));
        if let Some(tag) = property.get("const") {
            tests.push(format!("{variable}.{field} == {tag}"));
        }
    }
    if tests.is_empty() { "true".into() } else { tests.join(" && ") }
}

/// Returns the name by which a rule reads a property; `None` if no rule can.
fn escape(name: &str) -> Option<String> {
    if RESERVED.split(' ').any(|word| word == name) {
        return Some(format!("__{name}__"));
    }
    let escaped = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")]
        .into_iter()
        .fold(name.to_owned(), |name, (plain, escaped)| name.replace(plain, escaped));
    let is_identifier = escaped.starts_with(|first: char| !first.is_ascii_digit())
        && escaped.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_identifier.then_some(escaped)
}
