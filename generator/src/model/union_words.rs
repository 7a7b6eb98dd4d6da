//! Describes a union in words: in the messages of its CEL rules, and in the docs.

use super::api::{Case, UnionKind};
use super::vocabulary::Count;

/// A case, and the description of what it requires, which is `None` if it requires nothing.
pub(crate) type DescribedCase<'a> = (&'a Case, Option<String>);

/// The phrases of one output. Each field arrives as its path from the object that has the union, such as `tls.mode`.
pub(crate) trait UnionWording {
    /// The text between the requirements of one case.
    const AND: &str;

    /// Says how many of `fields` must be set.
    fn count(count: Count, fields: &[String]) -> String;

    /// Says that all `fields` must be set.
    fn required(fields: &[String]) -> String;

    /// Says that none of `fields` may be set.
    fn forbidden(fields: &[String]) -> String;

    /// Says which value of `tag` selects which case.
    fn tagged(tag: &str, cases: &[DescribedCase<'_>]) -> Vec<String>;

    /// Says that one of `cases` must hold.
    fn untagged(cases: &[DescribedCase<'_>]) -> Option<String>;
}

/// Returns the clauses that describe a union, all of which must hold.
pub(crate) fn describe_union<W: UnionWording>(union: &UnionKind) -> Vec<String> {
    clauses::<W>(union, "")
}

/// Describes what a case requires; `None` if it requires nothing.
pub(crate) fn describe_case<W: UnionWording>(case: &Case) -> Option<String> {
    requirements::<W>(case, "")
}

/// Returns the words for a count, such as `exactly one`.
pub(crate) fn quantifier(count: Count) -> &'static str {
    match count {
        Count::ExactlyOne => "exactly one",
        Count::AtMostOne => "at most one",
        Count::AtLeastOne => "at least one",
    }
}

fn clauses<W: UnionWording>(union: &UnionKind, prefix: &str) -> Vec<String> {
    let described = |case| (case, requirements::<W>(case, prefix));
    match union {
        UnionKind::Count { count, members } => vec![W::count(*count, &paths(members, prefix))],
        UnionKind::Tagged { tag, cases } => {
            W::tagged(&format!("{prefix}{tag}"), &Vec::from_iter(cases.iter().map(described)))
        }
        UnionKind::Untagged { cases } => Vec::from_iter(W::untagged(&Vec::from_iter(cases.iter().map(described)))),
    }
}

fn requirements<W: UnionWording>(case: &Case, prefix: &str) -> Option<String> {
    let mut parts = Vec::new();
    if !case.required.is_empty() {
        parts.push(W::required(&paths(&case.required, prefix)));
    }
    if !case.forbidden.is_empty() {
        parts.push(W::forbidden(&paths(&case.forbidden, prefix)));
    }
    for union in &case.unions {
        parts.extend(clauses::<W>(&union.demand, prefix));
    }
    for (name, inner) in &case.inside {
        parts.extend(requirements::<W>(inner, &format!("{prefix}{name}.")));
    }
    (!parts.is_empty()).then(|| parts.join(W::AND))
}

fn paths(names: &[String], prefix: &str) -> Vec<String> {
    names.iter().map(|name| format!("{prefix}{name}")).collect()
}
