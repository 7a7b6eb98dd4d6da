//! Help texts for type errors.

use crdsmith_markers::suggest::{self, closest, did_you_mean};

use super::Checker;
use crate::budget::Budget;
use crate::cel::library;
use crate::cel::names::{escape, is_reserved};
use crate::cel::problem::{Problem, Span};
use crate::cel::shape::Shape;
use crate::cel::syntax::{Call, macro_names};
use crate::cel::types::{Generic, Type};
use crate::finding_names::{CEL_TYPE, CEL_UNKNOWN_FUNCTION};
use crate::release::changes::BARE_RESERVED_NAMES;

/// How many fields or signatures a help line lists.
const MAX_LISTED: usize = 12;

/// The names of functions in other languages, each with the help that gives CEL's equivalent.
const FOREIGN_FUNCTIONS: [(&[&str], &str); 6] = [
    (&["len", "length", "count"], "use `size()`"),
    (&["isEmpty", "is_empty", "empty"], "write `x.size() == 0`"),
    (&["any"], "use `exists`"),
    (&["toLowerCase", "to_lowercase", "lower"], "use `lowerAscii()`"),
    (&["toUpperCase", "to_uppercase", "upper"], "use `upperAscii()`"),
    (&["toString", "to_string"], "write `string(x)`"),
];

impl Checker<'_> {
    pub(super) fn variable_advice(&self, name: &str, span: &Span) -> Option<String> {
        if matches!(name, "cel" | "math" | "base64" | "authorizer") {
            return Some(format!("the rules of a CRD do not have the `{name}` library"));
        }
        if let Some(shape) = self.objects.get("self")
            && shape.field(name).is_some()
        {
            return Some(format!("did you mean `self.{name}`?"));
        }
        // The name may be the first part of a misspelt `sets.contains`.
        let dotted = self.source[span.start..].split('(').next().unwrap_or_default();
        let variables = self.variables.iter().map(|(bound, _)| bound.as_str());
        let functions = library::names().filter(|known| known.split_once('.').is_some_and(|(first, _)| first == name));
        let guess = did_you_mean(dotted, functions).or_else(|| self.budget.did_you_mean(name, variables));
        Some(guess.unwrap_or_else(|| "a rule starts from `self` or `oldSelf`".into()))
    }

    pub(super) fn call_advice(&self, call: &Call, args: &[Type]) -> Option<String> {
        let is_number = |ty: &Type| matches!(ty, Type::Int | Type::Uint | Type::Double);
        let is_text = |ty: &Type| *ty == Type::String;
        let some = |test: &dyn Fn(&Type) -> bool| args.iter().any(test);
        let is_operator = library::is_operator(&call.name);
        let advice = match (call.name.as_str(), args) {
            ("?:", [Type::Bool, ..]) => "both branches must be of one type",
            ("?:", _) => "the condition must be a bool",
            ("==" | "!=", _) if args.contains(&Type::Null) => {
                "a field that is null counts as absent: test it with `has()`"
            }
            ("==" | "!=", [Type::Object(_), Type::Object(_)]) => {
                "objects at different paths have different types; compare their fields, or write `dyn(a) == b`"
            }
            ("in" | "[]" | "size", _) if some(&|ty| matches!(ty, Type::Object(_))) => {
                "an object is not a map; select its fields by name, and test for them with `has()`"
            }
            ("contains", [list, _]) if list.is(Generic::List) => "write `item in list`",
            _ if some(&|ty| ty.is(Generic::Optional)) => {
                "take the value out of the optional with `.orValue(..)` or `.value()`"
            }
            (_, [left, right]) if is_operator && is_number(left) && is_number(right) && left != right => {
                "numbers must be of one type; write `1.0` for a double, or convert with `double(..)` or `int(..)`"
            }
            _ if args.contains(&Type::Timestamp) && (some(&is_text) || call.is_method) => {
                "a string of format `date` or `date-time` is a timestamp here; see `timestamp('..')` and `string(..)`"
            }
            _ if args.contains(&Type::Duration) && some(&is_text) => {
                "a string of format `duration` is a duration here; compare it with `duration('1h')`"
            }
            ("+", _) if some(&is_text) => "build the text with `'%s and %d'.format([a, b])`",
            _ if is_operator => return None,
            (name, _) => {
                let signatures = library::overloads(name).iter().map(|overload| overload.signature.as_str());
                return Some(format!("there is {}", quoted_list(signatures)));
            }
        };
        Some(advice.into())
    }
}

pub(super) fn unknown_function(name: &str, span: &Span, budget: &Budget) -> Problem {
    if macro_names().any(|known| known == name) {
        let example = if name == "has" { "has(self.field)".into() } else { format!("self.items.{name}(item, ..)") };
        return Problem::new(CEL_TYPE, span, format!("`{name}` does not take these arguments"))
            .help(Some(format!("write it like `{example}`")));
    }
    let equivalent =
        FOREIGN_FUNCTIONS.iter().find(|(names, _)| names.contains(&name)).map(|(_, help)| (*help).to_owned());
    Problem::new(CEL_UNKNOWN_FUNCTION, span, format!("there is no function `{name}`"))
        .help(equivalent.or_else(|| budget.did_you_mean(name, library::names().chain(macro_names()))))
}

/// Returns the help for an unknown field. `after` is the text after the selection, which may hold the rest of a name
/// such as `max-size`.
pub(super) fn on_field(owner: Shape<'_>, field: &str, after: &str, budget: &Budget) -> Option<String> {
    if !budget.spend(owner.schema.properties.len() * (100 + suggest::comparison_steps(field))) {
        return None;
    }
    let continues = |name: &&str| name.strip_prefix(field).is_some_and(|rest| after.starts_with(rest));
    let meant = owner.property_names().filter(continues).max_by_key(|name| name.len());
    let Some(meant) = meant.or_else(|| closest(field, owner.property_names())) else {
        if owner.is_implied() {
            return Some("of `metadata`, a rule sees only `name` and `generateName`".into());
        }
        let fields: Vec<_> =
            owner.property_names().filter_map(escape).filter(|name| owner.field(name).is_some()).collect();
        return Some(match fields.as_slice() {
            [] => "a rule sees only the fields that the schema declares".into(),
            fields => format!("it has {}", quoted_list(fields.iter().map(String::as_str))),
        });
    };
    Some(match escape(meant) {
        None => format!("no rule can reach `{meant}`, because of the characters in its name"),
        Some(escaped) if owner.field(&escaped).is_none() => {
            format!("`{meant}` has no `type`, or its elements have none, so rules cannot see it")
        }
        Some(escaped) if is_reserved(field) => format!("before Kubernetes {BARE_RESERVED_NAMES} it is `{escaped}`"),
        Some(escaped) => format!("did you mean `{escaped}`?"),
    })
}

pub(super) fn on_selection(owner: &Type, field: &str) -> Option<String> {
    if matches!(field, "length" | "len" | "size") {
        return Some("use `size()`".into());
    }
    owner.is(Generic::List).then(|| format!("to test each item, write `.all(item, item.{field} ..)`"))
}

pub(super) fn on_result(found: &Type, wanted: &Type) -> Option<String> {
    match (found, wanted) {
        _ if found.inside_optional() == Some(wanted) => {
            Some("give a fallback for an absent value with `.orValue(..)`".into())
        }
        (Type::Dyn, Type::Bool) => Some("compare it, as in `x == true`".into()),
        (_, Type::String) => Some("build the text with `'%s'.format([x])`".into()),
        _ => None,
    }
}

fn quoted_list<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let listed: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| format!("`{name}`")).collect();
    listed.join(", ") + if names.next().is_some() { " and more" } else { "" }
}
