//! The CEL rules for the `immutable` marker.
//!
//! A rule on the value itself would not run when the value, or an object around it, is set or unset. So the rule goes
//! on the nearest enclosing node that is always present.

use crdsmith_schemas::{JsonType, ListType, Origin, Rule, Schema, SchemaStep, cel, changes};

use super::attempts::Fallback;
use super::lowering::{Lowering, Surroundings};
use super::path::{field_path, property_name};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::cel::{has, select, string};
use crate::model::{Immutability, Shape, Type};

/// The immutable values whose rule belongs on an enclosing node that is still being written.
#[derive(Default)]
pub(super) struct PendingImmutables<'a>(Vec<ImmutableValue<'a>>);

struct ImmutableValue<'a> {
    path: Vec<SchemaStep<'a>>,
    when: Immutability,
    origin: Origin,
}

impl<'a> PendingImmutables<'a> {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds the rules that belong on the current node, and keeps the other values for an enclosing node.
    ///
    /// `first` is the [`Self::count`] from before the node's children were written.
    pub(super) fn add_rules(
        &mut self,
        lowering: &mut Lowering<'a>,
        node: &mut Schema,
        ty: &Type,
        around: Surroundings<'a>,
        first: usize,
    ) {
        let belongs_here =
            |value: &mut ImmutableValue<'_>| around.always_present || value.when == Immutability::WhileSet;
        let mut here: Vec<_> = self.0.extract_if(first.., belongs_here).collect();
        match (needing_rule(lowering, node, ty, around), lowering.path.last()) {
            (Some(own), Some(SchemaStep::Property(_))) => self.0.push(own),
            (own, _) => here.extend(own),
        }
        for value in here {
            let error = cannot_be_immutable(&value, "the server would refuse its CEL rule")
                .help("bound the lists and maps around it with `max_items` and `max_properties`");
            let rule = immutability_rule(lowering, &value);
            lowering.attempt(node, vec![rule], value.origin, Fallback::Fail(error));
        }
    }
}

/// Returns the current node if it is immutable and needs a rule. Reports an error if no rule can enforce that.
fn needing_rule<'a>(
    lowering: &Lowering<'a>,
    node: &Schema,
    ty: &Type,
    around: Surroundings<'a>,
) -> Option<ImmutableValue<'a>> {
    let immutable = ty.constraints.immutable.filter(|immutable| !immutable.stated && !around.in_immutable)?;
    // A status starts empty, and is filled in later.
    let in_status = lowering.path.first() == Some(&SchemaStep::Property("status"));
    let when = if in_status { Immutability::WhileSet } else { immutable.when };
    let value = ImmutableValue { path: lowering.path.clone(), when, origin: immutable.origin.or(ty.origin) };
    let mut names = lowering.path.iter().rev().map_while(property_name);
    let (reason, help) = if around.in_unkeyed_list {
        (
            "it is in a list without keys, so the server cannot match old items to new ones",
            "give the list `list_keys(..)`, or make the whole list immutable",
        )
    } else if matches!(ty.innermost().shape, Shape::AnyValue) {
        (
            "CEL rules cannot read a value that can have any type",
            "give it a type, such as `serde_json::Map`, or make the struct around it immutable",
        )
    } else if names.any(|name| cel::escape(name).is_none()) {
        ("CEL rules cannot name it", "rename the field, or make the struct around it immutable")
    } else if has_incomparable_set(node) {
        ("the server cannot compare sets of times, floats or objects", "give the set `list_type = \"atomic\"`")
    } else {
        return Some(value);
    };
    lowering.report(cannot_be_immutable(&value, reason).help(help).on_path(lowering.here()));
    None
}

/// Returns the rule for `value`, to go on the current node.
///
/// It compares lists of one item, because the server would price a plain comparison by the largest possible value.
fn immutability_rule(lowering: &Lowering<'_>, value: &ImmutableValue<'_>) -> Rule {
    let names: Vec<_> = value.path[lowering.path.len()..].iter().filter_map(property_name).collect();
    let optional =
        |start: &str| names.iter().fold(start.to_owned(), |path, name| path + &select("", name).replacen('.', ".?", 1));
    let (new, old) = (FieldAccess::new("self", &names), FieldAccess::new("oldSelf", &names));
    let equal = format!("[{}] == [{}]", new.value, old.value);
    let equal_or_both_unset = format!("[{}] == [{}]", optional("self"), optional("oldSelf"));
    let rule = match value.when {
        _ if names.is_empty() => equal,
        Immutability::WhileSet => format!("!{} || !{} || {equal}", new.is_set, old.is_set),
        Immutability::Always if lowering.release >= changes::OPTIONALS => equal_or_both_unset,
        Immutability::OnceSet if lowering.release >= changes::OPTIONALS => {
            format!("!{}.hasValue() || {equal_or_both_unset}", optional("oldSelf"))
        }
        Immutability::Always => format!("{} ? {} && {equal} : !{}", old.is_set, new.is_set, new.is_set),
        Immutability::OnceSet => format!("!{} || ({} && {equal})", old.is_set, new.is_set),
    };
    let subject = if names.is_empty() { "the value".into() } else { names.join(".") };
    let condition = if value.when == Immutability::Always { "" } else { " once it is set" };
    let has_field_paths = lowering.release >= changes::FIELD_PATHS;
    Rule {
        rule,
        message: Some(format!("{subject} is immutable{condition}")),
        reason: has_field_paths.then(|| "FieldValueForbidden".into()),
        field_path: (has_field_paths && !names.is_empty()).then(|| names.iter().map(|name| field_step(name)).collect()),
        ..Rule::default()
    }
}

/// A value below `self` or `oldSelf`, in CEL that has no optionals.
struct FieldAccess {
    value: String,
    is_set: String,
}

impl FieldAccess {
    fn new(start: &str, names: &[&str]) -> Self {
        let (mut value, mut tests) = (start.to_owned(), Vec::new());
        for name in names {
            tests.push(has(&value, name));
            value = select(&value, name);
        }
        Self { value, is_set: if tests.len() == 1 { tests.concat() } else { format!("({})", tests.join(" && ")) } }
    }
}

/// Returns whether `node` holds a set that the server finds unequal to itself. It looks items up by their JSON, which
/// does not match the items that CEL converts.
fn has_incomparable_set(node: &Schema) -> bool {
    let is_converted = |item: &Schema| match item.ty {
        Some(JsonType::String) => matches!(item.format.as_deref(), Some("byte" | "date" | "date-time" | "duration")),
        Some(JsonType::Array | JsonType::Number | JsonType::Object) => true,
        Some(JsonType::Boolean | JsonType::Integer) | None => false,
    };
    (node.list_type == Some(ListType::Set) && node.items.as_deref().is_some_and(is_converted))
        || node.children().any(has_incomparable_set)
}

/// Returns one step of a rule's `fieldPath`, which has the server's own syntax.
fn field_step(name: &str) -> String {
    if name.contains('.') { format!("[{}]", string(name)) } else { format!(".{name}") }
}

fn cannot_be_immutable(value: &ImmutableValue<'_>, reason: &str) -> Diagnostic {
    let message = format!("`{}` cannot be immutable: {reason}", field_path(&value.path));
    Diagnostic::of(Code::CannotBeImmutable, message).at(value.origin)
}
