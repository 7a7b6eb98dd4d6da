//! `immutable`. A rule on the value itself would not run when the value, or an object around it, appears or vanishes.
//! So the rule goes on the nearest node around it that is always there.

use crdsmith_schemas::{JsonType, ListType, Origin, Release, Rule, Schema, cel};

use super::attempts::Fallback;
use super::schema::{Lowering, Place, Step, dotted};
use crate::diagnostics::Diagnostic;
use crate::model::cel::{has, select, string};
use crate::model::{Immutability, Shape, Type};

/// New rules may use `self.?a` from this release on.
const OPTIONALS_SINCE: Release = Release(29);
/// So may they have `reason` and `fieldPath`.
const FIELD_PATHS_SINCE: Release = Release(28);

/// An immutable value that has no rule yet.
pub(super) struct Frozen<'a> {
    path: Vec<Step<'a>>,
    when: Immutability,
    origin: Origin,
}

impl<'a> Lowering<'a> {
    /// Notes whether the node at hand is immutable, and gives it the rules of those from `first` on that belong here.
    pub(super) fn freeze(&mut self, node: &mut Schema, ty: &Type, place: Place<'a>, first: usize) {
        let belongs_here = |frozen: &mut Frozen<'_>| place.always_there || frozen.when == Immutability::WhileSet;
        let mut here: Vec<_> = self.frozen.extract_if(first.., belongs_here).collect();
        match (self.own_frozen(node, ty, place), self.path.last()) {
            (Some(own), Some(Step::Property(_))) => self.frozen.push(own),
            (own, _) => here.extend(own),
        }
        for frozen in here {
            let refusal = refusal(&frozen, "its rule is more than the server can run")
                .help("bound the lists and maps around it with `max_items` and `max_properties`");
            let rule = self.immutability_rule(&frozen);
            self.attempt(node, vec![rule], frozen.origin, Fallback::Fail(refusal));
        }
    }

    /// The node at hand, if it is immutable and needs a rule. Reports it if no rule can say so.
    fn own_frozen(&self, node: &Schema, ty: &Type, place: Place<'a>) -> Option<Frozen<'a>> {
        let immutable = ty.constraints.immutable.filter(|immutable| !immutable.stated && !place.in_immutable)?;
        // A status starts empty, and is filled in later.
        let in_status = self.path.first() == Some(&Step::Property("status"));
        let when = if in_status { Immutability::WhileSet } else { immutable.when };
        let frozen = Frozen { path: self.path.clone(), when, origin: immutable.origin.or(ty.origin) };
        let mut names = self.path.iter().rev().map_while(property_name);
        let (reason, help) = if place.in_unkeyed_list {
            (
                "it is in a list without keys, so the server cannot tell which old item is its own",
                "give the list `list_keys(..)`, or make the whole list immutable",
            )
        } else if matches!(ty.innermost().shape, Shape::AnyValue) {
            (
                "rules cannot see a value of any type",
                "give it a type, such as `serde_json::Map`, or make the struct around it immutable",
            )
        } else if names.any(|name| cel::escape(name).is_none()) {
            ("rules cannot name it", "rename the field, or make the struct around it immutable")
        } else if has_incomparable_set(node) {
            (
                "the server finds no set of times, floats or objects equal to itself",
                "give the set `list_type = \"atomic\"`",
            )
        } else {
            return Some(frozen);
        };
        self.report(refusal(&frozen, reason).help(help).on_path(self.here()));
        None
    }

    /// The rule on the node at hand. Without the list brackets, the server would price a comparison by the largest
    /// value that there could be.
    fn immutability_rule(&self, frozen: &Frozen<'_>) -> Rule {
        let names: Vec<_> = frozen.path[self.path.len()..].iter().filter_map(property_name).collect();
        let optional = |start: &str| {
            names.iter().fold(start.to_owned(), |path, name| path + &select("", name).replacen('.', ".?", 1))
        };
        let (new, old) = (Access::new("self", &names), Access::new("oldSelf", &names));
        let equal = format!("[{}] == [{}]", new.value, old.value);
        let equal_or_both_unset = format!("[{}] == [{}]", optional("self"), optional("oldSelf"));
        let rule = match frozen.when {
            _ if names.is_empty() => equal,
            Immutability::WhileSet => format!("!{} || !{} || {equal}", new.is_set, old.is_set),
            Immutability::Always if self.release >= OPTIONALS_SINCE => equal_or_both_unset,
            Immutability::OnceSet if self.release >= OPTIONALS_SINCE => {
                format!("!{}.hasValue() || {equal_or_both_unset}", optional("oldSelf"))
            }
            Immutability::Always => format!("{} ? {} && {equal} : !{}", old.is_set, new.is_set, new.is_set),
            Immutability::OnceSet => format!("!{} || ({} && {equal})", old.is_set, new.is_set),
        };
        let subject = if names.is_empty() { "the value".into() } else { names.join(".") };
        let condition = if frozen.when == Immutability::Always { "" } else { " once it is set" };
        let has_field_paths = self.release >= FIELD_PATHS_SINCE;
        Rule {
            rule,
            message: Some(format!("{subject} is immutable{condition}")),
            reason: has_field_paths.then(|| "FieldValueForbidden".into()),
            field_path: (has_field_paths && !names.is_empty())
                .then(|| names.iter().map(|name| field_step(name)).collect()),
            ..Rule::default()
        }
    }
}

/// A value below `self` or `oldSelf`, in CEL that has no optionals.
struct Access {
    value: String,
    is_set: String,
}

impl Access {
    fn new(start: &str, names: &[&str]) -> Self {
        let (mut value, mut tests) = (start.to_owned(), Vec::new());
        for name in names {
            tests.push(has(&value, name));
            value = select(&value, name);
        }
        Self { value, is_set: if tests.len() == 1 { tests.concat() } else { format!("({})", tests.join(" && ")) } }
    }
}

/// The server looks up the items of a set by their JSON, in which these are not what CEL has made of them.
fn has_incomparable_set(node: &Schema) -> bool {
    let is_converted = |item: &Schema| match item.ty {
        Some(JsonType::String) => matches!(item.format.as_deref(), Some("byte" | "date" | "date-time" | "duration")),
        Some(JsonType::Array | JsonType::Number | JsonType::Object) => true,
        Some(JsonType::Boolean | JsonType::Integer) | None => false,
    };
    (node.list_type == Some(ListType::Set) && node.items.as_deref().is_some_and(is_converted))
        || node.children().any(has_incomparable_set)
}

fn property_name<'a>(step: &Step<'a>) -> Option<&'a str> {
    match step {
        Step::Property(name) => Some(name),
        Step::Item | Step::Value => None,
    }
}

fn field_step(name: &str) -> String {
    if name.contains('.') { format!("[{}]", string(name)) } else { format!(".{name}") }
}

fn refusal(frozen: &Frozen<'_>, reason: &str) -> Diagnostic {
    let message = format!("`{}` cannot be immutable: {reason}", dotted(&frozen.path));
    Diagnostic::error("cannot-be-immutable", message).at(frozen.origin)
}
