//! Recognises `int_or_percent`: an int-or-string that is a whole number from 0, or `0%` to `100%`.

use crdsmith_schemas::cel::canonical;
use crdsmith_schemas::go_regex::GoRegex;

use crate::model::{Bound, Constraints, Scalar, Shape, Type};

/// The usual rules, with `P` for the pattern.
const RULES: [&str; 4] = [
    "type(self) == int ? self >= 0 : self.matches(P)",
    "type(self) == string ? self.matches(P) : self >= 0",
    "(type(self) == int && self >= 0) || (type(self) == string && self.matches(P))",
    "(type(self) == string && self.matches(P)) || (type(self) == int && self >= 0)",
];

/// Returns whether the keywords or a rule of `ty` enforce the marker. Without `exact`, the marker would add keywords.
pub fn is_enforced(ty: &Type) -> bool {
    let Constraints { minimum, patterns, rules, exact, .. } = &ty.constraints;
    let by_keywords = || *minimum == Some(Bound::inclusive(0)) && patterns.iter().any(|pattern| is_percentage(pattern));
    let by_rule = || rules.iter().any(|gated| gated.gate.is_none() && is_usual_rule(&gated.rule.rule));
    matches!(ty.shape, Shape::Scalar(Scalar::IntOrString)) && *exact && (by_keywords() || by_rule())
}

fn is_usual_rule(rule: &str) -> bool {
    let [before, pattern, after] = rule.split(['\'', '"']).collect::<Vec<_>>()[..] else { return false };
    let (before, pattern) = match before.strip_suffix('r') {
        Some(before) => (before, pattern.to_owned()),
        None => (before, pattern.replace(r"\\", r"\")),
    };
    let shape = canonical(&format!("{before}P{after}"));
    RULES.iter().any(|usual| canonical(usual) == shape) && is_percentage(&pattern)
}

/// Tries `pattern` on every percentage and on near misses, since such patterns vary too much to be listed.
fn is_percentage(pattern: &str) -> bool {
    const MISSES: [&str; 12] = ["", "%", "a", "a1%", "1%a", "1%%", "-1%", "+1%", "1.5%", "1 %", "1000%", "1Gi"];
    GoRegex::new(pattern).is_ok_and(|regex| {
        (0..1000).all(|number| regex.is_match(&format!("{number}%")) == (number <= 100))
            && !MISSES.iter().any(|miss| regex.is_match(miss))
    })
}
